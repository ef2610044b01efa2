/* charts.c - a stream over time, the forecast's curve, and the runs of two sets. */
#include "statview/parts.h"
#include "statview/web/web.h"

struct course {
	unsigned field;
	const char *series, *colour, *unit;
};

static bool
has_values(struct records slices, unsigned field)
{
	EACH (it, slices)
		if (rec_text(*it, field).n && rec_number(*it, field) > 0)
			return true;
	return false;
}

static void
add_course(struct page *p, struct table *chart, struct records slices, struct course c)
{
	EACH (it, slices) {
		bool known = rec_text(*it, c.field).n && rec_text(*it, STREAMSLICE_time).n;
		double ms = rec_number(*it, STREAMSLICE_time) -
			    rec_number(slices.at[0], STREAMSLICE_time),
		       value = rec_number(*it, c.field);

		if (known)
			chart_add(p, chart,
				  (struct point){
					  "line", c.series, c.colour, ms, value,
					  .hint = SAY(
						  p, "%s from %s: %s %s",
						  say_count(p, rec_number(*it, STREAMSLICE_batches),
							    "batch"),
						  say_ms(p, ms), c.series,
						  page_amount(p, value, str_of(c.unit)))});
	}
}

static void
draw_batch_times(struct page *p, const struct record *stream, struct records slices)
{
	struct table *chart = page_chart(p, "How long a batch takes", "ms", "ms");
	double interval = rec_number(stream, STREAM_interval);
	bool pooled = rec_number(stream, STREAM_batches) > (double)slices.n;

	if (interval > 0)
		chart_add(p, chart,
			  (struct point){"rule",
					 SAY(p, "trigger interval, %s", say_ms(p, interval)),
					 "failed", .y = interval});
	else
		add_course(p, chart, slices,
			   (struct course){STREAMSLICE_period,
					   "time since the batch before started", "rest", "ms"});
	if (pooled)
		add_course(p, chart, slices,
			   (struct course){STREAMSLICE_longest, "longest batch", "waiting", "ms"});
	add_course(p, chart, slices,
		   (struct course){STREAMSLICE_batchTime, pooled ? "mean batch" : "batch time",
				   "working", "ms"});
}

void
draw_stream(struct page *p, const struct record *stream, struct records slices)
{
	static const struct {
		const char *title;
		struct course course;
	} charts[] = {
		{"Lag: the rows that wait in the source",
		 {STREAMSLICE_backlog, "backlog", "failed", "count"}},
		{"Lag: how late a batch starts", {STREAMSLICE_delay, "delay", "failed", "ms"}},
		{"The rows that a batch takes",
		 {STREAMSLICE_inputRows, "input rows", "working", "count"}},
		{"How far the watermark is behind",
		 {STREAMSLICE_watermarkLag, "watermark lag", "waiting", "ms"}},
		{"The rows in its state",
		 {STREAMSLICE_stateRows, "state rows", "driver", "count"}}};

	if (slices.n < 2)
		return;
	draw_batch_times(p, stream, slices);
	for (size_t i = 0; i < COUNT(charts); i++)
		if (has_values(slices, charts[i].course.field))
			add_course(p, page_chart(p, charts[i].title, "ms", charts[i].course.unit),
				   slices, charts[i].course);
	page_note(
		p, TONE_FAINT, NULL, "Times are from its first batch.%s%s",
		rec_text(stream, STREAM_interval).n
			? ""
			: " Spark does not log a trigger's interval, so the grey line is the time between starts.",
		rec_text(stream, STREAM_backlog).n || rec_text(stream, STREAM_delay).n
			? ""
			: " Its source does not report a lag.");
}

static struct point
point_of(struct page *p, const struct record *f, const char *shape, const char *series,
	 const char *colour)
{
	return (struct point){shape,
			      series,
			      colour,
			      rec_number(f, FORECAST_cores),
			      rec_number(f, FORECAST_span),
			      rec_number(f, FORECAST_spanLow),
			      rec_number(f, FORECAST_spanHigh),
			      SAY(p, "%s: %s (%s), for %s core-hours", say_size(p, f),
				  say_ms(p, rec_number(f, FORECAST_span)), say_range(p, f),
				  say_hours(p, rec_number(f, FORECAST_coreTimeHeld)))};
}

static bool
is_on_the_curve(const struct record *f)
{
	return f && rec_number(f, FORECAST_cores) > 0 && rec_text(f, FORECAST_span).n;
}

void
draw_forecast(struct page *p, const struct subject *s)
{
	static const struct {
		const char *question, *series, *colour;
	} answers[] = {{"enough", "enough", "gain"},
		       {"smallest", "smallest within 10%", "waiting"},
		       {"deadline", "smallest for the deadline", "driver"}};
	struct table *chart = page_chart(p, "Wall time by the number of cores", "cores", "ms");
	const struct record *least = answer_to(s, "least");
	double cores = summary_number(s, SUMMARY_peakCores), span = summary_number(s, SUMMARY_span);

	EACH (f, s->forecasts) {
		if (!is_on_the_curve(*f))
			continue;
		chart_add(p, chart, point_of(p, *f, "band", "its range", "working"));
		chart_add(p, chart, point_of(p, *f, "line", "forecast", "working"));
	}
	if (least)
		chart_add(p, chart,
			  (struct point){"rule",
					 SAY(p, "with no limit on cores, %s",
					     say_ms(p, rec_number(least, FORECAST_span))),
					 "rest", .y = rec_number(least, FORECAST_span)});
	chart_add(p, chart,
		  (struct point){"mark", "", "text", cores, span,
				 .hint = SAY(p, "It ran on %s, and took %s",
					     say_count(p, cores, "core"), say_ms(p, span)),
				 SAY(p, "as it ran: %s", say_count(p, cores, "core"))});
	for (size_t i = 0; i < COUNT(answers); i++) {
		const struct record *f = answer_to(s, answers[i].question);

		if (!is_on_the_curve(f))
			continue;

		struct point mark = point_of(p, f, "mark", "", answers[i].colour);
		mark.label = SAY(p, "%s: %s", answers[i].series, say_count(p, mark.x, "core"));
		chart_add(p, chart, mark);
	}
}

void
draw_measurements(struct page *p, const struct subject *s, const struct record *contrast,
		  const char *title)
{
	struct str unit = rec_text(contrast, CONTRAST_unit);
	struct table *chart = NULL;

	EACH (m, s->measurements) {
		if (!str_eq(rec_span(*m, MEASUREMENT_level, MEASUREMENT_id),
			    rec_span(contrast, CONTRAST_level, CONTRAST_id)) ||
		    !str_eq(rec_text(*m, MEASUREMENT_metricName),
			    rec_text(contrast, CONTRAST_metricName)))
			continue;

		double value = rec_number(*m, MEASUREMENT_value);
		bool failed = rec_number(*m, MEASUREMENT_failed) > 0;

		chart = chart ? chart : page_chart(p, title, page_field(p, unit, 10), "sides");
		chart_add(p, chart,
			  (struct point){
				  failed ? "cross" : "dot",
				  failed ? "a run with a failure" : "a run",
				  failed ? "failed" : "working", value,
				  str_is(rec_text(*m, MEASUREMENT_side), "before"),
				  .hint = SAY(p, "%s: %s%s",
					      page_field(p, rec_text(*m, MEASUREMENT_run), 200),
					      page_amount(p, value, unit),
					      rec_number(*m, MEASUREMENT_leftOut) > 0
						      ? "; it failed, and counts in no median"
					      : failed ? "; it had a failure"
						       : "")});
	}
	for (unsigned side = 0; chart && side < 2; side++) {
		double median = rec_number(contrast, CONTRAST_before + side);

		if (rec_text(contrast, CONTRAST_before + side).n)
			chart_add(p, chart,
				  (struct point){"tick", "median", "text", median, !side,
						 .label = page_amount(p, median, unit)});
	}
}
