#include "evparse/idset.h"

enum { PAGE_WORDS = 8, PAGE_IDS = 64 * PAGE_WORDS };

static int64_t
page_of(int64_t id)
{
	return (int64_t)((uint64_t)id / PAGE_IDS);
}

static size_t
word_of(int64_t id)
{
	return (uint64_t)id / 64 % PAGE_WORDS;
}

bool
idset_has(const struct idset *s, int64_t id)
{
	const uint64_t *page = s->recent_page == page_of(id) && s->recent
				       ? s->recent
				       : map_get_id(&s->pages, page_of(id));

	return page && page[word_of(id)] >> (id & 63) & 1;
}

bool
idset_add(struct idset *s, int64_t id)
{
	if (!s->recent || s->recent_page != page_of(id)) {
		void **slot = map_at_id(&s->arena, &s->pages, page_of(id));

		if (!*slot)
			PUSH(&s->arena, s->numbers, page_of(id));
		s->recent = *slot = *slot ? *slot : NEW_ARRAY(&s->arena, uint64_t, PAGE_WORDS);
		s->recent_page = page_of(id);
	}

	uint64_t *word = &s->recent[word_of(id)], bit = (uint64_t)1 << (id & 63);
	bool is_new = !(*word & bit);

	*word |= bit;
	return is_new;
}

void
idset_list(struct idset *s, struct ended_tasks *to, enum outcome outcome)
{
	SORT(s->numbers, by_integer);
	EACH (number, s->numbers) {
		const uint64_t *page = map_get_id(&s->pages, *number);

		for (uint64_t i = 0; i < PAGE_IDS; i++) {
			int64_t id = (int64_t)((uint64_t)*number * PAGE_IDS + i);

			if (page[i / 64] >> i % 64 & 1)
				ended_add(to, outcome, (struct range){id, id});
		}
	}
}

void
idset_free(struct idset *s)
{
	arena_free(&s->arena);
	*s = (struct idset){0};
}
