/* graph.c - a plan's operators, for script/plan.js. A wrapper that says nothing is left out, and
 * generated code's time is shown on the operators that it runs. */
#include "catalog/operators.h"
#include "statview/plan_lines.h"
#include "statview/web/web.h"

/* How one line of the plan is drawn. */
struct box {
	const struct line *timer; /* whose own time holds its work; may be NULL */
	const struct line
		*stand_in;       /* itself, or for a wrapper the operator that is drawn for it */
	const struct line *main; /* of a timer: the operator that shows its time */
	const struct line *above;
	size_t members;
	const struct record *counterpart;
};

struct graph {
	struct page *page;
	struct plan plan;
	struct box *boxes;
	struct table *table;
	struct str name, other_name; /* an operator's key is one of these, a dot and its id */
};

static struct box *
box_of(const struct graph *g, const struct line *l)
{
	return &g->boxes[l - g->plan.lines.at];
}

static int
rank_of(const struct line *l)
{
	return str_index(rec_text(l->node, PLANNODE_role), role_names);
}

static bool
is_generated_code(const struct graph *g, const struct line *l)
{
	return has_role(l, "other") && box_of(g, l)->members &&
	       str_starts(rec_text(l->node, PLANNODE_nodeName), "WholeStageCodegen");
}

static void
find_timers(struct graph *g)
{
	EACH (l, g->plan.lines) {
		const struct line *timer =
			map_get(&g->plan.by_id, rec_text(l->node, PLANNODE_timedWith));
		struct box *own = timer ? box_of(g, timer) : NULL;

		box_of(g, l)->timer = timer                                   ? timer
				      : rec_text(l->node, PLANNODE_ownTime).n ? l
									      : NULL;
		if (own && (!own->members++ || rank_of(l) < rank_of(own->main)))
			own->main = l;
	}
	EACH (l, g->plan.lines)
		if (!is_generated_code(g, l))
			box_of(g, l)->main = l;
}

static void
leave_out_wrappers(struct graph *g)
{
	for (size_t i = g->plan.lines.n; i--;) {
		struct line *l = &g->plan.lines.at[i];
		struct box *b = &g->boxes[i];

		l->hidden = is_generated_code(g, l) ||
			    (!b->members && !l->wanted && says_nothing(&g->plan, l));
		b->stand_in = !l->hidden ? l : is_generated_code(g, l) ? b->main : b->stand_in;
		if (l->parent)
			box_of(g, l->parent)->stand_in = b->stand_in;
	}
	EACH (l, g->plan.lines)
		box_of(g, l)->above =
			l->parent && l->parent->hidden ? box_of(g, l->parent)->above : l->parent;
}

static struct cell
cell_key(const struct graph *g, struct str name, struct str id)
{
	return id.n ? (struct cell){arena_printf(&g->page->arena, "%.*s.%.*s", FMT(name), FMT(id))}
		    : NO_CELL;
}

static struct cell
key_of(const struct graph *g, const struct line *l)
{
	return l ? cell_key(g, g->name, rec_text(l->node, PLANNODE_nodeId)) : NO_CELL;
}

static const char *
say_name(struct page *p, const struct line *l)
{
	return page_field(p, operator_name(rec_text(l->node, PLANNODE_nodeName)), 80);
}

static const char *
say_time(const struct graph *g, const struct line *l)
{
	const struct line *timer = box_of(g, l)->timer;
	const struct box *own = timer ? box_of(g, timer) : NULL;
	struct page *p = g->page;

	if (!timer)
		return "";
	if (own->main != l)
		return SAY(p, "timed with %s", say_name(p, own->main));

	return SAY(p, "%s%s%s", own->members ? "up to " : "", say_ms(p, timer->own_ms),
		   own->counterpart && rec_text(own->counterpart, COUNTERPART_otherOwnTime).n &&
				   str_is(rec_text(own->counterpart, COUNTERPART_side), "after")
			   ? SAY(p, ", from %s",
				 say_ms(p, rec_number(own->counterpart, COUNTERPART_otherOwnTime)))
			   : "");
}

static const char *
say_company(const struct graph *g, const struct line *l)
{
	const struct line *timer = box_of(g, l)->timer;
	size_t others = timer ? box_of(g, timer)->members - is_generated_code(g, timer) : 0;
	const char *count = say_count(g->page, (double)others, "other operator");

	if (!timer || !is_generated_code(g, timer))
		return others ? count : "";
	return SAY(
		g->page,
		"%s%sthe work of whatever takes the rows of its generated code, such as a shuffle or a write",
		others ? count : "", others ? ", and " : "");
}

static const char *
say_note(struct page *p, const struct line *l)
{
	return is_drawn(l, "planned") ? "as first planned"
	       : is_drawn(l, "stage") && !l->parent
		       ? "as its stages ran it"
		       : page_field(p, rec_text(l->node, PLANNODE_adapted), 80);
}

static struct cell
cell_words(struct page *p, const struct record *n, unsigned field, struct str unit)
{
	return (struct cell){rec_number(n, field) > 0 || field != PLANNODE_spill
				     ? cell_if_known(p, n, field, unit).text
				     : S("")};
}

static void
start_graph(struct graph *g, const char *title)
{
	find_timers(g);
	leave_out_wrappers(g);
	g->table = PICTURE(g->page, "plan", "key", "for", "name", "link", "stage", "parent",
			   "detail", "note", "critical", "flow", "heat", "time", "company", "mark",
			   "wanted", "verdict", "counterpart", "reuses", "rows", "rowsIn", "size",
			   "files", "spill", "condition", "partitionFilters", "pushedFilters");
	picture_option(g->page, g->table, "title", title);
}

/* A row with no operator of its own: a wrapper's key, or a link, that is for another. */
static void
add_extra(const struct graph *g, struct cell key, const struct line *l, struct link link)
{
	struct cell cells[] = {key,
			       key_of(g, box_of(g, l)->stand_in),
			       cell_text(link.text, TONE_PLAIN),
			       cell_link("", link.href),
			       {rec_text(l->node, PLANNODE_stageIds)}};

	for (size_t i = 0; i < g->table->columns.n; i++)
		table_add(g->page, g->table, i < COUNT(cells) ? cells[i] : NO_CELL);
}

static void
add_operator(const struct graph *g, const struct line *l, const char *stage_link)
{
	const struct box *b = box_of(g, l);
	const struct record *n = l->node, *pair = b->counterpart;
	bool shows_time = b->timer && b->timer != l && box_of(g, b->timer)->main == l;
	struct page *p = g->page;

	if (l->hidden) {
		add_extra(g, key_of(g, l), l, (struct link){0});
		return;
	}
	TABLE_ROW(
		p, g->table, key_of(g, l), NO_CELL, cell_text(say_name(p, l), TONE_PLAIN),
		cell_link("", stage_link), (struct cell){rec_text(n, PLANNODE_stageIds)},
		key_of(g, b->above),
		cell_text(page_field(p, rec_text(n, PLANNODE_detail), 400), TONE_PLAIN),
		cell_text(say_note(p, l), TONE_PLAIN),
		(struct cell){rec_text(n, PLANNODE_critical)},
		(struct cell){rec_text(n, rec_text(n, PLANNODE_rows).n ? PLANNODE_rows
								       : PLANNODE_rowsIn)},
		b->timer && g->plan.task_ms > 0 ? cell_number(b->timer->own_ms / g->plan.task_ms)
						: NO_CELL,
		cell_text(say_time(g, l), TONE_PLAIN), cell_text(say_company(g, l), TONE_PLAIN),
		cell_text(shows_time ? SAY(p, "%s%s%s", b->timer->mark,
					   *b->timer->mark && *l->mark ? "; " : "", l->mark)
				     : l->mark,
			  TONE_PLAIN),
		cell_number(l->wanted || (shows_time && b->timer->wanted)),
		pair ? (struct cell){rec_text(pair, COUNTERPART_verdict)} : NO_CELL,
		pair ? cell_key(g, g->other_name, rec_text(pair, COUNTERPART_otherNodeId))
		     : NO_CELL,
		cell_key(g, g->name, rec_text(n, PLANNODE_reusedId)),
		cell_words(p, n, PLANNODE_rows, COUNTED),
		cell_words(p, n, PLANNODE_rowsIn, COUNTED), cell_words(p, n, PLANNODE_bytes, BYTES),
		cell_words(p, n, PLANNODE_files, COUNTED), cell_words(p, n, PLANNODE_spill, BYTES),
		cell_text(page_field(p, rec_text(n, PLANNODE_condition), 2000), TONE_PLAIN),
		cell_text(page_field(p, rec_text(n, PLANNODE_partitionFilters), 2000), TONE_PLAIN),
		cell_text(page_field(p, rec_text(n, PLANNODE_pushedFilters), 2000), TONE_PLAIN));
}

/* The reddest box is not the costliest work if most of that has no timer. */
static void
note_untimed(struct page *p, const struct subject *s, const struct plan *plan, struct str query)
{
	const struct record *const *rest = s->steps.at;

	if (plan->all_ms >= 0.8 * plan->task_ms)
		return;
	while (rest < END_OF(s->steps) &&
	       !(is_rest(*rest) && str_eq(rec_text(*rest, OPERATOR_sqlId), query)))
		rest++;
	page_note(
		p, TONE_WARN, NULL,
		"The operators' timers hold only %s of its %s of task time, and the rest is in no box%s.",
		say_ms(p, plan->all_ms), say_ms(p, plan->task_ms),
		rest < END_OF(s->steps) ? SAY(p, "; stage %.*s has %s of that",
					      FMT(rec_text(*rest, OPERATOR_stageId)),
					      say_ms(p, rec_number(*rest, OPERATOR_ownTime)))
					: "");
}

void
draw_plan(struct page *p, const struct subject *s, const struct item *query,
	  const struct evidence *e)
{
	struct graph g = {p, plan_of(p, query->close_up, task_time_of(query)),
			  NEW_ARRAY(&p->arena, struct box, query->close_up.n),
			  .name = item_text(query, GROUP_id)};

	note_untimed(p, s, &g.plan, g.name);
	start_graph(&g, SAY(p, "The plan of %s", query_label(p, query)));
	EACH (l, g.plan.lines) {
		struct str stages = rec_text(l->node, PLANNODE_stageIds),
			   stage = str_take(&stages, ',');
		struct links findings =
			e->findings.n
				? findings_at(e,
					      link_to_operator(p, s, g.name,
							       rec_text(l->node, PLANNODE_nodeId)))
				: (struct links){0};

		if (!table_has_room(g.table))
			continue;
		add_operator(&g, l, stage.n ? link_to(p, "stage", stage) : NULL);
		EACH (finding, findings)
			add_extra(&g, NO_CELL, l, *finding);
	}
	show_plan_caveats(p, s, &g.plan);
}

/* A counterpart record ends with the fields of a plannode record. */
static const struct record *
node_in(struct page *p, const struct record *counterpart)
{
	struct record *node = NEW(&p->arena, struct record);

	*node = *counterpart;
	node->ends += COUNTERPART_sqlId - PLANNODE_sqlId;
	return node;
}

void
draw_compared_plan(struct page *p, struct records counterparts, const char *title)
{
	bool after = str_is(rec_text(counterparts.at[0], COUNTERPART_side), "after");
	struct str place = rec_text(counterparts.at[0], COUNTERPART_place);
	struct records nodes = {0};

	EACH (it, counterparts)
		PUSH(&p->arena, nodes, node_in(p, *it));

	struct graph g = {
		p, plan_of(p, nodes, 0), NEW_ARRAY(&p->arena, struct box, nodes.n),
		.name = arena_printf(&p->arena, "%s%.*s", after ? "after" : "before", FMT(place)),
		arena_printf(&p->arena, "%s%.*s", after ? "before" : "after", FMT(place))};

	/* The query's whole task time is not known here, and so neither is a share of it. */
	for (size_t i = 0; i < nodes.n; i++) {
		g.boxes[i].counterpart = counterparts.at[i];
		g.plan.lines.at[i].mark = "";
	}
	start_graph(&g, title);
	EACH (l, g.plan.lines)
		if (table_has_room(g.table))
			add_operator(&g, l, NULL);
}
