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
void write_group(struct out *o, struct str app, const struct group *g, struct figures figures,
		 struct str label);
/* A group's task attempts, or NONE where a filter has removed the task records. */
int64_t known_tasks(const struct group *g);

#endif
