/* operators.c - the web page's table of plan metrics, with a line for each node. */
#include "statview/web/web.h"
#include <math.h>

enum { MOST_BYTES_OF_METRICS = 2000 };

struct timed_node {
	const struct measured_node *node;
	const struct plan_metric *slowest; /* or NULL */
};

static double
sum_of(const struct plan_metric *m)
{
	return m && !isnan(m->sum) ? m->sum : 0;
}

static int
by_accumulator(const void *a, const void *b)
{
	return ORDER(((const struct plan_metric *)a)->accumulator,
		     ((const struct plan_metric *)b)->accumulator);
}

static int
by_time(const void *left, const void *right)
{
	const struct timed_node *a = left, *b = right;
	int order = ORDER(sum_of(b->slowest), sum_of(a->slowest));

	return order ? order : by_accumulator(a->node->metrics.at, b->node->metrics.at);
}

static const struct plan_metric *
slowest_timer(const struct measured_node *n)
{
	const struct plan_metric *slowest = NULL;

	EACH (m, n->metrics)
		if (str_is(*m->unit, "ms") && (!slowest || sum_of(m) > sum_of(slowest)))
			slowest = m;
	return slowest;
}

static const struct plan_metric *
rows_out_of(const struct measured_node *n)
{
	EACH (m, n->metrics)
		if (str_ends(*m->name, "output rows"))
			return m;
	return NULL;
}

static struct cell
cell_of_sum(struct page *p, const struct plan_metric *m)
{
	return m && !isnan(m->sum) ? cell_amount(p, m->sum, *m->unit) : cell_text("", TONE_PLAIN);
}

static const char *
say_metrics(struct page *p, const struct measured_node *n, const struct plan_metric *shown_apart)
{
	SHORT_TEXT(text);
	size_t left_out = 0;

	EACH (m, n->metrics) {
		double amount = isnan(m->sum) ? m->max : m->sum;

		if (m == shown_apart || amount == 0)
			continue;
		if (text.n >= MOST_BYTES_OF_METRICS)
			left_out++;
		else
			buf_printf(&text, "%s%s: %s%s", text.n ? "; " : "",
				   page_field(p, *m->name, 80), isnan(m->sum) ? "max " : "",
				   page_amount(p, amount, *m->unit));
	}
	if (left_out)
		buf_printf(&text, "; and %zu more", left_out);
	return arena_keep(&p->arena, &text).p;
}

static void
add_line(struct page *p, struct table *t, const struct subject *s, struct timed_node timed)
{
	const struct measured_node *n = timed.node;
	const struct plan_metric *rows_out = rows_out_of(n);

	TABLE_ROW(p, t, cell_field(p, root_id(s, n->query)), cell_field(p, n->id),
		  n->name.n ? cell_link(page_field(p, n->name, 2000),
					link_to_operator(p, s, n->query, n->id))
			    : cell_text("in no logged plan", TONE_FAINT),
		  cell_field(p, n->stages), cell_of_sum(p, timed.slowest),
		  cell_field(p, timed.slowest ? *timed.slowest->name : S("")),
		  cell_of_sum(p, rows_out), cell_text(say_metrics(p, n, rows_out), TONE_FAINT));
	PUSH(&p->arena, t->links, ((struct row_links){root_id(s, n->query), n->stages}));
}

void
show_operators(struct page *p, const struct subject *s)
{
	VEC(struct timed_node) nodes = {0};

	if (!s->plan_metrics.nodes.n)
		return;
	EACH (n, s->plan_metrics.nodes) {
		SORT((*n)->metrics, by_accumulator);
		PUSH(&p->arena, nodes, ((struct timed_node){*n, slowest_timer(*n)}));
	}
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
	EACH (n, nodes)
		if (table_has_room(t))
			add_line(p, t, s, *n);
}
