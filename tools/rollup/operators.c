#include "rollup/operators.h"
#include "catalog/catalog.h"
#include "model/series.h"

/* A series, and where the query shows it. */
struct placed {
	struct series series;
	int64_t node;
	struct str node_name;
};

struct search {
	struct arena *arena;
	const struct group *query;
	VEC(struct placed) found;
	struct packer packer;
};

static void
place(struct search *s, const struct series *series)
{
	const struct declaration *own = declared_by(s->query, series->id);

	PUSH(s->arena, s->found,
	     ((struct placed){*series, own ? own->as->node : NONE,
			      own ? own->as->node_name
				  : declared_node_name(s->query->app, NULL, series->id)}));
}

/* The UI takes each of the driver's updates as one more sample. */
static void
place_driver_update(struct search *s, const struct driver_update *update)
{
	const struct declaration *d = idmap_get(&s->query->app->declared, update->id);
	struct known_metric *metric = NEW(s->arena, struct known_metric);
	struct state state = state_of_one(update->value);

	catalog_describe(&(struct catalog){0}, d ? d->as->metric : S(""),
			 d && d->as->type.n ? d->as->type : S("sql"), &metric->m);
	state.metric = metric;
	state.id = update->id;

	struct series series = series_of_state(&s->packer, s->arena, &state);
	place(s, &series);
}

/* Nodes that are not shown come last, and an accumulator's driver updates after its stages. */
static int
by_node(const void *left, const void *right)
{
	const struct placed *a = left, *b = right;
	const struct series *x = &a->series, *y = &b->series;

	if (a->node != b->node)
		return ORDER((uint64_t)a->node, (uint64_t)b->node);
	if (x->id != y->id)
		return ORDER(x->id, y->id);
	if (!x->stage || !y->stage)
		return x->stage != y->stage ? ORDER(!x->stage, !y->stage)
					    : ORDER(series_total(x), series_total(y));
	return ORDER(x->stage->number, y->stage->number);
}

/* The stages of the first one's node, or of its accumulator if it has none. */
static struct str
stage_ids_of(struct arena *a, const struct placed *first, const struct placed *end)
{
	VEC(const struct group *) stages = {0};
	struct buf list = {0};

	for (const struct placed *p = first; p < end && p->node == first->node &&
					     (p->node != NONE || p->series.id == first->series.id);
	     p++)
		if (p->series.stage && !(stages.n && stages.at[stages.n - 1] == p->series.stage))
			PUSH(a, stages, p->series.stage);
	if (stages.n == 1)
		return stages.at[0]->id;
	SORT(stages, by_group_number);
	for (size_t i = 0; i < stages.n; i++)
		if (!i || stages.at[i] != stages.at[i - 1])
			buf_printf(&list, "%s%.*s", i ? "," : "", FMT(stages.at[i]->id));
	return arena_keep(a, &list);
}

static void
search_stages(struct search *s)
{
	EACH (stage, s->query->stages)
		EACH_SERIES (series, *stage)
			if (series->metric->m.type.n)
				place(s, series);
	/* A stage whose job was lost still belongs to the plan that declares its accumulators. */
	EACH (stage, s->query->app->jobless) {
		EACH_SERIES (series, *stage) {
			const struct declaration *d = declared_by(s->query, series->id);

			if (d && d == idmap_get(&s->query->app->declared, series->id))
				place(s, series);
		}
	}
}

struct operator_metrics
operators_of(struct pooler *p, struct arena *a, const struct model *m, const struct group *query)
{
	struct search s = {.arena = a, .query = query};
	struct operator_metrics all = {0};

	search_stages(&s);
	if (m->covers != COVERS_FAILED)
		EACH (update, query->driver_updates)
			place_driver_update(&s, update);
	SORT(s.found, by_node);
	all.at = NEW_ARRAY(a, struct operator_metric, s.found.n);
	for (size_t i = 0; i < s.found.n;) {
		const struct placed *first = &s.found.at[i];
		struct operator_metric *o = &all.at[all.n];
		bool same_node = all.n++ && first->node != NONE && o[-1].node == first->node;

		*o = (struct operator_metric){
			.id = first->series.id,
			.node = first->node,
			.node_name = first->node_name,
			.stage_ids = same_node ? o[-1].stage_ids
					       : stage_ids_of(a, first, s.found.at + s.found.n)};
		for (p->sorted.n = 0; i < s.found.n && s.found.at[i].series.id == o->id; i++) {
			const struct series *series = &s.found.at[i].series;

			PUSH(&p->arena, p->sorted, *series);
			o->tasks += series->stage ? group_tasks(series->stage) : 0;
		}
		figure_add(p, a, &o->figure, p->sorted.at, p->sorted.n);
	}
	return all;
}
