/* trends.c - stattrend's records in a terminal: what stands out, what wastes most, and each job's
 * runs. */
#include "statview/jobs.h"
#include "statview/parts.h"

enum { TOP_MARKED = 15, TOP_COMPARISONS = 3, LONGEST_USUAL_ID = 38 };

/* In a table the cause would be cut short. */
static void
note_marked(struct page *p, const struct record *run)
{
	page_note(p, tone_of(run), is_worse(run) ? "Worse" : "Better",
		  "%s, at %s, took %s: %s (%s)", page_field(p, rec_text(run, RUN_job), 200),
		  say_time(p, run, RUN_startTime), cell_measure(p, run, 0).text.p,
		  cell_verdict(p, run, true).text.p, page_field(p, rec_text(run, RUN_app), 200));
}

static void
show_marked(struct page *p, const struct subjects *s)
{
	size_t count = 0, worse = 0;

	page_heading(p, "Runs that are unlike the others, the latest first");
	EACH (run, s->runs) {
		if (!is_marked(*run) || count++ >= TOP_MARKED)
			continue;
		note_marked(p, *run);
		if (is_worse(*run))
			show_difference(p, s, *run, false);
		if (is_worse(*run) && rec_text(*run, RUN_usualRuns).n && worse++ < TOP_COMPARISONS)
			page_note(p, TONE_FAINT, "", "For what changed: %s",
				  say_comparison(p, s, *run));
	}
	if (count > TOP_MARKED)
		page_note(p, TONE_FAINT, NULL, "and %zu earlier ones", count - TOP_MARKED);
	if (!count)
		note_none_marked(p, s);
}

/* The sparklines, and under them the runs that they show. */
static void
show_job(struct page *p, const struct subjects *s, const struct recurring *job)
{
	size_t first = job->runs.n - MIN(job->runs.n, MOST_SPARKS);
	double names = rec_number(job->trend, TREND_names);

	page_heading(p, SAY(p, "%s: %s%s%s", page_field(p, rec_text(job->trend, TREND_job), 200),
			    say_count(p, (double)job->runs.n, "run"),
			    names > 1 ? SAY(p, " under %s", say_count(p, names, "name")) : "",
			    first ? SAY(p, ", of which the latest %d", MOST_SPARKS) : ""));
	if (job->runs.n > 1) {
		struct table *t = PAGE_TABLE(p, {"", 0}, {"", 0}, {"", 0});

		for (unsigned i = 0; i < SPARKED_MEASURES; i++) {
			struct cell spark = cell_spark(p, job, i);

			if (rec_text(job->trend, TREND_medianSpan + i).n)
				TABLE_ROW(p, t, cell_text(measure_titles[i], TONE_FAINT), spark,
					  cell_text(spark.text.p, TONE_FAINT));
		}
	}

	/* Ids differ at their ends, so other columns go before one is cut. */
	size_t longest = 0;

	EACH (run, job->runs)
		longest = MAX(longest, rec_text(*run, RUN_app).n);

	struct table *t = PAGE_TABLE(
		p, {"started", 0}, {"run", longest > LONGEST_USUAL_ID ? COLUMN_ELASTIC : 0},
		{"span", COLUMN_RIGHT}, {"task time", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"core time", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"input", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"verdict", COLUMN_ELASTIC});
	for (const struct record *const *run = job->runs.at + first;
	     run < job->runs.at + job->runs.n; run++)
		TABLE_ROW(p, t, cell_text(say_time(p, *run, RUN_startTime), TONE_PLAIN),
			  cell_run(p, s, rec_text(*run, RUN_app)), cell_measure(p, *run, 0),
			  cell_measure(p, *run, 1), cell_measure(p, *run, 2),
			  cell_measure(p, *run, 3), cell_verdict(p, *run, false));
}

static void
show_total(struct page *p, const char *label, double held, const char *use, double used)
{
	if (held > 0)
		page_note(p, TONE_PLAIN, label, "held for %s in all%s", say_ms(p, held),
			  used > 0 ? SAY(p, " and %s for %s", use, say_ms(p, used)) : "");
}

void
show_trends(struct page *p, struct subjects *s)
{
	struct jobs jobs = jobs_of(p, s);

	show_fleet_title(p, s, jobs);
	show_unread(p, s);
	if (!jobs.n)
		return;
	page_note(p, TONE_FAINT, NULL, WHAT_A_JOB_IS);
	show_total(p, "Cores", total_of_jobs(s, TREND_coreTimeHeld), "used",
		   total_of_jobs(s, TREND_coreTimeUsed));
	show_total(p, "GPUs", total_of_jobs(s, TREND_gpuTimeHeld), "reserved by tasks",
		   total_of_jobs(s, TREND_gpuTimeUsed));
	show_priorities(p, s);
	show_marked(p, s);
	show_rankings(p, jobs);
	EACH (job, jobs)
		show_job(p, s, job);
}
