/* priorities.c - what to fix first among many jobs. */
#include "statview/jobs.h"

enum { TOP_PRIORITIES = 5 };

const char *
say_hours_lost(struct page *p, const struct record *r)
{
	return SAY(
		p, "%s core-hours%s", say_hours(p, rec_number(r, PRIORITY_coreTime)),
		rec_text(r, PRIORITY_gpuTime).n
			? SAY(p, " and %s GPU-hours", say_hours(p, rec_number(r, PRIORITY_gpuTime)))
			: "");
}

const char *
say_frequency(struct page *p, const struct record *r)
{
	if (rec_number(r, PRIORITY_ofRuns) == 1)
		return "in its one run";
	return SAY(p, "in %.0f of its %s%s", rec_number(r, PRIORITY_runs),
		   say_count(p, rec_number(r, PRIORITY_ofRuns), "run"),
		   rec_number(r, PRIORITY_cleanRuns) > 0
			   ? SAY(p, ", but not in the last %s",
				 say_count(p, rec_number(r, PRIORITY_cleanRuns), "run"))
			   : "");
}

void
show_priorities(struct page *p, const struct subjects *s)
{
	size_t count = 0, most = TOP_PRIORITIES;

	page_heading(
		p,
		"What to fix first, by the most that each cure would have saved over these runs");
	EACH (it, s->priorities) {
		if (!rec_text(*it, PRIORITY_job).n || count++ >= most)
			continue;
		page_note(p, TONE_WARN, page_field(p, rec_text(*it, PRIORITY_title), 40),
			  "%s: %s, %s. In %s, %s.", page_field(p, rec_text(*it, PRIORITY_job), 200),
			  say_hours_lost(p, *it), say_frequency(p, *it),
			  page_field(p, rec_text(*it, PRIORITY_run), 200),
			  page_field(p, rec_text(*it, PRIORITY_text), 600));
		page_note(p, TONE_PLAIN, "", "%s",
			  page_field(p, rec_text(*it, PRIORITY_advice), 600));
	}
	if (count > most)
		page_note(
			p, TONE_FAINT, NULL,
			"and %zu more; evstat trend --records | csvfmt --kind priority lists them",
			count - most);
	show_causes_across_jobs(p, s, most);
}

void
show_causes_across_jobs(struct page *p, const struct subjects *s, size_t most)
{
	struct table *t = NULL;

	page_heading(p, "The causes that cost most across all jobs");
	EACH (it, s->priorities) {
		if (s->trends.n < 2 || rec_text(*it, PRIORITY_job).n ||
		    (t && table_rows(t) == most))
			continue;
		t = t ? t
		      : PAGE_TABLE(p, {"cause", 0}, {"jobs", COLUMN_RIGHT}, {"runs", COLUMN_RIGHT},
				   {"cost", COLUMN_RIGHT}, {"its costliest run", COLUMN_ELASTIC});
		TABLE_ROW(p, t, cell_field(p, rec_text(*it, PRIORITY_rule)),
			  cell_if_known(p, *it, PRIORITY_jobs, COUNTED),
			  cell_if_known(p, *it, PRIORITY_runs, COUNTED),
			  cell_text(say_hours_lost(p, *it), TONE_PLAIN),
			  cell_run(p, s, rec_text(*it, PRIORITY_run)));
	}
}
