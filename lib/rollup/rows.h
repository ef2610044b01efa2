/* rows.h - rollup's output: finished numbers, and the facts about each group. */
#ifndef ROLLUP_ROWS_H
#define ROLLUP_ROWS_H
#include "model/figures.h"
#include "rollup/request.h"

/* Where a row stands: the columns that do not come from its figure. */
struct row_place {
	struct str app, id, stage_ids, node_name;
	enum level level;
	int64_t tasks, query, accumulator;
};

void write_row(struct out *o, const struct request *r, const struct row_place *place,
	       const struct figure *f);

/* What a group record takes from the group's figures. */
struct averages {
	int128 duration, cpu_ratio;
};

struct averages averages_of(struct figures figures);
void write_group(struct out *o, struct str app, const struct group *g, struct averages averages,
		 struct str label);

/* A stage's rows, less their level and id: a job or a query of that one stage has the same. */
struct rendering {
	struct averages averages;
	int64_t query;
	const char *text;
	size_t count;
	uint32_t lengths[];
};

/* `scratch` is in memory, and names no columns. */
const struct rendering *render_rows(struct arena *a, struct out *scratch, const struct request *r,
				    const struct row_place *place, struct figures figures);
void write_rendered_rows(struct out *o, struct out *scratch, const struct row_place *place,
			 const struct rendering *rows);

/* A group's task attempts, or NONE where a filter has removed the task records. */
int64_t known_tasks(const struct group *g);

#endif
