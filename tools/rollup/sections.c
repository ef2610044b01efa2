#include "rollup/sections.h"
#include "model/labels.h"
#include "model/series.h"

#include "record/brackets.h"
#include "rollup/causes.h"
#include "rollup/facts.h"
#include "rollup/groups.h"
#include "rollup/operators.h"
#include "rollup/overview.h"
#include "rollup/profiler/tables.h"
#include "rollup/steps.h"
#include "rollup/streams.h"
#include "rollup/summary.h"
#include "rollup/topics.h"
#include <fnmatch.h>

static bool
is_chosen(struct answer *a, const struct metric *m)
{
	const struct request *r = a->request;
	bool chosen = !r->metric_patterns.n;

	if (!a->selects)
		return true;
	if (r->families && !(r->families >> m->family & 1))
		return false;
	a->name.n = 0;
	if (!chosen)
		unescape_field(&a->name, m->name);
	EACH (pattern, r->metric_patterns)
		if (!strcmp(*pattern, buf_cstr(&a->name)) || !fnmatch(*pattern, a->name.p, 0))
			chosen = a->matched[pattern - r->metric_patterns.at] = true;
	return chosen;
}

static void
add_rows(struct answer *a, const struct row_place *place, struct figures figures)
{
	rows_move(&a->rows, place);
	EACH (f, figures)
		if (is_chosen(a, f->metric))
			rows_add(&a->rows, f);
}

static struct arena *
scratch(struct answer *a)
{
	if (arena_is_worth_freeing(&a->scratch))
		arena_free(&a->scratch);
	return &a->scratch;
}

static struct str
label_of(struct answer *a, const struct group *g)
{
	if (g->level != LEVEL_STAGE)
		return S("");

	struct work w = work_in(&a->works, scratch(a), g);
	return stage_label(&a->scratch, a->request->operators, g, &w);
}

void
add_group(struct answer *a, const struct group *g, struct figures figures)
{
	struct row_place place = {.app = g->app ? g->app->name : S(FLEET_NAME),
				  .id = g->id,
				  .level = g->level,
				  .tasks = known_tasks(g),
				  .query = g->level == LEVEL_SQL ? g->number
					   : g->queries.n == 1   ? g->queries.at[0]->number
								 : NONE,
				  .accumulator = NONE};

	if (!a->selects)
		write_group(a->out, place.app, g, figures, label_of(a, g));
	add_rows(a, &place, figures);
}

static int
by_accumulator(const void *left, const void *right)
{
	const struct series *a = left, *b = right;

	return a->id != b->id ? ORDER(a->id, b->id) : ORDER(a->first, b->first);
}

static void
add_accumulators(struct answer *a, const struct group *stage)
{
	struct arena *arena = scratch(a);
	VEC(struct series) sorted = {0};
	char id[FIXED_TEXT_MAX];

	EACH_SERIES (s, stage)
		if (s->id != NONE)
			PUSH(arena, sorted, *s);
	SORT(sorted, by_accumulator);
	EACH (s, sorted) {
		struct figure f = {0};

		figure_add(&a->pooler, arena, &f, s, 1);
		add_rows(a,
			 &(struct row_place){stage->app->name, str_span(id, put_int(id, s->id)),
					     stage->id, declared_node_name(stage->app, NULL, s->id),
					     LEVEL_ACCUMULATOR, known_tasks(stage),
					     stage->queries.n == 1 ? stage->queries.at[0]->number
								   : NONE,
					     s->id},
			 (struct figures){&f, 1});
	}
}

static void
add_operators(struct answer *a, const struct group *query, const struct group *stage)
{
	struct operator_metrics all = operators_of(&a->pooler, scratch(a), a->model, query);
	char id[FIXED_TEXT_MAX];

	EACH (o, all)
		if (!stage || str_lists(o->stage_ids, stage->id))
			add_rows(a,
				 &(struct row_place){
					 query->app->name,
					 str_span(id, o->node == NONE ? id : put_int(id, o->node)),
					 o->stage_ids, o->node_name, LEVEL_OPERATOR,
					 known_tasks(query) == NONE ? NONE : o->tasks,
					 query->number, o->id},
				 (struct figures){&o->figure, 1});
}

static void
add_stream(struct answer *a, const struct group *stream)
{
	struct figures of_batches = figures_of_batches(scratch(a), stream);

	if (!a->selects)
		write_stream(a->out, stream, of_batches);
	if (wants(a, LEVEL_STREAM))
		add_rows(a,
			 &(struct row_place){stream->app->name, stream->id, .level = LEVEL_STREAM,
					     .tasks = known_tasks(stream), .query = NONE,
					     .accumulator = NONE},
			 of_batches);
}

/* A plan comes with its query's group, and a stage's detail with its own group, rows and failures.
 */
static void
add_chosen(struct answer *a, const struct app *app, struct arena *arena)
{
	struct chosen queries = chosen_groups(arena, app, a->request, TOPIC_PLAN),
		      stages = chosen_groups(arena, app, a->request, TOPIC_DETAIL);

	for (size_t i = 0; !wants(a, LEVEL_SQL) && i < queries.n; i++)
		add_group(a, queries.at[i], (struct figures){0});
	for (size_t i = 0; !wants(a, LEVEL_STAGE) && i < stages.n; i++) {
		add_group(a, stages.at[i], figures_in_turn(&a->pooler, stages.at[i]));
		if (stages.n == 1 && !queries.n && !wants(a, LEVEL_SQL) && stages.at[i]->queries.n)
			add_group(a, stages.at[i]->queries.at[0], (struct figures){0});
	}
	if (stages.n == 1 && !wants(a, LEVEL_STAGE))
		write_stage_failures(a->out, stages.at[0]);
}

static void
add_listed(struct answer *a, const struct groups *groups, const bool *listed)
{
	EACH (g, groups->all) {
		if (listed && listed[(*g)->place])
			add_group(a, *g, figures_in_turn(&a->pooler, *g));
		else
			write_group(a->out, (*g)->app->name, *g, (struct figures){0}, S(""));
	}
}

/* Every group, but the rows of only a few. */
static void
add_overview(struct answer *a, const struct app *app, struct arena *arena)
{
	struct shortlist listed = shortlist_of(arena, app);

	write_app_settings(a->out, app);
	write_causes(a->out, app);
	write_unfinished(a->out, app);
	add_listed(a, &app->stages, listed.stages);
	add_listed(a, &app->jobs, NULL);
	add_listed(a, &app->queries, listed.queries);
	add_listed(a, &app->executors, NULL);
	add_group(a, &app->whole, figures_of(&a->pooler, arena, &app->whole));
}

static bool
wants_all(const struct answer *a)
{
	return (a->request->levels & ALL_LEVELS) == ALL_LEVELS;
}

/* The tables of --by all are of the whole application, so there it chooses only a plan and a
 * detail. */
static struct choice
choice_for(const struct answer *a, const struct app *app)
{
	return wants_all(a) ? (struct choice){0} : choice_of(app, a->request);
}

static void
add_head(struct answer *a, const struct app *app, struct arena *arena)
{
	write_summary(a->out, a->model, app, a->request->keep_zero);
	if (wants(a, TOPIC_OVERVIEW))
		add_overview(a, app, arena);
	if (wants(a, LEVEL_APP) && !a->selects) {
		write_app_settings(a->out, app);
		write_causes(a->out, app);
		write_unfinished(a->out, app);
		write_slices(a->out, app);
	}
	if (wants_all(a) && !a->selects) {
		write_defaults(a->out, app);
		write_table_facts(a->out, app);
		write_setup_tables(a->out, app);
	}
}

/* --by all gives the facts about executors and hosts, which need no --per executor. */
static void
add_places(struct answer *a, enum level level, const struct groups *groups)
{
	for (size_t i = 0; (wants(a, level) || wants_all(a)) && i < groups->all.n; i++)
		add_group(a, groups->all.at[i],
			  wants(a, level) ? figures_in_turn(&a->pooler, groups->all.at[i])
					  : (struct figures){0});
}

static void
add_rest(struct answer *a, struct app *app, struct arena *arena)
{
	if (wants(a, LEVEL_OPERATOR) && !a->selects)
		write_steps(a->out, &a->works, app, choice_for(a, app));
	if (wants(a, LEVEL_TABLE))
		write_table_uses(a->out, &a->works, app, choice_for(a, app));
	add_places(a, LEVEL_EXECUTOR, &app->executors);
	add_places(a, LEVEL_HOST, &app->hosts);
	if (wants(a, LEVEL_STREAM) || wants_all(a) || wants(a, TOPIC_OVERVIEW))
		EACH (stream, app->streams.all)
			add_stream(a, *stream);
	if (!a->selects)
		add_chosen(a, app, arena);
}

static void
add_with_tables(struct answer *a, struct node_classes *classes, const struct group *g)
{
	struct figures figures = figures_in_turn(&a->pooler, g);

	add_group(a, g, figures);
	if (g->level == LEVEL_SQL && wants_all(a) && !a->selects)
		write_plan_tables(a->out, classes, g, figures);
}

const struct groups *
groups_of_section(const struct answer *a, const struct app *app, enum section section)
{
	switch (section) {
	case SECTION_STAGES:
	case SECTION_ACCUMULATORS:
		return wants(a, section == SECTION_STAGES ? LEVEL_STAGE : LEVEL_ACCUMULATOR)
			       ? &app->stages
			       : NULL;
	case SECTION_QUERIES:
	case SECTION_OPERATORS:
		return wants(a, section == SECTION_QUERIES ? LEVEL_SQL : LEVEL_OPERATOR)
			       ? &app->queries
			       : NULL;
	case SECTION_JOBS:
		return wants(a, LEVEL_JOB) ? &app->jobs : NULL;
	default:
		return NULL;
	}
}

void
write_section(struct answer *a, struct app *app, enum section section, size_t first, size_t end)
{
	const struct groups *groups = groups_of_section(a, app, section);
	struct choice choice = groups ? choice_for(a, app) : (struct choice){0};
	struct arena arena = {0};
	struct node_classes classes = {0};

	/* The last digit of a deviation must not depend on what this thread wrote before. */
	a->pooler.last = NULL;
	for (size_t i = first; groups && i < MIN(end, groups->all.n); i++) {
		if (!is_in_choice(choice, groups->all.at[i]))
			continue;
		if (section == SECTION_ACCUMULATORS)
			add_accumulators(a, groups->all.at[i]);
		else if (section == SECTION_OPERATORS)
			add_operators(a, groups->all.at[i], choice.stage);
		else
			add_with_tables(a, &classes, groups->all.at[i]);
	}
	arena_free(&classes.arena);
	if (section == SECTION_HEAD)
		add_head(a, app, &arena);
	else if (section == SECTION_APP && wants(a, LEVEL_APP))
		add_group(a, &app->whole, figures_of(&a->pooler, &arena, &app->whole));
	else if (section == SECTION_REST)
		add_rest(a, app, &arena);
	else if (section == SECTION_TOPICS && !a->selects)
		write_topics(a->out, &a->works, app, map_get_id(&a->families, (intptr_t)app),
			     a->request, wants_all(a));
	arena_free(&arena);
}
