/* figures.h - a group's series pooled into one figure for each metric. */
#ifndef MODEL_FIGURES_H
#define MODEL_FIGURES_H
#include "model/profiler.h"

struct figure {
	struct stats stats;
	int128 total; /* published */
	struct table_cells table;
	const struct metric *metric;
	const struct group *largest_in; /* the stage of the largest sample, or NULL */
};

struct figures {
	struct figure *at;
	size_t n;
};

/* Working memory. All zeroes to start. */
struct pooler {
	bool keep_zero;
	struct arena arena;
	struct pool pool;
	VEC(struct series) sorted;
	VEC(size_t) ranks; /* of the metrics that were gathered */
	/* By rank: how many were gathered, and once they are sorted where they end. */
	VEC(size_t) ends;
	/* For figures_in_turn(). */
	const struct group *last;
	struct figures figures;
	struct arena figures_arena;
};

/* Adds one or more series of one metric to a figure, which starts as all zeroes. It borrows from
 * the model and from `a`. */
void figure_add(struct pooler *p, struct arena *a, struct figure *f, const struct series *series,
		size_t n);
/* The task metrics and the named accumulables, in metric_cmp() order. */
struct figures figures_of(struct pooler *p, struct arena *a, const struct group *g);
/* The same until the next call, and quicker if each group's stages start with those of the last. */
struct figures figures_in_turn(struct pooler *p, const struct group *g);
/* The figure of that name, a task metric's before any other; NULL if there is none. */
const struct figure *figure_named(struct figures all, struct str name);
void pooler_free(struct pooler *p);

HOT bool
has_a_figure(const struct series *s, bool keep_zero)
{
	return metric_is_named(&s->metric->m) && (keep_zero || !s->all_zero);
}

static inline bool
figure_has_sum(const struct figure *f)
{
	return f->metric->aggregation == AGGREGATE_SUM;
}

/* The mean as shown, in hundredths. There must be a sample. */
static inline int128
figure_mean(const struct figure *f)
{
	return fixed_ratio(f->stats.w.total,
			   f->stats.w.count * power_of_ten(metric_shown_places(f->metric)), 2);
}

#endif
