/* unit.h - assertions and seeded randomness for the unit and property tests. */
#ifndef UNIT_H
#define UNIT_H
#include "base/str.h"
#include <stdio.h>
#include <stdlib.h>

static uint64_t random_state = 20261225;

#define CHECK(condition) \
	((condition) ? (void)0 \
		     : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), \
			exit(1)))

/* SplitMix64 */
static inline uint64_t
random_bits(void)
{
	uint64_t x = random_state += 0x9e3779b97f4a7c15U;

	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
	x = (x ^ x >> 27) * 0x94d049bb133111ebU;
	return x ^ x >> 31;
}

static inline size_t
random_below(size_t limit)
{
	return (size_t)(random_bits() % limit);
}

#define PICK(array) ((array)[random_below(COUNT(array))])

#endif
