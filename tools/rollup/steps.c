#include "rollup/steps.h"
#include "model/labels.h"
#include "rollup/volumes.h"

/* A step, with what is known of its whole node. Only a node's first step has that. */
struct visit {
	const struct group *query, *stage;
	const struct work *work;
	const struct step *step;
	struct volume whole;
};

struct tour {
	struct works *works;
	void (*visit)(void *context, const struct visit *v);
	void *context;
	struct choice choice;
	struct arena scratch;
};

static struct volume
take_volume(struct volume *volumes, const struct step *step)
{
	struct volume v = volumes && step->node ? volumes[step->node->id] : no_volume();

	if (volumes && step->node)
		volumes[step->node->id] = no_volume();
	/* A state of an earlier release lacks reused exchanges, so a join may seem to have one
	 * side. */
	if (step->type.role != ROLE_JOIN || v.children < 2)
		v.rows_in = NONE;
	return v;
}

static int64_t
rows_of(const struct visit *v)
{
	return v->whole.driver_counts_rows ? v->whole.of[VOLUME_ROWS] : v->step->rows;
}

static void
visit_stage(struct tour *t, const struct group *stage, struct volume *volumes)
{
	struct work w = work_in(t->works, &t->scratch, stage);
	struct step rest = {.name = S("unattributed"),
			    .type = {S("unattributed"), ROLE_OTHER},
			    .accumulator = NONE,
			    .own_ms = w.rest_ms,
			    .wait_ms = NONE,
			    .rows = NONE};

	rest.fused.at = w.untimed.at;
	rest.fused.n = w.untimed.n;
	EACH (step, w.steps)
		t->visit(t->context,
			 &(struct visit){w.query, stage, &w, step, take_volume(volumes, step)});
	if (w.task_ms)
		t->visit(t->context, &(struct visit){w.query, stage, &w, &rest, no_volume()});
}

static void
visit_query(struct tour *t, const struct group *query)
{
	struct volume *volumes = volumes_of(&t->scratch, t->works->catalog, query);

	EACH (stage, query->stages)
		if ((*stage)->queries.at[0] == query && is_in_choice(t->choice, *stage))
			visit_stage(t, *stage, volumes);
	EACH (node, query->nodes) {
		struct step step = {
			node,           *node->name,     S(""),       .accumulator = NONE,
			.own_ms = NONE, .wait_ms = NONE, .rows = NONE};

		if (t->choice.stage || (volumes[node->id].of[VOLUME_BYTES] == NONE &&
					volumes[node->id].of[VOLUME_FILES] == NONE))
			continue;
		step.type = operator_type_of(t->works->catalog, step.name);
		t->visit(t->context,
			 &(struct visit){query, NULL, NULL, &step, take_volume(volumes, &step)});
	}
}

static void
tour(struct tour t, const struct app *app)
{
	EACH (query, app->queries.all) {
		if (is_in_choice(t.choice, *query))
			visit_query(&t, *query);
		if (arena_is_worth_freeing(&t.scratch))
			arena_free(&t.scratch);
	}
	EACH (stage, app->stages.all)
		if (!(*stage)->queries.n && is_in_choice(t.choice, *stage))
			visit_stage(&t, *stage, NULL);
	arena_free(&t.scratch);
}

/* Each name once, and the weightiest roles first. */
static void
out_fused(struct out *o, const struct step *step)
{
	struct arena arena = {0};
	struct map listed = {0};
	const char *comma = "";

	out_blank(o, 1);
	for (enum operator_role role = 0; step->own_ms > 0 && role <= ROLE_MINOR; role++) {
		EACH (s, step->fused) {
			struct str word = step_word((*s)->type, (*s)->name);

			if ((*s)->type.role != role || map_get(&listed, word))
				continue;
			*map_at(&arena, &listed, word) = o;
			buf_printf(&o->text, "%s%.*s", comma, FMT(word));
			comma = ",";
		}
	}
	arena_free(&arena);
}

static void
write_step(void *context, const struct visit *v)
{
	struct out *o = context;
	const struct step *s = v->step;

	if (s->own_ms <= 0 && s->type.role > ROLE_MINOR && s->type.role != ROLE_BROADCAST &&
	    !s->unknown_timers.n)
		return;
	out_begin(o, KIND_OPERATOR, (v->stage ? v->stage : v->query)->app->name);
	out_int(o, v->query ? v->query->number : NONE);
	out_int(o, v->stage ? v->stage->number : NONE);
	out_int(o, s->node ? s->node->id : NONE);
	out_text(o, s->name);
	out_text(o, s->type.name);
	out_word(o, role_names[s->type.role]);
	out_text(o, step_table(s));
	out_int(o, s->own_ms);
	out_int(o, s->wait_ms);
	out_text(o, s->timer);
	out_int(o, s->accumulator);
	out_fused(o, s);
	out_int(o, v->work ? v->work->scaled : NONE);
	out_blank(o, 1);
	EACH (name, s->unknown_timers)
		buf_printf(&o->text, "%s%.*s", name > s->unknown_timers.at ? ";" : "", FMT(*name));
	out_int(o, rows_of(v));
	out_int(o, v->whole.rows_in);
	out_int(o, v->whole.of[VOLUME_BYTES]);
	out_int(o, v->whole.of[VOLUME_FILES]);
	out_int(o, v->whole.of[VOLUME_BUILDING]);
	out_end(o);
}

void
write_steps(struct out *o, struct works *works, const struct app *app, struct choice choice)
{
	tour((struct tour){works, write_step, o, choice}, app);
}

enum { SUM_ROWS, SUM_BYTES, SUM_FILES, SUM_MS, SUMS };

struct table_use {
	struct str name;
	enum operator_role role;
	int64_t operators;
	int128 sums[SUMS];
	VEC(int64_t) queries;
};

struct table_uses {
	struct arena arena;
	struct map by_name[2], nodes;
	VEC(struct table_use *) all;
};

static void
add_use(void *context, const struct visit *v)
{
	struct table_uses *uses = context;
	const struct step *s = v->step;
	int64_t amounts[SUMS] = {rows_of(v), v->whole.of[VOLUME_BYTES], v->whole.of[VOLUME_FILES],
				 s->own_ms};

	if (s->type.role > ROLE_WRITE || !v->query)
		return;

	void **slot = map_at(&uses->arena, &uses->by_name[s->type.role], step_table(s));
	void **seen = map_at_id(&uses->arena, &uses->nodes,
				s->node ? (intptr_t)s->node : -s->accumulator);
	if (!*slot) {
		*slot = NEW(&uses->arena, struct table_use);
		*(struct table_use *)*slot = (struct table_use){
			step_table(s), s->type.role, 0, {NONE, NONE, NONE, NONE}};
		PUSH(&uses->arena, uses->all, *slot);
	}

	struct table_use *use = *slot;
	use->operators += !*seen;
	*seen = use;
	for (size_t i = 0; i < SUMS; i++)
		if (amounts[i] != NONE)
			use->sums[i] = MAX(use->sums[i], 0) + amounts[i];
	if (!use->queries.n || use->queries.at[use->queries.n - 1] != v->query->number)
		PUSH(&uses->arena, use->queries, v->query->number);
}

static int
by_cost(const void *left, const void *right)
{
	const struct table_use *a = *(struct table_use *const *)left,
			       *b = *(struct table_use *const *)right;
	int order = ORDER(b->sums[SUM_MS], a->sums[SUM_MS]);

	order = order ? order : str_cmp(a->name, b->name);
	return order ? order : ORDER(a->role, b->role);
}

void
write_table_uses(struct out *o, struct works *works, const struct app *app, struct choice choice)
{
	struct table_uses uses = {0};

	tour((struct tour){works, add_use, &uses, choice}, app);
	SORT(uses.all, by_cost);
	EACH (it, uses.all) {
		const struct table_use *use = *it;

		out_begin(o, KIND_TABLE, app->name);
		out_text(o, use->name);
		out_word(o, use->role == ROLE_SCAN ? "read" : "write");
		out_int(o, use->operators);
		for (size_t i = 0; i < SUMS; i++)
			out_fixed_if(o, use->sums[i] != NONE, use->sums[i], 0);
		out_blank(o, 1);
		EACH (id, use->queries)
			buf_printf(&o->text, "%s%lld", id > use->queries.at ? "," : "",
				   (long long)*id);
		out_end(o);
	}
	arena_free(&uses.arena);
}
