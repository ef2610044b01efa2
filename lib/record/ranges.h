/* ranges.h - the tasks that ended in a part of a log, so that parts read apart cannot overlap
 * unseen. */
#ifndef RECORD_RANGES_H
#define RECORD_RANGES_H
#include "base/arena.h"
#include "record/schema.h"

struct range {
	int64_t first, last;
};

/* By outcome, since until Spark 3.3 one task could both fail and succeed. All zeroes is empty. */
struct ended_tasks {
	struct arena arena;
	VEC(struct range) ranges[OUTCOMES];
};

void ended_add(struct ended_tasks *e, enum outcome outcome, struct range tasks);
/* Appends the text of an endedTasks column, and empties `e`. */
void ended_print(struct buf *to, struct ended_tasks *e);
/* Adds such a text. */
void ended_read(struct ended_tasks *e, struct str text);
/* A task that was added twice, or NONE. It empties `e`. */
int64_t ended_twice(struct ended_tasks *e);

#endif
