/* comparison.c - the page of a comparison: the verdict, the waterfall, the runs and the plans. */
#include "statview/answer.h"
#include "statview/web/web.h"
#include <math.h>

static const char *const sides[] = {"before", "after"};

static const struct record *
pair_of_runs(const struct subject *s)
{
	EACH (r, s->pairs)
		if (str_is(rec_text(*r, PAIR_level), "app"))
			return *r;
	return NULL;
}

/* The time that the verdict is about: a change record, or between sets a contrast. */
struct measure {
	const struct record *record;
	unsigned before;
	bool of_batches;
};

static struct measure
measure_of(struct page *p, const struct subject *s)
{
	const struct record *batch = change_at(s, "stream", "wallTime", 0),
			    *contrast = main_contrast(p, s);

	return contrast ? (struct measure){contrast, CONTRAST_before,
					   str_is(rec_text(contrast, CONTRAST_level), "stream")}
			: (struct measure){batch ? batch : change_at(s, "app", "wallTime", 0),
					   CHANGE_before, batch};
}

static void
show_verdict(struct page *p, const struct subject *s, struct measure m)
{
	struct before_and_after ms = {rec_number(m.record, m.before),
				      rec_number(m.record, m.before + 1)};
	bool sets = s->contrasts.n, timed = ms.before > 0 && ms.after > 0;
	struct card c = {.title = "Verdict", .amount = "No time to compare", ""};

	if (has_failures(s, "after"))
		c = (struct card){TONE_BAD, NULL, c.title,
				  sets ? "Some runs after had a failure"
				       : "The run after had a failure",
				  "Less time is then no gain."};
	else if (after_is_unsound(s))
		c = (struct card){TONE_WARN, NULL, c.title, "A log after is partial",
				  "Less time may be only less that was logged."};
	else if (timed && sets && !is_shown(m.record))
		c = (struct card){TONE_PLAIN, NULL, c.title,
				  rec_text(m.record, CONTRAST_runsNeeded).n ? "Too few runs to tell"
									    : "No change shown",
				  SAY(p, "By the medians after is %s, which may be noise.",
				      say_pace(p, s, ms))};
	else if (timed)
		c = (struct card){!sets && fabs(ms.after - ms.before) < ms.before / 20
					  ? TONE_PLAIN
					  : tone_of_change(s, ms.after - ms.before),
				  NULL, c.title,
				  strcmp(say_pace(p, s, ms), "as fast")
					  ? SAY(p, "After is %s", say_pace(p, s, ms))
					  : "No change in time",
				  sets           ? "That is beyond the noise."
				  : s->mishaps.n ? "The run before had a failure or a partial log."
						 : "One run on each side."};
	if (s->breaches.n) {
		c.tone = TONE_BAD;
		c.text = SAY(p, "%s %s broken.", c.text,
			     say_count(p, (double)s->breaches.n, "limit"));
	}
	page_card(p, BLOCK_TILE, c);
}

static void
show_sides(struct page *p, const struct subject *s, struct measure m)
{
	const struct record *runs = pair_of_runs(s);

	for (unsigned side = 0; m.record && side < COUNT(sides); side++)
		page_card(
			p, BLOCK_TILE,
			(struct card){
				has_failures(s, sides[side]) ? TONE_BAD : TONE_PLAIN, NULL,
				SAY(p, "%s%s", side ? "After" : "Before",
				    m.of_batches ? ", a batch" : ""),
				rec_text(m.record, m.before + side).n
					? say_ms(p, rec_number(m.record, m.before + side))
					: "Not known",
				s->contrasts.n
					? SAY(p, "The median of %s.",
					      say_count(p,
							rec_number(m.record,
								   CONTRAST_beforeRuns + side),
							"run"))
				: runs ? SAY(p, "%s, %s log%s",
					     page_field(p, rec_text(runs, PAIR_beforeId + side),
							200),
					     page_field(p, rec_text(runs, PAIR_beforeStatus + side),
							20),
					     has_failures(s, sides[side]) ? ", with a failure" : "")
				       : ""});
}

static void
draw_sets(struct page *p, const struct subject *s, struct measure m)
{
	page_heading(p, "Each run");
	draw_measurements(p, s, m.record, m.of_batches ? "The median batch" : "Wall time");
	EACH (c, s->contrasts)
		if (str_eq(rec_span(*c, CONTRAST_level, CONTRAST_id),
			   rec_span(m.record, CONTRAST_level, CONTRAST_id)) &&
		    str_is(rec_text(*c, CONTRAST_metricName), "duration") &&
		    !str_is(rec_text(*c, CONTRAST_statistic), "max") &&
		    !str_is(rec_text(*c, CONTRAST_statistic), "p95"))
			draw_measurements(p, s, *c, "Task time");
}

/* The records of one side of one plan follow each other. */
static void
show_plans(struct page *p, const struct subject *s)
{
	for (size_t first = 0, end = 0; first < s->counterparts.n; first = end) {
		const struct record *head = s->counterparts.at[first];
		const char *title =
			SAY(p, "%s: query %.*s",
			    str_is(rec_text(head, COUNTERPART_side), "after") ? "After" : "Before",
			    FMT(rec_text(head, COUNTERPART_sqlId)));

		while (end < s->counterparts.n &&
		       str_eq(rec_span(head, COUNTERPART_side, COUNTERPART_place),
			      rec_span(s->counterparts.at[end], COUNTERPART_side,
				       COUNTERPART_place)))
			end++;
		if (!first) {
			page_heading(p, "The plans of the paired queries whose time changed most");
			page_note(
				p, TONE_FAINT, NULL,
				"An operator that only one side has is marked gone or new.%s",
				s->contrasts.n
					? " Each side is drawn from the first of its runs that got furthest."
					: "");
		}
		page_mark(p, BLOCK_COLUMN, S(""));
		page_heading(p, title);
		draw_compared_plan(p, (struct records){s->counterparts.at + first, end - first},
				   title);
	}
}

void
show_diff_page(struct page *p, const struct subject *s)
{
	const struct record *runs = pair_of_runs(s);
	struct measure m = measure_of(p, s);
	bool sets = s->contrasts.n;

	page_mark(p, BLOCK_TITLE, sets ? title_of_sets(p, s) : S("Before and after"));
	if (runs && rec_text(runs, PAIR_name).n)
		page_mark(p, BLOCK_BYLINE, str_of(page_field(p, rec_text(runs, PAIR_name), 200)));
	if (runs &&
	    !str_is(rec_span(runs, PAIR_beforeStatus, PAIR_afterStatus), "complete\tcomplete"))
		page_mark(
			p, BLOCK_BANNER,
			S("A log here is not complete, so a change may be only in what was logged."));
	page_view(p, "overview", "Overview");
	show_verdict(p, s, m);
	show_sides(p, s, m);
	show_breaches(p, s);
	if (sets && m.record)
		draw_sets(p, s, m);
	if (has_shifts(p, s))
		draw_waterfall(p, s, "Before", "After", NULL);
	page_heading(p, "What changed");
	(sets ? show_overview_of_sets : show_overview)(p, s);
	page_view(p, "plans", "Plans");
	show_plans(p, s);
	if (sets)
		page_view(p, "medians", "Medians");
	(sets ? show_all_contrasts : show_changes)(p, s);
}
