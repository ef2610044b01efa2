/*
 * zeros.h - most task metrics are 0, and the same ones in task after task: count them by the run.
 *
 * It also decides the last bits of m2, which saved states keep from one release to the next.
 * A set of metrics has a bit for each field of a task record, and `pools` is indexed by field.
 */
#ifndef STAGESTAT_ZEROS_H
#define STAGESTAT_ZEROS_H
#include "record/record.h"
#include "stat/stats.h"

/* The metrics that one task has. */
struct task_samples {
	int64_t by_field[TASK_METRIC_SLOTS]; /* and its launch time; NONE for one that is absent */
	uint64_t present, zero;
};

/* Gives `metric` the number of each one of a set in turn. */
#define EACH_METRIC(metric, set) \
	for (uint64_t left = (set), metric; \
	     left && (metric = (unsigned)__builtin_ctzll(left), true); left &= left - 1)

static inline void
samples_add(struct task_samples *s, unsigned metric, int64_t value)
{
	s->by_field[metric] = value;
	s->present |= (uint64_t)1 << metric;
	s->zero |= (uint64_t)!value << metric;
}

/* All zeroes to start. */
struct zero_run {
	uint64_t metrics; /* those that have been 0 in every task */
	int64_t tasks;
	struct origin first;
};

/* Takes out of a task's samples the zeros that go on a run. */
void zeros_take(struct zero_run *run, struct pool *const *pools, struct arena *a,
		struct task_samples *samples, struct origin from);
/* Hands the run to the pools. */
void zeros_settle(struct zero_run *run, struct pool *const *pools, struct arena *a);

#endif
