/* placement.c - where tasks ran: on too few executors, on a slow one, or before the others had
 * come. */
#include "rollup/findings/advice.h"

/*
 * Adds a tally's time to its executor's, and returns the sum. An executor has a tally for each
 * stage attempt, and for each part of a log that was read apart.
 */
static int128
add_time(struct review *r, struct map *times, const struct tally *t)
{
	void **slot = map_at_borrowed(&r->page.arena, times, *t->executor);
	int128 *ms = *slot = *slot ? *slot : NEW(&r->page.arena, int128);

	return *ms += t->duration_ms;
}

static bool
sees_locality(struct review *r, const struct finding_rule *rule, struct stage_view *v,
	      struct waste *w)
{
	struct map times = {0};
	double near = 0, known = 0;

	if (!v->run || !v->run->hindered || r->app->executors.all.n < 2 ||
	    value_bytes(setting_of(r->app, "spark.locality.wait"), 1, 1) == 0 ||
	    str_is(setting_of(r->app, "spark.locality.wait"), "0s") ||
	    str_is(setting_of(r->app, "spark.locality.wait"), "0ms"))
		return false;
	EACH (t, v->stage->tallies) {
		for (size_t i = 0; t->detail && i < LOCALITIES; i++) {
			double count = (double)MAX(
				t->detail->of[TALLY_processLocal - TALLY_firstLaunch + i], 0);

			known += count;
			near += i < 2 ? count : 0;
		}
		if (t->outcome == OUTCOME_OK && !t->speculative)
			add_time(r, &times, t);
	}
	w->amounts[0] = (double)times.n;
	w->amounts[1] = SUM(v, duration) / fmax((double)(v->run->busy.end - v->run->busy.start), 1);
	w->cure.unhindered = true;
	/* Slots that were free may have been too slow to be filled, which is the driver's fault. */
	return (near > 0 || known == 0) && v->run->mean_ms >= 10 * TASK_COST_MS &&
	       w->amounts[1] <= limit(r, rule, "slotsUsed") * fmin(v->slots, v->tasks);
}

static void
explain_locality(struct review *r, struct stage_view *v, const struct waste *w, struct finding *f)
{
	struct page *p = &r->page;

	f->text = SAY(
		p,
		"the %s of %s waited for the executors that held their data: they ran on %s, %.0f at a time, while %.0f slots were there",
		say_count(p, v->tasks, "task"), say_stage(r, v),
		say_count(p, w->amounts[0], "executor"), fmax(w->amounts[1], 1), v->slots);
	f->advice = SAY(p, "Let them run anywhere, and fetch their data: set %s.",
			advise(r, f, NULL, "spark.locality.wait", "0s", 0));
}

/* Slower than its peers over the whole run, and not just in its first wave, when every JVM is. */
static bool
is_slow(const struct review *r, const struct finding_rule *rule, const struct group *executor)
{
	return executor &&
	       (double)executor->compared_tasks >=
		       fmax(limit(r, rule, "tasks"), 2 * (double)executor->cores) &&
	       to_double(executor->compared_ms) >=
		       limit(r, rule, "ratio") * to_double(executor->peer_us) / 1000;
}

struct pace_of_some {
	double tasks, ms, rows, longest;
};

static bool
sees_slow_host(struct review *r, const struct finding_rule *rule, struct stage_view *v,
	       struct waste *w)
{
	struct pace_of_some sides[2] = {0}, *slow = &sides[1], *peers = sides;
	double ratio = limit(r, rule, "ratio");
	struct map times = {0};
	int128 most_ms = 0;

	for (size_t i = 0; v->stage->tallies.n > 1 && i < v->stage->tallies.n; i++) {
		const struct tally *t = &v->stage->tallies.at[i];
		const struct group *executor = map_get(&r->app->executors.by_id, *t->executor);
		struct pace_of_some *side = &sides[is_slow(r, rule, executor)];

		if (t->outcome != OUTCOME_OK)
			continue;
		side->tasks += (double)t->count;
		side->ms += to_double(t->duration_ms);
		side->rows += t->detail ? (double)MAX(DETAIL(t->detail, recordsRead) > 0
							      ? DETAIL(t->detail, recordsRead)
							      : DETAIL(t->detail, bytesRead),
						      0)
					: 0;
		side->longest =
			fmax(side->longest, t->detail ? (double)DETAIL(t->detail, longest) : 0);

		int128 ms = side == slow ? add_time(r, &times, t) : 0;
		if (ms > most_ms) {
			most_ms = ms;
			w->other = executor;
		}
	}
	if (!w->other || peers->tasks <= 0)
		return false;

	double own = slow->ms / slow->tasks, usual = peers->ms / peers->tasks;
	/* One heavy task, or more rows, is not the host's fault. */
	if (own < ratio * usual ||
	    (slow->tasks > 1 && slow->ms - slow->longest < ratio * usual * (slow->tasks - 1)) ||
	    (peers->rows > 0 && slow->ms * peers->rows < ratio * peers->ms * slow->rows))
		return false;
	w->cure.longest_ms = peers->longest;
	w->cure.saved = ((peers->longest > 0 ? fmin(own, peers->longest) : own) - usual) *
			slow->tasks / SUM(v, duration);
	w->task_ms = (own - usual) * slow->tasks;
	return true;
}

static void
explain_slow_host(struct review *r, struct stage_view *v, const struct waste *w, struct finding *f)
{
	struct page *p = &r->page;
	const struct group *e = w->other, *host = map_get(&r->app->hosts.by_id, e->name);
	double own = to_double(e->compared_ms), peers = fmax(to_double(e->peer_us) / 1000, 1);

	f->place = host ? host : e;
	f->text = SAY(
		p,
		"executor %s on %s took %.1f times as long as its peers over as much data: %s for %s, against %s at their pace, most in stage %.*s",
		page_field(p, e->id, 40), page_field(p, e->name, 80), own / peers, say_ms(p, own),
		say_count(p, (double)e->compared_tasks, "task"), say_ms(p, peers),
		FMT(v->stage->id));
	f->advice = SAY(
		p, "Check that host's disks and its other load, or exclude it from the cluster%s.",
		value_is_true(setting_of(r->app, "spark.speculation"), false)
			? ""
			: SAY(p, "; if the tasks can safely run twice, %s wins some of this back",
			      say_setting(r, NULL, "spark.speculation")));
}

const struct diagnosis of_placement[] = {{"locality", sees_locality, explain_locality, ONE_OF},
					 {"slow-host", sees_slow_host, explain_slow_host, ONE_OF},
					 {0}};

/* How many executors there were at the first launch, and at most; when that was; and whether any
 * was let go before. */
struct growth {
	double at_first, most, after_ms;
	bool shrank;
};

static int
by_time(const void *left, const void *right)
{
	const struct capacity *a = left, *b = right;

	return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->slots, b->slots);
}

static struct growth
growth_of(struct review *r)
{
	VEC(struct capacity) steps = {0};
	struct growth g = {0};
	int64_t first = r->app->whole.time.first_launch;
	double count = 0;

	EACH (e, r->app->executors.all) {
		if ((*e)->start != NONE)
			PUSH(&r->page.arena, steps,
			     ((struct capacity){clamp_time((*e)->start), 1}));
		if ((*e)->start != NONE && (*e)->first_removal != NONE)
			PUSH(&r->page.arena, steps,
			     ((struct capacity){clamp_time((*e)->first_removal), -1, (*e)->lost}));
	}
	SORT(steps, by_time);

	bool let_go = false;
	EACH (step, steps) {
		count += (double)step->slots;
		let_go |= step->slots < 0 && !step->by_loss;
		g.shrank |= let_go && step->slots > 0;
		g.at_first = step->time <= first ? count : g.at_first;
		g.after_ms = count > g.most ? (double)(step->time - first) : g.after_ms;
		g.most = fmax(g.most, count);
	}
	return g;
}

void
review_ramp_up(struct review *r)
{
	const struct finding_rule *rule = rule_in_force(r, "ramp-up");
	struct page *p = &r->page;
	bool dynamic = value_is_true(setting_of(r->app, "spark.dynamicAllocation.enabled"), false);

	if (!rule || !r->replay || r->app->executors.all.n < 2)
		return;

	struct growth g = growth_of(r);
	if (g.after_ms <= 0 && !g.shrank)
		return;

	struct finding f = {
		rule, &r->app->whole,
		.ms = r->cured_ms -
		      replay_span(r->replay, (struct scenario){1, .executors_ready = true})};
	if (!is_worth_saying(r, rule, f.ms) || (!g.shrank && f.ms > g.after_ms + r->span_ms / 10))
		return;
	r->cured.executors_ready = true;
	r->cured_ms -= f.ms;
	f.text = SAY(
		p, "tasks waited while executors were added: work began on %.0f, and %s",
		g.at_first,
		g.shrank ? SAY(p, "some of the %.0f were let go and had to be asked for again",
			       g.most)
			 : SAY(p, "there were %.0f only after %s", g.most, say_ms(p, g.after_ms)));
	if (manager_of(r->app) == MANAGER_DATABRICKS)
		f.advice = SAY(p, "Give the cluster a minimum of %.0f workers, or a fixed size.",
			       g.most);
	else if (dynamic && g.shrank)
		f.advice = SAY(p, "Keep them, at the price of idle cores: set %s.",
			       advise_number(r, &f, NULL, "spark.dynamicAllocation.minExecutors",
					     g.most, 0));
	else if (dynamic &&
		 value_number(setting_of(r->app, "spark.dynamicAllocation.initialExecutors"), 0) <
			 g.most &&
		 value_number(setting_of(r->app, "spark.dynamicAllocation.minExecutors"), 0) <
			 g.most &&
		 value_number(setting_of(r->app, "spark.executor.instances"), 0) < g.most)
		f.advice =
			SAY(p, "Start with as many as it came to use: set %s.",
			    advise_number(r, &f, NULL, "spark.dynamicAllocation.initialExecutors",
					  g.most, 0));
	else
		f.advice =
			"They were all asked for at the start, so the cluster was slow to grant them: see whether its queue or its nodes had room.";
	report(r, f);
}
