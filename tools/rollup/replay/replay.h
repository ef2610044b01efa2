/*
 * replay.h - a run as what waited for what, to be scheduled again on other cores or with a loss
 * cured. rollup(1) has the method and its measured error.
 */
#ifndef ROLLUP_REPLAY_REPLAY_H
#define ROLLUP_REPLAY_REPLAY_H
#include "base/threads.h"
#include "rollup/study/lineage.h"
#include "rollup/study/measures.h"

/* What a cure does to one stage. All zeroes leaves it as it was. */
struct change {
	double saved;      /* this share of each task's time is taken off */
	double longest_ms; /* no task takes longer */
	int64_t tasks;     /* its first attempt has this many tasks instead, */
	double each_ms;    /* each of this length */
	bool unhindered;   /* no task waits while a slot is free */
	bool once;         /* its later attempts are not needed */
};

struct scenario {
	double scale;                 /* of the cores; 1 as it was, and INFINITY for no limit */
	const struct change *changes; /* by each stage's place, or NULL */
	bool executors_ready;         /* they all come with the first */
	bool no_losses;               /* none is lost */
	bool paced;    /* its changes already say how long tasks take on so many cores */
	unsigned draw; /* which of the orders that were left to chance; 0 is the run's own */
};

/* From this time on, the executors of one resource profile can run so many tasks. */
struct capacity {
	int64_t time, slots;
	bool by_loss;
};

struct cluster {
	VEC(struct capacity) steps;
	int64_t peak;
	size_t place;
};

/* Jobs that threads submitted at once, in an order that would differ from one run to the next. */
struct race {
	VEC(const struct moment *) starts;
};

/* A point that others wait for: a job's start or end, a stage attempt's, or "all of these are
 * over". */
struct moment {
	int64_t time; /* as it was */
	const struct moment
		*latest; /* of those that it waits for; it follows this by a fixed gap */
	struct follower *followers;
	struct stage_run *starts, *ends; /* the attempt that it starts or ends, if any */
	struct race *race; /* this and the next two, of a job's start; it may be NULL */
	uint32_t place_in_race, job_place;
	uint32_t place;
	unsigned waits_for : 31;
	bool in_job : 1; /* the gap before it is part of a job */
};

struct follower {
	struct moment *moment;
	struct follower *next;
};

/* A task that was launched late though a slot was free: so long after so many others had ended. */
struct gate {
	size_t ended;
	double delay_ms;
	bool repeats; /* it is a second attempt at a task, which no cluster could start sooner */
};

/* One of the slowest tasks of an attempt whose others are known only by their distribution. */
struct placed_task {
	int64_t index;
	double ms;
};

/* A stage attempt and its tasks. */
struct stage_run {
	const struct group *stage, *job;
	const struct stage_attempt *attempt;
	const struct cluster *cluster;
	const struct stage_run
		*behind; /* the one whose tasks held the slots when it was submitted */
	struct moment *job_start, *ready, *done;
	struct interval life, busy; /* from its submission to its end; and of its tasks */
	int64_t tasks, slots;       /* the second is the most that the cluster had meanwhile */
	VEC(float) durations; /* in launch order; gone through again if there are more tasks */
	double mean_ms, longest_ms, overhead_ms; /* the last is the scheduler's, for each task */
	/* Of its task time: the wait for shuffle blocks, and what each slot pays only once. */
	float fetching, warming;
	struct gate *gates; /* for each task, or NULL; one that is all zeroes is open */
	struct placed_task placed[MOST_SLOWEST];
	size_t placed_count, pool;
	size_t burst;         /* how many were launched at once at its start, in no known order */
	int64_t most_at_once; /* 0, unless it used fewer slots than were free */
	bool alone, hindered;
	uint32_t stage_place; /* so that a replay need not look at the stage */
	/* How long it took with nothing changed, on so many slots that it had to itself. */
	int64_t remembered_slots;
	double remembered_ms;
};

struct replay {
	struct arena *arena;
	const struct app *app;
	VEC(struct moment *)
	moments;                    /* the first is the application's start, and the last its end */
	VEC(struct stage_run) runs; /* by stage, and then by attempt */
	size_t *first_run;          /* of each stage, by its place; one more entry ends the last */
	bool built; /* from then on a replay changes nothing, so several can run at once */
	VEC(struct cluster *) clusters;
	double span_ms,
		replayed_ms;  /* the second is with nothing changed; 0 if it cannot be replayed */
	const char *obstacle; /* why not, if it cannot */
};

/* Needs whole accounts. */
void replay_build(struct replay *r, struct arena *a, const struct app *app, const struct kin *kin);
/* By how much of its true span the replay of the run as it was misses it. */
double replay_error(const struct replay *r);
/* Whether the run can be replayed, and comes out near enough to its true span to go by. */
bool can_forecast(const struct replay *r);
/* The span of the run in that scenario. On other cores, it is the mean over several draws. */
double replay_span(const struct replay *r, struct scenario s);

/*
 * By how much an attempt's tasks lengthen on `scale` times the cores. `crowding` is how the wait
 * for shuffle blocks grows with the tasks that fetch at once: not at all with 0, and in step with
 * them with 1.
 */
double replay_stretch(const struct replay *r, const struct stage_run *run, double scale,
		      double crowding);
#define USUAL_CROWDING 0.5
/* Adds that lengthening to a change. */
void replay_pace(const struct replay *r, const struct stage_run *run, double scale,
		 struct change *c);

/* Does jobs that each replay the run; side by side, if it is long enough to pay for a thread. */
void replay_each(const struct replay *r, size_t count, numbered_job *job, void *context);

/* The steps of building, in order. */
void replay_find_clusters(struct replay *r);
void replay_find_tasks(struct replay *r);
void replay_find_paces(struct replay *r);
void replay_link(struct replay *r, const struct kin *kin);
/* The span in one draw. If `busy_ms` is given, it notes how long each run's tasks took from first
 * launch to last finish. */
double replay_measure(const struct replay *r, struct scenario s, double *busy_ms);

static inline int64_t
time_in_span(const struct app *app, int64_t time)
{
	return MIN(MAX(time, app->accounts.start), app->accounts.end);
}

/* A job's or a query's. One that has not ended lasts as long as the log. */
static inline struct interval
life_in_span(const struct group *g)
{
	int64_t start = time_in_span(g->app, g->start);

	return (struct interval){start, g->end == NONE ? g->app->accounts.end
						       : MAX(time_in_span(g->app, g->end), start)};
}

/* How many of the stage's tasks an executor can run at once. */
int64_t slots_of(const struct group *executor, const struct group *stage);
/* The place of the first step after that time, and the slots at it. */
size_t step_after(const struct cluster *c, int64_t time);
int64_t slots_at(const struct cluster *c, int64_t time);

#endif
