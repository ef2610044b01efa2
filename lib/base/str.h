/* str.h - borrowed byte strings, and a buffer that owns a growing one. */
#ifndef BASE_STR_H
#define BASE_STR_H
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))
#define HOT static inline __attribute__((always_inline))
#define LIKELY(x) __builtin_expect(!!(x), 1)
#define UNLIKELY(x) __builtin_expect(!!(x), 0)

/* Bytes that may be touched past the end of a buf, an arena string or an input line. */
enum { SLACK = 128 };

/* Not NUL-terminated. All zeroes is the empty string. */
struct str {
	const char *p;
	size_t n;
};

#define S(literal) ((struct str){"" literal, sizeof(literal) - 1})
/* The two arguments of "%.*s"; BRIEF cuts a value that is quoted in a message. */
#define FMT(s) (int)(s).n, ((s).n ? (s).p : "")
#define BRIEF(s) (int)MIN((s).n, 80), ((s).n ? (s).p : "")

static inline struct str
str_of(const char *text)
{
	return (struct str){text, text ? strlen(text) : 0};
}

static inline struct str
str_span(const char *from, const char *to)
{
	return (struct str){from, (size_t)(to - from)};
}

static inline struct str
str_from(struct str s, size_t offset)
{
	return offset ? (struct str){s.p + offset, s.n - offset} : s;
}

/* Most texts are a word or two, for which a call costs more than the work. */
HOT bool
str_eq(struct str a, struct str b)
{
	size_t n = a.n;

	if (n != b.n || !n)
		return n == b.n;
	if (n > 16)
		return !memcmp(a.p, b.p, n);
	if (n >= 8)
		return !memcmp(a.p, b.p, 8) && !memcmp(a.p + n - 8, b.p + n - 8, 8);
	if (n >= 4)
		return !memcmp(a.p, b.p, 4) && !memcmp(a.p + n - 4, b.p + n - 4, 4);
	return a.p[0] == b.p[0] && a.p[n / 2] == b.p[n / 2] && a.p[n - 1] == b.p[n - 1];
}

HOT bool
str_is(struct str s, const char *text)
{
	return str_eq(s, str_of(text));
}

HOT bool
str_starts(struct str s, const char *prefix)
{
	size_t n = strlen(prefix);

	return s.n >= n && (!n || !memcmp(s.p, prefix, n));
}

static inline bool
is_digit(char c)
{
	return c >= '0' && c <= '9';
}

HOT bool
str_ends(struct str s, const char *suffix)
{
	size_t n = strlen(suffix);

	return s.n >= n && str_is(str_from(s, s.n - n), suffix);
}

/* As str_is(), in either case. */
HOT bool
is_word(struct str text, const char *word)
{
	return text.n == strlen(word) && !strncasecmp(text.p, word, text.n);
}

/* Where `part` first stands in a text that is no shorter, and is not empty; or NULL. */
const char *str_find(struct str s, struct str part);

HOT bool
str_has(struct str s, const char *part)
{
	return s.n && s.n >= strlen(part) && str_find(s, str_of(part));
}

/* What follows the first `mark`; empty if there is none. */
HOT struct str
str_after(struct str text, const char *mark)
{
	const char *at = text.n && text.n >= strlen(mark) ? str_find(text, str_of(mark)) : NULL;

	return at ? str_span(at + strlen(mark), text.p + text.n) : S("");
}

/* Whether it has nothing but spaces, tabs and returns. */
bool str_is_blank(struct str s);
int str_cmp(struct str a, struct str b);
/* Numbers by value and ahead of words, so that executor 10 follows executor 9. */
int str_cmp_natural(struct str a, struct str b);

/* Removes the prefix or suffix if it is there, and says whether it was. */
HOT bool
str_drop_prefix(struct str *s, const char *prefix)
{
	if (!str_starts(*s, prefix))
		return false;
	*s = str_from(*s, strlen(prefix));
	return true;
}

HOT bool
str_drop_suffix(struct str *s, const char *suffix)
{
	if (!str_ends(*s, suffix))
		return false;
	s->n -= strlen(suffix);
	return true;
}

/* Takes from `rest` the text up to the next separator, or all of it. */
struct str str_take(struct str *rest, char separator);
/* Takes the next of a list's items, each of which may have commas inside brackets. */
struct str str_take_item(struct str *rest);
/* Takes what stands between the bracket that `rest` starts after and its partner. */
struct str str_take_enclosed(struct str *rest);
/* What follows the last separator, or all of it. */
struct str str_after_last(struct str s, char separator);
/* Whether a comma list has this item. */
bool str_lists(struct str list, struct str item);
/* The place of `word` in a NULL-terminated list, or -1. */
int str_index(struct str word, const char *const *list);

/* All zeroes is the empty buffer. */
struct buf {
	char *p;
	size_t n, cap;
	bool borrowed; /* `p` is not ours: growing moves out of it */
};

/* Declares a buffer that starts on the stack. */
#define SHORT_TEXT(name) \
	char name##_room[1024]; \
	struct buf name = {name##_room, 0, sizeof(name##_room), true}

void buf_grow(struct buf *b, size_t more);
void buf_free(struct buf *b);
void buf_printf(struct buf *b, const char *format, ...) PRINTF(2, 3);
void buf_vprintf(struct buf *b, const char *format, va_list args) PRINTF(2, 0);
/* The contents with a NUL after them, until the buffer next changes. */
char *buf_cstr(struct buf *b);

/* How far writing may go before the buffer has to grow. It must have had buf_room(). */
static inline char *
buf_limit(const struct buf *b)
{
	return b->p + b->cap - SLACK;
}

/* Where to write up to `more` bytes; buf_upto() then says where the writing stopped. */
static inline char *
buf_room(struct buf *b, size_t more)
{
	if (UNLIKELY(b->n + more + SLACK > b->cap))
		buf_grow(b, more);
	return b->p + b->n;
}

static inline void
buf_upto(struct buf *b, const char *end)
{
	b->n = (size_t)(end - b->p);
}

/* Returns the copy's end. */
HOT char *
str_copy(char *to, struct str s)
{
	if (s.n > 16) {
		memcpy(to, s.p, s.n);
	} else if (s.n >= 8) {
		memcpy(to, s.p, 8);
		memcpy(to + s.n - 8, s.p + s.n - 8, 8);
	} else if (s.n >= 4) {
		memcpy(to, s.p, 4);
		memcpy(to + s.n - 4, s.p + s.n - 4, 4);
	} else if (s.n) {
		to[0] = s.p[0];
		to[s.n / 2] = s.p[s.n / 2];
		to[s.n - 1] = s.p[s.n - 1];
	}
	return to + s.n;
}

static inline void
buf_add(struct buf *b, struct str s)
{
	if (s.n)
		buf_upto(b, str_copy(buf_room(b, s.n), s));
}

static inline void
buf_char(struct buf *b, char c)
{
	*buf_room(b, 1) = c;
	b->n++;
}

static inline struct str
buf_str(const struct buf *b)
{
	return (struct str){b->p, b->n};
}

#endif
