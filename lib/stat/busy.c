#include "stat/busy.h"
#include "stat/fixed.h"

enum { CELL_BITS = 6 };

_Static_assert(BUCKET_CELLS == 1 << CELL_BITS, "a bucket's cells are the bits of a uint64_t");

unsigned
busy_shift(struct interval extent)
{
	unsigned shift = CELL_BITS;

	while ((extent.end >> shift) - (extent.start >> shift) >= BUSY_BUCKETS)
		shift++;
	return shift;
}

/* Adds part of a task, which lies within one bucket. */
static void
add_part(struct busy *b, int64_t start, int64_t end)
{
	struct bucket *bucket = busy_bucket(b, start >> b->shift);
	unsigned cell_shift = b->shift - CELL_BITS;
	int64_t first = (start >> cell_shift) % BUCKET_CELLS,
		last = ((end - 1) >> cell_shift) % BUCKET_CELLS;

	bucket->ms += (uint64_t)(end - start);
	bucket->cells |= UINT64_MAX << first & UINT64_MAX >> (BUCKET_CELLS - 1 - last);
}

static void
add_to_buckets(struct busy *b, struct interval task)
{
	if (task.end == task.start)
		return;

	unsigned shift = b->shift;
	int64_t first = task.start >> shift, last = (task.end - 1) >> shift;

	add_part(b, task.start, MIN(task.end, (first + 1) << shift));
	for (int64_t n = first + 1; n < last; n++) {
		struct bucket *whole = busy_bucket(b, n);

		*whole = (struct bucket){whole->ms + ((uint64_t)1 << shift), UINT64_MAX};
	}
	if (last > first)
		add_part(b, last << shift, task.end);
}

/* Bucket n of a grid that is 2^by times finer, as part of one of b's. */
static void
add_finer(struct busy *b, int64_t n, struct bucket from, unsigned by)
{
	struct bucket *to = busy_bucket(b, n >> by);

	to->ms += from.ms;
	for (uint64_t left = from.cells; left;) {
		int first = __builtin_ctzll(left),
		    count = ~(left >> first) ? __builtin_ctzll(~(left >> first)) : BUCKET_CELLS;
		int64_t low = ((n * BUCKET_CELLS + first) >> by) % BUCKET_CELLS,
			high = ((n * BUCKET_CELLS + first + count - 1) >> by) % BUCKET_CELLS;

		to->cells |= UINT64_MAX << low & UINT64_MAX >> (BUCKET_CELLS - 1 - high);
		left = first + count == BUCKET_CELLS ? 0 : left & UINT64_MAX << (first + count);
	}
}

static void
add_buckets(struct busy *b, const struct busy *from)
{
	for (int64_t n = from->extent.start >> from->shift; n <= from->extent.end >> from->shift;
	     n++)
		add_finer(b, n, *busy_bucket(from, n), b->shift - from->shift);
}

/* Makes room for `count` more tasks, which lie within `more`. */
static void
grow(struct busy *b, struct arena *a, struct interval more, int64_t count)
{
	struct busy before = *b;

	b->extent = b->timed ? (struct interval){MIN(b->extent.start, more.start),
						 MAX(b->extent.end, more.end)}
			     : more;
	b->timed += count;
	if (b->timed <= BUSY_EXACT ||
	    (b->buckets &&
	     (b->extent.end >> b->shift) - (b->extent.start >> b->shift) < BUSY_BUCKETS))
		return;
	b->shift = busy_shift(b->extent);
	if (!b->buckets) {
		b->buckets = NEW_ARRAY(a, struct bucket, BUSY_BUCKETS);
		EACH (task, b->exact)
			add_to_buckets(b, *task);
		b->exact.n = 0;
		return;
	}

	struct bucket finer[BUSY_BUCKETS];
	before.buckets = memcpy(finer, b->buckets, sizeof(finer));
	memset(b->buckets, 0, sizeof(finer));
	add_buckets(b, &before);
}

static void
place(struct busy *b, struct arena *a, struct interval task)
{
	if (b->buckets)
		add_to_buckets(b, task);
	else
		PUSH(a, b->exact, task);
}

void
busy_add(struct busy *b, struct arena *a, int64_t launch, int64_t duration)
{
	b->tasks++;
	if (launch == NONE || duration == NONE)
		return;

	struct interval task = {clamp_time(launch),
				clamp_time(clamp_time(launch) + clamp_time(duration))};
	grow(b, a, task, 1);
	place(b, a, task);
}

void
busy_merge(struct busy *b, struct arena *a, const struct busy *from)
{
	b->tasks += from->tasks;
	if (!from->timed)
		return;
	grow(b, a, from->extent, from->timed);
	EACH (task, from->exact)
		place(b, a, *task);
	if (from->buckets)
		add_buckets(b, from);
}

static int
by_start(const void *left, const void *right)
{
	const struct interval *a = left, *b = right;

	return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->end, b->end);
}

void
busy_sort(struct busy *b)
{
	SORT(b->exact, by_start);
}

/* The runs of touched cells in bucket n, within the extent. Returns how many there are. */
static size_t
touched(const struct busy *b, int64_t n, struct interval *runs)
{
	uint64_t cells = busy_bucket(b, n)->cells;
	unsigned cell_shift = b->shift - CELL_BITS;
	size_t count = 0;

	for (int first = 0; first < BUCKET_CELLS && cells >> first;) {
		first += __builtin_ctzll(cells >> first);

		int end = ~(cells >> first) ? first + __builtin_ctzll(~(cells >> first))
					    : BUCKET_CELLS;
		runs[count] = (struct interval){
			MAX((n * BUCKET_CELLS + first) << cell_shift, b->extent.start),
			MIN((n * BUCKET_CELLS + end) << cell_shift, b->extent.end)};
		count += runs[count].end > runs[count].start;
		first = end;
	}
	return count;
}

static bool
is_touched(const struct busy *b, int64_t time)
{
	return busy_bucket(b, time >> b->shift)->cells >>
		       ((time >> (b->shift - CELL_BITS)) % BUCKET_CELLS) &
	       1;
}

/* A stretch of tasks starts and ends, on average, in the middle of a cell. The extent is exact. */
static struct interval
trimmed(const struct busy *b, struct interval run)
{
	int64_t slack = ((int64_t)1 << (b->shift - CELL_BITS)) - 1;
	struct interval inner = {
		run.start + (run.start > b->extent.start && !is_touched(b, run.start - 1)
				     ? slack / 2
				     : 0),
		run.end - (run.end < b->extent.end && !is_touched(b, run.end) ? slack - slack / 2
									      : 0)};

	return inner.start < inner.end ? inner : run;
}

static int64_t
length_of(const struct interval *runs, size_t count)
{
	int64_t ms = 0;

	for (size_t i = 0; i < count; i++)
		ms += runs[i].end - runs[i].start;
	return ms;
}

void
busy_visit(const struct busy *b, void (*visit)(void *context, struct interval, double tasks),
	   void *context)
{
	EACH (task, b->exact)
		visit(context, *task, 1);
	for (int64_t n = b->extent.start >> b->shift; b->buckets && n <= b->extent.end >> b->shift;
	     n++) {
		struct interval runs[BUCKET_CELLS / 2 + 1];
		size_t count = touched(b, n, runs);
		/* With less time than that, the tasks ran one at a time, and their time is exact.
		 */
		bool overlapped = busy_bucket(b, n)->ms > (uint64_t)length_of(runs, count);

		for (size_t i = 0; overlapped && i < count; i++)
			runs[i] = trimmed(b, runs[i]);

		int64_t covered = length_of(runs, count);
		for (size_t i = 0; i < count; i++)
			visit(context, runs[i], (double)busy_bucket(b, n)->ms / (double)covered);
	}
}
