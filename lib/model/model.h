/* model.h - saved states and facts in memory: who ran what, and how far to trust it. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H
#include "base/idmap.h"
#include "knowledge/knowledge.h"
#include "record/pieces.h"
#include "state/packed.h"
#include "state/slowest.h"
#include "state/times.h"

enum level {
	LEVEL_STAGE,
	LEVEL_JOB,
	LEVEL_SQL,
	LEVEL_APP,
	LEVEL_ACCUMULATOR,
	LEVEL_OPERATOR,
	LEVEL_EXECUTOR,
	LEVEL_HOST,
	LEVEL_FLEET,
	LEVEL_TABLE,
	LEVEL_STREAM,
	LEVEL_COUNT
};
extern const char *const level_names[];

/* When two facts disagree, the later one here wins. */
enum status { STATUS_UNKNOWN, STATUS_RUNNING, STATUS_ENDED, STATUS_SUCCEEDED, STATUS_FAILED };
extern const char *const status_names[];

/* What shows whether an attempt's records are all there. */
struct attempt_checks {
	struct task_counts counts;
	int64_t successes; /* by its tallies */
	int64_t samples;   /* of task metrics, by its states */
};

struct stage_attempt {
	int128 tallied_ms, sampled_ms; /* its task time, by its tallies and by its states */
	int64_t id, start, end, declared_tasks;
	int64_t seen_tasks;            /* by its tallies */
	struct attempt_checks *checks; /* until the application has been judged */
	struct busy busy;
	enum status status;
	struct str reason;
};

/* What a plan says of an accumulator. Plans that say the same share one. */
struct declared {
	int64_t revision, node;
	struct str node_name, metric, type;
};

/* An accumulator of a query's plan. Once that is linked, only those that have a value are left. */
struct declaration {
	int64_t id;
	const struct declared *as;
};

/* A node of a query's plan. Once that is linked, its id is its place in the list. */
struct node {
	int64_t id, revision, parent;
	int64_t reused; /* the id of the node that it stands for, or NONE */
	const struct str *name, *table;
	const struct str *facts; /* its record's fields from `place` on; see node_fact() */
	int64_t extra; /* Spark's UI does not draw it; so wide, it leaves no padding to compare */
};

/* What a stage's record says of its RDDs. Each is a comma list. */
struct lineage {
	struct str parent_ids, rdd_ids, input_ids, cached, rdd_names;
};

struct driver_update {
	int64_t id, value;
};

struct setting {
	struct str name, value;
	int64_t query, revision;
	struct str origin; /* "flag" or "code", where the log shows it */
};

/* A group's part in the time accounts. Each is NONE where it is not known, or has no meaning. */
struct time_shares {
	int64_t wall_ms, waiting_ms, unstaffed_ms, driver_ms, first_launch;
	int64_t idle_core_ms;
};

extern const struct time_shares no_time_shares;

/* Some succeeded tasks, and their time. */
struct pace {
	int128 ms;
	int64_t tasks;
};

/*
 * A stage, job, query, application, executor, host or stream, or the fleet. Only the part of the
 * union that is its own level's is there.
 */
struct group {
	enum level level;
	uint32_t place; /* in its application's list, of a stage, job or query */
	struct app *app;
	int64_t number; /* NONE where the id is a name */
	struct str id, name, reason, exception;
	enum status status;
	bool started;
	int64_t start, end, wall_ms;
	int64_t tasks[OUTCOMES], speculative; /* task attempts, by outcome */
	int64_t unfinished, resubmitted;
	struct time_shares time;
	LIST(struct group *) stages;  /* each once, by id; a stage lists itself */
	LIST(struct group *) queries; /* of a stage or a job */
	union {
		struct { /* a stage */
			LIST(struct stage_attempt) attempts;
			struct bytes states; /* packed; see series.h */
			LIST(struct tally) tallies;
			bool in_job, barrier, receives; /* the last is a DStream's receiver, which
							   runs to the end */
			const struct group *dstream;    /* that it worked for, or NULL */
			int64_t profile;
			struct str scopes;
			struct lineage *lineage; /* this and the next may be NULL */
			struct slowest *slowest;
			int64_t photon_write_ms, photon_peak;
		};
		struct { /* a job */
			struct str stage_ids, settings_id, pool, stream_id;
			int64_t query_id, batch_id;
		};
		struct { /* a query */
			LIST(struct node) nodes;
			LIST(struct declaration) declarations;
			LIST(struct driver_update) driver_updates;
			int64_t last_revision, root_id;
			int64_t plans; /* that were logged; 0 if that is not known */
			LIST(struct group *) jobs;
			struct group *stream; /* that it is a batch of, or NULL */
			LIST(const struct record *)
			planned; /* joins that adaptive execution replaced */
		};
		struct { /* a stream; its wall time is that of its median batch */
			struct records batches; /* that reported their progress, in order */
			int64_t batch_count, runs, interval_ms; /* the last is a DStream's, or 0 */
			struct group *last_batch;               /* the query */
		};
		struct { /* an executor or a host */
			int128 compared_ms,
				peer_us; /* its succeeded tasks, and the same at its peers' pace */
			int64_t compared_tasks;
			struct pace in_stage; /* this and the next while one stage is compared */
			struct group *next_in_stage;
			struct group *host; /* of an executor, once it has been asked for */
			LIST(const struct series *) shares; /* only in rollup */
			int64_t cores, gpus, executor_profile, first_removal;
			struct str first_reason;
			bool lost; /* removed, and not in an orderly way */
		};
	};
};

/* A task that started and never ended. */
struct unfinished {
	const struct record *record;
	int64_t ms;
	bool open; /* as far as the log says, it is still running */
};

/* One of the equal stretches that the span is cut into, unrounded. */
struct slice {
	int64_t start, end;
	double working_ms, waiting_ms, core_ms_held, core_ms_used;
};

/* Where the span and the cluster's time went, as rollup(1) defines them. NONE is not known. */
struct accounts {
	int64_t start, end, startup_ms, working_ms, waiting_ms, driver_ms;
	int64_t peak_cores, peak_gpus;
	int128 core_ms_held, core_ms_used, gpu_ms_held, gpu_ms_used, gpu_ms_idle;
	bool whole; /* the tasks' times are known, and with them every share */
};

struct groups {
	VEC(struct group *) all; /* by id, once the model is finished */
	struct idmap by_number;  /* of stages, jobs and queries */
	struct map by_id;        /* of executors, hosts and streams */
};

struct app {
	struct str name, spark_version, source, user, attempt_id;
	struct group whole;
	struct groups stages, jobs, queries, executors, hosts, streams;
	VEC(struct group *) jobless; /* stages that no job lists */
	struct registry metrics;
	const struct packer *packer;
	const struct knowledge *knowledge;
	struct idmap declared; /* an accumulator's id to a declaration of it */
	/* To its stage; or to the application if several stages or the driver add to it, since its
	 * completion values are then running totals. It is gone once the model is loaded. */
	struct idmap owners;
	struct map settings_by_key;
	VEC(struct setting *) settings;
	struct records failures, running, carried, peaks, storage, batches, stream_events;
	struct records unregistered, unkept, builds;
	struct map job_settings; /* by a set's id and a name, with a tab between */
	struct map profiles_by_id;
	struct map plans; /* each different list of nodes, which a stream's batches share */
	VEC(struct unfinished) unfinished;
	struct accounts accounts;
	VEC(struct slice) slices; /* if the accounts are whole, and the model detailed */

	VEC(struct str) begun; /* the source of each begin record */
	struct pieces ends;
	struct record_counts seen, written; /* evparse's records */

	int64_t format, edition; /* of its oldest piece; 0 if it has none */
	uint64_t start_signature;
	struct str where; /* evparse's filter */
	struct str lost;  /* what a tool upstream could not read of it */

	struct str wrong_times;
	double plugin_version; /* of the GPU plugin, such as 25.10; 0 if the log does not say */
	bool started_twice;    /* with different signatures */
	bool filtered;         /* only its samples count */
	bool thinned;          /* it has lost records, or its pieces were filtered differently */
	bool photon;
	bool has_late_types; /* see find_late_types() */
	bool untimed_tasks;  /* some stage's task times cannot be */
	bool pooled, shared; /* some samples are not per executor; and some states are */
	struct str problems; /* why it is partial; empty if it is not */
};

/* A fault record that is not fatal. */
struct loss {
	struct str app, message;
	struct str source; /* the input, if none of it could be read */
};

struct model {
	struct arena arena;
	struct arena states_arena; /* lets a stage's states grow in place */
	struct arena owners_arena;
	struct arena unlinked; /* for what only linking and judging need */
	struct packer packer;
	struct glossary glossary;
	struct map apps_by_name;
	VEC(struct app *) apps; /* by name */
	const struct knowledge *knowledge;
	enum covers covers;
	bool detailed; /* it keeps what only plans, forecasts and findings need */
	VEC(struct loss) losses;
	struct out unknown; /* records of kinds that are not ours */
};

void model_free(struct model *m);

static inline int64_t
group_tasks(const struct group *g)
{
	return g->tasks[OUTCOME_OK] + g->tasks[OUTCOME_FAILED] + g->tasks[OUTCOME_KILLED];
}

static inline const char *
app_status(const struct app *app)
{
	return app->problems.n ? "partial" : app->filtered ? "filtered" : "complete";
}

/* Whether an application's named metrics mean what they do in `others`; says why if not. */
bool metrics_agree(const struct registry *others, const struct app *app);

/* Makes the group if it is new. */
struct group *group_numbered(struct model *m, struct app *app, enum level level, int64_t number);
struct group *group_named(struct model *m, struct app *app, enum level level, struct str id);
/* For sorting and searching a list of stages, jobs or queries. */
int by_group_number(const void *a, const void *b);
/* The attempt of a linked stage with this id; NULL if it has none. */
struct stage_attempt *stage_attempt(const struct group *stage, int64_t id);
/* The application's own value of a setting; empty if it has none. */
struct str setting_of(const struct app *app, const char *name);
/* The same with its origin; NULL if it has none. */
const struct setting *setting_named(const struct app *app, const char *name);
/* The value that was in force for a job, which may be NULL. `own` says whether the program set it.
 */
struct str setting_in_job(const struct app *app, const struct group *job, const char *name,
			  bool *own);
/* A field of a node's record, from NODE_place on; empty if the log or the model lacks it. */
struct str node_fact(const struct node *node, unsigned field);
/* The profile record with this id; NULL if there is none. */
const struct record *profile_of(const struct app *app, int64_t id);
/* The query that this one runs inside, or else itself. */
const struct group *root_of(const struct group *query);
/* The query's own declaration of an accumulator, once it is linked; NULL if it has none. */
const struct declaration *declared_by(const struct group *query, int64_t id);
/* The same, but NULL too if its node is not in the last plan. */
const struct declaration *declared_in_plan(const struct group *query, int64_t id);
/* The name of its node, by this query, which may be NULL, or else by any other; or empty. */
struct str declared_node_name(const struct app *app, const struct group *query, int64_t id);
/* End less start; NONE if either is. */
int64_t elapsed(int64_t start, int64_t end);
/* The host that an executor ran on; empty if it is not known. */
struct str host_of(const struct app *app, struct str executor);

/* Cpus and GPUs come in millionths, since a task may take part of one. No executor has MOST_UNITS.
 */
enum { WHOLE_AMOUNT = 1000000, MOST_UNITS = 1 << 20 };

/* What each task of a stage takes. The second is NONE if they take no GPU. */
int64_t task_cpus(const struct group *stage);
int64_t task_gpus(const struct group *stage);

#endif
