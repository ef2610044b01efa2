/* schedule.c - Spark's scheduler in small: each free slot goes to the next task of the earliest
 * job. */
#include "rollup/replay/heap.h"
#include "rollup/replay/replay.h"
#include <math.h>

/*
 * While many waves of an attempt are left, a slot takes several tasks at once, so the cost of a
 * replay hardly grows with the tasks. The last waves, which decide its end, are run task by task.
 */
enum { FINE_WAVES = 16, NO_LIMIT = 1 << 30 };

/* Equal tasks, of which a cure may make one for each of thousands of slots, go in so many bundles.
 */
enum { MOST_ABREAST = 32 };

/* Among many attempts, chance evens out in one draw. */
enum { DRAWS = 6, MOST_RUNS_DRAWN = 200 };

/* The ranks of events, in the order in which those of one instant are taken. */
enum { SLOTS_CHANGE, TASKS_END, MOMENT_COMES, GATE_OPENS };

/* Of an attempt that is under way. Few of a long run's are at once, so these are used again. */
struct progress {
	struct change change;
	int64_t tasks, launched, ended, running;
	int64_t bundle; /* the slots that one launch takes */
	size_t placed, dealt;
	double first_launch, *end_times; /* the second only if it has gates */
	bool queued, awaits_gate;
	struct progress *next_spare;
};

struct pool_queue {
	struct heap runs;
	int64_t running;
};

struct cluster_state {
	VEC(struct pool_queue) pools;
	int64_t slots, running, active_runs, period;
	size_t next_step;
	int64_t busy_until; /* by the run's own clock, of the attempts so far */
	double shift; /* of the replay's clock against the run's, since the cluster was last idle */
};

struct schedule {
	const struct replay *replay;
	struct scenario scenario;
	struct arena arena;
	struct heap events;
	struct progress **runs, *spare;
	struct cluster_state *clusters;
	uint32_t *waited_for;
	VEC(struct entrant) free_at; /* for time_alone() */
	size_t active_runs;
	double now, *busy_ms;
};

static void
expect(struct schedule *s, double time, uint32_t rank, size_t index, int64_t amount)
{
	heap_push(&s->arena, &s->events,
		  (struct heap_entry){MAX(time, s->now), rank, (uint32_t)index, amount});
}

static size_t
index_of(const struct schedule *s, const struct stage_run *run)
{
	return (size_t)(run - s->replay->runs.at);
}

static int64_t
scaled(const struct schedule *s, const struct cluster *c, int64_t slots)
{
	slots = slots && s->scenario.executors_ready ? c->peak : slots;
	return slots ? (int64_t)fmin(fmax(round((double)slots * s->scenario.scale), 1), NO_LIMIT)
		     : 0;
}

static void
expect_step(struct schedule *s, const struct cluster *c)
{
	struct cluster_state *state = &s->clusters[c->place];

	if (state->next_step < c->steps.n)
		expect(s, (double)c->steps.at[state->next_step].time + state->shift, SLOTS_CHANGE,
		       c->place, state->period);
	else if (!state->slots) /* the replay has outlasted the executors */
		state->slots = scaled(s, c, c->peak);
}

/* Executors are let go because they are idle, so while there is work only a loss takes slots away;
 * and only one that this work really met. */
static void
take_step(struct schedule *s, const struct cluster *c)
{
	struct cluster_state *state = &s->clusters[c->place];
	const struct capacity *step = &c->steps.at[state->next_step++];
	int64_t slots = scaled(s, c, step->slots);

	state->slots = step->by_loss && !s->scenario.no_losses && step->time < state->busy_until
			       ? slots
			       : MAX(state->slots, slots);
	expect_step(s, c);
}

/* The job whose turn, and time of submission, this one has in this draw. */
static const struct moment *
as_drawn(const struct schedule *s, const struct moment *m)
{
	size_t n = m->race ? m->race->starts.n : 0, draw = s->scenario.draw;

	return n ? m->race->starts
			       .at[((draw / n % 2 ? n - 1 - m->place_in_race : m->place_in_race) +
				    draw) %
				   n]
		 : m;
}

static void
enqueue(struct schedule *s, const struct stage_run *run)
{
	size_t index = index_of(s, run);
	struct cluster_state *state = &s->clusters[run->cluster->place];
	struct progress *p = s->runs[index];

	if (p->queued || p->launched == p->tasks)
		return;
	while (state->pools.n <= run->pool)
		PUSH(&s->arena, state->pools, (struct pool_queue){0});
	heap_push(&s->arena, &state->pools.at[run->pool].runs,
		  (struct heap_entry){run->job_start ? as_drawn(s, run->job_start)->job_place : 0,
				      0, (uint32_t)index});
	p->queued = true;
}

static void
finish_run(struct schedule *s, const struct stage_run *run)
{
	size_t index = index_of(s, run);
	struct progress *p = s->runs[index];

	if (s->busy_ms)
		s->busy_ms[index] = s->now - p->first_launch;
	p->next_spare = s->spare;
	s->spare = p;
	expect(s, s->now + (double)(run->life.end - run->busy.end), MOMENT_COMES, run->done->place,
	       0);
}

/* The time for which the next slot is taken. `count` is set to the tasks that it stands for. */
HOT double
deal(const struct stage_run *run, struct progress *p, int64_t slots, unsigned draw, int64_t *count)
{
	bool even = p->change.tasks, has_placed = !even && p->placed < run->placed_count;
	int64_t width = run->most_at_once && !p->change.unhindered ? MIN(slots, run->most_at_once)
								   : slots,
		left = p->tasks - p->launched, fine = even ? 2 : FINE_WAVES;
	int64_t before_placed = has_placed ? run->placed[p->placed].index - p->launched : left;
	double ms;

	*count = p->tasks > BUSY_EXACT && before_placed > 1 && left >= 2 * width * fine
			 ? MIN(left / (fine * width), before_placed)
			 : 1;
	if (even)
		ms = p->change.each_ms;
	else if (before_placed <= 0)
		ms = run->placed[p->placed++].ms;
	else if (p->dealt < run->burst)
		ms = run->durations.at[(p->dealt++ + draw * run->burst / DRAWS) % run->burst];
	else if (*count > 1)
		ms = run->mean_ms;
	else
		ms = run->durations
			     .at[p->dealt++ < run->durations.n ? p->dealt - 1
							       : (p->dealt - 1) % run->durations.n];
	ms = p->change.longest_ms > 0 ? MIN(ms, p->change.longest_ms) : ms;
	ms = MAX(ms + (even ? 0 : run->overhead_ms), 0) * (1 - p->change.saved) * (double)*count;
	/* With a slot for each, all that are left end with the longest, so a sample of them will
	 * do. */
	if (width >= p->tasks && p->tasks > BUSY_EXACT && (even || p->dealt >= run->durations.n))
		*count = MAX(before_placed, 1);
	p->launched += *count;
	return ms;
}

static double
equal_ms(const struct change *c)
{
	return (c->longest_ms > 0 ? MIN(c->each_ms, c->longest_ms) : c->each_ms) * (1 - c->saved);
}

/* How long an attempt takes on slots that it has to itself: each task goes to the one that is free
 * first. */
static double
time_alone(struct schedule *s, const struct stage_run *run, struct progress p, int64_t slots)
{
	size_t n = 0;
	double last = 0;
	int64_t count;

	if (p.change.tasks)
		return ceil((double)p.tasks / (double)slots) * equal_ms(&p.change);
	for (s->free_at.n = 0; p.launched < p.tasks && (int64_t)n < slots; n++) {
		double end = deal(run, &p, slots, s->scenario.draw, &count);

		PUSH(&s->arena, s->free_at, (struct entrant){end});
		last = MAX(last, end);
	}
	if (p.launched >= p.tasks)
		return last;
	for (size_t i = 0; i < n; i++) {
		struct entrant slot = {s->free_at.at[i].time, n + i};

		PUSH(&s->arena, s->free_at, slot);
	}
	knockout_play(s->free_at.at, n);
	while (p.launched < p.tasks) {
		double end = s->free_at.at[1].time + deal(run, &p, slots, s->scenario.draw, &count);

		knockout_replace_winner(s->free_at.at, end);
		last = MAX(last, end);
	}
	return last;
}

/* Only for speed: most attempts have the cluster to themselves, and need none of the events. */
static bool
run_alone(struct schedule *s, const struct stage_run *run, struct progress *p)
{
	struct cluster_state *state = &s->clusters[run->cluster->place];
	/* If each task loses the same share of its time, so does the attempt. */
	bool alike = !p->change.tasks && p->change.longest_ms == 0 && !s->scenario.draw;

	if (s->active_runs > 1 || !state->slots || p->end_times || run->most_at_once ||
	    (s->events.n && s->events.at[0].rank != SLOTS_CHANGE))
		return false;

	struct stage_run *known = &s->replay->runs.at[index_of(s, run)];
	double ms = alike && run->remembered_slots == state->slots
			    ? run->remembered_ms * (1 - p->change.saved)
			    : time_alone(s, run, *p, state->slots);

	if (!s->replay->built) {
		known->remembered_slots = state->slots;
		known->remembered_ms = ms;
	}
	if ((s->events.n && s->events.at[0].key < s->now + ms) ||
	    (state->next_step < run->cluster->steps.n &&
	     (double)run->cluster->steps.at[state->next_step].time + state->shift < s->now + ms))
		return false;
	s->now += ms;
	s->active_runs = 0;
	state->active_runs = 0;
	finish_run(s, run);
	return true;
}

static void
submit(struct schedule *s, const struct stage_run *run)
{
	const struct cluster *c = run->cluster;
	size_t index = index_of(s, run);
	struct cluster_state *state = &s->clusters[c->place];
	struct progress *p = s->runs[index] = s->spare ? s->spare : NEW(&s->arena, struct progress);
	bool first = index == s->replay->first_run[run->stage_place];

	s->spare = p->next_spare;
	*p = (struct progress){.first_launch = s->now};
	if (s->scenario.changes)
		p->change = s->scenario.changes[run->stage_place];
	if (!s->scenario.paced)
		replay_pace(s->replay, run, s->scenario.scale, &p->change);
	p->change.tasks = first ? p->change.tasks : 0;
	p->change.unhindered |= p->change.tasks > 0;
	p->tasks = p->change.tasks ? p->change.tasks : p->change.once && !first ? 0 : run->tasks;
	if (!p->tasks) {
		finish_run(s, run);
		return;
	}
	if (run->gates && !p->change.unhindered)
		p->end_times = NEW_ARRAY(&s->arena, double, (size_t)p->tasks);
	s->active_runs++;
	state->busy_until = MAX(state->busy_until, run->busy.end);
	if (!state->active_runs++) {
		int64_t had = slots_at(c, run->ready->time);

		state->shift = s->now - (double)run->ready->time;
		state->next_step = step_after(c, run->ready->time);
		state->slots = s->scenario.no_losses && state->next_step &&
					       c->steps.at[state->next_step - 1].by_loss
				       ? MAX(state->slots, scaled(s, c, had))
				       : scaled(s, c, had);
		state->period++;
		if (run_alone(s, run, p))
			return;
		expect_step(s, c);
	}
	enqueue(s, run);
}

/* One that may not is queued again when a task of its own ends, or its gate opens. */
static bool
may_launch(struct schedule *s, const struct stage_run *run, struct progress *p)
{
	const struct gate *gate = p->end_times ? &run->gates[p->launched] : NULL;

	/* What held a first attempt back on the real cluster says nothing of the least time. */
	if (isinf(s->scenario.scale) && !(gate && gate->repeats))
		return true;
	if (run->most_at_once && !p->change.unhindered && p->running >= run->most_at_once)
		return false;
	if (!gate || (int64_t)gate->ended > p->ended)
		return !gate;

	double opens =
		(gate->ended ? p->end_times[gate->ended - 1] : p->first_launch) + gate->delay_ms;
	if (opens > s->now && !p->awaits_gate)
		expect(s, opens, GATE_OPENS, index_of(s, run), 0);
	p->awaits_gate = opens > s->now;
	return !p->awaits_gate;
}

static void
launch(struct schedule *s, const struct stage_run *run, struct progress *p, int64_t slots)
{
	int64_t count;

	if (!p->launched) {
		p->first_launch = s->now;
		p->bundle = p->change.tasks ? MAX(MIN(slots, p->tasks) / MOST_ABREAST, 1) : 1;
	}

	double ms = deal(run, p, slots, s->scenario.draw, &count);
	int64_t beside = MIN(count * (p->bundle - 1), p->tasks - p->launched);

	p->launched += beside;
	p->running++;
	expect(s, s->now + ms, TASKS_END, index_of(s, run), count + beside);
}

/* Of several pools, the one with the fewest tasks running goes first. */
static void
fill_slots(struct schedule *s, struct cluster_state *state)
{
	while (state->running < state->slots) {
		struct pool_queue *next = NULL;

		EACH (pool, state->pools)
			if (pool->runs.n && (!next || pool->running < next->running))
				next = pool;
		if (!next)
			return;

		const struct stage_run *run = &s->replay->runs.at[next->runs.at[0].index];
		struct progress *p = s->runs[next->runs.at[0].index];
		bool launches = may_launch(s, run, p);

		if (launches) {
			launch(s, run, p, state->slots);
			state->running += p->bundle;
			next->running += p->bundle;
		}
		if (!launches || p->launched == p->tasks) {
			heap_pop(&next->runs);
			p->queued = false;
		}
	}
}

static void
end_tasks(struct schedule *s, const struct stage_run *run, struct progress *p, int64_t count)
{
	struct cluster_state *state = &s->clusters[run->cluster->place];

	if (p->end_times)
		p->end_times[p->ended] = s->now;
	p->ended += count;
	p->running--;
	state->running -= p->bundle;
	state->pools.at[run->pool].running -= p->bundle;
	enqueue(s, run);
	if (p->ended < p->tasks)
		return;
	state->period += !--state->active_runs;
	s->active_runs--;
	finish_run(s, run);
}

static void
reach(struct schedule *s, const struct moment *m)
{
	for (const struct follower *f = m->followers; f; f = f->next)
		if (++s->waited_for[f->moment->place] == f->moment->waits_for)
			expect(s,
			       s->now + (double)(as_drawn(s, f->moment)->time -
						 f->moment->latest->time),
			       MOMENT_COMES, f->moment->place, 0);
	if (m->starts)
		submit(s, m->starts);
}

double
replay_measure(const struct replay *r, struct scenario scenario, double *busy_ms)
{
	struct schedule s = {r, scenario, .now = (double)r->app->accounts.start};
	double end = s.now;

	s.busy_ms = busy_ms;
	s.runs = NEW_ARRAY(&s.arena, struct progress *, r->runs.n);
	s.clusters = NEW_ARRAY(&s.arena, struct cluster_state, r->clusters.n);
	s.waited_for = NEW_ARRAY(&s.arena, uint32_t, r->moments.n);
	for (expect(&s, s.now, MOMENT_COMES, 0, 0); s.events.n;) {
		struct heap_entry e = heap_pop(&s.events);

		s.now = e.key;
		if (e.rank == MOMENT_COMES) {
			end = e.index + 1 == r->moments.n ? s.now : end;
			reach(&s, r->moments.at[e.index]);
		} else if (e.rank == TASKS_END) {
			end_tasks(&s, &r->runs.at[e.index], s.runs[e.index], e.amount);
		} else if (e.rank == GATE_OPENS) {
			s.runs[e.index]->awaits_gate = false;
			enqueue(&s, &r->runs.at[e.index]);
		} else if (e.amount == s.clusters[e.index].period) {
			take_step(&s, r->clusters.at[e.index]);
		}
		for (size_t i = 0; s.active_runs && i < r->clusters.n &&
				   (!s.events.n || s.events.at[0].key > s.now);
		     i++)
			fill_slots(&s, &s.clusters[i]);
	}
	arena_free(&s.arena);
	return end - (double)r->app->accounts.start;
}

double
replay_span(const struct replay *r, struct scenario s)
{
	unsigned draws = s.scale == 1 || r->runs.n > MOST_RUNS_DRAWN ? 1 : DRAWS;
	double total = 0;

	for (s.draw = 0; s.draw < draws; s.draw++)
		total += replay_measure(r, s, NULL);
	return total / draws;
}
