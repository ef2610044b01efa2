/* plan_lines.h - a query's plannode records as a tree, with the few operators that matter marked.
 */
#ifndef STATVIEW_PLAN_LINES_H
#define STATVIEW_PLAN_LINES_H
#include "statview/words.h"

struct line {
	const struct record *node;
	struct line *parent;
	struct line *shown_parent; /* the nearest above it that is drawn */
	const char *mark, *below;  /* the second is what its children's lines start with */
	double own_ms, subtree_ms, subtree_size;
	size_t children, children_drawn;
	bool wanted, hidden, reused, numbered;
	bool ran; /* it, or one beneath it, is more than a first plan that the GPU plugin had yet to
		     replace */
	struct line *folded_into; /* the line that stands for it, which may be itself */
	struct line *last_child;
};

struct plan {
	VEC(struct line) lines; /* each after its parent */
	struct map by_id;
	double all_ms, task_ms; /* the first is of the operators' timers */
};

/* `task_ms` is its query's, or 0 if that is not known. */
struct plan plan_of(struct page *p, struct records nodes, double task_ms);
double task_time_of(const struct item *query);
bool has_role(const struct line *l, const char *role);
bool is_drawn(const struct line *l, const char *from);
/* Wrappers, such as generated code or a change of format, say nothing unless they took time. */
bool says_nothing(const struct plan *t, const struct line *l);
/* The warnings that go under a plan. */
void show_plan_caveats(struct page *p, const struct subject *s, const struct plan *t);

#endif
