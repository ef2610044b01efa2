/* details.c - what only the web page has room for: the timeline, distributions and operators. */
#include "statview/parts.h"

enum { AXIS_STEPS = 4 };

void
show_timeline(struct page *p, const struct subject *s)
{
	const struct item *app = s->apps.at[0];
	struct items stages = items_ranked(&p->arena, s->stages, earliness, app, SIZE_MAX);

	if (!stages.n)
		return;

	double start = item_number(stages.at[0], GROUP_startTime),
	       end = MAX(item_number(app, GROUP_endTime), start + 1);
	if (item_text(app, GROUP_startTime).n)
		start = MIN(start, item_number(app, GROUP_startTime));
	EACH (it, stages)
		end = MAX(end,
			  MAX(item_number(*it, GROUP_startTime), item_number(*it, GROUP_endTime)));
	page_heading(p, "Stage timeline (red: failed; grey: no finished task)");

	struct table *t = page_table(p);
	t->role = ROLE_TIMELINE;
	for (int i = 0; i <= AXIS_STEPS; i++)
		table_column(p, t, page_amount(p, (end - start) * i / AXIS_STEPS, S("ms")), 0);
	EACH (it, stages) {
		double from = item_number(*it, GROUP_startTime),
		       upto = item_text(*it, GROUP_endTime).n ? item_number(*it, GROUP_endTime)
							      : end;

		table_add(p, t,
			  (struct cell){.text = arena_printf(&p->arena, "stage %.*s, %.*s, %s: %s",
							     FMT(item_text(*it, GROUP_id)),
							     FMT(item_text(*it, GROUP_status)),
							     page_amount(p, upto - from, S("ms")),
							     page_field(p, stage_name(*it), 120)),
					.shape = SHAPE_SPAN,
					.tone = item_number(*it, GROUP_numTasks) <= 0 ? TONE_FAINT
						: item_failed(*it)                    ? TONE_BAD
										      : TONE_PLAIN,
					.at = {(from - start) / (end - start),
					       (upto - start) / (end - start)}});
		PUSH(&p->arena, t->links,
		     ((struct row_links){item_text(*it, GROUP_sqlIds), item_text(*it, GROUP_id)}));
	}
}

void
show_distributions(struct page *p, const struct item *app)
{
	if (!app->rows.n)
		return;
	page_heading(p, "Distributions over all tasks (line: min to max; box: p50 to p95)");

	struct table *t = PAGE_TABLE(p, {"metric", COLUMN_ELASTIC}, {"samples", COLUMN_RIGHT},
				     {"sum", COLUMN_RIGHT}, {"0 to max", 0}, {"min", COLUMN_RIGHT},
				     {"p50", COLUMN_RIGHT}, {"p95", COLUMN_RIGHT},
				     {"p99", COLUMN_RIGHT}, {"max", COLUMN_RIGHT});
	EACH (it, app->rows) {
		const struct record *row = *it;

		if (rec_number(row, ROW_max) != 0 || rec_number(row, ROW_sum) != 0)
			TABLE_ROW(p, t, cell_field(p, rec_text(row, ROW_metricName)),
				  cell_amount(p, rec_number(row, ROW_sampleCount), S("count")),
				  cell_of_row(p, row, ROW_sum), cell_box(p, row),
				  cell_of_row(p, row, ROW_min), cell_of_row(p, row, ROW_p50),
				  cell_of_row(p, row, ROW_p95), cell_of_row(p, row, ROW_p99),
				  cell_of_row(p, row, ROW_max));
	}
}

/* One plan node. Metrics that the last plan does not show are gathered by operator and stage. */
struct plan_row {
	const struct record *first, *slowest, *rows_out;
	struct str others;
};

static int
by_accumulator(const void *left, const void *right)
{
	const struct record *a = *(const struct record *const *)left,
			    *b = *(const struct record *const *)right;

	return ORDER(rec_int(a, ROW_accumulatorId), rec_int(b, ROW_accumulatorId));
}

static int
by_time(const void *left, const void *right)
{
	const struct plan_row *a = *(struct plan_row *const *)left,
			      *b = *(struct plan_row *const *)right;
	int order = ORDER(rec_number(b->slowest, ROW_sum), rec_number(a->slowest, ROW_sum));

	return order ? order : by_accumulator(&a->first, &b->first);
}

static void
add_to_node(struct page *p, struct plan_row *n, const struct record *row)
{
	unsigned shown = rec_text(row, ROW_sum).n ? ROW_sum : ROW_max;

	n->first = n->first ? n->first : row;
	if (str_is(rec_text(row, ROW_unit), "ms") &&
	    (!n->slowest || rec_number(row, ROW_sum) > rec_number(n->slowest, ROW_sum)))
		n->slowest = row;
	if (!n->rows_out && str_ends(rec_text(row, ROW_metricName), "output rows"))
		n->rows_out = row;
	else if (rec_number(row, shown) != 0)
		n->others = arena_printf(
			&p->arena, "%.*s%s%s: %s%s", FMT(n->others), n->others.n ? "; " : "",
			page_field(p, rec_text(row, ROW_metricName), 80),
			shown == ROW_max ? "max " : "", cell_of_row(p, row, shown).text.p);
}

void
show_operators(struct page *p, const struct subject *s)
{
	VEC(struct plan_row *) nodes = {0};
	struct map by_key = {0};

	if (!s->operators.n)
		return;
	SORT(s->operators, by_accumulator);
	EACH (row, s->operators) {
		struct str key = arena_printf(
			&p->arena, "%d%.*s\t%.*s", !rec_text(*row, ROW_id).n,
			FMT(rec_text(*row, rec_text(*row, ROW_id).n ? ROW_id : ROW_accumulatorId)),
			FMT(rec_span(*row, ROW_sqlId, ROW_nodeName)));
		void **slot = map_at(&p->arena, &by_key, key);

		if (!*slot) {
			*slot = NEW(&p->arena, struct plan_row);
			PUSH(&p->arena, nodes, *slot);
		}
		add_to_node(p, *slot, *row);
	}
	SORT(nodes, by_time);
	page_heading(p,
		     "Plan metrics, by each node's longest timer (which may include its children)");

	struct table *t = PAGE_TABLE(p, {"query", COLUMN_RIGHT}, {"node", COLUMN_RIGHT},
				     {"operator", COLUMN_ELASTIC}, {"stages", COLUMN_ELASTIC},
				     {"time", COLUMN_RIGHT}, {"timer", COLUMN_ELASTIC},
				     {"rows out", COLUMN_RIGHT}, {"metrics", COLUMN_ELASTIC});
	t->role = ROLE_OPERATORS;
	EACH (it, nodes) {
		const struct plan_row *n = *it;

		TABLE_ROW(p, t, cell_field(p, rec_text(n->first, ROW_sqlId)),
			  cell_field(p, rec_text(n->first, ROW_id)),
			  rec_text(n->first, ROW_nodeName).n
				  ? cell_field(p, rec_text(n->first, ROW_nodeName))
				  : cell_text("in no logged plan", TONE_FAINT),
			  cell_field(p, rec_text(n->first, ROW_stageIds)),
			  cell_of_row(p, n->slowest, ROW_sum),
			  cell_field(p, n->slowest ? rec_text(n->slowest, ROW_metricName) : S("")),
			  cell_of_row(p, n->rows_out, ROW_sum), cell_text(n->others.p, TONE_FAINT));
		PUSH(&p->arena, t->links,
		     ((struct row_links){rec_text(n->first, ROW_sqlId),
					 rec_text(n->first, ROW_stageIds)}));
	}
}
