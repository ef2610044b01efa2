/*
 * plans.h - SQL plans: their nodes, numbered as in Spark's UI, and the metrics they declare.
 *
 * Adaptive execution may send a large plan dozens of times. A query's plans are therefore
 * folded together, and written once, when the query or the file ends.
 */
#ifndef EVPARSE_PLANS_H
#define EVPARSE_PLANS_H
#include "base/idmap.h"
#include "evparse/json/json.h"
#include "record/writer.h"

struct plan_metric {
	int64_t id;
	struct token name, type;
};

/* One event's tree. It borrows the line. */
struct plan_node {
	struct token name, text, metadata, table;
	uint64_t identity;     /* a hash of what Spark compares: name, description and children */
	uint64_t accumulators; /* a hash of the ids of its metrics, and of those beneath it */
	VEC(struct plan_metric) metrics;
	VEC(struct plan_node *) children;
};

enum plan_field { PLAN_NAME, PLAN_METRIC, PLAN_TYPE, PLAN_FIELDS };

/* All zeroes is ready for use. */
struct plans {
	struct arena arena, event;
	struct map queries;
	struct map fields[PLAN_FIELDS]; /* by their text in the log */
	struct idmap types;
	VEC(struct query_plan *) unwritten;
	struct buf scratch;
};

/* These build in p->event, which plans_declare() frees. */
struct plan_node *plan_read_tree(struct plans *p, struct json *j);
struct plan_node *plan_read_metrics(struct plans *p, struct json *j);

/*
 * Takes in a query's new tree, or with !is_tree a list of more metrics. Returns the lowest
 * accumulator id that is new to the query, or INT64_MAX.
 */
int64_t plans_declare(struct plans *p, int64_t query, const struct plan_node *root, bool is_tree);
/* The metricType that a plan has declared for an accumulator; empty if none has. */
struct str plans_type_of(const struct plans *p, int64_t id);

void plans_write_ended(struct plans *p, int64_t query, struct out *o, struct str app, int64_t part);
void plans_write_all(struct plans *p, struct out *o, struct str app, int64_t part);
void plans_free(struct plans *p);

#endif
