/* placement.c - where tasks ran: on too few executors, or on a slow one. */
#include "rollup/advice/review.h"

/*
 * Adds a tally's time to its executor's, and returns the sum. An executor has a tally for each
 * stage attempt, and for each part of a log that was read apart.
 */
static int128
add_time(struct arena *a, struct map *times, const struct tally *t)
{
	void **slot = map_at_borrowed(a, times, *t->executor);
	int128 *ms = *slot = *slot ? *slot : NEW(a, int128);

	return *ms += t->duration_ms;
}

const char *
sees_locality(struct finding *f, struct stage_view *v, struct claim *c)
{
	struct map times = {0};
	double near = 0, known = 0;

	if (!v->run || !v->run->hindered || v->study->app->executors.all.n < 2 ||
	    view_amount(v, "spark.locality.wait") == 0)
		return NULL;
	EACH (t, v->stage->tallies) {
		for (size_t i = 0; t->detail && i < LOCALITIES; i++) {
			double count = (double)MAX(
				t->detail->of[TALLY_processLocal - TALLY_firstLaunch + i], 0);

			known += count;
			near += i < 2 ? count : 0;
		}
		if (t->outcome == OUTCOME_OK && !t->speculative)
			add_time(v->arena, &times, t);
	}

	double at_once =
		SUM(v, duration) / fmax((double)(v->run->busy.end - v->run->busy.start), 1);

	c->cure.unhindered = true;
	FACTS(f, {"executors", (double)times.n}, {"atOnce", fmax(at_once, 1)});
	/* Slots that were free may have been too slow to be filled, which is the driver's fault. */
	return (near > 0 || (known == 0 && v->study->app->edition >= EDITION_OF_PLANS)) &&
			       v->run->mean_ms >= 10 * limit(f, "taskMs") &&
			       at_once <= limit(f, "slotsUsed") * fmin(v->slots, v->tasks)
		       ? "queued"
		       : NULL;
}

/* Slower than its peers over the whole run, and not just in its first wave, when every JVM is. */
static bool
is_slow(const struct finding *f, const struct group *executor, double ratio)
{
	return executor &&
	       to_double(executor->compared_ms) >= ratio * to_double(executor->peer_us) / 1000 &&
	       (double)executor->compared_tasks >=
		       fmax(limit(f, "tasks"), 2 * (double)executor->cores);
}

struct pace_of_some {
	double tasks, ms, rows, longest;
};

const char *
sees_slow_host(struct finding *f, struct stage_view *v, struct claim *c)
{
	const struct app *app = v->study->app;
	const struct group *e = NULL;
	struct pace_of_some sides[2] = {0}, *slow = &sides[1], *peers = sides;
	double ratio = limit(f, "ratio");
	struct map times = {0};
	int128 most_ms = 0;

	for (size_t i = 0; v->stage->tallies.n > 1 && i < v->stage->tallies.n; i++) {
		const struct tally *t = &v->stage->tallies.at[i];
		const struct group *executor = map_get(&app->executors.by_id, *t->executor);
		struct pace_of_some *side = &sides[is_slow(f, executor, ratio)];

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

		int128 ms = side == slow ? add_time(v->arena, &times, t) : 0;
		if (ms > most_ms) {
			most_ms = ms;
			e = executor;
		}
	}
	if (!e || peers->tasks <= 0)
		return NULL;

	double own = slow->ms / slow->tasks, usual = peers->ms / peers->tasks;
	/* One heavy task, or more rows, is not the host's fault; nor are tasks that drag on
	 * elsewhere too. */
	if (own < ratio * usual ||
	    (peers->longest >= 4 * usual && ratio * peers->longest >= slow->longest) ||
	    (slow->tasks > 1 && slow->ms - slow->longest < ratio * usual * (slow->tasks - 1)) ||
	    (peers->rows > 0 && slow->ms * peers->rows < ratio * peers->ms * slow->rows))
		return NULL;
	c->cure.longest_ms = peers->longest;
	claim_parts(c, v, OF_WORK);
	claim_share(c, v, 1,
		    ((peers->longest > 0 ? fmin(own, peers->longest) : own) - usual) * slow->tasks);
	f->place = map_get(&app->hosts.by_id, e->name) ? map_get(&app->hosts.by_id, e->name) : e;
	FACTS(f, {"executor", .text = page_field(f->words.page, e->id, 40)},
	      {"host", .text = page_field(f->words.page, e->name, 80)},
	      {"own", to_double(e->compared_ms)}, {"peers", to_double(e->peer_us) / 1000},
	      {"compared", (double)e->compared_tasks},
	      {"ratio", to_double(e->compared_ms) / fmax(to_double(e->peer_us) / 1000, 1)});
	return "slow";
}
