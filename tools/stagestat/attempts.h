/* attempts.h - the states being gathered, by application, stage attempt and executor. */
#ifndef STAGESTAT_ATTEMPTS_H
#define STAGESTAT_ATTEMPTS_H
#include "base/idmap.h"
#include "stagestat/zeros.h"
#include "state/slowest.h"
#include "state/times.h"

struct live_state {
	/* For fast.c: what its samples say around their value, and whose sample last followed. */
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
	struct map by_id;
	struct idmap by_metric;         /* of the states that have no id */
	struct live_state *first_guess; /* for fast.c */
	struct pool *task_pools[TASK_METRIC_SLOTS];
	uint64_t pooled; /* the set of those that there are */
	struct zero_run zeros;
};

struct live_app {
	struct str name;
	struct registry metrics;
	struct map attempts;
	/* The task metrics, as the `declared` column last described them. */
	const struct str *declared;
	const struct known_metric *task_metrics[TASK_METRIC_SLOTS];
};

struct attempt {
	struct live_app *app;
	int64_t stage, id;

	struct arena arena; /* freed when the attempt is written */
	struct map scopes, tallies_by_key;
	VEC(struct scope *) all_scopes;
	VEC(struct live_state *) states;
	VEC(struct tally *) tallies;
	struct task_counts counts;
	struct busy busy;
	struct slowest *slowest; /* NULL until it is asked for */
};

/* All zeroes is empty. */
struct attempts {
	struct arena arena;
	struct glossary glossary;
	struct map apps;
	VEC(struct attempt *) all, finished;
	struct attempt *last; /* that was asked for */
	size_t states;        /* in memory now */
	bool letting_go;
};

struct attempt *attempts_get(struct attempts *t, struct str app, int64_t stage, int64_t id);
/* `executor` must be interned. */
struct scope *attempt_scope(struct attempt *a, const struct str *executor);
struct live_state *scope_state(struct attempts *t, struct scope *s,
			       const struct known_metric *metric, int64_t id);

/* Makes sure that there is a pool for each of this set of task metrics. */
void scope_make_pools(struct attempts *t, struct scope *s, uint64_t metrics);

/* Adds these tasks to the tally that they belong in. Its texts must be interned. */
void attempt_add_tally(struct attempt *a, const struct tally *more);
struct slowest *attempt_slowest(struct attempt *a);

/* Notes that an attempt has completed. When memory calls for it, writes those that have. */
void attempts_finish(struct attempts *t, struct attempt *a, struct out *o, enum covers covers);
/* Writes every state, or with no `o` none, and leaves `t` empty but for its glossary. */
void attempts_write_all(struct attempts *t, struct out *o, enum covers covers);

#endif
