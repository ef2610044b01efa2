/* mishaps.c - what failed in a comparison's runs, which is said before any figure. */
#include "statview/answer.h"

bool
after_is_unsound(const struct subject *s)
{
	EACH (m, s->mishaps)
		if (str_is(rec_text(*m, MISHAP_side), "after"))
			return true;
	return false;
}

double
runs_left_out(const struct subject *s, const char *side)
{
	double count = 0;

	EACH (m, s->mishaps)
		count += str_is(rec_text(*m, MISHAP_side), side) * rec_number(*m, MISHAP_leftOut);
	return count;
}

static const char *
say_mishap(struct page *p, const struct record *m, bool failed)
{
	struct str level = rec_text(m, MISHAP_level),
		   reason = rec_text(m, failed ? MISHAP_reason : MISHAP_problems);
	double others = rec_number(m, MISHAP_failures) - 1;

	if (!failed)
		return reason.n ? page_field(p, reason, 200)
				: "some of its records are filtered out";
	return SAY(p, "%s%s%s%s",
		   str_is(level, "app")
			   ? "the application failed"
			   : SAY(p, "%s %s failed",
				 str_is(level, "sql") ? "query" : page_field(p, level, 10),
				 page_field(p, rec_text(m, MISHAP_id), 40)),
		   others > 0 ? SAY(p, ", and %.0f more", others) : "", reason.n ? ": " : "",
		   page_field(p, reason, 200));
}

static void
show_side(struct page *p, const struct subject *s, const char *side, bool failed)
{
	const struct record *first = NULL;
	double count = 0, left_out = failed ? runs_left_out(s, side) : 0;

	EACH (m, s->mishaps) {
		if (!str_is(rec_text(*m, MISHAP_side), side) ||
		    (failed ? rec_number(*m, MISHAP_failures) == 0
			    : str_is(rec_text(*m, MISHAP_status), "complete")))
			continue;
		first = first && by_line(&first, m) < 0 ? first : *m;
		count++;
	}
	if (!first)
		return;

	double runs = rec_number(first, MISHAP_runs);
	const char *what = failed ? "had a failure" : "left a partial log";

	page_note(p, failed ? TONE_BAD : TONE_WARN, failed ? "Failed" : "Partial", "%s: %s",
		  runs > 1 ? SAY(p, "%.0f of the %.0f runs %s %s%s. In %s", count, runs, side, what,
				 left_out > 0 ? SAY(p, ", and the medians leave out %.0f", left_out)
					      : "",
				 page_field(p, rec_text(first, MISHAP_run), 80))
			   : SAY(p, "the run %s %s", side, what),
		  say_mishap(p, first, failed));
}

void
show_mishaps(struct page *p, const struct subject *s)
{
	show_side(p, s, "after", true);
	show_side(p, s, "before", true);
	show_side(p, s, "after", false);
	show_side(p, s, "before", false);
}

bool
has_failures(const struct subject *s, const char *side)
{
	EACH (m, s->mishaps)
		if (str_is(rec_text(*m, MISHAP_side), side) && rec_number(*m, MISHAP_failures) > 0)
			return true;
	return false;
}
