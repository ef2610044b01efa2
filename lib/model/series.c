#include "model/series.h"

/* A plan may declare a metric after its first updates, or in another part of the log. */
bool
resolve_types(struct model *m, struct app *app)
{
	struct buf why = {0};

	EACH (stage, app->stages.all) {
		EACH (s, (*stage)->series) {
			struct str type = s->metric->m.type;
			bool untyped = s->id != NONE && (!type.n || str_is(type, "sql"));
			const struct declaration *d =
				untyped ? idmap_get(&app->declared, s->id) : NULL;

			if (!d || !d->names->type.n)
				continue;

			struct metric metric = s->metric->m;
			if (!metric.type.n && metric.unit == UNIT_COUNT)
				metric.unit = UNIT_UNKNOWN;
			metric_apply_type(&metric, d->names->type);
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
by_metric(const void *left, const void *right)
{
	const struct metric *a = &(*(struct known_metric *const *)left)->m,
			    *b = &(*(struct known_metric *const *)right)->m;

	return metric_cmp(a, b);
}

/* Most applications of a fleet have the same metrics, so each name is sorted once. */
void
rank_metrics(struct model *m)
{
	VEC(struct known_metric *) distinct = {0};
	struct arena scratch = {0};
	struct map by_name = {0};

	EACH (app, m->apps) {
		EACH (k, (*app)->metrics.all) {
			void **first = m->apps.n > 1 ? map_at_borrowed(&scratch, &by_name,
								       metric_identity(*k))
						     : &(void *){NULL};

			if (!*first)
				PUSH(&scratch, distinct, *first = *k);
		}
	}
	SORT(distinct, by_metric);
	for (size_t i = 0; i < distinct.n; i++)
		distinct.at[i]->rank = i;
	for (size_t i = 1; i < m->apps.n; i++)
		EACH (k, m->apps.at[i]->metrics.all)
			(*k)->rank = ((struct known_metric *)map_get(&by_name, metric_identity(*k)))
					     ->rank;
	arena_free(&scratch);
}

/* The last keys only fix the order of merging, and with it the last bits of m2. */
static int
by_series(const void *left, const void *right)
{
	const struct series *a = left, *b = right;

	if (a->metric != b->metric)
		return ORDER(a->metric->rank, b->metric->rank);
	if (a->id != b->id)
		return ORDER(a->id, b->id);

	struct state x = series_state(a, 0), y = series_state(b, 0);
	return x.attempt != y.attempt ? ORDER(x.attempt, y.attempt)
				      : ORDER(x.stats.largest.task, y.stats.largest.task);
}

/* Most stages have their states in the order of the stage before, so its sorting is tried first. */
struct sorter {
	struct arena arena;
	VEC(struct series) copy;
	VEC(const struct series *) order; /* into the copy */
};

static int
by_series_at(const void *a, const void *b)
{
	return by_series(*(const struct series *const *)a, *(const struct series *const *)b);
}

static void
sort_states(struct sorter *s, struct group *stage)
{
	size_t n = stage->series.n;
	bool sorted = s->order.n == n;

	if (n > s->copy.cap) {
		s->copy.at = NEW_ARRAY(&s->arena, struct series, s->copy.cap = 2 * n);
		s->order.at = NEW_ARRAY(&s->arena, const struct series *, 2 * n);
	}
	for (size_t i = 0; i < n; i++)
		s->copy.at[i] = stage->series.at[i];
	for (size_t i = 1; i < n && sorted; i++)
		sorted = by_series(s->order.at[i - 1], s->order.at[i]) < 0;
	if (!sorted) {
		for (s->order.n = 0; s->order.n < n; s->order.n++)
			s->order.at[s->order.n] = &s->copy.at[s->order.n];
		SORT(s->order, by_series_at);
	}
	for (size_t i = 0; i < n; i++)
		stage->series.at[i] = *s->order.at[i];
}

/* The series of the first of `n` sorted states, from its samples alone. */
static struct series
join_states(const struct series *states, size_t n)
{
	struct series s = states[0];

	for (; s.count < n && states[s.count].metric == s.metric && states[s.count].id == s.id;
	     s.count++) {
		s.total += states[s.count].total;
		s.has_samples |= states[s.count].has_samples;
		s.has_completion |= states[s.count].has_completion;
		s.parts = states;
	}
	return s;
}

static void
apply_completion(struct series *s)
{
	bool has_total = s->has_samples;

	for (size_t i = 0; i < s->count; i++) {
		struct state state = series_state(s, i);

		if (state.has_completion && (!has_total || state.completion > s->total)) {
			s->total = state.completion;
			has_total = true;
		}
	}
}

int64_t
series_max(const struct series *s)
{
	int64_t max = INT64_MIN;

	for (size_t i = 0; i < s->count; i++)
		if (series_part(s, i)->has_samples) {
			struct state state = series_state(s, i);

			max = MAX(max, state.stats.max);
		}
	return max;
}

/* A stage's accumulators of one name are judged together. */
static void
mark_all_zero(struct group *stage)
{
	struct series *s = stage->series.at;

	for (size_t first = 0, next = 1; first < stage->series.n; first = next++) {
		int128 total = 0;

		if (!metric_is_gpu(&s[first].metric->m))
			continue;

		int64_t max = INT64_MIN;
		for (next = first; next < stage->series.n && s[next].metric == s[first].metric;
		     next++) {
			int64_t own = series_max(&s[next]);

			total += s[next].total;
			max = MAX(max, own);
		}
		for (size_t i = first; i < next; i++)
			s[i].all_zero = !total && (!max || max == INT64_MIN);
	}
}

static bool
no_state_is_repeated(const struct series *s)
{
	for (size_t i = 1; i < s->count; i++) {
		struct state a = series_state(s, i - 1), b = series_state(s, i);

		if (a.attempt == b.attempt && stats_are_repeated(&a.stats, &b.stats)) {
			fault("%.*s: the state of '%.*s' in stage %.*s is given twice, and would be counted double; give each line once",
			      FMT(s->stage->app->name), BRIEF(s->metric->m.name),
			      FMT(s->stage->id));
			return false;
		}
	}
	return true;
}

/* Where each series has one state, as is usual, it stays where that is. */
static bool
publish_stage(struct model *m, struct group *stage)
{
	const struct series *states = stage->series.at;
	size_t count = stage->series.n, distinct = 0;

	for (size_t i = 0; i < count; i++)
		distinct += !i || states[i].metric != states[i - 1].metric ||
			    states[i].id != states[i - 1].id;
	if (distinct < count)
		stage->series.at = NEW_ARRAY(&m->series_arena, struct series, distinct);
	stage->series.n = 0;
	for (size_t at = 0; at < count;) {
		struct series s = join_states(states + at, count - at);
		bool completed = s.has_completion && !stage->app->filtered &&
				 s.metric->m.aggregation != AGGREGATE_MAX &&
				 idmap_get(&stage->app->owners, s.id) == stage;

		if (!no_state_is_repeated(&s))
			return false;
		if (completed)
			apply_completion(&s);
		if (completed || s.has_samples)
			stage->series.at[stage->series.n++] = s;
		at += s.count;
	}
	mark_all_zero(stage);
	return true;
}

bool
publish_series(struct model *m, struct app *app)
{
	struct sorter sorter = {0};
	bool sound = true;

	EACH (stage, app->stages.all) {
		sort_states(&sorter, *stage);
		sound = sound && publish_stage(m, *stage);
	}
	arena_free(&sorter.arena);
	return sound;
}
