#include "base/arena.h"
#include "base/program.h"
#include <sys/mman.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ONE_BLOCK_EACH
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define ONE_BLOCK_EACH
#endif

#ifdef ONE_BLOCK_EACH
#include <sanitizer/asan_interface.h>
#endif

enum { ALIGN = 16, SMALLEST_BLOCK = 2048, LEAST_RELEASED = 1 << 16 };

struct arena_block {
	struct arena_block *older;
	size_t mapped; /* its bytes, if it is of huge pages */
	_Alignas(ALIGN) char bytes[];
};

/* A huge page is all touched at once, so an arena takes them only when the last is a small part. */
enum {
	OVERHEAD = sizeof(struct arena_block) + SLACK,
	LARGEST_BLOCK = 1 << 20,
	HUGE_BLOCK = HUGE_PAGE_BYTES - OVERHEAD,
	HUGE_FROM = 8 << 20,
};

void *
huge_pages_new(size_t bytes)
{
	char *area = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	size_t before = -(uintptr_t)area % HUGE_PAGE_BYTES;

	if (area == MAP_FAILED)
		return NULL;
	if (before)
		munmap(area, before);
	munmap(area + before + bytes, HUGE_PAGE_BYTES - before);
	madvise(area + before, bytes, MADV_HUGEPAGE);
	return area + before;
}

/* A large model is mostly waited for, as it is faulted in and then as its pages are looked up. */
static char *
add_block(struct arena *a, size_t size)
{
	enum { LARGEST_PAGE = 64 << 10 };
	size_t mapped = size < HUGE_BLOCK ? 0 : ((size + OVERHEAD - 1) | (LARGEST_PAGE - 1)) + 1;
#ifdef ONE_BLOCK_EACH
	mapped = 0;
#endif
	struct arena_block *block =
		must_have(mapped ? huge_pages_new(mapped) : calloc(1, size + OVERHEAD));

	*block = (struct arena_block){a->blocks, mapped};
	a->blocks = block;
	return block->bytes;
}

/* Returns the next older one. */
static struct arena_block *
free_block(struct arena_block *block)
{
	struct arena_block *older = block->older;

	if (block->mapped)
		munmap(block, block->mapped);
	else
		free(block);
	return older;
}

static size_t
aligned(size_t size)
{
	return (size + ALIGN - 1) / ALIGN * ALIGN;
}

void *
arena_alloc(struct arena *a, size_t size)
{
#ifdef ONE_BLOCK_EACH /* so that the sanitizer sees where each allocation ends */
	return add_block(a, size);
#else
	size = aligned(size);
	if (size > LEAST_RELEASED)
		return add_block(a, size);
	if (size >= a->left) {
		size_t wanted = a->bytes >= HUGE_FROM
					? HUGE_BLOCK
					: MIN(a->bytes + SMALLEST_BLOCK, LARGEST_BLOCK);

		if (size > wanted / 2)
			return add_block(a, size);
		a->next = add_block(a, wanted);
		a->left = wanted;
		a->bytes += wanted;
	}
	a->next += size;
	a->left -= size;
	return a->next - size;
#endif
}

void
arena_release(struct arena *a, const void *memory, size_t size)
{
#ifdef ONE_BLOCK_EACH
	ASAN_POISON_MEMORY_REGION(memory, size);
#endif
	for (struct arena_block **b = &a->blocks; size > LEAST_RELEASED && *b; b = &(*b)->older) {
		if ((*b)->bytes == memory) {
			*b = free_block(*b);
			return;
		}
	}
}

void
arena_free(struct arena *a)
{
	while (a->blocks)
		a->blocks = free_block(a->blocks);
	*a = (struct arena){0};
}

void
arena_adopt(struct arena *a, struct arena *other)
{
	struct arena_block **end = &other->blocks;

	while (*end)
		end = &(*end)->older;
	*end = a->blocks;
	a->blocks = other->blocks;
	*other = (struct arena){0};
}

struct str
arena_str(struct arena *a, struct str s)
{
	char *copy = arena_alloc(a, s.n + 1);

	if (s.n)
		memcpy(copy, s.p, s.n);
	return (struct str){copy, s.n};
}

struct str
arena_keep(struct arena *a, struct buf *text)
{
	struct str copy = arena_str(a, buf_str(text));

	buf_free(text);
	return copy;
}

struct str
arena_printf(struct arena *a, const char *format, ...)
{
	SHORT_TEXT(text);
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	return arena_keep(a, &text);
}

void *
vec_grow(struct arena *a, void *elements, size_t *cap, size_t size)
{
	size_t had = *cap, taken = aligned(had * size), more = aligned((had + 1) * size) - taken;

	/* The arena's latest array grows where it is, and so wastes nothing. */
	if (had && (char *)elements + taken == a->next && more < a->left &&
	    taken + more <= LEAST_RELEASED) {
		a->next += more;
		a->left -= more;
		*cap = (taken + more) / size;
		return elements;
	}
	*cap = had ? 2 * had : MAX(ALIGN / size, 1);

	void *larger = arena_alloc(a, *cap * size);
	if (had) {
		memcpy(larger, elements, had * size);
		arena_release(a, elements, had * size);
	}
	return larger; /* NOLINT(clang-analyzer-unix.Malloc): it is not the block that was freed */
}

unsigned char *
bytes_extend(struct arena *a, struct bytes *b, size_t n)
{
	size_t room = b->cap;

	while (room < b->n + n)
		b->at = vec_grow(a, b->at, &room, 1);
	if (room > UINT32_MAX)
		return NULL;
	b->cap = (uint32_t)room;
	b->n += (uint32_t)n;
	return b->at + b->n - n;
}

void
sort_elements(void *elements, size_t n, size_t size, int (*compare)(const void *, const void *))
{
	for (size_t i = 1; i < n; i++) {
		if (compare((char *)elements + (i - 1) * size, (char *)elements + i * size) > 0) {
			qsort(elements, n, size, compare);
			return;
		}
	}
}

int
by_amount(const void *a, const void *b)
{
	return ORDER(*(const double *)a, *(const double *)b);
}

int
by_integer(const void *a, const void *b)
{
	return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}
