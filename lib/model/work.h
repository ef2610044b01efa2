/* work.h - what each stage did: its operators, each with its own time. rollup(1) has the
 * rules. */
#ifndef MODEL_WORK_H
#define MODEL_WORK_H
#include "catalog/operators.h"
#include "model/model.h"

/* One operator's part in one stage. Its times are in ms, and NONE if it has no timer. */
struct step {
	const struct node *node; /* NULL if no logged plan shows it */
	struct str name, timer;
	struct operator_type type;
	int64_t accumulator; /* of its timer */
	int64_t own_ms, wait_ms, rows;
	double phase_ms[PHASES]; /* as its timers have them, so not cut to fit its own time */
	int64_t rows_id;         /* the accumulator that counts its rows */
	VEC(const struct step *) fused; /* those with no timer, whose time is in its own */
	bool derived;     /* its timer includes its children, whose own are taken off */
	bool is_pipeline; /* its time also holds that of whatever takes its rows */
	VEC(struct str) unknown_timers;
};

struct work {
	const struct group *query;        /* whose plan the nodes are of; may be NULL */
	VEC(struct step) steps;           /* a child before its parent */
	VEC(const struct step *) untimed; /* those that no timer covers, which share the rest */
	int64_t task_ms, rest_ms; /* the steps' own times and the rest add up to the task time */
	bool scaled;              /* the timers came to more, and were cut to fit */
};

struct work work_of(struct arena *a, const struct operator_catalog *c, const struct group *stage);

/* For callers that ask for a stage's work several times. All but `catalog` starts as zeroes. */
struct works {
	const struct operator_catalog *catalog;
	struct arena arena;
	struct map by_stage;
};

/* As work_of(). The first megabyte of them is kept in `w`, and the rest are made in `a`. */
struct work work_in(struct works *w, struct arena *a, const struct group *stage);

/* The table of a step; empty if it has none. */
static inline struct str
step_table(const struct step *s)
{
	return s->node ? *s->node->table : S("");
}

#endif
