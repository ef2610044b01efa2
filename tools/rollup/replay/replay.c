#include "rollup/replay/replay.h"
#include <math.h>

/* The most by which the scheduler is taken to lengthen a task, unless that is a twentieth of it. */
#define MOST_OVERHEAD_MS 25.0

/* By how much the replay may miss the true span, for there to be a forecast at all. */
#define FAR 0.25

enum { MOST_POOLS = 64 };

static void
list_runs(struct replay *r)
{
	const struct app *app = r->app;

	r->first_run = NEW_ARRAY(r->arena, size_t, app->stages.all.n + 1);
	EACH (stage, app->stages.all) {
		EACH (a, (*stage)->attempts) {
			struct interval busy = {time_in_span(app, a->busy.extent.start),
						time_in_span(app, a->busy.extent.end)};

			if (!a->busy.timed)
				continue;
			/* What a task does after its stage has ended keeps nobody waiting. */
			busy.end =
				a->end == NONE ? busy.end : MAX(MIN(busy.end, a->end), busy.start);
			PUSH(r->arena, r->runs,
			     ((struct stage_run){
				     *stage, .stage_place = (*stage)->place, .attempt = a,
				     .busy = busy,
				     .life = {a->start == NONE ? busy.start
							       : MIN(time_in_span(app, a->start),
								     busy.start),
					      MAX(time_in_span(app, a->end), busy.end)}}));
		}
		r->first_run[(*stage)->place + 1] = r->runs.n;
	}
}

/* An attempt runs for the first job that needed it at the time, and in that job's pool. */
static void
find_jobs(struct replay *r)
{
	bool fair = !strcasecmp(arena_str(r->arena, setting_of(r->app, "spark.scheduler.mode")).p,
				"FAIR");
	VEC(struct str) pools = {0};

	PUSH(r->arena, pools, S(""));
	EACH (it, r->app->jobs.all) {
		const struct group *job = *it;
		struct interval life = life_in_span(job);
		size_t pool = 0;

		while (fair && !str_is(job->pool, "default") && pool < pools.n &&
		       !str_eq(pools.at[pool], job->pool))
			pool++;
		if (pool == pools.n && pool < MOST_POOLS)
			PUSH(r->arena, pools, job->pool);
		EACH (stage, job->stages) {
			for (size_t i = r->first_run[(*stage)->place];
			     job->start != NONE && i < r->first_run[(*stage)->place + 1]; i++) {
				struct stage_run *run = &r->runs.at[i];

				if (run->job || run->life.start < life.start ||
				    run->life.start > life.end)
					continue;
				run->job = job;
				run->pool = pool % MOST_POOLS;
				run->life.end = MAX(MIN(run->life.end, life.end), run->busy.start);
				run->busy.end = MIN(run->busy.end, run->life.end);
				/* After its last task, it only waited to be given up. */
				if (job->status == STATUS_FAILED)
					run->life.end = run->busy.end;
			}
		}
	}
}

static int
by_first_launch(const void *left, const void *right)
{
	const struct stage_run *a = *(struct stage_run *const *)left,
			       *b = *(struct stage_run *const *)right;

	return a->busy.start != b->busy.start ? ORDER(a->busy.start, b->busy.start) : ORDER(a, b);
}

static void
find_company(struct replay *r)
{
	VEC(struct stage_run *) sorted = {0};
	const struct stage_run *longest = NULL;

	EACH (run, r->runs)
		PUSH(r->arena, sorted, run);
	SORT(sorted, by_first_launch);
	for (size_t i = 0; i < sorted.n; i++) {
		struct stage_run *run = sorted.at[i];
		int64_t before =
			longest ? MAX(MIN(longest->busy.end, run->busy.end) - run->busy.start, 0)
				: 0;
		int64_t after =
			i + 1 < sorted.n ? MAX(run->busy.end - sorted.at[i + 1]->busy.start, 0) : 0;

		run->alone = 10 * (before + after) <= run->busy.end - run->busy.start;
		if (longest && longest->busy.end > run->life.start &&
		    longest->busy.start < run->busy.start)
			run->behind = longest;
		if (!longest || run->busy.end > longest->busy.end)
			longest = run;
	}
}

/*
 * A log does not time the handing over of a slot, so that is worked out from how long each attempt
 * of several waves really took. It is bounded, so a replay that is wrong still shows it. A large
 * attempt that was alone and yet took much longer had tasks waiting beside free slots.
 */
static void
calibrate(struct replay *r, const double *busy_ms)
{
	EACH (run, r->runs) {
		double real = (double)(run->busy.end - run->busy.start),
		       excess = real - busy_ms[run - r->runs.at];
		double waves = (double)run->tasks / (double)MAX(run->slots, 1),
		       most = fmax(MOST_OVERHEAD_MS, run->mean_ms / 20);

		if (!run->alone || waves < 2 || run->gates)
			continue;
		if (run->tasks > BUSY_EXACT && excess > 2 * most * waves && excess > real / 5) {
			run->most_at_once = (int64_t)ceil((double)run->tasks * run->mean_ms /
							  (waves * run->mean_ms + excess));
			run->most_at_once = MAX(run->most_at_once, 1);
			run->hindered = run->attempt->seen_tasks <= run->attempt->declared_tasks;
			excess -= ((double)run->tasks / (double)run->most_at_once - waves) *
				  run->mean_ms;
			waves = (double)run->tasks / (double)run->most_at_once;
		}
		run->remembered_slots = 0;
		run->overhead_ms =
			fmin(fmax(excess / waves, -fmin(run->mean_ms / 2, 4 * most)), most);
	}
}

void
replay_build(struct replay *r, struct arena *a, const struct app *app, const struct kin *kin)
{
	*r = (struct replay){a, app, .span_ms = (double)(app->accounts.end - app->accounts.start)};
	list_runs(r);
	find_jobs(r);
	find_company(r);
	replay_find_clusters(r);
	replay_find_tasks(r);
	replay_find_paces(r);
	replay_link(r, kin);
	EACH (c, r->clusters)
		if (!(*c)->peak)
			r->obstacle = "the log does not say how many cores its executors had";
	if (!r->runs.n)
		r->obstacle = "no task of this run has ended";
	if (r->obstacle)
		return;

	double *busy_ms = NEW_ARRAY(a, double, r->runs.n);
	bool changed = false;

	r->replayed_ms = replay_measure(r, (struct scenario){1}, busy_ms);
	calibrate(r, busy_ms);
	EACH (run, r->runs)
		changed |= run->overhead_ms != 0 || run->most_at_once;
	if (changed)
		r->replayed_ms = replay_span(r, (struct scenario){1});
	r->built = true;
}

void
replay_each(const struct replay *r, size_t count, numbered_job *job, void *context)
{
	enum { LEAST_THREADED_RUNS = 500 };

	side_by_side(count, r && r->runs.n >= LEAST_THREADED_RUNS ? 1 : SIZE_MAX, job, context);
}

double
replay_error(const struct replay *r)
{
	return fabs(r->replayed_ms - r->span_ms) / fmax(r->span_ms, 1);
}

bool
can_forecast(const struct replay *r)
{
	return !r->obstacle && r->app->accounts.peak_cores > 0 && replay_error(r) <= FAR;
}
