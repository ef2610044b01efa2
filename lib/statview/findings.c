/* findings.c - where to look first. statview(1) states each threshold. */
#include "statview/subject.h"

#define MS S("ms")
#define BYTES S("bytes")

/* No finding is about less time than this, or about work that is less than WEIGHTY of the whole. */
#define NOTICEABLE_MS 5000.0
#define WEIGHTY 0.05

#define SEMAPHORE_SHARE 0.25
#define RETRIES_PER_TASK 0.1
#define SKEW_RATIO 4.0
#define INPUT_SKEW_RATIO 2.0
#define OVERHEAD_SHARE 0.10
#define SPILL_BYTES (100 * 1048576.0)
#define SLOW_HOST_RATIO 1.5

enum { LEAST_TASKS = 5, MOST_OF_A_KIND = 3, MOST_STAGES_NAMED = 8 };

static bool
is_share(double part, double whole, double share)
{
	return part >= NOTICEABLE_MS && part >= share * whole;
}

static double
semaphore_wait(const struct item *it, const struct item *app)
{
	double wait = item_sum(it, "gpuSemaphoreWait"), own = item_sum(it, "duration");

	return is_share(wait, own, SEMAPHORE_SHARE) && own >= WEIGHTY * item_sum(app, "duration")
		       ? wait
		       : -1;
}

static void
find_semaphore_waits(struct page *p, const struct subject *s, const struct item *app)
{
	struct items found =
		items_ranked(&p->arena, s->queries, semaphore_wait, app, MOST_OF_A_KIND);

	if (!found.n)
		found = items_ranked(&p->arena, s->apps, semaphore_wait, app, 1);
	EACH (it, found)
		page_note(p, TONE_WARN, "GPU wait",
			  "%s spent %s of its task time waiting for the GPU semaphore: %s of %s",
			  *it == app ? "the application" : query_label(p, *it),
			  page_percent(p, (*it)->weight, item_sum(*it, "duration")),
			  page_amount(p, (*it)->weight, MS),
			  page_amount(p, item_sum(*it, "duration"), MS));
}

static double
retries(const struct item *stage, const struct item *app)
{
	double count = item_sum(stage, "gpuRetryCount") + item_sum(stage, "gpuSplitAndRetryCount");

	(void)app;
	return count >= LEAST_TASKS &&
			       count >= RETRIES_PER_TASK * item_number(stage, GROUP_numTasks)
		       ? count
		       : -1;
}

static void
find_retries(struct page *p, const struct subject *s, const struct item *app)
{
	struct items found = items_ranked(&p->arena, s->stages, retries, app, SIZE_MAX);
	struct buf list = {0};
	double redone = 0;

	EACH (it, found) {
		redone += item_sum(*it, "gpuRetryComputationTime");
		if (it - found.at < MOST_STAGES_NAMED)
			buf_printf(&list, "%sstage %.*s (%.0f in %.0f tasks)", list.n ? ", " : "",
				   FMT(item_text(*it, GROUP_id)), (*it)->weight,
				   item_number(*it, GROUP_numTasks));
	}
	if (found.n > MOST_STAGES_NAMED)
		buf_printf(&list, " and %zu more", found.n - MOST_STAGES_NAMED);
	if (redone > 0)
		buf_printf(&list, "; the work done again took %s", page_amount(p, redone, MS));
	if (found.n)
		page_note(p, TONE_WARN, "Retries",
			  "heavy GPU out-of-memory retries, splits included, in %s",
			  buf_cstr(&list));
	buf_free(&list);
}

const char *
input_skew(struct page *p, const struct item *stage)
{
	const struct record *duration = item_row(stage, "duration");
	const struct record *read = item_row(
		stage, item_sum(stage, "sr_totalBytesRead") > item_sum(stage, "input_bytesRead")
			       ? "sr_totalBytesRead"
			       : "input_bytesRead");
	double most = rec_number(read, ROW_max), median = rec_number(read, ROW_p50);

	if (!duration || !read || most <= 0)
		return "none";
	if (most < INPUT_SKEW_RATIO * median)
		return "even";
	if (!str_eq(rec_text(read, ROW_maxTask), rec_text(duration, ROW_maxTask)))
		return "skewed elsewhere";
	return median > 0 ? arena_printf(&p->arena, "skewed %.1fx", most / median).p : "skewed";
}

static double
straggling(const struct item *stage, const struct item *app)
{
	const struct record *row = item_row(stage, "duration");
	double max = rec_number(row, ROW_max), median = rec_number(row, ROW_p50);

	return rec_number(row, ROW_sampleCount) >= LEAST_TASKS && max >= SKEW_RATIO * median &&
			       is_share(max - median, item_number(app, GROUP_wallTime), WEIGHTY)
		       ? max - median
		       : -1;
}

static void
find_skew(struct page *p, const struct subject *s, const struct item *app)
{
	struct items found = items_ranked(&p->arena, s->stages, straggling, app, MOST_OF_A_KIND);

	EACH (it, found) {
		const struct record *row = item_row(*it, "duration");

		page_note(
			p, TONE_WARN, "Skew",
			"in stage %.*s, task %.*s on %s took %s against a median of %s; input: %s",
			FMT(item_text(*it, GROUP_id)), FMT(rec_text(row, ROW_maxTask)),
			page_field(p, rec_text(row, ROW_maxTaskHost), 80),
			cell_of_row(p, row, ROW_max).text.p, cell_of_row(p, row, ROW_p50).text.p,
			input_skew(p, *it));
	}
}

static void
find_overheads(struct page *p, const struct item *app)
{
	static const struct {
		const char *label, *what, *metrics[2];
		double share;
	} overheads[] = {
		{"GC", "garbage collection", {"jvmGCTime", ""}, OVERHEAD_SHARE},
		{"Fetch", "waiting for shuffle blocks", {"sr_fetchWaitTime", ""}, OVERHEAD_SHARE},
		{"GPU spill",
		 "spilling from the GPU",
		 {"gpuSpillToHostTime", "gpuSpillBlockTime"},
		 WEIGHTY},
		{"Lost work",
		 "failed and killed attempts",
		 {"failedDuration", "killedDuration"},
		 WEIGHTY},
	};
	double all = item_sum(app, "duration");

	for (size_t i = 0; i < COUNT(overheads); i++) {
		double ms = item_sum(app, overheads[i].metrics[0]) +
			    item_sum(app, overheads[i].metrics[1]);

		if (is_share(ms, all, overheads[i].share))
			page_note(p, TONE_WARN, overheads[i].label,
				  "%s took %s of all task time: %s of %s", overheads[i].what,
				  page_percent(p, ms, all), page_amount(p, ms, MS),
				  page_amount(p, all, MS));
	}
}

static double
spilled(const struct item *it, const struct item *app)
{
	(void)app;
	/* The plugin adds its own to Spark's. */
	return MAX(item_sum(it, "diskBytesSpilled"), item_sum(it, "gpuSpillToDiskBytes"));
}

static void
find_spill(struct page *p, const struct subject *s, const struct item *app)
{
	struct items worst = items_ranked(&p->arena, s->stages, spilled, app, 1);

	if (worst.n && spilled(app, app) >= SPILL_BYTES)
		page_note(p, TONE_WARN, "Spill", "%s went to disk, %s of it in stage %.*s",
			  page_amount(p, spilled(app, app), BYTES),
			  page_amount(p, worst.at[0]->weight, BYTES),
			  FMT(item_text(worst.at[0], GROUP_id)));
}

static double
slowness(const struct item *host, const struct item *app)
{
	double own = item_number(host, GROUP_comparedTime),
	       peers = item_number(host, GROUP_peerTime);

	return item_number(host, GROUP_comparedTasks) >= LEAST_TASKS && peers > 0 &&
			       own >= SLOW_HOST_RATIO * peers &&
			       is_share(own - peers, item_sum(app, "duration"), WEIGHTY / 5)
		       ? own / peers
		       : -1;
}

static void
find_slow_hosts(struct page *p, const struct subject *s, const struct item *app)
{
	struct items found = items_ranked(&p->arena, s->hosts, slowness, app, MOST_OF_A_KIND);

	EACH (it, found)
		page_note(
			p, TONE_WARN, "Slow host",
			"%s took %.1f times as long as its peers on the same stages: %s for %.0f tasks, against %s at their pace",
			page_field(p, item_text(*it, GROUP_id), 80), (*it)->weight,
			page_amount(p, item_number(*it, GROUP_comparedTime), MS),
			item_number(*it, GROUP_comparedTasks),
			page_amount(p, item_number(*it, GROUP_peerTime), MS));
}

void
show_findings(struct page *p, const struct subject *s)
{
	const struct item *app = s->apps.at[0];
	size_t before = p->blocks.n;

	page_heading(p, "Findings");
	find_semaphore_waits(p, s, app);
	find_retries(p, s, app);
	find_skew(p, s, app);
	find_overheads(p, app);
	find_spill(p, s, app);
	find_slow_hosts(p, s, app);
	if (p->blocks.n == before)
		page_note(p, TONE_GOOD, NULL,
			  "None: nothing passes the thresholds in statview(1).");
}
