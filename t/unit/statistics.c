/*
 * Welford, Chan and the sketch against two passes over a sorted copy, merged in random trees
 * whose every edge goes through the saved text form.
 */
#include "stagestat/saving.h"
#include "state/state.h"
#include "unit.h"
#include <math.h>

enum { MOST_SAMPLES = 3000 };
enum shape { SKEWED, CONSTANT, TWO_PEAKS, EXTREME, NARROW_ON_HUGE, SIGNED, SHAPES };

static int64_t samples[MOST_SAMPLES], sorted[MOST_SAMPLES];
static const struct str executor = {"7", 1};

static int64_t
draw(enum shape shape, int64_t base)
{
	static const int64_t extremes[] = {INT64_MIN, INT64_MIN + 1, -1,       0,
					   1,         INT64_MAX - 1, INT64_MAX};

	switch (shape) {
	case SKEWED:
		return (int64_t)(random_bits() >> (24 + random_below(40)));
	case CONSTANT:
		return base;
	case TWO_PEAKS:
		return (random_below(10) ? 1000 : 5400000000) + (int64_t)random_below(500);
	case EXTREME:
		return random_below(2) ? PICK(extremes) : (int64_t)random_bits();
	case NARROW_ON_HUGE:
		return 1000000000000000 + (int64_t)random_below(4);
	default:
		return (int64_t)random_below(2001) - 1000;
	}
}

static struct stats
through_text(struct arena *a, const struct stats *s)
{
	static const struct known_metric metric = {
		.text = {"accumulable\tm\t\tcount\t1\tuser\tsum", 31}};
	struct state_reader *saved = NEW(a, struct state_reader);
	struct state state = {.stats = *s, .metric = &metric, .executor = &executor};
	struct out out = {.in_memory = true};
	struct glossary glossary = {0};
	struct reader in;
	struct record rec;

	state_write(&out, S("state\tapp\t1\tall\t0\t0"), &state);
	reader_open_memory(&in, buf_str(&out.text), "", NULL);
	saved->in = &in;
	saved->arena = a;
	CHECK(reader_next_sound(&in, &rec) &&
	      state_read(saved, &rec, &(struct registry){&glossary}, &state));
	CHECK(state.stats.w.m2 == s->w.m2 && state.stats.w.total == s->w.total);
	reader_close(&in);
	out_free(&out);
	arena_free(&glossary.arena);
	return state.stats;
}

/* A sample's task is its index. */
static struct stats
gather(struct arena *a, size_t from, size_t to, int depth)
{
	struct pool pool = {0};

	if (depth && random_below(4)) {
		size_t middle = from + random_below(to - from + 1), first = random_below(2);
		struct stats halves[] = {gather(a, from, middle, depth - 1),
					 gather(a, middle, to, depth - 1)};

		pool_merge(&pool, a, &halves[first]);
		pool_merge(&pool, a, &halves[!first]);
	} else {
		for (size_t i = to; i-- > from;)
			pool_add(&pool, a, samples[i], (struct origin){(int64_t)i, &executor});
	}
	return through_text(a, pool_finish(&pool, a, NEW_ARRAY(a, struct run, SKETCH_MOST_RUNS)));
}

static int
by_value(const void *a, const void *b)
{
	return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

static void
check_moments(const struct stats *s, size_t n)
{
	int128 total = 0;
	long double squares = 0;
	size_t largest = 0;
	double stddev;

	for (size_t i = 0; i < n; i++) {
		total += samples[i];
		largest = samples[i] > samples[largest] ? i : largest;
	}
	for (size_t i = 0; i < n; i++)
		squares += powl(
			(long double)((int128)samples[i] * (int64_t)n - total) / (long double)n, 2);
	CHECK(s->w.count == (int64_t)n && s->w.total == total && s->min == sorted[0] &&
	      s->max == sorted[n - 1]);
	CHECK(s->largest.task == (int64_t)largest);
	CHECK(welford_stddev(&s->w, &stddev) == (n > 1));
	if (n > 1)
		CHECK(fabsl(stddev - sqrtl(squares / (long double)(n - 1))) <= 1e-13 * stddev);
}

static void
check_quantiles(const struct stats *s, const struct stats *unsharded, size_t n)
{
	for (int64_t q = 0; q <= QUANTILE_ONE; q += 5000) {
		int64_t expected = sorted[MIN((size_t)q * n / QUANTILE_ONE, n - 1)],
			got = stats_quantile(s, q);

		CHECK(n <= 256 ? got == expected
			       : fabsl((long double)got - expected) <=
					 fabsl((long double)expected) / 100);
		CHECK(got == stats_quantile(unsharded, q));
	}
}

/* Counts too large for Chan's cross products: 2^40 zeros and 2^40 of 2^62 deviate by 2^61. */
static void
huge_counts(void)
{
	struct welford a = {0}, b = {0};
	double stddev;

	welford_add(&a, 0, 1LL << 40);
	welford_add(&b, 1LL << 62, 1LL << 40);
	welford_merge(&a, &b);
	CHECK(welford_stddev(&a, &stddev) && fabs(stddev / 0x1p61 - 1) < 1e-12);
}

/* 1, 2 and 4 have an m2 of 14/3, whose nearest double is this, on every processor. */
static void
saved_text(void)
{
	struct known_metric metric = {.text = S("M")};
	struct run runs[] = {{1, 1}, {2, 1}, {4, 1}};
	struct state state = {{1, 4, {9, &executor}, {7, 3, 14.0 / 3}, runs, 3},
			      &metric,
			      &executor,
			      .id = 5,
			      .records = 3};
	struct out out = {.in_memory = true, .no_headers = true}, head = out;

	state_write_head(&head, KIND_STATE, S("app"), COVERS_ALL, 2, state.attempt);
	state_write(&out, buf_str(&head.text), &state);
	out_free(&head);
	CHECK(str_is(
		buf_str(&out.text),
		"state\tapp\t1\tall\t2\t0\t7\t3\t5\tM\t3\t7\t1\t4\t0x1.2aaaaaaaaaaabp2\t9\t7\t\t1,2,4\n"));
	out_free(&out);
}

int
main(void)
{
	static const size_t sizes[] = {1, 2, 31, 32, 33, 255, 256, 257, 258, 1000, MOST_SAMPLES};

	scan_choose(NULL);
	for (int round = 0; round < 400; round++) {
		struct arena a = {0};
		size_t n = PICK(sizes);
		int64_t base = (int64_t)random_bits();

		for (size_t i = 0; i < n; i++)
			sorted[i] = samples[i] = draw((enum shape)(round % SHAPES), base);
		qsort(sorted, n, sizeof(*sorted), by_value);

		struct stats whole = gather(&a, 0, n, 0), merged = gather(&a, 0, n, 4);
		check_moments(&whole, n);
		check_moments(&merged, n);
		check_quantiles(&merged, &whole, n);
		arena_free(&a);
	}
	huge_counts();
	saved_text();
	return 0;
}
