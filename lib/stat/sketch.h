/*
 * sketch.h - the distribution of a stream of integers, in bounded space.
 *
 * Up to SKETCH_EXACT samples are kept as they are. Beyond that each is counted in a bucket
 * that only its own value decides, so the result is the same in any order or sharding. There
 * are 64 buckets to each power of two, and a bucket's middle is within 1/128 of all it holds.
 */
#ifndef STAT_SKETCH_H
#define STAT_SKETCH_H
#include "base/arena.h"

enum {
	SKETCH_EXACT = 256,
	SKETCH_PAGE = 64,       /* buckets in a page; pages are made when first needed */
	SKETCH_SIDE_PAGES = 59, /* for each sign */
	SKETCH_MOST_RUNS = 2 * SKETCH_SIDE_PAGES * SKETCH_PAGE,
};

/* `count` samples at, or in the bucket of, `value`. */
struct run {
	int64_t value, count;
};

/* All zeroes is the empty sketch. Its memory is the arena's. */
struct sketch {
	int64_t count;
	int64_t constant; /* all the samples so far, unless `varied` */
	bool varied;
	int64_t *exact;
	int64_t **pages;
	size_t exact_cap;
};

void sketch_add(struct sketch *s, struct arena *a, int64_t sample, int64_t times);
void sketch_add_all(struct sketch *s, struct arena *a, const int64_t *samples, size_t n);

/* Fills `runs`, which has room for SKETCH_MOST_RUNS, in ascending order; returns how many. */
size_t sketch_runs(struct sketch *s, struct run *runs);

/* Empties the sketch and keeps its memory. */
void sketch_reset(struct sketch *s);

#endif
