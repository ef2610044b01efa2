#include "base/str.h"
#include "base/program.h"
#include <stdio.h>
#include <stdlib.h>

/*
 * Buffers for reading are aligned. malloc() puts a large block 16 bytes into a page, and at
 * that offset AMD processors make the kernel's copy five times slower.
 */
enum { CACHE_LINE = 64, SMALLEST_ALIGNED = 1 << 16, LARGEST_ALIGNED = 1 << 22 };

const char *
str_find(struct str s, struct str part)
{
	enum { LONG_TEXT = 256 };

	if (s.n >= LONG_TEXT || !part.n)
		return memmem(s.p, s.n, part.p, part.n);
	/* Most texts are shorter than the table that memmem() makes first. */
	for (const char *p = s.p, *end = s.p + s.n - part.n + 1;
	     (p = memchr(p, *part.p, (size_t)(end - p))); p++)
		if (str_eq((struct str){p, part.n}, part))
			return p;
	return NULL;
}

bool
str_is_blank(struct str s)
{
	for (size_t i = 0; i < s.n; i++)
		if (s.p[i] != ' ' && s.p[i] != '\t' && s.p[i] != '\r')
			return false;
	return true;
}

int
str_cmp(struct str a, struct str b)
{
	int order = a.n && b.n ? memcmp(a.p, b.p, MIN(a.n, b.n)) : 0;

	return order ? order : ORDER(a.n, b.n);
}

static bool
all_digits(struct str s)
{
	for (size_t i = 0; i < s.n; i++)
		if (!is_digit(s.p[i]))
			return false;
	return s.n > 0;
}

int
str_cmp_natural(struct str a, struct str b)
{
	bool a_number = all_digits(a), b_number = all_digits(b);

	if (a_number != b_number)
		return a_number ? -1 : 1;
	return a_number && a.n != b.n ? ORDER(a.n, b.n) : str_cmp(a, b);
}

struct str
str_take(struct str *rest, char separator)
{
	const char *at = rest->n ? memchr(rest->p, separator, rest->n) : NULL;
	struct str taken = at ? str_span(rest->p, at) : *rest;

	*rest = str_from(*rest, taken.n + (at != NULL));
	return taken;
}

struct str
str_after_last(struct str s, char separator)
{
	const char *at = s.n ? memrchr(s.p, separator, s.n) : NULL;

	return at ? str_span(at + 1, s.p + s.n) : s;
}

bool
str_lists(struct str list, struct str item)
{
	while (list.n)
		if (str_eq(str_take(&list, ','), item))
			return true;
	return false;
}

int
str_index(struct str word, const char *const *list)
{
	for (int i = 0; list[i]; i++)
		if ((!word.n || word.p[0] == list[i][0]) && str_is(word, list[i]))
			return i;
	return -1;
}

void
buf_grow(struct buf *b, size_t more)
{
	size_t need = b->n + more + SLACK;

	b->cap = (need + need / 2 + CACHE_LINE) / CACHE_LINE * CACHE_LINE;
	if (!b->borrowed && (b->cap < SMALLEST_ALIGNED || b->cap > LARGEST_ALIGNED)) {
		b->p = must_have(realloc(b->p, b->cap));
		return;
	}

	struct buf moved = {must_have(aligned_alloc(CACHE_LINE, b->cap)), 0, b->cap, false};
	buf_add(&moved, buf_str(b));
	buf_free(b);
	*b = moved;
}

void
buf_free(struct buf *b)
{
	if (!b->borrowed)
		free(b->p);
	*b = (struct buf){0};
}

void
buf_vprintf(struct buf *b, const char *format, va_list args)
{
	va_list again;
	size_t room = 256;

	va_copy(again, args);
	size_t n = (size_t)vsnprintf(buf_room(b, room), room, format, args);
	if (n >= room)
		vsnprintf(buf_room(b, n + 1), n + 1, format, again);
	va_end(again);
	b->n += n;
}

void
buf_printf(struct buf *b, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vprintf(b, format, args);
	va_end(args);
}

char *
buf_cstr(struct buf *b)
{
	*buf_room(b, 1) = '\0';
	return b->p;
}

/* As far as a bracket that was not opened in it, or `stop` outside all brackets. */
static struct str
balanced_start(struct str text, char stop)
{
	size_t n = 0;

	for (size_t depth = 0; n < text.n; n++) {
		bool closes = text.p[n] == ')' || text.p[n] == ']';

		if (!depth && (closes || text.p[n] == stop))
			break;
		depth += (size_t)((text.p[n] == '(' || text.p[n] == '[') - closes);
	}
	return (struct str){text.p, n};
}

struct str
str_take_item(struct str *rest)
{
	struct str item = balanced_start(*rest, ',');

	*rest = str_from(*rest, item.n < rest->n && rest->p[item.n] == ',' ? item.n + 1 : rest->n);
	str_drop_prefix(&item, " ");
	return item;
}

struct str
str_take_enclosed(struct str *rest)
{
	struct str inside = balanced_start(*rest, ')');

	*rest = str_from(*rest, MIN(inside.n + 1, rest->n));
	return inside;
}
