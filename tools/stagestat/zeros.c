#include "stagestat/zeros.h"

_Static_assert(TASK_METRIC_SLOTS <= 64, "a set of task metrics is the bits of a uint64_t");

static void
end_run(struct zero_run *run, struct pool *const *pools, struct arena *a, uint64_t metrics)
{
	EACH_METRIC (metric, run->tasks ? metrics : 0)
		pool_add_times(pools[metric], a, 0, run->first, run->tasks);
	run->metrics &= ~metrics;
}

void
zeros_take(struct zero_run *run, struct pool *const *pools, struct arena *a,
	   struct task_samples *samples, struct origin from)
{
	uint64_t taken = samples->zero & (run->tasks ? run->metrics : UINT64_MAX);

	samples->present &= ~taken;
	end_run(run, pools, a, run->metrics & ~taken);
	run->metrics = taken;
	if (!run->tasks++ || from.task < run->first.task)
		run->first = from;
}

void
zeros_settle(struct zero_run *run, struct pool *const *pools, struct arena *a)
{
	end_run(run, pools, a, run->metrics);
}
