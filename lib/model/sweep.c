#include "model/sweep.h"
#include <math.h>

/* Numbers of tasks are kept as integers, so that what has come and gone is exactly nothing. */
#define ONE 65536
#define MOST_AT_ONCE 0x1p24

/* What is there now, and what one task, job or query would be due had it always been there. */
struct moment {
	int64_t time;
	int64_t present[PRESENT_EXECUTOR + 1];
	int128 cores_used;
	int64_t cores, gpus;
	struct due rate;
};

static void
add_edge(struct sweep *s, struct edge e)
{
	size_t last = s->edges.n - 1;

	/* One bucket mostly starts where the last one ended. */
	if (s->edges.n && s->edges.at[last].time == e.time && s->edges.at[last].whose == e.whose)
		s->edges.at[last].change += e.change;
	else
		PUSH(s->arena, s->edges, e);
}

void
sweep_add(struct sweep *s, enum presence what, struct due *whose, struct interval when,
	  double amount)
{
	int64_t start = MAX(when.start, s->span.start), end = MIN(when.end, s->span.end);
	int64_t change = (int64_t)(MIN(amount, MOST_AT_ONCE) * ONE + 0.5);

	whose->what = what;
	if (start >= end)
		return;
	add_edge(s, (struct edge){start, change, whose});
	add_edge(s, (struct edge){end, -change, whose});
}

/* `rate` is what each ms from now until then adds. */
static void
fill_slices(struct sweep *s, int64_t now, int64_t until, struct slice rate)
{
	while (s->slice && now < until) {
		while (s->slice->end <= now)
			s->slice++;

		int64_t end = MIN(until, s->slice->end);
		double ms = (double)(end - now);

		s->slice->working_ms += ms * rate.working_ms;
		s->slice->waiting_ms += ms * rate.waiting_ms;
		s->slice->core_ms_held += ms * rate.core_ms_held;
		s->slice->core_ms_used += ms * rate.core_ms_used;
		now = end;
	}
}

/* Shares out the time from now until the next edge. */
static void
advance(struct sweep *s, struct moment *now, int64_t until)
{
	double all_ms = (double)(until - now->time),
	       ms = (double)MAX(until - MAX(now->time, s->first_work), 0);
	double tasks = (double)now->present[PRESENT_TASKS] / ONE,
	       jobs = (double)now->present[PRESENT_JOB] / ONE;
	double cores_used = to_double(now->cores_used) / WHOLE_AMOUNT / ONE;
	/* Less than one task on average is a task for part of the time. */
	double working = ms * MIN(tasks, 1), rest = ms - working;

	if (tasks > 0) {
		double idle = working * MAX((double)now->cores - cores_used / MIN(tasks, 1), 0);

		s->whole.wall_ms += working;
		s->whole.idle_core_ms += idle;
		now->rate.wall_ms += working / tasks;
		now->rate.idle_core_ms += idle / tasks;
	}
	if (jobs > 0) {
		double unstaffed = now->present[PRESENT_EXECUTOR] ? 0 : rest;

		s->whole.waiting_ms += rest;
		s->whole.unstaffed_ms += unstaffed;
		now->rate.waiting_ms += rest / jobs;
		now->rate.unstaffed_ms += unstaffed / jobs;
	} else if (now->present[PRESENT_QUERY]) {
		now->rate.driver_ms += rest * ONE / (double)now->present[PRESENT_QUERY];
	}
	fill_slices(s, now->time, until,
		    (struct slice){.working_ms = MIN(tasks, 1),
				   .waiting_ms = jobs > 0 ? 1 - MIN(tasks, 1) : 0,
				   .core_ms_held = (double)now->cores,
				   .core_ms_used = cores_used});
	s->idle_gpu_ms += (all_ms - working) * (double)now->gpus;
	s->peak_cores = MAX(s->peak_cores, now->cores);
	s->peak_gpus = MAX(s->peak_gpus, now->gpus);
	now->time = until;
}

/* A group is due the rate's growth while it is there: its value on going, less that on coming. */
static void
cross(struct moment *now, const struct edge *e)
{
	double going = -(double)e->change / ONE;
	struct due *d = e->whose;

	now->present[d->what] += e->change;
	if (d->what == PRESENT_TASKS) {
		now->cores_used += (int128)e->change * d->cores_per_task;
		d->wall_ms += going * now->rate.wall_ms;
		d->idle_core_ms += going * now->rate.idle_core_ms;
	} else if (d->what == PRESENT_JOB) {
		d->waiting_ms += going * now->rate.waiting_ms;
		d->unstaffed_ms += going * now->rate.unstaffed_ms;
	} else if (d->what == PRESENT_QUERY) {
		d->driver_ms += going * now->rate.driver_ms;
	} else {
		now->cores += e->change / ONE * d->cores;
		now->gpus += e->change / ONE * d->gpus;
	}
}

/* A radix sort, which keeps the order of equal times, and with it the last bits of each sum. */
static void
sort_edges(struct sweep *s)
{
	enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };
	struct edge *from = s->edges.at, *to = NEW_ARRAY(s->arena, struct edge, s->edges.n);

	for (unsigned shift = 0; (s->span.end - s->span.start) >> shift; shift += DIGIT_BITS) {
		size_t starts[DIGITS + 1] = {0};
		struct edge *sorted = to;

		for (size_t i = 0; i < s->edges.n; i++)
			starts[((from[i].time - s->span.start) >> shift) % DIGITS + 1]++;
		for (size_t i = 1; i < DIGITS; i++)
			starts[i] += starts[i - 1];
		for (size_t i = 0; i < s->edges.n; i++)
			to[starts[((from[i].time - s->span.start) >> shift) % DIGITS]++] = from[i];
		to = from;
		from = sorted;
	}
	s->edges.at = from;
}

void
sweep_run(struct sweep *s)
{
	struct moment now = {.time = s->span.start};

	sort_edges(s);
	EACH (e, s->edges) {
		if (e->time > now.time)
			advance(s, &now, e->time);
		cross(&now, e);
	}
}
