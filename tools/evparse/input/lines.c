#include "evparse/input/lines.h"
#include "base/scan.h"
#include "input/progress.h"

enum { CHUNK_BYTES = 1 << 18, THREAD_AFTER_BYTES = 1 << 20, THREAD_STACK_BYTES = 1 << 18 };

/* An endless line ends the file, rather than be skipped for ever. */
#define MOST_SKIPPED_BYTES ((uint64_t)4 * MOST_LINE_BYTES)

void
lines_open(struct lines *l, struct source *from, void (*before_waiting)(void *), void *context)
{
	*l = (struct lines){.before_waiting = before_waiting,
			    .context = context,
			    .lock = PTHREAD_MUTEX_INITIALIZER,
			    .changed = PTHREAD_COND_INITIALIZER};
	l->text = decoders_open(&l->decoders, from);
}

/* An empty chunk marks the end. */
static void
fill(struct lines *l, struct buf *chunk)
{
	struct source *text = l->text;
	size_t n;

	chunk->n = 0;
	buf_room(chunk, CHUNK_BYTES);
	do {
		n = text->read(text, chunk->p + chunk->n, CHUNK_BYTES - chunk->n);
		chunk->n += n;
	} while (n && chunk->n < CHUNK_BYTES && !text->live);
}

static void *
read_ahead(void *argument)
{
	struct lines *l = argument;

	pthread_mutex_lock(&l->lock);
	for (bool more = true; more && !l->stop;) {
		if (l->filled - l->taken == CHUNKS - 1) {
			pthread_cond_wait(&l->changed, &l->lock);
			continue;
		}

		struct buf *chunk = &l->chunks[l->filled % CHUNKS];
		pthread_mutex_unlock(&l->lock);
		fill(l, chunk);
		more = chunk->n > 0;
		pthread_mutex_lock(&l->lock);
		l->filled++;
		pthread_cond_signal(&l->changed);
	}
	pthread_mutex_unlock(&l->lock);
	return NULL;
}

/* If no thread can be had, the reading stays on this one. */
static void
start_thread(struct lines *l)
{
	pthread_attr_t attributes;

	for (size_t i = 0; i < CHUNKS; i++) {
		l->chunks[i].n = 0;
		buf_room(&l->chunks[i], CHUNK_BYTES);
	}
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
	l->threaded = !pthread_create(&l->thread, &attributes, read_ahead, l);
	pthread_attr_destroy(&attributes);
}

static struct buf *
take_from_thread(struct lines *l)
{
	pthread_mutex_lock(&l->lock);
	while (l->filled == l->taken)
		pthread_cond_wait(&l->changed, &l->lock);

	struct buf *chunk = &l->chunks[l->taken++ % CHUNKS];
	/* Woken for several chunks at once, the reader is switched to less often. */
	if (l->filled - l->taken <= CHUNKS / 2)
		pthread_cond_signal(&l->changed);
	pthread_mutex_unlock(&l->lock);
	return chunk;
}

static bool
next_chunk(struct lines *l)
{
	struct buf *chunk = &l->chunks[0];

	if (l->ended)
		return false;
	progress_show();
	if (l->text->live && l->before_waiting)
		l->before_waiting(l->context);
	if (!l->threaded && l->bytes >= THREAD_AFTER_BYTES && scan.predicts &&
	    codec_of(lines_magic(l)))
		start_thread(l);
	if (l->threaded)
		chunk = take_from_thread(l);
	else
		fill(l, chunk);
	l->rest = buf_str(chunk);
	l->bytes += chunk->n;
	l->ended = !chunk->n;
	return !l->ended;
}

struct str
lines_head(struct lines *l)
{
	if (!l->bytes)
		next_chunk(l);
	return l->rest;
}

/* Takes from the current chunk up to its next newline, and says whether there was one. */
static bool
take_piece(struct lines *l, struct str *piece)
{
	size_t before = l->rest.n;

	*piece = str_take(&l->rest, '\n');
	return piece->n < before;
}

static void
skip_long_line(struct lines *l)
{
	uint64_t start = l->bytes;
	struct str piece;

	l->skipping = false;
	while (!take_piece(l, &piece) && next_chunk(l)) {
		if (l->bytes - start > MOST_SKIPPED_BYTES) {
			l->rest.n = 0;
			l->ended = true;
		}
	}
}

enum line_status
lines_next(struct lines *l, struct str *line)
{
	if (l->skipping)
		skip_long_line(l);

	bool whole = take_piece(l, line);
	if (whole)
		return LINE_WHOLE;
	l->joined.n = 0;
	buf_add(&l->joined, *line);
	while (!whole && next_chunk(l)) {
		whole = take_piece(l, line);
		if (l->joined.n + line->n > MOST_LINE_BYTES) {
			buf_free(&l->joined);
			l->skipping = !whole;
			return LINE_TOO_LONG;
		}
		buf_add(&l->joined, *line);
	}
	*buf_room(&l->joined, 1) = '\n';
	*line = buf_str(&l->joined);
	return whole ? LINE_WHOLE : line->n ? LINE_LAST : LINE_NONE;
}

void
lines_close(struct lines *l)
{
	if (l->threaded) {
		pthread_mutex_lock(&l->lock);
		l->stop = true;
		pthread_cond_signal(&l->changed);
		pthread_mutex_unlock(&l->lock);
		pthread_join(l->thread, NULL);
	}
	decoders_close(&l->decoders);
	for (size_t i = 0; i < CHUNKS; i++)
		buf_free(&l->chunks[i]);
	buf_free(&l->joined);
}
