/* attempts.h - the states being gathered, by application, stage attempt and executor. */
#ifndef STAGESTAT_ATTEMPTS_H
#define STAGESTAT_ATTEMPTS_H
#include "state/state.h"

/* Those of a task record, then failedDuration, killedDuration and speculativeDuration. */
enum { FAILED_DURATION = TASK_METRIC_COUNT, KILLED_DURATION, SPECULATIVE_DURATION, TASK_STATES };

struct live_state {
	/* What a sample of it says before and after its value, and whose sample last followed. */
	struct str fields, meaning;
	struct live_state *next_guess;

	int64_t records;
	struct pool pool;
	struct state saved; /* all but its stats and records */
	struct live_state *same_id;
};

/* One executor's states, or with an empty name those of all executors. */
struct scope {
	struct attempt *attempt;
	const struct str *executor;
	struct map by_id, by_metric;
	struct live_state *first_guess;
	struct live_state *task_states[TASK_STATES];
	/* Most task metrics are 0, and the same ones in task after task: those are counted by the
	 * run. */
	uint32_t zero_metrics;
	int64_t zero_tasks;
	struct origin first_zero;
};

struct live_app {
	struct str name;
	struct registry metrics;
	struct map attempts;
	/* The task metrics, as the `declared` column last described them. */
	const struct str *declared;
	const struct known_metric *task_metrics[TASK_STATES];
};

struct attempt {
	struct live_app *app;
	int64_t stage, id;
	struct arena arena; /* freed when the attempt is written */
	struct map scopes, tallies_by_key;
	VEC(struct scope *) all_scopes;
	VEC(struct live_state *) states;
	VEC(struct tally *) tallies;
};

/* All zeroes is empty. */
struct attempts {
	struct arena arena;
	struct map apps;
	VEC(struct attempt *) all, finished;
	size_t states; /* in memory now */
	bool letting_go;
};

struct live_app *attempts_app(struct attempts *t, struct str name);
struct attempt *attempts_get(struct attempts *t, struct live_app *app, int64_t stage, int64_t id);
/* `executor` must be interned. */
struct scope *attempt_scope(struct attempt *a, const struct str *executor);
struct live_state *scope_state(struct attempts *t, struct scope *s,
			       const struct known_metric *metric, int64_t id);
static inline struct live_state *
scope_task_state(struct attempts *t, struct scope *s, size_t metric)
{
	if (UNLIKELY(!s->task_states[metric]))
		s->task_states[metric] =
			scope_state(t, s, s->attempt->app->task_metrics[metric], NONE);
	return s->task_states[metric];
}

/* Adds a sample of 0 to each task metric that has its bit set. */
void scope_add_zeros(struct attempts *t, struct scope *s, uint32_t metrics, struct origin from);

/* The tally that `like` belongs in; a new one has no tasks. Its texts must be interned. */
struct tally *attempt_tally(struct attempt *a, const struct tally *like);

/* Notes that an attempt has completed. When memory calls for it, writes those that have. */
void attempts_finish(struct attempts *t, struct attempt *a, struct out *o, enum covers covers);
/* Writes everything, or with no `o` nothing, and frees it. */
void attempts_close(struct attempts *t, struct out *o, enum covers covers);

#endif
