/* map.h - a hash table from byte strings or integers to pointers, kept in an arena. */
#ifndef BASE_MAP_H
#define BASE_MAP_H
#include "base/arena.h"

/* All zeroes is the empty map. Use one kind of key in each. */
struct map {
	struct map_slot *slots;
	size_t n, cap;
};

/* NULL when the key is not there. */
void *map_get(const struct map *m, struct str key);
void *map_get_id(const struct map *m, int64_t id);

/* Where the key's value is kept, NULL in a new entry; valid until the next call. Copies the key. */
void **map_at(struct arena *a, struct map *m, struct str key);
void **map_at_id(struct arena *a, struct map *m, int64_t id);

/* The one copy of `text` that this map holds. */
const struct str *map_intern(struct arena *a, struct map *m, struct str text);

uint64_t hash_str(struct str s, uint64_t seed);

#endif
