/* summary.c - one application at a glance: what it was, what failed, and where the time went. */
#include "statview/subject.h"

#define MS S("ms")
#define COUNTED S("count")

enum { TOP_FAILURES = 3, TOP_QUERIES = 4, TOP_STAGES = 6, TOP_SKEWS = 5, REASON_BYTES = 280 };

static bool
is_key_setting(struct str name)
{
	static const char *const prefixes[] = {"executor.",
					       "task.",
					       "rapids.memory.",
					       "rapids.sql.concurrent",
					       "rapids.sql.batchSize",
					       "rapids.sql.enabled",
					       "sql.shuffle.partitions",
					       "sql.files.maxPartitionBytes",
					       "sql.adaptive.enabled",
					       "dynamicAllocation.enabled"};

	for (size_t i = 0; str_starts(name, "spark.") && i < COUNT(prefixes); i++)
		if (str_starts(str_from(name, strlen("spark.")), prefixes[i]))
			return true;
	return false;
}

static void
show_identity(struct page *p, const struct subject *s, bool in_full)
{
	const struct record *summary = s->summaries.at[0];
	struct str status = rec_text(summary, SUMMARY_status),
		   version = rec_text(summary, SUMMARY_sparkVersion);
	struct buf run = {0}, settings = {0};

	page_title(p,
		   arena_printf(&p->arena, rec_text(summary, SUMMARY_name).n ? "%s (%s)" : "%s%s",
				page_field(p, rec_text(summary, SUMMARY_name), 200),
				page_field(p, s->app, 200)));
	if (version.n)
		buf_printf(&run, "Spark %s, ", page_field(p, version, 40));
	EACH (it, s->settings) {
		struct str name = rec_text(*it, SETTING_name);
		const char *value = page_field(p, rec_text(*it, SETTING_value), 80);

		if (str_is(name, "rapids.version"))
			buf_printf(&run, "RAPIDS %s, ", value);
		else if (!rec_text(*it, SETTING_sqlId).n && (in_full || is_key_setting(name)))
			buf_printf(&settings, "%s%.*s=%s", settings.n ? " " : "", FMT(name), value);
	}
	if (rec_text(summary, SUMMARY_wallTime).n)
		buf_printf(&run, "wall time %s, ",
			   page_amount(p, rec_number(summary, SUMMARY_wallTime), MS));
	page_note(p, TONE_PLAIN, "Run",
		  "%stask time %s; executors %zu, queries %zu, jobs %zu, stages %zu, tasks %s",
		  buf_cstr(&run), page_amount(p, rec_number(summary, SUMMARY_taskTime), MS),
		  s->executors.n, s->queries.n, s->jobs.n, s->stages.n,
		  page_amount(p, rec_number(summary, SUMMARY_numTasks), COUNTED));
	if (str_is(status, "partial"))
		page_note(p, TONE_WARN, "Log", "partial: %s",
			  page_field(p, rec_text(summary, SUMMARY_problems), 600));
	else
		page_note(p, str_is(status, "complete") ? TONE_GOOD : TONE_WARN, "Log", "%.*s",
			  FMT(status));
	if (!str_is(rec_text(summary, SUMMARY_covers), "all"))
		page_note(p, TONE_WARN, "Tasks", "only the %.*s ones are counted",
			  FMT(rec_text(summary, SUMMARY_covers)));
	if (settings.n)
		page_note(p, TONE_PLAIN, "Settings", "%s", buf_cstr(&settings));
	buf_free(&run);
	buf_free(&settings);
}

static void
show_failure(struct page *p, const char *what, const struct item *it, bool in_full)
{
	struct str cause = str_after_last(item_text(it, GROUP_exception), '.');

	page_note(p, TONE_BAD, "Failed", "%s%s%s: %s", what, cause.n ? " on " : "",
		  page_field(p, cause, 80),
		  item_text(it, GROUP_reason).n ? page_field(p, item_text(it, GROUP_reason),
							     in_full ? SIZE_MAX : REASON_BYTES)
						: "the log gives no reason");
}

static void
show_failures(struct page *p, const struct subject *s, bool in_full)
{
	size_t failures = 0, most = in_full ? 20 : TOP_FAILURES;

	page_heading(p, "Failures");
	if (item_failed(s->apps.at[0]))
		show_failure(p, "the application", s->apps.at[0], in_full);
	EACH (it, s->queries)
		if (item_failed(*it) && failures++ < most)
			show_failure(p, query_label(p, *it), *it, in_full);
	EACH (it, s->jobs)
		if (item_failed(*it) && !item_text(*it, GROUP_sqlIds).n && failures++ < most)
			show_failure(
				p,
				arena_printf(&p->arena, "job %.*s", FMT(item_text(*it, GROUP_id)))
					.p,
				*it, in_full);
	/* An executor that is let go when idle takes no task with it. */
	EACH (it, s->executors)
		if (item_text(*it, GROUP_reason).n && item_number(*it, GROUP_failedTasks) > 0 &&
		    failures++ < most)
			page_note(p, TONE_BAD, "Lost", "executor %s on %s: %s",
				  page_field(p, item_text(*it, GROUP_id), 40),
				  page_field(p, item_text(*it, GROUP_name), 80),
				  page_field(p, item_text(*it, GROUP_reason), REASON_BYTES));
	if (failures > most)
		page_note(p, TONE_FAINT, NULL,
			  "and %zu more; rollup --by all | csvfmt --kind group lists them",
			  failures - most);
}

/* The larger of its shares of wall time and of task time, so that a stage that only waited is seen.
 */
static double
time_taken(const struct item *it, const struct item *app)
{
	double wall = item_number(app, GROUP_wallTime), tasks = item_sum(app, "duration");

	return MAX(item_number(it, GROUP_wallTime) / (wall > 0 ? wall : MAX(tasks, 1)),
		   item_sum(it, "duration") / MAX(tasks, 1));
}

static struct cell
cell_wall_time(struct page *p, const struct item *it)
{
	return item_text(it, GROUP_wallTime).n ? cell_amount(p, item_number(it, GROUP_wallTime), MS)
					       : cell_text("", TONE_PLAIN);
}

static struct cell
cell_status(struct page *p, const struct item *it)
{
	struct str status = item_text(it, GROUP_status);

	return cell_text(str_is(status, "succeeded") ? "ok" : page_field(p, status, 20),
			 item_failed(it) ? TONE_BAD : TONE_PLAIN);
}

static void
show_queries(struct page *p, const struct subject *s, bool in_full)
{
	const struct item *app = s->apps.at[0];
	struct items top = items_ranked(&p->arena, s->queries, time_taken, app,
					in_full ? SIZE_MAX : TOP_QUERIES);

	/* Queries that take no time to speak of, such as CREATE VIEW, would only fill the table. */
	while (!in_full && top.n > 1 && top.at[top.n - 1]->weight < 0.001)
		top.n--;
	if (!top.n)
		return;
	page_heading(p, "Queries that take the time");
	if (in_full)
		page_note(
			p, TONE_FAINT, NULL,
			"Choose a query or a stage to narrow the tables below it. Headings sort.");

	struct table *t =
		PAGE_TABLE(p, {"query", COLUMN_RIGHT}, {"description", COLUMN_ELASTIC},
			   {"status", 0}, {"wall", COLUMN_RIGHT}, {"task time", COLUMN_RIGHT},
			   {"share", COLUMN_OPTIONAL}, {"tasks", COLUMN_RIGHT | COLUMN_OPTIONAL});
	t->role = ROLE_QUERIES;
	EACH (it, top) {
		TABLE_ROW(p, t, cell_field(p, item_text(*it, GROUP_id)),
			  cell_field(p, item_text(*it, GROUP_name)), cell_status(p, *it),
			  cell_wall_time(p, *it), cell_amount(p, item_sum(*it, "duration"), MS),
			  cell_share(p, item_sum(*it, "duration"), item_sum(app, "duration")),
			  cell_amount(p, item_number(*it, GROUP_numTasks), COUNTED));
		PUSH(&p->arena, t->links,
		     ((struct row_links){.queries = item_text(*it, GROUP_id)}));
	}
}

static void
show_stages(struct page *p, const struct subject *s, bool in_full)
{
	const struct item *app = s->apps.at[0];
	struct items top = items_ranked(&p->arena, s->stages, time_taken, app,
					in_full ? SIZE_MAX : TOP_STAGES);

	if (!top.n)
		return;
	page_heading(p, "Stages that take the time");

	struct table *t =
		PAGE_TABLE(p, {"stage", COLUMN_RIGHT}, {"query", COLUMN_RIGHT | COLUMN_OPTIONAL},
			   {"status", 0}, {"wall", COLUMN_RIGHT}, {"task time", COLUMN_RIGHT},
			   {"share", 0}, {"tasks", COLUMN_RIGHT | COLUMN_OPTIONAL},
			   {"name", COLUMN_ELASTIC | COLUMN_OPTIONAL});
	if (in_full)
		table_column(p, t, "task durations", 0);
	t->role = ROLE_STAGES;
	EACH (it, top) {
		double tasks = item_number(*it, GROUP_numTasks), ms = item_sum(*it, "duration");

		TABLE_ROW(p, t, cell_field(p, item_text(*it, GROUP_id)),
			  cell_field(p, item_text(*it, GROUP_sqlIds)), cell_status(p, *it),
			  cell_wall_time(p, *it),
			  tasks > 0 ? cell_amount(p, ms, MS) : cell_text("waited", TONE_WARN),
			  tasks > 0 ? cell_share(p, ms, item_sum(app, "duration"))
				    : cell_text("no finished task", TONE_WARN),
			  cell_amount(p, tasks, COUNTED), cell_field(p, item_text(*it, GROUP_name)),
			  cell_box(p, item_row(*it, "duration")));
		PUSH(&p->arena, t->links,
		     ((struct row_links){item_text(*it, GROUP_sqlIds), item_text(*it, GROUP_id)}));
	}
}

static double
task_time(const struct item *it, const struct item *app)
{
	(void)app;
	return rec_number(item_row(it, "duration"), ROW_sampleCount) > 1 ? item_sum(it, "duration")
									 : -1;
}

static void
show_skew(struct page *p, const struct subject *s)
{
	struct items top = items_ranked(&p->arena, s->stages, task_time, NULL, TOP_SKEWS);

	if (!top.n)
		return;
	page_heading(p, "Skew of task durations, and the slowest task");

	struct table *t =
		PAGE_TABLE(p, {"stage", COLUMN_RIGHT}, {"0 to max", 0},
			   {"min", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"p50", COLUMN_RIGHT},
			   {"p95", COLUMN_RIGHT}, {"max", COLUMN_RIGHT}, {"task", COLUMN_RIGHT},
			   {"on host", COLUMN_ELASTIC}, {"input", COLUMN_ELASTIC});
	EACH (it, top) {
		const struct record *row = item_row(*it, "duration");

		TABLE_ROW(p, t, cell_field(p, item_text(*it, GROUP_id)), cell_box(p, row),
			  cell_of_row(p, row, ROW_min), cell_of_row(p, row, ROW_p50),
			  cell_of_row(p, row, ROW_p95), cell_of_row(p, row, ROW_max),
			  cell_field(p, rec_text(row, ROW_maxTask)),
			  cell_field(p, rec_text(row, ROW_maxTaskHost)),
			  cell_text(input_skew(p, *it), TONE_PLAIN));
	}
}

static void
show_time(struct page *p, const struct subject *s)
{
	static const char *const uses[][2] = {{"CPU", "executorCPUTime"},
					      {"GC", "jvmGCTime"},
					      {"fetch wait", "sr_fetchWaitTime"},
					      {"GPU time", "gpuTime"},
					      {"semaphore wait", "gpuSemaphoreWait"},
					      {"retried work", "gpuRetryComputationTime"},
					      {"retry wait", "gpuRetryBlockTime"}};
	const struct item *app = s->apps.at[0];
	struct items top = items_ranked(&p->arena, s->queries, task_time, app, 1);
	const struct item *query =
		top.n && top.at[0]->weight < item_sum(app, "duration") ? top.at[0] : NULL;

	if (item_sum(app, "duration") <= 0)
		return;
	page_heading(p, "Where task time went (these overlap, so they do not add up)");

	struct table *t = PAGE_TABLE(p, {"", 0}, {"time", COLUMN_RIGHT}, {"of all tasks", 0});
	if (query)
		table_column(
			p, t,
			arena_printf(&p->arena, "in query %.*s", FMT(item_text(query, GROUP_id))).p,
			COLUMN_OPTIONAL);
	for (size_t i = 0; i < COUNT(uses); i++) {
		const char *metric = uses[i][1];

		if (item_row(app, metric))
			TABLE_ROW(p, t, cell_text(uses[i][0], TONE_PLAIN),
				  cell_amount(p, item_sum(app, metric), MS),
				  cell_share(p, item_sum(app, metric), item_sum(app, "duration")),
				  query ? cell_share(p, item_sum(query, metric),
						     item_sum(query, "duration"))
					: cell_text("", TONE_PLAIN));
	}
}

/* One note of whichever of these metrics are not zero: pairs of a name and its wording. */
static void
show_sums(struct page *p, const struct item *app, const char *label, const char *const *pairs)
{
	struct buf list = {0};

	for (; *pairs; pairs += 2)
		if (item_sum(app, pairs[0]) > 0)
			buf_printf(&list, "%s%s %s", list.n ? ", " : "",
				   cell_of_row(p, item_row(app, pairs[0]), ROW_sum).text.p,
				   pairs[1]);
	if (list.n)
		page_note(p, TONE_PLAIN, label, "%s", buf_cstr(&list));
	buf_free(&list);
}

static void
show_costs(struct page *p, const struct item *app)
{
	const struct record *footprint = item_row(app, "gpuMaxTaskFootprint");
	const struct record *peak =
		footprint ? footprint : item_row(app, "gpuMaxDeviceMemoryBytes");
	double lost = item_sum(app, "failedDuration") + item_sum(app, "killedDuration");

	page_heading(p, "Memory and lost work");
	show_sums(p, app, "Spill",
		  (const char *const[]){"memoryBytesSpilled", "from memory", "diskBytesSpilled",
					"on disk", NULL});
	show_sums(p, app, "GPU spill",
		  (const char *const[]){"gpuSpillToHostBytes", "to the host", "gpuSpillToHostTime",
					"spilling to the host", "gpuSpillToDiskBytes", "to disk",
					"gpuSpillToDiskTime", "spilling to disk", NULL});
	show_sums(p, app, "Retries",
		  (const char *const[]){"gpuRetryCount", "GPU retries", "gpuSplitAndRetryCount",
					"with a split", NULL});
	if (rec_number(peak, ROW_sampleCount) > 0)
		page_note(p, TONE_PLAIN, "GPU memory",
			  "%s p50 %s, p95 %s, max %s, from %.0f of %.0f tasks",
			  footprint ? "task footprint"
				    : "device peak (this log has no task footprint)",
			  cell_of_row(p, peak, ROW_p50).text.p,
			  cell_of_row(p, peak, ROW_p95).text.p,
			  cell_of_row(p, peak, ROW_max).text.p, rec_number(peak, ROW_sampleCount),
			  item_number(app, GROUP_numTasks));
	if (item_number(app, GROUP_failedTasks) + item_number(app, GROUP_killedTasks) > 0)
		page_note(p, TONE_PLAIN, "Attempts",
			  "%.0f failed and %.0f killed, which took %s, %s of all task time",
			  item_number(app, GROUP_failedTasks), item_number(app, GROUP_killedTasks),
			  page_amount(p, lost, MS),
			  page_percent(p, lost, item_sum(app, "duration")));
}

void
show_summary(struct page *p, const struct subject *s, bool in_full)
{
	show_identity(p, s, in_full);
	show_failures(p, s, in_full);
	show_findings(p, s);
	if (in_full)
		show_timeline(p, s);
	show_queries(p, s, in_full);
	show_stages(p, s, in_full);
	if (in_full)
		show_operators(p, s);
	show_skew(p, s);
	show_time(p, s);
	show_costs(p, s->apps.at[0]);
	if (in_full)
		show_distributions(p, s->apps.at[0]);
}
