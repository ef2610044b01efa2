/* heap.h - a priority queue: the least key first, and of equal keys the least rank. */
#ifndef ROLLUP_REPLAY_HEAP_H
#define ROLLUP_REPLAY_HEAP_H
#include "base/arena.h"

struct heap_entry {
	double key;
	uint32_t rank, index;
	int64_t amount;
};

/* All zeroes is empty. */
struct heap {
	struct heap_entry *at;
	size_t n, cap;
};

static inline bool
heap_precedes(const struct heap_entry *a, const struct heap_entry *b)
{
	return a->key != b->key     ? a->key < b->key
	       : a->rank != b->rank ? a->rank < b->rank
				    : a->index < b->index;
}

static inline void
heap_push(struct arena *a, struct heap *h, struct heap_entry e)
{
	size_t i = h->n;

	PUSH(a, *h, e);
	for (; i && heap_precedes(&e, &h->at[(i - 1) / 2]); i = (i - 1) / 2)
		h->at[i] = h->at[(i - 1) / 2];
	h->at[i] = e;
}

static inline struct heap_entry
heap_pop(struct heap *h)
{
	struct heap_entry top = h->at[0], last = h->at[--h->n];
	size_t i = 0;

	for (size_t child = 1; child < h->n; i = child, child = 2 * i + 1) {
		child += child + 1 < h->n && heap_precedes(&h->at[child + 1], &h->at[child]);
		if (!heap_precedes(&h->at[child], &last))
			break;
		h->at[i] = h->at[child];
	}
	h->at[i] = last;
	return top;
}

/*
 * The same for `n` plain times, as a knockout. They stand from at[n] on, and each at[i] before them
 * is the earlier of at[2i] and at[2i+1]. Unlike a heap, it takes no branch on the times.
 */
struct entrant {
	double time;
	size_t place; /* where it stands */
};

HOT struct entrant
earlier(struct entrant a, struct entrant b)
{
	return (struct entrant){MIN(b.time, a.time),
				a.place ^ ((a.place ^ b.place) & -(size_t)(b.time < a.time))};
}

static inline void
knockout_play(struct entrant *at, size_t n)
{
	for (size_t i = n; --i;)
		at[i] = earlier(at[2 * i], at[2 * i + 1]);
}

HOT void
knockout_replace_winner(struct entrant *at, double time)
{
	size_t i = at[1].place;

	for (struct entrant e = at[i] = (struct entrant){time, i}; i > 1; i /= 2)
		at[i / 2] = e = earlier(e, at[i ^ 1]);
}

#endif
