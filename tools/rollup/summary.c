#include "rollup/summary.h"
#include "knowledge/knowledge.h"
#include "model/series.h"
#include "rollup/groups.h"
#include "rollup/study/setup.h"

static void
write_counts(struct out *o, const struct groups *groups)
{
	int64_t failed = 0;

	EACH (g, groups->all)
		failed += (*g)->status == STATUS_FAILED;
	out_int(o, (int64_t)groups->all.n);
	out_int(o, failed);
}

static void
out_total(struct out *o, int128 total)
{
	out_fixed_if(o, total != NONE, total, 0);
}

static void
write_accounts(struct out *o, const struct app *app)
{
	const struct accounts *a = &app->accounts;

	out_int(o, a->start == NONE ? NONE : a->end - a->start);
	out_int(o, a->startup_ms);
	out_int(o, a->working_ms);
	out_int(o, a->waiting_ms);
	out_int(o, a->driver_ms);
	out_total(o, a->core_ms_held);
	out_total(o, a->core_ms_used);
	out_total(o, a->gpu_ms_held);
	out_total(o, a->gpu_ms_used);
	out_total(o, a->gpu_ms_idle);
	out_int(o, a->whole ? app->whole.unfinished : NONE);
	out_int(o, a->start);
	out_int(o, a->end);
	out_int(o, a->peak_cores);
	out_int(o, a->peak_gpus);
}

static void
write_identity(struct out *o, const struct app *app)
{
	struct str attempt = app->attempt_id, rest = app->name;
	bool plugin = uses_the_gpu_plugin(app), photon = uses_photon(app);

	/* Format 1 has the attempt only in the application's name. */
	if (!attempt.n && app->format == 1 && str_drop_prefix(&rest, app->whole.id.p) &&
	    str_drop_prefix(&rest, "_"))
		attempt = rest;
	out_text(o, app->user);
	out_text(o, attempt);
	out_word(o, photon ? "PHOTON" : plugin ? "SPARK_RAPIDS" : "SPARK");
	out_int(o, plugin);
	out_fixed_if(o, app->format, app->format, 0);
	out_text(o, setting_of(app, setting_of(app, DATABRICKS_JOB).n ? DATABRICKS_JOB
								      : DATABRICKS_CLUSTER));
}

/* Each size is blank unless all the stages' executors had the same. */
static void
write_memory(struct out *o, const struct app *app)
{
	struct memory all = memory_of(app, app->stages.all.n ? app->stages.all.at[0]->profile : 0);

	for (size_t i = 1; i < app->stages.all.n; i++) {
		struct memory own =
			app->stages.all.at[i]->profile == app->stages.all.at[i - 1]->profile
				? all
				: memory_of(app, app->stages.all.at[i]->profile);

		all = (struct memory){all.heap == own.heap ? all.heap : 0,
				      all.off_heap == own.off_heap ? all.off_heap : 0,
				      all.container == own.container ? all.container : 0};
	}
	out_fixed_if(o, all.heap > 0, whole_ms(all.heap), 0);
	out_fixed_if(o, all.off_heap > 0, whole_ms(all.off_heap), 0);
	out_fixed_if(o, all.container > 0, whole_ms(all.container), 0);
}

static struct str
metric_of_column(unsigned column)
{
	return column == SUMMARY_taskTime ? S("duration")
					  : str_of(kinds[KIND_SUMMARY].columns[column].name);
}

static bool
has_a_column(const struct metric *m)
{
	bool has = str_eq(m->name, metric_of_column(SUMMARY_input_recordsRead));

	for (unsigned i = SUMMARY_taskTime; i < SUMMARY_source; i++)
		has |= str_eq(m->name, metric_of_column(i));
	return has;
}

static int
by_metric(const void *a, const void *b)
{
	return metric_cmp(((const struct figure *)a)->metric, ((const struct figure *)b)->metric);
}

/* The figures that have columns here, with only their totals, which need no pooling. */
static struct figures
totals_of(struct arena *a, const struct app *app, bool keep_zero)
{
	struct map by_number = {0};
	VEC(struct figure) found = {0};

	EACH (k, app->metrics.all)
		if (has_a_column(&(*k)->m))
			*map_at_id(a, &by_number, (int64_t)(*k)->number) = NEW(a, struct figure);
	EACH (stage, app->stages.all) {
		EACH_SERIES (s, *stage) {
			struct figure *f = map_get_id(&by_number, (int64_t)s->metric->number);

			if (f && has_a_figure(s, keep_zero)) {
				f->metric = &s->metric->m;
				f->total += series_total(s);
			}
		}
	}
	EACH (k, app->metrics.all) {
		const struct figure *f = map_get_id(&by_number, (int64_t)(*k)->number);

		if (f && f->metric)
			PUSH(a, found, *f);
	}
	SORT(found, by_metric);
	return (struct figures){found.at, found.n};
}

void
write_summary(struct out *o, const struct model *m, const struct app *app, bool keep_zero)
{
	const struct group *whole = &app->whole;
	struct arena scratch = {0};
	struct figures figures = totals_of(&scratch, app, keep_zero);
	int64_t lost_executors = 0;

	EACH (executor, app->executors.all)
		lost_executors += (*executor)->lost;
	out_begin(o, KIND_SUMMARY, app->name);
	out_text(o, whole->id);
	out_text(o, whole->name);
	out_word(o, app_status(app));
	out_text(o, app->problems);
	out_word(o, covers_names[m->covers]);
	out_text(o, app->spark_version);
	out_int(o, whole->start);
	out_int(o, whole->wall_ms);
	out_int(o, (int64_t)app->executors.all.n);
	write_counts(o, &app->queries);
	write_counts(o, &app->jobs);
	out_int(o, (int64_t)app->stages.all.n);
	out_int(o, known_tasks(whole));
	out_int(o, whole->tasks[OUTCOME_FAILED]);
	out_int(o, whole->tasks[OUTCOME_KILLED]);
	for (unsigned i = SUMMARY_taskTime; i < SUMMARY_source; i++) {
		const struct figure *f = figure_named(figures, metric_of_column(i));

		out_fixed_if(o, f && figure_has_sum(f), f ? f->total : 0,
			     f ? metric_shown_places(f->metric) : 0);
	}
	out_text(o, app->source);
	write_accounts(o, app);
	out_int(o, app->format > 1 ? whole->resubmitted : NONE);
	out_int(o, lost_executors);
	write_identity(o, app);
	out_int(o, is_session(app));
	out_int(o, whole->status == STATUS_FAILED);
	write_memory(o, app);
	out_int(o, MIN(app->edition, EDITION_OF_PLANS));

	const struct figure *rows =
		figure_named(figures, metric_of_column(SUMMARY_input_recordsRead));
	out_fixed_if(o, rows, rows ? rows->total : 0, 0);
	out_int(o, app->edition);
	out_end(o);
	arena_free(&scratch);
}
