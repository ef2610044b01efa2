/* pricing.c - from what the rules see in each stage to findings, each loss priced once. */
#include "rollup/findings/advice.h"

/* No cure can take anything to speak of from a stage with less task time. */
#define LEAST_STAGE_MS 100.0

struct suspicions {
	struct review *review;
	VEC(struct suspicion *) all;
	struct map by_kind;
};

struct listed {
	const struct diagnosis *diagnosis;
	const struct finding_rule *rule;
};

bool
save_task_time(const struct stage_view *v, struct waste *w, double ms)
{
	w->cure.saved = fmin(ms / SUM(v, duration), 1);
	return ms > 0;
}

void
lose_all_if_failed(const struct stage_view *v, struct waste *w)
{
	const struct group *whole = v->query ? v->query : v->job;

	if (v->stage->status == STATUS_FAILED && whole && whole->status == STATUS_FAILED)
		w->least_ms = (double)MAX(whole->time.wall_ms, 0);
}

/* What the cure would save if the stage had the cluster to itself. It stands in for a replay that
 * cannot be had. */
static void
estimate(struct stage_view *v, struct waste *w)
{
	const struct change *c = &w->cure;
	double all = SUM(v, duration), longest = view_quantile(v, M_duration, QUANTILE_ONE),
	       count = (double)view_stats(v, M_duration)->w.count;
	double slots = v->slots > 0 ? v->slots : fmax(count, (double)c->tasks),
	       before = fmax(all / fmin(slots, count), longest), after = before;

	if ((c->unhindered || c->tasks) && v->run && v->run->alone)
		before = fmax(before, (double)(v->run->busy.end - v->run->busy.start));
	if (c->tasks)
		after = ceil((double)c->tasks / slots) * c->each_ms;
	else if (c->longest_ms > 0)
		after = fmax((all - fmax(longest - c->longest_ms, 0)) / fmin(slots, count),
			     fmin(c->longest_ms, longest));

	double share = fmax(1 - after * (1 - c->saved) / fmax(before, 1), 0);
	w->task_ms = w->task_ms > 0 ? w->task_ms : all * c->saved;
	w->most_ms = fmax(before, (double)v->stage->wall_ms) *
			     (c->tasks || c->once || c->longest_ms > 0 ? 1 : share) +
		     w->driver_ms;
	w->wall_ms =
		share * (v->stage->time.wall_ms == NONE ? before : (double)v->stage->time.wall_ms) +
		w->driver_ms;
	w->most_ms = fmax(w->most_ms, w->least_ms);
}

static void
suspect(struct review *r, struct suspicions *found, const struct listed *l, const struct waste *w)
{
	const intptr_t key[] = {(intptr_t)l->diagnosis, w->variant};
	struct suspicion **s = (struct suspicion **)map_at(
		&r->page.arena, &found->by_kind, (struct str){(const char *)key, sizeof(key)});

	if (!*s) {
		*(*s = NEW(&r->page.arena, struct suspicion)) =
			(struct suspicion){l->diagnosis, l->rule};
		PUSH(&r->page.arena, found->all, *s);
	}
	PUSH(&r->page.arena, (*s)->wastes, *w);
}

static void
add_to_whole(struct review *r, struct stage_view *v)
{
	for (size_t i = 0; i < MEASURE_COUNT; i++)
		r->whole.sum[i] += v->m.sum[i];
	if (SUM(v, peakJVMHeapMemory) > 0) {
		r->peak_heap =
			fmax(r->peak_heap, view_quantile(v, M_peakJVMHeapMemory, QUANTILE_ONE));
		r->heap_samples += (double)view_stats(v, M_peakJVMHeapMemory)->w.count;
	}
	if (SUM(v, peakOffHeapUnifiedMemory) > 0)
		r->peak_off_heap = fmax(r->peak_off_heap,
					view_quantile(v, M_peakOffHeapUnifiedMemory, QUANTILE_ONE));
	if (SUM(v, gpuMaxDeviceMemoryBytes) > 0)
		r->peak_device = fmax(r->peak_device,
				      view_quantile(v, M_gpuMaxDeviceMemoryBytes, QUANTILE_ONE));
	if (v->query && SUM(v, sr_totalBytesRead) > 0) {
		r->shuffle_stages++;
		r->partitions_needed = fmax(r->partitions_needed, fmin(tasks_needed(v), v->tasks));
	}
}

static struct suspicions
look_at_stages(struct review *r)
{
	/* Among those that are ONE_OF, this is the order of precedence. */
	static const struct diagnosis *const families[] = {of_placement, of_skew,   of_spread,
							   of_joins,     of_scans,  of_repeats,
							   of_gpus,      of_memory, of_overheads};
	VEC(struct listed) all = {0};
	struct suspicions found = {r};
	struct arena scratch = {0};
	struct stage_view v;

	for (size_t i = 0; i < COUNT(families); i++)
		for (const struct diagnosis *d = families[i]; d->rule; d++)
			if (rule_in_force(r, d->rule))
				PUSH(&r->page.arena, all,
				     ((struct listed){d, rule_in_force(r, d->rule)}));
	EACH (stage, r->app->stages.all) {
		bool placed = false;

		view_open(&v, r->study, &scratch, *stage);
		add_to_whole(r, &v);
		if (SUM(&v, duration) < LEAST_STAGE_MS || !view_stats(&v, M_duration)->w.count ||
		    (v.query && r->in_a_loop[root_of(v.query)->place]))
			continue;
		view_open_plan(&v);
		EACH (l, all) {
			struct waste w = {*stage};

			if ((placed && l->diagnosis->standing == ONE_OF) ||
			    !l->diagnosis->sees(r, l->rule, &v, &w))
				continue;
			placed |= l->diagnosis->standing == ONE_OF;
			estimate(&v, &w);
			suspect(r, &found, l, &w);
		}
		if (arena_is_worth_freeing(&scratch))
			arena_free(&scratch);
	}
	arena_free(&scratch);
	return found;
}

/* What is saved of a stage is a share of what the costlier cures have left of it. */
static struct change
combined(struct change had, struct change more, bool leftover)
{
	had.saved = leftover ? fmax(had.saved, more.saved) : 1 - (1 - had.saved) * (1 - more.saved);
	had.longest_ms = had.longest_ms > 0 ? had.longest_ms : more.longest_ms;
	had.each_ms = had.tasks ? had.each_ms : more.each_ms;
	had.tasks = had.tasks ? had.tasks : more.tasks;
	had.unhindered |= more.unhindered;
	had.once |= more.once;
	return had;
}

/* A cure on top of others, and what the replay cannot tell of it. */
struct quote {
	struct scenario scenario;
	double driver_ms, estimated_ms, least_ms, task_ms;
};

/* `changes` has room for every stage's. */
static struct quote
quote_for(const struct review *r, const struct suspicion *s, struct change *changes)
{
	struct quote q = {r->cured};

	q.scenario.changes =
		memcpy(changes, r->cured.changes, r->app->stages.all.n * sizeof(*changes));
	EACH (w, s->wastes) {
		struct change *c = &changes[w->stage->place], had = *c;

		*c = combined(had, w->cure, s->diagnosis->standing == LEFTOVER);

		double left =
			w->cure.saved > 0 ? (c->saved - had.saved) / w->cure.saved : 1 - had.saved;
		q.driver_ms += w->driver_ms;
		q.least_ms = fmax(q.least_ms, w->least_ms * left);
		q.estimated_ms += w->wall_ms * left;
		q.task_ms += w->task_ms * left;
		q.scenario.no_losses |= w->cure.once;
	}
	return q;
}

static double
span_with(const struct review *r, const struct quote *q)
{
	return r->replay ? replay_span(r->replay, q->scenario)
			 : r->cured_ms - (q->estimated_ms - q->driver_ms);
}

static double
saving(const struct review *r, const struct quote *q, double span_ms)
{
	return fmax(r->cured_ms - span_ms + q->driver_ms, q->least_ms);
}

static int
by_waste(const void *left, const void *right)
{
	const struct waste *a = left, *b = right;

	return a->wall_ms != b->wall_ms ? ORDER(b->wall_ms, a->wall_ms)
					: ORDER(a->stage->place, b->stage->place);
}

static int
by_price(const void *left, const void *right)
{
	const struct suspicion *a = *(struct suspicion *const *)left,
			       *b = *(struct suspicion *const *)right;
	int order = ORDER(a->diagnosis->standing == LEFTOVER, b->diagnosis->standing == LEFTOVER);

	order = order ? order : ORDER(b->alone_ms, a->alone_ms);
	order = order ? order : str_cmp(a->rule->name, b->rule->name);
	return order ? order : by_waste(a->wastes.at, b->wastes.at);
}

static void
explain(struct review *r, const struct suspicion *s, struct finding f)
{
	struct stage_view v;
	struct buf others = {0};

	r->in_hand = s;
	view_open(&v, r->study, &r->page.arena, f.place);
	view_open_plan(&v);
	s->diagnosis->explains(r, &v, s->wastes.at, &f);
	EACH (w, s->wastes) {
		if (w > s->wastes.at && w->wall_ms >= s->wastes.at->wall_ms / 100)
			buf_printf(&others, "%.*s,", FMT(w->stage->id));
		if (w->driver_ms > 0 && w->stage->queries.n)
			r->explained_ms[root_of(w->stage->queries.at[0])->place] += w->driver_ms;
	}
	if (others.n)
		f.text = SAY(&r->page, "%s; likewise %s", f.text,
			     say_list(&r->page, "stage", buf_str(&others)));
	buf_free(&others);
	report(r, f);
}

static bool
costs_cores(const struct review *r, const struct finding_rule *rule, double task_ms)
{
	return task_ms >= 1000 * limit(r, rule, "leastSeconds") &&
	       task_ms >= limit(r, rule, "leastTaskShare") * WHOLE(r, duration);
}

static bool
price_alone(void *suspicions, size_t thread, size_t number)
{
	const struct suspicions *found = suspicions;
	const struct review *r = found->review;
	struct suspicion *s = found->all.at[number];
	struct arena scratch = {0};
	double most_ms = 0;

	(void)thread;
	SORT(s->wastes, by_waste);
	EACH (w, s->wastes)
		most_ms += w->most_ms;
	if (r->app->accounts.whole && !is_worth_saying(r, s->rule, most_ms))
		return true;

	struct quote q = quote_for(r, s, NEW_ARRAY(&scratch, struct change, r->app->stages.all.n));
	s->alone_span_ms = span_with(r, &q);
	s->alone_ms = saving(r, &q, s->alone_span_ms);
	arena_free(&scratch);
	return true;
}

/* Each cure is priced with the costlier ones made, as far as those are worth making. */
void
review_stages(struct review *r)
{
	struct suspicions found = look_at_stages(r);
	struct change *made = NEW_ARRAY(&r->page.arena, struct change, r->app->stages.all.n),
		      *tried = NEW_ARRAY(&r->page.arena, struct change, r->app->stages.all.n);
	bool timed = r->app->accounts.whole, any_made = false;

	r->cured.changes = made;
	replay_each(r->replay, found.all.n, price_alone, &found);
	SORT(found.all, by_price);
	EACH (it, found.all) {
		const struct suspicion *s = *it;
		struct finding f = {s->rule, s->wastes.at->stage};

		if (s->alone_ms <= 0) {
			EACH (w, s->wastes)
				f.task_ms += w->task_ms * (1 - made[w->stage->place].saved);
		} else {
			struct quote q = quote_for(r, s, tried);
			double span_ms = any_made ? span_with(r, &q) : s->alone_span_ms;

			f.ms = saving(r, &q, span_ms);
			f.task_ms = q.task_ms;
			if (timed ? is_worth_saying(r, s->rule, f.ms) : f.ms >= 0) {
				tried = made;
				made = (struct change *)q.scenario.changes;
				r->cured = q.scenario;
				r->cured_ms = span_ms;
				any_made = true;
			}
		}
		if (timed && is_worth_saying(r, s->rule, f.ms)) {
			explain(r, s, f);
		} else if (timed ? costs_cores(r, s->rule, f.task_ms) &&
					   f.task_ms >=
						   limit(r, s->rule, "leastShare") *
							   to_double(
								   r->app->accounts.core_ms_held) &&
					   r->span_ms >= 1000 * limit(r, s->rule, "leastRunSeconds")
				 : costs_cores(r, s->rule, f.task_ms = fmax(f.task_ms, f.ms))) {
			f.of = COST_TASKS;
			f.ms = f.task_ms;
			explain(r, s, f);
		}
	}
}
