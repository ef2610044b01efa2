/* pace.c - the parts of a task's time that depend on the size of the cluster. */
#include "rollup/replay/replay.h"
#include <math.h>

/* A warm-up that took less than this, in all the slots together, is not worth looking for. */
#define LEAST_WARM_UP_MS 200.0

static int
by_length(const void *a, const void *b)
{
	return ORDER(*(const float *)a, *(const float *)b);
}

static bool
is_even(const struct measures *m, enum measure measure, double tasks)
{
	return (double)MAX(series_max(&m->series[measure]), 0) <= 1.5 * m->sum[measure] / tasks;
}

/*
 * A slot's first task compiles the stage's code, starts a Python worker and fetches its broadcasts.
 * That shows if every task of the first wave was slow, though none had more to read.
 */
static double
first_wave_excess(const struct stage_run *run, const struct measures *m)
{
	size_t wave = (size_t)run->slots, later = run->durations.n - wave;
	float sorted[BUSY_EXACT], shortest = INFINITY;
	double ms = 0;

	if (!run->alone || !wave || run->tasks > BUSY_EXACT || run->durations.n < 2 * wave + 2)
		return 0;
	memcpy(sorted, run->durations.at + wave, later * sizeof(*sorted));
	sort_elements(sorted, later, sizeof(*sorted), by_length);
	for (size_t i = 0; i < wave; i++) {
		shortest = MIN(shortest, run->durations.at[i]);
		ms += run->durations.at[i] - sorted[later / 2];
	}
	return shortest > sorted[3 * later / 4] &&
			       is_even(m, M_input_bytesRead, (double)run->tasks) &&
			       is_even(m, M_sr_totalBytesRead, (double)run->tasks)
		       ? ms
		       : 0;
}

/* Only an executor's first tasks fetch the jars and the stage's closure. */
static double
deserialising_excess(struct pooler *pooler, const struct measures *m)
{
	struct figure f = {0};

	if (m->sum[M_executorDeserializeTime] < fmax(LEAST_WARM_UP_MS, m->sum[M_duration] / 500))
		return 0;
	figure_add(pooler, &pooler->figures_arena, &f, &m->series[M_executorDeserializeTime], 1);
	return f.stats.w.count
		       ? m->sum[M_executorDeserializeTime] -
				 (double)f.stats.w.count * (double)stats_quantile(&f.stats, P50)
		       : 0;
}

void
replay_find_paces(struct replay *r)
{
	struct pooler pooler = {0};
	struct measures m;

	EACH (run, r->runs) {
		if (to_double(run->attempt->tallied_ms) < LEAST_WARM_UP_MS ||
		    run->stage->attempts.n > 1)
			continue;
		measure_stage(run->stage, &m);
		if (!(m.sum[M_duration] > 0))
			continue;

		double warm_ms =
			fmax(first_wave_excess(run, &m), deserialising_excess(&pooler, &m));
		run->fetching =
			(float)fmin(fmax(m.sum[M_sr_fetchWaitTime] / m.sum[M_duration], 0), 1);
		run->warming = (float)fmin(fmax(warm_ms / m.sum[M_duration], 0), 1 - run->fetching);
		if (arena_is_worth_freeing(&pooler.figures_arena))
			arena_free(&pooler.figures_arena);
	}
	pooler_free(&pooler);
}

static double
crowd_at(const struct stage_run *run, double scale)
{
	double tasks = (double)run->tasks;

	return fmin(fmax(round((double)run->slots * scale), 1), tasks) /
	       fmin(fmax((double)run->slots, 1), tasks);
}

/* Of a shuffle on n hosts, all but one part in n crosses the network. */
double
replay_stretch(const struct replay *r, const struct stage_run *run, double scale, double crowding)
{
	if (scale == 1 || isinf(scale) || run->fetching + run->warming == 0)
		return 1;

	double hosts = (double)r->app->hosts.all.n, crowd = crowd_at(run, scale),
	       waiting = hosts > 1 ? pow(crowd, crowding) * (1 - 1 / ceil(hosts * scale)) /
					     (1 - 1 / hosts)
				   : 1;

	return 1 + run->fetching * (waiting - 1) + run->warming * (crowd - 1);
}

/* More slots make more tasks pay the warm-up, but none pays more than the longest did. */
void
replay_pace(const struct replay *r, const struct stage_run *run, double scale, struct change *c)
{
	double stretch = replay_stretch(r, run, scale, USUAL_CROWDING);

	c->saved = 1 - (1 - c->saved) * stretch;
	if (stretch > 1 && run->warming > 0 && c->longest_ms == 0 && !c->tasks)
		c->longest_ms =
			run->longest_ms * (1 - run->warming * (crowd_at(run, scale) - 1) / stretch);
}
