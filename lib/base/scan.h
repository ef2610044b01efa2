/*
 * scan.h - the byte-scanning kernels, each with a portable twin.
 *
 * Everything here may touch up to SLACK bytes past the text that it is given.
 */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H
#include "base/str.h"
#include <endian.h>

struct scanner {
	const char *name;
	/* The parsers may predict a line from the ones before it. Off in the portable scanner. */
	bool predicts;
	/* The first quote, backslash or control character at or after p. There must be one. */
	const char *(*string_stop)(const char *p);
	/*
	 * Finds the fields of the tab-separated line at p, and returns their number, at most
	 * `most`. Field i ends at offset ends[i]; *length is the offset of the newline. `ends`
	 * needs room for most + 64.
	 */
	unsigned (*split)(const char *p, uint32_t *ends, unsigned most, size_t *length);
};

/* The one in use: portable until scan_choose() is called. */
extern struct scanner scan;

/* Chooses by name, or with NULL the fastest that this processor has. False if there is none such.
 */
bool scan_choose(const char *name);

typedef uint64_t scan_block __attribute__((vector_size(16)));

HOT scan_block
load_block(const void *p)
{
	scan_block block;

	memcpy(&block, p, sizeof(block));
	return block;
}

/* memcpy() for short texts that have slack after them, on both sides. Returns the copy's end. */
HOT char *
copy_wide(char *to, const char *from, size_t n)
{
	memcpy(to, from, 64);
	for (size_t i = 64; i < n; i += 64)
		memcpy(to + i, from + i, 64);
	return to + n;
}

/* Whether the text at p starts with `known`, which has no newline; p's line has one. */
HOT bool
same_wide(const char *p, struct str known)
{
	static const signed char keep[96] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
					     -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
					     -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
					     -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};

	for (;;) {
		size_t n = MIN(known.n, 48);
		const signed char *mask = keep + 48 - n;
		scan_block differ =
			((load_block(p) ^ load_block(known.p)) & load_block(mask)) |
			((load_block(p + 16) ^ load_block(known.p + 16)) & load_block(mask + 16)) |
			((load_block(p + 32) ^ load_block(known.p + 32)) & load_block(mask + 32));

		if (differ[0] | differ[1])
			return false;
		if (known.n == n)
			return true;
		p += n;
		known = (struct str){known.p + n, known.n - n};
	}
}

HOT uint64_t
load_word(const char *p)
{
	uint64_t word;

	memcpy(&word, p, sizeof(word));
	return le64toh(word);
}

/* The top bit of the first byte that is no digit is the lowest bit set. */
HOT uint64_t
non_digits(uint64_t word)
{
	uint64_t x = word ^ 0x3030303030303030U;

	return ((x + 0x7676767676767676U) | x) & 0x8080808080808080U;
}

/* The number of digits at p, counted up to 16. */
HOT size_t
digit_run(const char *p)
{
	uint64_t low = non_digits(load_word(p));

	if (low)
		return (size_t)__builtin_ctzll(low) / 8;

	uint64_t high = non_digits(load_word(p + 8));
	return high ? 8 + (size_t)__builtin_ctzll(high) / 8 : 16;
}

/* The value of one to eight digits. */
HOT uint64_t
digit_word_value(const char *p, size_t n)
{
	uint64_t x = (load_word(p) & 0x0f0f0f0f0f0f0f0fU) << (64 - 8 * n);

	x = (x * 10 + (x >> 8)) & 0x00ff00ff00ff00ffU;
	x = (x * 100 + (x >> 16)) & 0x0000ffff0000ffffU;
	return (x * 10000 + (x >> 32)) & 0xffffffffU;
}

/* The value of 1 to 16 digits. */
HOT int64_t
digit_run_value(const char *p, size_t n)
{
	if (n <= 8)
		return (int64_t)digit_word_value(p, n);
	return (int64_t)(digit_word_value(p, n - 8) * 100000000 + digit_word_value(p + n - 8, 8));
}

#endif
