/* distributions.c - the web page's table of all of a group's metrics. */
#include "statview/web/web.h"

enum { MOST_METRICS_IN_A_PANEL = 100 };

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
