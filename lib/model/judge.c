#include "model/judge.h"
#include <inttypes.h>

static int
by_text(const void *a, const void *b)
{
	return str_cmp(*(const struct str *)a, *(const struct str *)b);
}

static bool
every_begin_has_ended(struct app *app)
{
	size_t end = 0;

	SORT(app->begun, by_text);
	SORT(app->ends, piece_by_source);
	EACH (source, app->begun) {
		while (end < app->ends.n && str_cmp(app->ends.at[end].source, *source) < 0)
			end++;
		if (end == app->ends.n || !str_eq(app->ends.at[end++].source, *source)) {
			fault("%.*s: the records of %.*s begin and never end: a tool upstream died, or they were cut; run the pipeline again",
			      FMT(app->name), FMT(*source));
			return false;
		}
	}
	return true;
}

/* An end record that has lost its last columns may have lost digits too. */
static bool
ends_are_whole(const struct app *app)
{
	EACH (e, app->ends) {
		if (e->edition < MIN(app->edition, EDITION_OF_PLANS)) {
			fault("%.*s: the end record of %.*s is cut; make it again from the log",
			      FMT(app->name), FMT(e->source));
			return false;
		}
	}
	return true;
}

/* Above 0 if an attempt's state lines hold more than was folded, and below 0 if less. */
static int
balance(const struct app *app, const struct stage_attempt *a)
{
	const int orders[] = {ORDER(a->seen_tasks, a->checks->counts.tasks),
			      ORDER(a->checks->samples, a->checks->counts.samples),
			      ORDER(a->busy.tasks, a->checks->counts.tasks),
			      ORDER(0, a->checks->counts.slowest)};

	for (size_t i = 0; i < COUNT(orders) && app->format > 1; i++)
		if (orders[i])
			return a->checks->counts.tasks ? orders[i] : -1;
	return ORDER(a->sampled_ms, a->tallied_ms);
}

/* Notes whether records are lost. Returns false, after saying why, if there are too many. */
static bool
count_records(const struct model *m, struct app *app)
{
	struct miscount count = counts_compare(&app->seen, &app->written);

	if (app->ends.n && count.seen > count.written) {
		fault("%.*s: there are %" PRId64 " records where evparse wrote %" PRId64
		      ", so some are given twice or were added; give each shard once",
		      FMT(app->name), count.seen, count.written);
		return false;
	}
	/* Format 1 does not say how many records --tasks left out. */
	if (!app->ends.n || app->begun.n < app->ends.n ||
	    (count.seen < count.written && (m->covers == COVERS_ALL || app->format > 1))) {
		app->thinned = true;
		return true;
	}
	EACH (stage, app->stages.all) {
		EACH (a, (*stage)->attempts) {
			if (balance(app, a) > 0) {
				fault("%.*s: the states of stage %.*s hold more than its tasks gave, so a line is given twice or was changed; make it again from the log",
				      FMT(app->name), FMT((*stage)->id));
				return false;
			}
			app->thinned |= balance(app, a) < 0;
		}
	}
	return true;
}

static bool
declares_tasks(const struct stage_attempt *a)
{
	return a->declared_tasks > 0 && a->declared_tasks <= INT32_MAX;
}

/*
 * Adds what a stage's successful attempts declare, and how much of that was seen. Failed and
 * cancelled attempts never run all their tasks, so they say nothing. But a task of theirs may
 * succeed late, and the retry then skips its partition: those are the successes beyond what
 * the retry no longer had to run.
 */
static void
count_task_ends(const struct group *stage, bool all_counted, int64_t *declared, int64_t *seen)
{
	int64_t earlier_successes = 0, widest = 0;

	EACH (a, stage->attempts) {
		widest = declares_tasks(a) ? MAX(widest, a->declared_tasks) : widest;
		if (a->status == STATUS_SUCCEEDED && declares_tasks(a)) {
			int64_t late = MAX(earlier_successes - (widest - a->declared_tasks), 0);

			*declared += a->declared_tasks;
			*seen += MIN(a->seen_tasks + a->checks->counts.omitted_tasks + late,
				     a->declared_tasks);
		}
		if (a->status != STATUS_SUCCEEDED)
			earlier_successes += a->checks->successes +
					     (all_counted ? 0 : a->checks->counts.omitted_tasks);
	}
}

static void
find_dropped_events(const struct model *m, const struct app *app, struct buf *list)
{
	int64_t declared = 0, seen = 0, orphans = 0;
	bool explained = list->n;

	EACH (stage, app->stages.all) {
		orphans += (*stage)->in_job ? 0 : group_tasks(*stage);
		count_task_ends(*stage, m->covers != COVERS_FAILED, &declared, &seen);
	}
	if (seen < declared)
		add_problem(list,
			    "the successful stage attempts declare %" PRId64
			    " task ends, and %" PRId64 " were seen",
			    declared, seen);
	if (orphans)
		add_problem(list, "%" PRId64 " %s to no job", orphans,
			    orphans == 1 ? "task belongs" : "tasks belong");
	if (!explained && list->n)
		buf_add(list,
			S(": Spark's listener bus may have dropped events, so raise spark.scheduler.listenerbus.eventqueue.capacity"));
}

static int
by_loss(const void *left, const void *right)
{
	return str_cmp(((const struct loss *)left)->message, ((const struct loss *)right)->message);
}

void
judge_losses(struct model *m)
{
	struct str unplaced = {0};

	SORT(m->losses, by_loss);
	EACH (loss, m->losses) {
		struct app *app = map_get(&m->apps_by_name, loss->app);
		struct str *kept = app ? &app->lost : &unplaced;

		if (!loss->source.n && !kept->n)
			*kept = loss->message;
	}
	EACH (app, m->apps)
		if (!(*app)->lost.n)
			(*app)->lost = unplaced;
}

bool
judge(struct model *m, struct app *app)
{
	struct buf list = {0};

	if (!every_begin_has_ended(app) || !ends_are_whole(app))
		return false;
	if (app->started_twice) {
		fault("%.*s: two different applications have this id, and would be counted as one; read their logs in one run of evparse, or name one apart with evparse --app",
		      FMT(app->name));
		return false;
	}
	if (!pieces_are_distinct(&app->ends, app->name) || !count_records(m, app))
		return false;
	app->filtered = app->thinned || app->where.n || m->covers != COVERS_ALL;
	if (app->lost.n)
		add_problem(&list, "%.*s", FMT(app->lost));
	pieces_find_damage(&app->ends, &list);
	if (!app->thinned && !app->where.n && (m->covers == COVERS_ALL || app->format > 1))
		find_dropped_events(m, app, &list);
	if (app->wrong_times.n)
		add_problem(&list, "%.*s", FMT(app->wrong_times));
	app->problems = arena_keep(&m->arena, &list);
	return true;
}
