#include "rollup/rows.h"

int64_t
known_tasks(const struct group *g)
{
	return g->app && g->app->filtered && !group_tasks(&g->app->whole) ? NONE : group_tasks(g);
}

static void
write_spread(struct out *o, const struct figure *f)
{
	const struct welford *w = &f->stats.w;
	double stddev = 0;
	bool spread = welford_stddev(w, &stddev);

	out_fixed_if(
		o, spread,
		fixed_hundredths(stddev / to_double(power_of_ten(metric_shown_places(f->metric)))),
		2);
	if (!w->total) {
		out_blank(o, 2);
		return;
	}
	out_fixed_if(o, spread, fixed_hundredths(stddev * (double)w->count / to_double(w->total)),
		     2);
	out_fixed(o, fixed_ratio((int128)f->stats.max * w->count, w->total, 2), 2);
}

static void
write_quantile(struct out *o, const struct figure *f, int64_t millionths, unsigned places)
{
	out_fixed_if(o, f->stats.w.count,
		     f->stats.w.count ? stats_quantile(&f->stats, millionths) : 0, places);
}

/* From max to p99. Half of all rows have nothing but zeros. */
static void
write_statistics(struct out *o, const struct figure *f, unsigned places)
{
	bool sampled = f->stats.w.count;

	if (sampled && !f->stats.min && !f->stats.max && f->stats.w.m2 == 0) {
		out_text(o, S("0\t0"));
		out_int(o, f->stats.w.count);
		out_text(o, f->stats.w.count > 1 ? S("0\t0\t\t\t0\t0\t0") : S("0\t\t\t\t0\t0\t0"));
		return;
	}
	out_fixed_if(o, sampled, f->stats.max, places);
	out_fixed_if(o, sampled, sampled ? figure_mean(f) : 0, 2);
	out_int(o, f->stats.w.count);
	out_fixed_if(o, sampled, f->stats.min, places);
	write_spread(o, f);
	write_quantile(o, f, P50, places);
	write_quantile(o, f, P95, places);
	write_quantile(o, f, P99, places);
}

static void
write_straggler(struct out *o, const struct figure *f, bool name_app)
{
	const struct group *stage = f->largest_in;

	if (!stage || f->stats.largest.task == NO_TASK) {
		out_blank(o, ROW_family - ROW_maxTask);
		return;
	}
	out_int(o, f->stats.largest.task);
	out_text(o, stage->id);
	out_text(o, *f->stats.largest.executor);
	out_text(o, host_of(stage->app, *f->stats.largest.executor));
	out_text(o, name_app ? stage->app->name : S(""));
}

/* The cells of the report files, which keep the profiler's units and rounding. */
static void
write_table_cells(struct out *o, const struct row_place *place, const struct figure *f)
{
	const struct metric *m = f->metric;
	bool sampled = f->stats.w.count;
	unsigned places = profiler_places(m);

	if (place->accumulator != NONE) {
		out_fixed_if(o, sampled, f->stats.min, places);
		write_quantile(o, f, P50, places);
		out_fixed_if(o, sampled, f->stats.max, places);
		out_fixed_if(o,
			     m->aggregation != AGGREGATE_NONE || place->level == LEVEL_ACCUMULATOR,
			     m->aggregation == AGGREGATE_MAX ? f->stats.max : f->total, places);
	} else if (m->source == SOURCE_TASK && place->level <= LEVEL_APP) {
		out_blank(o, 2);
		out_fixed_if(o, m->unit != UNIT_NS, f->table.max, 0);
		out_fixed(o, f->table.total, 0);
	} else {
		out_blank(o, 4);
	}
}

void
write_row(struct out *o, const struct request *r, const struct row_place *place,
	  const struct figure *f)
{
	const struct metric *m = f->metric;
	unsigned places = metric_shown_places(m);

	out_begin(o, KIND_ROW, place->app);
	out_word(o, level_names[place->level]);
	out_text(o, place->id);
	out_int(o, place->tasks);
	out_text(o, m->name);
	out_word(o, metric_shown_unit(m));
	out_fixed_if(o, figure_has_sum(f), f->total, places);
	write_statistics(o, f, places);
	write_straggler(o, f, place->level == LEVEL_FLEET);
	out_word(o, family_names[m->family]);
	out_word(o, source_names[m->source]);
	out_int(o, place->query);
	out_text(o, place->stage_ids);
	out_text(o, place->node_name);
	out_int(o, place->accumulator);
	out_text(o, m->type);
	write_table_cells(o, place, f);
	out_text(o, r->quantile_names);
	for (size_t i = 0; i < r->quantile_count; i++)
		write_quantile(o, f, r->quantiles[i], places);
	out_end(o);
}

static void
write_ids(struct out *o, struct group *const *groups, size_t n)
{
	out_blank(o, 1);
	for (size_t i = 0; i < n; i++) {
		if (i)
			buf_char(&o->text, ',');
		buf_add(&o->text, groups[i]->id);
	}
}

static const struct figure *
task_figure(struct figures figures, const char *name)
{
	const struct figure *f = figure_named(figures, str_of(name));

	return f && f->metric->source == SOURCE_TASK && f->stats.w.count ? f : NULL;
}

static void
write_time_shares(struct out *o, const struct group *g)
{
	out_int(o, g->time.wall_ms);
	out_int(o, g->app && g->app->accounts.core_ms_held != NONE ? g->time.idle_core_ms : NONE);
	out_int(o, g->time.waiting_ms);
	out_int(o, g->time.unstaffed_ms);
	out_int(o, g->time.driver_ms);
	out_int(o, g->time.first_launch);
}

/* A retry declares only what is run again. */
static int64_t
declared_tasks(const struct group *stage)
{
	int64_t most = NONE;

	EACH (a, stage->attempts)
		most = MAX(most, a->declared_tasks);
	return most;
}

void
write_group(struct out *o, struct str app, const struct group *g, struct figures figures,
	    struct str label)
{
	const struct figure *duration = task_figure(figures, "duration"),
			    *cpu = task_figure(figures, "executorCPUTime");
	const struct figure *run = task_figure(figures, "executorRunTime");
	bool has_ratio = cpu && run && run->table.total;

	out_begin(o, KIND_GROUP, app);
	out_word(o, level_names[g->level]);
	out_text(o, g->id);
	out_int(o, known_tasks(g));
	out_text(o, g->name);
	out_word(o, status_names[g->status]);
	out_int(o, g->started || (g->level == LEVEL_STAGE && group_tasks(g)));
	out_int(o, g->start);
	out_int(o, g->end);
	out_int(o, g->wall_ms);
	out_int(o, g->tasks[OUTCOME_FAILED]);
	out_int(o, g->tasks[OUTCOME_KILLED]);
	out_int(o, g->speculative);
	out_fixed_if(
		o, duration,
		duration ? fixed_ratio(duration->stats.w.total, duration->stats.w.count, 1) : 0, 1);
	out_fixed_if(o, has_ratio, has_ratio ? profiler_cpu_ratio(cpu->table, run->table) : 0, 2);
	write_ids(o, g->stages.at,
		  g->level == LEVEL_JOB || g->level == LEVEL_SQL ? g->stages.n : 0);
	write_ids(o, g->queries.at, g->queries.n);
	out_text(o, g->exception);
	out_text(o, g->reason);
	if ((g->level == LEVEL_EXECUTOR || g->level == LEVEL_HOST) && g->compared_tasks) {
		out_int(o, g->compared_tasks);
		out_fixed(o, g->compared_ms, 0);
		out_fixed(o, fixed_ratio(g->peer_us, 1000, 0), 0);
	} else {
		out_blank(o, 3);
	}
	write_time_shares(o, g);
	out_int(o, g->level == LEVEL_STAGE ? declared_tasks(g) : NONE);
	out_int(o, g->time.wall_ms == NONE ? NONE : g->unfinished);
	out_int(o, g->app && g->app->format > 1 && g->level <= LEVEL_APP ? g->resubmitted : NONE);
	out_int(o, g->level == LEVEL_SQL ? g->root_id : NONE);
	out_text(o, g->level == LEVEL_JOB ? g->stage_ids : S(""));
	out_text(o, label);
	out_end(o);
}
