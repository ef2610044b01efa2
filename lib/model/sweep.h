/*
 * sweep.h - one pass through an application's span, which shares out each instant.
 *
 * The caller lists when tasks, jobs, queries and executors were there, in any order.
 */
#ifndef MODEL_SWEEP_H
#define MODEL_SWEEP_H
#include "model/model.h"

enum presence { PRESENT_TASKS, PRESENT_JOB, PRESENT_QUERY, PRESENT_EXECUTOR };

/* What one group is due, unrounded. It is the caller's, and all zeroes at first. */
struct due {
	enum presence what;
	int32_t cores, gpus;
	int64_t cores_per_task; /* in millionths; the caller sets this of a stage, and the two above
				   of an executor */
	double wall_ms, idle_core_ms, waiting_ms, unstaffed_ms, driver_ms;
};

/* The moment at which something comes or goes. */
struct edge {
	int64_t time, change; /* in units of 2^-16 */
	struct due *whose;
};

/* Set `arena`, `span` and `first_work`, and leave the rest zero. */
struct sweep {
	struct arena *arena;
	struct interval span;
	int64_t first_work; /* where the start-up ends */
	VEC(struct edge) edges;
	struct slice *slice; /* the first of those that cover the span, to be filled in; or NULL */

	/* The results. */
	struct due whole;
	double idle_gpu_ms;
	int64_t peak_cores, peak_gpus;
};

/* `amount` of it was there for that long: for tasks their number, and else 1. */
void sweep_add(struct sweep *s, enum presence what, struct due *whose, struct interval when,
	       double amount);
void sweep_run(struct sweep *s);

#endif
