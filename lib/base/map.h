/* map.h - a hash table from byte strings or integers to pointers, kept in an arena. */
#ifndef BASE_MAP_H
#define BASE_MAP_H
#include "base/arena.h"

struct map_slot {
	uint64_t hash;         /* of an integer key, a one-to-one function of it */
	const struct str *key; /* NULL in a free slot */
	void *value;
};

/* All zeroes is the empty map. Use one kind of key in each. */
struct map {
	struct map_slot *slots;
	size_t n, cap;
};

/* NULL when the key is not there. */
void *map_get(const struct map *m, struct str key);
/* Odd, so that probing reaches every slot, and past a run of neighbouring ids. */
enum { MAP_STRIDE = 9 };

/* Ids come in runs, so each eight of them stay side by side, and share their cache lines. */
static inline uint64_t
hash_id(int64_t id)
{
	uint64_t hash = ((uint64_t)id & ~7ULL) * 0x9e3779b97f4a7c15U;

	return ((hash ^ hash >> 32) & ~7ULL) | (((uint64_t)id + (hash >> 61)) & 7);
}

static inline void *
map_get_id(const struct map *m, int64_t id)
{
	for (uint64_t hash = hash_id(id), i = hash; m->n; i += MAP_STRIDE) {
		const struct map_slot *slot = &m->slots[i & (m->cap - 1)];

		if (slot->hash == hash || !slot->key)
			return slot->value;
	}
	return NULL;
}

/* Where the key's value is kept, NULL in a new entry; valid until the next call. Copies the key. */
void **map_at(struct arena *a, struct map *m, struct str key);
/* The same, for a key that lasts as long as the map. */
void **map_at_borrowed(struct arena *a, struct map *m, struct str key);
void **map_at_id(struct arena *a, struct map *m, int64_t id);

/* The one copy of `text` that this map holds. */
const struct str *map_intern(struct arena *a, struct map *m, struct str text);

uint64_t hash_str(struct str s, uint64_t seed);

#endif
