/* waits.c - task time that was not spent on the rows: collecting garbage, spilling and waiting. */
#include "rollup/advice/review.h"

const char *
sees_gc(struct finding *f, struct stage_view *v, struct claim *c)
{
	double peak = f->review->peak_heap;

	FACTS(f, {"hugeHeap", memory_of(v->study->app, v->stage->profile).heap >= 32 * GIB});
	f->heap_factor = SUM(v, jvmGCTime) > 0.4 * SUM(v, duration) ? 4 : 2;
	return !claim_large_part(f, v, c, PART_GC, SUM(v, jvmGCTime)) ? NULL
	       : peak > 0 && peak < memory_of(v->study->app, v->stage->profile).heap / 2
		       ? "has-room"
		       : "full";
}

/*
 * How many times what fits the largest task needed. What it held when it spilled is what fits, and
 * hash tables are less dense than what they spill.
 */
static double
shortfall(struct stage_view *v)
{
	double spilled = fmax(view_quantile(v, M_memoryBytesSpilled, QUANTILE_ONE),
			      view_quantile(v, M_diskBytesSpilled, QUANTILE_ONE)),
	       held = view_quantile(v, M_peakExecutionMemory, QUANTILE_ONE);

	return held > 0 ? (spilled + held) / held : 2;
}

/* Spark sorts the rows of a write by its partitions, unless they are in that order. */
static bool
sorts_for_a_write(const struct stage_view *v)
{
	return str_lists(v->stage->scopes, S("Sort")) && !node_in_part(v->top, "Aggregate") &&
	       SUM(v, output_bytesWritten) > 0 && !view_reads_a_shuffle(v);
}

/* The operator that reports most spill. An exchange or a write reports none for the sorting of its
 * own files.
 */
static const struct node *
spiller_in(const struct plan_node *top)
{
	const struct plan_node *most = NULL;

	for (size_t i = 0; top && i < top->part.n; i++)
		if (plan_amount(top->part.at[i], VOLUME_SPILL) > plan_amount(most, VOLUME_SPILL))
			most = top->part.at[i];
	return most ? most->node : top ? top->node : NULL;
}

/* Spark does not time a spill, so it lies in the time of the operator that spilled. */
const char *
sees_spill(struct finding *f, struct stage_view *v, struct claim *c)
{
	const struct review *r = f->review;
	double disk = fmax(SUM(v, diskBytesSpilled), SUM(v, gpuSpillToDiskBytes));

	/* What one task alone spills is a matter of skew. */
	if (disk <= 0 || disk < limit(f, "sizeMiB") * MIB ||
	    (v->tasks >= 4 && view_quantile(v, M_diskBytesSpilled, QUANTILE_ONE) > disk / 2))
		return NULL;

	struct memory given = memory_of(r->app, v->stage->profile);
	bool from_gpu = SUM(v, gpuSpillToDiskBytes) + SUM(v, gpuSpillToDiskTime) > 0;

	f->wanted =
		from_gpu ? 0
			 : whole_waves(v, v->tasks * fmin(fmax(ceil(1.5 * shortfall(v)), 2), 100));
	f->heap_factor = fmin(shortfall(v), 8);
	f->words.node = spiller_in(v->top);
	claim_parts(c, v, SUM(v, gpuSpillToDiskTime) > 0 ? OF(GPU_MEMORY) : OF_OPERATORS | OF(GC));
	FACTS(f, {"disk", disk}, {"excess", view_quantile(v, M_memoryBytesSpilled, QUANTILE_ONE)},
	      {"held", view_quantile(v, M_peakExecutionMemory, QUANTILE_ONE)},
	      {"forWrite", sorts_for_a_write(v)},
	      {"readsFiles", !view_reads_a_shuffle(v) && SUM(v, input_bytesRead) > 0 &&
				     !is_decided_by(partitioning_of(v), "hadoop-splits")},
	      {"bySplits", is_decided_by(partitioning_of(v), "file-splits")},
	      {"repartitioning", fits(v->study, v->top, "by-the-program")},
	      {"offHeapFull", given.off_heap > 0 && r->peak_off_heap >= 0.8 * given.off_heap &&
				      r->peak_heap < given.heap / 2});
	return !claim_share(c, v, 1,
			    SUM(v, gpuSpillToDiskTime) > 0
				    ? SUM(v, gpuSpillToDiskTime)
				    : 1000 * fmax(SUM(v, memoryBytesSpilled), disk) /
					      (limit(f, "mebibytesPerSecond") * MIB))
		       ? NULL
	       : from_gpu ? "gpu"
			  : "heap";
}

const char *
sees_fetch_wait(struct finding *f, struct stage_view *v, struct claim *c)
{
	return claim_large_part(f, v, c, PART_FETCH, SUM(v, sr_fetchWaitTime)) ? "waited" : NULL;
}

/* Tiny tasks have a finding of their own. */
const char *
sees_delay(struct finding *f, struct stage_view *v, struct claim *c)
{
	if (SUM(v, schedulerDelay) < 10 * limit(f, "taskMs") * v->tasks ||
	    !claim_large_part(f, v, c, PART_DELAY, SUM(v, schedulerDelay)))
		return NULL;
	FACTS(f, {"result", view_quantile(v, M_resultSize, QUANTILE_ONE)});
	return view_quantile(v, M_resultSize, QUANTILE_ONE) >= MIB ? "results" : "outside";
}

const char *
sees_python(struct finding *f, struct stage_view *v, struct claim *c)
{
	/* A task that writes a tiny file may as well have waited for the store. */
	if ((SUM(v, output_bytesWritten) > 0 && !v->top &&
	     SUM(v, output_bytesWritten) + SUM(v, input_bytesRead) + SUM(v, sr_totalBytesRead) <
		     MIB * v->tasks) ||
	    is_a_gang(v->study, v->stage) ||
	    !claim_large_part(f, v, c, PART_PYTHON, view_unexplained_ms(v)))
		return NULL;

	const struct plan_node *n = node_in_part(v->top, "Python");
	if (n && f->telling)
		tell_of_node(&f->words, v->study, n);
	FACTS(f, {"sent", plan_amount(n, VOLUME_SENT)},
	      {"fewRows", plan_amount(n, VOLUME_ROWS) > 0 &&
				  plan_amount(n, VOLUME_ROWS) < 100 * v->tasks &&
				  v->tasks > 4 * v->slots});
	f->wanted = whole_waves(v, 1);
	return !n ? "rdd" : fits(v->study, n, "python-by-row") ? "rows" : "batches";
}

/* The GPU's and Photon's work is not counted as the task's CPU time, so nothing can be told of
 * them; nor of tasks that wait for each other. */
const char *
sees_blocked(struct finding *f, struct stage_view *v, struct claim *c)
{
	const struct app *app = v->study->app;
	double ms = view_unexplained_ms(v) - SUM(v, sw_writeTime),
	       rows = SUM(v, input_recordsRead) + SUM(v, sr_recordsRead),
	       moved = SUM(v, input_bytesRead) + SUM(v, output_bytesWritten) +
		       SUM(v, diskBytesSpilled);

	if (ms < limit(f, "share") * SUM(v, duration) || ms < 10 * limit(f, "taskMs") * v->tasks ||
	    view_runs_python(v) || app->plugin_version > 0 || uses_the_gpu_plugin(app) ||
	    uses_photon(app) || SUM(v, failedDuration) > ms / 2 || is_a_gang(v->study, v->stage))
		return NULL;

	struct partitioning by = partitioning_of(v);

	claim_parts(c, v, OF_READING | OF_OPERATORS);
	FACTS(f, {"cpu", SUM(v, executorCPUTime) / SUM(v, duration)}, {"moved", moved},
	      {"perRow", rows > 0 && ms >= rows && !node_in_part(v->top, "InMemoryTableScan")
				 ? ms / rows
				 : 0});
	return !claim_share(c, v, 1, ms)       ? NULL
	       : is_decided_by(by, "database") ? "database"
	       : is_decided_by(by, "listing") ||
			       (!v->query && rows <= 0 &&
				text_fits(v->study, v->stage->name, "reader-call"))
		       ? "files"
	       : moved >= MIB * v->tasks ? "storage"
					 : "unknown";
}
