/* plan_tree.h - a query's last plan as a tree, cut at its exchanges into what each stage ran. */
#ifndef ROLLUP_STUDY_PLAN_TREE_H
#define ROLLUP_STUDY_PLAN_TREE_H
#include "rollup/volumes.h"

struct plan_node {
	const struct node *node;
	struct operator_type type;
	const struct volume *volume;
	struct plan_node *parent, *reused;
	LIST(struct plan_node *) children;
	/* The top of the part of the plan that one stage runs. An exchange goes with its writer. */
	struct plan_node *top;
	/* Of a top: its part's nodes, from itself down; the exchanges that those read; and its
	 * stages. */
	LIST(const struct plan_node *) part, inputs;
	LIST(const struct group *) stages;
};

struct plan_tree {
	const struct group *query;
	struct plan_node *nodes;       /* by id */
	const struct plan_node **tops; /* of the query's stages, in their order */
};

struct plan_tree *plan_tree_of(struct arena *a, const struct operator_catalog *c,
			       const struct group *query);

/* The top of the part that a stage ran; NULL if the plan does not show it. */
const struct plan_node *part_of_stage(const struct plan_tree *plan, const struct group *stage);

/* The first node of a part that is of this type, or is undeclared and has a name that starts so; or
 * NULL. */
const struct plan_node *node_in_part(const struct plan_node *top, const char *word);
/* The exchange that a node's rows come from by way of single children; NULL if they come from none.
 */
const struct plan_node *exchange_beneath(const struct plan_node *n);

/* The fewest rows that the joins and filters straight after a node leave of its own. */
double rows_kept(const struct plan_node *from);

/* Whether its rows come from outside the plan, or from a cache. */
static inline bool
is_source(const struct plan_node *n)
{
	return n->type.role == ROLE_SCAN || str_is(n->type.name, "InMemoryTableScan") ||
	       (!n->children.n && !n->reused);
}

static inline struct str
plan_fact(const struct plan_node *n, unsigned field)
{
	return node_fact(n ? n->node : NULL, field);
}

/* Whether it is the top of an adaptive plan that Spark was still changing. */
static inline bool
is_unfinished(const struct plan_node *n)
{
	return str_starts(plan_fact(n, NODE_text), "AdaptiveSparkPlan isFinalPlan=false");
}

/* 0 if the log does not say. */
static inline double
plan_amount(const struct plan_node *n, enum volume_kind kind)
{
	return n ? (double)MAX(kind == VOLUME_ROWS ? rows_out(n->volume) : n->volume->of[kind], 0)
		 : 0;
}

#endif
