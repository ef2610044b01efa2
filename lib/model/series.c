#include "model/series.h"

int128
series_total(const struct series *s)
{
	int128 total = 0;
	int64_t completion = INT64_MIN;
	bool has_samples = false;

	EACH_STATE (it, s)
		total += *it & (PACKED_NONZERO | PACKED_VARIES) ? packed_total(it) : 0;
	if (!s->completed)
		return total;
	EACH_STATE (it, s) {
		struct state state = series_state(s, it);

		has_samples |= state.stats.w.count != 0;
		completion = state.has_completion ? MAX(completion, state.completion) : completion;
	}
	return !has_samples || completion > total ? completion : total;
}

int64_t
series_max(const struct series *s)
{
	int64_t max = INT64_MIN;

	EACH_STATE (it, s) {
		struct state state = series_state(s, it);

		max = state.stats.w.count ? MAX(max, state.stats.max) : max;
	}
	return max;
}

struct series
series_of_state(struct packer *p, struct arena *a, const struct state *s)
{
	struct str packed = arena_str(a, state_pack(p, a, s));
	const unsigned char *first = (const unsigned char *)packed.p;

	return (struct series){s->metric, NULL, s->id, first, first + packed.n};
}

static void
append(struct model *m, struct group *stage, struct str packed)
{
	unsigned char *to = bytes_extend(&m->states_arena, &stage->states, packed.n);

	if (!to)
		die(EXIT_FAULT,
		    "%.*s: the states of stage %.*s take over 2 GB, which is the limit; merge them with stagestat first",
		    FMT(stage->app->name), FMT(stage->id));
	str_copy((char *)to, packed);
}

void
stage_add_state(struct model *m, struct group *stage, const struct state *s)
{
	append(m, stage, state_pack(&m->packer, &m->arena, s));
	stage->app->shared |= s->executor && s->executor->n;
	if (s->id == NONE)
		return;

	void **owner = idmap_at(&m->owners_arena, &stage->app->owners, s->id);
	*owner = !*owner || *owner == stage ? (void *)stage : stage->app;
}

/* The type that a plan declares for a series that has none; or else empty. */
static struct str
late_type(const struct series *s)
{
	struct str type = s->metric->m.type;
	const struct declaration *d = s->id != NONE && (!type.n || str_is(type, "sql"))
					      ? idmap_get(&s->stage->app->declared, s->id)
					      : NULL;

	return d ? d->as->type : S("");
}

static bool
pack_again_with_types(struct model *m, struct group *stage)
{
	struct group old = {.app = stage->app, .states = stage->states};
	unsigned char room[MOST_HEAD_BYTES];
	struct buf why = {0};

	stage->states.n = stage->states.cap = 0;
	EACH_SERIES (s, &old) {
		const struct known_metric *known = s->metric;
		struct metric metric = known->m;

		if (late_type(s).n) {
			if (!metric.type.n && metric.unit == UNIT_COUNT)
				metric.unit = UNIT_UNKNOWN;
			metric_apply_type(&metric, late_type(s));
			known = registry_of_metric(&m->arena, &stage->app->metrics, &metric, &why);
		}
		if (!known) {
			fault("%.*s: %s", FMT(stage->app->name), buf_cstr(&why));
			buf_free(&why);
			return false;
		}

		struct packed_head head = packed_head(s->first);
		head.metric = known->number;
		append(m, stage, head_pack(room, *s->first, head));
		append(m, stage, str_span((const char *)head.body, (const char *)head.end));
	}
	return true;
}

static bool
lacks_a_type(const struct group *stage)
{
	EACH_SERIES (s, stage)
		if (late_type(s).n)
			return true;
	return false;
}

/* A plan may declare a metric after its first updates, or in another part of the log. */
void
find_late_types(struct app *app)
{
	EACH (stage, app->stages.all)
		app->has_late_types = app->has_late_types || lacks_a_type(*stage);
}

bool
resolve_types(struct model *m, struct app *app)
{
	EACH (stage, app->stages.all)
		if (app->has_late_types && lacks_a_type(*stage) &&
		    !pack_again_with_types(m, *stage))
			return false;
	return true;
}

static int
by_metric(const void *left, const void *right)
{
	const struct metric *a = &(*(struct known_metric *const *)left)->m,
			    *b = &(*(struct known_metric *const *)right)->m;

	return metric_cmp(a, b);
}

void
rank_metrics(struct model *m)
{
	VEC(struct known_metric *) sorted = {0};
	struct arena scratch = {0};

	EACH (k, m->glossary.all)
		PUSH(&scratch, sorted, *k);
	SORT(sorted, by_metric);
	for (size_t i = 1; i < sorted.n; i++)
		sorted.at[i]->rank = sorted.at[i - 1]->rank +
				     (sorted.at[i]->identity != sorted.at[i - 1]->identity);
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

	struct state x = series_state(a, a->first), y = series_state(b, b->first);
	return x.attempt != y.attempt ? ORDER(x.attempt, y.attempt)
				      : ORDER(x.stats.largest.task, y.stats.largest.task);
}

struct sorter {
	struct arena arena;
	VEC(struct series) states;
	struct buf published;
};

static void
sort_states(struct sorter *s, const struct group *stage)
{
	s->states.n = 0;
	EACH_SERIES (state, stage)
		PUSH(&s->arena, s->states, *state);
	SORT(s->states, by_series);
}

static bool
is_repeated(const struct series *earlier, const struct series *s)
{
	struct state a = series_state(earlier, earlier->first), b = series_state(s, s->first);

	if (a.attempt != b.attempt || !stats_are_repeated(&a.stats, &b.stats))
		return false;
	fault("%.*s: the state of '%.*s' in stage %.*s is given twice, and would be counted double; give each line once",
	      FMT(s->stage->app->name), BRIEF(s->metric->m.name), FMT(s->stage->id));
	return true;
}

/* Joins the sorted states from `*at` on that are one series, and keeps it if it has a value. */
static bool
publish_one(struct sorter *sorter, size_t *at)
{
	const struct series *first = &sorter->states.at[*at];
	const struct app *app = first->stage->app;
	size_t start = sorter->published.n;
	unsigned flags = 0;

	for (const struct series *s, *earlier = NULL;
	     *at < sorter->states.n && (s = &sorter->states.at[*at])->metric == first->metric &&
	     s->id == first->id;
	     earlier = s, ++*at) {
		size_t mark = sorter->published.n + 1;

		if (earlier && is_repeated(earlier, s))
			return false;
		buf_add(&sorter->published, str_span((const char *)s->first, (const char *)s->end));
		sorter->published.p[mark] = earlier ? MARK_CONTINUES : 0;
		flags |= *s->first;
	}
	if (flags & PACKED_COMPLETION && !app->filtered &&
	    first->metric->m.aggregation != AGGREGATE_MAX &&
	    idmap_get(&app->owners, first->id) == first->stage)
		sorter->published.p[start + 1] = MARK_COMPLETED;
	else if (!(flags & PACKED_SAMPLES))
		sorter->published.n = start;
	return true;
}

/* A stage's accumulators of one name are judged together. */
static void
mark_all_zero(struct group *stage)
{
	for (struct series s = series_at(stage, stage->states.at); s.metric;) {
		struct series name = s;
		bool of_gpu = metric_is_gpu(&s.metric->m);
		int64_t max = INT64_MIN;
		int128 total = 0;

		for (; s.metric == name.metric; s = series_at(stage, s.end)) {
			int64_t own = of_gpu ? series_max(&s) : 0;

			total += of_gpu ? series_total(&s) : 0;
			max = MAX(max, own);
			name.end = s.end;
		}
		if (of_gpu && !total && (!max || max == INT64_MIN))
			EACH_STATE (it, &name)
				stage->states.at[it + 1 - stage->states.at] |= MARK_ALL_ZERO;
	}
}

bool
publish_series(struct app *app)
{
	struct sorter s = {0};
	bool sound = true, has_gpu = false;

	EACH (k, app->metrics.all)
		has_gpu |= metric_is_gpu(&(*k)->m);
	EACH (it, app->stages.all) {
		struct group *stage = *it;

		sort_states(&s, stage);
		s.published.n = 0;
		for (size_t at = 0; sound && at < s.states.n;)
			sound = publish_one(&s, &at);
		if ((stage->states.n = (uint32_t)s.published.n))
			memcpy(stage->states.at, s.published.p, s.published.n);
		if (has_gpu)
			mark_all_zero(stage);
	}
	buf_free(&s.published);
	arena_free(&s.arena);
	return sound;
}
