#include "record/carried.h"

static int
by_first_task(const void *a, const void *b)
{
	return ORDER(rec_int(*(const struct record *const *)a, CARRIED_firstTask),
		     rec_int(*(const struct record *const *)b, CARRIED_firstTask));
}

static int
by_task(const void *a, const void *b)
{
	int order = ORDER(rec_int(*(const struct record *const *)a, RUNNING_taskId),
			  rec_int(*(const struct record *const *)b, RUNNING_taskId));

	return order ? order : by_line(a, b);
}

void
drop_carried(struct records *running, struct records carried)
{
	int64_t carried_to = NONE, previous = NONE;
	size_t next = 0, kept = 0;

	SORT(*running, by_task);
	SORT(carried, by_first_task);
	EACH (rec, *running) {
		int64_t task = rec_int(*rec, RUNNING_taskId);

		for (; next < carried.n && rec_int(carried.at[next], CARRIED_firstTask) <= task;
		     next++)
			carried_to = MAX(carried_to, rec_int(carried.at[next], CARRIED_lastTask));
		if (task > carried_to && task != previous)
			running->at[kept++] = *rec;
		previous = task;
	}
	running->n = kept;
}
