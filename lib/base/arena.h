/* arena.h - memory that is freed all at once, and arrays that grow in it. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H
#include "base/str.h"
#include <stdlib.h>

/* All zeroes is the empty arena. */
struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left, bytes; /* the second is of the blocks that allocations share */
};

/* Zeroed, aligned for any type, and followed by SLACK readable bytes. Never NULL. */
void *arena_alloc(struct arena *a, size_t size) __attribute__((returns_nonnull));
/* Says that an allocation is not needed any more. Only a large one is freed at once. */
void arena_release(struct arena *a, const void *memory, size_t size);
void arena_free(struct arena *a);
/* For scratch memory, which is let go only now and then: each time would cost more than its use. */
static inline bool
arena_is_worth_freeing(const struct arena *a)
{
	return a->bytes >= 1 << 16;
}

/* Empties `other`, whose memory now lasts as long as that of `a`. */
void arena_adopt(struct arena *a, struct arena *other);
/* The copies end in a NUL, which their length leaves out. */
struct str arena_str(struct arena *a, struct str s);
struct str arena_keep(struct arena *a, struct buf *text); /* and frees the buffer */
struct str arena_printf(struct arena *a, const char *format, ...) PRINTF(2, 3);

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Zeroed pages, huge as far as they fit and can be had, for munmap(); NULL if there is no memory.
 */
void *huge_pages_new(size_t bytes);

#define NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, n) ((type *)arena_alloc(arena, sizeof(type) * (n)))

/* An array. All zeroes is the empty one; PUSH may move the elements. */
#define VEC(type) \
	struct { \
		type *at; \
		size_t n, cap; \
	}

/* The same in less room, for one that is a member of very many things. */
#define LIST(type) \
	struct { \
		type *at; \
		uint32_t n, cap; \
	}

void *vec_grow(struct arena *a, void *elements, size_t *cap, size_t size)
	__attribute__((returns_nonnull));

#define PUSH(arena, v, ...) \
	do { \
		if ((v).n == (v).cap) { \
			size_t room_ = (v).cap; \
			(v).at = vec_grow(arena, (void *)(v).at, &room_, sizeof(*(v).at)); \
			(v).cap = (__typeof__((v).cap))room_; \
		} \
		(v).at[(v).n] = __VA_ARGS__; \
		(v).n++; \
	} while (0)

/* Bytes that grow in an arena. All zeroes is none. */
struct bytes {
	unsigned char *at;
	uint32_t n, cap;
};

/* Makes them `n` longer, and returns where the new ones go; NULL if they would pass 2 GB. */
unsigned char *bytes_extend(struct arena *a, struct bytes *b, size_t n);

/* Points `it` at each element in turn. */
#define EACH(it, v) for (__auto_type it = (v).at; (v).n && it < (v).at + (v).n; it++)

/* An empty list may be null, to which C lets nothing be added, not even zero. */
#define END_OF(v) ((v).n ? (v).at + (v).n : (v).at)

/* As qsort(), but quick if they are in order already, as records mostly come. */
void sort_elements(void *elements, size_t n, size_t size,
		   int (*compare)(const void *, const void *));

#define SORT(v, compare) sort_elements((void *)(v).at, (v).n, sizeof(*(v).at), compare)
/* For that: the order of two doubles, and of two int64_t. */
int by_amount(const void *a, const void *b);
int by_integer(const void *a, const void *b);

#endif
