#include "model/figures.h"
#include "model/profiler.h"

HOT void
add_totals(struct figure *f, const struct series *s, int128 of_samples)
{
	int128 total = s->completed ? series_total(s) : of_samples;

	f->total += total;
	f->table.total += profiler_total(s, total);
}

/* Adds the series to `f`, and leaves its runs in `runs`. */
static void
pool_series(struct pooler *p, struct figure *f, const struct series *series, size_t n,
	    struct run *runs)
{
	/* They are of one model, and the driver's updates, which need no packer, come last. */
	const struct packer *packer = series_packer(series);
	struct stats stats;

	pool_merge(&p->pool, &p->arena, &f->stats);
	for (const struct series *s = series; s < series + n; s++) {
		int128 total = 0;

		EACH_STATE (it, s) {
			stats_unpack(packer, it, &stats, runs);
			total += stats.w.total;
			if (pool_merge(&p->pool, &p->arena, &stats))
				f->largest_in = s->stage;
		}
		add_totals(f, s, total);
	}
	f->stats = *pool_finish(&p->pool, &p->arena, runs);
	pool_reset(&p->pool);
}

/* Gives the stats their own copy of these runs. */
HOT void
keep_runs(struct arena *a, struct stats *s, const struct run *runs)
{
	struct run *copy = NEW_ARRAY(a, struct run, s->run_count);

	for (size_t i = 0; i < s->run_count; i++) {
		copy[i].value = runs[i].value;
		copy[i].count = runs[i].count;
	}
	s->runs = copy;
}

void
figure_add(struct pooler *p, struct arena *a, struct figure *f, const struct series *series,
	   size_t n)
{
	static _Thread_local struct run runs[SKETCH_MOST_RUNS];

	/* Most figures are of one state, which needs no pool. */
	if (!f->metric && n == 1 && packed_head(series->first).end == series->end) {
		stats_unpack(series_packer(series), series->first, &f->stats, runs);
		add_totals(f, series, f->stats.w.total);
		f->largest_in = f->stats.w.count ? series->stage : NULL;
	} else {
		pool_series(p, f, series, n, runs);
	}
	keep_runs(a, &f->stats, runs);
	f->table.max = f->stats.max;
	f->metric = f->metric ? f->metric : &series->metric->m;
}

/* A stage's series are in order already. */
static struct figures
figures_of_stage(struct pooler *p, struct arena *a, const struct group *stage)
{
	struct figures all = {0};

	p->sorted.n = 0;
	EACH_SERIES (s, stage)
		if (has_a_figure(s, p->keep_zero))
			PUSH(&p->arena, p->sorted, *s);
	all.at = NEW_ARRAY(a, struct figure, p->sorted.n);
	EACH (s, p->sorted) {
		all.n += !all.n || all.at[all.n - 1].metric != &s->metric->m;
		figure_add(p, a, &all.at[all.n - 1], s, 1);
	}
	return all;
}

/* The first time round it is counted, and the second time put in its place. */
HOT void
gather(struct pooler *p, const struct series *s, bool placing)
{
	size_t rank = s->metric->rank;

	if (!has_a_figure(s, p->keep_zero))
		return;
	if (placing) {
		p->sorted.at[p->ends.at[rank]++] = *s;
		return;
	}
	while (p->ends.n <= rank)
		PUSH(&p->arena, p->ends, 0);
	if (!p->ends.at[rank]++)
		PUSH(&p->arena, p->ranks, rank);
}

/* Some of a group's stages, by their places in its list. */
struct stretch {
	size_t first, end;
};

HOT void
gather_all(struct pooler *p, const struct group *g, struct stretch stages, bool placing)
{
	if (g->level == LEVEL_EXECUTOR || g->level == LEVEL_HOST)
		EACH (s, g->shares)
			gather(p, *s, placing);
	for (size_t i = stages.first; i < stages.end; i++)
		EACH_SERIES (s, g->stages.at[i])
			gather(p, s, placing);
}

static int
by_size(const void *a, const void *b)
{
	return ORDER(*(const size_t *)a, *(const size_t *)b);
}

/* A counting sort by metric, which keeps the order of the stages. */
static const struct series *
sort_series(struct pooler *p, const struct group *g, struct stretch stages)
{
	size_t next = p->ranks.n = 0;

	gather_all(p, g, stages, false);
	SORT(p->ranks, by_size);
	EACH (rank, p->ranks) {
		size_t count = p->ends.at[*rank];

		p->ends.at[*rank] = next;
		next += count;
	}
	if (next > p->sorted.cap) {
		arena_release(&p->arena, p->sorted.at, p->sorted.cap * sizeof(struct series));
		p->sorted.cap = MAX(next, 2 * p->sorted.cap);
		p->sorted.at = NEW_ARRAY(&p->arena, struct series, p->sorted.cap);
	}
	gather_all(p, g, stages, true);
	return p->sorted.at;
}

static struct figure
copy_of(struct arena *a, const struct figure *f)
{
	struct figure copy = *f;

	keep_runs(a, &copy.stats, f->stats.runs);
	return copy;
}

/* `earlier` are the figures of the stages before these. */
static struct figures
figures_with(struct pooler *p, struct arena *a, const struct group *g, struct figures earlier,
	     struct stretch stages)
{
	const struct series *s = sort_series(p, g, stages);
	struct figures all = {NEW_ARRAY(a, struct figure, earlier.n + p->ranks.n)};
	size_t old = 0, first = 0;

	EACH (rank, p->ranks) {
		const struct metric *metric = &s[first].metric->m;

		while (old < earlier.n && metric_cmp(earlier.at[old].metric, metric) < 0)
			all.at[all.n++] = copy_of(a, &earlier.at[old++]);
		if (old < earlier.n && !metric_cmp(earlier.at[old].metric, metric))
			all.at[all.n] = earlier.at[old++];
		figure_add(p, a, &all.at[all.n++], s + first, p->ends.at[*rank] - first);
		first = p->ends.at[*rank];
		p->ends.at[*rank] = 0;
	}
	while (old < earlier.n)
		all.at[all.n++] = copy_of(a, &earlier.at[old++]);
	return all;
}

/* Many stages are pooled a stretch at a time, which stays in the cache. It grows with the figures,
 * since each stretch copies them all. */
static struct figures
figures_of_several(struct pooler *p, struct arena *a, const struct group *g, struct figures earlier,
		   size_t skipped)
{
	enum { LEAST_STRETCH = 512 };
	struct arena held = {0};

	for (size_t n; skipped + (n = MAX(LEAST_STRETCH, earlier.n)) < g->stages.n; skipped += n) {
		struct arena next = {0};

		earlier =
			figures_with(p, &next, g, earlier, (struct stretch){skipped, skipped + n});
		arena_free(&held);
		held = next;
	}
	earlier = figures_with(p, a, g, earlier, (struct stretch){skipped, g->stages.n});
	arena_free(&held);
	return earlier;
}

static struct figures
figures_after(struct pooler *p, struct arena *a, const struct group *g, struct figures earlier,
	      size_t skipped)
{
	struct figures all = g->stages.n == 1 ? figures_of_stage(p, a, g->stages.at[0])
					      : figures_of_several(p, a, g, earlier, skipped);

	if (g->app && g->app->photon)
		EACH (f, all)
			profiler_follow_photon(g, f->metric, &f->table);
	return all;
}

struct figures
figures_of(struct pooler *p, struct arena *a, const struct group *g)
{
	return figures_after(p, a, g, (struct figures){0}, 0);
}

/* A job lists the stages whose output it takes, so in a long lineage each lists all the earlier
 * ones. */
struct figures
figures_in_turn(struct pooler *p, const struct group *g)
{
	size_t shared = p->last ? p->last->stages.n : 0;
	bool follows = shared > 1 && shared <= g->stages.n &&
		       !memcmp(p->last->stages.at, g->stages.at, shared * sizeof(struct group *));
	struct arena old = {0};

	if (arena_is_worth_freeing(&p->figures_arena)) {
		old = p->figures_arena;
		p->figures_arena = (struct arena){0};
	}
	p->figures =
		figures_after(p, &p->figures_arena, g, follows ? p->figures : (struct figures){0},
			      follows ? shared : 0);
	p->last = g;
	arena_free(&old);
	return p->figures;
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
	arena_free(&p->figures_arena);
	arena_free(&p->arena);
}
