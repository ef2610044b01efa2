#include "statdiff/keys.h"
#include "base/uuid.h"
#include "model/labels.h"
#include "model/series.h"

struct str
name_key(const struct keying *k, const struct group *g)
{
	return arena_printf(k->arena, "=%.*s", FMT(g->name));
}

/* A streaming batch's description holds a UUID that is new in each run, as Spark Connect's does. */
struct str
lasting_name_key(const struct keying *k, const struct group *g)
{
	return arena_printf(k->arena, "=%.*s", FMT(without_uuids(k->arena, g->name)));
}

/* A stream that restarts from its checkpoint keeps its id, and goes on to later batch numbers. */
struct str
stream_key(const struct keying *k, const struct group *g)
{
	const char *run = g->name.n ? memmem(g->name.p, g->name.n, "runId = ", 8) : NULL;

	return run ? arena_printf(k->arena, "=%.*s", FMT(str_span(g->name.p, run))) : S("");
}

/* The plan nodes that a stage ran, whatever their order; with `numbered`, their ids too. */
static uint64_t
operators_hash(struct arena *a, const struct group *stage, bool numbered)
{
	struct map seen = {0};
	uint64_t sum = 0;

	EACH_SERIES (s, stage) {
		const struct declaration *d = idmap_get(&stage->app->declared, s->id);
		uint64_t hash =
			d ? hash_str(d->as->node_name, numbered ? (uint64_t)d->as->node : 0) : 0;
		void **slot = map_at_id(a, &seen, (int64_t)hash);

		sum += *slot ? 0 : hash;
		*slot = a;
	}
	return sum;
}

struct str
nodes_key(const struct keying *k, const struct group *g)
{
	uint64_t hash = operators_hash(k->arena, g, true);

	return hash ? arena_printf(k->arena, "%llx", (unsigned long long)hash) : S("");
}

struct str
planless_key(const struct keying *k, const struct group *g)
{
	return operators_hash(k->arena, g, true) ? S("") : lasting_name_key(k, g);
}

struct str
operators_key(const struct keying *k, const struct group *g)
{
	struct str name = lasting_name_key(k, g);

	return arena_printf(k->arena, "%llx %.*s",
			    (unsigned long long)operators_hash(k->arena, g, false), FMT(name));
}

/* What a stage reads and writes is the same on a CPU and a GPU, where no operator is. */
struct str
role_key(const struct keying *k, const struct group *g)
{
	static const char *const marks[] = {"input_bytesRead", "sr_totalBytesRead",
					    "sw_bytesWritten", "output_bytesWritten", NULL};
	unsigned role = 0;

	EACH_SERIES (s, g) {
		int mark = s->metric->m.source == SOURCE_TASK && series_total(s)
				   ? str_index(s->metric->m.name, marks)
				   : -1;

		role |= mark < 0 ? 0 : 1U << mark;
	}
	return arena_printf(k->arena, "%u", role);
}

/* Words in any order, each once. */
struct bag {
	struct map seen;
	uint64_t sum;
};

static void
bag_add(struct arena *a, struct bag *b, struct str word, struct str table)
{
	uint64_t hash = hash_str(word, hash_str(short_table(table), 0));
	void **slot = map_at_id(a, &b->seen, (int64_t)hash);

	b->sum += *slot ? 0 : hash;
	*slot = b;
}

static struct str
bag_key(struct arena *a, const struct bag *b)
{
	return b->sum ? arena_printf(a, "%llx", (unsigned long long)b->sum) : S("");
}

/* Engines and runs differ in how they join, and in whether they sort for it. */
static struct str
lasting_word(struct operator_type type)
{
	return type.role == ROLE_JOIN ? S("join") : str_is(type.name, "Sort") ? S("") : type.name;
}

/* A plan with no table and no join could be any other. */
struct str
plan_key(const struct keying *k, const struct group *g)
{
	struct bag bag = {0};
	bool telling = false;

	EACH (node, g->nodes) {
		struct operator_type type = operator_type_of(k->operators, *node->name);

		if (node->extra)
			continue;
		telling |= type.role == ROLE_JOIN || node->table->n;
		if (type.role <= ROLE_MAIN && lasting_word(type).n)
			bag_add(k->arena, &bag, lasting_word(type), *node->table);
	}
	return telling ? bag_key(k->arena, &bag) : S("");
}

static struct str
steps_key(const struct keying *k, const struct group *stage, bool only_tables, bool with_table)
{
	struct work w = work_of(k->arena, k->operators, stage);
	struct bag bag = {0};
	bool has_table = false;

	EACH (step, w.steps) {
		has_table |= step_table(step).n > 0;
		if (only_tables ? step_table(step).n
				: step->type.role <= ROLE_MAIN && lasting_word(step->type).n)
			bag_add(k->arena, &bag, lasting_word(step->type), step_table(step));
	}
	return has_table == with_table ? bag_key(k->arena, &bag) : S("");
}

struct str
work_key(const struct keying *k, const struct group *g)
{
	return steps_key(k, g, false, true);
}

struct str
tables_key(const struct keying *k, const struct group *g)
{
	return steps_key(k, g, true, true);
}

struct str
types_key(const struct keying *k, const struct group *g)
{
	return steps_key(k, g, false, false);
}

struct str
types_and_role_key(const struct keying *k, const struct group *g)
{
	struct str types = types_key(k, g);

	return types.n ? arena_printf(k->arena, "%.*s %.*s", FMT(types), FMT(role_key(k, g)))
		       : types;
}
