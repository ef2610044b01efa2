/* details.c - what only the web page has room for: distributions and plan metrics. */
#include "statview/web/web.h"

enum { MOST_METRICS_IN_A_PANEL = 100, MOST_BYTES_OF_METRICS = 2000 };

void
show_distributions(struct page *p, const struct item *it, bool in_panel)
{
	struct table *t = NULL;

	struct records rows = rows_in_order(&it->rows);

	EACH (at, rows) {
		const struct record *row = *at;

		if (rec_number(row, ROW_max) == 0 && rec_number(row, ROW_sum) == 0)
			continue;
		if (!t)
			t = PAGE_TABLE(
				p, {"metric", COLUMN_ELASTIC},
				{"samples", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"sum", COLUMN_RIGHT},
				{"0 to max", COLUMN_OPTIONAL},
				{"min", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"p50", COLUMN_RIGHT},
				{"p95", COLUMN_RIGHT | COLUMN_OPTIONAL},
				{"p99", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"max", COLUMN_RIGHT});
		t->elsewhere = in_panel ? NULL : "what rollup --by app writes";
		if (in_panel && table_rows(t) == MOST_METRICS_IN_A_PANEL) {
			t->left_out++;
		} else if (table_has_room(t)) {
			struct cell box = cell_box(p, row);

			box.text = S(""); /* its numbers are beside it */
			TABLE_ROW(p, t, cell_field(p, rec_text(row, ROW_metricName)),
				  cell_amount(p, rec_number(row, ROW_sampleCount), COUNTED),
				  cell_of_row(p, row, ROW_sum), box, cell_of_row(p, row, ROW_min),
				  cell_of_row(p, row, ROW_p50), cell_of_row(p, row, ROW_p95),
				  cell_of_row(p, row, ROW_p99), cell_of_row(p, row, ROW_max));
		}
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
	else if (rec_number(row, shown) != 0 && n->others.n < MOST_BYTES_OF_METRICS)
		n->others = arena_printf(
			&p->arena, "%.*s%s%s: %s%s", FMT(n->others), n->others.n ? "; " : "",
			page_field(p, rec_text(row, ROW_metricName), 80),
			shown == ROW_max ? "max " : "", cell_of_row(p, row, shown).text.p);
}

void
show_operators(struct page *p, const struct subject *s)
{
	VEC(struct plan_row *) nodes = {0};
	struct arena scratch = {0};
	struct map by_key = {0};

	if (!s->operators.n)
		return;
	SORT(s->operators, by_accumulator);
	EACH (row, s->operators) {
		struct str key = arena_printf(
			&scratch, "%d%.*s\t%.*s", !rec_text(*row, ROW_id).n,
			FMT(rec_text(*row, rec_text(*row, ROW_id).n ? ROW_id : ROW_accumulatorId)),
			FMT(rec_span(*row, ROW_sqlId, ROW_nodeName)));
		void **slot = map_at_borrowed(&scratch, &by_key, key);

		if (!*slot) {
			*slot = NEW(&p->arena, struct plan_row);
			PUSH(&p->arena, nodes, *slot);
		}
		add_to_node(p, *slot, *row);
	}
	arena_free(&scratch);
	SORT(nodes, by_time);
	page_heading(p,
		     "Plan metrics, by each node's longest timer (which may include its children)");

	struct table *t =
		PAGE_TABLE(p, {"query", COLUMN_RIGHT | COLUMN_OPTIONAL},
			   {"node", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"operator", COLUMN_ELASTIC},
			   {"stages", COLUMN_ELASTIC | COLUMN_OPTIONAL}, {"time", COLUMN_RIGHT},
			   {"timer", COLUMN_ELASTIC | COLUMN_OPTIONAL}, {"rows out", COLUMN_RIGHT},
			   {"metrics", COLUMN_ELASTIC | COLUMN_OPTIONAL});
	t->role = ROLE_OPERATORS;
	t->elsewhere = "sql_plan_metrics_for_application.csv";
	EACH (it, nodes) {
		const struct plan_row *n = *it;

		if (!table_has_room(t))
			continue;
		TABLE_ROW(p, t, cell_field(p, root_id(s, rec_text(n->first, ROW_sqlId))),
			  cell_field(p, rec_text(n->first, ROW_id)),
			  rec_text(n->first, ROW_nodeName).n
				  ? cell_link(page_field(p, rec_text(n->first, ROW_nodeName), 2000),
					      link_to_operator(p, s, rec_text(n->first, ROW_sqlId),
							       rec_text(n->first, ROW_id)))
				  : cell_text("in no logged plan", TONE_FAINT),
			  cell_field(p, rec_text(n->first, ROW_stageIds)),
			  cell_of_row(p, n->slowest, ROW_sum),
			  cell_field(p, n->slowest ? rec_text(n->slowest, ROW_metricName) : S("")),
			  cell_of_row(p, n->rows_out, ROW_sum), cell_text(n->others.p, TONE_FAINT));
		PUSH(&p->arena, t->links,
		     ((struct row_links){root_id(s, rec_text(n->first, ROW_sqlId)),
					 rec_text(n->first, ROW_stageIds)}));
	}
}
