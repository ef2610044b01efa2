/* fleet.c - the page of many runs: what to fix first, each job's history, and why a run was worse.
 */
#include "statview/jobs.h"
#include "statview/parts.h"
#include "statview/web/web.h"

enum { MOST_PRIORITIES = 30, FIRST_HISTORIES = 3 };

static const char *
link_to_job(struct page *p, struct str job)
{
	return link_to(p, "job", job_key(p, job));
}

static const char *
link_to_why(struct page *p, const struct record *run)
{
	return is_worse(run) ? link_to(p, "why", str_of(page_field(p, rec_text(run, RUN_app), 200)))
			     : NULL;
}

static void
show_totals(struct page *p, const struct subjects *s)
{
	double cores = total_of_jobs(s, TREND_coreTimeHeld),
	       gpus = total_of_jobs(s, TREND_gpuTimeHeld), worse = 0, judged = 0, failed = 0;

	EACH (run, s->runs) {
		worse += is_worse(*run);
		judged += rec_text(*run, RUN_median).n > 0;
		failed += rec_number(*run, RUN_failedJobs) > 0;
	}
	struct card unusual = {
		worse > 0 ? TONE_BAD : TONE_PLAIN, .title = "Worse than usual",
		say_count(p, worse, "run"),
		SAY(p, "Of the %s that could be judged.", page_amount(p, judged, COUNTED))};

	links_add(p, &unusual.links, "See them", worse > 0 ? "#view=unusual" : NULL);
	page_card(p, BLOCK_TILE, unusual);
	page_card(p, BLOCK_TILE,
		  (struct card){failed > 0 ? TONE_WARN : TONE_PLAIN,
				.title = "With a failed Spark job", say_count(p, failed, "run"),
				SAY(p, "Of all %s.", page_amount(p, (double)s->runs.n, COUNTED))});
	show_held(p, "core", cores,
		  SAY(p, "%s of them idle.",
		      page_percent(p, total_of_jobs(s, TREND_idleCoreTime), cores)));
	show_held(p, "GPU", gpus,
		  SAY(p, "%s of them with no task.",
		      page_percent(p, total_of_jobs(s, TREND_gpuTimeIdle), gpus)));
}

static void
show_priority_cards(struct page *p, const struct subjects *s)
{
	size_t count = 0;

	page_heading(p, "What to fix first, by what each cure would have saved and how often");
	EACH (it, s->priorities) {
		const struct record *r = *it;
		struct str job = rec_text(r, PRIORITY_job);

		if (!job.n || count++ >= MOST_PRIORITIES)
			continue;

		struct card *c = page_card(
			p, BLOCK_CARD,
			(struct card){TONE_WARN, NULL,
				      SAY(p, "%s: %s",
					  page_field(p, rec_text(r, PRIORITY_title), 40),
					  page_field(p, job, 200)),
				      say_hours_lost(p, r),
				      SAY(p, "Seen %s. In %s, %s.", say_frequency(p, r),
					  page_field(p, rec_text(r, PRIORITY_run), 200),
					  page_field(p, rec_text(r, PRIORITY_text), 600)),
				      page_field(p, rec_text(r, PRIORITY_advice), 600),
				      page_field(p, rec_text(r, PRIORITY_settings), 600)});
		links_add(p, &c->links, "The finding in that run",
			  link_with(p, link_to_run(p, s, rec_text(r, PRIORITY_run)), "finding",
				    rec_text(r, PRIORITY_rule)));
		links_add(p, &c->links, "The job's history", link_to_job(p, job));
	}
	if (count > MOST_PRIORITIES)
		page_note(
			p, TONE_FAINT, NULL,
			"and %zu more; evstat trend --records | csvfmt --kind priority lists them",
			count - MOST_PRIORITIES);
	if (!count)
		page_note(p, TONE_PLAIN, NULL,
			  "No run has a finding whose cure would have saved core time.");
}

/* The script takes its points from the table of runs. */
static void
draw_history(struct page *p, const struct recurring *job)
{
	struct table *t = PICTURE(p, "history", "job");

	picture_option(
		p, t, "title",
		SAY(p, "The runs of %s", page_field(p, rec_text(job->trend, TREND_job), 200)));
	TABLE_ROW(p, t, (struct cell){job_key(p, rec_text(job->trend, TREND_job))});
}

/* A job whose latest run was worse comes before one that only costs much. */
static double
weight_of(const struct recurring *job)
{
	return (1 + rec_number(job->trend, TREND_coreTimeHeld)) *
	       (is_worse(job->runs.at[job->runs.n - 1]) ? 1e12 : 1);
}

static int
by_weight(const void *left, const void *right)
{
	const struct recurring *a = left, *b = right;

	return weight_of(a) != weight_of(b) ? ORDER(weight_of(b), weight_of(a))
					    : by_line(&a->trend, &b->trend);
}

static void
show_first_histories(struct page *p, struct jobs jobs)
{
	size_t count = 0;

	EACH (job, jobs) {
		const struct record *last = job->runs.at[job->runs.n - 1];
		struct links links = {0};

		if (job->runs.n < 2 || count++ >= FIRST_HISTORIES)
			continue;
		page_heading(p, page_field(p, rec_text(job->trend, TREND_job), 200));
		draw_history(p, job);
		links_add(p, &links, SAY(p, "Its %s", say_count(p, (double)job->runs.n, "run")),
			  link_to_job(p, rec_text(job->trend, TREND_job)));
		links_add(p, &links, "Why the latest was worse", link_to_why(p, last));
		page_card(p, BLOCK_CARD, (struct card){.links = links});
	}
}

static struct cell
cell_started(struct page *p, const struct record *run)
{
	return (struct cell){str_of(say_time(p, run, RUN_startTime)),
			     .has_key = rec_text(run, RUN_startTime).n,
			     .key = rec_number(run, RUN_startTime)};
}

static struct cell
cell_linked_verdict(struct page *p, const struct record *run)
{
	struct cell c = cell_verdict(p, run, true);

	c.href = link_to_why(p, run);
	return c;
}

static struct cell
cell_job(struct page *p, const struct record *run, unsigned field)
{
	return cell_link(page_field(p, rec_text(run, field), 120),
			 link_to_job(p, rec_text(run, RUN_job)));
}

static void
show_marked(struct page *p, const struct subjects *s)
{
	struct table *t = NULL;

	page_heading(p, "Runs that are unlike the others, the latest first");
	EACH (run, s->runs) {
		if (!is_marked(*run))
			continue;
		t = t ? t
		      : PAGE_TABLE(p, {"started", 0}, {"job", COLUMN_ELASTIC | COLUMN_OPTIONAL},
				   {"run", COLUMN_ELASTIC},
				   {"span", COLUMN_RIGHT | COLUMN_OPTIONAL},
				   {"against their median", COLUMN_ELASTIC});
		t->elsewhere = "what evstat trend --records writes";
		if (table_has_room(t))
			TABLE_ROW(p, t, cell_started(p, *run), cell_job(p, *run, RUN_job),
				  cell_run(p, s, rec_text(*run, RUN_app)), cell_measure(p, *run, 0),
				  cell_linked_verdict(p, *run));
	}
	if (!t)
		note_none_marked(p, s);
}

static struct cell
cell_finding(struct page *p, const struct record *run)
{
	struct cell c = cell_if_known(p, run, RUN_costTime, MS);

	if (c.has_key)
		c.text = arena_printf(&p->arena, "%s, %.*s",
				      page_field(p, rec_text(run, RUN_rule), 40), FMT(c.text));
	return c;
}

static void
show_all_runs(struct page *p, const struct subjects *s)
{
	page_heading(p, "Runs, the latest first");

	struct table *t = PAGE_TABLE(p, {"started", 0}, {"name", COLUMN_ELASTIC | COLUMN_OPTIONAL},
				     {"run", COLUMN_ELASTIC}, {measure_titles[0], COLUMN_RIGHT},
				     {measure_titles[1], COLUMN_RIGHT | COLUMN_OPTIONAL},
				     {measure_titles[2], COLUMN_RIGHT | COLUMN_OPTIONAL},
				     {"idle cores", COLUMN_RIGHT | COLUMN_OPTIONAL},
				     {measure_titles[3], COLUMN_RIGHT | COLUMN_OPTIONAL},
				     {"verdict", COLUMN_ELASTIC},
				     {"costliest finding", COLUMN_ELASTIC | COLUMN_OPTIONAL});

	t->role = ROLE_RUNS;
	t->elsewhere = "applications.csv";
	EACH (run, s->runs) {
		if (!table_has_room(t))
			continue;
		TABLE_ROW(p, t, cell_started(p, *run), cell_job(p, *run, RUN_name),
			  cell_run(p, s, rec_text(*run, RUN_app)), cell_measure(p, *run, 0),
			  cell_measure(p, *run, 1), cell_measure(p, *run, 2),
			  cell_if_known(p, *run, RUN_idleCoreTime, MS), cell_measure(p, *run, 3),
			  cell_linked_verdict(p, *run), cell_finding(p, *run));
		PUSH(&p->arena, t->links,
		     ((struct row_links){job_key(p, rec_text(*run, RUN_job))}));
	}
}

static void
show_why_panel(struct page *p, const struct subjects *s, const struct record *run)
{
	const struct subject *difference = map_get(&s->differences, rec_text(run, RUN_app));
	const char *page = link_to_run(p, s, rec_text(run, RUN_app));
	struct str measure = rec_text(run, RUN_measure);
	struct links links = {0};

	page_mark(p, BLOCK_PANEL, str_of(link_to_why(p, run)));
	page_heading(p, SAY(p, "Why %s stands out", page_field(p, rec_text(run, RUN_app), 200)));
	page_note(p, TONE_BAD, "Answer", "%s, at %s: %s",
		  page_field(p, rec_text(run, RUN_job), 200), say_time(p, run, RUN_startTime),
		  cell_verdict(p, run, true).text.p);
	page_note(p, TONE_PLAIN, "Against", "a median %s of %s, in %s",
		  str_is(measure, "taskTime")       ? "task time"
		  : str_is(measure, "coreTimeHeld") ? "core time"
						    : "wall time",
		  say_ms(p, rec_number(run, RUN_median)),
		  say_count(p, rec_number(run, RUN_comparedRuns), "other run"));
	show_difference(p, s, run, true);
	if (rec_text(run, RUN_text).n)
		page_note(p, TONE_PLAIN, "Finding", "%s: %s",
			  say_ms(p, rec_number(run, RUN_costTime)),
			  page_field(p, rec_text(run, RUN_text), 600));
	links_add(p, &links, "The run's page", page);
	links_add(p, &links, "That finding and its cure",
		  rec_text(run, RUN_text).n ? link_with(p, page, "finding", rec_text(run, RUN_rule))
					    : NULL);
	links_add(p, &links, "The job's history", link_to_job(p, rec_text(run, RUN_job)));
	page_card(p, BLOCK_CARD, (struct card){.links = links});
	if (difference)
		draw_waterfall(p, difference, "Its latest usual runs", "This run", page);
	if (rec_text(run, RUN_usualRuns).n)
		page_note(p, TONE_FAINT, NULL, "For the plans and the settings too, run%s: %s",
			  s->indexed || !s->reports.n ? " in this folder" : "",
			  say_comparison(p, s, run));
}

static void
show_panels(struct page *p, const struct subjects *s, struct jobs jobs)
{
	const struct record *const *run = s->runs.at;

	/* Where room is short the last are left out, so the two sorts take turns. */
	for (size_t i = 0; i < (size_t)2 * MOST_PANELS; i++) {
		while (run < END_OF(s->runs) && !is_worse(*run))
			run++;
		if (run < END_OF(s->runs))
			show_why_panel(p, s, *run++);
		if (i >= jobs.n)
			continue;
		page_mark(p, BLOCK_PANEL,
			  str_of(link_to_job(p, rec_text(jobs.at[i].trend, TREND_job))));
		page_heading(p, SAY(p, "%s: %s",
				    page_field(p, rec_text(jobs.at[i].trend, TREND_job), 200),
				    say_count(p, (double)jobs.at[i].runs.n, "run")));
		draw_history(p, &jobs.at[i]);
	}
}

void
show_fleet_page(struct page *p, struct subjects *s)
{
	struct jobs jobs = jobs_of(p, s);

	show_fleet_title(p, s, jobs);
	page_mark(p, BLOCK_BYLINE, S(WHAT_A_JOB_IS));
	page_view(p, "overview", "Overview");
	show_unread(p, s);
	if (!jobs.n)
		return;
	show_totals(p, s);
	page_mark(p, BLOCK_COLUMN, S(""));
	show_priority_cards(p, s);
	page_mark(p, BLOCK_COLUMN, S(""));
	SORT(jobs, by_weight);
	show_first_histories(p, jobs);
	show_causes_across_jobs(p, s, MOST_PRIORITIES);
	page_view(p, "unusual", "Unusual runs");
	show_marked(p, s);
	page_view(p, "jobs", "Jobs");
	show_rankings(p, jobs);
	page_view(p, "runs", "Runs");
	show_all_runs(p, s);
	SORT(jobs, by_weight);
	show_panels(p, s, jobs);
}
