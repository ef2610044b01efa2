#include "stattrend/verdict.h"

/* A run is far from the median if it is so by each of these. */
#define FACTOR 1.3
#define FACTOR_AMONG_FEW 2.0
#define DEVIATIONS 4
enum { FEW = 5, NOTICEABLE_MS = 1000 };

/* Of normally distributed values, the standard deviation is this many median deviations. */
#define NORMAL_SPREAD 1.4826
/* Less of a change in the input than this explains nothing. */
#define INPUT_FACTOR 1.1
enum { LEAST_INPUT_BYTES = 1 << 20 };
#define MOST_OF_A_CHANGE 0.6

struct usual {
	int64_t median, deviation;
	size_t count;
};

int64_t
median_of(int64_t *values, size_t count)
{
	if (!count)
		return NONE;
	qsort(values, count, sizeof(*values), by_integer);
	return values[count / 2];
}

static struct usual
usual_of(const struct history *h, enum run_measure m)
{
	int64_t values[MOST_COMPARED];
	struct usual u = {NONE};

	for (size_t i = 0; i < MIN(h->added, MOST_COMPARED); i++)
		if (h->ring[i]->values[m] != NONE)
			values[u.count++] = h->ring[i]->values[m];
	if (u.count < LEAST_COMPARED)
		return u;
	u.median = median_of(values, u.count);
	for (size_t i = 0; i < u.count; i++)
		values[i] = llabs(values[i] - u.median);
	u.deviation = median_of(values, u.count);
	return u;
}

/* 1 if the value is far above the usual, -1 if it is far below, and else 0. */
static int
side_of(int64_t value, struct usual u)
{
	double high = (double)MAX(value, u.median), low = (double)MIN(value, u.median);

	if (high - low < MAX(NOTICEABLE_MS, DEVIATIONS * NORMAL_SPREAD * (double)u.deviation) ||
	    high < low * (u.count < FEW ? FACTOR_AMONG_FEW : FACTOR))
		return 0;
	return ORDER(value, u.median);
}

/* How many times the usual a value is; or for a run that took less, how many times less. */
static double
growth(int64_t value, int64_t median, int side)
{
	double ratio = (double)MAX(value, 1) / (double)MAX(median, 1);

	return side > 0 ? ratio : 1 / ratio;
}

/* Some sources count only rows. Where both are counted, the one that changed more tells. */
static void
find_input(const struct job_run *r, const struct history *h, struct verdict *v)
{
	double most = 0;

	for (int rows = 0; rows < 2; rows++) {
		int64_t own = r->values[rows ? INPUT_ROWS : INPUT],
			median = usual_of(h, rows ? INPUT_ROWS : INPUT).median;
		double change = MAX(growth(own, median, 1), growth(own, median, -1));

		if (own == NONE || median == NONE || (!own && !median) ||
		    (change <= most &&
		     (change < FACTOR || llabs(v->input - v->median_input) >= LEAST_INPUT_BYTES)))
			continue;
		most = change;
		v->input = own;
		v->median_input = median;
		v->by_rows = rows;
	}
}

static const char *
cause_of(const struct job_run *r, const struct history *h, const struct verdict *v, int side)
{
	int64_t task_ms = usual_of(h, TASK_TIME).median;

	if (v->input == NONE)
		return "";

	double time = growth(r->values[v->measure], v->median, side),
	       input = growth(v->input, v->median_input, side);
	/* Input is read by tasks, so it explains nothing unless their time followed it. */
	bool followed = (v->by_rows || llabs(v->input - v->median_input) >= LEAST_INPUT_BYTES) &&
			(task_ms == NONE || r->values[TASK_TIME] == NONE ||
			 growth(r->values[TASK_TIME], task_ms, side) >= INPUT_FACTOR);

	if (followed && input >= INPUT_FACTOR && time < FACTOR * input)
		return "input";
	if (input >= FACTOR)
		return followed ? "partlyInput" : "notInput";
	return input * FACTOR > 1 ? "sameInput" : "despiteInput";
}

/* The part of the span that has most of its change, if one has. */
static void
find_part(const struct job_run *r, const struct history *h, struct verdict *v)
{
	for (enum run_measure part = STARTUP; part <= DRIVER; part++) {
		int64_t median = usual_of(h, part).median;

		if (median == NONE || r->values[part] == NONE)
			continue;

		double share =
			(double)(r->values[part] - median) / (double)(r->values[SPAN] - v->median);

		if (share >= MOST_OF_A_CHANGE &&
		    (v->part_change == NONE ||
		     llabs(r->values[part] - median) > llabs(v->part_change))) {
			v->part = part;
			v->part_change = r->values[part] - median;
		}
	}
}

/* Some jobs fail in every run, and the program goes on. */
static bool
has_failed(const struct job_run *r, const struct history *h)
{
	return rec_int(r->own.summary, SUMMARY_failed) > 0 ||
	       r->values[FAILED_JOBS] > MAX(usual_of(h, FAILED_JOBS).median, 0);
}

static struct verdict
compare(const struct job_run *r, const struct history *h)
{
	static const char *const words[2][2] = {{"faster", "slower"}, {"cheaper", "costlier"}};
	struct verdict v = {"tooFew", "",   false, MIN(h->added, MOST_COMPARED), SPAN,
			    NONE,     NONE, NONE,  .part_change = NONE};

	find_input(r, h, &v);
	for (enum run_measure m = SPAN; m <= CORE_TIME && !v.marked; m++) {
		struct usual u = usual_of(h, m);

		if (u.median == NONE || r->values[m] == NONE)
			continue;

		/* A partial run's numbers are the least that they can be. */
		int side = side_of(r->values[m], u);
		v.marked = r->whole ? side != 0 : side > 0;
		if (v.median != NONE && !v.marked)
			continue;
		v.measure = m;
		v.median = u.median;
		if (!v.marked) {
			v.word = r->whole ? "usual" : "partial";
		} else if (side < 0 && has_failed(r, h)) {
			v.word = "failed";
		} else {
			v.word = words[m != SPAN][side > 0];
			v.cause = cause_of(r, h, &v, side);
			if (m == SPAN)
				find_part(r, h, &v);
		}
	}
	return v;
}

/* The earlier runs, and as many of the next ones of its sort as there is room for. */
static struct history
with_later(struct history h, const struct job_run *r, struct job_run *const *later,
	   size_t later_count)
{
	for (size_t i = 0; i < MIN(later_count, MOST_COMPARED) && h.added < (size_t)2 * FEW; i++)
		if (later[i]->whole == r->whole && !later[i]->session)
			h.ring[h.added++] = later[i];
	return h;
}

/* Some platforms never write a log's end, so partial runs are compared among themselves. */
struct verdict
judge_run(const struct job_run *r, struct history *whole, struct history *partial,
	  struct job_run *const *later, size_t later_count)
{
	if (r->session)
		return (struct verdict){
			"session",          "", .median = NONE, .input = NONE, .median_input = NONE,
			.part_change = NONE};

	struct history *own = r->whole ? whole : partial,
		       *h = whole->added >= LEAST_COMPARED ? whole : own, widened;
	bool early = h->added < LEAST_COMPARED;

	if (early) {
		widened = with_later(*h, r, later, later_count);
		h = widened.added >= LEAST_COMPARED ? &widened : h;
	}

	struct verdict v = compare(r, h);
	/* An early run that is quicker than the later ones is no event: they are marked as slower.
	 */
	if (early && v.marked && (!strcmp(v.word, "faster") || !strcmp(v.word, "cheaper")))
		v = compare(r, h = own);
	/* An earlier bad night is not how the job usually runs. */
	struct usual u = v.marked ? usual_of(h, v.measure) : (struct usual){0};
	for (size_t i = 0, n = 0; v.marked && i < MIN(h->added, MOST_COMPARED) && n < MOST_NAMED;
	     i++) {
		const struct job_run *other = h->ring[(h->added - 1 - i) % MOST_COMPARED];

		if (!side_of(other->values[v.measure], u))
			v.usual[n++] = other;
	}
	own->ring[own->added++ % MOST_COMPARED] = r;
	return v;
}
