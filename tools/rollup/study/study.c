#include "rollup/study/study.h"

#include <math.h>

void
study_open(struct study *s, const struct catalog *catalog, struct works *works,
	   const struct app *app)
{
	*s = (struct study){app, catalog, works};
	s->kin = kin_of_stages(&s->arena, app);
	s->plans = NEW_ARRAY(&s->arena, struct plan_tree *, app->queries.all.n);
	s->unfinished_ms = NEW_ARRAY(&s->arena, double, app->stages.all.n);
	EACH (task, app->unfinished) {
		const struct group *stage =
			idmap_get(&app->stages.by_number, rec_int(task->record, RUNNING_stageId));

		if (stage)
			s->unfinished_ms[stage->place] += (double)task->ms;
	}
}

void
study_close(struct study *s)
{
	pooler_free(&s->pooler);
	arena_free(&s->arena);
}

const struct plan_tree *
study_plan(struct study *s, const struct group *query)
{
	if (!s->plans[query->place])
		s->plans[query->place] = plan_tree_of(&s->arena, &s->catalog->operators, query);
	return s->plans[query->place];
}

const struct replay *
study_replay(struct study *s)
{
	if (!s->replay && s->app->accounts.whole && !s->app->untimed_tasks)
		replay_build(s->replay = NEW(&s->arena, struct replay), &s->arena, s->app, s->kin);
	return s->replay;
}

const struct path *
study_path(struct study *s)
{
	if (!s->path && study_replay(s))
		*(s->path = NEW(&s->arena, struct path)) = critical_path(s->replay);
	return s->path;
}

void
view_open(struct stage_view *v, struct study *s, struct arena *a, const struct group *stage)
{
	const struct replay *r = study_replay(s);
	int64_t cores = s->app->accounts.peak_cores, declared = NONE;

	*v = (struct stage_view){s, a, stage, s->kin[stage->place].job,
				 stage->queries.n ? stage->queries.at[0] : NULL};
	if (r && r->first_run[stage->place] < r->first_run[stage->place + 1])
		v->run = &r->runs.at[r->first_run[stage->place]];
	EACH (attempt, stage->attempts)
		declared = MAX(declared, attempt->declared_tasks);
	v->tasks = (double)(declared > 0 ? declared : stage->tasks[OUTCOME_OK]);
	v->slots = v->run      ? (double)v->run->slots
		   : cores > 0 ? floor((double)cores * WHOLE_AMOUNT / (double)task_cpus(stage))
			       : 0;
	measure_stage(stage, &v->m);
}

void
view_open_plan(struct stage_view *v)
{
	v->plan = v->query ? study_plan(v->study, v->query) : NULL;
	v->top = part_of_stage(v->plan, v->stage);
}

const struct work *
view_work(struct stage_view *v)
{
	if (!v->work)
		*(v->work = NEW(v->arena, struct work)) =
			work_in(v->study->works, v->arena, v->stage);
	return v->work;
}

const struct step *
view_step(struct stage_view *v, const struct node *node)
{
	const struct work *w = view_work(v);
	size_t low = 0;

	/* Those of no node come first, and then the others from the highest id. */
	for (size_t high = w->steps.n; low < high;) {
		size_t middle = (low + high) / 2;

		if (!w->steps.at[middle].node || w->steps.at[middle].node->id > node->id)
			low = middle + 1;
		else
			high = middle;
	}
	return low < w->steps.n && w->steps.at[low].node == node ? &w->steps.at[low] : NULL;
}

bool
view_ran_part(struct stage_view *v, const struct plan_node *top)
{
	EACH (n, top->part)
		if (view_step(v, (*n)->node))
			return true;
	return false;
}

const struct stats *
view_stats(struct stage_view *v, enum measure measure)
{
	if (!v->figures[measure]) {
		v->figures[measure] = NEW(v->arena, struct figure);
		if (v->m.series[measure].metric)
			figure_add(&v->study->pooler, v->arena, v->figures[measure],
				   &v->m.series[measure], 1);
	}
	return &v->figures[measure]->stats;
}

double
view_quantile(struct stage_view *v, enum measure measure, int64_t millionths)
{
	const struct stats *s = view_stats(v, measure);

	if (!s->w.count)
		return 0;
	return (double)(millionths == QUANTILE_ONE ? s->max : stats_quantile(s, millionths)) /
	       to_double(power_of_ten(metric_shown_places(v->figures[measure]->metric)));
}

double
view_amount(const struct stage_view *v, const char *name)
{
	return setting_amount(v->study->app, v->job, name);
}

double
view_executor_slots(const struct stage_view *v)
{
	EACH (e, v->study->app->executors.all)
		if ((*e)->cores > 0 && (*e)->executor_profile == v->stage->profile)
			return (double)slots_of(*e, v->stage);
	return 0;
}

bool
view_is_streaming(const struct stage_view *v)
{
	return v->stage->dstream || (v->query && v->query->stream);
}

bool
view_is_adaptive(const struct stage_view *v)
{
	if (!v->query || view_is_streaming(v))
		return false;
	EACH (node, v->query->nodes)
		if (str_has(*node->name, "AdaptiveSparkPlan"))
			return true;
	return !v->query->nodes.n && view_amount(v, "spark.sql.adaptive.enabled") > 0;
}

bool
view_shuffle_is_automatic(const struct stage_view *v)
{
	return str_is(setting_in_job(v->study->app, v->job, "spark.sql.shuffle.partitions", NULL),
		      "auto") ||
	       view_amount(v, "spark.databricks.adaptive.autoOptimizeShuffle.enabled") > 0;
}

bool
view_reads_a_shuffle(const struct stage_view *v)
{
	return SUM(v, sr_totalBytesRead) > SUM(v, input_bytesRead);
}

bool
view_runs_python(struct stage_view *v)
{
	const struct work *w = view_work(v);

	EACH (step, w->steps)
		if (str_is(step->type.name, "Python"))
			return true;
	/* Before Spark 3.4 such a node has no metric, and shows only among the scopes. */
	for (struct str rest = v->stage->scopes; v->query && rest.n;)
		if (str_is(operator_type_of(&v->study->catalog->operators, str_take(&rest, ','))
				   .name,
			   "Python"))
			return !v->stage->lineage || !v->stage->lineage->cached.n;
	return v->stage->lineage && str_has(v->stage->lineage->rdd_names, "PythonRDD");
}

/* Spark 4.1 multiplies a task's running time by its cpus, which shows as more than its duration. */
double
view_running_ms(const struct stage_view *v)
{
	double ms = SUM(v, executorRunTime),
	       most = fmax(SUM(v, duration) - SUM(v, executorDeserializeTime) -
				   SUM(v, schedulerDelay),
			   0);

	if (ms > SUM(v, duration))
		ms /= fmax((double)task_cpus(v->stage) / WHOLE_AMOUNT, 1);
	return ms > 0 ? fmin(ms, most) : most;
}

double
view_unexplained_ms(const struct stage_view *v)
{
	if (SUM(v, executorCPUTime) <= 0)
		return 0;
	return fmax(view_running_ms(v) - SUM(v, executorCPUTime) - SUM(v, jvmGCTime) -
			    SUM(v, sr_fetchWaitTime) - SUM(v, gpuSemaphoreWait),
		    0);
}
