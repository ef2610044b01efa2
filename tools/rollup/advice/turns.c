/* turns.c - small queries that ran one after another, and could have run at the same time. */
#include "model/labels.h"
#include "rollup/advice/review.h"

/* Queries in a row, of which none reads or writes a table that another writes. */
struct turns {
	double count, ms, longest_ms;
	int64_t end;
	struct map read, written;
};

static bool
leaves_most_cores_idle(const struct finding *f, const struct group *q)
{
	double task_ms = 0;

	EACH (stage, q->stages)
		EACH (attempt, (*stage)->attempts)
			task_ms += to_double(attempt->sampled_ms) * (double)task_cpus(*stage) /
				   WHOLE_AMOUNT;
	return task_ms <= limit(f, "coresUsed") * (double)q->wall_ms *
				  (double)f->review->app->accounts.peak_cores;
}

/* The rows that a query returns may decide the next, unless each has a table of its own. */
static bool
may_follow(struct review *r, const struct turns *t, const struct plan_tree *plan)
{
	bool writes = false, own_table = false;

	for (const struct plan_node *n = plan->nodes; n < plan->nodes + plan->query->nodes.n; n++) {
		struct str table = *n->node->table, name = short_table(table);

		writes |= n->type.role == ROLE_WRITE;
		own_table |= n->type.role == ROLE_SCAN && table.n && !map_get(&t->read, table);
		if (table.n && (map_get(&t->written, n->type.role == ROLE_WRITE ? table : name) ||
				(n->type.role == ROLE_WRITE && map_get(&t->read, table))))
			return false;
	}
	return plan->query->start >= t->end && !r->session && (writes || own_table);
}

static void
follow(struct arena *a, struct turns *t, const struct plan_tree *plan)
{
	const struct group *q = plan->query;

	for (const struct plan_node *n = plan->nodes; n < plan->nodes + q->nodes.n; n++) {
		*map_at(a, n->type.role == ROLE_WRITE ? &t->written : &t->read, *n->node->table) =
			t;
		if (n->type.role == ROLE_WRITE)
			*map_at(a, &t->written, short_table(*n->node->table)) = t;
	}
	t->count++;
	t->ms += (double)q->wall_ms;
	t->longest_ms = fmax(t->longest_ms, (double)q->wall_ms);
	t->end = q->end;
}

void
survey_turns(struct review *r, const struct finding *f)
{
	struct turns *t = NULL;

	r->turns = NEW_ARRAY(&r->page.arena, const struct turns *, r->app->queries.all.n);
	for (size_t i = 0; f && r->tree->timed && i < r->app->queries.all.n; i++) {
		const struct group *q = r->app->queries.all.at[i];

		if (!q->stages.n || r->app->edition < EDITION_OF_PLANS || q->stream ||
		    q->status == STATUS_FAILED ||
		    (double)q->wall_ms < 1000 * limit(f, "querySeconds"))
			continue;
		if (!leaves_most_cores_idle(f, q)) {
			t = NULL;
			continue;
		}
		if (!t || (t->count > 0 && !may_follow(r, t, study_plan(r->study, q))))
			t = NEW(&r->page.arena, struct turns);
		if (!may_follow(r, t, study_plan(r->study, q)))
			continue;
		follow(&r->page.arena, t, study_plan(r->study, q));
		r->turns[i] = t;
	}
}

/* Running several at once spreads their work over the slots, as more tasks would. */
const char *
sees_turns(struct finding *f, struct stage_view *v, struct claim *c)
{
	const struct turns *t = v->query ? f->review->turns[v->query->place] : NULL;

	if (!t || t->count < limit(f, "queries") || v->tasks < 1 || 2 * v->tasks > v->slots)
		return NULL;

	double at_once = floor(fmin(v->slots / v->tasks, t->ms / t->longest_ms));

	if (at_once < 2)
		return NULL;
	c->cure = (struct change){.tasks = (int64_t)(at_once * v->tasks),
				  .each_ms = SUM(v, duration) / (at_once * v->tasks)};
	if (v->stage == v->query->stages.at[0]) {
		c->node = cost_child(f->review->tree, f->review->tree->of_query[v->query->place],
				     PART_DRIVER);
		c->node_ms = c->node ? (double)v->query->time.driver_ms * (1 - 1 / at_once) : 0;
	}
	f->wanted = v->slots;
	FACTS(f, {"splittable", SUM(v, duration) >= 10000 * v->tasks}, {"queries", t->count},
	      {"all", t->ms}, {"threads", fmin(fmin(ceil(v->slots / v->tasks), t->count), 16)});
	return "serial";
}
