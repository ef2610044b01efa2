#include "rollup/study/plan_tree.h"
#include "model/series.h"

static bool
starts_a_part(const struct plan_node *n)
{
	/* Photon draws one exchange as a source over a map stage over a sink. */
	if (n->parent && str_has(*n->parent->node->name, "ShuffleMapStage"))
		return false;
	return !n->parent || n->type.role == ROLE_EXCHANGE || n->type.role == ROLE_BROADCAST ||
	       n->reused || str_has(*n->node->name, "Subquery") ||
	       str_is(n->parent->type.name, "InMemoryTableScan");
}

static int
by_place(const void *left, const void *right)
{
	const struct plan_node *a = *(struct plan_node *const *)left,
			       *b = *(struct plan_node *const *)right;
	int order = str_cmp_natural(plan_fact(a, NODE_place), plan_fact(b, NODE_place));

	return order ? order : ORDER(a, b);
}

/* Operators tell best. An exchange's metrics come from the stage that writes it and from those that
 * read it. */
static struct plan_node *
find_part(const struct plan_tree *plan, const struct group *stage)
{
	struct plan_node *found[3] = {0};

	EACH_SERIES (s, stage) {
		const struct declaration *d =
			s->metric->m.type.n ? declared_in_plan(plan->query, s->id) : NULL;

		if (!d)
			continue;

		struct plan_node *n = &plan->nodes[d->as->node];
		bool writes = str_has(d->as->metric, "writ") || str_is(d->as->metric, "data size");
		size_t rank = n->type.role != ROLE_EXCHANGE && n->type.role != ROLE_BROADCAST ? 0
			      : writes || !n->parent                                          ? 1
											      : 2;
		struct plan_node *top = rank == 2 ? n->parent->top : n->top;

		if (!found[rank] || top < found[rank])
			found[rank] = top;
	}
	for (size_t i = 0; i < COUNT(found); i++)
		if (found[i])
			return found[i];
	/* A first plan is not what ran on the GPU. */
	return plan->query->nodes.n && plan->query->stages.n == 1 &&
			       !(is_unfinished(plan->nodes) && str_has(stage->scopes, "Gpu"))
		       ? plan->nodes
		       : NULL;
}

struct plan_tree *
plan_tree_of(struct arena *a, const struct operator_catalog *c, const struct group *query)
{
	struct plan_tree *plan = NEW(a, struct plan_tree);
	const struct volume *volumes = volumes_of(a, c, query);

	*plan = (struct plan_tree){query, NEW_ARRAY(a, struct plan_node, query->nodes.n),
				   NEW_ARRAY(a, const struct plan_node *, query->stages.n)};
	EACH (node, query->nodes) {
		struct plan_node *n = &plan->nodes[node->id];
		int64_t reused = reused_node(query, node);

		*n = (struct plan_node){node, operator_type_of(c, *node->name), &volumes[node->id],
					node->parent == NONE ? NULL : &plan->nodes[node->parent],
					reused == NONE ? NULL : &plan->nodes[reused]};
		n->top = starts_a_part(n) ? n : n->parent->top;
		PUSH(a, n->top->part, n);
		if (n->parent)
			PUSH(a, n->parent->children, n);
	}
	for (struct plan_node *n = plan->nodes; n < plan->nodes + query->nodes.n; n++) {
		const struct plan_node *source = n->reused ? n->reused : n;

		SORT(n->children, by_place);
		if (n->parent && source->type.role == ROLE_EXCHANGE)
			PUSH(a, n->parent->top->inputs, source);
	}
	EACH (stage, query->stages) {
		struct plan_node *top = find_part(plan, *stage);

		plan->tops[stage - query->stages.at] = top;
		if (top)
			PUSH(a, top->stages, *stage);
	}
	return plan;
}

const struct plan_node *
part_of_stage(const struct plan_tree *plan, const struct group *stage)
{
	struct group *const *listed =
		plan && plan->query->stages.n
			? bsearch(&stage, plan->query->stages.at, plan->query->stages.n,
				  sizeof(struct group *), by_group_number)
			: NULL;

	return listed ? plan->tops[listed - plan->query->stages.at] : NULL;
}

const struct plan_node *
node_in_part(const struct plan_node *top, const char *word)
{
	for (size_t i = 0; top && i < top->part.n; i++)
		if (str_is(top->part.at[i]->type.name, word) ||
		    (top->part.at[i]->type.role == ROLE_OTHER &&
		     str_starts(top->part.at[i]->type.name, word)))
			return top->part.at[i];
	return NULL;
}

const struct plan_node *
exchange_beneath(const struct plan_node *n)
{
	while (n->type.role != ROLE_EXCHANGE && !n->reused && n->children.n == 1)
		n = n->children.at[0];
	n = n->reused ? n->reused : n;
	return n->type.role == ROLE_EXCHANGE ? n : NULL;
}

double
rows_kept(const struct plan_node *from)
{
	double kept = plan_amount(from, VOLUME_ROWS);

	for (const struct plan_node *n = from->parent;
	     n && n->top == from->top && (n->type.role >= ROLE_MINOR || n->type.role == ROLE_JOIN);
	     n = n->parent)
		kept = MIN(kept, rows_out(n->volume) == NONE ? kept : plan_amount(n, VOLUME_ROWS));
	return kept;
}
