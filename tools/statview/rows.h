/* rows.h - a group's rows. Few are ever shown, so each is kept as bare text until it is asked for.
 */
#ifndef STATVIEW_ROWS_H
#define STATVIEW_ROWS_H
#include "record/record.h"

/* All zeroes is none. */
struct rows {
	struct bytes text;
	uint32_t last_tail;
	struct arena *arena;
	uint64_t name_bits; /* so that most searches for one that is absent end at once */
};

/* Keeps a sound row's fields from `metricName` to `source`. */
void rows_keep(struct rows *rows, struct arena *a, const struct record *row);
/* The row of that name, a task metric's before any other; or NULL. */
const struct record *row_named(const struct rows *rows, const char *metric);
/* One of its fields up to `p99`, or 0. */
double number_named(const struct rows *rows, const char *metric, unsigned field);
/* All of them, by name. */
struct records rows_in_order(const struct rows *rows);

#endif
