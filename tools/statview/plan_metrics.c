#include "statview/plan_metrics.h"
#include <math.h>

static struct measured_node *
node_of(struct plan_metrics *all, struct arena *a, const struct record *row)
{
	SHORT_TEXT(key);

	buf_add(&key, rec_text(row, ROW_id));
	buf_char(&key, '\t');
	buf_add(&key, rec_span(row, ROW_sqlId,
			       rec_text(row, ROW_id).n ? ROW_nodeName : ROW_accumulatorId));

	struct measured_node *n = map_get(&all->by_key, buf_str(&key));
	if (!n) {
		struct str fields = arena_str(a, buf_str(&key));

		*map_at_borrowed(a, &all->by_key, fields) = n = NEW(a, struct measured_node);
		n->id = str_take(&fields, '\t');
		n->query = str_take(&fields, '\t');
		n->stages = str_take(&fields, '\t');
		n->name = str_take(&fields, '\t');
		PUSH(a, all->nodes, n);
	}
	buf_free(&key);
	return n;
}

void
plan_metrics_add(struct plan_metrics *all, struct arena *a, const struct record *row)
{
	struct plan_metric m = {map_intern(a, &all->words, rec_text(row, ROW_metricName)),
				map_intern(a, &all->words, rec_text(row, ROW_unit)),
				rec_int(row, ROW_accumulatorId),
				rec_text(row, ROW_sum).n ? rec_number(row, ROW_sum) : NAN,
				rec_number(row, ROW_max)};
	struct measured_node *n = node_of(all, a, row);

	PUSH(a, n->metrics, m);
}
