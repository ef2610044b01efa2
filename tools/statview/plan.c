/* plan.c - a query's plan as a table whose lines draw a tree. */
#include "catalog/operators.h"
#include "statview/parts.h"
#include "statview/plan_lines.h"
#include "statview/web/web.h"

/* A plan of more lines than this is folded, to about its weightiest few and what stands above them.
 */
enum { MOST_UNFOLDED = 120, DEEPEST = 16 };

static bool
has_condition(const struct line *l)
{
	return rec_span(l->node, PLANNODE_condition, PLANNODE_pushedFilters).n >
	       PLANNODE_pushedFilters - PLANNODE_condition;
}

/* Cheap branches that follow each other become one line. */
static void
fold(struct plan *t, bool unfolded)
{
	size_t drawn = 0;

	EACH (l, t->lines) {
		l->hidden = !unfolded && says_nothing(t, l);
		drawn += !l->hidden && l->ran;
	}
	for (size_t i = t->lines.n; i--;)
		if (t->lines.at[i].parent)
			t->lines.at[i].parent->wanted |= t->lines.at[i].wanted;
	EACH (l, t->lines) {
		struct line *above = l->shown_parent =
			l->parent && l->parent->hidden ? l->parent->shown_parent : l->parent;

		if (l->parent && l->parent->folded_into) {
			l->folded_into = l->parent->folded_into;
		} else if (!unfolded && !l->ran && l->parent && !l->hidden) {
			l->folded_into = l;
		} else if (unfolded || drawn <= MOST_UNFOLDED || !l->parent) {
			/* It stands for itself. */
		} else if (!l->wanted && above && above->last_child &&
			   above->last_child->folded_into) {
			l->folded_into = above->last_child;
			l->folded_into->subtree_size += l->subtree_size;
			l->folded_into->subtree_ms += l->subtree_ms;
		} else if (!l->wanted) {
			l->folded_into = l;
			l->hidden = false;
		} else {
			l->hidden |= !*l->mark && l->own_ms < t->all_ms / 200 &&
				     (has_role(l, "minor") || has_role(l, "other"));
		}
		l->hidden |= l->folded_into && l->folded_into != l;
		if (above && !l->hidden) {
			above->children++;
			above->last_child = l;
		}
	}
}

/* A line feeds the one above it. Only where branches meet are they drawn in. */
static const char *
indent(struct page *p, struct line *l)
{
	struct line *above = l->shown_parent;
	bool last = above && ++above->children_drawn == above->children;

	l->below = above ? above->below : "";
	if (!above || above->children == 1)
		return l->below;
	if (strlen(l->below) < (size_t)2 * DEEPEST)
		l->below = SAY(p, "%s%s", above->below, last ? "  " : "| ");
	return SAY(p, "%s%s", above->below, last ? "`-" : "|-");
}

static const char *
say_operator(struct page *p, const struct line *l)
{
	struct str name = rec_text(l->node, PLANNODE_nodeName),
		   detail = rec_text(l->node, PLANNODE_detail),
		   reused = rec_text(l->node, PLANNODE_reusedId),
		   adapted = rec_text(l->node, PLANNODE_adapted);

	name = operator_name(name);
	if (is_drawn(l, "planned") && l->folded_into && l->subtree_size > 1)
		return SAY(p, "... %s as first planned", say_count(p, l->subtree_size, "operator"));
	if (is_drawn(l, "planned"))
		adapted = S("as first planned");
	if (is_drawn(l, "stage") && !l->parent)
		adapted = S("as its stages ran it");
	if (l->folded_into && l->subtree_size > 1)
		return SAY(p, "... %s, from %s down", say_count(p, l->subtree_size, "operator"),
			   page_field(p, name, 80));
	return SAY(p, "%s%s%s%s%s%s", page_field(p, name, 80),
		   l->reused || l->numbered
			   ? SAY(p, " [%.*s]", FMT(rec_text(l->node, PLANNODE_nodeId)))
			   : "",
		   reused.n ? SAY(p, " of [%.*s]", FMT(reused)) : "",
		   adapted.n ? SAY(p, " (%s)", page_field(p, adapted, 80)) : "",
		   detail.n ? " " : "", page_field(p, detail, 400));
}

static struct cell
cell_of_size(struct page *p, const struct record *node)
{
	if (rec_number(node, PLANNODE_spill) > 0)
		return cell_text(SAY(p, "spill %s", say_bytes(p, rec_number(node, PLANNODE_spill))),
				 TONE_WARN);
	return cell_if_known(p, node, PLANNODE_bytes, BYTES);
}

static void
add_line(struct page *p, struct table *t, struct line *l)
{
	const struct record *n = l->node;
	struct cell none = cell_text("", TONE_PLAIN),
		    time = rec_text(n, PLANNODE_timedWith).n
				   ? cell_text("^", TONE_FAINT)
				   : cell_if_known(p, n, PLANNODE_ownTime, MS);
	bool folded = l->folded_into && l->subtree_size > 1,
	     new_stage = !l->shown_parent ||
			 !str_eq(rec_text(n, PLANNODE_stageIds),
				 rec_text(l->shown_parent->node, PLANNODE_stageIds));

	TABLE_ROW(
		p, t,
		cell_text(SAY(p, "%s%s", indent(p, l), say_operator(p, l)), *l->mark ? TONE_WARN
									    : folded ? TONE_FAINT
										     : TONE_PLAIN),
		folded ? none
		       : cell_text(SAY(p, "%s%s", page_field(p, rec_text(n, PLANNODE_stageIds), 12),
				       rec_number(n, PLANNODE_critical) > 0 ? "*" : " "),
				   new_stage ? TONE_PLAIN : TONE_FAINT),
		folded ? none : cell_if_known(p, n, PLANNODE_rows, COUNTED),
		folded && l->subtree_ms > 0 ? cell_amount(p, l->subtree_ms, MS) : time,
		folded ? none : cell_of_size(p, n), cell_text(l->mark, TONE_WARN));
}

/* A table's cell would cut these. */
static void
show_conditions(struct page *p, const struct plan *t)
{
	static const char *const names[] = {"condition", "partition filters", "pushed filters"};

	page_heading(p, "Its conditions and filters, as far as Spark kept them");
	EACH (l, t->lines) {
		struct str name = rec_text(l->node, PLANNODE_nodeName),
			   detail = rec_text(l->node, PLANNODE_detail),
			   table = has_role(l, "scan") && !str_starts(detail, "pushed ") &&
						   !str_starts(detail, "partitions ")
					   ? str_take(&detail, ',')
					   : S("");

		name = str_take(&name, ' ');
		for (unsigned i = 0; i < COUNT(names); i++)
			if (rec_text(l->node, PLANNODE_condition + i).n)
				page_note(p, TONE_PLAIN,
					  SAY(p, "[%.*s]", FMT(rec_text(l->node, PLANNODE_nodeId))),
					  "%s%s%s, %s: %s", page_field(p, name, 80),
					  table.n ? " " : "", page_field(p, table, 80), names[i],
					  page_field(p, rec_text(l->node, PLANNODE_condition + i),
						     SIZE_MAX));
	}
	page_heading(p, NULL);
}

static void
show_plan(struct page *p, const struct subject *s, const struct item *query, bool unfolded)
{
	struct plan tree = plan_of(p, query->close_up, task_time_of(query));
	bool folded = false, conditions = false;

	fold(&tree, unfolded);

	struct table *t =
		PAGE_TABLE(p, {"operator", COLUMN_ELASTIC | COLUMN_TREE}, {"stage", COLUMN_RIGHT},
			   {"rows out", COLUMN_RIGHT}, {"own time", COLUMN_RIGHT},
			   {"size", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"", COLUMN_OPTIONAL});
	EACH (l, tree.lines) {
		folded |= l->folded_into != NULL;
		conditions |= has_condition(l);
		l->numbered = unfolded && has_condition(l);
		if (!l->hidden && (unfolded || table_has_room(t)))
			add_line(p, t, l);
	}
	page_note(
		p, TONE_FAINT, NULL,
		"Rows flow upwards. Own time is task time; ^ is timed with an operator above it, and * is on the critical path.%s",
		unfolded ? ""
		: folded
			? " evstat plan --all unfolds the cheap branches, and gives conditions in full."
		: conditions ? " evstat plan --all gives conditions and filters in full."
			     : "");
	show_plan_caveats(p, s, &tree);
	if (unfolded)
		show_conditions(p, &tree);
}

void
show_plans(struct page *p, const struct subject *s, bool unfolded)
{
	EACH (it, s->queries) {
		page_heading(p, SAY(p, "Plan of %s%s", query_label(p, *it),
				    item_text(*it, GROUP_wallTime).n
					    ? SAY(p, ", which took %s",
						  say_ms(p, item_number(*it, GROUP_wallTime)))
					    : ""));
		if (!(*it)->close_up.n)
			page_note(p, TONE_WARN, NULL, "The log has no plan of this query.");
		else if (p->web)
			draw_plan(p, s, *it, &(struct evidence){0});
		else
			show_plan(p, s, *it, unfolded);
	}
	if (!s->queries.n)
		page_note(
			p, TONE_WARN, NULL,
			"This application has no query with a plan; evstat stage shows the stages of RDD code.");
}
