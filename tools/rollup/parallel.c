#include "rollup/parallel.h"
#include <pthread.h>

/* A slot holds a stretch of about a megabyte until its turn. Each writer fills one. */
enum { SPARE_SLOTS = 4, SLOW_SLOT = MOST_WRITERS + SPARE_SLOTS };

struct slot {
	struct out out;
	bool done;
};

/* The calling thread is one of the writers, and the only one that passes stretches on. */
struct team {
	const struct parallel *work;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct slot slots[SLOW_SLOT + 1];
	size_t window, writers, begun, passed;
	bool slow_begun;
};

static struct slot *
slot_of(struct team *t, size_t stretch)
{
	return &t->slots[t->work->last_is_slow && stretch + 1 == t->work->count
				 ? SLOW_SLOT
				 : stretch % t->window];
}

/* With the lock held. False if there is no stretch left, or no room for the next. */
static bool
write_next(struct team *t, size_t writer)
{
	bool slow = t->work->last_is_slow && !t->slow_begun &&
		    (writer || t->begun + 1 == t->work->count);

	if (!slow && (t->begun + t->work->last_is_slow >= t->work->count ||
		      t->begun >= t->passed + t->window))
		return false;
	t->slow_begun |= slow;

	size_t stretch = slow ? t->work->count - 1 : t->begun++;
	struct slot *s = slot_of(t, stretch);

	pthread_mutex_unlock(&t->lock);
	s->out = (struct out){.text = {s->out.text.p, 0, s->out.text.cap}, .in_memory = true};
	t->work->write(t->work->context, writer, stretch, &s->out);
	pthread_mutex_lock(&t->lock);
	s->done = true;
	pthread_cond_broadcast(&t->changed);
	return true;
}

static void *
help(void *team)
{
	struct team *t = team;

	pthread_mutex_lock(&t->lock);
	for (size_t writer = ++t->writers; t->passed < t->work->count;)
		if (!write_next(t, writer))
			pthread_cond_wait(&t->changed, &t->lock);
	pthread_mutex_unlock(&t->lock);
	return NULL;
}

/* Each stretch has named the columns of its own kinds. Only the first to name a kind is kept. */
static void
pass_on(struct out *o, const struct out *stretch)
{
	size_t names = 0;

	for (size_t kind = 0; kind < KIND_UNKNOWN; kind++)
		names += stretch->named[kind];
	for (struct str rest = buf_str(&stretch->text); rest.n;) {
		struct str run = {rest.p, MIN(rest.n, OUT_FLUSH_BYTES)};
		const char *mark = names ? memchr(run.p, '#', run.n) : NULL;

		if (mark == rest.p && (mark == stretch->text.p || mark[-1] == '\n')) {
			struct str line = str_from(str_take(&rest, '\n'), 1);

			out_expect(o, kind_named(str_take(&line, '\t')));
			names--;
			continue;
		}
		run.n = mark ? MAX((size_t)(mark - run.p), 1) : run.n;
		buf_add(&o->text, run);
		out_added(o, 0);
		rest = str_from(rest, run.n);
	}
}

void
write_in_parallel(const struct parallel *work, struct out *o)
{
	size_t cores = MIN(usable_cores(), MOST_WRITERS), helpers = 0;
	struct team t = {work, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
			 .window = cores + SPARE_SLOTS};
	pthread_t threads[MOST_WRITERS];

	pthread_mutex_lock(&t.lock);
	while (helpers + 1 < MIN(cores, work->count) &&
	       !pthread_create(&threads[helpers], NULL, help, &t))
		helpers++;
	while (t.passed < work->count) {
		struct slot *s = slot_of(&t, t.passed);

		/* One whose turn has come before it is begun need not be held. */
		bool direct = t.begun == t.passed && s != &t.slots[SLOW_SLOT];

		if (!s->done && !direct) {
			if (!write_next(&t, 0))
				pthread_cond_wait(&t.changed, &t.lock);
			continue;
		}
		t.begun += direct;
		pthread_mutex_unlock(&t.lock);
		o->written = (struct record_counts){0};
		if (direct)
			work->write(work->context, 0, t.passed, o);
		else
			pass_on(o, &s->out);
		work->count_records(work->context, t.passed,
				    direct ? &o->written : &s->out.written);
		pthread_mutex_lock(&t.lock);
		s->done = false;
		t.passed++;
		pthread_cond_broadcast(&t.changed);
	}
	pthread_mutex_unlock(&t.lock);
	while (helpers)
		pthread_join(threads[--helpers], NULL);
	for (size_t i = 0; i < COUNT(t.slots); i++)
		buf_free(&t.slots[i].out.text);
}
