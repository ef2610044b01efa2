#include "rollup/volumes.h"
#include "model/series.h"

static int64_t
plus(int64_t total, int128 more)
{
	return (int64_t)MIN(MAX(total, 0) + MAX(more, 0), INT64_MAX);
}

struct volume
no_volume(void)
{
	struct volume v = {.rows_in = NONE};

	for (size_t i = 0; i < VOLUME_KINDS; i++)
		v.of[i] = NONE;
	return v;
}

int64_t
reused_node(const struct group *query, const struct node *node)
{
	int64_t id = node->reused;

	return node->extra && id >= 0 && id < (int64_t)query->nodes.n && id != node->id ? id : NONE;
}

static void
take(const struct operator_catalog *c, const struct group *query, struct volume *all, int64_t id,
     int128 value, bool by_driver)
{
	const struct declaration *d = declared_in_plan(query, id);

	if (!d)
		return;

	struct volume *v = &all[d->as->node];
	enum volume_kind kind = volume_named(c, d->as->metric);

	v->driver_counts_rows |= by_driver && kind == VOLUME_ROWS;
	/* The driver posts a total, and may post it again. */
	if (kind < VOLUME_BUILDING)
		v->of[kind] =
			by_driver ? MAX(v->of[kind], plus(0, value)) : plus(v->of[kind], value);
	else if (kind < VOLUME_KINDS && by_driver)
		v->of[kind] = plus(v->of[kind],
				   str_is(d->as->type, "nsTiming") ? value / 1000000 : value);
}

/* A node that counts no rows passes on those of its children. */
static void
pass_rows_up(const struct group *query, struct volume *all, const int64_t *reused_rows)
{
	for (size_t i = 0; i < query->nodes.n; i++) {
		all[i].rows_in = reused_rows ? reused_rows[i] : NONE;
		all[i].children = 0;
	}
	for (size_t i = query->nodes.n; i--;) {
		const struct node *node = &query->nodes.at[i];
		struct volume *v = node->parent == NONE || str_has(*node->name, "Subquery")
					   ? NULL
					   : &all[node->parent];

		if (v)
			v->rows_in =
				rows_out(&all[i]) == NONE || (v->children++ && v->rows_in == NONE)
					? NONE
					: plus(v->rows_in, rows_out(&all[i]));
		if (v && rows_out(&all[i]) == NONE)
			v->children++;
	}
}

struct volume *
volumes_of(struct arena *a, const struct operator_catalog *c, const struct group *query)
{
	struct volume *all = NEW_ARRAY(a, struct volume, query->nodes.n);

	for (size_t i = 0; i < query->nodes.n; i++)
		all[i] = no_volume();
	EACH (stage, query->stages)
		EACH_SERIES (series, *stage)
			if (series->metric->m.type.n)
				take(c, query, all, series->id, series_total(series), false);
	EACH (update, query->driver_updates)
		take(c, query, all, update->id, update->value, true);
	pass_rows_up(query, all, NULL);
	if (!query->nodes.n || !query->nodes.at[query->nodes.n - 1].extra)
		return all;

	int64_t *reused_rows = NEW_ARRAY(a, int64_t, query->nodes.n);
	EACH (node, query->nodes)
		reused_rows[node->id] = reused_node(query, node) == NONE
						? NONE
						: rows_out(&all[reused_node(query, node)]);
	pass_rows_up(query, all, reused_rows);
	return all;
}
