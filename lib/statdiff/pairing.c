#include "statdiff/pairing.h"
#include "base/uuid.h"

struct group_list {
	const struct group **at;
	size_t n, cap;
};

/* The groups that share a key, on each side, in order. */
struct alike {
	struct group_list sides[SIDES];
};

typedef struct str key_maker(struct arena *a, const struct group *g);

struct matcher {
	struct comparison *c;
	struct map taken; /* groups that have their pair */
};

int64_t
wall_time(const struct group *g)
{
	int64_t last = NONE;

	if (g->wall_ms != NONE || g->level != LEVEL_APP || g->start == NONE)
		return g->wall_ms;
	EACH (stage, g->stages)
		last = MAX(last, MAX((*stage)->start, (*stage)->end));
	return last == NONE || !fits_int64((int128)last - g->start) ? NONE : last - g->start;
}

static bool
is_taken(const struct matcher *m, const struct group *g)
{
	return map_get_id(&m->taken, (intptr_t)g);
}

static void
take(struct matcher *m, struct pairs *list, const struct group *before, const struct group *after)
{
	PUSH(&m->c->arena, *list, ((struct pair){.groups = {before, after}}));
	*map_at_id(&m->c->arena, &m->taken, (intptr_t)before) = m;
	*map_at_id(&m->c->arena, &m->taken, (intptr_t)after) = m;
}

/*
 * Pairs the free groups that share a key, first with first. With `only_if_even`, a key that
 * one side has more of is left alone: there, order would be a guess.
 */
static void
match(struct matcher *m, struct pairs *list, const struct group_list *sides, key_maker *key_of,
      bool only_if_even)
{
	struct arena arena = {0};
	struct map by_key = {0};
	VEC(struct alike *) all = {0};

	for (enum side side = BEFORE; side < SIDES; side++) {
		EACH (g, sides[side]) {
			if (is_taken(m, *g))
				continue;

			void **slot = map_at(&arena, &by_key, key_of(&arena, *g));
			if (!*slot) {
				*slot = NEW(&arena, struct alike);
				PUSH(&arena, all, *slot);
			}
			PUSH(&arena, ((struct alike *)*slot)->sides[side], *g);
		}
	}
	EACH (it, all) {
		const struct group_list *before = &(*it)->sides[BEFORE],
					*after = &(*it)->sides[AFTER];

		for (size_t i = 0;
		     i < MIN(before->n, after->n) && (!only_if_even || before->n == after->n); i++)
			take(m, list, before->at[i], after->at[i]);
	}
	arena_free(&arena);
}

static struct str
name_key(struct arena *a, const struct group *g)
{
	(void)a;
	return g->name;
}

/* A streaming batch's description holds a UUID that is new in each run, as Spark Connect's does. */
static struct str
lasting_name_key(struct arena *a, const struct group *g)
{
	return without_uuids(a, g->name);
}

/* A stream that restarts from its checkpoint keeps its id, and goes on to later batch numbers. */
static struct str
stream_key(struct arena *a, const struct group *g)
{
	const char *run = g->name.n ? memmem(g->name.p, g->name.n, "runId = ", 8) : NULL;

	(void)a;
	return run ? str_span(g->name.p, run) : g->name;
}

/* The plan nodes that a stage ran, whatever their order; with `numbered`, their ids too. */
static uint64_t
operators_hash(struct arena *a, const struct group *stage, bool numbered)
{
	struct map seen = {0};
	uint64_t sum = 0;

	EACH (s, stage->series) {
		const struct declaration *d = map_get_id(&stage->app->declared, s->id);
		uint64_t hash = d ? hash_str(*d->node_name, numbered ? (uint64_t)d->node : 0) : 0;
		void **slot = map_at_id(a, &seen, (int64_t)hash);

		sum += *slot ? 0 : hash;
		*slot = a;
	}
	return sum;
}

static struct str
nodes_key(struct arena *a, const struct group *g)
{
	uint64_t hash = operators_hash(a, g, true);

	return hash ? arena_printf(a, "%llx", (unsigned long long)hash) : lasting_name_key(a, g);
}

static struct str
operators_key(struct arena *a, const struct group *g)
{
	struct str name = lasting_name_key(a, g);

	return arena_printf(a, "%llx %.*s", (unsigned long long)operators_hash(a, g, false),
			    FMT(name));
}

/* What a stage reads and writes is the same on a CPU and a GPU, where no operator is. */
static struct str
role_key(struct arena *a, const struct group *g)
{
	static const char *const marks[] = {"input_bytesRead", "sr_totalBytesRead",
					    "sw_bytesWritten", "output_bytesWritten", NULL};
	unsigned role = 0;

	EACH (s, g->series) {
		int mark = s->total && s->metric->m.source == SOURCE_TASK
				   ? str_index(s->metric->m.name, marks)
				   : -1;

		role |= mark < 0 ? 0 : 1U << mark;
	}
	return arena_printf(a, "%u", role);
}

static struct group_list
list_of(struct arena *a, struct group *const *groups, size_t n, bool outside_queries)
{
	struct group_list list = {0};

	for (size_t i = 0; i < n; i++)
		if (!outside_queries || !groups[i]->queries.n)
			PUSH(a, list, groups[i]);
	return list;
}

/* The stages of two paired queries, or of no query: by the surest key first. */
static void
match_stages(struct matcher *m, const struct pair *owners, bool outside_queries)
{
	struct group_list sides[SIDES];

	for (enum side side = BEFORE; side < SIDES; side++)
		sides[side] = list_of(&m->c->arena, owners->groups[side]->stages.at,
				      owners->groups[side]->stages.n, outside_queries);
	match(m, &m->c->stages, sides, nodes_key, true);
	match(m, &m->c->stages, sides, operators_key, true);
	if (!outside_queries)
		match(m, &m->c->stages, sides, role_key, true);
	match(m, &m->c->stages, sides, lasting_name_key, !outside_queries);
}

static int128
wall_change(const struct pair *p)
{
	int64_t before = p->groups[BEFORE]->wall_ms, after = p->groups[AFTER]->wall_ms;

	return before == NONE || after == NONE ? -1
	       : after > before                ? (int128)after - before
					       : (int128)before - after;
}

static int
by_wall_change(const void *left, const void *right)
{
	const struct pair *a = left, *b = right;
	int order = ORDER(wall_change(b), wall_change(a));

	return order ? order : ORDER(a->groups[AFTER]->number, b->groups[AFTER]->number);
}

static void
add_figures(struct comparison *c, struct pooler *pooler, struct pair *p)
{
	for (enum side side = BEFORE; side < SIDES; side++)
		p->figures[side] = figures_of(pooler, &c->arena, p->groups[side]);
}

static void
finish_list(struct matcher *m, struct pooler *pooler, struct pairs *list,
	    const struct groups *before, const struct groups *after)
{
	SORT(*list, by_wall_change);
	EACH (p, *list)
		add_figures(m->c, pooler, p);
	EACH (g, before->all)
		if (!is_taken(m, *g))
			take(m, list, *g, NULL);
	EACH (g, after->all)
		if (!is_taken(m, *g)) {
			take(m, list, NULL, *g);
			list->at[list->n - 1].figures[AFTER] = figures_of(pooler, &m->c->arena, *g);
		}
}

bool
compare_runs(struct comparison *c, const struct app *before, const struct app *after)
{
	struct matcher m = {.c = c};
	struct pooler pooler = {0};
	struct registry both = {0};

	*c = (struct comparison){.app.groups = {&before->whole, &after->whole}};
	if (!metrics_agree(&c->arena, &both, before) || !metrics_agree(&c->arena, &both, after))
		return false;

	struct group_list queries[] = {
		list_of(&c->arena, before->queries.all.at, before->queries.all.n, false),
		list_of(&c->arena, after->queries.all.at, after->queries.all.n, false)};
	match(&m, &c->queries, queries, name_key, false);
	match(&m, &c->queries, queries, lasting_name_key, false);
	match(&m, &c->queries, queries, stream_key, false);
	EACH (query, c->queries)
		match_stages(&m, query, false);
	match_stages(&m, &c->app, true);
	add_figures(c, &pooler, &c->app);
	finish_list(&m, &pooler, &c->queries, &before->queries, &after->queries);
	finish_list(&m, &pooler, &c->stages, &before->stages, &after->stages);
	pooler_free(&pooler);
	return true;
}
