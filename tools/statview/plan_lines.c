#include "statview/plan_lines.h"

enum { WEIGHTIEST = 16, MOST_MARKS = 2 };

#define MANY_ROWS 1e5

bool
has_role(const struct line *l, const char *role)
{
	return str_is(rec_text(l->node, PLANNODE_role), role);
}

bool
is_drawn(const struct line *l, const char *from)
{
	return str_is(rec_text(l->node, PLANNODE_drawn), from);
}

static double
own_time(const struct line *l)
{
	/* Most of such a stage's timers belong to no operator, so no share of the time can be told.
	 */
	return is_drawn(l, "stage") ? 0 : l->own_ms;
}

static double
rows_gained(const struct line *l)
{
	double in = rec_number(l->node, PLANNODE_rowsIn), out = rec_number(l->node, PLANNODE_rows);

	return in > 0 && out >= MANY_ROWS && out >= 2 * in && !has_role(l, "write") ? out - in : 0;
}

/* An aggregate is meant to give few rows, so only filters and joins throw them away. */
static double
rows_dropped(const struct line *l)
{
	double in = rec_number(l->node, PLANNODE_rowsIn), out = rec_number(l->node, PLANNODE_rows);

	return rec_text(l->node, PLANNODE_rows).n && in >= MANY_ROWS && 10 * out <= in &&
			       (has_role(l, "minor") || has_role(l, "join"))
		       ? in - out
		       : 0;
}

/* The heaviest line that weighs less than `last`, or as much and comes after it. */
static struct line *
next_heaviest(const struct plan *t, double (*weigh)(const struct line *), const struct line *last)
{
	struct line *best = NULL;

	EACH (l, t->lines)
		if (weigh(l) > 0 &&
		    (!last || weigh(l) < weigh(last) || (weigh(l) == weigh(last) && l > last)) &&
		    (!best || weigh(l) > weigh(best)))
			best = l;
	return best;
}

static void
mark(struct page *p, struct line *l, const char *text)
{
	l->mark = SAY(p, "%s%s%s", l->mark, *l->mark ? "; " : "", text);
	l->wanted = true;
}

static void
mark_lines(struct page *p, struct plan *t)
{
	struct line *l = NULL;

	for (size_t i = 0; i < WEIGHTIEST && (l = next_heaviest(t, own_time, l)); i++) {
		l->wanted = l->own_ms >= t->all_ms / 200;
		if (i <= MOST_MARKS && l->own_ms >= t->task_ms / 10)
			mark(p, l,
			     SAY(p, "%s of the time", page_percent(p, l->own_ms, t->task_ms)));
	}
	l = NULL;
	for (size_t i = 0; i < MOST_MARKS && (l = next_heaviest(t, rows_gained, l)); i++)
		mark(p, l,
		     SAY(p, "rows x%.0f",
			 rec_number(l->node, PLANNODE_rows) /
				 rec_number(l->node, PLANNODE_rowsIn)));
	l = NULL;
	for (size_t i = 0; i < MOST_MARKS && (l = next_heaviest(t, rows_dropped, l)); i++)
		mark(p, l,
		     SAY(p, "keeps %s",
			 page_percent(p, rec_number(l->node, PLANNODE_rows),
				      rec_number(l->node, PLANNODE_rowsIn))));
}

bool
says_nothing(const struct plan *t, const struct line *l)
{
	struct str name = rec_text(l->node, PLANNODE_nodeName);
	bool wraps = str_starts(name, "WholeStageCodegen") ||
		     str_starts(name, "AdaptiveSparkPlan") || has_role(l, "transfer") ||
		     str_has(name, "Coalesce") || str_has(name, "Photon");

	return wraps && (has_role(l, "other") || has_role(l, "transfer")) &&
	       !rec_text(l->node, PLANNODE_detail).n && !rec_text(l->node, PLANNODE_adapted).n &&
	       !l->reused && l->subtree_size > 1 && l->own_ms <= t->all_ms / 50;
}

struct plan
plan_of(struct page *p, struct records nodes, double task_ms)
{
	struct plan t = {{NEW_ARRAY(&p->arena, struct line, nodes.n), nodes.n}};

	for (size_t i = 0; i < t.lines.n; i++) {
		const struct record *node = nodes.at[i];

		t.lines.at[i] =
			(struct line){node, map_get(&t.by_id, rec_text(node, PLANNODE_parentId)),
				      .mark = "", .own_ms = rec_number(node, PLANNODE_ownTime)};
		*map_at_borrowed(&p->arena, &t.by_id, rec_text(node, PLANNODE_nodeId)) =
			&t.lines.at[i];
		t.all_ms += t.lines.at[i].own_ms;
	}
	for (size_t i = t.lines.n; i--;) {
		struct line *l = &t.lines.at[i],
			    *original = map_get(&t.by_id, rec_text(l->node, PLANNODE_reusedId));

		l->subtree_ms += l->own_ms;
		l->subtree_size++;
		l->ran |= !is_drawn(l, "planned");
		if (original)
			original->reused = true;
		if (l->parent) {
			l->parent->ran |= l->ran;
			l->parent->subtree_ms += l->subtree_ms;
			l->parent->subtree_size += l->subtree_size;
		}
	}
	t.task_ms = MAX(t.all_ms, task_ms);
	mark_lines(p, &t);
	return t;
}

double
task_time_of(const struct item *query)
{
	return item_number(query, GROUP_numTasks) * item_number(query, GROUP_durationAvg);
}

void
show_plan_caveats(struct page *p, const struct subject *s, const struct plan *t)
{
	bool unplanned = false;

	EACH (l, t->lines)
		unplanned |= is_drawn(l, "stage");
	if (unplanned)
		page_note(
			p, TONE_FAINT, NULL,
			"Spark never logged the plan that the GPU ran for some stages, so their operators are drawn apart, from the stages' own events.");
	if (summary_number(s, SUMMARY_edition) < EDITION_OF_PLANS)
		page_note(
			p, TONE_WARN, NULL,
			"This state is from an earlier release, and lacks the operators' keys and what was reused; read the log again for those.");
}
