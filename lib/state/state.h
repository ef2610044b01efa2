/* state.h - the saved form: the records of stagestat, and reading them exactly. */
#ifndef STATE_STATE_H
#define STATE_STATE_H
#include "record/reader.h"
#include "stat/stats.h"
#include "state/registry.h"

/* The task of a sample that no task gave, such as the driver's. It loses every tie. */
#define NO_TASK INT64_MAX

/* One metric in one stage attempt. */
struct state {
	struct stats stats;
	const struct known_metric *metric;
	const struct str *executor; /* empty unless the state is per executor */
	int64_t stage, attempt;
	int64_t id;      /* the accumulator's, or NONE */
	int64_t records; /* how many of evparse's it stands for */
	int64_t completion;
	bool has_completion;
};

/* A tally's columns from firstLaunch on. Sums stop at the largest integer. */
struct tally_detail {
	int64_t of[TALLY_FIELDS - TALLY_firstLaunch];
};

#define DETAIL(detail, column) ((detail)->of[TALLY_##column - TALLY_firstLaunch])

/* Task attempts of one stage attempt that ended in the same way on the same executor. */
struct tally {
	int128 duration_ms;
	int64_t attempt, count;
	const struct str *executor, *host, *reason, *exception;
	struct tally_detail *detail; /* NULL if an earlier release counted some of them */
	enum outcome outcome;
	bool speculative;
};

/* What stagestat took from a stage attempt, so that a state line lost or repeated is noticed. */
struct task_counts {
	int64_t tasks, samples;                 /* the samples of task metrics */
	int64_t omitted_tasks, omitted_records; /* that --tasks left out */
	int64_t slowest; /* the slowest records that were written, less those that have been read */
};

/* What reading the saved form needs to remember. All zeroes but the first two to start. */
struct state_reader {
	struct reader *in;
	struct arena *arena;
	struct map texts;
	const struct str *recent[64]; /* of those, by their length and last byte */
	bool covers_known;
	enum covers covers;
	int64_t samples;
	struct run runs[SKETCH_MOST_RUNS];
};

static inline const struct str *
state_intern(struct state_reader *r, struct str text)
{
	const struct str **recent =
		&r->recent[(text.n + (text.n ? (size_t)text.p[text.n - 1] : 0)) % COUNT(r->recent)];

	if (!*recent || !str_eq(**recent, text))
		*recent = map_intern(r->arena, &r->texts, text);
	return *recent;
}

/* For when the arena has been freed. */
static inline void
state_forget_texts(struct state_reader *r)
{
	r->texts = (struct map){0};
	memset(r->recent, 0, sizeof(r->recent));
}

/*
 * These report what is wrong to r->in. All but the first need a record that has passed
 * reader_check(). The state borrows r->runs until the next call. The tally has no detail.
 */
bool state_read(struct state_reader *r, const struct record *rec, struct registry *metrics,
		struct state *s);
bool tally_read(struct state_reader *r, const struct record *rec, struct tally *t);
/* Returns `to`; or NULL if the record has none. */
struct tally_detail *tally_detail_read(const struct record *rec, struct tally_detail *to);
void tally_detail_add(struct tally_detail *to, const struct tally_detail *more);
/* Adds the record to `l`. */
bool task_counts_read(struct state_reader *r, const struct record *rec, struct task_counts *l);
/* Refuses to mix states that cover different tasks. */
bool covers_agree(struct state_reader *r, enum covers covers);

/* The fields that all of stagestat's kinds start with. Reading also checks one of their counts. */
bool state_read_head(struct state_reader *r, const struct record *rec, unsigned count_field);

/* A state of one sample that no task gave. It has no metric yet. */
static inline struct state
state_of_one(int64_t sample)
{
	return (struct state){.stats = {sample, sample, {NO_TASK, NULL}, {sample, 1, 0}},
			      .id = NONE};
}

/* A task gives a metric one sample, so two states of it that have the same largest are one. */
static inline bool
stats_are_repeated(const struct stats *a, const struct stats *b)
{
	return a->w.count && b->w.count && a->largest.task != NO_TASK &&
	       a->largest.task == b->largest.task;
}

static inline void
state_complete(struct state *s, int64_t value)
{
	s->completion = s->has_completion ? MAX(s->completion, value) : value;
	s->has_completion = true;
}

#endif
