/* names.h - which recurring job a run is of, by its name. */
#ifndef STATTREND_NAMES_H
#define STATTREND_NAMES_H
#include "base/arena.h"
#include <regex.h>

struct patterns {
	regex_t **at;
	size_t n, cap;
};

/* Ends the program if it is no extended regular expression. */
void patterns_add(struct patterns *p, struct arena *a, const char *text);
void patterns_free(struct patterns *p);

/*
 * What the first pattern that fits takes from the name: its groups, or else all that it matches.
 * Failing that, the name with "#" for its dates, counters and ids. Both texts are escaped.
 */
struct str job_of_name(const struct patterns *p, struct arena *a, struct str name);

#endif
