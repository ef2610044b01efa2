#include "model/load.h"
#include "base/threads.h"
#include "model/accounts.h"
#include "model/clock.h"
#include "model/facts.h"
#include "model/judge.h"
#include "model/link.h"
#include "model/peaks.h"
#include "model/profiler.h"
#include "model/series.h"
#include "model/streams.h"

static int
by_app_name(const void *a, const void *b)
{
	return str_cmp((*(struct app *const *)a)->name, (*(struct app *const *)b)->name);
}

/* Each thread works with a copy of the model that has memory of its own. */
struct finishing {
	struct model copies[MOST_THREADS];
	_Atomic bool unsound;
};

static bool
link_app(void *finishing, size_t thread, size_t number)
{
	struct finishing *f = finishing;
	struct model *m = &f->copies[thread];
	struct app *app = m->apps.at[number];

	check_clock(m, app);
	link_groups(m, app);
	link_streams(m, app);
	find_late_types(app);
	if (!judge(m, app))
		f->unsound = true;
	return true;
}

/* The series and the accounts have nothing in common, so even one application takes two cores. */
static bool
finish_half(void *finishing, size_t thread, size_t number)
{
	struct model *m = &((struct finishing *)finishing)->copies[thread];
	struct app *app = m->apps.at[number / 2];

	if (number % 2 == 0) {
		if (!publish_series(app))
			return false;
		profiler_note_photon(app);
		return true;
	}
	settle_accounts(m, app);
	if (app->problems.n)
		warning("%.*s: the numbers are partial: %.*s", FMT(app->name), FMT(app->problems));
	return true;
}

static bool
finish_apps(struct model *m, size_t jobs_each, numbered_job *job)
{
	enum { LEAST_THREADED_STAGES = 500 };
	struct finishing f = {0};
	size_t stages = 0;

	EACH (app, m->apps)
		stages += (*app)->stages.all.n;
	for (struct model *copy = f.copies; copy < f.copies + MOST_THREADS; copy++) {
		*copy = *m;
		copy->arena = copy->states_arena = (struct arena){0};
	}

	bool sound = side_by_side(m->apps.n * jobs_each,
				  stages < LEAST_THREADED_STAGES ? SIZE_MAX : 1, job, &f);
	for (struct model *copy = f.copies; copy < f.copies + MOST_THREADS; copy++) {
		arena_adopt(&m->arena, &copy->arena);
		arena_adopt(&m->arena, &copy->states_arena);
	}
	return sound && !f.unsound;
}

bool
model_load(struct model *m, struct reader *in, const struct knowledge *k, bool detailed)
{
	*m = (struct model){.knowledge = k, .detailed = detailed, .unknown.in_memory = true};
	model_read(m, in);
	if (in->faults)
		return false;
	if (!m->apps.n) {
		fault("%s: no records: the input is empty, or a tool upstream failed; use: %s",
		      in->name, in->usage);
		return false;
	}
	SORT(m->apps, by_app_name);
	judge_losses(m);
	if (!finish_apps(m, 1, link_app))
		return false;
	arena_free(&m->unlinked);
	EACH (app, m->apps)
		if (!resolve_types(m, *app) || !add_stage_peaks(m, *app))
			return false;
	rank_metrics(m);
	if (!finish_apps(m, 2, finish_half))
		return false;
	arena_free(&m->owners_arena);
	EACH (loss, m->losses)
		if (loss->source.n)
			warning("%.*s could not be read, and is in none of these numbers",
				FMT(loss->source));
	return true;
}
