#include "model/accounts.h"
#include "model/sweep.h"
#include "record/carried.h"
#include <math.h>

enum { STRETCHES_IN_SPAN = 8192, MOST_SLICES = 240 };

struct books {
	struct model *model;
	struct app *app;
	struct arena scratch;
	struct sweep sweep;
	struct due *stages, *jobs, *queries; /* in the order of the application's lists */
};

static void
widen(struct interval *seen, int64_t time)
{
	if (time != NONE)
		*seen = (struct interval){MIN(seen->start, clamp_time(time)),
					  MAX(seen->end, clamp_time(time))};
}

static void
widen_by_groups(struct interval *seen, const struct groups *groups)
{
	EACH (g, groups->all) {
		widen(seen, (*g)->start);
		widen(seen, (*g)->end);
	}
}

/* Where the application's start or end is missing, the first or last event stands in. */
static bool
find_span(const struct app *app, struct interval *span)
{
	*span = (struct interval){INT64_MAX, INT64_MIN};
	widen_by_groups(span, &app->jobs);
	widen_by_groups(span, &app->queries);
	widen_by_groups(span, &app->executors);
	EACH (stage, app->stages.all) {
		EACH (a, (*stage)->attempts) {
			widen(span, a->start);
			widen(span, a->end);
			widen(span, a->busy.timed ? a->busy.extent.start : NONE);
			widen(span, a->busy.timed ? a->busy.extent.end : NONE);
		}
	}
	EACH (rec, app->running)
		widen(span, rec_int(*rec, RUNNING_launchTime));
	widen(span, app->whole.start);
	widen(span, app->whole.end);
	span->start = app->whole.start == NONE ? span->start : clamp_time(app->whole.start);
	span->end = app->whole.end == NONE ? span->end : clamp_time(app->whole.end);
	return span->start <= span->end;
}

static struct interval
life_of(const struct group *g, int64_t end, struct interval span)
{
	return (struct interval){MIN(MAX(g->start, span.start), span.end),
				 MIN(MAX(end == NONE ? span.end : end, span.start), span.end)};
}

static int32_t
units(int64_t count)
{
	return (int32_t)MIN(MAX(count, 0), MOST_UNITS);
}

/* Adds to a total that starts as NONE. */
static void
add_known(int128 *total, int128 more)
{
	*total = (*total == NONE ? 0 : *total) + more;
}

static void
count_executors(struct books *b)
{
	struct accounts *a = &b->app->accounts;

	EACH (it, b->app->executors.all) {
		const struct group *executor = *it;
		struct due *due = NEW(&b->scratch, struct due);
		struct interval life = life_of(executor, executor->first_removal, b->sweep.span);

		if (executor->start == NONE)
			continue;
		*due = (struct due){.cores = units(executor->cores), .gpus = units(executor->gpus)};
		if (executor->cores != NONE)
			add_known(&a->core_ms_held,
				  (int128)due->cores * MAX(life.end - life.start, 0));
		if (due->gpus)
			add_known(&a->gpu_ms_held,
				  (int128)due->gpus * MAX(life.end - life.start, 0));
		sweep_add(&b->sweep, PRESENT_EXECUTOR, due, life, 1);
	}
}

/* It ran until its stage attempt completed or its executor was removed, or else it is still open.
 */
static struct unfinished
close_task(const struct app *app, const struct record *rec)
{
	const struct group *stage =
		idmap_get(&app->stages.by_number, rec_int(rec, RUNNING_stageId));
	const struct group *executor =
		map_get(&app->executors.by_id, rec_text(rec, RUNNING_executor));
	const struct stage_attempt *attempt =
		stage ? stage_attempt(stage, rec_int(rec, RUNNING_attempt)) : NULL;
	int64_t launch = rec_int(rec, RUNNING_launchTime), end = INT64_MAX;

	if (attempt && attempt->end != NONE)
		end = clamp_time(attempt->end);
	if (executor && executor->first_removal != NONE)
		end = MIN(end, clamp_time(executor->first_removal));
	return (struct unfinished){
		rec, launch == NONE ? 0 : MAX(MIN(end, app->accounts.end) - clamp_time(launch), 0),
		end == INT64_MAX};
}

struct stage_visit {
	struct sweep *sweep;
	struct due *due;
	struct interval held; /* stretches that follow each other are added as one */
	double held_ms;
};

static void
add_held(struct stage_visit *v)
{
	if (v->held.end > v->held.start)
		sweep_add(v->sweep, PRESENT_TASKS, v->due, v->held,
			  v->held_ms / (double)(v->held.end - v->held.start));
}

/* Stretches with a task throughout are joined up to a length at which no share can suffer. */
static void
add_stretch(void *context, struct interval when, double tasks)
{
	struct stage_visit *v = context;
	int64_t longest = (v->sweep->span.end - v->sweep->span.start) / STRETCHES_IN_SPAN;

	if (when.start != v->held.end || when.end - v->held.start > longest || tasks < 1 ||
	    v->held_ms < (double)(v->held.end - v->held.start)) {
		add_held(v);
		v->held.start = when.start;
		v->held_ms = 0;
	}
	v->held.end = when.end;
	v->held_ms += tasks * (double)(when.end - when.start);
}

static void
note_launch(struct group *g, int64_t time)
{
	if (time != NONE && (g->time.first_launch == NONE || time < g->time.first_launch))
		g->time.first_launch = time;
}

static void
count_use(struct books *b, const struct group *stage, const struct due *due, int128 task_ms)
{
	struct accounts *a = &b->app->accounts;
	int64_t gpus = task_gpus(stage);

	task_ms = MIN(MAX(task_ms, 0), INT64_MAX);
	a->core_ms_used += task_ms * due->cores_per_task;
	if (gpus != NONE)
		add_known(&a->gpu_ms_used, task_ms * gpus);
}

static void
count_tasks(struct books *b)
{
	struct app *app = b->app;
	/* For tasks whose stage the log has lost. */
	struct group nowhere = {
		.place = (uint32_t)app->stages.all.n, .app = app, .time = no_time_shares};

	app->accounts.core_ms_used = 0;
	for (size_t i = 0; i <= app->stages.all.n; i++) {
		struct group *stage = i < app->stages.all.n ? app->stages.all.at[i] : &nowhere;
		struct due *due = &b->stages[i];

		due->cores_per_task = task_cpus(stage);
		EACH (a, stage->attempts) {
			struct stage_visit visit = {&b->sweep, due};

			busy_sort(&a->busy);
			busy_visit(&a->busy, add_stretch, &visit);
			add_held(&visit);
			note_launch(stage, a->busy.timed ? a->busy.extent.start : NONE);
			count_use(b, stage, due, a->tallied_ms);
		}
	}
	EACH (u, app->unfinished) {
		struct group *stage =
			idmap_get(&app->stages.by_number, rec_int(u->record, RUNNING_stageId));
		struct due *due = &b->stages[(stage = stage ? stage : &nowhere)->place];
		int64_t launch = rec_int(u->record, RUNNING_launchTime);

		sweep_add(&b->sweep, PRESENT_TASKS, due,
			  (struct interval){clamp_time(launch), clamp_time(launch) + u->ms}, 1);
		note_launch(stage, launch);
		note_launch(&app->whole, launch);
		count_use(b, stage, due, u->ms);
		stage->unfinished++;
	}
	EACH (stage, app->stages.all)
		note_launch(&app->whole, (*stage)->time.first_launch);
	app->accounts.core_ms_used =
		app->untimed_tasks ? NONE
				   : fixed_ratio(app->accounts.core_ms_used, WHOLE_AMOUNT, 0);
	if (app->accounts.gpu_ms_used != NONE)
		app->accounts.gpu_ms_used = fixed_ratio(app->accounts.gpu_ms_used, WHOLE_AMOUNT, 0);
}

static void
count_groups(struct books *b, enum presence what, const struct groups *groups, struct due *dues)
{
	for (size_t i = 0; i < groups->all.n; i++)
		if (groups->all.at[i]->start != NONE)
			sweep_add(&b->sweep, what, &dues[i],
				  life_of(groups->all.at[i], groups->all.at[i]->end, b->sweep.span),
				  1);
}

static int64_t
first_work(const struct app *app, struct interval span)
{
	int64_t first =
		app->whole.time.first_launch == NONE ? span.end : app->whole.time.first_launch;

	EACH (job, app->jobs.all)
		if ((*job)->start != NONE)
			first = MIN(first, (*job)->start);
	return MIN(MAX(first, span.start), span.end);
}

/* A job or query has the shares of its stages. */
static void
add_up_stages(struct group *g)
{
	g->time.wall_ms = g->time.idle_core_ms = 0;
	EACH (stage, g->stages) {
		g->time.wall_ms += (*stage)->time.wall_ms;
		g->time.idle_core_ms =
			MIN(g->time.idle_core_ms + (*stage)->time.idle_core_ms, INT64_MAX / 2);
		g->unfinished += (*stage)->unfinished;
		note_launch(g, (*stage)->time.first_launch);
	}
}

/* Each stage gets what the rounded running total grows by, so that the shares add up exactly. */
static void
share_out(struct books *b)
{
	struct app *app = b->app;
	bool staffed = app->accounts.core_ms_held != NONE;
	double wall = 0;

	for (size_t i = 0; i < app->stages.all.n; i++) {
		struct time_shares *t = &app->stages.all.at[i]->time;

		t->wall_ms = whole_ms(wall + fmax(b->stages[i].wall_ms, 0)) - whole_ms(wall);
		t->idle_core_ms = whole_ms(b->stages[i].idle_core_ms);
		wall += fmax(b->stages[i].wall_ms, 0);
	}
	app->accounts.working_ms = whole_ms(wall + b->stages[app->stages.all.n].wall_ms);
	for (size_t i = 0; i < app->jobs.all.n; i++) {
		struct group *job = app->jobs.all.at[i];

		add_up_stages(job);
		job->time.waiting_ms = whole_ms(b->jobs[i].waiting_ms);
		job->time.unstaffed_ms = staffed ? whole_ms(b->jobs[i].unstaffed_ms) : NONE;
	}
	for (size_t i = 0; i < app->queries.all.n; i++) {
		struct group *query = app->queries.all.at[i];

		add_up_stages(query);
		query->time.driver_ms = whole_ms(b->queries[i].driver_ms);
		query->time.waiting_ms = 0;
		EACH (job, query->jobs)
			query->time.waiting_ms += (*job)->time.waiting_ms;
	}
	add_up_stages(&app->whole);
	app->whole.unfinished = (int64_t)app->unfinished.n;
	app->whole.time.unstaffed_ms = staffed ? whole_ms(b->sweep.whole.unstaffed_ms) : NONE;
}

static void
cut_slices(struct books *b)
{
	int64_t start = b->sweep.span.start, ms = b->sweep.span.end - start;
	size_t count = (size_t)MIN(ms, MOST_SLICES);
	struct slice *slices = NEW_ARRAY(&b->model->arena, struct slice, count);

	for (int64_t i = 0; i < (int64_t)count; i++)
		slices[i] = (struct slice){start + ms * i / (int64_t)count,
					   start + ms * (i + 1) / (int64_t)count};
	b->app->slices.at = b->sweep.slice = slices;
	b->app->slices.n = count;
}

static void
settle_parts(struct books *b)
{
	struct app *app = b->app;
	struct accounts *a = &app->accounts;

	b->stages = NEW_ARRAY(&b->scratch, struct due, app->stages.all.n + 1);
	b->jobs = NEW_ARRAY(&b->scratch, struct due, app->jobs.all.n);
	b->queries = NEW_ARRAY(&b->scratch, struct due, app->queries.all.n);
	drop_carried(&app->running, app->carried);
	EACH (rec, app->running)
		PUSH(&b->model->arena, app->unfinished, close_task(app, *rec));
	count_tasks(b);
	count_groups(b, PRESENT_JOB, &app->jobs, b->jobs);
	count_groups(b, PRESENT_QUERY, &app->queries, b->queries);
	b->sweep.first_work = first_work(app, b->sweep.span);
	if (b->model->detailed)
		cut_slices(b);
	sweep_run(&b->sweep);
	share_out(b);
	a->startup_ms = b->sweep.first_work - a->start;
	a->working_ms = MIN(a->working_ms, a->end - b->sweep.first_work);
	a->waiting_ms = MIN(whole_ms(b->sweep.whole.waiting_ms),
			    a->end - b->sweep.first_work - a->working_ms);
	a->driver_ms = a->end - b->sweep.first_work - a->working_ms - a->waiting_ms;
	a->gpu_ms_idle = a->gpu_ms_held == NONE ? NONE : whole_ms(b->sweep.idle_gpu_ms);
	app->whole.time.waiting_ms = a->waiting_ms;
	app->whole.time.driver_ms = a->driver_ms;
}

void
settle_accounts(struct model *m, struct app *app)
{
	struct books b = {.model = m, .app = app, .sweep.arena = &b.scratch};
	struct accounts *a = &app->accounts;

	*a = (struct accounts){NONE, NONE, NONE, NONE, NONE, NONE, NONE,
			       NONE, NONE, NONE, NONE, NONE, NONE, false};
	/* Format 1 has no task's time, which might be the first or the last event. */
	if (app->filtered || (app->format == 1 && app->whole.wall_ms == NONE) ||
	    !find_span(app, &b.sweep.span))
		return;
	a->start = b.sweep.span.start;
	a->end = b.sweep.span.end;
	a->whole = app->format > 1;
	count_executors(&b);
	if (a->whole) {
		settle_parts(&b);
	} else {
		sweep_run(&b.sweep);
		/* A task is launched only after its job, so if no job is lost, a job was first. */
		a->startup_ms = app->problems.n ? NONE : first_work(app, b.sweep.span) - a->start;
	}
	a->peak_cores = a->core_ms_held == NONE ? NONE : b.sweep.peak_cores;
	a->peak_gpus = a->gpu_ms_held == NONE ? NONE : b.sweep.peak_gpus;
	arena_free(&b.scratch);
}
