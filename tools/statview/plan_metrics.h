/* plan_metrics.h - the rows of the operators, by plan node. A stream has very many, and a page
 * shows few, so only their amounts are kept. */
#ifndef STATVIEW_PLAN_METRICS_H
#define STATVIEW_PLAN_METRICS_H
#include "base/map.h"
#include "record/record.h"

struct plan_metric {
	const struct str *name, *unit;
	int64_t accumulator;
	double sum, max; /* the first is NAN if the metric is not one that is added up */
};

/* A metric that the last plan does not show stands alone, in a node with no id. */
struct measured_node {
	struct str id, query, stages, name;
	LIST(struct plan_metric) metrics;
};

/* All zeroes is none. */
struct plan_metrics {
	VEC(struct measured_node *) nodes;
	struct map by_key, words;
};

/* Takes a sound row of the operator level. */
void plan_metrics_add(struct plan_metrics *all, struct arena *a, const struct record *row);

#endif
