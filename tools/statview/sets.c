/* sets.c - many runs against many: each median with its spread, and what changed beyond the noise.
 */
#include "statview/answer.h"
#include <math.h>

enum { TOP_CONTRASTS = 8 };

bool
is_shown(const struct record *c)
{
	return str_is(rec_text(c, CONTRAST_verdict), "more") ||
	       str_is(rec_text(c, CONTRAST_verdict), "less");
}

static struct before_and_after
medians_of(const struct record *c)
{
	return (struct before_and_after){rec_number(c, CONTRAST_before),
					 rec_number(c, CONTRAST_after)};
}

static double
size_of(const struct record *c)
{
	return fabs(medians_of(c).after - medians_of(c).before);
}

static int
by_weight(const void *left, const void *right)
{
	const struct record *a = *(const struct record *const *)left,
			    *b = *(const struct record *const *)right;

	return is_shown(a) != is_shown(b) ? ORDER(is_shown(b), is_shown(a))
	       : size_of(a) != size_of(b) ? ORDER(size_of(b), size_of(a))
					  : by_line(left, right);
}

static struct records
contrasts_at(struct page *p, const struct subject *s, const char *level, const char *metric)
{
	struct records found = {0};

	EACH (c, s->contrasts)
		if (str_is(rec_text(*c, CONTRAST_level), level) &&
		    (!metric || str_is(rec_text(*c, CONTRAST_metricName), metric)))
			PUSH(&p->arena, found, *c);
	if (metric || strcmp(level, "app") != 0)
		SORT(found, by_weight);
	return found;
}

static const struct record *
weightiest(struct page *p, const struct subject *s, const char *level, const char *metric)
{
	struct records found = contrasts_at(p, s, level, metric);

	return found.n ? found.at[0] : NULL;
}

static struct cell
cell_median(struct page *p, const struct record *c, unsigned side)
{
	struct cell cell = cell_if_known(p, c, CONTRAST_before + side, rec_text(c, CONTRAST_unit));

	if (cell.key > 0 && rec_number(c, CONTRAST_beforeRuns + side) > 1)
		cell.text = arena_printf(
			&p->arena, "%.*s +-%s", FMT(cell.text),
			page_percent(p, rec_number(c, CONTRAST_beforeSpread + side), cell.key));
	return cell;
}

static struct cell
cell_verdict(struct page *p, const struct subject *s, const struct record *c)
{
	struct str verdict = rec_text(c, CONTRAST_verdict);
	bool timed = str_is(rec_text(c, CONTRAST_unit), "ms"), more = str_is(verdict, "more");

	if (is_shown(c))
		return cell_text(!timed                ? page_field(p, verdict, 10)
				 : more                ? "slower"
				 : after_is_unsound(s) ? "shorter"
						       : "faster",
				 !timed ? TONE_WARN : tone_of_change(s, more ? 1 : -1));
	if (str_is(verdict, "tooFew"))
		return cell_text(
			SAY(p, "needs %.*s runs a side", FMT(rec_text(c, CONTRAST_runsNeeded))),
			TONE_FAINT);
	return str_is(verdict, "notShown") ? cell_text("no change shown", TONE_FAINT)
					   : cell_text(page_field(p, verdict, 10), TONE_WARN);
}

static void
show_contrasts(struct page *p, const struct subject *s, const char *level, const char *heading,
	       size_t most)
{
	struct records all = contrasts_at(p, s, level, NULL);
	bool of_run = !strcmp(level, "app");

	if (!all.n)
		return;
	page_heading(p, heading);

	struct table *t = PAGE_TABLE(p, {of_run ? "metric" : "name", COLUMN_ELASTIC},
				     {"before", COLUMN_RIGHT}, {"after", COLUMN_RIGHT},
				     {"change", COLUMN_RIGHT},
				     {"p", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"verdict", 0});
	t->elsewhere = "what evstat diff --records writes";
	for (size_t i = 0; i < MIN(all.n, most) && table_has_room(t); i++) {
		const struct record *c = all.at[i];
		struct str metric = rec_text(c, CONTRAST_metricName);
		struct cell change =
			cell_text(rec_text(c, CONTRAST_percent).n
					  ? SAY(p, "%+.1f%%", rec_number(c, CONTRAST_percent))
					  : "",
				  TONE_PLAIN);

		change.has_key = change.text.n;
		change.key = rec_number(c, CONTRAST_percent);
		TABLE_ROW(
			p, t,
			cell_text(
				of_run ? page_field(p, metric, 200)
				       : SAY(p, "%s%s%s",
					     page_field(p,
							rec_text(c, rec_text(c, CONTRAST_name).n
									    ? CONTRAST_name
									    : CONTRAST_id),
							200),
					     str_is(metric, "wallTime") || str_is(metric, "ownTime")
						     ? ""
						     : ": ",
					     str_is(metric, "wallTime") || str_is(metric, "ownTime")
						     ? ""
						     : page_field(p, metric, 80)),
				TONE_PLAIN),
			cell_median(p, c, 0), cell_median(p, c, 1), change,
			cell_text(rec_text(c, CONTRAST_p).n
					  ? SAY(p, "%.4f", rec_number(c, CONTRAST_p))
					  : "",
				  TONE_FAINT),
			cell_verdict(p, s, c));
	}
	if (all.n > most)
		page_note(p, TONE_FAINT, NULL,
			  "and %zu more; evstat diff --records | csvfmt lists them all",
			  all.n - most);
}

static void
show_answer_of_sets(struct page *p, const struct subject *s, const struct record *wall,
		    const char *what)
{
	struct before_and_after ms = medians_of(wall);
	const struct record *query = weightiest(p, s, "sql", "wallTime"),
			    *step = weightiest(p, s, "operator", NULL);
	const char *medians =
		SAY(p, "a median of %s, against %s", say_ms(p, ms.after), say_ms(p, ms.before));

	if (rec_number(wall, CONTRAST_beforeRuns) == 0 ||
	    rec_number(wall, CONTRAST_afterRuns) == 0) {
		page_note(p, TONE_BAD, "Answer", "no run %s has a time that can be compared",
			  rec_number(wall, CONTRAST_afterRuns) > 0 ? "before" : "after");
		return;
	}
	if (is_shown(wall))
		page_note(p, tone_of_change(s, ms.after - ms.before), "Answer",
			  "%s after are %s, beyond the noise: %s", what, say_pace(p, s, ms),
			  medians);
	else if (rec_text(wall, CONTRAST_runsNeeded).n)
		page_note(
			p, TONE_WARN, "Answer",
			"%s after are %s, with %s; but it takes %.*s runs on each side to tell that from noise",
			what, say_pace(p, s, ms), medians,
			FMT(rec_text(wall, CONTRAST_runsNeeded)));
	else
		page_note(p, TONE_PLAIN, "Answer", "no change shown in the time of %s: %s", what,
			  medians);
	bool by_batch = !str_is(rec_text(wall, CONTRAST_level), "app");
	if (!by_batch)
		show_cost_of_runs(p, s);

	bool alike = show_work(
		p,
		medians_of(weightiest(p, s, page_field(p, rec_text(wall, CONTRAST_level), 10),
				      "input_recordsRead")),
		medians_of(weightiest(p, s, page_field(p, rec_text(wall, CONTRAST_level), 10),
				      "input_bytesRead")),
		by_batch);
	if (query && (is_shown(query) ||
		      (rec_text(query, CONTRAST_runsNeeded).n && size_of(query) >= ms.before / 20)))
		page_note(
			p, TONE_PLAIN, "Why", "%s is %s%s",
			say_query(p, rec_text(query, CONTRAST_id), rec_text(query, CONTRAST_name)),
			say_pace(p, s, medians_of(query)),
			step && (is_shown(step) || !is_shown(query))
				? SAY(p, "; the operator that changed most is %s",
				      page_field(p, rec_text(step, CONTRAST_name), 100))
				: "");
	show_outcomes(p, s, alike && !by_batch);
}

const struct record *
main_contrast(struct page *p, const struct subject *s)
{
	const struct record *batch = weightiest(p, s, "stream", "wallTime");

	return batch ? batch : weightiest(p, s, "app", "wallTime");
}

struct str
title_of_sets(struct page *p, const struct subject *s)
{
	const struct record *wall = weightiest(p, s, "app", "wallTime");

	return arena_printf(
		&p->arena, "%s before, and %.0f after",
		say_count(p, rec_number(wall, CONTRAST_beforeRuns) + runs_left_out(s, "before"),
			  "run"),
		rec_number(wall, CONTRAST_afterRuns) + runs_left_out(s, "after"));
}

void
show_overview_of_sets(struct page *p, const struct subject *s)
{
	const struct record *c = main_contrast(p, s);

	show_mishaps(p, s);
	if (c)
		show_answer_of_sets(p, s, c,
				    str_is(rec_text(c, CONTRAST_level), "stream") ? "the batches"
										  : "the runs");
	show_circumstances(p, s);
}

bool
has_shifts(struct page *p, const struct subject *s)
{
	const struct record *wall = weightiest(p, s, "app", "wallTime");

	return !wall || !str_is(rec_text(wall, CONTRAST_verdict), "notShown");
}

void
show_all_contrasts(struct page *p, const struct subject *s)
{
	size_t most = p->web ? SIZE_MAX : TOP_CONTRASTS;

	show_contrasts(p, s, "app", "The run (each a median, with the median distance from it)",
		       SIZE_MAX);
	show_contrasts(p, s, "stream", "Streams, in each batch", most);
	show_contrasts(p, s, "sql", "Queries", most);
	show_contrasts(p, s, "operator", "Operators, by their own time", most);
}
