#include "rollup/overview.h"

/* More than any table of the summary has. */
enum { LISTED = 8 };

/* Flags the heaviest. Of equal ones the first come first, as in statview. */
static void
flag_heaviest(const double *weights, size_t n, bool *flags)
{
	size_t top[LISTED + 1], count = 0;

	for (size_t i = 0; i < n; i++) {
		size_t at = count;

		for (; at && weights[top[at - 1]] < weights[i]; at--)
			top[at] = top[at - 1];
		top[at] = i;
		count = MIN(count + 1, LISTED);
	}
	for (size_t i = 0; i < count; i++)
		flags[top[i]] = true;
}

static double
by_share(const struct group *g, int64_t wall_share, int64_t tasks)
{
	return (double)wall_share + (tasks ? 0.5 : 0) + (double)MAX(g->wall_ms, 0) * 0x1p-46;
}

static void
list_stages(struct arena *a, const struct app *app, bool *flags)
{
	size_t n = app->stages.all.n;
	double *shares = NEW_ARRAY(a, double, n), *task_ms = NEW_ARRAY(a, double, n),
	       *of_several = NEW_ARRAY(a, double, n);

	EACH (it, app->stages.all) {
		const struct group *g = *it;

		shares[g->place] = by_share(g, g->time.wall_ms, group_tasks(g) + g->unfinished);
		EACH (attempt, g->attempts)
			task_ms[g->place] += to_double(attempt->sampled_ms);
		of_several[g->place] = group_tasks(g) > 1 ? task_ms[g->place] : 0;
	}
	flag_heaviest(shares, n, flags);
	flag_heaviest(task_ms, n, flags);
	flag_heaviest(of_several, n, flags);
}

static void
list_queries(struct arena *a, const struct app *app, bool *flags)
{
	size_t n = app->queries.all.n;
	int64_t *wall = NEW_ARRAY(a, int64_t, n), *tasks = NEW_ARRAY(a, int64_t, n);
	size_t *roots = NEW_ARRAY(a, size_t, n);
	double *shares = NEW_ARRAY(a, double, n);

	EACH (it, app->queries.all) {
		const struct group *above = root_of(*it);
		size_t root = roots[(*it)->place] =
			above->place < (*it)->place ? roots[above->place] : (*it)->place;

		wall[root] += (*it)->time.wall_ms;
		tasks[root] += group_tasks(*it) + (*it)->unfinished;
	}
	EACH (it, app->queries.all)
		shares[(*it)->place] =
			roots[(*it)->place] == (*it)->place && !(*it)->stream
				? by_share(*it, wall[(*it)->place], tasks[(*it)->place])
				: -1;
	flag_heaviest(shares, n, flags);
	for (size_t i = 0; i < n; i++)
		flags[i] = flags[roots[i]];
}

/* Without accounts, the summary ranks by each group's own rows, so all are needed. */
struct shortlist
shortlist_of(struct arena *a, const struct app *app)
{
	struct shortlist s = {NEW_ARRAY(a, bool, app->stages.all.n),
			      NEW_ARRAY(a, bool, app->queries.all.n)};

	if (app->accounts.whole) {
		list_stages(a, app, s.stages);
		list_queries(a, app, s.queries);
	} else {
		memset(s.stages, true, app->stages.all.n);
		memset(s.queries, true, app->queries.all.n);
	}
	return s;
}
