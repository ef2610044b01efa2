/* series.h - each stage's packed states as series, with the totals that are published for them. */
#ifndef MODEL_SERIES_H
#define MODEL_SERIES_H
#include "model/model.h"

/*
 * One accumulator or task metric in one stage: the states of its attempts, shards and executors.
 * Until they are published, each state is a series. All zeroes is none.
 */
struct series {
	const struct known_metric *metric;
	const struct group *stage; /* NULL for the driver's updates */
	int64_t id;
	const unsigned char *first, *end; /* of its packed states */
	bool completed;                   /* a completion value may raise its total */
	bool all_zero;                    /* a GPU metric with nothing to show in this stage */
};

/* What publishing notes in a packed state's second byte. */
enum { MARK_CONTINUES = 1, MARK_COMPLETED = 2, MARK_ALL_ZERO = 4 };

HOT struct series
series_at(const struct group *stage, const unsigned char *first)
{
	if (!first || first == stage->states.at + stage->states.n)
		return (struct series){0};

	struct packed_head head = packed_head(first);
	struct series s = {stage->app->metrics.glossary->all.at[head.metric],
			   stage,
			   head.id,
			   first,
			   head.end,
			   first[1] & MARK_COMPLETED,
			   first[1] & MARK_ALL_ZERO};

	while (s.end < stage->states.at + stage->states.n && s.end[1] & MARK_CONTINUES)
		s.end = packed_head(s.end).end;
	return s;
}

/* Points `s` at each in turn, in the order of their metrics. To keep one, copy it. */
#define EACH_SERIES(s, of) \
	for (struct series s[1] = {series_at(of, (of)->states.at)}; (s)->metric; \
	     *(s) = series_at((s)->stage, (s)->end))

/* Points `it` at each of its packed states, in the order of their attempts. */
#define EACH_STATE(it, series) \
	for (const unsigned char *(it) = (series)->first; (it) != (series)->end; \
	     (it) = packed_head(it).end)

static inline const struct packer *
series_packer(const struct series *s)
{
	return s->stage ? s->stage->app->packer : NULL;
}

/* One of its states, without its runs. */
static inline struct state
series_state(const struct series *s, const unsigned char *packed)
{
	struct state state;

	state_unpack(series_packer(s), packed, &state);
	return state;
}

/* Its published total. */
int128 series_total(const struct series *s);
/* Its largest sample; INT64_MIN if it has none. */
int64_t series_max(const struct series *s);
/* The series of a state that belongs to no stage. */
struct series series_of_state(struct packer *p, struct arena *a, const struct state *s);

/* The steps of making them, in order. False, after saying why, if states conflict. */
void stage_add_state(struct model *m, struct group *stage, const struct state *s);
void find_late_types(struct app *app);
/* These two change the glossary, so no two threads may take them at once. */
bool resolve_types(struct model *m, struct app *app);
void rank_metrics(struct model *m);
bool publish_series(struct app *app);

#endif
