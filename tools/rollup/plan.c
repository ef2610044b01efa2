#include "rollup/plan.h"
#include "model/labels.h"
#include "rollup/groups.h"
#include "rollup/study/patterns.h"

enum { DETAIL_BYTES = 200 };

/* A node's own time in all its stages, and the node whose time holds it if it has none. */
struct timing {
	int64_t own_ms, timed_with;
};

static struct timing *
timings_of(struct arena *a, struct study *study, const struct group *query)
{
	struct timing *all = NEW_ARRAY(a, struct timing, query->nodes.n);

	for (size_t i = 0; i < query->nodes.n; i++)
		all[i] = (struct timing){NONE, NONE};
	EACH (stage, query->stages) {
		struct work w = work_in(study->works, a, *stage);

		EACH (step, w.steps) {
			if (w.query != query || !step->node || step->own_ms == NONE)
				continue;
			all[step->node->id].own_ms =
				MIN(MAX(all[step->node->id].own_ms, 0), INT64_MAX - step->own_ms) +
				step->own_ms;
			EACH (fused, step->fused)
				if ((*fused)->node)
					all[(*fused)->node->id].timed_with = step->node->id;
		}
	}
	return all;
}

static const char *
say_scan(struct page *p, const struct plan_node *n)
{
	struct str table = short_table(*n->node->table),
		   partitions = plan_fact(n, NODE_partitionFilters),
		   pushed = plan_fact(n, NODE_pushedFilters);

	const char *text =
		SAY(p, "%s%s%s%s%s", page_field(p, table, DETAIL_BYTES),
		    partitions.n ? ", partitions " : "", say_columns(p, partitions, DETAIL_BYTES),
		    pushed.n ? ", pushed " : "", say_columns(p, pushed, DETAIL_BYTES));

	return !table.n && *text ? text + strlen(", ") : text;
}

/* Its keys or its table, in a few words. */
static const char *
say_detail(struct page *p, const struct plan_node *n)
{
	struct str text = plan_fact(n, NODE_text), form = plan_fact(n, NODE_form),
		   keys = plan_fact(n, NODE_keys), count = plan_fact(n, NODE_partitions);

	if (n->type.role == ROLE_SCAN)
		return say_scan(p, n);
	if (n->type.role == ROLE_WRITE)
		return page_field(p, short_table(*n->node->table), DETAIL_BYTES);
	if (n->type.role == ROLE_JOIN && keys.n)
		return SAY(p, "%s = %s, %.*s%s%s", say_columns(p, keys, DETAIL_BYTES),
			   say_columns(p, plan_fact(n, NODE_otherKeys), DETAIL_BYTES), FMT(form),
			   plan_fact(n, NODE_condition).n ? ", where " : "",
			   say_columns(p, plan_fact(n, NODE_condition), DETAIL_BYTES));
	if (n->type.role == ROLE_EXCHANGE && form.n)
		return str_is(form, "single")
			       ? "to one partition"
			       : SAY(p, "to %.*s by %s", FMT(count),
				     keys.n ? say_columns(p, keys, DETAIL_BYTES) : "turns");
	if (str_is(n->type.name, "Window") && form.n)
		return keys.n ? SAY(p, "by %s", say_columns(p, keys, DETAIL_BYTES))
			      : "over all rows";
	if (str_is(n->type.name, "Aggregate") && str_has(text, "keys=["))
		return keys_of(n).n ? SAY(p, "by %s", say_columns(p, keys_of(n), DETAIL_BYTES))
				    : "of all rows";
	if (n->type.role == ROLE_BROADCAST || n->reused ||
	    (n->type.role >= ROLE_TRANSFER && !count.n && !str_has(*n->node->name, "Limit")))
		return "";
	/* The plugin gives each node an id, for its own debugging. */
	text = str_after(text, " ");
	if (str_after(text, ", [loreId=").n)
		text.n -= str_after(text, ", [loreId=").n + strlen(", [loreId=");
	return say_columns(p, text, DETAIL_BYTES);
}

/* A join is known by its keys, which adaptive execution leaves alone. */
static const char *
say_adaptation(struct page *p, const struct map *planned, const struct plan_node *n)
{
	struct str text = plan_fact(n, NODE_text);

	if (n->type.role == ROLE_JOIN && plan_fact(n, NODE_keys).n) {
		const struct record *was = map_get(
			planned, arena_printf(&p->arena, "%.*s\t%.*s", FMT(plan_fact(n, NODE_keys)),
					      FMT(plan_fact(n, NODE_otherKeys))));

		if (was && str_has(rec_text(was, PLANNED_nodeName), "Broadcast") !=
				   str_has(*n->node->name, "Broadcast"))
			return SAY(p, "was a %s",
				   page_field(p, rec_text(was, PLANNED_nodeName), 60));
	}
	if (!str_has(*n->node->name, "ShuffleRead"))
		return "";
	if (str_has(text, "skewed"))
		return "skewed partitions were split";
	if (str_has(text, "coalesced") && n->top->stages.n && n->top->stages.at[0]->attempts.n &&
	    n->top->stages.at[0]->attempts.at->declared_tasks > 0)
		return SAY(p, "merged into %s",
			   say_count(p, (double)n->top->stages.at[0]->attempts.at->declared_tasks,
				     "partition"));
	return str_has(text, "local") ? "read where it was written" : "";
}

/* All that a join's rows must meet. */
static const char *
say_condition(struct page *p, const struct plan_node *n)
{
	struct str left = plan_fact(n, NODE_keys), right = plan_fact(n, NODE_otherKeys);
	struct buf all = {0};

	while (n->type.role == ROLE_JOIN && left.n && right.n) {
		struct str key = str_take_item(&left), other = str_take_item(&right);

		buf_printf(&all, "%.*s = %.*s AND ", FMT(key), FMT(other));
	}
	buf_add(&all, plan_fact(n, NODE_condition));

	struct str condition = buf_str(&all);
	str_drop_suffix(&condition, " AND ");

	const char *text = say_columns(p, condition, SIZE_MAX);
	buf_free(&all);
	return text;
}

static void
write_node(struct out *o, struct page *p, struct study *study, const struct plan_tree *plan,
	   const struct plan_node *n, struct timing timing, const struct map *planned, bool stale)
{
	const struct path *path = study_path(study);
	const int64_t *of = n->volume->of;
	bool critical = false;

	out_begin(o, KIND_PLANNODE, study->app->name);
	out_int(o, plan->query->number);
	out_int(o, n->node->id);
	out_int(o, n->node->parent);
	out_text(o, *n->node->name);
	out_word(o, role_names[n->type.role]);
	out_raw(o, str_of(say_detail(p, n)));
	out_group_ids(o, n->top->stages.at, MIN(n->top->stages.n, MOST_STAGES_LISTED));
	EACH (stage, n->top->stages)
		critical |= path && path->stage_ms[(*stage)->place] > 0;
	out_int(o, of[VOLUME_ROWS]);
	out_int(o, n->reused ? NONE : n->volume->rows_in);
	out_int(o, timing.own_ms);
	out_int(o, timing.own_ms == NONE ? timing.timed_with : NONE);
	out_int(o, of[VOLUME_BYTES] == NONE ? of[VOLUME_SENT] : of[VOLUME_BYTES]);
	out_int(o, of[VOLUME_FILES]);
	out_int(o, of[VOLUME_SPILL]);
	out_int(o, n->reused ? n->reused->node->id : NONE);
	out_raw(o, str_of(say_adaptation(p, planned, n)));
	out_int(o, path ? critical : NONE);
	out_raw(o, str_of(say_condition(p, n)));
	out_raw(o, str_of(say_columns(p, plan_fact(n, NODE_partitionFilters), SIZE_MAX)));
	out_raw(o, str_of(say_columns(p, plan_fact(n, NODE_pushedFilters), SIZE_MAX)));
	out_word(o, stale ? "planned" : "");
	out_end(o);
}

/* The plugin replaces an adaptive plan's operators stage by stage, so the rest are still Spark's.
 */
static bool *
find_stale(struct arena *a, const struct plan_tree *plan)
{
	const struct group *query = plan->query;
	bool *unfinished = NEW_ARRAY(a, bool, query->nodes.n),
	     *stale = NEW_ARRAY(a, bool, query->nodes.n);

	for (size_t id = 0; uses_the_gpu_plugin(query->app) && id < query->nodes.n; id++) {
		const struct plan_node *n = &plan->nodes[id];

		unfinished[id] = str_is(*n->node->name, "AdaptiveSparkPlan")
					 ? is_unfinished(n)
					 : n->parent && unfinished[n->parent->node->id];
		stale[id] = unfinished[id] && !n->top->stages.n && !is_gpu_operator(*n->node->name);
	}
	return stale;
}

void
write_plan(struct out *o, struct study *study, const struct group *query)
{
	struct page page = {0};
	const struct plan_tree *plan =
		study->plans[query->place]
			? study->plans[query->place]
			: plan_tree_of(&page.arena, &study->catalog->operators, query);
	const struct timing *timings = timings_of(&page.arena, study, query);
	VEC(const struct plan_node *) waiting = {0};
	const bool *stale = find_stale(&page.arena, plan);
	struct map planned = {0};

	EACH (it, query->planned) {
		const void **kept = (const void **)map_at_borrowed(
			&page.arena, &planned, rec_span(*it, PLANNED_keys, PLANNED_otherKeys));

		*kept = *kept && by_line(kept, it) < 0 ? *kept : *it;
	}
	for (size_t id = query->nodes.n; id--;)
		if (!plan->nodes[id].parent)
			PUSH(&page.arena, waiting, &plan->nodes[id]);
	while (waiting.n) {
		const struct plan_node *n = waiting.at[--waiting.n];

		write_node(o, &page, study, plan, n, timings[n->node->id], &planned,
			   stale[n->node->id]);
		for (size_t i = n->children.n; i--;)
			PUSH(&page.arena, waiting, n->children.at[i]);
	}
	write_unplanned_stages(o, &page.arena, study, plan);
	arena_free(&page.arena);
}
