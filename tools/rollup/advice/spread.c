/* spread.c - stages whose number of tasks does not fit the cores. */
#include "rollup/advice/review.h"

/* A task that reads less than a row for each core has nothing that could be shared out. */
static bool
can_be_split(struct stage_view *v, double tasks)
{
	double rows = SUM(v, input_recordsRead) + SUM(v, sr_recordsRead);

	return rows > 0 ? rows >= tasks
			: SUM(v, input_bytesRead) + SUM(v, sr_totalBytesRead) > 0 ||
				  SUM(v, duration) >= 10000 * v->tasks;
}

/* Each new task pays again for being sent and started. */
static void
split_evenly(struct finding *f, struct stage_view *v, struct claim *c, double tasks)
{
	double count = (double)view_stats(v, M_duration)->w.count, running = view_running_ms(v);

	c->cure =
		(struct change){.tasks = (int64_t)tasks,
				.each_ms = running / tasks + (SUM(v, duration) - running) / count};
	c->sort = partitioning_of(v).pattern;
	f->wanted = tasks;
}

/* A retry has only the tasks that were lost, and a stage with failures is another rule's. */
static bool
ran_cleanly(const struct stage_view *v)
{
	return v->slots > 0 && v->tasks > 0 && v->stage->attempts.n == 1 &&
	       v->stage->attempts.at->id == 0 && (double)v->stage->tasks[OUTCOME_OK] == v->tasks &&
	       SUM(v, failedDuration) < SUM(v, duration) / 4;
}

/* take() and show() try one partition and then a few more, however many there are. */
static bool
takes_the_first_rows(const struct stage_view *v)
{
	return SUM(v, sw_recordsWritten) + SUM(v, sr_recordsRead) <= 0 &&
	       (v->top ? node_that_fits(v->study, v->top, "first-rows") != NULL
		       : text_fits(v->study, v->stage->name, "first-rows-call"));
}

/* Dynamic allocation lets go of executors that have no task, and would keep them for more tasks. */
static bool
could_have_more_slots(const struct stage_view *v)
{
	enum { MS_TO_GET_THEM_BACK = 60000 };

	return v->run && v->run->alone && view_running_ms(v) >= MS_TO_GET_THEM_BACK * v->tasks &&
	       view_amount(v, "spark.dynamicAllocation.enabled") > 0 &&
	       slots_at(v->run->cluster, v->run->busy.end - 1) < v->run->cluster->peak &&
	       v->tasks <= (double)v->run->cluster->peak / 2;
}

const char *
sees_few_tasks(struct finding *f, struct stage_view *v, struct claim *c)
{
	c->keeps_executors = could_have_more_slots(v);

	double slots = c->keeps_executors ? (double)v->run->cluster->peak : v->slots;
	if (!ran_cleanly(v) || v->tasks > limit(f, "slotsUsed") * slots ||
	    view_running_ms(v) <
		    1000 * limit(f, view_is_streaming(v) ? "streamTaskSeconds" : "taskSeconds") *
			    v->tasks ||
	    !can_be_split(v, slots) || takes_the_first_rows(v))
		return NULL;
	split_evenly(f, v, c, slots);
	FACTS(f, {"slots", slots}, {"waves", 1});

	const struct partitioning by = {c->sort};
	return is_decided_by(by, "listing")                                    ? NULL
	       : is_decided_by(by, "whole-files") || is_decided_by(by, "gang") ? "unsplit"
									       : "few";
}

const char *
sees_last_wave(struct finding *f, struct stage_view *v, struct claim *c)
{
	double waves = ceil(v->tasks / fmax(v->slots, 1)), tasks = 2 * waves * v->slots;

	if (!ran_cleanly(v) || v->tasks <= v->slots ||
	    1 - v->tasks / (waves * v->slots) < limit(f, "idleShare") ||
	    view_running_ms(v) < 1000 * limit(f, "taskSeconds") * v->tasks ||
	    !can_be_split(v, tasks) || (v->run && !v->run->alone) ||
	    view_quantile(v, M_duration, QUANTILE_ONE) > 2 * view_quantile(v, M_duration, P50))
		return NULL;
	split_evenly(f, v, c, tasks);
	FACTS(f, {"last", fmod(v->tasks, v->slots)});
	return "wave";
}

const char *
sees_tiny_tasks(struct finding *f, struct stage_view *v, struct claim *c)
{
	if (v->tasks < limit(f, "tasks") ||
	    view_quantile(v, M_duration, P50) >= limit(f, "medianMs") ||
	    v->tasks < 4 * (f->wanted = tasks_needed(f, v)))
		return NULL;

	double overhead = limit(f, "overheadMs") * v->tasks +
			  time_in(v, OF(DESERIALISING) | OF(DELAY) | OF(SHUFFLE)),
	       needless = 1 - f->wanted / v->tasks;

	claim_parts(c, v, OF_WORK);
	if (!claim_share(c, v, needless, needless * overhead))
		return NULL;

	/* Fewer tasks are no shorter than the longest was. */
	double least_ms = view_quantile(v, M_duration, QUANTILE_ONE) /
			  ceil(f->wanted / fmax(v->slots, 1)) / (1 - c->share);
	c->cure = (struct change){.tasks = (int64_t)f->wanted,
				  .each_ms = fmax(SUM(v, duration) / f->wanted, least_ms)};
	c->sort = partitioning_of(v).pattern;
	FACTS(f, {"data", SUM(v, input_bytesRead) + SUM(v, sr_totalBytesRead)});
	return "tiny";
}

/* Only Python and a program's own functions can use more than the task's one thread. */
const char *
sees_spare_cpus(struct finding *f, struct stage_view *v, struct claim *c)
{
	double cpus = (double)task_cpus(v->stage) / WHOLE_AMOUNT;

	if (cpus < 2 || !ran_cleanly(v) || v->tasks <= v->slots || v->stage->profile > 0 ||
	    SUM(v, duration) < 10 * limit(f, "taskMs") * v->tasks || !v->top ||
	    view_runs_python(v) || node_that_fits(v->study, v->top, "own-code") ||
	    node_that_fits(v->study, v->top, "rdd-scan") || task_gpus(v->stage) != NONE ||
	    uses_the_gpu_plugin(v->study->app) || SUM(v, diskBytesSpilled) > 0)
		return NULL;

	double after = fmax(SUM(v, duration) / fmin(cpus * v->slots, v->tasks),
			    view_quantile(v, M_duration, QUANTILE_ONE));

	claim_parts(c, v, OF_WORK);
	FACTS(f, {"cpus", cpus});
	return claim_share(c, v, 1 - after * v->slots / SUM(v, duration), INFINITY) ? "spare"
										    : NULL;
}

/* An executor's slots are the lesser of what its cores and what its GPUs allow. */
const char *
sees_reserved_gpus(struct finding *f, struct stage_view *v, struct claim *c)
{
	if (!uses_the_gpu_plugin(v->study->app) || !v->top)
		return NULL;

	double each = (double)task_gpus(v->stage) / WHOLE_AMOUNT,
	       by_cores = floor(view_amount(v, "spark.executor.cores") * WHOLE_AMOUNT /
				(double)task_cpus(v->stage)),
	       gpus = view_amount(v, "spark.executor.resource.gpu.amount"),
	       by_gpus = gpus * floor(1 / each);

	if (task_gpus(v->stage) <= 0 || !(by_cores >= 2 * by_gpus && by_gpus > 0) ||
	    !ran_cleanly(v) || v->tasks <= v->slots || v->stage->profile > 0)
		return NULL;
	claim_parts(c, v, OF_WORK);
	FACTS(f, {"byCores", by_cores}, {"byGpus", by_gpus},
	      {"gpuShare", floor(1e4 * gpus / by_cores) / 1e4});
	return claim_share(c, v, 1 - fmax(by_gpus / by_cores, v->slots / v->tasks), INFINITY)
		       ? "gpu"
		       : NULL;
}

/* The master "local" is one thread. The log does not say how many cores the machine has. */
const char *
sees_one_thread(struct finding *f, struct stage_view *v, struct claim *c)
{
	(void)f;
	if (!str_is(setting_of(v->study->app, "spark.master"), "local") || v->tasks < 2)
		return NULL;
	claim_parts(c, v, OF_WORK);
	return claim_share(c, v, 1 - view_quantile(v, M_duration, QUANTILE_ONE) / SUM(v, duration),
			   INFINITY)
		       ? "one-thread"
		       : NULL;
}
