#include "state/slowest.h"

static int
by_duration(const struct slow_task *a, const struct slow_task *b)
{
	int order = ORDER(SLOW(b, duration), SLOW(a, duration));

	order = order ? order : ORDER(a->id, b->id);
	return order ? order : ORDER(a->outcome, b->outcome);
}

void
slowest_add(struct slowest *s, const struct slow_task *task)
{
	size_t at = 0;

	while (at < s->n && by_duration(&s->at[at], task) < 0)
		at++;
	if (at == MOST_SLOWEST || (at < s->n && !by_duration(&s->at[at], task)))
		return;
	s->n = MIN(s->n + 1, MOST_SLOWEST);
	memmove(&s->at[at + 1], &s->at[at], (s->n - 1 - at) * sizeof(*task));
	s->at[at] = *task;
}

void
slowest_read(struct state_reader *r, const struct record *rec, struct slowest *s)
{
	int outcome = outcome_named(rec_text(rec, SLOWEST_outcome));
	struct slow_task task = {rec_int(rec, SLOWEST_taskId),
				 state_intern(r, rec_text(rec, SLOWEST_executor)),
				 .outcome = (enum outcome)MAX(outcome, 0)};

	if (!state_read_head(r, rec, SLOWEST_attempt))
		return;
	for (unsigned i = SLOWEST_launchTime; i < SLOWEST_FIELDS; i++)
		task.of[i - SLOWEST_launchTime] = rec_int(rec, i);
	if (outcome < 0)
		reader_fault(
			r->in,
			"damaged slowest record: its outcome is impossible; make it again from the log");
	else
		slowest_add(s, &task);
}
