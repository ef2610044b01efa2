#include "model/work.h"
#include "model/series.h"
#include <math.h>

/* A step in the making. */
struct draft_step {
	struct step step;
	struct reading {
		double ms;
		const struct metric *timer; /* NULL if there is none */
		int64_t id;
	} longest[TIMER_PART], longest_phase; /* of each kind: an operator's timers may overlap */
	struct draft_step *above;             /* the nearest one towards the root */
	struct step *inside; /* if it has no timer, the step whose time holds its own */
	struct step *holder; /* the nearest step, itself or above, whose time holds what no timer
				covers */
	const struct step *writer; /* the nearest write above it */
	double own_ms, below_ms;
	double recounted_ms; /* of a shuffle read beneath it, which its own timer holds too */
	bool under_pipeline;
	size_t place;
};

struct survey {
	struct arena *arena;
	const struct operator_catalog *catalog;
	const struct group *stage, *query;
	double plugin; /* the GPU plugin's version, such as 25.10; or 0 */
	struct map by_node;
	VEC(struct draft_step *) drafts;
	double scan_phase_ms[PHASES]; /* of the scans that no logged plan shows */
};

static struct draft_step *
add_draft(struct survey *s, const struct node *node, struct str name)
{
	struct draft_step *d = NEW(s->arena, struct draft_step);

	d->step = (struct step){node,           name, S(""), operator_type_of(s->catalog, name),
				NONE,           NONE, NONE,  NONE,
				.rows_id = NONE};
	PUSH(s->arena, s->drafts, d);
	if (node)
		*map_at_id(s->arena, &s->by_node, node->id) = d;
	return d;
}

static struct draft_step *
draft_of(struct survey *s, const struct node *node)
{
	struct draft_step *d = map_get_id(&s->by_node, node->id);

	return d ? d : add_draft(s, node, *node->name);
}

/* The one scope of the stage that is of this type; else the type's own name. */
static struct str
name_by_scopes(const struct survey *s, struct str type)
{
	struct str found = {0};

	for (struct str rest = s->stage->scopes; rest.n && type.n;) {
		struct str scope = str_take(&rest, ',');

		if (str_eq(operator_type_of(s->catalog, scope).name, type))
			found = found.n ? type : scope;
	}
	return found.n ? found : type;
}

/* Timers of no node cannot be told apart by operator, so a type keeps those of its longest one's
 * name. */
static void
drop_overlapping(struct survey *s)
{
	struct map longest = {0};
	size_t kept = 0;

	EACH (d, s->drafts) {
		void **slot = (*d)->step.node || !(*d)->step.name.n
				      ? NULL
				      : map_at(s->arena, &longest, (*d)->step.type.name);

		if (slot && (!*slot || (*d)->own_ms > ((struct draft_step *)*slot)->own_ms))
			*slot = *d;
	}
	EACH (d, s->drafts) {
		const struct draft_step *best =
			(*d)->step.node ? NULL : map_get(&longest, (*d)->step.type.name);

		if (!best || str_eq(best->step.timer, (*d)->step.timer))
			s->drafts.at[kept++] = *d;
	}
	s->drafts.n = kept;
}

static void
take_series(struct survey *s, const struct series *series)
{
	const struct metric *m = &series->metric->m;
	int128 total = series_total(series);
	const struct declaration *own = s->query ? declared_in_plan(s->query, series->id) : NULL;
	struct draft_step *d = own ? draft_of(s, &s->query->nodes.at[own->as->node]) : NULL;

	if (d && volume_named(s->catalog, m->name) == VOLUME_ROWS && fits_int64(total)) {
		d->step.rows = (int64_t)total;
		d->step.rows_id = series->id;
	}
	if ((m->unit != UNIT_MS && m->unit != UNIT_NS) || m->aggregation != AGGREGATE_SUM ||
	    total <= 0)
		return;

	const struct timer *timer = timer_named(s->catalog, m->name);
	struct reading r = {to_double(total) / to_double(power_of_ten(metric_shown_places(m))), m,
			    series->id};

	/* Without its node, nothing says what an inclusive timer includes. */
	if (!d && timer && timer->kind <= TIMER_WAIT) {
		struct str name = declared_node_name(s->stage->app, s->query, series->id);

		d = add_draft(s, NULL, name.n ? name : name_by_scopes(s, timer->only_of));
		d->own_ms = r.ms;
		d->step.timer = m->name;
	}
	if (d && !timer)
		PUSH(s->arena, d->step.unknown_timers, m->name);
	if (timer && timer->phase != PHASES)
		(d ? d->step.phase_ms : s->scan_phase_ms)[timer->phase] += r.ms;
	if (d && timer && timer->phase != PHASES && r.ms > d->longest_phase.ms)
		d->longest_phase = r;
	if (!d || !timer || timer->kind == TIMER_PART)
		return;

	/* From 25.10, "op time" leaves out only what the GPU did beneath it. */
	enum timer_kind kind = s->plugin >= 25.10 && str_is(m->name, "op time") &&
					       str_is(d->step.name, "GpuRowToColumnar")
				       ? TIMER_INCLUSIVE
				       : timer_kind_in(timer, d->step.name);
	if (r.ms > d->longest[kind].ms)
		d->longest[kind] = r;
}

static bool
ends_a_stage(const struct survey *s, const struct node *node)
{
	enum operator_role role = operator_type_of(s->catalog, *node->name).role;

	return role == ROLE_EXCHANGE || role == ROLE_BROADCAST || str_has(*node->name, "Subquery");
}

/* The nodes between two that updated a metric ran here too, though they updated none. */
static void
link_upwards(struct survey *s, struct draft_step *d)
{
	const struct node *nodes = s->query->nodes.at;
	int64_t top = d->step.node->parent;

	while (top != NONE && !map_get_id(&s->by_node, top) && !ends_a_stage(s, &nodes[top]))
		top = nodes[top].parent;
	if (top == NONE || !map_get_id(&s->by_node, top))
		return;
	for (; !d->above && d->step.node->id != top; d = d->above)
		d->above = draft_of(s, &nodes[d->step.node->parent]);
}

/* Those of no node first, and then from the highest id, which puts children before parents. */
static int
by_depth(const void *left, const void *right)
{
	const struct draft_step *a = *(struct draft_step *const *)left,
				*b = *(struct draft_step *const *)right;

	if (a->step.node && b->step.node)
		return ORDER(b->step.node->id, a->step.node->id);
	return a->step.node || b->step.node ? ORDER(!!a->step.node, !!b->step.node)
					    : ORDER(a->place, b->place);
}

static void
find_own_time(const struct survey *s, struct draft_step *d)
{
	const struct reading *r = d->longest;
	const struct reading *direct =
		&r[r[TIMER_WAIT].ms > r[TIMER_OWN].ms ? TIMER_WAIT : TIMER_OWN];
	const struct reading *whole =
		&r[r[TIMER_INCLUSIVE].timer || d->under_pipeline ? TIMER_INCLUSIVE
								 : TIMER_PIPELINE];
	const struct reading *used = direct->timer ? direct : whole;
	double phases_ms = 0;

	for (size_t i = 0; i < PHASES; i++)
		phases_ms += d->step.phase_ms[i];
	d->step.derived = !direct->timer;
	d->own_ms =
		fmax(d->step.derived ? whole->ms - d->below_ms : direct->ms - d->recounted_ms, 0);
	/* An operator took at least as long as the phases of its work. */
	if (!direct->timer && phases_ms > d->own_ms) {
		d->own_ms = phases_ms;
		d->step.derived = false;
		used = &d->longest_phase;
	}
	/* From 25.10 to 26.06, the plugin counts an adaptive shuffle read again in its consumer. */
	if (d->above && !used->timer)
		d->above->recounted_ms += d->recounted_ms;
	else if (d->above && s->plugin >= 25.10 && s->plugin <= 26.06 &&
		 str_is(used->timer->name, "op time (shuffle read)") &&
		 str_has(d->above->step.name, "ShuffleRead"))
		d->above->recounted_ms += d->own_ms;

	if (d->above)
		d->above->below_ms += d->own_ms + d->below_ms;
	if (used->timer) {
		d->step.timer = used->timer->name;
		d->step.accumulator = used->id;
		d->step.is_pipeline =
			used->timer == r[TIMER_PIPELINE].timer && used->id == r[TIMER_PIPELINE].id;
	}
}

/* Scans of no node cannot be told apart, so they share those phases by their own times. */
static void
share_scan_phases(const struct survey *s)
{
	double scans_ms = 0;

	EACH (d, s->drafts)
		scans_ms +=
			!(*d)->step.node && (*d)->step.type.role == ROLE_SCAN ? (*d)->own_ms : 0;
	EACH (d, s->drafts)
		for (size_t i = 0; scans_ms > 0 && !(*d)->step.node &&
				   (*d)->step.type.role == ROLE_SCAN && i < PHASE_KERNEL;
		     i++)
			(*d)->step.phase_ms[i] = s->scan_phase_ms[i] * (*d)->own_ms / scans_ms;
}

/* What was measured is trusted before what was found by subtraction. */
static void
fit_to_task_time(const struct survey *s, struct work *w)
{
	double direct = 0, derived = 0, all = (double)w->task_ms;

	EACH (d, s->drafts)
		*((*d)->step.derived ? &derived : &direct) += (*d)->own_ms;
	w->scaled = direct + derived > all;
	w->rest_ms = w->task_ms;
	EACH (it, s->drafts) {
		struct draft_step *d = *it;
		double factor = !w->scaled        ? 1
				: d->step.derived ? fmax(all - direct, 0) / fmax(derived, 1)
						  : fmin(all / direct, 1);

		if (d->step.accumulator == NONE)
			continue;
		d->step.own_ms = MIN(whole_ms(d->own_ms * factor), w->rest_ms);
		if (d->longest[TIMER_WAIT].timer)
			d->step.wait_ms = MIN(whole_ms(d->longest[TIMER_WAIT].ms), d->step.own_ms);
		w->rest_ms -= d->step.own_ms;
	}
}

static void
list_steps(const struct survey *s, struct work *w)
{
	w->steps.at = NEW_ARRAY(s->arena, struct step, s->drafts.n);
	w->steps.n = w->steps.cap = s->drafts.n;
	for (size_t i = s->drafts.n; i--;) {
		struct draft_step *d = s->drafts.at[i];
		const struct draft_step *above = d->above;
		struct step *step = &w->steps.at[d->place = i];

		*step = d->step;
		d->writer = step->type.role == ROLE_WRITE ? step : above ? above->writer : NULL;
		if (step->own_ms == NONE && above)
			d->inside = above->holder;
		d->holder = step->own_ms != NONE && d->step.derived ? step
			    : above                                 ? above->holder
								    : NULL;
		if (d->inside && step->type.role <= ROLE_MINOR)
			PUSH(s->arena, d->inside->fused, step);
		else if (step->own_ms == NONE && step->node && step->type.role <= ROLE_MINOR)
			PUSH(s->arena, w->untimed, step);
		if (step->is_pipeline && d->writer && d->writer != step)
			PUSH(s->arena, step->fused, d->writer);
	}
}

struct work
work_of(struct arena *a, const struct operator_catalog *c, const struct group *stage)
{
	struct survey s = {a, c, stage, stage->queries.n ? stage->queries.at[0] : NULL,
			   stage->app->plugin_version};
	struct work w = {.query = s.query};
	int128 task_ms = 0;

	EACH_SERIES (series, stage) {
		if (series->metric->m.type.n)
			take_series(&s, series);
		else if (series->metric->m.source == SOURCE_TASK &&
			 str_is(series->metric->m.name, "duration"))
			task_ms += series_total(series);
	}
	w.task_ms = (int64_t)MIN(MAX(task_ms, 0), INT64_MAX);
	drop_overlapping(&s);
	for (size_t i = 0, n = s.drafts.n; i < n; i++) {
		s.drafts.at[i]->place = i;
		if (s.query && s.drafts.at[i]->step.node)
			link_upwards(&s, s.drafts.at[i]);
	}
	SORT(s.drafts, by_depth);
	for (size_t i = s.drafts.n; i--;) {
		const struct draft_step *above = s.drafts.at[i]->above;

		s.drafts.at[i]->under_pipeline =
			above && (above->under_pipeline || above->longest[TIMER_PIPELINE].timer ||
				  (above->longest[TIMER_INCLUSIVE].timer &&
				   str_is(above->step.type.name, "Python")));
	}
	EACH (d, s.drafts)
		find_own_time(&s, *d);
	share_scan_phases(&s);
	fit_to_task_time(&s, &w);
	list_steps(&s, &w);
	return w;
}

struct work
work_in(struct works *w, struct arena *a, const struct group *stage)
{
	enum { MOST_BYTES_KEPT = 1 << 20 };
	struct work *kept = map_get_id(&w->by_stage, (intptr_t)stage);

	if (kept)
		return *kept;
	if (w->arena.bytes >= MOST_BYTES_KEPT)
		return work_of(a, w->catalog, stage);
	kept = *map_at_id(&w->arena, &w->by_stage, (intptr_t)stage) = NEW(&w->arena, struct work);
	return *kept = work_of(&w->arena, w->catalog, stage);
}
