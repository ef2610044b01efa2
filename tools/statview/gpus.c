/* gpus.c - what each task did on the GPU, and what stayed on the CPU. */
#include "statview/parts.h"

enum { FALLBACKS_IN_A_SUMMARY = 3 };

/* Spark leaves out an update of zero, so each figure is of the tasks that reported it. */
void
show_gpu_figures(struct page *p, const struct item *stage)
{
	struct records rows = rows_in_order(&stage->rows);
	struct table *t = NULL;

	page_heading(p, "Its tasks on the GPU");
	EACH (it, rows) {
		if (!str_is(rec_text(*it, ROW_family), "gpu") ||
		    !(rec_number(*it, ROW_sampleCount) > 0))
			continue;
		t = t ? t
		      : PAGE_TABLE(p, {"each task's", COLUMN_ELASTIC},
				   {"tasks with one", COLUMN_RIGHT}, {"p50", COLUMN_RIGHT},
				   {"p95", COLUMN_RIGHT}, {"max", COLUMN_RIGHT});
		TABLE_ROW(p, t, cell_field(p, rec_text(*it, ROW_metricName)),
			  cell_if_known(p, *it, ROW_sampleCount, COUNTED),
			  cell_of_row(p, *it, ROW_p50), cell_of_row(p, *it, ROW_p95),
			  cell_of_row(p, *it, ROW_max));
	}
}

static int
by_cost(const void *left, const void *right)
{
	const struct record *a = *(const struct record *const *)left,
			    *b = *(const struct record *const *)right;
	int order = ORDER(rec_number(b, FALLBACK_taskTime) + rec_number(b, FALLBACK_transferTime),
			  rec_number(a, FALLBACK_taskTime) + rec_number(a, FALLBACK_transferTime));

	return order ? order : by_line(left, right);
}

void
show_fallbacks(struct page *p, const struct subject *s, bool in_full)
{
	struct records all = s->fallbacks;
	size_t shown = MIN(all.n, in_full ? MOST_ROWS : FALLBACKS_IN_A_SUMMARY);

	SORT(all, by_cost);
	page_heading(p, "What stayed on the CPU, by the task time that holds it");
	for (size_t i = 0; i < shown; i++) {
		const struct record *f = all.at[i];
		struct str transfers = rec_text(f, FALLBACK_transfers),
			   reason = rec_text(f, FALLBACK_reason);

		page_note(p, TONE_PLAIN, say_ms(p, rec_number(f, FALLBACK_taskTime)),
			  "%s, in stage %.*s%s%s%s%s%s%s",
			  page_field(p, rec_text(f, FALLBACK_operators), 200),
			  FMT(rec_text(f, FALLBACK_stageId)),
			  rec_number(f, FALLBACK_stages) > 1
				  ? SAY(p, " and %s",
					say_count(p, rec_number(f, FALLBACK_stages) - 1, "other"))
				  : "",
			  reason.n ? ", because " : "", page_field(p, reason, 200),
			  transfers.n ? "; that forced " : "", page_field(p, transfers, 200),
			  rec_text(f, FALLBACK_transferTime).n
				  ? SAY(p, ", at %s more",
					say_ms(p, rec_number(f, FALLBACK_transferTime)))
				  : "");
	}
	if (shown < all.n)
		page_note(p, TONE_FAINT, NULL, "and %zu more; evstat cost lists them",
			  all.n - shown);
}
