/* costs.c - the tree of costs as a table. */
#include "statview/parts.h"

/* What is left out of a branch gets a line of its own from this share on. */
#define LEAST_REST 0.1

static struct table *
page_tree(struct page *p)
{
	return PAGE_TABLE(p, {"", COLUMN_RIGHT}, {"", COLUMN_OPTIONAL},
			  {"", COLUMN_ELASTIC | COLUMN_TREE});
}

static void
add_line(struct page *p, struct table *t, double ms, double whole, unsigned depth, const char *what,
	 enum tone tone)
{
	if (table_has_room(t))
		TABLE_ROW(p, t, cell_amount(p, ms, MS), cell_share(p, ms, whole),
			  cell_text(SAY(p, "%*s%s", 2 * (int)depth, "", what), tone));
}

static void
add_lines(struct page *p, struct table *t, const struct branch *b, double whole, unsigned depth)
{
	double rest = 0, parts = 0;
	bool any = false;

	EACH (it, b->inner) {
		const struct branch *own = *it;

		rest += own->shown ? 0 : own->ms;
		parts += own->shown               ? 0
			 : is_part(own, "others") ? rec_number(own->record, COST_count)
						  : 1;
		if (!own->shown)
			continue;
		any = true;
		add_line(p, t, own->ms, whole, depth,
			 page_field(p, rec_text(own->record, COST_what), WHAT_BYTES), TONE_PLAIN);
		add_lines(p, t, own, whole, depth + 1);
	}
	if (depth ? any && rest >= LEAST_REST * whole : rest >= LEAST_IN_A_SUMMARY * whole)
		add_line(p, t, rest, whole, depth, say_count(p, parts, "other part"), TONE_FAINT);
}

void
show_costs(struct page *p, const struct subject *s, enum extent extent)
{
	struct branch *root = tree_of(p, s);

	if (!root->inner.n)
		return;
	choose_branches(root, s, extent);
	if (!goes_by_wall_time(s))
		page_heading(p, SAY(p, "Task time: %s", say_ms(p, root->ms)));
	else if (s->view == VIEW_COSTS)
		page_heading(p, SAY(p, "Wall time: %s", say_ms(p, root->ms)));
	add_lines(p, page_tree(p), root, root->ms, 0);
}

static int
by_task_time(const void *left, const void *right)
{
	int order = ORDER(rec_number(*(const struct record *const *)right, COST_taskTime),
			  rec_number(*(const struct record *const *)left, COST_taskTime));

	return order ? order : by_line(left, right);
}

void
show_stage_costs(struct page *p, const struct subject *s)
{
	struct records leaves = {0};
	double whole = 0;

	EACH (it, s->costs) {
		if (!rec_text(*it, COST_parent).n)
			whole += rec_number(*it, COST_taskTime);
		else if (rec_number(*it, COST_taskTime) > 0)
			PUSH(&p->arena, leaves, *it);
	}
	if (!leaves.n)
		return;
	SORT(leaves, by_task_time);
	page_heading(p, "Where its task time went");

	struct table *t = page_tree(p);
	bool lost = false;
	EACH (it, leaves) {
		const char *what = page_field(p, rec_text(*it, COST_what), WHAT_BYTES);

		lost |= str_is(rec_text(*it, COST_part), "lost");
		add_line(p, t, rec_number(*it, COST_taskTime), whole, 0, what, TONE_PLAIN);
	}
	if (lost)
		page_note(
			p, TONE_FAINT, NULL,
			"What the lost attempts did counts only in their own line, so the other parts are less than their timers' sums.");
}

static const struct branch *
largest_leaf(const struct branch *b, unsigned depth)
{
	const struct branch *best = b->inner.n || !b->record || is_part(b, "others") ? NULL : b;

	for (size_t i = 0; depth < MOST_DEPTH && i < b->inner.n; i++) {
		const struct branch *own = largest_leaf(b->inner.at[i], depth + 1);

		best = own && (!best || own->ms > best->ms) ? own : best;
	}
	return best;
}

const char *
say_largest_cost(struct page *p, const struct subject *s)
{
	struct branch *root = tree_of(p, s);

	for (size_t i = root->inner.n; i--;)
		if (is_part(root->inner.at[i], "start") || is_part(root->inner.at[i], "outside"))
			root->inner.at[i]->inner.n = 0;

	const struct branch *leaf = largest_leaf(root, 0);
	return !leaf ? ""
		     : SAY(p, "Its largest single cost, at %s (%s), is \"%s\". ",
			   say_ms(p, leaf->ms), page_percent(p, leaf->ms, root->ms),
			   page_field(p, rec_text(leaf->record, COST_what), WHAT_BYTES));
}
