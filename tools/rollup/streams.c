#include "rollup/streams.h"
#include "compare/compare.h"
#include "model/streams.h"
#include <math.h>

enum { RATE_PLACES = 3, MOST_SLICES = 20 };

static struct metric
metric_of_column(unsigned field)
{
	struct str name = str_of(kinds[KIND_BATCH].columns[field].name);
	bool is_rate = str_ends(name, "Rate"),
	     is_level = field == BATCH_stateRows || field == BATCH_stateBytes ||
			field == BATCH_watermarkLag || field == BATCH_backlog ||
			field == BATCH_delay;

	return (struct metric){name,
			       .unit = str_ends(name, "Time") || field == BATCH_watermarkLag ||
						       field == BATCH_delay
					       ? UNIT_MS
				       : field == BATCH_stateBytes ? UNIT_BYTES
								   : UNIT_COUNT,
			       .places = is_rate ? RATE_PLACES : 0, .family = FAMILY_SPARK,
			       .aggregation = is_rate || is_level ? AGGREGATE_MAX : AGGREGATE_SUM};
}

struct figures
figures_of_batches(struct arena *a, const struct group *stream)
{
	struct figures all = {NEW_ARRAY(a, struct figure, BATCH_FIELDS)};
	struct run *runs = NEW_ARRAY(a, struct run, SKETCH_MOST_RUNS);
	struct pool *pool = NEW(a, struct pool);

	for (unsigned field = BATCH_batchTime; field < BATCH_FIELDS; field++) {
		struct metric *metric = NEW(a, struct metric);
		int128 value;

		*metric = metric_of_column(field);
		EACH (it, stream->batches)
			if (fixed_parse(rec_text(*it, field), metric->places, &value) <=
				    FIXED_ROUNDED &&
			    value >= 0 && fits_int64(value))
				pool_add(pool, a, (int64_t)value, (struct origin){NO_TASK});

		struct figure f = {*pool_finish(pool, a, runs), .metric = metric};
		f.total = f.stats.w.total;
		f.stats.runs = memcpy(NEW_ARRAY(a, struct run, f.stats.run_count), runs,
				      f.stats.run_count * sizeof(*runs));
		if (f.stats.w.count)
			all.at[all.n++] = f;
		pool_reset(pool);
	}
	return all;
}

static const struct figure *
figure_of(struct figures all, unsigned field)
{
	return figure_named(all, str_of(kinds[KIND_BATCH].columns[field].name));
}

static void
out_total(struct out *o, const struct figure *f)
{
	out_fixed_if(o, f, f ? f->total : 0, 0);
}

static void
out_rate(struct out *o, const struct figure *rows, int128 ms)
{
	out_fixed_if(o, rows && ms > 0, rows && ms > 0 ? fixed_ratio(rows->total * 1000, ms, 1) : 0,
		     1);
}

/* From the start of the batch before this one to its own; NONE for the first of a run. */
static int64_t
period_of(const struct group *stream, const struct record *const *batch)
{
	return batch > stream->batches.at && str_eq(rec_text(batch[-1], BATCH_runId),
						    rec_text(*batch, BATCH_runId))
		       ? elapsed(rec_int(batch[-1], BATCH_time), rec_int(*batch, BATCH_time))
		       : NONE;
}

/*
 * Spark does not log a trigger, but after a pause it starts a batch when the clock is at a multiple
 * of the interval. So the interval is the longest that fits nearly all those starts, and that most
 * of the batches followed each other by. NONE if the starts show none.
 */
static int64_t
interval_of(const struct group *stream)
{
	enum { STEP_MS = 100, LATE_MS = 30, LEAST_STARTS = 4 };
	struct arena scratch = {0};
	VEC(int64_t) starts = {0};
	VEC(double) periods = {0};
	size_t fitting = 0;

	if (stream->interval_ms)
		return stream->interval_ms;
	EACH (it, stream->batches) {
		if (period_of(stream, it) == NONE ||
		    (double)period_of(stream, it) < rec_number(it[-1], BATCH_batchTime) + LATE_MS)
			continue;
		PUSH(&scratch, starts, rec_int(*it, BATCH_time));
		PUSH(&scratch, periods, (double)period_of(stream, it));
	}

	int64_t interval = STEP_MS * whole_ms(median_value(periods.at, periods.n) / STEP_MS);
	EACH (start, starts)
		fitting += interval > STEP_MS && *start % interval <= LATE_MS;
	arena_free(&scratch);
	return fitting >= LEAST_STARTS && 10 * fitting >= 9 * starts.n ? interval : NONE;
}

/* Each stretch of batches has their mean time and rows, and the state that the last of them left.
 */
static void
write_slices(struct out *o, const struct group *stream)
{
	size_t n = stream->batches.n, slices = MIN(n, MOST_SLICES);

	for (size_t i = 0; i < slices; i++) {
		const struct record *const *first = stream->batches.at + n * i / slices,
					   *const *end = stream->batches.at + n * (i + 1) / slices;
		double ms = 0, rows = 0, longest = 0, between = 0, periods = 0;

		for (const struct record *const *it = first; it < end; it++) {
			ms += rec_number(*it, BATCH_batchTime);
			rows += rec_number(*it, BATCH_inputRows);
			longest = fmax(longest, rec_number(*it, BATCH_batchTime));
			between += (double)MAX(period_of(stream, it), 0);
			periods += period_of(stream, it) != NONE;
		}
		out_begin(o, KIND_STREAMSLICE, stream->app->name);
		out_text(o, stream->id);
		out_text(o, rec_text(*first, BATCH_time));
		out_int(o, end - first);
		out_int(o, whole_ms(ms / (double)(end - first)));
		out_int(o, whole_ms(rows / (double)(end - first)));
		out_text(o, rec_text(end[-1], BATCH_stateRows));
		out_text(o, rec_text(end[-1], BATCH_backlog));
		out_int(o, whole_ms(longest));
		out_int(o, periods > 0 ? whole_ms(between / periods) : NONE);
		out_text(o, rec_text(end[-1], BATCH_delay));
		out_text(o, rec_text(end[-1], BATCH_watermarkLag));
		out_end(o);
	}
}

/* A batch takes what arrived since the one before it started, so the first has no time to be set
 * against. */
static void
out_arrival_rate(struct out *o, const struct group *stream)
{
	struct figure rows = {0};
	int128 ms = 0;

	for (size_t i = 1; i < stream->batches.n; i++) {
		const struct record *a = stream->batches.at[i - 1], *b = stream->batches.at[i];
		int64_t between = period_of(stream, stream->batches.at + i);

		if (between > 0 && rec_text(b, BATCH_inputRows).n) {
			rows.total += whole_ms(rows_arrived(a, b));
			ms += between;
		}
	}
	out_rate(o, &rows, ms);
}

void
write_stream(struct out *o, const struct group *stream, struct figures of_batches)
{
	const struct record *last =
		stream->batches.n ? stream->batches.at[stream->batches.n - 1] : NULL;
	const struct figure *time = figure_of(of_batches, BATCH_batchTime),
			    *rows = figure_of(of_batches, BATCH_inputRows);

	out_begin(o, KIND_STREAM, stream->app->name);
	out_text(o, stream->id);
	out_text(o, stream->name);
	out_text(o, last ? rec_span(last, BATCH_source, BATCH_sink) : S("\t"));
	out_word(o, stream->status == STATUS_ENDED ? "stopped" : status_names[stream->status]);
	out_text(o, stream->reason);
	out_fixed_if(o, stream->runs, stream->runs, 0);
	out_int(o, stream->batch_count);
	out_total(o, rows);
	out_arrival_rate(o, stream);
	out_rate(o, rows, time ? time->total : 0);
	out_int(o, stream->wall_ms);
	out_int(o, time ? stats_quantile(&time->stats, P95) : NONE);
	out_total(o, time);
	for (unsigned field = BATCH_offsetTime; field <= BATCH_commitTime; field++)
		out_total(o, figure_of(of_batches, field));
	out_text(o, last ? rec_span(last, BATCH_stateRows, BATCH_stateBytes) : S("\t"));
	out_text(o, last ? rec_text(last, BATCH_watermarkLag) : S(""));
	out_text(o, last ? rec_text(last, BATCH_backlog) : S(""));
	out_total(o, figure_of(of_batches, BATCH_droppedRows));
	out_text(o, last ? rec_text(last, BATCH_delay) : S(""));
	out_int(o, interval_of(stream));
	out_end(o);
	write_slices(o, stream);
}
