/* estimates.c - the span at one size, and how far it may be out. */
#include "rollup/forecast/forecast.h"
#include <math.h>

/* One run differs from the next by about this much. */
#define NOISE 0.05
/*
 * For each doubling or halving. What a log cannot show, such as cores that share a disk
 * or a memory bus, mostly makes a change of size count for less than the replay says, and seldom
 * for more.
 */
#define LESS_EFFECT 0.12
#define MORE_EFFECT 0.04

/* The wall time that the other things that tasks may do would add to a forecast, or take from it.
 */
struct doubt {
	double up_ms, down_ms;
};

static void
add_doubt(struct doubt *d, const struct stage_run *run, double scale, double taken, double one,
	  double other)
{
	double ms = to_double(run->attempt->tallied_ms) /
		    fmin(fmax((double)run->slots * scale, 1), (double)run->tasks);

	d->up_ms += ms * fmax(fmax(one, other) - taken, 0);
	d->down_ms += ms * fmax(taken - fmin(one, other), 0);
}

static struct estimate
with_range(const struct replay *r, double cores, double span_ms, struct doubt d)
{
	const struct accounts *a = &r->app->accounts;
	double doublings = log2(cores / (double)a->peak_cores), span = fmax(span_ms, 1),
	       in_tasks = fmax(1 - time_with_no_task(a) / span, 0),
	       /* Where the size changes little, there is little to be wrong about. */
		reach = fmin(
			fabs(doublings) * in_tasks,
			fmax(2 * fabs(log2(span / fmax(r->replayed_ms, 1))), fabs(doublings) / 4)),
	       always = NOISE + replay_error(r),
	       up = hypot(always + reach * (doublings > 0 ? LESS_EFFECT : MORE_EFFECT),
			  d.up_ms / span),
	       down = hypot(always + reach * (doublings > 0 ? MORE_EFFECT : LESS_EFFECT),
			    d.down_ms / span);

	return (struct estimate){cores, span_ms, span_ms / (1 + down), span_ms * (1 + up), r};
}

/* One log cannot tell whether the network and the disks grow with the cluster, so the range has
 * both. */
static struct estimate
estimate_alone(const struct replay *r, double cores)
{
	double scale = cores / (double)r->app->accounts.peak_cores;
	struct doubt d = {0};

	EACH (run, r->runs)
		if (run->fetching > 0)
			add_doubt(&d, run, scale, replay_stretch(r, run, scale, USUAL_CROWDING),
				  replay_stretch(r, run, scale, 0),
				  replay_stretch(r, run, scale, 1));
	return with_range(r, cores,
			  scale == 1 ? r->replayed_ms : replay_span(r, (struct scenario){scale}),
			  d);
}

static size_t
nearest_run(const struct recurrence *family, double cores)
{
	size_t nearest = 0;

	for (size_t i = 1; i < family->runs.n; i++)
		if (fabs(log(family->runs.at[i]->cores / cores)) <
		    fabs(log(family->runs.at[nearest]->cores / cores)))
			nearest = i;
	return nearest;
}

static const struct replay *
replay_of(struct forecaster *f, size_t run)
{
	f->studies =
		f->studies ? f->studies : NEW_ARRAY(&f->arena, struct study *, f->family->runs.n);
	if (!f->studies[run])
		study_open(f->studies[run] = NEW(&f->arena, struct study), f->study->catalog,
			   f->study->works, f->family->runs.at[run]->app);
	return study_replay(f->studies[run]);
}

/* How many times their own like stages' task time and tasks would be; NAN if the other runs do not
 * show it. */
struct lesson {
	double work, tasks;
};

static const struct lesson *
lesson_of(struct arena *a, struct map *known, const struct recurrence *family,
	  const struct like_stages *like, double cores)
{
	struct lesson **l = (struct lesson **)map_at_id(a, known, (int64_t)like->key);

	if (!*l)
		*(*l = NEW(a, struct lesson)) = (struct lesson){
			learnt_amount(family, like->key, TASK_MS, cores) / like->of[TASK_MS],
			learnt_amount(family, like->key, TASK_COUNT, cores) / like->of[TASK_COUNT]};
	return *l;
}

/* The run of the nearest size is replayed with the work that all show. Beyond their sizes a trend
 * may go on or stop, so half of it is taken, and the range has both. */
static struct estimate
estimate_together(struct forecaster *f, double cores)
{
	const struct recurrence *family = f->family;
	size_t nearest = nearest_run(family, cores);
	const struct member *m = family->runs.at[nearest];
	const struct replay *r = replay_of(f, nearest);
	struct arena scratch = {0};
	struct change *changes = NEW_ARRAY(&scratch, struct change, m->app->stages.all.n);
	struct map lessons = {0};
	struct doubt d = {0};
	double scale = cores / m->cores, usual_no_task_ms = 0;
	bool beyond = cores < family->runs.at[0]->cores ||
		      cores > family->runs.at[family->runs.n - 1]->cores;

	EACH (run, r->runs) {
		const struct lesson *l =
			lesson_of(&scratch, &lessons, family, m->of_stage[run->stage_place], cores);
		double learnt = isfinite(l->work) ? l->work
						  : replay_stretch(r, run, scale, USUAL_CROWDING),
		       stretch = beyond && isfinite(l->work) ? sqrt(learnt) : learnt,
		       tasks = fmax(round((double)run->tasks * l->tasks), 1);
		struct change *c = &changes[run->stage_place];

		add_doubt(&d, run, scale, stretch, learnt, beyond ? 1 : learnt);
		/* A scan or a default parallelism may give a stage as many tasks as there are
		 * cores. */
		if (fabs(log(l->tasks)) > log(1.25) && tasks <= MOST_UNITS &&
		    run->stage->attempts.n == 1)
			*c = (struct change){
				.tasks = (int64_t)tasks,
				.each_ms = stretch * to_double(run->attempt->tallied_ms) / tasks};
		else
			c->saved = 1 - stretch;
	}
	EACH (run, family->runs)
		usual_no_task_ms += (*run)->no_task_ms / (double)family->runs.n;

	double span_ms = replay_span(r, (struct scenario){scale, changes, .paced = true});
	arena_free(&scratch);
	return with_range(r, cores, fmax(span_ms + usual_no_task_ms - m->no_task_ms, 1), d);
}

struct estimate
estimate_at(struct forecaster *f, double cores)
{
	return f->family ? estimate_together(f, cores)
			 : estimate_alone(study_replay(f->study), cores);
}

void
forecaster_close(struct forecaster *f)
{
	for (size_t i = 0; f->studies && i < f->family->runs.n; i++)
		if (f->studies[i])
			study_close(f->studies[i]);
	arena_free(&f->arena);
}
