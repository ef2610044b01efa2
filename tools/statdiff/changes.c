#include "statdiff/changes.h"
#include "knowledge/amounts.h"
#include "knowledge/knowledge.h"
#include "mask/digest.h"
#include "model/labels.h"
#include "statdiff/operators.h"

/* One metric on both sides. A figure is NULL where its run never reported it. */
struct change {
	const struct metric *metric;
	const struct figure *figures[SIDES];
	int128 values[SIDES];
};

static struct str
id_of(const struct group *g)
{
	return !g ? S("") : g->level == LEVEL_APP ? g->app->name : g->id;
}

void
begin_pair_record(struct out *o, const struct comparison *c, enum kind kind, const struct pair *p)
{
	const struct group *either = p->groups[AFTER] ? p->groups[AFTER] : p->groups[BEFORE];

	out_begin(o, kind, id_of(c->app.groups[AFTER]));
	out_word(o, level_names[either->level]);
	out_text(o, id_of(p->groups[BEFORE]));
	out_text(o, id_of(p->groups[AFTER]));
	out_text(o, either->name);
}

static void
write_values(struct out *o, const int128 *values, bool has_before, bool has_after, unsigned places)
{
	int128 change = values[AFTER] - values[BEFORE],
	       base = values[BEFORE] < 0 ? -values[BEFORE] : values[BEFORE];

	out_fixed_if(o, has_before, values[BEFORE], places);
	out_fixed_if(o, has_after, values[AFTER], places);
	out_fixed(o, change, places);
	out_fixed_if(o, base || !change, base ? fixed_ratio(change, base, 4) : 0, 2);
}

int64_t
wall_time(const struct group *g)
{
	int64_t last = NONE;

	if (g->wall_ms != NONE || g->level != LEVEL_APP)
		return g->wall_ms;
	if (g->app->accounts.start != NONE)
		return elapsed(g->app->accounts.start, g->app->accounts.end);
	EACH (stage, g->stages)
		last = MAX(last, MAX((*stage)->start, (*stage)->end));
	return elapsed(g->start, last);
}

int128
total_of(const struct figure *f, const struct group *g)
{
	return g->level == LEVEL_STREAM ? fixed_ratio(f->total, MAX(g->batch_count, 1), 0)
					: f->total;
}

static void
write_wall_time(struct out *o, const struct comparison *c, const struct pair *p)
{
	int64_t before = wall_time(p->groups[BEFORE]), after = wall_time(p->groups[AFTER]);

	begin_pair_record(o, c, KIND_CHANGE, p);
	out_text(o, S("wallTime\tms\twall"));
	if (before != NONE && after != NONE) {
		write_values(o, (int128[]){before, after}, true, true, 0);
	} else {
		out_int(o, before);
		out_int(o, after);
		out_blank(o, 2);
	}
	out_blank(o, CHANGE_FIELDS - CHANGE_shift);
	out_end(o);
}

static void
end_change(struct out *o, const char *metric, const char *unit, const char *statistic,
	   const int128 *values)
{
	out_word(o, metric);
	out_word(o, unit);
	out_word(o, statistic);
	write_values(o, values, true, true, 0);
	out_blank(o, CHANGE_FIELDS - CHANGE_shift);
	out_end(o);
}

/* The four parts of each run's span, which say where the wall time was gained or lost. */
static void
write_accounts(struct out *o, const struct comparison *c)
{
	const struct accounts *a = &c->app.groups[BEFORE]->app->accounts,
			      *b = &c->app.groups[AFTER]->app->accounts;
	const struct {
		const char *name;
		int128 ms[SIDES];
	} parts[] = {{"startupTime", {a->startup_ms, b->startup_ms}},
		     {"workingTime", {a->working_ms, b->working_ms}},
		     {"waitingTime", {a->waiting_ms, b->waiting_ms}},
		     {"driverTime", {a->driver_ms, b->driver_ms}}};

	for (size_t i = 0; a->whole && b->whole && i < COUNT(parts); i++) {
		out_begin(o, KIND_CHANGE, id_of(c->app.groups[AFTER]));
		out_word(o, "span");
		out_blank(o, CHANGE_metricName - CHANGE_beforeId);
		end_change(o, parts[i].name, "ms", "sum", parts[i].ms);
	}
}

static void
write_cluster(struct out *o, const struct comparison *c)
{
	const struct accounts *a = &c->app.groups[BEFORE]->app->accounts,
			      *b = &c->app.groups[AFTER]->app->accounts;
	const struct {
		const char *name;
		int128 counts[SIDES];
	} sizes[] = {{"peakCores", {a->peak_cores, b->peak_cores}},
		     {"peakGpus", {a->peak_gpus, b->peak_gpus}}};

	for (size_t i = 0; i < COUNT(sizes); i++) {
		if (sizes[i].counts[BEFORE] == NONE || sizes[i].counts[AFTER] == NONE ||
		    sizes[i].counts[BEFORE] == sizes[i].counts[AFTER])
			continue;
		out_begin(o, KIND_CHANGE, id_of(c->app.groups[AFTER]));
		out_word(o, "cluster");
		out_blank(o, CHANGE_metricName - CHANGE_beforeId);
		end_change(o, sizes[i].name, "count", "max", sizes[i].counts);
	}
}

/* An operator, and how many more of it the plan after has. */
struct surplus {
	struct str word;
	int64_t count;
};

/* Joins, exchanges and the like: those that only one of the two plans has. */
static void
write_replan(struct out *o, struct comparison *c, const struct pair *p)
{
	struct arena scratch = {0};
	struct map by_word = {0};
	VEC(struct surplus *) all = {0};
	bool differ = false;

	for (enum side s = BEFORE; s < SIDES; s++) {
		EACH (node, p->groups[s]->nodes) {
			struct operator_type type = operator_type_of(c->operators, *node->name);
			struct str word =
				type.role == ROLE_JOIN ? operator_word(*node->name) : type.name;
			struct surplus **own =
				node->extra || (type.role > ROLE_MAIN && type.role != ROLE_EXCHANGE)
					? NULL
					: (struct surplus **)map_at(&scratch, &by_word, word);

			if (own && !*own)
				PUSH(&scratch, all, *own = NEW(&scratch, struct surplus));
			if (own)
				**own = (struct surplus){word,
							 (*own)->count + (s == AFTER ? 1 : -1)};
		}
	}
	EACH (it, all)
		differ |= (*it)->count && p->groups[BEFORE]->nodes.n && p->groups[AFTER]->nodes.n;
	if (differ)
		begin_pair_record(o, c, KIND_REPLAN, p);
	for (int64_t sign = -1; differ && sign <= 1; sign += 2) {
		const char *comma = "";

		out_blank(o, 1);
		EACH (it, all) {
			if ((*it)->count * sign > 0) {
				buf_printf(&o->text, "%s%lld %.*s", comma,
					   (long long)(*it)->count * sign, FMT((*it)->word));
				comma = ", ";
			}
		}
	}
	if (differ)
		out_end(o);
	arena_free(&scratch);
}

static void
write_operators(struct out *o, struct comparison *c)
{
	struct operator_changes all = compare_operators(c);

	EACH (change, all) {
		if (!change->ms[BEFORE] && !change->ms[AFTER])
			continue;
		out_begin(o, KIND_CHANGE, id_of(c->app.groups[AFTER]));
		out_word(o, "operator");
		out_blank(o, CHANGE_name - CHANGE_beforeId);
		out_text(o, change->name);
		end_change(o, "ownTime", "ms", "sum", change->ms);
	}
}

static void
write_change(struct out *o, const struct comparison *c, const struct pair *p,
	     const struct change *change)
{
	static const struct figure nothing;
	const struct figure *f[SIDES] = {
		change->figures[BEFORE] ? change->figures[BEFORE] : &nothing,
		change->figures[AFTER] ? change->figures[AFTER] : &nothing};
	unsigned places = metric_shown_places(change->metric);
	double shift = 0;
	bool has_shift = welford_shift(&f[BEFORE]->stats.w, &f[AFTER]->stats.w, &shift);

	begin_pair_record(o, c, KIND_CHANGE, p);
	out_text(o, change->metric->name);
	out_word(o, metric_shown_unit(change->metric));
	out_word(o, change->metric->aggregation != AGGREGATE_SUM ? "max"
		    : p->groups[AFTER]->level == LEVEL_STREAM    ? "perBatch"
								 : "sum");
	write_values(o, change->values, change->figures[BEFORE], change->figures[AFTER], places);
	out_fixed_if(o, has_shift, fixed_hundredths(shift), 2);
	for (enum side s = BEFORE; s < SIDES; s++)
		out_fixed_if(o, f[s]->stats.w.count, f[s]->stats.w.count ? figure_mean(f[s]) : 0,
			     2);
	for (enum side s = BEFORE; s < SIDES; s++)
		out_fixed_if(o, f[s]->stats.w.count,
			     f[s]->stats.w.count ? stats_quantile(&f[s]->stats, P95) : 0, places);
	for (enum side s = BEFORE; s < SIDES; s++)
		out_fixed_if(o, f[s]->stats.w.count, f[s]->stats.max, places);
	for (enum side s = BEFORE; s < SIDES; s++)
		out_int(o, f[s]->stats.w.count);
	out_end(o);
}

/* In ms; -1 for a metric that is not a time. */
static double
time_changed(const struct change *c)
{
	int128 change = c->values[AFTER] - c->values[BEFORE];

	if (c->metric->unit != UNIT_MS && c->metric->unit != UNIT_NS)
		return -1;
	return to_double(change < 0 ? -change : change) /
	       to_double(power_of_ten(metric_shown_places(c->metric)));
}

static int
by_time_changed(const void *left, const void *right)
{
	const struct change *a = left, *b = right;
	int order = ORDER(time_changed(b), time_changed(a));

	return order ? order : metric_cmp(a->metric, b->metric);
}

/* Both sides' figures are in the order of their names, and are walked together. */
static void
write_metrics(struct out *o, struct comparison *c, const struct pair *p)
{
	struct figures all[SIDES];
	struct arena arena = {0};
	VEC(struct change) changes = {0};

	pair_figures(c, &arena, p, all);
	write_wall_time(o, c, p);
	for (size_t at[SIDES] = {0}; at[BEFORE] < all[BEFORE].n || at[AFTER] < all[AFTER].n;) {
		int order = at[BEFORE] == all[BEFORE].n ? 1
			    : at[AFTER] == all[AFTER].n
				    ? -1
				    : metric_cmp(all[BEFORE].at[at[BEFORE]].metric,
						 all[AFTER].at[at[AFTER]].metric);
		struct change change = {0};

		for (enum side s = order > 0 ? AFTER : BEFORE; s <= (order < 0 ? BEFORE : AFTER);
		     s++) {
			const struct figure *f = change.figures[s] = &all[s].at[at[s]++];

			change.metric = f->metric;
			change.values[s] =
				figure_has_sum(f) ? total_of(f, p->groups[s]) : f->stats.max;
		}
		if (is_comparable(c, change.metric))
			PUSH(&arena, changes, change);
	}
	SORT(changes, by_time_changed);
	EACH (change, changes)
		write_change(o, c, p, change);
	arena_free(&arena);
}

static void
out_label(struct out *o, const struct comparison *c, const struct group *g)
{
	struct arena arena = {0};

	if (g->level == LEVEL_STAGE && g->queries.n) {
		struct work w = work_of(&arena, c->operators, g);

		out_text(o, stage_label(&arena, c->operators, g, &w));
	} else {
		out_blank(o, 1);
	}
	arena_free(&arena);
}

static void
write_pair(struct out *o, struct comparison *c, const struct pair *p)
{
	begin_pair_record(o, c, KIND_PAIR, p);
	for (enum side s = BEFORE; s < SIDES; s++) {
		const struct group *g = p->groups[s];

		out_word(o, !g                      ? ""
			    : g->level == LEVEL_APP ? app_status(g->app)
						    : status_names[g->status]);
	}
	out_word(o, p->by);
	out_label(o, c, p->groups[AFTER] ? p->groups[AFTER] : p->groups[BEFORE]);
	for (enum side s = BEFORE; s < SIDES; s++)
		out_int(o, p->groups[s] ? wall_time(p->groups[s]) : NONE);
	out_end(o);
	if (is_paired(p))
		write_metrics(o, c, p);
}

/* What a setting was for a query or an application; empty if it was not set. */
static struct str
setting_for(struct arena *a, const struct group *g, struct str name)
{
	const struct setting *s = NULL;

	if (g->level == LEVEL_SQL)
		s = map_get(&g->app->settings_by_key,
			    arena_printf(a, "%.*s\t%.*s", FMT(name), FMT(g->id)));
	if (!s)
		s = map_get(&g->app->settings_by_key, arena_printf(a, "%.*s\t", FMT(name)));
	return s ? s->value : S("");
}

/* As 2g and 2048m are, or true and TRUE. */
static bool
are_same_amounts(const struct app *app, struct str name, const struct str *values)
{
	const struct yaml *setting = known_entry(app->knowledge, SETTINGS, name);

	return setting && amount_of(setting, values[BEFORE]) == amount_of(setting, values[AFTER]);
}

/* Each difference is written once, for the application or else for the first query that has it. */
static void
write_config(struct out *o, struct comparison *c, struct map *written, const struct pair *p,
	     struct str name, const struct str *values)
{
	void **slot = map_at(&c->arena, written,
			     arena_printf(&c->arena, "%.*s\t%.*s\t%.*s", FMT(name),
					  FMT(values[BEFORE]), FMT(values[AFTER])));

	int since = setting_since(name) || str_is(name, "spark.version") ||
				    str_is(name, "rapids.version")
			    ? setting_since(name)
			    : 3;

	/* A setting that an earlier release did not record has not changed for that. */
	if (*slot || are_same_values(name, values[BEFORE], values[AFTER]) ||
	    are_same_amounts(c->app.groups[AFTER]->app, name, values) ||
	    (c->app.groups[BEFORE]->app->edition && since > c->app.groups[BEFORE]->app->edition) ||
	    (c->app.groups[AFTER]->app->edition && since > c->app.groups[AFTER]->app->edition))
		return;
	*slot = c;
	out_begin(o, KIND_CONFIG, id_of(c->app.groups[AFTER]));
	out_text(o, name);
	out_text(o, values[BEFORE]);
	out_text(o, values[AFTER]);
	out_int(o, p->groups[AFTER]->number);
	out_end(o);
}

static void
write_configs(struct out *o, struct comparison *c)
{
	const struct app *apps[SIDES] = {c->app.groups[BEFORE]->app, c->app.groups[AFTER]->app};
	struct map written = {0};
	struct idmap pair_of[SIDES] = {0};

	EACH (p, c->queries)
		for (enum side s = BEFORE; s < SIDES && is_paired(p); s++)
			*idmap_at(&c->arena, &pair_of[s], p->groups[s]->number) = p;
	write_config(o, c, &written, &c->app, S("spark.version"),
		     (struct str[]){apps[BEFORE]->spark_version, apps[AFTER]->spark_version});
	for (int of_queries = 0; of_queries < 2; of_queries++) {
		for (enum side s = BEFORE; s < SIDES; s++) {
			EACH (it, apps[s]->settings) {
				struct str name = (*it)->name;
				const struct pair *p =
					(*it)->query == NONE ? &c->app
							     : idmap_get(&pair_of[s], (*it)->query);

				if (p && of_queries == (p != &c->app))
					write_config(o, c, &written, p, name,
						     (struct str[]){
							     setting_for(&c->arena,
									 p->groups[BEFORE], name),
							     setting_for(&c->arena,
									 p->groups[AFTER], name)});
			}
		}
	}
}

void
write_circumstances(struct out *o, struct comparison *c)
{
	write_configs(o, c);
	EACH (p, c->queries)
		if (is_paired(p))
			write_replan(o, c, p);
}

void
write_changes(struct out *o, struct comparison *c)
{
	write_circumstances(o, c);
	write_pair(o, c, &c->app);
	EACH (p, c->queries)
		write_pair(o, c, p);
	EACH (p, c->stages)
		write_pair(o, c, p);
	write_accounts(o, c);
	write_operators(o, c);
	write_cluster(o, c);
	EACH (p, c->streams)
		write_pair(o, c, p);
}
