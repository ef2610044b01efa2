/* utf8.h - code points in and out of UTF-8. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H
#include "base/str.h"

enum { UTF8_REPLACEMENT = 0xfffd };

/* Takes one code point from non-empty text. An invalid byte gives UTF8_REPLACEMENT. */
uint32_t utf8_take(struct str *text);
/* Writes up to four bytes and returns their end. A lone surrogate gives UTF8_REPLACEMENT. */
char *utf8_put(char *to, uint32_t point);
/* Appends text that is safe on a terminal: valid, and with no control characters. */
void utf8_printable(struct buf *to, struct str text);

static inline bool
is_high_surrogate(uint32_t unit)
{
	return unit >> 10 == 0xd800 >> 10;
}

static inline bool
is_low_surrogate(uint32_t unit)
{
	return unit >> 10 == 0xdc00 >> 10;
}

static inline uint32_t
join_surrogates(uint32_t high, uint32_t low)
{
	return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
}

#endif
