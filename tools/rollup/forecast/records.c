/* records.c - the forecasts at each size, and the answers to how many executors a job needs. */
#include "page/phrases.h"
#include "rollup/forecast/forecast.h"
#include <math.h>

/* By how much the replay may miss the true span with no remark. */
#define NEAR 0.05
/* A smaller cluster will do if it takes no more than this much longer. */
#define TOLERATED 0.10
/* More cores buy little once twice as many save less than this. */
#define WORTH_DOUBLING 0.10
/* No answer is looked for beyond this many times the cores of a run. */
#define FARTHEST 64
#define DYNAMIC "spark.dynamicAllocation."

struct sheet {
	struct out *out;
	struct page page;
	struct forecaster forecaster;
	const struct app *app;
	struct limits limits;
	double each, peak, own_ms; /* the last is the forecast for the run's own size */
	double deadline_ms;
	bool counts_executors;
	const char *caveat;
	VEC(struct estimate) sizes; /* those that have been tried; the first `tried` are done */
	size_t tried;
};

/* The application would not start with fewer executors at most than it asks for at first. */
static const char *
say_dynamic_size(struct page *p, const struct app *app, double executors)
{
	static const char *const floors[] = {DYNAMIC "minExecutors", DYNAMIC "initialExecutors",
					     "spark.executor.instances"};
	const char *text = SAY(p, DYNAMIC "maxExecutors=%.0f", executors);

	for (size_t i = 0; i < COUNT(floors); i++)
		if (setting_amount(app, NULL, floors[i]) > executors)
			text = SAY(p, "%s %s=%.0f", text, floors[i], executors);
	return text;
}

/* The cores that its settings let it have. With none for that, it takes what the cluster offers. */
static double
cores_allowed(const struct sheet *s)
{
	bool dynamic = setting_amount(s->app, NULL, DYNAMIC "enabled") > 0,
	     by_cores = !dynamic && manager_of(s->app) == MANAGER_STANDALONE;
	const char *name = dynamic    ? DYNAMIC "maxExecutors"
			   : by_cores ? "spark.cores.max"
				      : "spark.executor.instances";
	double amount = setting_amount(s->app, NULL, name);

	return amount > 0 && setting_of(s->app, name).n ? amount * (by_cores ? 1 : s->each)
	       : dynamic || by_cores                    ? INFINITY
							: s->peak;
}

/* Empty unless that size is whole executors, and a setting gives it. */
static const char *
say_size(struct sheet *s, double cores)
{
	enum manager manager = manager_of(s->app);

	if (manager == MANAGER_DATABRICKS || fmod(cores, s->each) != 0)
		return "";
	if (manager == MANAGER_LOCAL)
		return SAY(&s->page, "spark.master=local[%.0f]", cores);
	if (!s->counts_executors || (cores > s->peak && cores <= cores_allowed(s)))
		return "";
	if (setting_amount(s->app, NULL, DYNAMIC "enabled") > 0)
		return say_dynamic_size(&s->page, s->app, cores / s->each);
	return manager == MANAGER_STANDALONE
		       ? SAY(&s->page, "spark.cores.max=%.0f", cores)
		       : SAY(&s->page, "spark.executor.instances=%.0f", cores / s->each);
}

static void
out_ms(struct out *o, double ms)
{
	out_int(o, isfinite(ms) ? whole_ms(ms) : NONE);
}

/* An estimate of NAN cores is of no size, and one of no run has no time. */
static void
write_forecast(struct sheet *s, const char *question, struct estimate e, const char *limit)
{
	const struct accounts *a = e.from ? &e.from->app->accounts : NULL;
	bool sized = isfinite(e.cores);
	double held = a ? e.cores / (double)a->peak_cores * e.span_ms / fmax(e.from->replayed_ms, 1)
			: NAN;

	out_begin(s->out, KIND_FORECAST, s->app->name);
	out_word(s->out, question);
	out_int(s->out, sized ? (int64_t)e.cores : NONE);
	out_int(s->out, sized && s->counts_executors && fmod(e.cores, s->each) == 0
				? (int64_t)(e.cores / s->each)
				: NONE);
	out_ms(s->out, a ? e.span_ms : NAN);
	out_ms(s->out, a ? to_double(a->core_ms_held) * held : NAN);
	out_ms(s->out, s->own_ms);
	out_raw(s->out, str_of(limit));
	out_raw(s->out, str_of(s->caveat));
	out_ms(s->out, a ? e.low_ms : NAN);
	out_ms(s->out, a ? e.high_ms : NAN);
	out_ms(s->out, a && a->gpu_ms_held != NONE ? to_double(a->gpu_ms_held) * held : NAN);
	out_raw(s->out, str_of(a && sized ? say_size(s, e.cores) : ""));
	out_ms(s->out, s->deadline_ms > 0 ? s->deadline_ms : NAN);
	out_end(s->out);
}

static void
write_words(struct sheet *s, const char *question, const char *words)
{
	write_forecast(s, question, (struct estimate){NAN}, words);
}

static bool
try_size(void *sheet, size_t thread, size_t number)
{
	struct sheet *s = sheet;
	struct estimate *e = &s->sizes.at[s->tried + number];

	(void)thread;
	if (s->tried || !obstacle_to(&s->limits, e->cores))
		*e = estimate_at(&s->forecaster, e->cores);
	return true;
}

static void
try_new_sizes(struct sheet *s)
{
	replay_each(s->forecaster.family ? NULL : study_replay(s->forecaster.study),
		    s->sizes.n - s->tried, try_size, s);
	s->tried = s->sizes.n;
}

/* A replay is dear, and the searches come back to the same sizes. Returns its place in `sizes`. */
static size_t
want_size(struct sheet *s, double cores)
{
	for (size_t i = 0; i < s->sizes.n; i++)
		if (s->sizes.at[i].cores == cores && (s->sizes.at[i].from || i >= s->tried))
			return i;
	PUSH(&s->page.arena, s->sizes, (struct estimate){cores});
	return s->sizes.n - 1;
}

static struct estimate
estimate_of(struct sheet *s, double cores)
{
	size_t at = want_size(s, cores);

	if (s->tried < s->sizes.n)
		try_new_sizes(s);
	return s->sizes.at[at];
}

static void
write_sizes(struct sheet *s, const struct questions *asked, bool few_sizes)
{
	static const double usual[] = {0.25, 0.5, 0.75, 1, 1.5, 2, 4};
	struct arena *a = &s->page.arena;
	double last = 0;

	EACH (cores, asked->cores)
		PUSH(a, s->sizes, (struct estimate){(double)*cores});
	EACH (executors, asked->executors)
		PUSH(a, s->sizes,
		     (struct estimate){(double)*executors *
				       (manager_of(s->app) == MANAGER_LOCAL ? s->peak : s->each)});
	for (size_t i = 0; i < COUNT(usual) && !asked->cores.n && !asked->executors.n; i++) {
		double cores = usual[i] == 1
				       ? s->peak
				       : fmax(round(s->peak * usual[i] / s->each), 1) * s->each;

		if (cores > last && (usual[i] >= 1 || cores < s->peak) &&
		    !(few_sizes && (usual[i] == 0.75 || usual[i] == 1.5)))
			PUSH(a, s->sizes, (struct estimate){last = cores});
	}
	try_new_sizes(s);
	EACH (e, s->sizes)
		write_forecast(s, "size", *e, e->from ? "" : obstacle_to(&s->limits, e->cores));
}

/* With a slot for every task, what is left is the time with no task, and each stage's longest. */
static double
forecast_least(struct sheet *s, const struct replay *r)
{
	struct page *p = &s->page;
	const struct accounts *a = &r->app->accounts;
	double *busy_ms = NEW_ARRAY(&p->arena, double, r->runs.n),
	       span_ms = replay_measure(r, (struct scenario){INFINITY}, busy_ms);
	double no_task_ms = fmin(time_with_no_task(a), span_ms);
	size_t longest = 0;

	for (size_t i = 0; i < r->runs.n; i++)
		longest = busy_ms[i] > busy_ms[longest] ? i : longest;

	double task_ms = r->runs.at[longest].longest_ms;
	const char *driver = SAY(p, "the start and the driver, with %s in which no task runs",
				 say_ms(p, no_task_ms));
	const char *task =
		SAY(p, "the longest task of %s, at %s%s",
		    span_ms - no_task_ms > 2 * busy_ms[longest]
			    ? SAY(p, "each stage in turn, most of all stage %.*s",
				  FMT(r->runs.at[longest].stage->id))
			    : SAY(p, "stage %.*s", FMT(r->runs.at[longest].stage->id)),
		    say_ms(p, task_ms),
		    busy_ms[longest] > 1.05 * task_ms ? ", with that stage's retries" : "");

	write_forecast(s, "least", (struct estimate){INFINITY, span_ms, NAN, NAN, r},
		       no_task_ms < NEAR * span_ms
			       ? task
			       : SAY(p, "%s; and then by %s",
				     2 * no_task_ms >= span_ms ? driver : task,
				     2 * no_task_ms >= span_ms ? task : driver));
	return span_ms;
}

static double
span_at(void *sheet, double cores)
{
	return estimate_of(sheet, cores).span_ms;
}

static double
most_at(void *sheet, double cores)
{
	return estimate_of(sheet, cores).high_ms;
}

/* The share of the time that twice the cores would save. */
static double
gain_at(void *sheet, double cores)
{
	want_size(sheet, cores); /* so that the two are replayed side by side */
	want_size(sheet, 2 * cores);
	return 1 - span_at(sheet, 2 * cores) / fmax(span_at(sheet, cores), 1);
}

/* Whole waves make the gain uneven, so the search starts from the last doubling that was worth it.
 */
static void
write_enough(struct sheet *s, double least_ms, double smallest)
{
	struct limits l = s->limits;

	l.least_cores = smallest;

	double farthest = fmin(FARTHEST * s->peak, l.most_cores),
	       cores = ceil(l.least_cores / s->each) * s->each, upto = cores,
	       ms = span_at(s, cores);

	for (; 2 * cores <= farthest && least_ms < (1 - WORTH_DOUBLING) * ms; cores *= 2) {
		double doubled_ms = span_at(s, 2 * cores);

		if (doubled_ms < (1 - WORTH_DOUBLING) * ms) {
			l.least_cores = cores;
			upto = 2 * cores;
		}
		ms = doubled_ms;
	}
	cores = fewest_cores(&l, s->each, upto, WORTH_DOUBLING, gain_at, s);
	if (!isnan(cores) || l.above)
		write_forecast(s, "enough", estimate_of(s, isnan(cores) ? l.most_cores : cores),
			       isnan(cores) ? l.above : "");
}

static double
write_smallest(struct sheet *s)
{
	double cores =
		fewest_cores(&s->limits, s->each, s->peak, s->own_ms * (1 + TOLERATED), span_at, s);
	const char *obstacle =
		obstacle_to(&s->limits, (cores = isnan(cores) ? s->peak : cores) - s->each);

	write_forecast(s, "smallest", estimate_of(s, cores),
		       obstacle && cores > s->each ? obstacle : "");
	return cores;
}

static void
write_deadline(struct sheet *s)
{
	double likely =
		fewest_cores(&s->limits, s->each, FARTHEST * s->peak, s->deadline_ms, span_at, s);
	struct limits from_there = s->limits;

	if (isnan(likely)) {
		write_words(s, "deadline", s->limits.above ? s->limits.above : "");
		return;
	}
	write_forecast(s, "deadline", estimate_of(s, likely), "");
	/* The range widens with the distance, so its top is looked for only so far. */
	from_there.least_cores = likely;

	double safe = fewest_cores(&from_there, s->each, 2 * likely, s->deadline_ms, most_at, s);
	if (!isnan(safe))
		write_forecast(s, "safe", estimate_of(s, safe), "");
}

static const char *
say_growth(struct page *p, const struct like_stages *small, const struct like_stages *large)
{
	static const char *const parts[AMOUNTS] = {[FETCH_MS] = "the wait for shuffle blocks",
						   [GC_MS] = "garbage collection",
						   [DESERIALISING_MS] =
							   "deserialising on each executor"};
	double change = large->of[TASK_MS] - small->of[TASK_MS];

	for (size_t i = FETCH_MS; i < AMOUNTS; i++)
		if ((large->of[i] - small->of[i]) / change > 0.5)
			return SAY(p, "most of that is %s", parts[i]);
	return "no timer explains that";
}

/* The like stages whose task time changed most from the smallest run to the largest. */
static void
write_lesson(struct sheet *s, const struct recurrence *family)
{
	struct page *p = &s->page;
	const struct member *small = family->runs.at[0],
			    *large = family->runs.at[family->runs.n - 1];
	const struct like_stages *from = NULL, *upto = NULL;
	const char *runs = SAY(p, "%s, on %.0f to %s", say_count(p, (double)family->runs.n, "run"),
			       small->cores, say_count(p, large->cores, "core"));
	double most_ms = NEAR * small->task_ms;

	EACH (like, small->all) {
		const struct like_stages *other = map_get_id(&large->by_key, (int64_t)(*like)->key);

		if (other && fabs(other->of[TASK_MS] - (*like)->of[TASK_MS]) > most_ms) {
			most_ms = fabs(other->of[TASK_MS] - (*like)->of[TASK_MS]);
			from = *like;
			upto = other;
		}
	}
	write_words(
		s, "learnt",
		!from ? SAY(p, "%s, in which the stages' task times hardly changed", runs)
		      : SAY(p,
			    "%s, in which the task time of stage %.*s and its like went from %s to %s; %s",
			    runs, FMT(upto->longest->id), say_ms(p, from->of[TASK_MS]),
			    say_ms(p, upto->of[TASK_MS]), say_growth(p, from, upto)));
}

static const char *
say_obstacle(struct page *p, const struct app *app, const struct replay *r)
{
	if (!r)
		return app->format == 1
			       ? "a state of format 1 does not say when its tasks ran; read the log again"
			       : "these records are filtered, or have no times to go by";
	if (r->obstacle)
		return r->obstacle;
	return SAY(
		p,
		"replayed as it was, the run takes %s and not %s, so something that the log does not show held its tasks back",
		say_ms(p, r->replayed_ms), say_ms(p, r->span_ms));
}

/* A stage that left slots free for a fifth of the run. */
static const char *
say_hindrance(struct page *p, const struct replay *r)
{
	EACH (run, r->runs)
		if (run->hindered && 5 * (double)(run->busy.end - run->busy.start) >= r->span_ms)
			return SAY(
				p,
				"the tasks of stage %.*s waited beside free slots, and are taken to do so at every size, though not in the least time",
				FMT(run->stage->id));
	return "";
}

static const char *
say_caveat(struct page *p, const struct replay *r)
{
	const char *part =
		r->app->problems.n ? "the log is partial, so this is only of the part that it has"
		: has_a_failed_job(r->app)
			? "a job failed, so this is only of the work that was done"
		: r->app->streams.all.n
			? "a stream runs until it is stopped, so this is of the same batches, with the same pauses between them"
			: say_hindrance(p, r);

	return replay_error(r) > NEAR
		       ? SAY(p, "replayed as it was, the run is %s off its true span%s%s",
			     page_percent(p, replay_error(r), 1), *part ? "; " : "", part)
		       : part;
}

static void
write_answers(struct sheet *s, const struct replay *r)
{
	const struct recurrence *family = s->forecaster.family;
	/* The largest run's tasks are the nearest to what they would be with no limit. */
	double least_ms = forecast_least(
		s, family ? estimate_of(s, family->runs.at[family->runs.n - 1]->cores).from : r);

	write_enough(s, least_ms, write_smallest(s));
	if (s->counts_executors && manager_of(s->app) != MANAGER_DATABRICKS &&
	    cores_allowed(s) >= s->peak + s->each)
		write_words(s, "room",
			    isinf(cores_allowed(s))
				    ? "its settings put no limit on its executors"
				    : SAY(&s->page, "its settings allowed %s",
					  say_count(&s->page, floor(cores_allowed(s) / s->each),
						    "executor")));
	if (s->deadline_ms > 0)
		write_deadline(s);
	if (family)
		write_lesson(s, family);
}

void
write_forecasts(struct out *o, struct study *study, const struct recurrence *family,
		const struct questions *asked, bool few_sizes)
{
	const struct replay *r = study_replay(study);
	struct sheet s = {o,
			  .forecaster = {.study = study, .family = family},
			  study->app,
			  .each = cores_per_executor(study->app),
			  (double)study->app->accounts.peak_cores,
			  NAN,
			  asked->deadline_ms,
			  has_like_executors(study->app),
			  ""};

	if (family && family->head != s.app) {
		write_words(&s, "joined", page_field(&s.page, family->head->name, SIZE_MAX));
	} else if (!r || !can_forecast(r)) {
		s.caveat = say_obstacle(&s.page, s.app, r);
		write_words(&s, "none", "");
	} else {
		s.caveat = say_caveat(&s.page, r);
		s.limits = limits_of(&s.page, study);
		s.own_ms = estimate_at(&s.forecaster, s.peak).span_ms;
		write_sizes(&s, asked, few_sizes);
		write_answers(&s, r);
	}
	forecaster_close(&s.forecaster);
	arena_free(&s.page.arena);
}
