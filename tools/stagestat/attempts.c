#include "stagestat/attempts.h"
#include "stagestat/saving.h"

/*
 * Below this many states, each is written once, at the end. Above it, completed stages are let
 * go; a task that ends later starts a second state, which merges like any other.
 */
enum { MOST_STATES_KEPT = 2048 };
/* From one application to the next. */
enum { MOST_METRICS_KEPT = 4096 };

static struct live_app *
app_named(struct attempts *t, struct str name)
{
	void **slot = map_at(&t->arena, &t->apps, name);

	if (!*slot) {
		*(struct live_app *)(*slot = NEW(&t->arena, struct live_app)) =
			(struct live_app){arena_str(&t->arena, name), {&t->glossary}};
	}
	return *slot;
}

struct attempt *
attempts_get(struct attempts *t, struct str app_name, int64_t stage, int64_t id)
{
	if (t->last && t->last->stage == stage && t->last->id == id &&
	    str_eq(t->last->app->name, app_name))
		return t->last;

	struct live_app *app = app_named(t, app_name);
	int64_t key[] = {stage, id};
	void **slot = map_at(&t->arena, &app->attempts, (struct str){(char *)key, sizeof(key)});
	struct attempt *a = *slot;

	if (!a) {
		a = *slot = NEW(&t->arena, struct attempt);
		*a = (struct attempt){.app = app, .stage = stage, .id = id};
		PUSH(&t->arena, t->all, a);
	}
	return t->last = a;
}

struct scope *
attempt_scope(struct attempt *a, const struct str *executor)
{
	void **slot = map_at_id(&a->arena, &a->scopes, (intptr_t)executor);
	struct scope *s = *slot;

	if (!s) {
		s = *slot = NEW(&a->arena, struct scope);
		s->attempt = a;
		s->executor = executor;
		PUSH(&a->arena, a->all_scopes, s);
	}
	return s;
}

struct live_state *
scope_state(struct attempts *t, struct scope *s, const struct known_metric *metric, int64_t id)
{
	struct attempt *a = s->attempt;
	void **first = id == NONE ? idmap_at(&a->arena, &s->by_metric, (int64_t)metric->number)
				  : map_at_id(&a->arena, &s->by_id, id);
	struct live_state *state = *first;

	while (state && state->saved.metric != metric)
		state = state->same_id;
	if (state)
		return state;
	state = NEW(&a->arena, struct live_state);
	state->saved = (struct state){
		.metric = metric, .executor = s->executor, .attempt = a->id, .id = id};
	state->same_id = *first;
	*first = state;
	PUSH(&a->arena, a->states, state);
	t->states++;
	return state;
}

void
scope_make_pools(struct attempts *t, struct scope *s, uint64_t metrics)
{
	EACH_METRIC (metric, metrics & ~s->pooled)
		s->task_pools[metric] =
			&scope_state(t, s, s->attempt->app->task_metrics[metric], NONE)->pool;
	s->pooled |= metrics;
}

void
attempt_add_tally(struct attempt *a, const struct tally *more)
{
	intptr_t key[] = {(intptr_t)more->executor,  (intptr_t)more->host, (intptr_t)more->reason,
			  (intptr_t)more->exception, more->outcome,        more->speculative};
	void **slot = map_at(&a->arena, &a->tallies_by_key, (struct str){(char *)key, sizeof(key)});
	struct tally *t = *slot;

	if (!t) {
		t = *slot = NEW(&a->arena, struct tally);
		*t = *more;
		t->attempt = a->id;
		if (more->detail)
			*(t->detail = NEW(&a->arena, struct tally_detail)) = *more->detail;
		PUSH(&a->arena, a->tallies, t);
		return;
	}
	t->count += more->count;
	t->duration_ms += more->duration_ms;
	if (t->detail && more->detail)
		tally_detail_add(t->detail, more->detail);
	else
		t->detail = NULL;
}

struct slowest *
attempt_slowest(struct attempt *a)
{
	return a->slowest = a->slowest ? a->slowest : NEW(&a->arena, struct slowest);
}

static void
write_attempt(struct attempt *a, struct out *o, enum covers covers)
{
	static struct run runs[SKETCH_MOST_RUNS];
	struct out head = {.in_memory = true, .no_headers = true};

	state_write_head(&head, KIND_STATE, a->app->name, covers, a->stage, a->id);
	a->counts.slowest += a->slowest ? (int64_t)a->slowest->n : 0;
	task_counts_write(o, a->app->name, covers, a->stage, a->id, &a->counts);
	busy_write(o, a->app->name, covers, a->stage, a->id, &a->busy);
	if (a->slowest)
		slowest_write(o, a->app->name, covers, a->stage, a->id, a->slowest);
	EACH (tally, a->tallies)
		tally_write(o, a->app->name, covers, a->stage, *tally);
	EACH (it, a->states) {
		struct live_state *state = *it;

		state->saved.records = state->records;
		state->saved.stats = *pool_finish(&state->pool, &a->arena, runs);
		state_write(o, buf_str(&head.text), &state->saved);
	}
	out_free(&head);
}

static void
let_go(struct attempts *t, struct attempt *a, struct out *o, enum covers covers)
{
	EACH (s, a->all_scopes)
		zeros_settle(&(*s)->zeros, (*s)->task_pools, &a->arena);
	if (o)
		write_attempt(a, o, covers);
	t->states -= a->states.n;
	arena_free(&a->arena);
	*a = (struct attempt){.app = a->app, .stage = a->stage, .id = a->id};
}

void
attempts_finish(struct attempts *t, struct attempt *a, struct out *o, enum covers covers)
{
	PUSH(&t->arena, t->finished, a);
	if (t->states <= MOST_STATES_KEPT && !t->letting_go)
		return;
	t->letting_go = true;
	EACH (it, t->finished)
		let_go(t, *it, o, covers);
	t->finished.n = 0;
}

void
attempts_write_all(struct attempts *t, struct out *o, enum covers covers)
{
	EACH (a, t->all)
		let_go(t, *a, o, covers);
	arena_free(&t->arena);
	*t = (struct attempts){.glossary = t->glossary};
	if (t->glossary.all.n > MOST_METRICS_KEPT) {
		arena_free(&t->glossary.arena);
		t->glossary = (struct glossary){0};
	}
}
