/*
 * review.h - what the rules share. Most look at one stage at a time, and say what a cure would
 * change in it. The run is then replayed with that change, which gives the price.
 *
 * catalog/findings.yaml has each rule's thresholds, and where its advice was checked.
 */
#ifndef ROLLUP_FINDINGS_REVIEW_H
#define ROLLUP_FINDINGS_REVIEW_H
#include "rollup/study/partitioning.h"
#include <math.h>

/* Time that somebody waited; or task time; or time for which the whole cluster was held in vain. */
enum cost_of { COST_WALL, COST_TASKS, COST_CLUSTER };

struct finding {
	const struct finding_rule *rule;
	const struct group *place;
	enum cost_of of;
	double ms, task_ms;
	const char *text, *advice;
	const char *settings; /* "name=value", joined by spaces; may be NULL */
};

/* What a rule has seen in one stage. */
struct waste {
	const struct group *stage;
	struct change cure;
	int variant;      /* stages make one finding if their rule and this are the same */
	double driver_ms; /* that the cure saves too, while no task runs */
	double least_ms;  /* the price is at least this */
			  /* The rule's own, for its explanation. */
	const struct plan_node *node;
	const struct group *other;
	double amounts[2];
	/* Worked out from the cure. */
	double task_ms, wall_ms, most_ms;
};

struct review;

struct diagnosis {
	const char *rule;
	bool (*sees)(struct review *r, const struct finding_rule *rule, struct stage_view *v,
		     struct waste *w);
	/* Fills in the text and the advice, from the stage that wastes most. */
	void (*explains)(struct review *r, struct stage_view *v, const struct waste *w,
			 struct finding *f);
	enum {
		ALSO,     /* it is looked for whatever else is seen */
		ONE_OF,   /* the first of these that is seen in a stage is its only one */
		LEFTOVER, /* it gets only the time that no other finding explains */
	} standing;
};

/* All the stages in which one diagnosis saw one variant. */
struct suspicion {
	const struct diagnosis *diagnosis;
	const struct finding_rule *rule;
	VEC(struct waste) wastes;
	double alone_ms,
		alone_span_ms; /* what its cure would save with no other, and the span then */
};

struct review {
	struct study *study;
	const struct app *app;
	const struct replay *replay; /* NULL unless it is good enough to price by */
	struct page page;            /* for its words */
	struct measures whole;       /* the sums of all the stages */
	double span_ms, peak_heap, heap_samples, peak_off_heap, peak_device;
	VEC(struct finding) findings;

	const struct suspicion *in_hand; /* the one that is being explained, if it is of stages */
	struct scenario cured;           /* with the cures of the findings so far */
	double cured_ms;
	struct map advised; /* the value that a costlier finding gave to a setting */
	struct map seen;    /* repeats.c: the stages that first did some work */

	struct map out_of_gpu_memory; /* gpu.c: by stage */
	bool gpu_failures_known;

	/* What the rest of the run would suffer from a setting. */
	double shuffle_stages, partitions_needed;

	/* The driver's time that a finding has explained, by each query's place and outside them.
	 */
	double *explained_ms, explained_start_ms, explained_outside_ms;
	bool *in_a_loop;
};

#define WHOLE(review, metric) ((review)->whole.sum[M_##metric])

static inline double
limit(const struct review *r, const struct finding_rule *rule, const char *name)
{
	return rule_threshold(&r->study->catalog->rules, rule, name);
}

/* NULL if it is turned off. */
const struct finding_rule *rule_in_force(const struct review *r, const char *name);
/* Whether that much of the wall time is worth a finding of this rule. */
bool is_worth_saying(const struct review *r, const struct finding_rule *rule, double ms);
void report(struct review *r, struct finding f);
bool has_reported(const struct review *r, const char *rule);

/* pricing.c: looks at every stage, and reports what is worth it. */
void review_stages(struct review *r);

/* A cure that takes so much of the stage's task time off, evenly. False if that is nothing. */
bool save_task_time(const struct stage_view *v, struct waste *w, double ms);

/* If the stage failed its query or job, all the time that that took bought nothing. */
void lose_all_if_failed(const struct stage_view *v, struct waste *w);

/* The diagnoses, by family. Each list ends with an empty one. */
extern const struct diagnosis of_spread[], of_skew[], of_placement[], of_joins[], of_scans[],
	of_repeats[], of_overheads[], of_memory[], of_gpus[];

/* The rules that are about the whole run. The first goes before the stages, and the rest after. */
void review_planning(struct review *r);
void review_ramp_up(struct review *r);
void review_driver(struct review *r);
void review_waiting(struct review *r);
void review_broadcasts(struct review *r);
void review_streams(struct review *r);
void review_cluster(struct review *r);

/* A stretch after the first job in which no job or query ran, or the one before it. */
struct gap {
	double ms;
	const struct group *before, *after; /* either may be NULL */
};

struct gaps {
	struct gap *at;
	size_t n, cap;
};

struct gaps gaps_of(struct review *r);

#endif
