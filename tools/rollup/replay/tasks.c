/* tasks.c - the durations of each attempt's tasks, in the order of their launch. */
#include "rollup/replay/replay.h"
#include <math.h>

/* A slot that stayed free for this long while a task was pending was not just being handed over. */
enum { PATIENCE_MS = 200, MOST_QUANTILES = 2048, BURST_MS = 1 };

static size_t
count_upto(const int64_t *sorted, size_t n, int64_t time)
{
	size_t low = 0;

	while (low < n) {
		size_t middle = (low + n) / 2;

		if (sorted[middle] <= time)
			low = middle + 1;
		else
			n = middle;
	}
	return low;
}

/* Whether a tenth of its slots' time, up to its last launch, went unused. Less is their handing
 * over. */
static bool
left_slots_free(const struct stage_run *run)
{
	const struct interval *tasks = run->attempt->busy.exact.at;
	int64_t from = tasks[0].start, until = tasks[run->durations.n - 1].start;
	double held = 0, used = 0;

	for (size_t i = 0; i < run->durations.n; i++) {
		used += (double)MAX(MIN(tasks[i].end, until) - tasks[i].start, 0);
		held += (double)(tasks[i].start - from) * (double)slots_at(run->cluster, from);
		from = tasks[i].start;
	}
	return used < 0.9 * held;
}

/* Retries, speculative copies and tasks that wait for their data's executor all start late. */
static void
find_gates(struct replay *r, struct stage_run *run)
{
	const struct interval *tasks = run->attempt->busy.exact.at;
	size_t n = run->durations.n, declared = run->attempt->declared_tasks > 0
							? (size_t)run->attempt->declared_tasks
							: n;
	int64_t ends[BUSY_EXACT];
	bool held_back = run->alone && left_slots_free(run);

	for (size_t i = 0; i < n; i++)
		ends[i] = tasks[i].end;
	sort_elements(ends, n, sizeof(*ends), by_integer);
	for (size_t i = 1; i < n; i++) {
		int64_t launch = tasks[i].start, earlier = launch - PATIENCE_MS;
		size_t ended = MIN(count_upto(ends, n, launch), i);
		bool waited = held_back && earlier > tasks[0].start &&
			      (int64_t)i - (int64_t)count_upto(ends, n, earlier) <
				      slots_at(run->cluster, earlier);
		bool repeats =
			i >= declared && (int64_t)(i - ended) + 1 < slots_at(run->cluster, launch);

		if (!waited && !repeats)
			continue;
		run->gates = run->gates ? run->gates : NEW_ARRAY(r->arena, struct gate, n);
		run->gates[i] = (struct gate){
			ended, (double)(launch - (ended ? ends[ended - 1] : tasks[0].start)),
			i >= declared};
		run->hindered |= waited && declared >= n;
	}
}

static size_t
common_factor(size_t a, size_t b)
{
	while (b) {
		size_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

/* Steps of this length visit each of `n` places once, and any stretch of them is spread over all.
 */
static size_t
golden_stride(size_t n)
{
	size_t stride = (size_t)(0.618 * (double)n);

	while (common_factor(stride, n) != 1)
		stride++;
	return stride;
}

/* Tasks of one millisecond are sorted by their end. Spark does not put the longest last, so they
 * are mixed again. */
static void
mix_ties(struct stage_run *run)
{
	const struct interval *tasks = run->attempt->busy.exact.at;
	float tied[BUSY_EXACT];

	for (size_t first = 0, n = 1; first < run->durations.n; first += n, n = 1) {
		while (first + n < run->durations.n && tasks[first + n].start == tasks[first].start)
			n++;
		memcpy(tied, run->durations.at + first, n * sizeof(*tied));
		for (size_t i = 0, stride = golden_stride(n); i < n; i++)
			run->durations.at[first + i] = tied[(n / 2 + i * stride) % n];
	}
}

static void
take_exact(struct replay *r, struct stage_run *run)
{
	run->durations.n = run->attempt->busy.exact.n;
	run->durations.at = NEW_ARRAY(r->arena, float, run->durations.n);
	run->tasks = (int64_t)run->durations.n;
	for (size_t i = 0; i < run->durations.n; i++) {
		struct interval task = run->attempt->busy.exact.at[i];

		run->durations.at[i] = (float)MAX(MIN(task.end, run->busy.end) - task.start, 0);
		run->mean_ms += run->durations.at[i] / (double)run->tasks;
		run->longest_ms = fmax(run->longest_ms, run->durations.at[i]);
	}
	if (run->tasks < 2)
		return;
	find_gates(r, run);
	mix_ties(run);
	while (run->burst < run->durations.n &&
	       run->attempt->busy.exact.at[run->burst].start <= run->busy.start + BURST_MS)
		run->burst++;
}

struct progress {
	int64_t until;
	double ms;
};

static void
add_progress(void *context, struct interval when, double tasks)
{
	struct progress *p = context;

	p->ms += tasks * (double)MAX(MIN(when.end, p->until) - when.start, 0);
}

static int
by_index(const void *a, const void *b)
{
	return ORDER(((const struct placed_task *)a)->index,
		     ((const struct placed_task *)b)->index);
}

/* Whether the slowest task came first or last decides the stage's length. Returns the others' time.
 */
static double
place_slowest(struct stage_run *run, double total_ms)
{
	const struct slowest *slowest = run->stage ? run->stage->slowest : NULL;
	double rest_ms = total_ms;

	for (size_t i = 0; slowest && i < slowest->n; i++) {
		int64_t launch = SLOW(&slowest->at[i], launchTime);

		if (launch >= run->busy.start && launch < run->busy.end) {
			run->placed[run->placed_count++] = (struct placed_task){
				launch, (double)MIN(SLOW(&slowest->at[i], duration),
						    run->busy.end - launch)};
			rest_ms -= run->placed[run->placed_count - 1].ms;
		}
	}
	for (size_t i = 0; i < run->placed_count; i++) {
		struct progress before = {run->placed[i].index};

		busy_visit(&run->attempt->busy, add_progress, &before);
		run->placed[i].index = (int64_t)(fmin(before.ms / fmax(rest_ms, 1), 1) *
						 (double)(run->tasks - MOST_SLOWEST));
	}
	sort_elements(run->placed, run->placed_count, sizeof(*run->placed), by_index);
	return fmax(rest_ms, 0);
}

/* Evenly spaced quantiles, dealt out so that any stretch of them is typical. */
static void
take_distribution(struct replay *r, struct stage_run *run, const struct stats *all)
{
	run->tasks = run->attempt->busy.timed;

	double rest_ms = place_slowest(run, to_double(run->attempt->tallied_ms)), sum = 0;
	int64_t others = run->tasks - (int64_t)run->placed_count, passed = 0;
	size_t n = (size_t)MIN(others, MOST_QUANTILES), stride = golden_stride(n), at = 0;

	run->mean_ms = rest_ms / (double)others;
	run->durations.at = NEW_ARRAY(r->arena, float, run->durations.n = n);
	for (size_t i = 0; i < n && all->run_count; i++) {
		double rank = ((double)i + 0.5) / (double)n *
			      (double)(all->w.count - (int64_t)run->placed_count);

		while (at + 1 < all->run_count && (double)(passed + all->runs[at].count) <= rank)
			passed += all->runs[at++].count;
		sum += run->durations.at[i * stride % n] = (float)MAX(all->runs[at].value, 0);
	}
	EACH (ms, run->durations) {
		*ms = (float)(sum > 0 ? *ms * run->mean_ms * (double)n / sum : run->mean_ms);
		run->longest_ms = fmax(run->longest_ms, *ms);
	}
	for (size_t i = 0; i < run->placed_count; i++)
		run->longest_ms = fmax(run->longest_ms, run->placed[i].ms);
}

void
replay_find_tasks(struct replay *r)
{
	const struct group *pooled = NULL;
	struct pooler pooler = {0};
	struct figure durations = {0};
	struct measures m;

	EACH (run, r->runs) {
		if (run->attempt->busy.timed <= BUSY_EXACT || !run->attempt->busy.buckets) {
			take_exact(r, run);
			continue;
		}
		if (pooled != run->stage) {
			measure_stage(pooled = run->stage, &m);
			durations = (struct figure){0};
			if (m.series[M_duration].metric)
				figure_add(&pooler, &pooler.figures_arena, &durations,
					   &m.series[M_duration], 1);
		}
		take_distribution(r, run, &durations.stats);
	}
	pooler_free(&pooler);
}
