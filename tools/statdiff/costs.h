/* costs.h - the costs and findings of a side's runs, as rollup wrote them. */
#ifndef STATDIFF_COSTS_H
#define STATDIFF_COSTS_H
#include "statdiff/plans.h"

/* Those of the side's runs that have at most so many failures. If the file is not whole, or is of
 * other runs, it says so and gives none. An empty one gives none too. It fills in the plans that
 * are wanted. */
struct costed_runs read_costs(struct arena *a, char *path, const struct model *side,
			      size_t most_failures, struct plans *plans);

#endif
