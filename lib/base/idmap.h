/* idmap.h - a table from integers that come in runs to pointers, at little more than a pointer
 * each. */
#ifndef BASE_IDMAP_H
#define BASE_IDMAP_H
#include "base/map.h"

enum { IDMAP_PAGE = 16 };

/* All zeroes is empty. It is kept in an arena. */
struct idmap {
	struct map pages;
};

/* NULL when the id is not there. */
static inline void *
idmap_get(const struct idmap *m, int64_t id)
{
	void **page = map_get_id(&m->pages, (int64_t)((uint64_t)id / IDMAP_PAGE));

	return page ? page[(uint64_t)id % IDMAP_PAGE] : NULL;
}

/* Where the id's value is kept, NULL at first. It stays there. */
static inline void **
idmap_at(struct arena *a, struct idmap *m, int64_t id)
{
	int64_t number = (int64_t)((uint64_t)id / IDMAP_PAGE);
	void **page = map_get_id(&m->pages, number);

	if (!page)
		page = *map_at_id(a, &m->pages, number) = NEW_ARRAY(a, void *, IDMAP_PAGE);
	return &page[(uint64_t)id % IDMAP_PAGE];
}

#endif
