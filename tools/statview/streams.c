/* streams.c - one entry for each stream, with its batches drawn over time. */
#include "statview/parts.h"
#include "statview/web/web.h"

enum { TOP_STREAMS = 4, STREAMS_ON_A_PAGE = 200 };

static void
show_ending(struct page *p, const struct record *stream)
{
	struct str status = rec_text(stream, STREAM_status),
		   reason = rec_text(stream, STREAM_reason);
	bool failed = str_is(status, "failed");

	page_note(p,
		  failed     ? TONE_BAD
		  : reason.n ? TONE_WARN
			     : TONE_PLAIN,
		  "Ending", "%s%s%s",
		  failed                      ? "it failed"
		  : str_is(status, "stopped") ? "it was stopped"
		  : str_is(status, "running") ? "it is still running where the log stops"
					      : "the log does not say",
		  !reason.n ? ""
		  : failed  ? ": "
			    : "; an earlier run of it failed: ",
		  page_field(p, reason, 400));
}

static void
show_batch_time(struct page *p, const struct record *stream)
{
	static const char *const parts[] = {"finding input", "logging offsets", "getting the batch",
					    "planning",      "work on rows",    "committing"};
	double all = rec_number(stream, STREAM_batchTime);
	const char *list = "";

	for (unsigned i = 0; i < COUNT(parts); i++)
		if (all > 0 && rec_number(stream, STREAM_offsetTime + i) >= all / 100 &&
		    !rec_text(stream, STREAM_delay).n)
			list = SAY(p, "%s%s %s %s", list, *list ? "," : ";", parts[i],
				   page_percent(p, rec_number(stream, STREAM_offsetTime + i), all));
	if (rec_text(stream, STREAM_batchP50).n)
		page_note(
			p, TONE_PLAIN, "A batch", "p50 %s%s%s",
			say_ms(p, rec_number(stream, STREAM_batchP50)),
			rec_text(stream, STREAM_batchP95).n
				? SAY(p, ", p95 %s", say_ms(p, rec_number(stream, STREAM_batchP95)))
				: "",
			list);
}

static void
show_course(struct page *p, struct records slices)
{
	static const struct {
		const char *title;
		unsigned field;
	} lines[] = {{"batch time", STREAMSLICE_batchTime},
		     {"input rows", STREAMSLICE_inputRows},
		     {"state rows", STREAMSLICE_stateRows},
		     {"backlog", STREAMSLICE_backlog}};
	struct table *t =
		slices.n > 1 ? PAGE_TABLE(p, {"", 0}, {"", 0}, {"", COLUMN_ELASTIC}) : NULL;

	for (size_t i = 0; t && i < COUNT(lines); i++) {
		struct spark *spark = NEW(&p->arena, struct spark);
		struct str unit = i ? COUNTED : MS;
		double most = 0;

		spark->n = MIN(slices.n, MOST_SPARKS);
		for (size_t at = 0; at < spark->n; at++)
			most = MAX(most, spark->heights[at] =
						 MAX(rec_number(slices.at[at], lines[i].field), 0));
		if (most <= 0)
			continue;

		const char *range =
			SAY(p, "from %s to %s, at most %s", page_amount(p, spark->heights[0], unit),
			    page_amount(p, spark->heights[spark->n - 1], unit),
			    page_amount(p, most, unit));
		for (size_t at = 0; at < spark->n; at++)
			spark->heights[at] /= most;
		TABLE_ROW(p, t, cell_text(lines[i].title, TONE_FAINT),
			  (struct cell){str_of(range), SHAPE_SPARK, .spark = spark},
			  cell_text(range, TONE_FAINT));
	}
}

static void
show_stream(struct page *p, const struct subject *s, const struct record *stream)
{
	struct records slices = {0};

	page_heading(
		p,
		SAY(p, "%s%s: %s%s",
		    rec_text(stream, STREAM_name).n &&
				    !str_is(rec_text(stream, STREAM_streamId), DSTREAM)
			    ? "The stream "
			    : "The ",
		    say_stream(p, rec_text(stream, STREAM_streamId), rec_text(stream, STREAM_name)),
		    say_count(p, rec_number(stream, STREAM_batches), "batch"),
		    rec_number(stream, STREAM_runs) > 1
			    ? SAY(p, " in %s", say_count(p, rec_number(stream, STREAM_runs), "run"))
			    : ""));
	if (rec_text(stream, STREAM_source).n)
		page_note(p, TONE_PLAIN, "From, to", "%s%s%s",
			  page_field(p, rec_text(stream, STREAM_source), 120),
			  rec_text(stream, STREAM_sink).n ? "; " : "",
			  page_field(p, rec_text(stream, STREAM_sink), 120));
	if (rec_text(stream, STREAM_processedRate).n)
		page_note(
			p, TONE_PLAIN, "Rows",
			"%s; each second, %s%s were handled while a batch ran",
			page_amount(p, rec_number(stream, STREAM_inputRows), COUNTED),
			rec_text(stream, STREAM_inputRate).n
				? SAY(p, "%s came in, and ",
				      page_amount(p, rec_number(stream, STREAM_inputRate), COUNTED))
				: "",
			page_amount(p, rec_number(stream, STREAM_processedRate), COUNTED));
	if (rec_text(stream, STREAM_backlog).n)
		page_note(p, TONE_PLAIN, "Backlog",
			  "%s still waited in the source at the last batch",
			  say_count(p, rec_number(stream, STREAM_backlog), "row"));
	show_batch_time(p, stream);
	if (rec_text(stream, STREAM_interval).n && !rec_text(stream, STREAM_delay).n)
		page_note(p, TONE_PLAIN, "Trigger", "every %s, as the starts of its batches show",
			  say_ms(p, rec_number(stream, STREAM_interval)));
	else if (rec_text(stream, STREAM_interval).n)
		page_note(p, TONE_PLAIN, "Interval",
			  "%s; its last batch started %s after it was due",
			  say_ms(p, rec_number(stream, STREAM_interval)),
			  say_ms(p, rec_number(stream, STREAM_delay)));
	if (rec_text(stream, STREAM_stateRows).n)
		page_note(p, TONE_PLAIN, "State", "%s in %s at the end%s",
			  say_count(p, rec_number(stream, STREAM_stateRows), "row"),
			  say_bytes(p, rec_number(stream, STREAM_stateBytes)),
			  rec_text(stream, STREAM_watermarkLag).n
				  ? SAY(p, "; the watermark was %s behind",
					say_ms(p, rec_number(stream, STREAM_watermarkLag)))
				  : "");
	if (!str_is(rec_text(stream, STREAM_streamId), DSTREAM))
		show_ending(p, stream);
	EACH (it, s->stream_slices)
		if (str_eq(rec_text(*it, STREAMSLICE_streamId), rec_text(stream, STREAM_streamId)))
			PUSH(&p->arena, slices, *it);
	if (p->web)
		draw_stream(p, stream, slices);
	else
		show_course(p, slices);
}

void
show_streams(struct page *p, const struct subject *s, bool in_full)
{
	size_t most = in_full ? STREAMS_ON_A_PAGE : TOP_STREAMS;

	for (size_t i = 0; i < MIN(s->streams.n, most); i++)
		show_stream(p, s, s->streams.at[i]);
	if (s->streams.n > most)
		page_note(p, TONE_FAINT, NULL,
			  "and %s; rollup --by stream | csvfmt --kind stream lists them",
			  say_count(p, (double)(s->streams.n - most), "more stream"));
}
