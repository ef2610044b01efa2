#include "stat/stats.h"

static void
add_alike(struct pool *p, struct arena *a, int64_t sample, int64_t times)
{
	p->stats.min = p->stats.w.count ? MIN(p->stats.min, sample) : sample;
	welford_add(&p->stats.w, sample, times);
	sketch_add(&p->sketch, a, sample, times);
}

void
pool_add_times(struct pool *p, struct arena *a, int64_t sample, struct origin from, int64_t times)
{
	pool_offer(p, sample, from);
	add_alike(p, a, sample, times);
}

void
pool_settle(struct pool *p, struct arena *a)
{
	const int64_t *samples = p->batch;
	size_t n = p->waiting;
	int64_t least = INT64_MAX, most = INT64_MIN;

	if (!n)
		return;
	for (size_t i = 0; i < n; i++) {
		least = MIN(least, samples[i]);
		most = MAX(most, samples[i]);
	}
	p->waiting = 0;
	if (least == most) {
		add_alike(p, a, least, (int64_t)n);
		return;
	}
	p->stats.min = p->stats.w.count ? MIN(p->stats.min, least) : least;
	welford_add_all(&p->stats.w, samples, n, least, most);
	sketch_add_all(&p->sketch, a, samples, n);
}

bool
pool_merge(struct pool *p, struct arena *a, const struct stats *from)
{
	struct stats *s = &p->stats;

	if (!from->w.count)
		return false;
	pool_settle(p, a);

	bool largest = pool_offer(p, from->max, from->largest);
	s->min = s->w.count ? MIN(s->min, from->min) : from->min;
	welford_merge(&s->w, &from->w);
	for (size_t i = 0; i < from->run_count; i++)
		sketch_add(&p->sketch, a, from->runs[i].value, from->runs[i].count);
	return largest;
}

const struct stats *
pool_finish(struct pool *p, struct arena *a, struct run *runs)
{
	pool_settle(p, a);
	p->stats.runs = runs;
	p->stats.run_count = sketch_runs(&p->sketch, runs);
	return &p->stats;
}

void
pool_reset(struct pool *p)
{
	sketch_reset(&p->sketch);
	p->stats = (struct stats){0};
	p->waiting = 0;
	p->has_largest = false;
}

int64_t
stats_quantile(const struct stats *s, int64_t millionths)
{
	if (s->min == s->max)
		return s->min;

	int64_t n = s->w.count;
	int64_t rank = n / QUANTILE_ONE * millionths + n % QUANTILE_ONE * millionths / QUANTILE_ONE;
	const struct run *run = s->runs;

	/* The ends are known exactly, even where the buckets are not. */
	if (rank >= n - 1)
		return s->max;
	if (rank == 0)
		return s->min;
	for (; rank >= run->count; run++)
		rank -= run->count;
	return MAX(s->min, MIN(run->value, s->max));
}
