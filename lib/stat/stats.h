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
	struct welford w;
	int64_t min, max;
	struct origin largest;  /* the task with the largest sample; the lowest id on a tie */
	const struct run *runs; /* borrowed */
	size_t run_count;
};

/* Statistics being gathered. All zeroes is the empty pool. */
struct pool {
	/* Most metrics repeat one value, often 0. Repeats are only counted until it changes. */
	int64_t last, repeats;
	struct stats stats;
	struct sketch sketch;
};

/* A quantile in millionths: 950000 is p95. */
enum { QUANTILE_ONE = 1000000, P50 = 500000, P95 = 950000, P99 = 990000 };

static inline bool
outranks(int64_t sample, int64_t task, const struct stats *s)
{
	return sample > s->max || (sample == s->max && task < s->largest.task);
}

static inline void
pool_settle(struct pool *p, struct arena *a)
{
	if (p->repeats) {
		welford_add(&p->stats.w, p->last, p->repeats);
		sketch_add(&p->sketch, a, p->last, p->repeats);
		p->repeats = 0;
	}
}

static inline void
pool_add(struct pool *p, struct arena *a, int64_t sample, struct origin from)
{
	struct stats *s = &p->stats;

	if (UNLIKELY(!p->repeats && !s->w.count)) {
		s->min = s->max = sample;
		s->largest = from;
	} else if (UNLIKELY(outranks(sample, from.task, s))) {
		s->max = sample;
		s->largest = from;
	}
	if (sample != p->last) {
		pool_settle(p, a);
		p->last = sample;
	}
	s->min = MIN(s->min, sample);
	p->repeats++;
}

/* Returns whether `from` has the new largest sample. */
bool pool_merge(struct pool *p, struct arena *a, const struct stats *from);
/* The result borrows `runs`, which has room for SKETCH_MOST_RUNS. */
const struct stats *pool_finish(struct pool *p, struct arena *a, struct run *runs);
/* Empties the pool and keeps its memory. */
void pool_reset(struct pool *p);

/* sorted[min(floor(q * n), n - 1)], as in Spark's UI. There must be a sample. */
int64_t stats_quantile(const struct stats *s, int64_t millionths);

#endif
