/*
 * review.h - what the rules share.
 *
 * A rule finds its evidence, and claims the costs that a cure would take away. price() says what
 * that saves. The rule then tells its facts, and catalog/findings.yaml puts them into words.
 */
#ifndef ROLLUP_ADVICE_REVIEW_H
#define ROLLUP_ADVICE_REVIEW_H
#include "rollup/causes.h"
#include "rollup/costs/names.h"
#include "rollup/study/partitioning.h"
#include "rollup/study/sameness.h"
#include <math.h>

/* What a cure would take from one stage, from one node in which no task ran, or from both. */
struct claim {
	const struct group *stage;
	struct change cure; /* how it reshapes the stage; what it saves follows from the leaves */
	bool *leaves;       /* of the stage's division; it takes `share` of these */
	double share;
	uint64_t leaf_key; /* of the one that it stands on */
	struct cost *node;
	double node_ms;
	const void
		*sort; /* stages make one finding if their rule, their case and this are the same */
	double amount; /* the rule's own */
	double task_ms, wall_ms, most_ms; /* an estimate, by which claims are ranked */
	bool keeps_executors; /* that were let go because the stage had no tasks for them */
	bool alone;           /* no other stage ran beside it */
};

/* Time that somebody waited; task time, where no other is known; or time of the whole cluster. */
enum cost_of { COST_WALL, COST_TASKS, COST_CLUSTER };

/* Findings of stages are priced in this order. */
enum standing {
	NEEDLESS, /* the whole stage can go, so nothing else is looked for in it */
	FIRST,    /* a failure, a setting or work that can go, which other costs may follow from */
	ONE_OF,   /* the first of these that is seen in a stage is its only one */
	ALSO,     /* it is looked for whatever else is seen */
	LEFTOVER, /* it gets only the time that no other finding explains */
};

struct review;
struct finding;

/* Returns the name of the rule's case that it sees in the stage, or NULL. */
typedef const char *diagnosis(struct finding *f, struct stage_view *v, struct claim *c);

struct finding {
	struct wording words; /* first, so that its slots can find the rest */
	struct review *review;
	const struct finding_rule *rule;
	VEC(struct claim) claims; /* the costliest first */
	bool executors_ready;     /* its cure brings all the executors with the first */
	enum cost_of of;
	bool urgent; /* the run failed by it, or cannot go on */

	/* Of one that is seen stage by stage. A diagnosis tells its facts only when it is run
	 * again. */
	diagnosis *diagnosis;
	const char *name;
	enum standing standing;
	bool telling;
	double alone_ms, alone_span_ms; /* what it would save first, and the span then */
	size_t priced_after;            /* so many other findings */

	/* These may be set before it is reported. */
	const struct group *place, *job; /* the second is whose settings count */
	const struct yaml *entry; /* a failure or an effect, whose cures come before the case's */
	const char *culprit; /* a case whose words are added, and whose cures come first of all */
	double wanted;       /* the tasks that its stage should have */
	double heap_factor;  /* how many times the heap, if that is more than twice */

	struct partitioning by;
	bool for_one_query; /* its settings would harm other stages */
	double ms, task_ms;
	const char *text, *advice;
	struct str basis, title;
	const struct group
		*stage;          /* the one that its words are of; this and the next may be NULL */
	const struct node *node; /* the operator that the rule itself named */
};

struct review {
	struct study *study;
	struct costs *tree;
	const struct app *app;
	const struct replay *replay; /* NULL unless it is good enough to price by */
	struct page page;            /* for its words */
	bool session, has_a_gang;
	double waited_ms; /* the span, less the time in which a session had nothing to run */
	VEC(struct finding *) findings, unawaited; /* the second wait to be priced in cores */

	/* Of all the stages. */
	struct measures whole;
	double peak_heap, heap_samples, peak_off_heap, peak_device, shuffle_stages,
		partitions_needed;

	/* The run with the cures of the findings so far. */
	struct scenario cured;
	double cured_ms;
	struct ledger **ledgers; /* what they have left of each stage, by its place */
	struct map advised;      /* the value that one of them gave to a setting */

	VEC(const struct yaml *) effects; /* less those of settings that the run never gives */
	struct causes causes;
	const struct cause **cause_of; /* each stage's failures, by its place; may be NULL */
	struct map wrecks;             /* failures.c: by the node of what failed */
	struct map first_done;         /* rereads.c: the stage that first did some work */
	struct map caches;             /* caches.c: by the id of its RDD */
	const struct query_sameness *sameness; /* this and the next by a query's place */
	const struct turns **turns;
	struct map first_launches; /* skew.c: of each executor */
};

#define WHOLE(f, metric) ((f)->review->whole.sum[M_##metric])
/* The facts are worked out only if they are wanted. */
#define FACTS(f, ...) ((f)->telling ? TELL(&(f)->words, __VA_ARGS__) : (void)0)

static inline double
limit(const struct finding *f, const char *threshold)
{
	return rule_threshold(&f->review->study->catalog->rules, f->rule, threshold);
}

/* findings.c. A new finding of that rule; NULL if the rule is turned off. */
struct finding *suspect(struct review *r, const char *rule);
bool has_reported(const struct review *r, const char *rule);

/* claims.c. These choose leaves of the stage: of a set of parts, or the one that holds a node; with
 * no node, the time that no timer covers. */
void claim_parts(struct claim *c, struct stage_view *v, uint64_t parts);
void claim_node(struct claim *c, struct stage_view *v, const struct plan_node *n);
/* The time of the leaves that have been chosen. */
double claimed_ms(const struct claim *c, struct stage_view *v);
/* Takes that share of the chosen leaves, but no more than `most_ms`. False if that is nothing. */
bool claim_share(struct claim *c, struct stage_view *v, double share, double most_ms);
/* Claims a part whole, if `ms` and its time are the rule's share of the task time. */
bool claim_large_part(struct finding *f, struct stage_view *v, struct claim *c, enum part part,
		      double ms);
/* The stage's time in those parts. */
double time_in(struct stage_view *v, uint64_t parts);
/* Claims so much of a node, which may be NULL, unless another finding stands on it whole. */
void claim_cost(struct finding *f, struct cost *node, double ms);
/* Claims all the leaves of these parts in which no task ran, that lie under `above` and have a
 * stretch of at least that length. */
void claim_driver(struct finding *f, uint64_t parts, enum part above, double least_ms);
bool is_closed(const struct cost *node);

/* pricing.c. Prices a finding with the earlier cures made. If it is worth saying, so is its own. */
bool price(struct finding *f);
/* Prices those that were seen stage by stage, the costliest first, and reports them. */
void price_stages(struct review *r, struct finding **found, size_t count);
/* The same for those of them that save cores and no waiting. */
void price_unawaited(struct review *r);
/* Fills in a claim's estimates, and keeps what price() will need of its stage. */
void estimate(struct review *r, struct stage_view *v, struct claim *c);
/* What no finding has priced of a node. */
double unclaimed_ms(const struct cost *node);

/* wording.c. Puts a priced finding into the words of its case. The view may be NULL. */
void report(struct finding *f, const char *name, struct stage_view *v);
/* The least multiple of its slots that is at least `tasks`. */
double whole_waves(const struct stage_view *v, double tasks);
/* How many tasks its data and its work call for. */
double tasks_needed(const struct finding *f, const struct stage_view *v);
/* Opens a view that lasts as long as the review. */
struct stage_view *view_of(struct review *r, const struct group *stage);

/* settings.c. The words for {set ...} and {now ...}; NULL if that cannot be given on this run. */
const char *say_assignments(struct finding *f, struct str list);
const char *say_setting(struct finding *f, struct str name);
/* Whether Spark would read it for that job. */
bool setting_counts(const struct finding *f, const struct group *job, const struct yaml *setting);
/* The overhead that an executor has beside its heap, and the most that YARN gives one; or NAN. */
double overhead_of(const struct finding *f);
double container_limit(const struct finding *f);

/* effects.c. The effect that explains a finding in its costliest stage; may be NULL. */
const struct yaml *effect_behind(struct finding *f, struct stage_view *v);
/* rereads.c. Returns the least task time that any stage so far took to read as much in as many
 * tasks. */
double note_reading(struct finding *f, struct stage_view *v);
/* culprits.c. The case for the host or the partition that a stage's failures keep to, or NULL. */
const char *culprit_of(struct finding *f, struct stage_view *v, const struct cause *c);
/* driver.c. How much of the start passed before the first executors were all there. */
double executors_ready_ms(const struct review *r);

/* The diagnoses, in the order of stages.c. */
diagnosis sees_extra_action, sees_inference, sees_locality, sees_slow_host, sees_skew,
	sees_straggler, sees_turns, sees_few_tasks, sees_last_wave, sees_tiny_tasks,
	sees_spare_cpus, sees_one_thread, sees_reserved_gpus, sees_effect, sees_unused_cache,
	sees_needless_shuffle, sees_reparsing, sees_distinct_counts, sees_regrouping,
	sees_sort_aggregate, sees_rows_from_driver, sees_exploding_join, sees_nested_loop,
	sees_missed_broadcast, sees_rdd_join, sees_small_files_read, sees_small_files_written,
	sees_no_pruning, sees_recompute, sees_gpu_memory, sees_gpu_wait, sees_cpu_operators,
	sees_slow_buffering, sees_slow_gpu_shuffle, sees_small_batches, sees_gc, sees_spill,
	sees_fetch_wait, sees_delay, sees_loss, sees_python, sees_blocked;
void survey_caches(struct review *r);
void survey_turns(struct review *r, const struct finding *f);
void find_long_lists(struct review *r, struct finding *f);
void find_slow_collects(struct review *r, struct finding *f);
bool has_been_short_of_gpu_memory(const struct review *r);
void tell_of_gpu(struct finding *f, struct stage_view *v);

/* The steps of a review, in the order of findings.c. */
void survey_stages(struct review *r);
void survey_effects(struct review *r);
void review_failures(struct review *r, bool by_tasks);
void review_planning(struct review *r);
void review_ramp_up(struct review *r);
void review_stages(struct review *r);
void review_driver(struct review *r);
void review_streams(struct review *r);
void review_cluster(struct review *r);

#endif
