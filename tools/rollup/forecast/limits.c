/* limits.c - the sizes of cluster that could not run the job as it ran. */
#include "page/phrases.h"
#include "rollup/forecast/forecast.h"
#include "rollup/study/patterns.h"
#include <math.h>

double
cores_per_executor(const struct app *app)
{
	double cores = 0, count = 0;

	EACH (e, app->executors.all) {
		cores += (double)MAX(MIN((*e)->cores, MOST_UNITS), 0);
		count += (*e)->cores > 0;
	}
	return count > 0 && manager_of(app) != MANAGER_LOCAL ? round(cores / count) : 1;
}

bool
has_like_executors(const struct app *app)
{
	double each = cores_per_executor(app);

	EACH (e, app->executors.all)
		if ((*e)->cores > 0 && (double)(*e)->cores != each)
			return false;
	return manager_of(app) != MANAGER_LOCAL;
}

/* What the run itself got by with is enough, whatever the evidence. */
static bool
raises_the_least(struct limits *l, const struct app *app, double cores)
{
	bool raises = (cores = fmin(cores, (double)app->accounts.peak_cores)) > l->least_cores;

	l->least_cores = fmax(l->least_cores, cores);
	return raises;
}

static void
limit_by_tasks(struct limits *l, struct page *p, struct study *s)
{
	const struct replay *r = study_replay(s);

	EACH (run, r->runs) {
		double cpus = ceil((double)task_cpus(run->stage) / WHOLE_AMOUNT),
		       tasks = (double)MAX(run->attempt->declared_tasks, 1);

		if (raises_the_least(l, r->app, cpus))
			l->below = SAY(p, "each task of stage %.*s needs %s", FMT(run->stage->id),
				       say_count(p, cpus, "core"));
		if ((run->stage->barrier || run->tasks <= run->slots) && is_a_gang(s, run->stage) &&
		    raises_the_least(l, r->app,
				     ceil(tasks * (double)r->app->accounts.peak_cores /
					  (double)MAX(run->cluster->peak, 1))))
			l->below = SAY(
				p, "stage %.*s %s, which needs a slot for each of its %s at once",
				FMT(run->stage->id),
				run->stage->barrier ? "is a barrier stage"
						    : "trains a model across its tasks",
				say_count(p, tasks, "task"));
	}
}

static bool
reads_files(const struct stage_view *v)
{
	for (size_t i = 0; v->top && i < v->top->part.n; i++)
		if (v->top->part.at[i]->type.role == ROLE_SCAN)
			return true;
	return false;
}

/* A cached block counts as input at its size in memory. The least that a later stage read is taken.
 */
static double
largest_cache(struct study *s)
{
	struct arena kept = {0}, scratch = {0};
	struct map by_rdds = {0};
	VEC(double *) sizes = {0};
	double most = 0;

	EACH (stage, s->app->stages.all) {
		struct str cached = (*stage)->lineage && (*stage)->attempts.n == 1
					    ? (*stage)->lineage->cached
					    : S("");
		struct stage_view v;

		if (!str_has(cached, ":memory") && !str_has(cached, ":both"))
			continue;

		double **size = (double **)map_at_borrowed(&kept, &by_rdds, cached);
		if (!*size) { /* this stage fills it */
			*(*size = NEW(&kept, double)) = NAN;
			PUSH(&kept, sizes, *size);
			continue;
		}
		view_open(&v, s, &scratch, *stage);
		view_open_plan(&v);
		if (!reads_files(&v) && SUM(&v, input_bytesRead) > 0)
			**size = fmin(**size, SUM(&v, input_bytesRead));
		if (arena_is_worth_freeing(&scratch))
			arena_free(&scratch);
	}
	EACH (size, sizes)
		most = fmax(most, **size);
	arena_free(&scratch);
	arena_free(&kept);
	return most;
}

static void
limit_by_cache(struct limits *l, struct page *p, struct study *s)
{
	double each = cores_per_executor(s->app), room = 0, cached = largest_cache(s);

	EACH (rec, s->app->storage)
		if (!str_is(rec_text(*rec, STORAGE_executor), "driver"))
			room = fmax(room, rec_number(*rec, STORAGE_maxMemory));
	if (room > 0 && each * ceil(cached / room) <= (double)s->app->accounts.peak_cores &&
	    cached > room && raises_the_least(l, s->app, each * ceil(cached / room)))
		l->below = SAY(
			p, "%s of cached data would not fit in fewer than %s, which hold %s each",
			say_bytes(p, cached), say_count(p, ceil(cached / room), "executor"),
			say_bytes(p, room));
}

struct limits
limits_of(struct page *p, struct study *s)
{
	const struct app *app = s->app;
	struct limits l = {1, INFINITY, 1};
	bool local = manager_of(app) == MANAGER_LOCAL;

	limit_by_tasks(&l, p, s);
	if (!local)
		limit_by_cache(&l, p, s);
	if (local && uses_the_gpu_plugin(app)) {
		l.most_cores = (double)app->accounts.peak_cores;
		l.above = "more cores would only share the one GPU";
	} else if (has_like_executors(app) &&
		   (app->accounts.peak_gpus > 0 || uses_the_gpu_plugin(app))) {
		l.step = cores_per_executor(app);
		l.between = SAY(p, "its slots come with its GPUs, in whole executors of %s",
				say_count(p, l.step, "core"));
	}
	return l;
}

const char *
obstacle_to(const struct limits *l, double cores)
{
	return cores < l->least_cores      ? l->below
	       : cores > l->most_cores     ? l->above
	       : fmod(cores, l->step) != 0 ? l->between
					   : NULL;
}

double
fewest_cores(const struct limits *l, double each, double most_cores, double most_ms,
	     double (*span_of)(void *context, double cores), void *context)
{
	double low = ceil(l->least_cores / each),
	       last = floor(fmin(most_cores, l->most_cores) / each), high = last + 1;

	while (low < high) {
		double middle = floor((low + high) / 2);

		if (span_of(context, middle * each) <= most_ms)
			high = middle;
		else
			low = middle + 1;
	}
	return high > last ? NAN : high * each;
}
