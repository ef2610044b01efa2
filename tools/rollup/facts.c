#include "rollup/facts.h"
#include "knowledge/amounts.h"
#include "mask/digest.h"
#include "model/series.h"
#include "rollup/study/setup.h"
#include <inttypes.h>

void
write_app_settings(struct out *o, const struct app *app)
{
	EACH (s, app->settings) {
		out_begin(o, KIND_SETTING, app->name);
		out_text(o, (*s)->name);
		out_text(o, (*s)->value);
		out_int(o, (*s)->query);
		out_blank(o, 1);
		out_text(o, (*s)->origin);
		out_end(o);
	}
}

/* 2g is 2048m, and TRUE is true. */
static bool
is_default(const struct yaml *setting, struct str value, struct str usual)
{
	return amount_of(setting, value) == amount_of(setting, usual) || is_word(value, usual.p);
}

void
write_defaults(struct out *o, const struct app *app)
{
	struct arena scratch = {0};
	struct map written = {0};

	EACH (s, app->settings) {
		void **seen = map_at(
			&scratch, &written,
			arena_printf(&scratch, "%.*s\t%.*s", FMT((*s)->name), FMT((*s)->value)));
		const struct yaml *setting =
			*seen ? NULL : known_entry(app->knowledge, SETTINGS, (*s)->name);
		struct str usual = setting ? default_of(app, setting) : S("");

		*seen = o;
		if (!usual.n)
			continue;
		out_begin(o, KIND_DEFAULT, app->name);
		out_text(o, (*s)->name);
		out_text(o, (*s)->value);
		out_raw(o, usual);
		out_int(o,
			is_digest((*s)->value) ? NONE : !is_default(setting, (*s)->value, usual));
		out_end(o);
	}
	arena_free(&scratch);
}

void
write_unfinished(struct out *o, const struct app *app)
{
	EACH (u, app->unfinished) {
		if (!u->open)
			continue;
		out_begin(o, KIND_RUNNING, rec_span(u->record, RUNNING_app, RUNNING_launchTime));
		out_int(o, u->ms);
		out_end(o);
	}
}

/* What a rounded running total grows by, so that the slices add up to the whole. */
static int64_t
share_of(double *total, double more)
{
	int64_t before = whole_ms(*total);

	return whole_ms(*total += more) - before;
}

void
write_slices(struct out *o, const struct app *app)
{
	int64_t first_work = app->slices.n ? app->accounts.start + app->accounts.startup_ms : 0;
	struct slice sum = {0};

	EACH (s, app->slices) {
		int64_t startup = MAX(MIN(s->end, first_work) - s->start, 0),
			rest = s->end - s->start - startup;
		int64_t working = share_of(&sum.working_ms, s->working_ms),
			waiting = share_of(&sum.waiting_ms, s->waiting_ms);

		working = MIN(working, rest);
		waiting = MIN(waiting, rest - working);
		out_begin(o, KIND_SLICE, app->name);
		out_int(o, s->start);
		out_int(o, s->end);
		out_int(o, startup);
		out_int(o, working);
		out_int(o, waiting);
		out_int(o, rest - working - waiting);
		out_int(o, app->accounts.core_ms_held == NONE
				   ? NONE
				   : share_of(&sum.core_ms_held, s->core_ms_held));
		out_int(o, share_of(&sum.core_ms_used, s->core_ms_used));
		out_end(o);
	}
}

/* The description says what, why and where. */
static void
write_failure(struct out *o, const struct record *rec)
{
	struct str exception = rec_text(rec, FAILURE_exception),
		   message = rec_text(rec, FAILURE_message),
		   root = rec_text(rec, FAILURE_rootCause);

	out_begin(o, KIND_FAILURE, rec_span(rec, FAILURE_app, FAILURE_sourceHost));
	out_text(o, exception.n ? exception : rec_text(rec, FAILURE_reason));
	buf_printf(&o->text, "%s%.*s%s%.*s (executor %.*s on %.*s", message.n ? ": " : "",
		   FMT(message), root.n ? "; caused by " : "", FMT(root),
		   FMT(rec_text(rec, FAILURE_executor)), FMT(rec_text(rec, FAILURE_host)));
	if (rec_text(rec, FAILURE_sourceExecutor).n)
		buf_printf(&o->text, ", fetching from executor %.*s on %.*s",
			   FMT(rec_text(rec, FAILURE_sourceExecutor)),
			   FMT(rec_text(rec, FAILURE_sourceHost)));
	buf_char(&o->text, ')');
	out_end(o);
}

/* A lone attempt that did not fail is all in its stage's group record. */
static void
write_attempts(struct out *o, const struct group *stage)
{
	EACH (a, stage->attempts) {
		if (a->status != STATUS_FAILED &&
		    (stage->attempts.n == 1 || a->status == STATUS_UNKNOWN))
			continue;
		out_begin(o, KIND_STAGE, stage->app->name);
		out_text(o, stage->id);
		out_fixed(o, a->id, 0);
		out_word(o, a->status == STATUS_RUNNING ? "submitted" : status_names[a->status]);
		out_int(o, a->start);
		out_int(o, a->end);
		out_int(o, a->declared_tasks);
		out_text(o, stage->name);
		out_text(o, a->reason);
		out_blank(o, STAGE_FIELDS - STAGE_profileId);
		out_end(o);
	}
}

static int
by_node(const void *a, const void *b)
{
	return ORDER((*(const struct declaration *const *)a)->as->node,
		     (*(const struct declaration *const *)b)->as->node);
}

/* "name(id)" for each node of the query's last plan that the stage updated a metric of. */
static struct str
nodes_of(struct arena *a, const struct group *query, const struct group *stage, struct buf *list)
{
	VEC(const struct declaration *) nodes = {0};

	EACH_SERIES (s, stage) {
		const struct declaration *d =
			s->metric->m.type.n ? declared_by(query, s->id) : NULL;

		if (d && d->as->node != NONE)
			PUSH(a, nodes, d);
	}
	SORT(nodes, by_node);
	list->n = 0;
	for (size_t i = 0; i < nodes.n; i++)
		if (!i || nodes.at[i]->as->node != nodes.at[i - 1]->as->node)
			buf_printf(list, "%s%.*s(%" PRId64 ")", i ? "," : "",
				   FMT(nodes.at[i]->as->node_name), nodes.at[i]->as->node);
	return buf_str(list);
}

static void
write_job_stages(struct out *o, const struct group *job, struct buf *list)
{
	struct arena scratch = {0};

	EACH (query, job->queries) {
		EACH (stage, job->stages) {
			struct str nodes = nodes_of(&scratch, *query, *stage, list);

			EACH (a, (*stage)->attempts) {
				if (a->status == STATUS_UNKNOWN)
					continue;
				out_begin(o, KIND_JOBSTAGE, job->app->name);
				out_text(o, (*query)->id);
				out_text(o, job->id);
				out_text(o, (*stage)->id);
				out_fixed(o, a->id, 0);
				out_int(o, elapsed(a->start, a->end));
				out_text(o, nodes);
				out_end(o);
			}
		}
	}
	arena_free(&scratch);
}

/* The executors of one resource profile. */
struct resources {
	int64_t profile, executors, cores, sizes[STORAGE_FIELDS - STORAGE_maxMemory];
};

struct inventory {
	struct arena arena;
	struct map by_profile, by_executor;
	VEC(struct resources *) all;
};

static struct resources *
resources_of(struct inventory *in, struct str executor, int64_t profile)
{
	void **own = map_at(&in->arena, &in->by_executor, executor);
	void **slot = *own ? own : map_at_id(&in->arena, &in->by_profile, profile);

	if (!*slot) {
		*slot = NEW(&in->arena, struct resources);
		*(struct resources *)*slot =
			(struct resources){profile, 0, NONE, {NONE, NONE, NONE}};
		PUSH(&in->arena, in->all, *slot);
	}
	((struct resources *)*slot)->executors += !*own;
	return *own = *slot;
}

static int
by_profile(const void *a, const void *b)
{
	return ORDER((*(struct resources *const *)a)->profile,
		     (*(struct resources *const *)b)->profile);
}

static void
write_resources(struct out *o, const struct app *app)
{
	struct inventory in = {0};

	EACH (executor, app->executors.all) {
		struct resources *r =
			resources_of(&in, (*executor)->id, (*executor)->executor_profile);

		r->cores = MAX(r->cores, (*executor)->cores);
	}
	EACH (rec, app->storage) {
		struct str id = rec_text(*rec, STORAGE_executor);

		/* The driver is among the executors only in local mode. */
		if (str_is(id, "driver") && !map_get(&app->executors.by_id, id))
			continue;

		struct resources *r = resources_of(&in, id, 0);
		for (unsigned i = 0; i < COUNT(r->sizes); i++)
			r->sizes[i] = MAX(r->sizes[i], rec_int(*rec, STORAGE_maxMemory + i));
	}
	SORT(in.all, by_profile);
	EACH (it, in.all) {
		const struct record *profile = profile_of(app, (*it)->profile);

		out_begin(o, KIND_RESOURCES, app->name);
		out_int(o, (*it)->profile);
		for (unsigned field = PROFILE_cores; field <= PROFILE_taskGpus; field++)
			out_text(o, profile ? rec_text(profile, field) : S(""));
		out_int(o, (*it)->executors);
		out_int(o, (*it)->cores);
		for (size_t i = 0; i < COUNT((*it)->sizes); i++)
			out_int(o, (*it)->sizes[i]);
		out_end(o);
	}
	arena_free(&in.arena);
}

void
write_table_facts(struct out *o, const struct app *app)
{
	struct buf list = {0};

	EACH (rec, app->failures)
		write_failure(o, *rec);
	EACH (stage, app->stages.all)
		write_attempts(o, *stage);
	EACH (job, app->jobs.all)
		write_job_stages(o, *job, &list);
	if (app->format != 1)
		write_resources(o, app);
	buf_free(&list);
}

void
write_stage_failures(struct out *o, const struct group *stage)
{
	EACH (rec, stage->app->failures)
		if (rec_int(*rec, FAILURE_stageId) == stage->number)
			write_failure(o, *rec);
	write_attempts(o, stage);
}
