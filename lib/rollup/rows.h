/* rows.h - rollup's output: finished numbers, and the facts about each group. */
#ifndef ROLLUP_ROWS_H
#define ROLLUP_ROWS_H
#include "rollup/figures.h"

enum { MOST_QUANTILES = 64 };

/* What `--by all` stands for. */
#define ALL_LEVELS ((1U << LEVEL_EXECUTOR) - 1)

/* All zeroes, and some levels, asks for every row in its natural order. */
struct request {
	unsigned levels; /* a bit for each */
	bool keep_zero;
	VEC(const char *) metric_patterns;
	unsigned families;                 /* a bit for each; none means all */
	int64_t quantiles[MOST_QUANTILES]; /* beyond p50, p95 and p99 */
	size_t quantile_count;
	struct str quantile_names; /* "p25,p99.9" */
	unsigned sort_field;       /* of a row; 0 for none */
	bool reverse;
	int64_t top; /* 0 for all */
};

/* Returns false, having written nothing, if the model cannot answer the request. */
bool write_report(struct model *m, const struct request *r, struct out *o);

/* Where a row stands: the columns that do not come from its figure. */
struct row_place {
	struct str app, id, stage_ids, node_name;
	enum level level;
	int64_t tasks, query, accumulator;
};

void write_row(struct out *o, const struct request *r, const struct row_place *place,
	       const struct figure *f);
void write_group(struct out *o, struct str app, const struct group *g, struct figures figures);
void write_summary(struct out *o, const struct model *m, const struct app *app,
		   struct figures figures);
/* A group's task attempts, or NONE where a filter has removed the task records. */
int64_t known_tasks(const struct group *g);

#endif
