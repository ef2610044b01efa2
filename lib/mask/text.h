/* text.h - what the maskers share: looking along a field's escaped text, and rewriting it. */
#ifndef MASK_TEXT_H
#define MASK_TEXT_H
#include "base/str.h"

/* What stands for a secret. For a literal, '#' and a tag from 0 to 255 follow it. */
#define MASK "***"

static inline bool
is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool
is_name_char(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c & 0x80;
}

HOT bool
is_among(struct str s, size_t at, const char *chars)
{
	size_t count = strlen(chars);
	bool among = false;

	if (at >= s.n)
		return false;
#pragma GCC unroll 10
	for (size_t i = 0; i < count; i++)
		among |= s.p[at] == chars[i];
	return among;
}

/* The length of the white space character at `at`, escaped or not; 0 if there is none. */
static inline size_t
space_at(struct str s, size_t at)
{
	return is_among(s, at, " ")                                  ? 1
	       : is_among(s, at, "\\") && is_among(s, at + 1, "tnr") ? 2
								     : 0;
}

static inline size_t
after_char(struct str s, size_t at)
{
	return MIN(at + (s.p[at] == '\\' ? 2 : 1), s.n);
}

size_t after_spaces(struct str s, size_t at);
size_t after_digits(struct str s, size_t at);

/* These ignore case. The list is of words between single spaces. */
HOT bool
ends_in(struct str text, const char *end)
{
	return text.n >= strlen(end) && is_word(str_from(text, text.n - strlen(end)), end);
}

bool is_listed_word(struct str text, const char *list);

/* The length of the mask, with its tag, that `text` starts with; or 0. */
size_t mask_length(struct str text);
/* A number of up to four digits, or a round one; a date, perhaps with its time. */
bool is_short_number(struct str word);
bool is_date(struct str text);

/* A copy of a text in which parts are replaced, in order. Set `text`, and leave the rest zero. */
struct rewrite {
	struct str text;
	struct buf copy;
	size_t copied;
};

void rewrite_as_secret(struct rewrite *r, size_t start, size_t end);
void rewrite_as_literal(struct rewrite *r, size_t start, size_t end);
/* Puts the copy in place of the text, which is the end of `field`. False if nothing was replaced.
 */
bool rewrite_finish(struct rewrite *r, struct buf *field);

#endif
