#include "stat/sketch.h"

HOT unsigned
sketch_bucket(int64_t sample)
{
	uint64_t size = sample < 0 ? -(uint64_t)sample : (uint64_t)sample;
	unsigned shift = 57 - (unsigned)__builtin_clzll(size | SKETCH_PAGE);

	return (sample < 0 ? SKETCH_SIDE_PAGES * SKETCH_PAGE : 0) + shift * SKETCH_PAGE +
	       (unsigned)(size >> shift);
}

HOT void
count_in_bucket(struct sketch *s, struct arena *a, int64_t sample, int64_t times)
{
	unsigned bucket = sketch_bucket(sample);
	int64_t **page = &s->pages[bucket / SKETCH_PAGE];

	if (!*page)
		*page = NEW_ARRAY(a, int64_t, SKETCH_PAGE);
	(*page)[bucket % SKETCH_PAGE] += times;
}

static int64_t *
exact_room(struct sketch *s, struct arena *a, size_t more)
{
	size_t n = (size_t)s->count;

	if (n + more > s->exact_cap) {
		int64_t *old = s->exact;

		s->exact_cap = n ? SKETCH_EXACT : more;
		s->exact = NEW_ARRAY(a, int64_t, s->exact_cap);
		if (n)
			memcpy(s->exact, old, n * sizeof(*old));
	}
	return s->exact + n;
}

/* Moves the exact samples into buckets, if they are still there. */
static void
start_buckets(struct sketch *s, struct arena *a)
{
	if (s->count > SKETCH_EXACT)
		return;
	if (!s->pages)
		s->pages = NEW_ARRAY(a, int64_t *, (size_t)2 * SKETCH_SIDE_PAGES);
	for (int64_t i = 0; i < s->count; i++)
		count_in_bucket(s, a, s->exact[i], 1);
}

static void
add_varied(struct sketch *s, struct arena *a, int64_t sample, int64_t times)
{
	if (s->count + times <= SKETCH_EXACT) {
		int64_t *to = exact_room(s, a, (size_t)times);

		for (int64_t i = 0; i < times; i++)
			to[i] = sample;
	} else {
		start_buckets(s, a);
		count_in_bucket(s, a, sample, times);
	}
	s->count += times;
}

static void
start_varying(struct sketch *s, struct arena *a)
{
	int64_t times = s->count;

	if (s->varied)
		return;
	s->varied = true;
	s->count = 0;
	if (times)
		add_varied(s, a, s->constant, times);
}

void
sketch_add(struct sketch *s, struct arena *a, int64_t sample, int64_t times)
{
	if (!s->varied && (!s->count || sample == s->constant)) {
		s->constant = sample;
		s->count += times;
		return;
	}
	start_varying(s, a);
	add_varied(s, a, sample, times);
}

void
sketch_add_all(struct sketch *s, struct arena *a, const int64_t *samples, size_t n)
{
	start_varying(s, a);
	if ((size_t)s->count + n <= SKETCH_EXACT) {
		memcpy(exact_room(s, a, n), samples, n * sizeof(*samples));
	} else {
		start_buckets(s, a);
		for (size_t i = 0; i < n; i++)
			count_in_bucket(s, a, samples[i], 1);
	}
	s->count += (int64_t)n;
}

/* Merges two sorted halves of equal length, from both ends at once and with no branch on the data.
 */
HOT void
merge_halves(int64_t *to, const int64_t *from, size_t half)
{
	size_t low_left = 0, low_right = half, high_left = half - 1, high_right = 2 * half - 1;

	for (size_t i = 0; i < half; i++) {
		int64_t a = from[low_left], b = from[low_right], c = from[high_left],
			d = from[high_right];

		to[i] = MIN(a, b);
		low_left += a <= b;
		low_right += a > b;
		to[2 * half - 1 - i] = MAX(c, d);
		high_left -= c > d;
		high_right -= c <= d;
	}
}

/* A log has tens of thousands of these to sort, and other sorts mispredict half their branches. */
static size_t
exact_runs(const struct sketch *s, struct run *runs)
{
	int64_t rooms[2][SKETCH_EXACT], *sorted = rooms[0], *spare = rooms[1];
	size_t count = (size_t)s->count, padded = 1, n = 0;

	while (padded < count)
		padded *= 2;
	for (size_t i = 0; i < padded; i++)
		sorted[i] = i < count ? s->exact[i] : INT64_MAX;
	for (size_t half = 1; half < padded; half *= 2) {
		int64_t *from = sorted;

		for (size_t at = 0; at < padded; at += 2 * half)
			merge_halves(spare + at, from + at, half);
		sorted = spare;
		spare = from;
	}
	for (size_t i = 0, first = 0; i < count; i++) {
		bool is_new = !i || sorted[i] != sorted[i - 1];

		n += is_new;
		first = is_new ? i : first;
		runs[n - 1] = (struct run){sorted[i], (int64_t)(i - first) + 1};
	}
	return n;
}

static int64_t
bucket_middle(unsigned bucket)
{
	bool negative = bucket >= SKETCH_SIDE_PAGES * SKETCH_PAGE;
	unsigned page = bucket / SKETCH_PAGE % SKETCH_SIDE_PAGES, place = bucket % SKETCH_PAGE;
	unsigned shift = page > 1 ? page - 1 : 0;
	uint64_t least = (uint64_t)(page ? SKETCH_PAGE + place : place) << shift;

	if (least > INT64_MAX)
		return INT64_MIN;

	int64_t middle = (int64_t)(least + ((uint64_t)1 << shift) / 2);
	return negative ? -middle : middle;
}

size_t
sketch_runs(struct sketch *s, struct run *runs)
{
	size_t n = 0;

	if (!s->varied) {
		runs[0] = (struct run){s->count <= SKETCH_EXACT
					       ? s->constant
					       : bucket_middle(sketch_bucket(s->constant)),
				       s->count};
		return s->count > 0;
	}
	if (s->count <= SKETCH_EXACT)
		return exact_runs(s, runs);
	/* From the most negative page in to zero, and out again. */
	for (unsigned step = 0; step < 2 * SKETCH_SIDE_PAGES; step++) {
		bool negative = step < SKETCH_SIDE_PAGES;
		unsigned page =
			negative ? 2 * SKETCH_SIDE_PAGES - 1 - step : step - SKETCH_SIDE_PAGES;
		const int64_t *counts = s->pages[page];
		uint64_t used = 0;

		for (unsigned i = 0; counts && i < SKETCH_PAGE; i++)
			used |= (uint64_t)(counts[i] != 0) << i;
		while (used) {
			unsigned i = (unsigned)(negative ? 63 - __builtin_clzll(used)
							 : __builtin_ctzll(used));

			runs[n++] = (struct run){bucket_middle(page * SKETCH_PAGE + i), counts[i]};
			used ^= (uint64_t)1 << i;
		}
	}
	return n;
}

void
sketch_reset(struct sketch *s)
{
	for (size_t i = 0;
	     s->varied && s->count > SKETCH_EXACT && i < (size_t)2 * SKETCH_SIDE_PAGES; i++)
		if (s->pages[i])
			memset(s->pages[i], 0, SKETCH_PAGE * sizeof(int64_t));
	s->count = 0;
	s->varied = false;
}
