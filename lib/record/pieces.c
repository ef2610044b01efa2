#include "record/pieces.h"
#include "record/ranges.h"
#include <inttypes.h>

void
pieces_add(struct arena *a, struct pieces *all, const struct record *end)
{
	struct piece piece = {arena_str(a, rec_text(end, END_source)),
			      arena_str(a, rec_text(end, END_endedTasks)),
			      rec_int(end, END_damaged),
			      MAX(rec_int(end, END_repeated), 0),
			      MAX(rec_int(end, END_untimed), 0),
			      rec_int(end, END_firstPart),
			      rec_int(end, END_lastPart),
			      rec_int(end, END_firstTask),
			      rec_int(end, END_parts),
			      rec_int(end, END_cut) != 0,
			      rec_int(end, END_compacted) != 0,
			      rec_int(end, END_hasStart) != 0,
			      rec_int(end, END_hasEnd) != 0,
			      rec_int(end, END_doubled) > 0,
			      rec_int(end, END_untimed) != NONE   ? 3
			      : rec_int(end, END_doubled) != NONE ? 2
								  : 1};

	PUSH(a, *all, piece);
}

int
piece_by_source(const void *a, const void *b)
{
	return str_cmp(((const struct piece *)a)->source, ((const struct piece *)b)->source);
}

static int
by_part(const void *left, const void *right)
{
	const struct piece *a = left, *b = right;

	return a->first_part != b->first_part ? ORDER(a->first_part, b->first_part)
					      : piece_by_source(a, b);
}

/* Told by content, since one log may go by two names. Pieces that were cut alike have numbers. */
static bool
overlap(const struct piece *a, const struct piece *b)
{
	if (a->parts > 0 && a->parts == b->parts)
		return a->first_part == b->first_part;
	return (a->has_start && b->has_start) ||
	       (a->first_task != NONE && a->first_task == b->first_task) ||
	       (a->has_start && a->has_end && b->first_task != NONE) ||
	       (b->has_start && b->has_end && a->first_task != NONE) ||
	       (a->first_part != NONE && b->first_part != NONE && a->first_part <= b->last_part &&
		b->first_part <= a->last_part);
}

static bool
no_piece_is_doubled(const struct pieces *all, struct str app)
{
	EACH (a, *all) {
		if (a->doubled) {
			fault("%.*s: a part of %.*s is given twice, and would be counted double; join each part once",
			      FMT(app), FMT(a->source));
			return false;
		}
		for (const struct piece *b = all->at; b < a; b++) {
			if (overlap(a, b)) {
				fault("%.*s: the same log or part is given twice, as %.*s and %.*s, and would be counted double; leave one out, or name it apart with evparse --app",
				      FMT(app), FMT(b->source), FMT(a->source));
				return false;
			}
		}
	}
	return true;
}

static bool
no_task_is_doubled(const struct pieces *all, struct str app)
{
	struct ended_tasks ended = {0};

	EACH (e, *all)
		ended_read(&ended, e->ended_tasks);

	int64_t task = ended_twice(&ended);
	if (task != NONE)
		fault("%.*s: task %" PRId64
		      " ends in two parts of the log, and would be counted double; read the parts in one run of evparse, which counts it once",
		      FMT(app), task);
	return task == NONE;
}

bool
pieces_are_distinct(struct pieces *all, struct str app)
{
	SORT(*all, by_part);
	return no_piece_is_doubled(all, app) && no_task_is_doubled(all, app);
}

void
add_problem(struct buf *list, const char *format, ...)
{
	va_list args;

	buf_add(list, list->n ? S("; ") : S(""));
	va_start(args, format);
	buf_vprintf(list, format, args);
	va_end(args);
}

static void
find_gaps(const struct pieces *all, struct buf *list)
{
	int64_t last = 0, parts = 0;
	bool mixed = false;

	EACH (e, *all) {
		if (e->first_part == NONE) {
			last |= e->has_start; /* the first part, read without its name */
			continue;
		}
		if (e->first_part > last && e->first_part - last == 2)
			add_problem(list, "part %" PRId64 " is missing", last + 1);
		else if (e->first_part > last && e->first_part - last > 2)
			add_problem(list, "parts %" PRId64 " to %" PRId64 " are missing", last + 1,
				    e->first_part - 1);
		last = MAX(last, e->last_part);
		parts = MAX(parts, e->parts);
		mixed |= e->parts != all->at->parts;
	}
	if (mixed)
		add_problem(list, "its pieces were not all cut alike");
	else if (last < parts)
		add_problem(list, "its pieces after piece %" PRId64 " of %" PRId64 " are missing",
			    last, parts);
}

void
pieces_find_damage(const struct pieces *all, struct buf *list)
{
	bool has_start = false, has_end = false;

	if (!all->n)
		return;
	EACH (e, *all) {
		has_start |= e->has_start;
		has_end |= e->has_end;
		if (e->damaged)
			add_problem(list, "%" PRId64 " damaged %s skipped in %.*s", e->damaged,
				    e->damaged == 1 ? "line or block was" : "lines or blocks were",
				    FMT(e->source));
		if (e->repeated)
			add_problem(list, "%" PRId64 " task %s twice in %.*s, and counted once",
				    e->repeated, e->repeated == 1 ? "end came" : "ends came",
				    FMT(e->source));
		if (e->untimed)
			add_problem(list,
				    "the times of %" PRId64
				    " %s in %.*s cannot be, and are left out",
				    e->untimed, e->untimed == 1 ? "task" : "tasks", FMT(e->source));
		if (e->cut)
			add_problem(list, "%.*s is cut short", FMT(e->source));
		if (e->compacted)
			add_problem(list, "the log was compacted, which discards finished jobs");
	}
	find_gaps(all, list);
	if (!has_start)
		add_problem(list, "the log has no ApplicationStart");
	if (!has_end)
		add_problem(
			list,
			"the log has no ApplicationEnd, which is usual while an application runs and on Databricks");
}
