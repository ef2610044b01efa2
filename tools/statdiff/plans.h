/* plans.h - the plans of the queries that changed most, with each operator's counterpart. */
#ifndef STATDIFF_PLANS_H
#define STATDIFF_PLANS_H
#include "statdiff/pairing.h"

enum { MOST_PLANS = 10 };

/* One side's plannode records. All zeroes wants none. */
struct plans {
	size_t n;
	const struct group *queries[MOST_PLANS];
	struct records nodes[MOST_PLANS];
};

struct plans plans_wanted(const struct comparison *c, enum side side);
/* Keeps a plannode record if it is of one of those queries. */
void plans_add(struct plans *p, struct arena *a, const struct record *node);
/* Takes both sides. Writes nothing of a query unless both have its plan. */
void write_counterparts(struct out *o, const struct comparison *c, const struct plans *sides);

#endif
