/*
 * busy.h - when a stage attempt's tasks ran, in bounded space.
 *
 * Up to BUSY_EXACT tasks are kept as they are. Beyond that their time is added up in buckets on a
 * fixed grid, whose width is the least power of two at which BUSY_BUCKETS of them reach from the
 * first launch to the last finish. Each bucket also notes which of its 64 cells any task touched.
 * All of that follows from the tasks alone, so order and sharding change nothing.
 */
#ifndef STAT_BUSY_H
#define STAT_BUSY_H
#include "base/arena.h"

enum { BUSY_EXACT = 256, BUSY_BUCKETS = 512, BUCKET_CELLS = 64 };

/* Times are taken to lie from 1970 to here, which is in the year 3084. */
#define LATEST_TIME (((int64_t)1 << 45) - 1)

struct interval {
	int64_t start, end;
};

struct bucket {
	uint64_t ms, cells;
};

/* All zeroes is empty. Its memory is the arena's. */
struct busy {
	int64_t tasks;
	int64_t timed;          /* those whose times are known */
	struct interval extent; /* of those */
	LIST(struct interval) exact;
	struct bucket *buckets; /* a ring, or NULL */
	unsigned shift;         /* a bucket is 2^shift ms wide */
};

static inline int64_t
clamp_time(int64_t time)
{
	return MIN(MAX(time, 0), LATEST_TIME);
}

/* Bucket n starts at n << b->shift. */
static inline struct bucket *
busy_bucket(const struct busy *b, int64_t n)
{
	return &b->buckets[n % BUSY_BUCKETS];
}

/* Either may be NONE. */
void busy_add(struct busy *b, struct arena *a, int64_t launch, int64_t duration);
void busy_merge(struct busy *b, struct arena *a, const struct busy *from);
/* The shift of the buckets that hold this extent. */
unsigned busy_shift(struct interval extent);
/* Puts the exact intervals in order. */
void busy_sort(struct busy *b);

/* Calls `visit` for stretches in which `tasks` ran on average. They overlap only if exact. */
void busy_visit(const struct busy *b, void (*visit)(void *context, struct interval, double tasks),
		void *context);

#endif
