#include "model/series.h"

/* A plan may declare a metric after its first updates, or in another part of the log. */
bool
resolve_types(struct model *m, struct app *app)
{
	struct buf why = {0};

	EACH (stage, app->stages.all) {
		EACH (it, (*stage)->states) {
			struct state *s = *it;
			struct metric metric = s->metric->m;
			bool untyped =
				s->id != NONE && (!metric.type.n || str_is(metric.type, "sql"));
			const struct declaration *d =
				untyped ? map_get_id(&app->declared, s->id) : NULL;

			if (!d || !d->type->n)
				continue;
			if (!metric.type.n && metric.unit == UNIT_COUNT)
				metric.unit = UNIT_UNKNOWN;
			metric_apply_type(&metric, *d->type);
			if (!(s->metric = registry_of_metric(&m->arena, &app->metrics, &metric,
							     &why))) {
				fault("%.*s: %s", FMT(app->name), buf_cstr(&why));
				buf_free(&why);
				return false;
			}
		}
	}
	return true;
}

static int
by_name(const void *left, const void *right)
{
	const struct metric *a = &(*(struct known_metric *const *)left)->m,
			    *b = &(*(struct known_metric *const *)right)->m;

	return metric_cmp(a, b);
}

void
rank_metrics(struct model *m)
{
	VEC(struct known_metric *) all = {0};

	EACH (app, m->apps)
		EACH (metric, (*app)->metrics.all)
			PUSH(&m->arena, all, *metric);
	SORT(all, by_name);
	for (size_t i = 1; i < all.n; i++)
		all.at[i]->rank = all.at[i - 1]->rank + (by_name(&all.at[i - 1], &all.at[i]) != 0);
}

/* The last keys only fix the order of merging, and with it the last bits of m2. */
static int
by_series(const void *left, const void *right)
{
	const struct state *a = *(struct state *const *)left, *b = *(struct state *const *)right;

	if (a->metric != b->metric)
		return ORDER(a->metric->rank, b->metric->rank);
	if (a->id != b->id)
		return ORDER(a->id, b->id);
	return a->attempt != b->attempt ? ORDER(a->attempt, b->attempt)
					: ORDER(a->stats.largest.task, b->stats.largest.task);
}

/* The series of the first of `n` sorted states, from its samples alone. */
static struct series
series_of(const struct group *stage, struct state *const *states, size_t n)
{
	struct series s = {.metric = states[0]->metric,
			   .stage = stage,
			   .states = states,
			   .id = states[0]->id,
			   .max = INT64_MIN};

	for (; s.count < n && states[s.count]->metric == s.metric && states[s.count]->id == s.id;
	     s.count++) {
		const struct state *state = states[s.count];

		s.total += state->stats.w.total;
		s.samples += state->stats.w.count;
		s.max = state->stats.w.count ? MAX(s.max, state->stats.max) : s.max;
	}
	s.has_total = s.samples > 0;
	return s;
}

static void
apply_completion(struct series *s)
{
	for (size_t i = 0; i < s->count; i++) {
		const struct state *state = s->states[i];

		if (state->has_completion && (!s->has_total || state->completion > s->total)) {
			s->total = state->completion;
			s->has_total = true;
		}
	}
}

/*
 * Maps each accumulator id to its stage. One that several stages or the driver add to maps to
 * the application instead: its completion values are running totals.
 */
static struct map
find_owners(struct arena *a, struct app *app)
{
	struct map owners = {0};

	EACH (stage, app->stages.all) {
		EACH (s, (*stage)->states) {
			if ((*s)->id == NONE)
				continue;

			void **owner = map_at_id(a, &owners, (*s)->id);
			*owner = !*owner || *owner == *stage ? (void *)*stage : app;
		}
	}
	EACH (query, app->queries.all)
		EACH (update, (*query)->driver_updates)
			*map_at_id(a, &owners, update->id) = app;
	return owners;
}

/* A stage's accumulators of one name are judged together. */
static void
mark_all_zero(struct group *stage)
{
	for (size_t first = 0, next; first < stage->series.n; first = next) {
		struct series *s = stage->series.at;
		int128 total = 0;
		int64_t max = INT64_MIN;

		for (next = first; next < stage->series.n && s[next].metric == s[first].metric;
		     next++) {
			total += s[next].total;
			max = MAX(max, s[next].max);
		}
		for (size_t i = first; i < next; i++)
			s[i].all_zero = metric_is_gpu(&s[i].metric->m) && !total &&
					(!max || max == INT64_MIN);
	}
}

/* A completion value covers the whole stage, so executors and hosts get samples only. */
static void
share_out(struct model *m, struct app *app, const struct series *whole)
{
	for (size_t i = 0; i < whole->count; i++) {
		struct str executor = *whole->states[i]->executor;

		if (!executor.n || !whole->states[i]->stats.w.count)
			continue;

		struct series part = series_of(whole->stage, whole->states + i, 1);
		struct group *places[] = {group_named(m, app, LEVEL_EXECUTOR, executor),
					  group_named(m, app, LEVEL_HOST, host_of(app, executor))};

		part.all_zero = whole->all_zero;
		for (size_t p = 0; p < COUNT(places); p++)
			PUSH(&m->arena, places[p]->series, part);
	}
}

static bool
no_state_is_repeated(const struct group *stage)
{
	for (size_t i = 1; i < stage->states.n; i++) {
		const struct state *a = stage->states.at[i - 1], *b = stage->states.at[i];

		if (a->metric == b->metric && a->id == b->id && a->attempt == b->attempt &&
		    stats_are_repeated(&a->stats, &b->stats)) {
			fault("%.*s: the state of '%.*s' in stage %.*s is given twice, and would be counted double; give each line once",
			      FMT(stage->app->name), BRIEF(a->metric->m.name), FMT(stage->id));
			return false;
		}
	}
	return true;
}

bool
publish_series(struct model *m, struct app *app)
{
	struct arena scratch = {0};
	struct map owners = find_owners(&scratch, app);
	bool sound = true;

	EACH (it, app->stages.all) {
		struct group *stage = *it;
		size_t distinct = 0;

		SORT(stage->states, by_series);
		sound = sound && no_state_is_repeated(stage);
		EACH (s, stage->states)
			distinct += s == stage->states.at || s[0]->metric != s[-1]->metric ||
				    s[0]->id != s[-1]->id;
		stage->series.at = NEW_ARRAY(&m->arena, struct series, distinct);
		for (size_t at = 0; at < stage->states.n;) {
			struct series s =
				series_of(stage, stage->states.at + at, stage->states.n - at);

			if (!app->filtered && s.metric->m.aggregation != AGGREGATE_MAX &&
			    map_get_id(&owners, s.id) == stage)
				apply_completion(&s);
			if (s.has_total)
				stage->series.at[stage->series.n++] = s;
			at += s.count;
		}
		mark_all_zero(stage);
	}
	arena_free(&scratch);
	return sound;
}

void
share_series(struct model *m, struct app *app)
{
	EACH (stage, app->stages.all)
		EACH (s, (*stage)->series)
			if (metric_is_named(&s->metric->m))
				share_out(m, app, s);
}
