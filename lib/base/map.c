#include "base/map.h"
#define XXH_INLINE_ALL
#include <xxhash.h>

static const struct str integer_key;

uint64_t
hash_str(struct str s, uint64_t seed)
{
	return XXH3_64bits_withSeed(s.p, s.n, seed);
}

static struct map_slot *
find(const struct map *m, uint64_t hash, struct str key)
{
	for (uint64_t i = hash;; i += MAP_STRIDE) {
		struct map_slot *slot = &m->slots[i & (m->cap - 1)];

		if (!slot->key || (slot->hash == hash && str_eq(*slot->key, key)))
			return slot;
	}
}

static struct map_slot *
claim(struct arena *a, struct map *m, uint64_t hash, struct str key, bool borrowed)
{
	if (2 * m->n >= m->cap) {
		struct map larger = {.n = m->n, .cap = m->cap ? 2 * m->cap : 8};

		larger.slots = NEW_ARRAY(a, struct map_slot, larger.cap);
		for (size_t i = 0; i < m->cap; i++)
			if (m->slots[i].key)
				*find(&larger, m->slots[i].hash, *m->slots[i].key) = m->slots[i];
		arena_release(a, m->slots, m->cap * sizeof(*m->slots));
		*m = larger;
	}

	struct map_slot *slot = find(m, hash, key);
	if (slot->key)
		return slot;
	*slot = (struct map_slot){hash, &integer_key, NULL};
	if (key.n) {
		struct str *copy = NEW(a, struct str);

		*copy = borrowed ? key : arena_str(a, key);
		slot->key = copy;
	}
	m->n++;
	return slot;
}

void *
map_get(const struct map *m, struct str key)
{
	return m->n ? find(m, hash_str(key, 0), key)->value : NULL;
}

void **
map_at(struct arena *a, struct map *m, struct str key)
{
	return &claim(a, m, hash_str(key, 0), key, false)->value;
}

void **
map_at_borrowed(struct arena *a, struct map *m, struct str key)
{
	return &claim(a, m, hash_str(key, 0), key, true)->value;
}

void **
map_at_id(struct arena *a, struct map *m, int64_t id)
{
	return &claim(a, m, hash_id(id), integer_key, true)->value;
}

const struct str *
map_intern(struct arena *a, struct map *m, struct str text)
{
	return claim(a, m, hash_str(text, 0), text, false)->key;
}
