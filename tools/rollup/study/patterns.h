/* patterns.h - which entries of catalog/patterns.yaml a plan's node fits, and its facts. */
#ifndef ROLLUP_STUDY_PATTERNS_H
#define ROLLUP_STUDY_PATTERNS_H
#include "rollup/study/calls.h"
#include "rollup/study/study.h"
#include "rollup/study/words.h"

/* The first pattern that the node fits and that has this key; NULL if there is none. */
const struct yaml *pattern_with(struct study *s, const struct plan_node *n, const char *key);
/* Whether the node, which may be NULL, fits the pattern of this name. */
bool fits(const struct study *s, const struct plan_node *n, const char *pattern);
/* The first node of a part that does; NULL if none does. */
const struct plan_node *node_that_fits(struct study *s, const struct plan_node *top,
				       const char *pattern);

/* Of a part's nodes that fit an entry with a pattern's keys: the first, and the one with most rows.
 */
struct fitting {
	const struct plan_node *first, *largest;
};

struct fitting fitting_in(struct study *s, const struct plan_node *top, const struct yaml *entry);

/* Whether a text, such as a call site, fits the pattern of this name. */
bool text_fits(const struct study *s, struct str text, const char *pattern);

/* Whether a call is whole, takes a column, and is worth more than keeping its result costs. */
bool is_costly_call(const struct study *s, const struct call *call);
/* Whether a call site is a line of the program, and not of the runtime. */
bool names_a_line(const struct study *s, struct str site);
/* Whether its tasks wait for each other, so that it cannot run with fewer slots than tasks. */
bool is_a_gang(const struct study *s, const struct group *stage);

/* Its operator, form, table, keys, calls, condition and rows, and the patterns that it fits. */
void tell_of_node(struct wording *w, struct study *s, const struct plan_node *n);
/* "id, day" for "id#5L, day#7" */
const char *say_columns(struct page *p, struct str expressions, size_t most);
/* The list after "keys=" in an aggregate's text, or else the keys of a join, window or exchange. */
struct str keys_of(const struct plan_node *n);

#endif
