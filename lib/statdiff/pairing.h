/* pairing.h - which query and stage of one run is which of another. Ids say nothing of that. */
#ifndef STATDIFF_PAIRING_H
#define STATDIFF_PAIRING_H
#include "model/figures.h"

enum side { BEFORE, AFTER, SIDES };

struct pair {
	const struct group *groups[SIDES]; /* one is NULL if the other has no counterpart */
	struct figures figures[SIDES];     /* none for a group that is gone */
};

struct pairs {
	struct pair *at;
	size_t n, cap;
};

struct comparison {
	struct arena arena;
	struct pair app;
	struct pairs queries, stages; /* most wall time gained or lost first; the unpaired last */
};

/* Returns false, after saying why, if the runs' metrics do not mean the same. */
bool compare_runs(struct comparison *c, const struct app *before, const struct app *after);

static inline bool
is_paired(const struct pair *p)
{
	return p->groups[BEFORE] && p->groups[AFTER];
}

/* A group's wall time; for an application that never ended, up to the last event of its stages. */
int64_t wall_time(const struct group *g);

#endif
