#include "model/judge.h"
#include <inttypes.h>

static int
by_text(const void *a, const void *b)
{
	return str_cmp(*(const struct str *)a, *(const struct str *)b);
}

static int
by_source(const void *a, const void *b)
{
	return str_cmp(((const struct log_end *)a)->source, ((const struct log_end *)b)->source);
}

static int
by_part(const void *left, const void *right)
{
	const struct log_end *a = left, *b = right;

	return a->first_part != b->first_part ? ORDER(a->first_part, b->first_part)
					      : by_source(a, b);
}

static bool
every_begin_has_ended(struct app *app)
{
	size_t end = 0;

	SORT(app->begun, by_text);
	SORT(app->ends, by_source);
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

/* Told by content, since one log may go by two names. */
static bool
overlap(const struct log_end *a, const struct log_end *b)
{
	return (a->has_start && b->has_start) ||
	       (a->first_task != NONE && a->first_task == b->first_task) ||
	       (a->has_start && a->has_end && b->first_task != NONE) ||
	       (b->has_start && b->has_end && a->first_task != NONE) ||
	       (a->first_part != NONE && b->first_part != NONE && a->first_part <= b->last_part &&
		b->first_part <= a->last_part);
}

static bool
nothing_is_doubled(const struct app *app, struct miscount count)
{
	EACH (a, app->ends) {
		for (const struct log_end *b = app->ends.at; b < a; b++) {
			if (overlap(a, b)) {
				fault("%.*s: the same log or part is given twice, as %.*s and %.*s, and would be counted double; leave one out, or name it apart with evparse --app",
				      FMT(app->name), FMT(b->source), FMT(a->source));
				return false;
			}
		}
	}
	if (!app->ends.n || count.seen <= count.written)
		return true;
	fault("%.*s: there are %" PRId64 " records where evparse wrote %" PRId64
	      ", so some are given twice or were added; give each shard once",
	      FMT(app->name), count.seen, count.written);
	return false;
}

static void PRINTF(2, 3) problem(struct buf *list, const char *format, ...)
{
	va_list args;

	buf_add(list, list->n ? S("; ") : S(""));
	va_start(args, format);
	buf_vprintf(list, format, args);
	va_end(args);
}

static void
find_gaps(const struct app *app, struct buf *list)
{
	int64_t last = 0;

	EACH (e, app->ends) {
		if (e->first_part == NONE) {
			last |= e->has_start; /* the first part, read without its name */
			continue;
		}
		if (e->first_part > last && e->first_part - last == 2)
			problem(list, "part %" PRId64 " is missing", last + 1);
		else if (e->first_part > last && e->first_part - last > 2)
			problem(list, "parts %" PRId64 " to %" PRId64 " are missing", last + 1,
				e->first_part - 1);
		last = MAX(last, e->last_part);
	}
}

static void
find_damage(const struct app *app, struct buf *list)
{
	bool has_start = false, has_end = false;

	EACH (e, app->ends) {
		has_start |= e->has_start;
		has_end |= e->has_end;
		if (e->damaged)
			problem(list, "%" PRId64 " damaged %s skipped in %.*s", e->damaged,
				e->damaged == 1 ? "line or block was" : "lines or blocks were",
				FMT(e->source));
		if (e->cut)
			problem(list, "%.*s is cut short", FMT(e->source));
		if (e->compacted)
			problem(list, "the log was compacted, which discards finished jobs");
	}
	find_gaps(app, list);
	if (!has_start)
		problem(list, "the log has no ApplicationStart");
	if (!has_end)
		problem(list,
			"the log has no ApplicationEnd, which is usual while an application runs and on Databricks");
}

/* Failed and cancelled attempts never run all the tasks that they declare, so they say nothing. */
static void
find_dropped_events(const struct app *app, struct buf *list)
{
	int64_t declared = 0, seen = 0, orphans = 0;

	EACH (stage, app->stages.all) {
		orphans += (*stage)->in_job ? 0 : group_tasks(*stage);
		EACH (a, (*stage)->attempts) {
			if (a->status == STATUS_SUCCEEDED && a->declared_tasks > 0 &&
			    a->declared_tasks <= INT32_MAX) {
				declared += a->declared_tasks;
				seen += MIN(a->seen_tasks, a->declared_tasks);
			}
		}
	}
	if (seen < declared || orphans)
		problem(list,
			"the successful stage attempts declare %" PRId64 " task ends, %" PRId64
			" were seen, and %" PRId64 " tasks belong to no job%s",
			declared, seen, orphans,
			list->n ? ""
				: ": Spark's listener bus may have dropped events, so raise spark.scheduler.listenerbus.eventqueue.capacity");
}

bool
judge(struct model *m, struct app *app)
{
	struct buf list = {0};
	struct miscount count = census_compare(&app->seen, &app->written);

	if (!every_begin_has_ended(app))
		return false;
	SORT(app->ends, by_part);
	if (!nothing_is_doubled(app, count))
		return false;
	app->filtered |= !app->ends.n || app->begun.n < app->ends.n || count.seen < count.written ||
			 m->covers != COVERS_ALL;
	if (m->lost.n)
		problem(&list, "%.*s", FMT(m->lost));
	if (app->ends.n)
		find_damage(app, &list);
	if (!app->filtered)
		find_dropped_events(app, &list);
	app->problems = arena_str(&m->arena, buf_str(&list));
	buf_free(&list);
	return true;
}
