/* compare.h - the costs and findings of some runs against those of others. statdiff(1) has the
 * method. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H
#include "record/reader.h"

enum side { BEFORE, AFTER, SIDES };
extern const char *const side_names[];

/* What rollup --by cost,finding wrote of one run. All zeroes is empty. */
struct costed_run {
	const struct record *summary;
	struct records costs, findings; /* a cost comes after its parent */
};

struct costed_runs {
	const struct costed_run **at;
	size_t n, cap;
};

/* Keeps a record of one of those three kinds, and reports a second summary. */
void costed_run_add(struct costed_run *run, struct arena *a, struct reader *in,
		    const struct record *rec);

/* Sorts the values. Of an even number it takes the mean of the middle two; of none it is 0. */
double median_value(double *values, size_t count);

/* Whether there are runs, and each has a tree that divides its span. */
bool have_costs(struct costed_runs runs);

/* Each takes both sides, and writes nothing unless all the runs have costs. */
void write_shifts(struct out *o, struct str app, const struct costed_runs *sides);
void write_outcomes(struct out *o, struct str app, const struct costed_runs *sides);

#endif
