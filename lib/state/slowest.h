/* slowest.h - a stage attempt's few slowest tasks, which a state keeps whole: the slowest record.
 */
#ifndef STATE_SLOWEST_H
#define STATE_SLOWEST_H
#include "state/state.h"

enum { MOST_SLOWEST = 3 };

struct slow_task {
	int64_t id;
	const struct str *executor;
	int64_t of[SLOWEST_FIELDS - SLOWEST_launchTime]; /* its columns from launchTime on */
	enum outcome outcome;
};

#define SLOW(task, column) ((task)->of[SLOWEST_##column - SLOWEST_launchTime])

/* The slowest first, and the lowest id on a tie, so order and sharding change nothing. All zeroes
 * is empty. */
struct slowest {
	size_t n;
	struct slow_task at[MOST_SLOWEST];
};

static inline bool
slowest_may_take(const struct slowest *s, int64_t duration)
{
	return duration != NONE &&
	       (s->n < MOST_SLOWEST || duration >= SLOW(&s->at[s->n - 1], duration));
}

void slowest_add(struct slowest *s, const struct slow_task *task);
/* Adds the record's task. Reports what is wrong to r->in. */
void slowest_read(struct state_reader *r, const struct record *rec, struct slowest *s);

#endif
