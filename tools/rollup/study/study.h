/* study.h - one application as plans, forecasts and findings see it. Each part is made when first
 * asked for. */
#ifndef ROLLUP_STUDY_STUDY_H
#define ROLLUP_STUDY_STUDY_H
#include "catalog/catalog.h"
#include "model/work.h"
#include "rollup/replay/critical.h"
#include "rollup/study/plan_tree.h"
#include "rollup/study/setup.h"

struct study {
	const struct app *app;
	const struct catalog *catalog;
	struct works *works;
	struct arena arena;
	struct pooler pooler;
	struct kin *kin;
	struct plan_tree **plans;
	struct map fittings; /* see fitting_in() */
	struct replay *replay;
	struct path *path;
	double *unfinished_ms; /* of each stage's tasks that never ended, by its place */
	VEC(const struct group *) evidence; /* the queries and stages that findings have named */
};

void study_open(struct study *s, const struct catalog *catalog, struct works *works,
		const struct app *app);
void study_close(struct study *s);
const struct plan_tree *study_plan(struct study *s, const struct group *query);
/* Both are NULL unless the accounts are whole. */
const struct replay *study_replay(struct study *s);
const struct path *study_path(struct study *s);

/* One stage. It lasts as long as the arena that it was opened in. */
struct stage_view {
	struct study *study;
	struct arena *arena;
	const struct group *stage, *job, *query; /* the last two may be NULL */
	const struct stage_run *run;             /* its first attempt that had tasks; may be NULL */
	const struct plan_tree *plan;
	const struct plan_node *top; /* of its part of the plan; NULL if that is not known */
	struct measures m;
	double tasks, slots; /* the first without retries; the second is 0 if it is not known */
	struct figure *figures[MEASURE_COUNT];
	struct work *work;
	struct division *division;
};

#define SUM(view, metric) ((view)->m.sum[M_##metric])

/* Opens all but its plan, which is the costly part. */
void view_open(struct stage_view *v, struct study *s, struct arena *a, const struct group *stage);
void view_open_plan(struct stage_view *v);
const struct work *view_work(struct stage_view *v);
/* The step of one of its plan's nodes; NULL if that node gave no metric in this stage. */
const struct step *view_step(struct stage_view *v, const struct node *node);
/* Whether any node of the part with this top gave a metric in this stage. */
bool view_ran_part(struct stage_view *v, const struct plan_node *top);
/* Of a measure's samples; 0 if it has none. */
double view_quantile(struct stage_view *v, enum measure measure, int64_t millionths);
const struct stats *view_stats(struct stage_view *v, enum measure measure);
/* Of a setting, as it was in force for its job. */
double view_amount(const struct stage_view *v, const char *name);

/* How many of its tasks one executor runs at once; 0 if that is not known. */
double view_executor_slots(const struct stage_view *v);
/* Whether it is a batch of a stream. */
bool view_is_streaming(const struct stage_view *v);
bool view_is_adaptive(const struct stage_view *v);
/* Whether Databricks chooses the number of its shuffle partitions. */
bool view_shuffle_is_automatic(const struct stage_view *v);
/* Whether more of its input is from a shuffle than from elsewhere. */
bool view_reads_a_shuffle(const struct stage_view *v);
/* Whether a node of its part of the plan does, or one of its RDDs. */
bool view_runs_python(struct stage_view *v);
/* The time for which its tasks ran in their executors. */
double view_running_ms(const struct stage_view *v);
/* What of that was neither the JVM's CPU nor a wait that Spark times; 0 if that is not known. */
double view_unexplained_ms(const struct stage_view *v);

#endif
