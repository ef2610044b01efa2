#include "model/link.h"
#include "knowledge/failures.h"
#include "model/series.h"

static int
by_id(const void *left, const void *right)
{
	const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;

	return a->number != b->number ? ORDER(a->number, b->number) : str_cmp_natural(a->id, b->id);
}

/* Sorts a list of groups, drops its repeats, and returns its new length. */
static uint32_t
distinct(struct group **groups, size_t n)
{
	uint32_t kept = 0;

	sort_elements((void *)groups, n, sizeof(struct group *), by_id);
	for (size_t i = 0; i < n; i++)
		if (!kept || groups[kept - 1] != groups[i])
			groups[kept++] = groups[i];
	return kept;
}

static void
count_tasks(struct group *g, const struct tally *t)
{
	g->tasks[t->outcome] += t->count;
	g->speculative += t->speculative ? t->count : 0;
}

static const struct str *
cause_of(const struct tally *t)
{
	return t->exception->n ? t->exception : t->reason;
}

/* The commonest cause of the failures in a group's stages. */
static void
find_exception(struct model *m, struct group *g)
{
	struct map failures = {0};
	int64_t most = 0;

	EACH (stage, g->stages) {
		EACH (t, (*stage)->tallies) {
			if (t->outcome != OUTCOME_FAILED)
				continue;

			void **slot = map_at_id(&m->arena, &failures, (intptr_t)cause_of(t));
			int64_t *count = *slot = *slot ? *slot : NEW(&m->arena, int64_t);

			*count += t->count;
			if (*count > most ||
			    (*count == most && str_cmp(*cause_of(t), g->exception) < 0)) {
				most = *count;
				g->exception = *cause_of(t);
			}
		}
	}
}

static int
by_attempt(const void *a, const void *b)
{
	return ORDER(((const struct stage_attempt *)a)->id, ((const struct stage_attempt *)b)->id);
}

/* A stage's time is that of its finished attempts; its outcome is the last one's. */
static void
finish_stage(struct model *m, struct group *stage)
{
	stage->stages.at = &stage->app->stages.all.at[stage->place];
	stage->stages.n = stage->stages.cap = 1;
	SORT(stage->attempts, by_attempt);
	EACH (a, stage->attempts) {
		int64_t ms = elapsed(a->start, a->end);

		if (ms != NONE && (stage->wall_ms == NONE ||
				   __builtin_add_overflow(ms, stage->wall_ms, &ms) == 0))
			stage->wall_ms = ms;
		if (stage->start == NONE)
			stage->start = a->start;
		if (a->status != STATUS_UNKNOWN) {
			stage->end = a->end;
			stage->status = a->status;
		}
		if (a->reason.n)
			stage->reason = a->reason;
	}
	EACH (t, stage->tallies)
		count_tasks(stage, t);
	find_exception(m, stage);
}

static void
link_job(struct model *m, struct app *app, struct group *job)
{
	struct group *query =
		job->query_id == NONE ? NULL : group_numbered(m, app, LEVEL_SQL, job->query_id);

	for (struct str rest = job->stage_ids; rest.n;) {
		int64_t id;
		struct group *stage = parse_int(str_take(&rest, ','), &id)
					      ? idmap_get(&app->stages.by_number, id)
					      : NULL;

		if (!stage) /* skipped */
			continue;
		stage->in_job = true;
		PUSH(&m->arena, job->stages, stage);
	}
	if (!query)
		return;
	/* Each job of a query may list all the earlier ones' stages. */
	EACH (stage, job->stages) {
		if ((*stage)->queries.n && (*stage)->queries.at[(*stage)->queries.n - 1] == query)
			continue;
		PUSH(&m->arena, query->stages, *stage);
		PUSH(&m->arena, (*stage)->queries, query);
	}
	PUSH(&m->arena, job->queries, query);
	PUSH(&m->arena, query->jobs, job);
}

static void
finish_group(struct model *m, struct group *g)
{
	g->stages.n = distinct(g->stages.at, g->stages.n);
	g->wall_ms = elapsed(g->start, g->end);
	EACH (stage, g->stages) {
		for (size_t i = 0; i < OUTCOMES; i++)
			g->tasks[i] += (*stage)->tasks[i];
		g->speculative += (*stage)->speculative;
		g->resubmitted += (*stage)->resubmitted;
	}
	if (g->tasks[OUTCOME_FAILED])
		find_exception(m, g);
}

/* For each accumulator, the declaration to keep comes first: the last plan that showed it. */
static int
by_accumulator(const void *left, const void *right)
{
	const struct declaration *a = left, *b = right;
	int order = ORDER(a->id, b->id);

	if (!order)
		order = ORDER(!a->as->node_name.n, !b->as->node_name.n);
	if (!order)
		order = ORDER(b->as->revision, a->as->revision);
	return order ? order : ORDER((uint64_t)a->as->node, (uint64_t)b->as->node);
}

/*
 * The first job that a query failed by, or NULL. Adaptive execution cancels jobs that it no
 * longer needs, and then the query goes on to a later job that succeeds.
 */
static const struct group *
failed_job_of(const struct group *query)
{
	const struct group *first = NULL;
	int64_t later_success = NONE;

	for (size_t i = query->jobs.n; i--;) {
		const struct group *job = query->jobs.at[i];
		bool unneeded = str_starts(job->reason, "Job ") &&
				str_has(job->reason, " cancelled") &&
				!str_starts(job->reason, "Job aborted") &&
				((later_success != NONE && later_success >= job->end) ||
				 str_has(job->reason, "daptive"));

		if (job->status == STATUS_SUCCEEDED)
			later_success = MAX(later_success, job->end);
		else if (job->status == STATUS_FAILED && !unneeded &&
			 (!first || job->end <= first->end))
			first = job;
	}
	return first;
}

static int
by_revision_and_id(const void *left, const void *right)
{
	const struct node *a = left, *b = right;

	return a->revision != b->revision ? ORDER(b->revision, a->revision) : ORDER(a->id, b->id);
}

/* Keeps the last plan, as far as none of its nodes is missing. */
static void
keep_last_plan(struct model *m, struct group *query)
{
	uint32_t kept = 0;

	SORT(query->nodes, by_revision_and_id);
	EACH (node, query->nodes) {
		if (node->revision != query->last_revision || node->id != (int64_t)kept)
			continue;
		if (node->parent < 0 || node->parent >= node->id)
			node->parent = NONE;
		query->nodes.at[kept++] = *node;
	}
	query->nodes.n = query->nodes.cap = kept;
	query->nodes.at = (struct node *)map_intern(&m->arena, &query->app->plans,
						    (struct str){(const char *)query->nodes.at,
								 kept * sizeof(struct node)})
				  ->p;
}

/* Keeps one for each accumulator that has a value. */
static void
keep_declarations(struct model *m, struct group *query)
{
	struct declaration *all = query->declarations.at;
	uint32_t used = 0;

	EACH (d, query->declarations)
		if (idmap_get(&query->app->owners, d->id))
			all[used++] = *d;
	sort_elements(all, used, sizeof(*all), by_accumulator);
	query->declarations.n = query->declarations.cap = 0;
	for (uint32_t i = 0; i < used; i++) {
		if (i && all[i].id == all[i - 1].id)
			continue;
		if (all[i].as->revision < query->last_revision) {
			struct declared *gone =
				memcpy(NEW(&m->arena, struct declared), all[i].as, sizeof(*gone));

			gone->node = NONE;
			all[i].as = gone;
		}
		PUSH(&m->arena, query->declarations, all[i]);
	}
	EACH (d, query->declarations)
		*idmap_at(&m->arena, &query->app->declared, d->id) = d;
}

static void
finish_query(struct model *m, struct group *query)
{
	const struct group *failed_job = failed_job_of(query);

	finish_group(m, query);
	/* Where Spark does not say how a query ended, its UI goes by the jobs, and so do we. */
	if (failed_job && query->status != STATUS_SUCCEEDED) {
		query->status = STATUS_FAILED;
		query->reason = query->reason.n ? query->reason : failed_job->reason;
	} else if (query->status == STATUS_ENDED) {
		query->status = STATUS_SUCCEEDED;
	}
	keep_last_plan(m, query);
	keep_declarations(m, query);
}

static void
add_pace(struct pace *p, const struct tally *t)
{
	if (t->outcome == OUTCOME_OK)
		*p = (struct pace){p->ms + t->duration_ms, p->tasks + t->count};
}

static struct group *
place_of(struct model *m, struct app *app, enum level level, const struct tally *t)
{
	struct group *executor = group_named(m, app, LEVEL_EXECUTOR, *t->executor);

	if (level == LEVEL_HOST && !executor->host)
		executor->host = group_named(m, app, LEVEL_HOST, executor->name);
	return level == LEVEL_HOST ? executor->host : executor;
}

/* Sets each place's succeeded tasks in a stage against those that ran elsewhere. */
static void
compare_with_peers(struct model *m, struct group *stage, enum level level)
{
	struct group *places = NULL;
	struct pace all = {0};

	EACH (t, stage->tallies) {
		struct group *place = place_of(m, stage->app, level, t);
		bool listed = place->in_stage.tasks;

		count_tasks(place, t);
		add_pace(&place->in_stage, t);
		add_pace(&all, t);
		if (!listed && place->in_stage.tasks) {
			place->next_in_stage = places;
			places = place;
		}
	}
	for (struct group *place = places; place; place = place->next_in_stage) {
		struct pace own = place->in_stage;

		place->in_stage = (struct pace){0};
		if (own.tasks == all.tasks)
			continue;
		place->compared_tasks += own.tasks;
		place->compared_ms += own.ms;
		place->peer_us +=
			fixed_ratio(all.ms - own.ms, all.tasks - own.tasks, 3) * own.tasks;
	}
}

static void
count_resubmitted(const struct model *m, struct app *app)
{
	if (m->covers == COVERS_SUCCEEDED)
		app->failures.n = 0;
	SORT(app->failures, by_line);
	EACH (rec, app->failures) {
		struct group *stage =
			idmap_get(&app->stages.by_number, rec_int(*rec, FAILURE_stageId));

		if (stage && str_is(rec_text(*rec, FAILURE_outcome), "resubmitted"))
			stage->resubmitted++;
	}
}

static bool
was_lost(const struct group *executor)
{
	int64_t app_end = executor->app->whole.end;

	return executor->status == STATUS_ENDED &&
	       (app_end == NONE || executor->first_removal < app_end) &&
	       !removal_is_orderly(executor->app->knowledge, executor->first_reason);
}

static int
by_setting(const void *left, const void *right)
{
	const struct setting *a = *(struct setting *const *)left,
			     *b = *(struct setting *const *)right;

	return a->query != b->query ? ORDER(a->query, b->query) : str_cmp(a->name, b->name);
}

static void
note_executors(struct model *m, const struct group *stage)
{
	EACH_SERIES (s, stage) {
		if (!(*s->first & PACKED_EXECUTOR))
			continue;

		struct str executor = *series_state(s, s->first).executor;

		group_named(m, stage->app, LEVEL_EXECUTOR, executor);
		group_named(m, stage->app, LEVEL_HOST, host_of(stage->app, executor));
	}
}

static void
put_in_order(struct groups *groups)
{
	SORT(groups->all, by_id);
	for (size_t i = 0; i < groups->all.n; i++)
		groups->all.at[i]->place = (uint32_t)i;
}

void
link_groups(struct model *m, struct app *app)
{
	app->knowledge = m->knowledge;
	count_resubmitted(m, app);
	put_in_order(&app->stages);
	put_in_order(&app->jobs);
	EACH (stage, app->stages.all) {
		finish_stage(m, *stage);
		compare_with_peers(m, *stage, LEVEL_EXECUTOR);
		compare_with_peers(m, *stage, LEVEL_HOST);
		PUSH(&m->arena, app->whole.stages, *stage);
		if (app->shared)
			note_executors(m, *stage);
	}
	EACH (job, app->jobs.all) {
		link_job(m, app, *job);
		finish_group(m, *job);
	}
	put_in_order(&app->queries);
	EACH (query, app->queries.all)
		finish_query(m, *query);
	EACH (stage, app->stages.all) {
		(*stage)->queries.n = distinct((*stage)->queries.at, (*stage)->queries.n);
		if (!(*stage)->in_job)
			PUSH(&m->arena, app->jobless, *stage);
	}
	EACH (executor, app->executors.all) {
		(*executor)->wall_ms = elapsed((*executor)->start, (*executor)->end);
		(*executor)->lost = was_lost(*executor);
	}
	finish_group(m, &app->whole);
	if (!app->whole.id.n)
		app->whole.id = app->name;
	SORT(app->executors.all, by_id);
	SORT(app->hosts.all, by_id);
	SORT(app->settings, by_setting);
	app->plugin_version = strtod(arena_str(&m->arena, setting_of(app, PLUGIN_VERSION)).p, NULL);
}
