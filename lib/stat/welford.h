/* welford.h - count, total and spread of a stream of integers, in constant space. */
#ifndef STAT_WELFORD_H
#define STAT_WELFORD_H
#include "stat/fixed.h"

/* Counts stay below this, so that count * sample and 100 * total fit in 128 bits. */
#define WELFORD_MAX_COUNT ((int64_t)1 << 48)

/* A plain value. All zeroes is the empty stream. */
struct welford {
	int128 total;
	int64_t count;
	double m2; /* the sum of squared deviations from the mean */
};

static inline double
to_double(int128 value)
{
	return LIKELY(fits_int64(value)) ? (double)(int64_t)value : (double)value;
}

/*
 * Adds `times` copies of a sample. The deviation, count * sample - total, is taken in exact
 * integers, so a small spread survives on a huge mean.
 */
static inline void
welford_add(struct welford *w, int64_t sample, int64_t times)
{
	if (w->count) {
		double deviation = to_double((int128)w->count * sample - w->total);

		w->m2 += deviation * deviation * (double)times /
			 ((double)w->count * (double)(w->count + times));
	}
	w->count += times;
	w->total += (int128)sample * times;
}

/* Adds up to 64 samples, which lie from `least` to `most`. */
void welford_add_all(struct welford *w, const int64_t *samples, size_t n, int64_t least,
		     int64_t most);

/* Chan's formula: as if `into` had also seen the samples of `from`. */
void welford_merge(struct welford *into, const struct welford *from);

/* The mean of `a` less the mean of `b`, without cancellation. Both must have samples. */
double welford_mean_gap(const struct welford *a, const struct welford *b);

/* The sample deviation (n - 1). False below two samples. */
bool welford_stddev(const struct welford *w, double *stddev);

/* How far the mean moved, in pooled standard deviations. False if that has no meaning. */
bool welford_shift(const struct welford *before, const struct welford *after, double *shift);

#endif
