#include "statdiff/sets.h"
#include "base/diag.h"
#include "model/labels.h"
#include "statdiff/changes.h"
#include "statdiff/rank_test.h"
#include <math.h>

/* The chance that any one of a family of tests shows a change where there is none. */
#define ALPHA 0.05

/* Each family is tested together. What the gate goes by is one; the rest are told apart only to be
 * read. */
enum family_of_tests { OF_THE_GATE, OF_THE_RUN, OF_QUERIES, OF_OPERATORS, FAMILIES };

struct values {
	double *at;
	size_t n, cap;
};

/* One run's value, which may count in no median. */
struct measurement {
	const struct app *run;
	enum side side;
	double value;
	bool left_out;
};

/* One number, in each run that has it. */
struct contrast {
	const struct group *place; /* NULL for an operator */
	struct str name;
	struct rule rule; /* its metric and statistic; its text is NULL unless the gate has it */
	enum family_of_tests family;
	struct values sides[SIDES];
	VEC(struct measurement) runs; /* not of a query or an operator */
	double p;
	bool shown; /* beyond the noise */
};

/* The application, a query or a stream, in all the runs. */
struct track {
	const struct group *first[SIDES];
	size_t runs[SIDES], failed[SIDES];
	VEC(struct contrast *) contrasts;
};

struct sets {
	struct comparison *c;
	const struct gate *gate;
	struct arena *arena;
	struct map tracks_by_group, operators;
	VEC(struct track *) tracks;
	VEC(struct contrast *) all;
	size_t runs[SIDES], sound_runs[SIDES], usual_failures;
	bool by_batch;
};

static struct contrast *
add_contrast(struct sets *s, const struct group *place, struct rule rule,
	     enum family_of_tests family)
{
	struct contrast *c = NEW(s->arena, struct contrast);

	*c = (struct contrast){place, place ? place->name : S(""), rule, family};
	PUSH(s->arena, s->all, c);
	return c;
}

static struct rule
plain_rule(const char *name, enum unit unit)
{
	return (struct rule){.metric = {str_of(name), .unit = unit}, .statistic = STATISTIC_SUM};
}

static struct track *
track_of(struct sets *s, const struct group *g)
{
	static const struct {
		const char *name;
		enum unit unit;
	} usual[] = {{"wallTime", UNIT_MS},
		     {"duration", UNIT_MS},
		     {"input_recordsRead", UNIT_COUNT},
		     {"input_bytesRead", UNIT_BYTES}};
	struct track **t = (struct track **)map_at_id(s->arena, &s->tracks_by_group, (intptr_t)g);
	bool gated = g->level == LEVEL_APP
			     ? !s->gate->by_query && !s->by_batch
			     : s->gate->by_query || (g->level == LEVEL_STREAM && s->by_batch),
	     has_wall_time = false;

	if (*t)
		return *t;
	PUSH(s->arena, s->tracks, *t = NEW(s->arena, struct track));
	for (size_t i = 0; gated && i < s->gate->rules.n; i++) {
		PUSH(s->arena, (*t)->contrasts,
		     add_contrast(s, g, s->gate->rules.at[i], OF_THE_GATE));
		has_wall_time |= str_is(s->gate->rules.at[i].metric.name, usual[0].name);
	}
	for (size_t i = has_wall_time; i < (g->level == LEVEL_SQL ? 1 : COUNT(usual)); i++)
		PUSH(s->arena, (*t)->contrasts,
		     add_contrast(s, g, plain_rule(usual[i].name, usual[i].unit),
				  g->level == LEVEL_SQL ? OF_QUERIES : OF_THE_RUN));
	return *t;
}

static void
take_group(struct sets *s, struct track *t, const struct group *g, enum side side)
{
	struct arena scratch = {0};
	struct figures figures = {0};
	bool failed = g->level == LEVEL_APP ? failures_outside_queries(g) : has_failed(g);
	/* What died early is not fast. */
	bool spoiled = g->level == LEVEL_APP ? failures_of(g->app) > s->usual_failures
					     : failed && g->level == LEVEL_SQL;

	t->first[side] = t->first[side] ? t->first[side] : g;
	t->runs[side]++;
	t->failed[side] += failed;
	EACH (it, t->contrasts) {
		bool is_wall_time = str_is((*it)->rule.metric.name, "wallTime");

		if (!is_wall_time && !figures.at)
			figures = figures_of(&s->c->pooler, &scratch, g);
		if (is_wall_time && wall_time(g) == NONE)
			continue;

		double value = to_double(value_of(&(*it)->rule, g, figures));
		if (!spoiled)
			PUSH(s->arena, (*it)->sides[side], value);
		if (g->level != LEVEL_SQL && (*it)->rule.statistic == STATISTIC_SUM)
			PUSH(s->arena, (*it)->runs,
			     ((struct measurement){g->app, side, value, spoiled}));
	}
	arena_free(&scratch);
}

static struct str
name_of_step(struct arena *a, const struct step *step)
{
	struct str table = short_table(step_table(step)),
		   name = step->is_pipeline && step->fused.n
				  ? S("")
				  : arena_printf(a, "%.*s%s%.*s", FMT(step->type.name),
						 table.n ? " " : "", FMT(table));

	for (size_t i = 0; i < MIN(step->fused.n, 4); i++)
		if (!str_has(name, arena_str(a, step->fused.at[i]->type.name).p))
			name = arena_printf(a, "%.*s%s%.*s", FMT(name), name.n ? " + " : "",
					    FMT(step->fused.at[i]->type.name));
	return name;
}

/* An operator that a run lacks took no time in it. */
static void
take_operators(struct sets *s, const struct app *app, enum side side)
{
	EACH (stage, app->stages.all) {
		struct arena scratch = {0};
		struct work w = work_of(&scratch, s->c->operators, *stage);

		EACH (step, w.steps) {
			struct str name = step->own_ms > 0 && step->name.n
						  ? name_of_step(&scratch, step)
						  : S("");
			struct contrast **c =
				name.n ? (struct contrast **)map_at(s->arena, &s->operators, name)
				       : NULL;

			if (c && !*c) {
				*c = add_contrast(s, NULL, plain_rule("ownTime", UNIT_MS),
						  OF_OPERATORS);
				(*c)->name = arena_str(s->arena, name);
			}
			while (c && (*c)->sides[side].n <= s->sound_runs[side])
				PUSH(s->arena, (*c)->sides[side], 0);
			if (c)
				(*c)->sides[side].at[s->sound_runs[side]] += (double)step->own_ms;
		}
		arena_free(&scratch);
	}
}

/* Each run is paired with the soundest run before. What that lacks is looked for in the soundest
 * after. */
static void
take_run(struct sets *s, const struct app *app, enum side side)
{
	struct map taken = {0};
	struct arena scratch = {0};

	take_group(s, track_of(s, s->c->app.groups[BEFORE]), &app->whole, side);
	for (enum side known = BEFORE; known < SIDES; known++) {
		struct comparison with = {s->c->operators};

		if (pair_queries(&with, s->c->app.groups[known]->app, app)) {
			for (size_t i = 0; i < with.queries.n + with.streams.n; i++) {
				const struct pair *p =
					i < with.queries.n ? &with.queries.at[i]
							   : &with.streams.at[i - with.queries.n];
				void **seen =
					is_paired(p) && !(p->groups[AFTER]->level == LEVEL_SQL &&
							  p->groups[AFTER]->stream)
						? map_at_id(&scratch, &taken,
							    (intptr_t)p->groups[AFTER])
						: NULL;

				if (seen && !*seen) {
					*seen = s;
					take_group(s, track_of(s, p->groups[BEFORE]),
						   p->groups[AFTER], side);
				}
			}
		}
		comparison_free(&with);
	}
	if (failures_of(app) <= s->usual_failures) {
		take_operators(s, app, side);
		s->sound_runs[side]++;
	}
	s->runs[side]++;
	arena_free(&scratch);
}

static double
median(struct values v)
{
	return median_value(v.at, v.n);
}

/* The median distance from the median. */
static double
spread(struct arena *a, struct values sorted)
{
	struct values distances = {0};

	EACH (value, sorted)
		PUSH(a, distances, fabs(*value - median(sorted)));
	return median(distances);
}

static bool
has_both(const struct contrast *c)
{
	return c->sides[BEFORE].n && c->sides[AFTER].n;
}

static int
by_p(const void *left, const void *right)
{
	return ORDER((*(struct contrast *const *)left)->p, (*(struct contrast *const *)right)->p);
}

/* Holm's method: the least p must pass ALPHA / m, the next ALPHA / (m - 1), and so on. Returns m.
 */
static size_t
test_family(struct sets *s, enum family_of_tests family)
{
	VEC(struct contrast *) tests = {0};

	EACH (it, s->all) {
		struct contrast *c = *it;
		const struct values *a = &c->sides[BEFORE], *b = &c->sides[AFTER];

		if (c->family != family)
			continue;
		for (enum side side = BEFORE; side < SIDES; side++) {
			while (family == OF_OPERATORS && c->sides[side].n < s->sound_runs[side])
				PUSH(s->arena, c->sides[side], 0);
			SORT(c->sides[side], by_amount);
		}
		c->p = 1;
		/* A number that is the same in every run is no test. */
		if (!has_both(c) || (a->at[0] == b->at[b->n - 1] && b->at[0] == a->at[a->n - 1]))
			continue;
		c->p = rank_test(a->at, a->n, b->at, b->n);
		PUSH(s->arena, tests, c);
	}
	SORT(tests, by_p);
	for (size_t i = 0; i < tests.n && tests.at[i]->p <= ALPHA / (double)(tests.n - i); i++)
		tests.at[i]->shown = true;
	return MAX(tests.n, 1);
}

/* The runs on each side that could show a change among so many tests; NONE if it has as many. */
static int64_t
runs_needed(const struct contrast *c, size_t tests)
{
	size_t runs = 2;

	if (c->shown || least_p(c->sides[BEFORE].n, c->sides[AFTER].n) <= ALPHA / (double)tests)
		return NONE;
	while (least_p(runs, runs) > ALPHA / (double)tests)
		runs++;
	return (int64_t)runs;
}

static void
out_amount(struct out *o, const struct contrast *c, bool known, double stored)
{
	out_fixed_if(o, known,
		     fixed_hundredths(stored / to_double(power_of_ten(
						       metric_shown_places(&c->rule.metric)))),
		     2);
}

static void
write_contrast(struct out *o, struct sets *s, const struct contrast *c, size_t tests)
{
	static const char *const statistics[] = {"sum", "max", "p95"};
	double medians[SIDES] = {0};
	int64_t needed = has_both(c) ? runs_needed(c, tests) : NONE;

	out_begin(o, KIND_CONTRAST, s->c->app.groups[AFTER]->app->name);
	out_word(o, c->place ? level_names[c->place->level] : "operator");
	out_text(o, c->place ? c->place->id : S(""));
	out_text(o, c->name);
	out_text(o, c->rule.metric.name);
	out_word(o, metric_shown_unit(&c->rule.metric));
	out_word(o,
		 str_is(c->rule.metric.name, "wallTime") ? "wall"
		 : c->place && c->place->level == LEVEL_STREAM && c->rule.statistic == STATISTIC_SUM
			 ? "perBatch"
			 : statistics[c->rule.statistic]);
	for (enum side side = BEFORE; side < SIDES; side++)
		out_int(o, (int64_t)c->sides[side].n);
	for (enum side side = BEFORE; side < SIDES; side++)
		out_amount(o, c, c->sides[side].n,
			   medians[side] = c->sides[side].n ? median(c->sides[side]) : 0);
	for (enum side side = BEFORE; side < SIDES; side++)
		out_amount(o, c, c->sides[side].n,
			   c->sides[side].n ? spread(s->arena, c->sides[side]) : 0);
	out_fixed_if(o, has_both(c) && medians[BEFORE] != 0,
		     medians[BEFORE] != 0
			     ? fixed_hundredths(100 * (medians[AFTER] - medians[BEFORE]) /
						fabs(medians[BEFORE]))
			     : 0,
		     2);
	out_fixed_if(o, has_both(c), (int64_t)round(c->p * 1e9), 9);
	out_word(o, !has_both(c) ? (c->sides[BEFORE].n ? "gone" : "new")
		    : c->shown && medians[AFTER] != medians[BEFORE]
			    ? (medians[AFTER] > medians[BEFORE] ? "more" : "less")
		    : needed != NONE ? "tooFew"
				     : "notShown");
	out_int(o, needed);
	out_end(o);
}

static void
write_measurements(struct out *o, struct sets *s, const struct contrast *c)
{
	EACH (m, c->runs) {
		out_begin(o, KIND_MEASUREMENT, s->c->app.groups[AFTER]->app->name);
		out_word(o, level_names[c->place->level]);
		out_text(o, c->place->id);
		out_text(o, c->rule.metric.name);
		out_word(o, metric_shown_unit(&c->rule.metric));
		out_word(o, side_names[m->side]);
		out_text(o, m->run->name);
		out_amount(o, c, true, m->value);
		out_int(o, failures_of(m->run) > 0);
		out_int(o, m->left_out);
		out_end(o);
	}
}

/* What never happened before, or happens in most runs now and did not, is no accident. */
static bool
is_new_trouble(const struct sets *s, size_t before, size_t after)
{
	return after && (!before || (2 * after > s->runs[AFTER] && 2 * before < s->runs[BEFORE]));
}

static void
judge_track(struct sets *s, struct verdict *v, const struct track *t, size_t tests)
{
	struct pair p = {{t->first[BEFORE], t->first[AFTER]}};

	if (is_new_trouble(s, s->runs[BEFORE] - t->runs[BEFORE], s->runs[AFTER] - t->runs[AFTER]))
		breach(v, &p, "missing", " is missing from %zu of the %zu runs after",
		       s->runs[AFTER] - t->runs[AFTER], s->runs[AFTER]);
	if (is_new_trouble(s, t->failed[BEFORE], t->failed[AFTER]))
		breach(v, &p, "failed", " newly fails, in %zu of %zu runs", t->failed[AFTER],
		       s->runs[AFTER]);
	EACH (it, t->contrasts) {
		const struct contrast *c = *it;
		bool ceiling = c->rule.kind == LIMIT_CEILING;

		/* A query that is new, or that never succeeded, has not grown. */
		if (c->family != OF_THE_GATE ||
		    (c->place->level != LEVEL_APP &&
		     (!t->runs[AFTER] || (ceiling ? t->runs[AFTER] == t->failed[AFTER]
						  : t->runs[BEFORE] == t->failed[BEFORE]))))
			continue;
		v->measured = true;
		v->compared |= !ceiling;
		if (ceiling ? !c->sides[AFTER].n : runs_needed(c, tests) != NONE) {
			cannot_judge(
				v, &p, &c->rule,
				arena_printf(
					s->arena,
					"it has %zu sound runs before and %zu after, and needs %lld on each side",
					c->sides[BEFORE].n, c->sides[AFTER].n,
					ceiling ? 1 : (long long)runs_needed(c, tests))
					.p);
			continue;
		}

		int128 before = c->sides[BEFORE].n ? (int128)round(median(c->sides[BEFORE])) : 0,
		       after = (int128)round(median(c->sides[AFTER]));
		char texts[SIDES][FIXED_TEXT_MAX];

		if (!is_past(&c->rule, before, after) || !(ceiling || c->shown))
			continue;
		*put_fixed(texts[BEFORE], before, metric_shown_places(&c->rule.metric)) = '\0';
		*put_fixed(texts[AFTER], after, metric_shown_places(&c->rule.metric)) = '\0';
		breach(v, &p, c->rule.text, " is past the limit %s: from a median of %s to %s %s",
		       c->rule.text, texts[BEFORE], texts[AFTER],
		       metric_shown_unit(&c->rule.metric));
	}
}

bool
compare_sets(struct out *o, struct comparison *c, const struct model *models,
	     const struct gate *gate, bool judged)
{
	struct sets s = {c, gate, &c->arena,
			 .by_batch = is_mostly_streams(c->app.groups[BEFORE]->app) &&
				     is_mostly_streams(c->app.groups[AFTER]->app)};
	struct verdict v = {c, o, true};
	size_t tests[FAMILIES];

	s.usual_failures = usual_failures(models);
	for (enum side side = BEFORE; side < SIDES; side++)
		EACH (app, models[side].apps)
			take_run(&s, *app, side);
	for (enum family_of_tests family = 0; family < FAMILIES; family++)
		tests[family] = test_family(&s, family);
	for (size_t i = 0; judged && i < s.tracks.n; i++)
		judge_track(&s, &v, s.tracks.at[i], tests[OF_THE_GATE]);
	if (judged)
		check_rules_applied(&v, gate);
	write_circumstances(o, c);
	EACH (it, s.all)
		if ((*it)->sides[BEFORE].n + (*it)->sides[AFTER].n)
			write_contrast(o, &s, *it, tests[(*it)->family]);
	EACH (it, s.all)
		write_measurements(o, &s, *it);
	return v.passed;
}
