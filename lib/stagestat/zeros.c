#include "stagestat/zeros.h"

uint64_t
zeros_of(const struct record *task)
{
	uint64_t zeros = 0;

#pragma GCC unroll 64
	for (unsigned i = TASK_duration; i < TASK_FIELDS; i++)
		if (TASK_METRIC_FIELDS >> i & 1)
			zeros |= (uint64_t)!memcmp(rec_text(task, i).p, "0\t", 2) << i;
	return zeros;
}

static void
end_run(struct zero_run *run, struct pool *const *pools, struct arena *a, uint64_t metrics)
{
	for (uint64_t left = metrics; left && run->tasks; left &= left - 1)
		pool_add_times(pools[__builtin_ctzll(left)], a, 0, run->first, run->tasks);
	run->metrics &= ~metrics;
}

void
zeros_add(struct zero_run *run, struct pool *const *pools, struct arena *a, uint64_t metrics,
	  struct origin from)
{
	if (!run->tasks)
		run->metrics = metrics;
	end_run(run, pools, a, run->metrics & ~metrics);
	for (uint64_t left = metrics & ~run->metrics; left; left &= left - 1)
		pool_add(pools[__builtin_ctzll(left)], a, 0, from);
	if (!run->tasks++ || from.task < run->first.task)
		run->first = from;
}

void
zeros_settle(struct zero_run *run, struct pool *const *pools, struct arena *a)
{
	end_run(run, pools, a, run->metrics);
}
