#include "base/arena.h"
#include "base/diag.h"
#include "base/pages.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ONE_BLOCK_EACH
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define ONE_BLOCK_EACH
#endif

enum { ALIGN = 16, SMALLEST_BLOCK = 2048, LARGEST_SMALL_BLOCK = 1 << 19 };

struct arena_block {
	struct arena_block *older;
	bool huge;
	_Alignas(ALIGN) char bytes[];
};

#define HUGE_BLOCK (HUGE_PAGE_BYTES - sizeof(struct arena_block) - SLACK)

static char *
add_block(struct arena *a, size_t size)
{
	bool huge = size == HUGE_BLOCK;
	struct arena_block *block =
		must_have(huge ? huge_page_new() : calloc(1, sizeof(*block) + size + SLACK));

	*block = (struct arena_block){a->blocks, huge};
	a->blocks = block;
	return block->bytes;
}

void *
arena_alloc(struct arena *a, size_t size)
{
#ifdef ONE_BLOCK_EACH /* so that the sanitizer sees where each allocation ends */
	return add_block(a, size);
#else
	size = (size + ALIGN - 1) / ALIGN * ALIGN;
	if (size >= a->left) {
		size_t wanted = a->block_size < LARGEST_SMALL_BLOCK
					? MAX(2 * a->block_size, SMALLEST_BLOCK)
					: HUGE_BLOCK;

		if (size > wanted / 2)
			return add_block(a, size);
		a->next = add_block(a, wanted);
		a->left = a->block_size = wanted;
	}
	a->next += size;
	a->left -= size;
	return a->next - size;
#endif
}

void
arena_free(struct arena *a)
{
	while (a->blocks) {
		struct arena_block *older = a->blocks->older;

		if (a->blocks->huge)
			huge_page_free((char *)a->blocks);
		else
			free(a->blocks);
		a->blocks = older;
	}
	*a = (struct arena){0};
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
arena_printf(struct arena *a, const char *format, ...)
{
	struct buf text = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);

	struct str copy = arena_str(a, buf_str(&text));
	buf_free(&text);
	return copy;
}

void *
vec_grow(struct arena *a, const void *elements, size_t *cap, size_t size)
{
	size_t had = *cap;

	*cap = had ? 2 * had : 4;

	void *larger = arena_alloc(a, *cap * size);
	if (had)
		memcpy(larger, elements, had * size);
	return larger;
}
