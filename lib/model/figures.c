#include "model/figures.h"
#include "model/profiler.h"

/* `earlier` is the figure of the series that come before these, or NULL. */
static struct figure
pool_series(struct pooler *p, struct arena *a, const struct figure *earlier,
	    const struct series *const *series, size_t n)
{
	enum { LOOK_AHEAD = 8 };
	struct figure f = earlier ? *earlier : (struct figure){.metric = &series[0]->metric->m};
	bool single =
		!earlier && n == 1 && series[0]->count == 1; /* as most are; they need no pool */
	struct state state;

	if (!p->runs)
		p->runs = NEW_ARRAY(&p->arena, struct run, SKETCH_MOST_RUNS);
	if (earlier)
		pool_merge(&p->pool, &p->arena, &earlier->stats);
	for (size_t i = 0; i < n; i++) {
		const struct series *s = series[i];

		if (i + (size_t)2 * LOOK_AHEAD < n) {
			__builtin_prefetch(series[i + (size_t)2 * LOOK_AHEAD]);
			__builtin_prefetch(series[i + LOOK_AHEAD]->packed);
		}
		f.total += s->total;
		f.table.total += f.metric->source == SOURCE_TASK ? profiler_total(s) : 0;
		for (size_t part = 0; part < s->count; part++) {
			series_unpack(s, part, &state, p->runs);
			if (single ? s->has_samples : pool_merge(&p->pool, &p->arena, &state.stats))
				f.largest_in = s->stage;
		}
	}
	f.stats = single ? state.stats : *pool_finish(&p->pool, &p->arena, p->runs);
	if (!single)
		pool_reset(&p->pool);
	f.table.max = f.stats.max;
	f.stats.runs = memcpy(NEW_ARRAY(a, struct run, f.stats.run_count), p->runs,
			      f.stats.run_count * sizeof(struct run));
	return f;
}

struct figure
figure_of(struct pooler *p, struct arena *a, const struct series *const *series, size_t n)
{
	return pool_series(p, a, NULL, series, n);
}

static void
gather(struct pooler *p, const struct series *s)
{
	if (metric_is_named(&s->metric->m) && (p->keep_zero || !s->all_zero))
		PUSH(&p->arena, p->gathered, s);
}

static int
by_size(const void *a, const void *b)
{
	return ORDER(*(const size_t *)a, *(const size_t *)b);
}

/* A counting sort by metric, which keeps the order of the stages. */
static void
sort_gathered(struct pooler *p)
{
	size_t next = 0;

	p->ranks.n = p->sorted.n = 0;
	EACH (s, p->gathered) {
		size_t rank = (*s)->metric->rank;

		while (p->places.n <= rank)
			PUSH(&p->arena, p->places, 0);
		if (!p->places.at[rank]++)
			PUSH(&p->arena, p->ranks, rank);
		PUSH(&p->arena, p->sorted, *s);
	}
	SORT(p->ranks, by_size);
	EACH (rank, p->ranks) {
		size_t count = p->places.at[*rank];

		p->places.at[*rank] = next;
		next += count;
	}
	EACH (s, p->sorted)
		p->gathered.at[p->places.at[(*s)->metric->rank]++] = *s;
	EACH (rank, p->ranks)
		p->places.at[*rank] = 0;
}

/* `earlier` are the figures of the group's first `skipped` stages. */
static struct figures
figures_after(struct pooler *p, struct arena *a, const struct group *g, struct figures earlier,
	      size_t skipped)
{
	const struct figure *old = earlier.at;
	struct figures all = {0};
	size_t names = earlier.n;

	p->gathered.n = 0;
	if (g->level == LEVEL_EXECUTOR || g->level == LEVEL_HOST)
		EACH (s, g->shares)
			gather(p, *s);
	for (size_t i = skipped; i < g->stages.n; i++)
		EACH (s, g->stages.at[i]->series)
			gather(p, s);
	if (g->stages.n != skipped + 1)
		sort_gathered(p);

	const struct series **s = p->gathered.at;
	for (size_t i = 0; i < p->gathered.n; i++)
		names += !i || s[i]->metric->rank != s[i - 1]->metric->rank;
	all.at = NEW_ARRAY(a, struct figure, names);
	for (size_t first = 0, next = 0; first < p->gathered.n || earlier.n; first = next) {
		int order = !earlier.n ? 1
			    : first == p->gathered.n
				    ? -1
				    : metric_cmp(old->metric, &s[first]->metric->m);

		while (order >= 0 && next < p->gathered.n &&
		       s[next]->metric->rank == s[first]->metric->rank)
			next++;
		all.at[all.n] = pool_series(p, a, order <= 0 ? old : NULL,
					    next > first ? s + first : NULL, next - first);
		profiler_follow_photon(g, all.at[all.n].metric, &all.at[all.n].table);
		all.n++;
		if (order <= 0) {
			old++;
			earlier.n--;
		}
	}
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

	/* Memory is let go only now and then: after every group would cost more than the group. */
	if (p->figures_arena.block_size >= 1 << 16) {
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
