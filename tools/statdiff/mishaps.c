#include "statdiff/mishaps.h"

/* A stream is stopped in the middle of a batch, and a partial log may only have lost the end. */
bool
has_failed(const struct group *g)
{
	return g->status == STATUS_FAILED ||
	       (g->status == STATUS_RUNNING && !g->app->problems.n &&
		(g->level == LEVEL_SQL ? !root_of(g)->stream
				       : g->level == LEVEL_JOB && !g->stream_id.n));
}

size_t
failures_outside_queries(const struct group *whole)
{
	size_t count = whole->status == STATUS_FAILED;

	EACH (job, whole->app->jobs.all)
		count += has_failed(*job) && !(*job)->queries.n;
	return count;
}

size_t
failures_of(const struct app *app)
{
	size_t count = failures_outside_queries(&app->whole);

	EACH (query, app->queries.all)
		count += has_failed(*query);
	EACH (stream, app->streams.all)
		count += (*stream)->status == STATUS_FAILED;
	return count;
}

size_t
usual_failures(const struct model *sides)
{
	size_t least = SIZE_MAX;

	for (enum side side = BEFORE; side < SIDES; side++)
		EACH (app, sides[side].apps)
			least = MIN(least, failures_of(*app));
	return least;
}

const struct app *
soundest_run(const struct model *side)
{
	const struct app *best = side->apps.at[0];

	EACH (it, side->apps) {
		int order = ORDER(failures_of(best), failures_of(*it));

		if (order > 0 || (!order && (*it)->queries.all.n > best->queries.all.n))
			best = *it;
	}
	return best;
}

static const struct group *
first_failed(const struct app *app)
{
	const struct groups *const lists[] = {&app->streams, &app->queries, &app->jobs};

	for (size_t i = 0; i < COUNT(lists); i++)
		EACH (g, lists[i]->all)
			if (has_failed(*g) && ((*g)->level != LEVEL_JOB || !(*g)->queries.n))
				return *g;
	return app->whole.status == STATUS_FAILED ? &app->whole : NULL;
}

void
write_mishaps(struct out *o, struct str app, const struct model *sides, bool many)
{
	size_t usual = usual_failures(sides);

	for (enum side side = BEFORE; side < SIDES; side++) {
		EACH (run, sides[side].apps) {
			const struct group *failed = first_failed(*run);

			if (!failed && !(*run)->problems.n && !(*run)->thinned)
				continue;
			out_begin(o, KIND_MISHAP, app);
			out_word(o, side_names[side]);
			out_text(o, (*run)->name);
			out_int(o, (int64_t)sides[side].apps.n);
			out_word(o, app_status(*run));
			out_text(o, (*run)->problems);
			out_int(o, (int64_t)failures_of(*run));
			out_word(o, failed ? level_names[failed->level] : "");
			out_text(o, failed ? failed->id : S(""));
			out_text(o, !failed ? S("")
				    : failed->status == STATUS_RUNNING
					    ? S("it had not finished when the application ended")
					    : failed->reason);
			out_int(o, many && failures_of(*run) > usual);
			out_end(o);
		}
	}
}
