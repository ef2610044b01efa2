/* cluster.c - what was held and not needed. That costs money, and no waiting. */
#include "rollup/findings/advice.h"
#include "rollup/replay/forecast.h"

static const char *
advise_fewer_cores(struct review *r, struct finding *f, double cores, double executors)
{
	struct page *p = &r->page;

	if (manager_of(r->app) == MANAGER_LOCAL)
		return SAY(p, "Set %s.",
			   advise(r, f, NULL, "spark.master", SAY(p, "local[%.0f]", cores), 0));
	if (manager_of(r->app) == MANAGER_DATABRICKS)
		return SAY(p, "Give the cluster at most %s.", say_count(p, executors, "worker"));
	if (value_is_true(setting_of(r->app, "spark.dynamicAllocation.enabled"), false))
		return SAY(p, "Set %s.",
			   advise_number(r, f, NULL, "spark.dynamicAllocation.maxExecutors",
					 executors, 0));
	return SAY(p, "Set %s.",
		   manager_of(r->app) == MANAGER_STANDALONE
			   ? advise_number(r, f, NULL, "spark.cores.max", cores, 0)
			   : advise_number(r, f, NULL, "spark.executor.instances", executors, 0));
}

/* False if the scenario needs nearly all of its cores. */
static bool
find_idle_executors(struct review *r, const struct finding_rule *rule, struct scenario s,
		    double span_ms, const char *when)
{
	const struct accounts *a = &r->app->accounts;
	struct page *p = &r->page;
	double held = to_double(a->core_ms_held), peak = (double)a->peak_cores,
	       each = cores_per_executor(r->app);
	struct trial smallest =
		smallest_cluster(r->replay, s, span_ms * (1 + limit(r, rule, "slowerShare")));
	double cores = smallest.cores, slower_ms = smallest.span_ms;
	struct finding f = {rule, &r->app->whole, COST_CLUSTER,
			    held / peak * (span_ms - cores / peak * slower_ms) /
				    fmax(r->replay->replayed_ms, 1)};
	bool local = manager_of(r->app) == MANAGER_LOCAL;

	if (cores > 0.8 * peak || !is_worth_saying(r, rule, f.ms))
		return false;
	f.text = SAY(p, "only %s of the cores' time was used; %s%s, not %.0f, would take %s%s",
		     page_percent(p, to_double(a->core_ms_used), held), when,
		     local ? say_count(p, cores, "core")
			   : say_count(p, ceil(cores / each), "executor"),
		     local ? peak : ceil(peak / each),
		     slower_ms < 1.005 * span_ms
			     ? "no longer"
			     : SAY(p, "%s longer", page_percent(p, slower_ms - span_ms, span_ms)),
		     a->gpu_ms_held == NONE
			     ? ""
			     : SAY(p, "; the GPUs were held for %s in all while no task ran",
				   say_ms(p, to_double(a->gpu_ms_idle))));
	f.advice = advise_fewer_cores(r, &f, cores, ceil(cores / each));
	report(r, f);
	return true;
}

/* Memory is about a third of a node's price, so that much of the spare share is charged. */
static void
find_spare_heap(struct review *r)
{
	const struct finding_rule *rule = rule_in_force(r, "heap-unused");
	struct page *p = &r->page;
	double heap = memory_of(r->app, 0).heap, enough = fmax(ceil(2 * r->peak_heap / GIB), 2);
	struct finding f = {rule, &r->app->whole, COST_CLUSTER,
			    r->span_ms * (1 - enough * GIB / fmax(heap, 1)) / 3};

	if (!rule || r->heap_samples < limit(r, rule, "samples") ||
	    r->peak_heap > limit(r, rule, "usedShare") * heap ||
	    heap < limit(r, rule, "sizeGiB") * GIB || r->app->profiles_by_id.n > 1 ||
	    manager_of(r->app) == MANAGER_LOCAL || manager_of(r->app) == MANAGER_DATABRICKS ||
	    has_reported(r, "gc") || WHOLE(r, diskBytesSpilled) > 0 ||
	    r->app->whole.tasks[OUTCOME_FAILED] || !is_worth_saying(r, rule, f.ms))
		return;
	f.text = SAY(p, "the heap peaked at %s of %s, in %s", say_bytes(p, r->peak_heap),
		     say_bytes(p, heap), say_count(p, r->heap_samples, "sample"));
	f.advice = SAY(p, "Samples may miss the true peak, so leave twice that: set %s.",
		       advise(r, &f, NULL, heap_setting(r->app), SAY(p, "%.0fg", enough), 0));
	report(r, f);
}

void
review_cluster(struct review *r)
{
	const struct finding_rule *rule = rule_in_force(r, "idle-executors");
	double held = to_double(r->app->accounts.core_ms_held),
	       used = to_double(r->app->accounts.core_ms_used);

	find_spare_heap(r);
	if (!rule || !r->replay || used > (1 - limit(r, rule, "idleShare")) * held ||
	    has_reported(r, "idle") || has_reported(r, "ramp-up") ||
	    !is_worth_saying(r, rule, (held - used) / (double)r->app->accounts.peak_cores))
		return;
	/* The other cures may well put these cores to work. Letting them go is then the other
	 * choice. */
	if (r->cured_ms == r->replay->replayed_ms ||
	    !find_idle_executors(r, rule, r->cured, r->cured_ms, "with the cures above, "))
		find_idle_executors(r, rule, (struct scenario){1}, r->replay->replayed_ms,
				    r->cured_ms < r->replay->replayed_ms
					    ? "if the cures above are not made, "
					    : "");
}
