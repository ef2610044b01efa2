#include "statview/tree.h"

/* A session's work is taken to be at least this long, so that no moment of it gets a line. */
#define LEAST_WORK_MS 20000.0

enum { LINES_IN_A_SUMMARY = 14, TOP_BRANCHES = 3 };

static int
by_time(const void *left, const void *right)
{
	const struct branch *a = *(struct branch *const *)left, *b = *(struct branch *const *)right;

	return a->ms != b->ms ? ORDER(b->ms, a->ms) : by_line(&a->record, &b->record);
}

bool
is_part(const struct branch *b, const char *part)
{
	return str_is(rec_text(b->record, COST_part), part);
}

bool
goes_by_wall_time(const struct subject *s)
{
	return summary_has(s, SUMMARY_workingTime);
}

/* The records may have come in any order. One whose parent is missing is left out. */
struct branch *
tree_of(struct page *p, const struct subject *s)
{
	struct branch *all = NEW_ARRAY(&p->arena, struct branch, s->costs.n + 1),
		      *root = all + s->costs.n;
	struct map by_id = {0};

	for (size_t i = 0; i < s->costs.n; i++) {
		all[i] = (struct branch){s->costs.at[i],
					 .ms = rec_number(s->costs.at[i], goes_by_wall_time(s)
										  ? COST_time
										  : COST_taskTime)};
		*map_at_borrowed(&p->arena, &by_id, rec_text(all[i].record, COST_id)) = &all[i];
	}
	*map_at_borrowed(&p->arena, &by_id, S("")) = root;
	for (struct branch *b = all; b < root; b++) {
		struct branch *parent = map_get(&by_id, rec_text(b->record, COST_parent));

		if (parent && b->ms > 0)
			PUSH(&p->arena, parent->inner, b);
		root->ms += parent == root ? b->ms : 0;
	}
	for (struct branch *b = all; b <= root; b++)
		SORT(b->inner, by_time);
	return root;
}

/* A branch weighs its share of `whole`. */
static void
weigh(struct branch *b, double whole, unsigned depth)
{
	b->weight = is_part(b, "others") ? 0 : b->ms / whole;
	for (size_t i = 0; depth < MOST_DEPTH && i < b->inner.n; i++)
		weigh(b->inner.at[i], whole, depth + 1);
}

/* A session's work is weighed against its other work, so that its idle hours do not hide it. */
static void
weigh_tree(struct branch *root, bool session)
{
	double work = root->ms;

	EACH (top, root->inner)
		work -= session && (is_part(*top, "start") || is_part(*top, "outside")) ? (*top)->ms
											: 0;
	EACH (top, root->inner) {
		bool waits = is_part(*top, "start") || is_part(*top, "outside");

		weigh(*top, waits ? root->ms : MAX(work, MIN(root->ms, LEAST_WORK_MS)), 0);
		/* What it is made of would say no more. */
		if (waits && (session || (is_part(*top, "start") && (*top)->inner.n == 1)))
			EACH (inner, (*top)->inner)
				(*inner)->weight = -1;
	}
}

/* The heaviest that is not shown, though its parent is. */
static struct branch *
heaviest_hidden(struct branch *b, unsigned depth)
{
	struct branch *best = NULL;

	for (size_t i = 0; depth < MOST_DEPTH && i < b->inner.n; i++) {
		struct branch *own = b->inner.at[i]->shown
					     ? heaviest_hidden(b->inner.at[i], depth + 1)
					     : b->inner.at[i];

		best = own && (!best || own->weight > best->weight) ? own : best;
	}
	return best;
}

/* The largest branches are followed to a leaf whatever their size; then the heaviest, as far as
 * there is room. */
static void
choose_for_a_summary(struct branch *root)
{
	size_t lines = 0, tops = 0;

	EACH (top, root->inner) {
		struct branch *b = (*top)->weight > 0 && tops < TOP_BRANCHES &&
						   (!tops++ || (*top)->weight >= LEAST_IN_A_VIEW)
					   ? *top
					   : NULL;

		for (unsigned depth = 0; b && depth < MOST_DEPTH && b->weight > 0;
		     depth++, lines++) {
			b->shown = true;
			b = b->inner.n && (tops == 1 ||
					   b->inner.at[0]->weight >= LEAST_IN_A_SUMMARY)
				    ? b->inner.at[0]
				    : NULL;
		}
	}
	for (struct branch *b; lines < LINES_IN_A_SUMMARY && (b = heaviest_hidden(root, 0)) &&
			       b->weight >= LEAST_IN_A_SUMMARY;
	     lines++)
		b->shown = true;
}

static void
choose_by_weight(struct branch *b, double least, unsigned depth)
{
	for (size_t i = 0; depth < MOST_DEPTH && i < b->inner.n; i++)
		if ((b->inner.at[i]->shown = b->inner.at[i]->weight >= least))
			choose_by_weight(b->inner.at[i], least, depth + 1);
}

void
choose_branches(struct branch *root, const struct subject *s, enum extent extent)
{
	weigh_tree(root, summary_number(s, SUMMARY_session) > 0 && extent == LARGE_BRANCHES);
	if (extent == LARGE_BRANCHES)
		choose_for_a_summary(root);
	else
		choose_by_weight(root, extent == EVERY_BRANCH ? 0 : LEAST_IN_A_VIEW, 0);
}
