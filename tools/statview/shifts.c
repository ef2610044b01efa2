/* shifts.c - the branches of the time that changed, and what became of each finding. */
#include "statview/answer.h"
#include <math.h>

enum { WHAT_BYTES = 160, MOST_DEPTH = 8, TOP_OUTCOMES = 6 };

const struct record *
total_among(struct records shifts, const char *part)
{
	EACH (it, shifts)
		if (!rec_text(*it, SHIFT_parent).n && str_is(rec_text(*it, SHIFT_part), part))
			return *it;
	return NULL;
}

bool
is_under(const struct record *shift, const struct record *parent)
{
	return rec_text(shift, SHIFT_parent).n &&
	       str_eq(rec_text(shift, SHIFT_parent), rec_text(parent, SHIFT_id));
}

static struct str
letters_of(struct page *p, struct str text)
{
	char *letters = NEW_ARRAY(&p->arena, char, text.n + 1);
	size_t n = 0;

	for (size_t i = 0; i < text.n; i++)
		if (!is_digit(text.p[i]) && text.p[i] != ',')
			letters[n++] = text.p[i];
	return (struct str){letters, n};
}

/* Names and ids are those of the slower side. A stage or an operator that is otherwise on the other
 * is given too. */
const char *
say_branch(struct page *p, const struct record *shift, bool grew, bool with_numbers)
{
	struct str own = rec_text(shift, grew ? SHIFT_afterWhat : SHIFT_beforeWhat),
		   other = rec_text(shift, grew ? SHIFT_beforeWhat : SHIFT_afterWhat),
		   part = rec_text(shift, SHIFT_part);
	bool both = own.n && other.n &&
		    (str_is(part, "stage") && with_numbers
			     ? !str_eq(str_after(own, "("), str_after(other, "("))
			     : (str_is(part, "stage") || str_is(part, "operator")) &&
				       !str_eq(letters_of(p, own), letters_of(p, other)) &&
				       !str_has(own, arena_str(&p->arena, other).p) &&
				       !str_has(other, arena_str(&p->arena, own).p));

	return str_is(part, "rest") ? "the rest"
	       : both               ? SAY(p, "%s, %s %s", page_field(p, own, WHAT_BYTES),
                            grew ? "which was" : "now", page_field(p, other, WHAT_BYTES))
				    : page_field(p, own.n ? own : other, WHAT_BYTES);
}

bool
show_largest_shift(struct page *p, struct records shifts, double change, const char *label)
{
	const struct record *at = total_among(shifts, "span");
	double direction = change > 0 ? 1 : -1;
	const char *text = "";

	for (size_t depth = 0; at && depth < MOST_DEPTH; depth++) {
		const struct record *largest = NULL;

		EACH (it, shifts)
			if (is_under(*it, at) && !str_is(rec_text(*it, SHIFT_part), "rest") &&
			    direction * rec_number(*it, SHIFT_change) >
				    direction * rec_number(largest, SHIFT_change))
				largest = *it;
		if ((at = largest))
			text = SAY(p, "%s (%s%s)%s%s", say_branch(p, at, change > 0, false),
				   !rec_text(at, SHIFT_afterWhat).n    ? "gone, "
				   : !rec_text(at, SHIFT_beforeWhat).n ? "new, "
								       : "",
				   say_signed_ms(p, rec_number(at, SHIFT_change)),
				   *text ? ", in " : "", text);
	}
	if (*text)
		page_note(p, TONE_PLAIN, label, "what %s most is %s",
			  direction > 0 ? "grew" : "shrank", text);
	return *text;
}

static void
add_branches(struct page *p, const struct subject *s, struct table *t, const struct record *parent,
	     int depth)
{
	EACH (it, s->shifts) {
		if (!is_under(*it, parent) || depth == MOST_DEPTH)
			continue;

		bool rest = str_is(rec_text(*it, SHIFT_part), "rest");
		struct cell change = cell_text(
			say_signed_ms(p, rec_number(*it, SHIFT_change)),
			rest ? TONE_FAINT : tone_of_change(s, rec_number(*it, SHIFT_change)));

		TABLE_ROW(p, t, change,
			  cell_text(rest || !rec_text(*it, SHIFT_beforeWhat).n
					    ? ""
					    : say_ms(p, rec_number(*it, SHIFT_before)),
				    TONE_PLAIN),
			  cell_text(rest || !rec_text(*it, SHIFT_afterWhat).n
					    ? ""
					    : say_ms(p, rec_number(*it, SHIFT_after)),
				    TONE_PLAIN),
			  cell_text(SAY(p, "%.*s%s", 2 * depth, ". . . . . . . . ",
					say_branch(p, *it,
						   rec_number(total_among(s->shifts, "span"),
							      SHIFT_change) > 0,
						   true)),
				    rest ? TONE_FAINT : TONE_PLAIN));
		add_branches(p, s, t, *it, depth + 1);
	}
}

void
show_shifts(struct page *p, const struct subject *s)
{
	const struct record *span = total_among(s->shifts, "span");
	bool any = false;

	EACH (it, s->shifts)
		any |= span && is_under(*it, span);
	if (!any)
		return;
	page_heading(
		p,
		SAY(p, "The branches that add up to the change of %s, as the slower run names them",
		    say_signed_ms(p, rec_number(span, SHIFT_change))));
	add_branches(p, s,
		     PAGE_TABLE(p, {"change", COLUMN_RIGHT}, {"before", COLUMN_RIGHT},
				{"after", COLUMN_RIGHT}, {"", COLUMN_ELASTIC}),
		     span, 0);
}

static const char *
say_held(struct page *p, const struct record *shift, const char *unit)
{
	double before = rec_number(shift, SHIFT_before), after = rec_number(shift, SHIFT_after);

	return SAY(p, "%s %s, against %s%s", say_hours(p, after), unit, say_hours(p, before),
		   before > 0 && after >= 2 * before
			   ? SAY(p, " (%.1f times as many)", after / before)
		   : before > 0 && fabs(after - before) >= before / 200
			   ? SAY(p, " (%s %s)", page_percent(p, fabs(after - before), before),
				 after > before ? "more" : "less")
			   : "");
}

void
show_cost_of_runs(struct page *p, const struct subject *s)
{
	struct records shifts = s->shifts;
	const struct record *cores = total_among(shifts, "coreTimeHeld"),
			    *gpus = total_among(shifts, "gpuTimeHeld");

	if (cores)
		page_note(p, TONE_PLAIN, "Cost", "%s%s%s%s", say_held(p, cores, "core-hours"),
			  gpus ? "; " : "", gpus ? say_held(p, gpus, "GPU-hours") : "",
			  after_is_unsound(s) ? ", as far as the run after got" : "");
}

static const char *
say_price(struct page *p, const struct record *outcome, unsigned field)
{
	return say_priced_at(p, rec_number(outcome, field), rec_text(outcome, OUTCOME_basis),
			     rec_text(outcome, OUTCOME_costOf));
}

static bool
has_verdict(const struct record *outcome, const char *verdict)
{
	return str_is(rec_text(outcome, OUTCOME_verdict), verdict);
}

void
show_new_finding(struct page *p, const struct record *o, const char *label)
{
	if (has_verdict(o, "new"))
		page_note(p, TONE_BAD, label, "\"%s\" is new%s%s: %s",
			  page_field(p, rec_text(o, OUTCOME_title), 40),
			  rec_number(o, OUTCOME_after) > 0 ? ", and costs " : "",
			  rec_number(o, OUTCOME_after) > 0 ? say_price(p, o, OUTCOME_after) : "",
			  page_field(p, rec_text(o, OUTCOME_text), 300));
}

void
show_outcomes(struct page *p, const struct subject *s, bool of_like_work)
{
	const struct record *span = total_among(s->shifts, "span");
	double forecast_ms = 0, saved_ms = -rec_number(span, SHIFT_change);
	size_t shown = MIN(s->outcomes.n, TOP_OUTCOMES);
	bool bound = false;

	for (size_t i = 0; i < s->outcomes.n; i++) {
		const struct record *o = s->outcomes.at[i];
		const char *title = page_field(p, rec_text(o, OUTCOME_title), 40),
			   *label = i ? "" : "Findings";

		if (has_verdict(o, "gone") && str_is(rec_text(o, OUTCOME_costOf), "wall")) {
			forecast_ms += rec_number(o, OUTCOME_before);
			bound |= str_is(rec_text(o, OUTCOME_basis), "bound");
		}
		if (i >= shown)
			continue;
		if (has_verdict(o, "new"))
			show_new_finding(p, o, label);
		else if (has_verdict(o, "gone") && after_is_unsound(s))
			page_note(p, TONE_WARN, label,
				  "\"%s\" is not seen, but the run may have stopped before it",
				  title);
		else if (has_verdict(o, "gone"))
			page_note(p, TONE_GOOD, label, "\"%s\" is gone%s%s", title,
				  rec_number(o, OUTCOME_before) > 0 ? "; it was priced at " : "",
				  rec_number(o, OUTCOME_before) > 0
					  ? say_price(p, o, OUTCOME_before)
					  : "");
		else if (rec_text(o, OUTCOME_before).n && rec_text(o, OUTCOME_after).n)
			page_note(p, TONE_WARN, label, "\"%s\" remains%s", title,
				  rec_number(o, OUTCOME_before) + rec_number(o, OUTCOME_after) > 0
					  ? SAY(p, ", at %s, from %s",
						say_price(p, o, OUTCOME_after),
						say_ms(p, rec_number(o, OUTCOME_before)))
					  : "");
		else
			page_note(p, TONE_WARN, label,
				  "\"%s\" is in %s after, and was in %.0f before", title,
				  say_count(p, rec_number(o, OUTCOME_afterRuns), "run"),
				  rec_number(o, OUTCOME_beforeRuns));
	}
	if (shown < s->outcomes.n)
		page_note(p, TONE_FAINT, "",
			  "and %zu more; evstat diff --records | csvfmt --kind outcome lists them",
			  s->outcomes.n - shown);
	if (span && of_like_work && forecast_ms > 0 && !after_is_unsound(s))
		page_note(p, TONE_PLAIN, "Saving", "%s%s was forecast for what is gone, and %s",
			  bound ? "up to " : "", say_ms(p, forecast_ms),
			  saved_ms > 0 ? SAY(p, "%s came", say_ms(p, saved_ms)) : "none came");
}
