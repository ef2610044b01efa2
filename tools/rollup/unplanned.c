/* unplanned.c - the operators of GPU stages whose plan was never logged, as in a query that failed.
 */
#include "rollup/groups.h"
#include "rollup/plan.h"

/* Stages that ran the same operators on the GPU, and that no logged plan shows. */
struct unplanned {
	VEC(const struct group *) stages;
	struct map own_ms; /* by an operator's name, where a timer belongs to it alone */
};

static void
add_unplanned(struct arena *a, struct study *study, struct unplanned *u, const struct group *stage)
{
	struct work w = work_in(study->works, a, stage);

	PUSH(a, u->stages, stage);
	EACH (step, w.steps) {
		int64_t **ms = (int64_t **)map_at_borrowed(a, &u->own_ms, step->name);

		*ms = *ms ? *ms : NEW(a, int64_t);
		**ms = MIN(**ms, INT64_MAX - MAX(step->own_ms, 0)) + MAX(step->own_ms, 0);
	}
}

/* A stage's scopes are its operators, the first of which reads. They get ids after the plan's own.
 */
static void
write_chain(struct out *o, struct arena *a, struct study *study, const struct group *query,
	    const struct unplanned *u, int64_t *next_id)
{
	const struct path *path = study_path(study);
	VEC(struct str) names = {0};
	bool critical = false;

	for (struct str rest = u->stages.at[0]->scopes; rest.n;)
		PUSH(a, names, str_take(&rest, ','));
	EACH (stage, u->stages)
		critical |= path && path->stage_ms[(*stage)->place] > 0;
	for (size_t i = names.n; i--; ++*next_id) {
		const int64_t *own_ms = map_get(&u->own_ms, names.at[i]);

		out_begin(o, KIND_PLANNODE, study->app->name);
		out_int(o, query->number);
		out_int(o, *next_id);
		out_int(o, i + 1 < names.n ? *next_id - 1 : NONE);
		out_text(o, names.at[i]);
		out_word(
			o,
			role_names[operator_type_of(&study->catalog->operators, names.at[i]).role]);
		out_blank(o, 1);
		out_group_ids(o, u->stages.at, MIN(u->stages.n, MOST_STAGES_LISTED));
		out_blank(o, PLANNODE_ownTime - PLANNODE_rows);
		out_int(o, own_ms ? *own_ms : NONE);
		out_blank(o, PLANNODE_critical - PLANNODE_timedWith);
		out_int(o, path ? critical : NONE);
		out_blank(o, PLANNODE_drawn - PLANNODE_condition);
		out_word(o, "stage");
		out_end(o);
	}
}

void
write_unplanned_stages(struct out *o, struct arena *a, struct study *study,
		       const struct plan_tree *plan)
{
	VEC(struct unplanned *) all = {0};
	struct map by_scopes = {0};
	int64_t next_id = (int64_t)plan->query->nodes.n;

	EACH (stage, plan->query->stages) {
		if (part_of_stage(plan, *stage) || !str_has((*stage)->scopes, "Gpu") ||
		    !((*stage)->tasks[OUTCOME_OK] + (*stage)->tasks[OUTCOME_FAILED]))
			continue;

		void **slot = map_at_borrowed(a, &by_scopes, (*stage)->scopes);
		if (!*slot)
			PUSH(a, all, *slot = NEW(a, struct unplanned));
		add_unplanned(a, study, *slot, *stage);
	}
	EACH (u, all)
		write_chain(o, a, study, plan->query, *u, &next_id);
}
