/* tree.h - the cost records as a tree, and which of its branches are worth showing. */
#ifndef STATVIEW_TREE_H
#define STATVIEW_TREE_H
#include "statview/subject.h"

/* A branch with less of the time is left out of the summary, and out of the whole tree's view. */
#define LEAST_IN_A_SUMMARY 0.03
#define LEAST_IN_A_VIEW 0.01

enum { MOST_DEPTH = 16, WHAT_BYTES = 600 };

struct branch {
	const struct record *record; /* NULL at the root */
	VEC(struct branch *) inner;  /* the largest first */
	double ms, weight;
	bool shown;
};

/* As far as a summary has room, down to a hundredth of the time, or all of it. */
enum extent { LARGE_BRANCHES, MOST_BRANCHES, EVERY_BRANCH };

struct branch *tree_of(struct page *p, const struct subject *s);
void choose_branches(struct branch *root, const struct subject *s, enum extent extent);
/* Or else by task time. */
bool goes_by_wall_time(const struct subject *s);
bool is_part(const struct branch *b, const char *part);

#endif
