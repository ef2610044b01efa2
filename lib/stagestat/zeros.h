/*
 * zeros.h - most task metrics are 0, and the same ones in task after task: count them by the run.
 *
 * A set of metrics has a bit for each field of a task record, and `pools` is indexed by field.
 */
#ifndef STAGESTAT_ZEROS_H
#define STAGESTAT_ZEROS_H
#include "record/record.h"
#include "stat/stats.h"

/* All zeroes to start. */
struct zero_run {
	uint64_t metrics; /* those that have been 0 in every task */
	int64_t tasks;
	struct origin first;
};

/* The metrics of a task record that are 0. */
uint64_t zeros_of(const struct record *task);
/* Adds a task's zeros. Call it before adding the task's other samples. */
void zeros_add(struct zero_run *run, struct pool *const *pools, struct arena *a, uint64_t metrics,
	       struct origin from);
/* Hands the run to the pools. */
void zeros_settle(struct zero_run *run, struct pool *const *pools, struct arena *a);

#endif
