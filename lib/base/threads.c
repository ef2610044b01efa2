#include "base/threads.h"
#include "base/diag.h"
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

struct queue {
	size_t count;
	numbered_job *job;
	void *context;
	struct result {
		struct buf messages;
		bool failed;
	} * results;
	_Atomic size_t next, threads;
};

size_t
usable_cores(void)
{
	cpu_set_t usable;

	return sched_getaffinity(0, sizeof(usable), &usable) ? 1 : (size_t)CPU_COUNT(&usable);
}

static void *
work_through(void *queue)
{
	struct queue *q = queue;
	struct buf *outer = diag_held;

	for (size_t thread = q->threads++, number; (number = q->next++) < q->count;) {
		diag_held = &q->results[number].messages;
		if ((q->results[number].failed = !q->job(q->context, thread, number)))
			q->next = q->count;
	}
	diag_held = outer;
	return NULL;
}

bool
side_by_side(size_t count, size_t least_each, numbered_job *job, void *context)
{
	struct queue q = {count, job, context, must_have(calloc(count + 1, sizeof(*q.results)))};
	size_t wanted = MIN(count / least_each, MOST_THREADS), helpers = 0;
	pthread_t threads[MOST_THREADS];
	bool sound = true;

	while (helpers + 1 < wanted && helpers + 1 < usable_cores() &&
	       !pthread_create(&threads[helpers], NULL, work_through, &q))
		helpers++;
	work_through(&q);
	while (helpers)
		pthread_join(threads[--helpers], NULL);
	for (struct result *r = q.results; r < q.results + count; r++) {
		if (sound)
			diag_relay(buf_str(&r->messages));
		sound &= !r->failed;
		buf_free(&r->messages);
	}
	free(q.results);
	return sound;
}
