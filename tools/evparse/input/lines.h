/*
 * lines.h - a source's decoded text, a line at a time. Long compressed input is decoded on a second
 * thread. Plain text is not: passing it from one core's cache to another's costs more than reading
 * it.
 */
#ifndef EVPARSE_INPUT_LINES_H
#define EVPARSE_INPUT_LINES_H
#include "evparse/input/decoder.h"
#include <pthread.h>

enum {
	MOST_LINE_BYTES = 256 << 20,
	CHUNKS = 32, /* so many that neither thread waits while the other has lost its core */
};

struct lines {
	struct decoders decoders;
	struct source *text;
	/* Called before waiting for a live source. */
	void (*before_waiting)(void *context);
	void *context;

	struct buf chunks[CHUNKS];
	uint64_t filled, taken; /* chunks; the last one taken is still in use */
	uint64_t bytes;
	bool threaded, stop, ended, skipping;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;

	struct str rest;   /* of the current chunk */
	struct buf joined; /* a line that spans chunks */
};

enum line_status {
	LINE_WHOLE,
	LINE_LAST, /* it has no newline, so it may be cut */
	LINE_TOO_LONG,
	LINE_NONE,
};

void lines_open(struct lines *l, struct source *from, void (*before_waiting)(void *),
		void *context);
/* The first bytes of the text, without taking them. Only before lines_next(). */
struct str lines_head(struct lines *l);
/* The first bytes of the source, as they are stored. Only after lines_head(). */
static inline struct str
lines_magic(const struct lines *l)
{
	return (struct str){l->decoders.layers[0].magic, sizeof(l->decoders.layers[0].magic)};
}

/* The line is borrowed until the next call, and is followed by a newline and SLACK bytes. */
enum line_status lines_next(struct lines *l, struct str *line);
void lines_close(struct lines *l);

#endif
