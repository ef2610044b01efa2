/* idset.h - a set of integers that come in runs, at about a bit each. */
#ifndef EVPARSE_IDSET_H
#define EVPARSE_IDSET_H
#include "base/map.h"
#include "record/ranges.h"

/* All zeroes is empty. */
struct idset {
	struct arena arena;
	struct map pages;
	VEC(int64_t) numbers; /* of those */
	uint64_t *recent;     /* the page last added to */
	int64_t recent_page;
};

/* Returns whether the id is new. */
bool idset_add(struct idset *s, int64_t id);
bool idset_has(const struct idset *s, int64_t id);
/* Adds its ids, in order, as tasks that ended in that way. */
void idset_list(struct idset *s, struct ended_tasks *to, enum outcome outcome);
void idset_free(struct idset *s);

#endif
