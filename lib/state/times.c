#include "state/times.h"

/* "offset+duration", from the first launch. */
static bool
read_exact(struct str times, struct busy *b, struct interval *room)
{
	int64_t length = b->extent.end - b->extent.start, offset, duration;

	for (b->exact.at = room; times.n; b->exact.n++) {
		struct str item = str_take(&times, ',');

		if (b->exact.n == BUSY_EXACT || !field_int(str_take(&item, '+'), &offset) ||
		    !field_int(item, &duration) || offset < 0 || duration < 0 || offset > length ||
		    duration > length - offset)
			return false;
		room[b->exact.n] = (struct interval){b->extent.start + offset,
						     b->extent.start + offset + duration};
	}
	return (int64_t)b->exact.n == b->timed;
}

static bool
read_cells(struct str hex, uint64_t *cells)
{
	static const char digits[] = "0123456789abcdef";

	*cells = 0;
	for (size_t i = 0; i < hex.n; i++) {
		const char *digit = hex.p[i] ? strchr(digits, hex.p[i]) : NULL;

		if (!digit)
			return false;
		*cells = *cells << 4 | (uint64_t)(digit - digits);
	}
	return hex.n <= 16;
}

/* "ms", or "ms/cells" if some cells were not touched. */
static bool
read_buckets(struct str times, struct busy *b, struct bucket *room)
{
	int64_t n = b->extent.start >> b->shift, ms;

	for (b->buckets = room; times.n; n++) {
		struct str item = str_take(&times, ',');
		struct bucket *bucket = busy_bucket(b, n);

		if (!field_int(str_take(&item, '/'), &ms) || ms < 0 ||
		    (ms - 1) >> b->shift >= b->timed)
			return false;
		*bucket = (struct bucket){(uint64_t)ms, ms ? UINT64_MAX : 0};
		if (item.n && !read_cells(item, &bucket->cells))
			return false;
	}
	return n - 1 == b->extent.end >> b->shift;
}

bool
busy_read(struct state_reader *r, const struct record *rec, struct busy *b, struct arena *a)
{
	struct interval intervals[BUSY_EXACT];
	struct bucket buckets[BUSY_BUCKETS];
	struct busy from = {
		.tasks = rec_int(rec, BUSY_tasks),
		.timed = rec_int(rec, BUSY_timedTasks),
		.extent = {rec_int(rec, BUSY_firstLaunch), rec_int(rec, BUSY_lastFinish)}};
	struct str times = rec_text(rec, BUSY_times);

	if (!state_read_head(r, rec, BUSY_tasks))
		return false;

	bool sound = from.timed >= 0 && from.timed <= from.tasks;
	if (sound && from.timed)
		sound = from.extent.start >= 0 && from.extent.start <= from.extent.end &&
			from.extent.end <= LATEST_TIME;
	if (sound && from.timed > BUSY_EXACT) {
		from.shift = busy_shift(from.extent);
		sound = rec_int(rec, BUSY_width) == (int64_t)1 << from.shift &&
			read_buckets(times, &from, buckets);
	} else if (sound && from.timed) {
		sound = read_exact(times, &from, intervals);
	}
	if (sound)
		busy_merge(b, a, &from);
	else
		reader_fault(
			r->in,
			"damaged busy record: its tasks and times do not fit together; make it again from the log");
	return sound;
}
