/* stats.h - all that is known of one metric's samples, and the pool that gathers it. */
#ifndef STAT_STATS_H
#define STAT_STATS_H
#include "stat/sketch.h"
#include "stat/welford.h"

/* A task attempt. The executor's name is borrowed, and may be NULL. */
struct origin {
	int64_t task;
	const struct str *executor;
};

/* Finished statistics. Only w.count means anything when it is 0. */
struct stats {
	int64_t min, max;
	struct origin largest; /* the task with the largest sample; the lowest id on a tie */
	struct welford w;
	const struct run *runs; /* borrowed */
	size_t run_count;
};

enum { POOL_BATCH = 32 };

/* Statistics being gathered. All zeroes is the empty pool. */
struct pool {
	/* Samples wait here, to be taken in by loops that have no branch to mispredict. */
	size_t waiting;
	bool has_largest;
	struct stats stats;
	int64_t batch[POOL_BATCH];
	struct sketch sketch;
};

/* A quantile in millionths: 950000 is p95. */
enum { QUANTILE_ONE = 1000000, P50 = 500000, P95 = 950000, P99 = 990000 };

/* Takes in the samples that are waiting. */
void pool_settle(struct pool *p, struct arena *a);

/* Notes a candidate for the largest sample, and returns whether it is that. */
HOT bool
pool_offer(struct pool *p, int64_t sample, struct origin from)
{
	struct stats *s = &p->stats;

	if (LIKELY(p->has_largest &
		   ((sample < s->max) | ((sample == s->max) & (from.task >= s->largest.task)))))
		return false;
	s->max = sample;
	s->largest = from;
	return p->has_largest = true;
}

HOT void
pool_add(struct pool *p, struct arena *a, int64_t sample, struct origin from)
{
	pool_offer(p, sample, from);
	p->batch[p->waiting++] = sample;
	if (UNLIKELY(p->waiting == POOL_BATCH))
		pool_settle(p, a);
}

/* Adds `times` samples of one value; `from` is the lowest of their tasks. */
void pool_add_times(struct pool *p, struct arena *a, int64_t sample, struct origin from,
		    int64_t times);

/* Returns whether `from` has the new largest sample. */
bool pool_merge(struct pool *p, struct arena *a, const struct stats *from);
/* The result borrows `runs`, which has room for SKETCH_MOST_RUNS. */
const struct stats *pool_finish(struct pool *p, struct arena *a, struct run *runs);
/* Empties the pool and keeps its memory. */
void pool_reset(struct pool *p);

/* sorted[min(floor(q * n), n - 1)], as in Spark's UI. There must be a sample. */
int64_t stats_quantile(const struct stats *s, int64_t millionths);

#endif
