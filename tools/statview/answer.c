#include "statview/answer.h"
#include <math.h>

enum { TOP_REPLANS = 2, TOP_SETTINGS = 12, MOST_NOTES = 200 };

/* Two runs over one input may read a little more or less of it, as by a retry or a sample. */
#define SAME_WORK 1.05

enum tone
tone_of_change(const struct subject *s, double more_ms)
{
	return more_ms > 0                           ? TONE_BAD
	       : more_ms < 0 && !after_is_unsound(s) ? TONE_GOOD
						     : TONE_PLAIN;
}

const char *
say_pace(struct page *p, const struct subject *s, struct before_and_after ms)
{
	if (after_is_unsound(s) && ms.after < ms.before - ms.before / 200)
		return SAY(p, "%s shorter, but may have stopped early",
			   page_percent(p, ms.before - ms.after, ms.before));
	if (ms.before <= 0 || ms.after <= 0 || fabs(ms.after - ms.before) < ms.before / 200)
		return "as fast";
	if (ms.after >= 2 * ms.before || ms.before >= 2 * ms.after)
		return SAY(p, "%.1f times as %s", fmax(ms.after / ms.before, ms.before / ms.after),
			   ms.after > ms.before ? "slow" : "fast");
	return SAY(p, "%s %s", page_percent(p, fabs(ms.after - ms.before), ms.before),
		   ms.after > ms.before ? "slower" : "faster");
}

static bool
differs(struct before_and_after v)
{
	return fmax(v.before, v.after) > SAME_WORK * fmin(v.before, v.after);
}

static const char *
say_amounts(struct page *p, struct before_and_after v, const char *noun, struct str unit)
{
	if (!differs(v))
		return SAY(p, "%sthe same %s (%s)", v.before == v.after ? "" : "about ", noun,
			   page_amount(p, v.after, unit));
	return SAY(p, "%s %s (%s, from %s)",
		   v.before > 0 ? 100 * v.after < v.before
					  ? "far fewer"
					  : SAY(p, "%.*f times the", v.after < v.before ? 2 : 1,
						v.after / v.before)
				: "more",
		   noun, page_amount(p, v.after, unit), page_amount(p, v.before, unit));
}

bool
show_work(struct page *p, struct before_and_after rows, struct before_and_after bytes,
	  bool by_batch)
{
	bool same = rows.before + rows.after > 0 ? !differs(rows) : !differs(bytes);

	if (rows.before + rows.after + bytes.before + bytes.after <= 0)
		page_note(
			p, TONE_PLAIN, "Work",
			"no task reports any input, so the log cannot tell whether it was the same");
	else
		page_note(p, same ? TONE_PLAIN : TONE_WARN, "Work", "%s: %s read %s%s%s",
			  !same            ? "not the same"
			  : differs(bytes) ? "as many rows, stored or read in another way"
					   : "the same",
			  by_batch ? "each batch" : "it",
			  rows.before + rows.after > 0 ? say_amounts(p, rows, "rows", COUNTED) : "",
			  rows.before + rows.after > 0 && bytes.before + bytes.after > 0 ? ", and "
											 : "",
			  bytes.before + bytes.after > 0 ? say_amounts(p, bytes, "bytes", BYTES)
							 : "");
	return same || (rows.before + rows.after > 0 ? rows.after < rows.before
						     : bytes.after < bytes.before);
}

static const char *
say_value(struct page *p, struct str value)
{
	return !value.n ? "(not set)"
	       : str_starts(value, "digest:")
		       ? SAY(p, "(a value with the %s)", page_field(p, value, 40))
		       : page_field(p, value, 100);
}

void
show_circumstances(struct page *p, const struct subject *s)
{
	size_t most = p->web ? MOST_NOTES : TOP_REPLANS;

	for (size_t i = 0; i < MIN(s->replans.n, most); i++) {
		struct str before = rec_text(s->replans.at[i], REPLAN_before),
			   after = rec_text(s->replans.at[i], REPLAN_after);

		page_note(p, TONE_PLAIN, i ? "" : "Plan", "%s %s%s%s%s%s",
			  say_query(p, rec_text(s->replans.at[i], REPLAN_afterId),
				    rec_text(s->replans.at[i], REPLAN_name)),
			  before.n ? "lost " : "", page_field(p, before, 200),
			  before.n && after.n ? ", and " : "", after.n ? "gained " : "",
			  page_field(p, after, 200));
	}
	if (s->replans.n > most)
		page_note(p, TONE_FAINT, "", "and %s changed",
			  say_count(p, (double)(s->replans.n - most), "more plan"));
	EACH (c, s->changes)
		if (str_is(rec_text(*c, CHANGE_level), "cluster"))
			page_note(p, TONE_PLAIN, "Cluster", "%s, from %.0f",
				  say_count(p, rec_number(*c, CHANGE_after),
					    str_is(rec_text(*c, CHANGE_metricName), "peakGpus")
						    ? "GPU"
						    : "core"),
				  rec_number(*c, CHANGE_before));
	most = p->web ? MOST_NOTES : TOP_SETTINGS;
	for (size_t i = 0; i < MIN(s->configs.n, most); i++) {
		const struct record *c = s->configs.at[i];

		page_note(p, TONE_PLAIN, i ? "" : "Settings", "%s: %s > %s%s%.*s",
			  page_field(p, rec_text(c, CONFIG_name), 200),
			  say_value(p, rec_text(c, CONFIG_before)),
			  say_value(p, rec_text(c, CONFIG_after)),
			  rec_text(c, CONFIG_sqlId).n ? ", first in query " : "",
			  FMT(rec_text(c, CONFIG_sqlId)));
	}
	if (s->configs.n > most)
		page_note(p, TONE_FAINT, "",
			  "and %zu more; evstat diff --records | csvfmt --kind config lists them",
			  s->configs.n - most);
}

void
show_breaches(struct page *p, const struct subject *s)
{
	page_heading(p, "Past the limits");
	EACH (b, s->breaches)
		page_note(p, TONE_BAD, "Breach", "%s",
			  page_field(p, rec_text(*b, BREACH_message), 400));
}

static struct before_and_after
values_of(const struct record *change)
{
	return (struct before_and_after){rec_number(change, CHANGE_before),
					 rec_number(change, CHANGE_after)};
}

const struct record *
change_at(const struct subject *s, const char *level, const char *metric, double direction)
{
	const struct record *best = NULL;

	EACH (c, s->changes) {
		if (!str_is(rec_text(*c, CHANGE_level), level) ||
		    (metric && !str_is(rec_text(*c, CHANGE_metricName), metric)))
			continue;
		if (direction == 0)
			return *c;
		if (rec_number(*c, CHANGE_change) * direction >
		    rec_number(best, CHANGE_change) * direction)
			best = *c;
	}
	return best;
}

static void
show_why(struct page *p, const struct subject *s, double change)
{
	static const char *const parts[] = {"startupTime", "workingTime", "waitingTime",
					    "driverTime", NULL};
	static const char *const words[] = {"at the start", "while tasks ran",
					    "in waits for a first task", "in the driver"};
	const struct record *part = change_at(s, "span", NULL, change),
			    *query = change_at(s, "sql", "wallTime", change),
			    *step = change_at(s, "operator", "ownTime", change);
	int place = part ? str_index(rec_text(part, CHANGE_metricName), parts) : -1;

	if (place < 0)
		return;
	page_note(p, TONE_PLAIN, "Why", "most of it is %s (%s)%s%s", words[place],
		  say_signed_ms(p, rec_number(part, CHANGE_change)),
		  query && place && fabs(rec_number(query, CHANGE_change)) >= fabs(change) / 10
			  ? SAY(p, "; the query that changed most is %s (%s)",
				say_query(p, rec_text(query, CHANGE_afterId),
					  rec_text(query, CHANGE_name)) +
					strlen("query "),
				say_signed_ms(p, rec_number(query, CHANGE_change)))
			  : "",
		  step && place == 1 ? SAY(p, "; the operator, %s (%s of task time)",
					   page_field(p, rec_text(step, CHANGE_name), 100),
					   say_signed_ms(p, rec_number(step, CHANGE_change)))
				     : "");
}

void
show_answer(struct page *p, const struct subject *s)
{
	const struct record *batch = change_at(s, "stream", "wallTime", 0),
			    *wall = change_at(s, "app", "wallTime", 0);
	const char *level = batch ? "stream" : "app";
	struct before_and_after ms = values_of(batch ? batch : wall);

	if (ms.before > 0 && ms.after > 0)
		page_note(p,
			  fabs(ms.after - ms.before) < ms.before / 20
				  ? TONE_PLAIN
				  : tone_of_change(s, ms.after - ms.before),
			  "Answer", "%s after is %s: %s, against %s",
			  batch ? SAY(p, "the median batch of %s",
				      say_stream(p, rec_text(batch, CHANGE_afterId),
						 rec_text(batch, CHANGE_name)))
				: "the run",
			  say_pace(p, s, ms), say_ms(p, ms.after), say_ms(p, ms.before));
	if (!batch)
		show_cost_of_runs(p, s);

	bool alike = show_work(p, values_of(change_at(s, level, "input_recordsRead", 0)),
			       values_of(change_at(s, level, "input_bytesRead", 0)), batch);
	if (fabs(ms.after - ms.before) >= ms.before / 100 &&
	    (ms.after > ms.before || !after_is_unsound(s)) &&
	    !show_largest_shift(p, s->shifts, ms.after - ms.before, "Why") && !batch)
		show_why(p, s, ms.after - ms.before);
	show_outcomes(p, s, alike && !batch);
}
