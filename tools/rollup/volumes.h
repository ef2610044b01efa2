/* volumes.h - how much went through each node of a plan, in all its stages. */
#ifndef ROLLUP_VOLUMES_H
#define ROLLUP_VOLUMES_H
#include "catalog/operators.h"
#include "model/model.h"

/* Each is NONE if the log does not say. The driver's times are in ms. */
struct volume {
	int64_t of[VOLUME_KINDS];
	int64_t rows_in;
	uint32_t children;
	bool driver_counts_rows; /* as for a write or a broadcast; else each stage has its own */
};

struct volume no_volume(void);
/* One for each of the query's nodes. */
struct volume *volumes_of(struct arena *a, const struct operator_catalog *c,
			  const struct group *query);
/* The node that a reuse points to; NONE if it is no reuse. */
int64_t reused_node(const struct group *query, const struct node *node);
/* The rows that it gave: its own count, or else its children's. */
static inline int64_t
rows_out(const struct volume *v)
{
	return v->of[VOLUME_ROWS] == NONE ? v->rows_in : v->of[VOLUME_ROWS];
}

#endif
