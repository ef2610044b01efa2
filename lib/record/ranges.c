#include "record/ranges.h"
#include "stat/fixed.h"
#include <inttypes.h>

void
ended_add(struct ended_tasks *e, enum outcome outcome, struct range tasks)
{
	size_t n = e->ranges[outcome].n;

	if (tasks.first < 0 || tasks.last < tasks.first)
		return;
	if (n && e->ranges[outcome].at[n - 1].last == tasks.first - 1)
		e->ranges[outcome].at[n - 1].last = tasks.last;
	else
		PUSH(&e->arena, e->ranges[outcome], tasks);
}

static int
by_first(const void *a, const void *b)
{
	return ORDER(((const struct range *)a)->first, ((const struct range *)b)->first);
}

static void
empty(struct ended_tasks *e)
{
	arena_free(&e->arena);
	*e = (struct ended_tasks){0};
}

void
ended_print(struct buf *to, struct ended_tasks *e)
{
	for (enum outcome outcome = 0; outcome < OUTCOMES && e->arena.blocks; outcome++) {
		const struct range *r = e->ranges[outcome].at;
		size_t n = e->ranges[outcome].n;

		SORT(e->ranges[outcome], by_first);
		buf_add(to, outcome ? S(";") : S(""));
		for (size_t first = 0, last = 0; first < n; first = ++last) {
			while (last + 1 < n && r[last + 1].first - 1 == r[last].last)
				last++;
			buf_printf(to, "%s%" PRId64 "-%" PRId64, first ? "," : "", r[first].first,
				   r[last].last);
		}
	}
	empty(e);
}

void
ended_read(struct ended_tasks *e, struct str text)
{
	for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
		for (struct str list = str_take(&text, ';'); list.n;) {
			struct str item = str_take(&list, ',');
			struct range r;

			if (parse_int(str_take(&item, '-'), &r.first) && parse_int(item, &r.last))
				ended_add(e, outcome, r);
		}
	}
}

int64_t
ended_twice(struct ended_tasks *e)
{
	int64_t task = NONE;

	for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
		SORT(e->ranges[outcome], by_first);
		for (size_t i = 1; i < e->ranges[outcome].n && task == NONE; i++)
			if (e->ranges[outcome].at[i].first <= e->ranges[outcome].at[i - 1].last)
				task = e->ranges[outcome].at[i].first;
	}
	empty(e);
	return task;
}
