#include "statview/jobs.h"
#include <inttypes.h>

enum { TOP_JOBS = 15 };

const char *const measure_titles[SPARKED_MEASURES] = {"span", "task time", "core time", "input"};

struct cell
cell_measure(struct page *p, const struct record *run, unsigned measure)
{
	return cell_if_known(p, run, RUN_span + measure,
			     RUN_span + measure == RUN_input_bytesRead ? BYTES : MS);
}

struct cell
cell_spark(struct page *p, const struct recurring *job, unsigned measure)
{
	struct spark *s = NEW(&p->arena, struct spark);
	const struct record *const *runs =
		job->runs.at + job->runs.n - (s->n = MIN(job->runs.n, MOST_SPARKS));
	double most = 1;

	for (size_t i = 0; i < s->n; i++)
		most = MAX(most, rec_number(runs[i], RUN_span + measure));
	for (size_t i = 0; i < s->n; i++) {
		s->heights[i] = rec_int(runs[i], RUN_span + measure) < 0
					? -1
					: rec_number(runs[i], RUN_span + measure) / most;
		s->tones[i] = tone_of(runs[i]);
	}
	return (struct cell){
		.text = arena_printf(
			&p->arena, "median %s",
			cell_if_known(p, job->trend, TREND_medianSpan + measure,
				      RUN_span + measure == RUN_input_bytesRead ? BYTES : MS)
				.text.p),
		.shape = SHAPE_SPARK,
		.has_key = true,
		.key = rec_number(job->trend, TREND_medianSpan + measure),
		.spark = s};
}

struct str
job_key(struct page *p, struct str job)
{
	return arena_printf(&p->arena, "%08" PRIx64, hash_str(job, 0) >> 32);
}

static int
by_latest(const void *left, const void *right)
{
	const struct record *a = *(const struct record *const *)left,
			    *b = *(const struct record *const *)right;
	int order = ORDER(rec_int(b, RUN_startTime), rec_int(a, RUN_startTime));

	return order ? order : by_line(left, right);
}

static int
by_priority(const void *left, const void *right)
{
	int order = ORDER(rec_int(*(const struct record *const *)left, PRIORITY_rank),
			  rec_int(*(const struct record *const *)right, PRIORITY_rank));

	return order ? order : by_line(left, right);
}

static int
by_field(const struct record *a, const struct record *b, unsigned field)
{
	return ORDER(rec_int(a, field), rec_int(b, field));
}

static int
by_number(const void *a, const void *b)
{
	return by_field(*(const struct record *const *)a, *(const struct record *const *)b,
			RUN_number);
}

static int
by_rank(const void *a, const void *b)
{
	return by_field(((const struct recurring *)a)->trend, ((const struct recurring *)b)->trend,
			TREND_rank);
}

static int
by_gpu_rank(const void *a, const void *b)
{
	return by_field(((const struct recurring *)a)->trend, ((const struct recurring *)b)->trend,
			TREND_gpuRank);
}

struct jobs
jobs_of(struct page *p, struct subjects *s)
{
	struct map runs_by_job = {0};
	struct jobs jobs = {0};

	SORT(s->runs, by_number);
	EACH (run, s->runs) {
		void **slot = map_at(&p->arena, &runs_by_job, rec_text(*run, RUN_job));
		struct records *runs = *slot = *slot ? *slot : NEW(&p->arena, struct records);

		PUSH(&p->arena, *runs, *run);
	}
	EACH (trend, s->trends) {
		const struct records *runs = map_get(&runs_by_job, rec_text(*trend, TREND_job));

		if (runs)
			PUSH(&p->arena, jobs, ((struct recurring){*trend, *runs}));
	}
	SORT(jobs, by_rank);
	SORT(s->runs, by_latest);
	SORT(s->priorities, by_priority);
	return jobs;
}

double
total_of_jobs(const struct subjects *s, unsigned field)
{
	double total = 0;

	EACH (trend, s->trends)
		total += rec_number(*trend, field);
	return total;
}

static void
show_ranking(struct page *p, struct jobs jobs, bool gpus)
{
	unsigned idle = gpus ? TREND_gpuTimeIdle : TREND_idleCoreTime, held = idle - 1;
	struct table *t = NULL;

	page_heading(p, gpus ? "Jobs by the time that their GPUs were held while no task ran"
			     : "Jobs by idle core time, over all their runs");
	EACH (job, jobs) {
		if ((gpus && !rec_text(job->trend, idle).n) ||
		    (!p->web && t && table_rows(t) == TOP_JOBS))
			continue;
		if (!t) {
			t = PAGE_TABLE(p, {"job", COLUMN_ELASTIC}, {"runs", COLUMN_RIGHT},
				       {"idle", COLUMN_RIGHT}, {"of the time held", 0},
				       {"latest run", COLUMN_ELASTIC | COLUMN_OPTIONAL});
			for (size_t i = 0; p->web && i < SPARKED_MEASURES; i++)
				table_column(p, t, measure_titles[i], i ? COLUMN_OPTIONAL : 0);
		}
		t->role = ROLE_JOBS;
		t->elsewhere = "what evstat trend --records writes";
		if (!table_has_room(t))
			continue;
		TABLE_ROW(p, t, cell_field(p, rec_text(job->trend, TREND_job)),
			  cell_amount(p, (double)job->runs.n, COUNTED),
			  cell_if_known(p, job->trend, idle, MS),
			  rec_text(job->trend, idle).n ? cell_share(p, rec_number(job->trend, idle),
								    rec_number(job->trend, held))
						       : cell_text("not known", TONE_FAINT),
			  cell_verdict(p, job->runs.at[job->runs.n - 1], false),
			  cell_spark(p, job, 0), cell_spark(p, job, 1), cell_spark(p, job, 2),
			  cell_spark(p, job, 3));
		PUSH(&p->arena, t->links,
		     ((struct row_links){job_key(p, rec_text(job->trend, TREND_job))}));
	}
}

void
show_rankings(struct page *p, struct jobs jobs)
{
	SORT(jobs, by_gpu_rank);
	show_ranking(p, jobs, true);
	SORT(jobs, by_rank);
	show_ranking(p, jobs, false);
}

void
note_none_marked(struct page *p, const struct subjects *s)
{
	size_t judged = 0;

	EACH (run, s->runs)
		judged += rec_text(*run, RUN_median).n > 0;
	if (judged)
		page_note(p, TONE_GOOD, NULL, "None, of the %s that could be judged.",
			  say_count(p, (double)judged, "run"));
	else
		page_note(p, TONE_WARN, NULL,
			  "Too few to judge: a run needs three others of its job.");
}

void
show_fleet_title(struct page *p, const struct subjects *s, struct jobs jobs)
{
	page_mark(p, BLOCK_TITLE,
		  arena_printf(&p->arena, "%s of %s", say_count(p, (double)s->runs.n, "run"),
			       say_count(p, (double)jobs.n, "job")));
}
