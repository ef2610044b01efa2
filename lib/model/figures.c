#include "model/figures.h"
#include "model/profiler.h"

/* The result borrows p->runs. */
static struct stats
stats_of(struct pooler *p, const struct state *state)
{
	struct stats stats = state->stats;

	runs_unpack(state->packed_runs, p->runs, stats.run_count);
	stats.runs = p->runs;
	return stats;
}

struct figure
figure_of(struct pooler *p, struct arena *a, const struct series *const *series, size_t n)
{
	struct figure f = {.metric = &series[0]->metric->m};
	bool single = n == 1 && series[0]->count == 1; /* as most are; they need no pool */

	if (!p->runs)
		p->runs = NEW_ARRAY(&p->arena, struct run, SKETCH_MOST_RUNS);
	for (const struct series *const *s = series; s < series + n; s++) {
		f.total += (*s)->total;
		for (size_t i = 0; i < (*s)->count; i++) {
			f.stats = stats_of(p, (*s)->states[i]);
			if (single ? f.stats.w.count > 0
				   : pool_merge(&p->pool, &p->arena, &f.stats))
				f.largest_in = (*s)->stage;
		}
	}
	if (!single) {
		f.stats = *pool_finish(&p->pool, &p->arena, p->runs);
		pool_reset(&p->pool);
	}
	f.stats.runs = memcpy(NEW_ARRAY(a, struct run, f.stats.run_count), p->runs,
			      f.stats.run_count * sizeof(struct run));
	f.table = profiler_cells(series, n);
	return f;
}

static void
gather(struct pooler *p, const struct group *g)
{
	EACH (s, g->series)
		if (metric_is_named(&s->metric->m) && (p->keep_zero || !s->all_zero))
			PUSH(&p->arena, p->gathered, s);
}

static int
by_metric(const void *left, const void *right)
{
	const struct series *a = *(const struct series *const *)left,
			    *b = *(const struct series *const *)right;

	if (a->metric->rank != b->metric->rank)
		return ORDER(a->metric->rank, b->metric->rank);
	if (a->stage->app != b->stage->app)
		return str_cmp(a->stage->app->name, b->stage->app->name);
	return a->stage != b->stage ? ORDER(a->stage->number, b->stage->number)
				    : ORDER(a->states, b->states);
}

struct figures
figures_of(struct pooler *p, struct arena *a, const struct group *g)
{
	struct figures all = {0};
	size_t names = 0;

	p->gathered.n = 0;
	if (!g->stages.n)
		gather(p, g);
	EACH (stage, g->stages)
		gather(p, *stage);
	if (g->stages.n != 1)
		SORT(p->gathered, by_metric);

	const struct series **s = p->gathered.at;
	for (size_t i = 0; i < p->gathered.n; i++)
		names += !i || s[i]->metric->rank != s[i - 1]->metric->rank;
	all.at = NEW_ARRAY(a, struct figure, names);
	for (size_t first = 0, next = 0; first < p->gathered.n; first = next) {
		while (next < p->gathered.n && s[next]->metric->rank == s[first]->metric->rank)
			next++;
		all.at[all.n] = figure_of(p, a, s + first, next - first);
		profiler_follow_photon(g, all.at[all.n].metric, &all.at[all.n].table);
		all.n++;
	}
	return all;
}

const struct figure *
figure_named(struct figures all, struct str name)
{
	const struct figure *found = NULL;

	EACH (f, all)
		if (str_eq(f->metric->name, name) && (!found || f->metric->source == SOURCE_TASK))
			found = f;
	return found;
}

void
pooler_free(struct pooler *p)
{
	arena_free(&p->arena);
}
