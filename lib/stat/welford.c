#include "stat/welford.h"
#include <math.h>

double
welford_mean_gap(const struct welford *a, const struct welford *b)
{
	int128 counts = (int128)a->count * b->count;

	if (counts >> 62 == 0)
		return to_double(a->total * b->count - b->total * a->count) / to_double(counts);
	/* The cross products could overflow: take the whole parts of the means out first. */
	return to_double(a->total / a->count - b->total / b->count) +
	       to_double(a->total % a->count * b->count - b->total % b->count * a->count) /
		       to_double(counts);
}

void
welford_merge(struct welford *into, const struct welford *from)
{
	if (into->count && from->count) {
		double gap = welford_mean_gap(into, from);

		into->m2 += gap * gap *
			    ((double)into->count * (double)from->count /
			     (double)(into->count + from->count));
	}
	into->m2 += from->m2;
	into->count += from->count;
	into->total += from->total;
}

bool
welford_stddev(const struct welford *w, double *stddev)
{
	if (w->count < 2)
		return false;
	*stddev = sqrt(w->m2 / (double)(w->count - 1));
	return true;
}

void
welford_add_all(struct welford *w, const int64_t *samples, size_t n, int64_t least, int64_t most)
{
	uint64_t sum = 0;
	uint128 squares = 0;

	if (((uint64_t)most - (uint64_t)least) >> 56) {
		for (size_t i = 0; i < n; i++)
			welford_add(w, samples[i], 1);
		return;
	}
	/* In a range this narrow the batch's own deviations are exact in 128 bits: nothing cancels.
	 */
	for (size_t i = 0; i < n; i++) {
		uint64_t above = (uint64_t)samples[i] - (uint64_t)least;

		sum += above;
		squares += (uint128)above * above;
	}
	welford_merge(w, &(struct welford){(int128)least * (int64_t)n + sum, (int64_t)n,
					   to_double((int128)(squares * n - (uint128)sum * sum)) /
						   (double)n});
}

bool
welford_shift(const struct welford *before, const struct welford *after, double *shift)
{
	if (!before->count || !after->count || before->count + after->count < 3)
		return false;

	double gap = welford_mean_gap(after, before);
	double spread = sqrt((before->m2 + after->m2) / (double)(before->count + after->count - 2));

	*shift = spread > 0 ? gap / spread : 0;
	return spread > 0 || gap == 0;
}
