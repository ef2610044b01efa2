/* spending.c - where the span, the cluster's time, task time and memory went. */
#include "statview/parts.h"
#include "statview/web/web.h"

static void
show_cluster(struct page *p, const struct subject *s)
{
	double held = summary_number(s, SUMMARY_coreTimeHeld),
	       used = summary_number(s, SUMMARY_coreTimeUsed),
	       gpus = summary_number(s, SUMMARY_gpuTimeHeld);

	if (summary_has(s, SUMMARY_coreTimeHeld))
		page_note(p, TONE_PLAIN, "Cores", "up to %s, held for %s in all%s",
			  page_amount(p, summary_number(s, SUMMARY_peakCores), COUNTED),
			  say_ms(p, held),
			  summary_has(s, SUMMARY_coreTimeUsed)
				  ? SAY(p, " and used for %s (%s)", say_ms(p, used),
					page_percent(p, used, held))
				  : "");
	if (summary_has(s, SUMMARY_gpuTimeIdle))
		page_note(
			p, TONE_PLAIN, "GPUs",
			"up to %s, held for %s in all%s; no task ran for %s of it",
			page_amount(p, summary_number(s, SUMMARY_peakGpus), COUNTED),
			say_ms(p, gpus),
			summary_has(s, SUMMARY_gpuTimeUsed)
				? SAY(p, " and reserved by tasks for %s (%s)",
				      say_ms(p, summary_number(s, SUMMARY_gpuTimeUsed)),
				      page_percent(p, summary_number(s, SUMMARY_gpuTimeUsed), gpus))
				: "",
			page_percent(p, summary_number(s, SUMMARY_gpuTimeIdle), gpus));
}

void
show_accounts(struct page *p, const struct subject *s, bool in_full)
{
	static const struct {
		const char *name, *meaning;
		unsigned field;
	} parts[] = {{"start", "before the first job", SUMMARY_startupTime},
		     {"working", "a task was running", SUMMARY_workingTime},
		     {"waiting", "a job was running, but no task", SUMMARY_waitingTime},
		     {"driver", "no job: planning, listing files, committing, or idle",
		      SUMMARY_driverTime}};
	double span = summary_number(s, SUMMARY_span);

	page_heading(p, !summary_has(s, SUMMARY_span)
				? "Wall time"
				: SAY(p, "Wall time: %s%s",
				      summary_has(s, SUMMARY_wallTime) ? "" : "at least ",
				      say_ms(p, span)));
	if (in_full)
		draw_timeline(p, s);
	if (summary_has(s, SUMMARY_workingTime) && (in_full || !s->costs.n)) {
		struct table *t = PAGE_TABLE(p, {"", 0}, {"", COLUMN_RIGHT}, {"", 0},
					     {"", COLUMN_ELASTIC | COLUMN_OPTIONAL});

		for (size_t i = 0; i < COUNT(parts); i++)
			TABLE_ROW(p, t, cell_text(parts[i].name, TONE_PLAIN),
				  cell_amount(p, summary_number(s, parts[i].field), MS),
				  cell_share(p, summary_number(s, parts[i].field), span),
				  cell_text(parts[i].meaning, TONE_FAINT));
	} else if (summary_number(s, SUMMARY_format) == 1) {
		page_note(
			p, TONE_WARN, NULL,
			"A state of format 1 does not say when its tasks ran; read the log again for that.");
	} else if (!summary_has(s, SUMMARY_workingTime)) {
		page_note(
			p, TONE_WARN, NULL, "%s%s",
			summary_has(s, SUMMARY_wallTime)
				? SAY(p, "%s. ", say_ms(p, summary_number(s, SUMMARY_wallTime)))
				: "",
			"Where it went cannot be told from records that are filtered, or have no times.");
	}
	if (!in_full)
		show_costs(p, s, LARGE_BRANCHES);
	show_cluster(p, s);
}

void
show_task_time(struct page *p, const struct item *it)
{
	static const char *const uses[][2] = {{"CPU", "executorCPUTime"},
					      {"GC", "jvmGCTime"},
					      {"scheduler delay", "schedulerDelay"},
					      {"fetch wait", "sr_fetchWaitTime"},
					      {"holding the GPU", "gpuTime"},
					      {"semaphore wait", "gpuSemaphoreWait"},
					      {"retried work", "gpuRetryComputationTime"},
					      {"retry wait", "gpuRetryBlockTime"},
					      {"failed attempts", "failedDuration"},
					      {"killed attempts", "killedDuration"}};
	double all = item_sum(it, "duration");
	const char *list = "";

	for (size_t i = 0; i < COUNT(uses); i++)
		if (item_sum(it, uses[i][1]) > 0 &&
		    100 * item_sum(it, uses[i][1]) <= MOST_PERCENT * all)
			list = SAY(p, "%s%s %s %s", list,
				   *list ? "," : ", of which these overlapping parts:", uses[i][0],
				   page_percent(p, item_sum(it, uses[i][1]), all));
	if (all > 0)
		page_note(p, TONE_PLAIN, "Task time", "%s%s", say_ms(p, all), list);
}

/* One note of whichever of these metrics are not zero: pairs of a name and its wording. */
static void
show_sums(struct page *p, const struct item *it, const char *label, const char *const *pairs)
{
	struct buf list = {0};

	for (; *pairs; pairs += 2)
		if (item_sum(it, pairs[0]) > 0)
			buf_printf(&list, "%s%s %s", list.n ? ", " : "",
				   cell_of_row(p, item_row(it, pairs[0]), ROW_sum).text.p,
				   pairs[1]);
	if (list.n)
		page_note(p, TONE_PLAIN, label, "%s", buf_cstr(&list));
	buf_free(&list);
}

/* Each of an executor's peaks that was sampled, against what it was given. */
static void
show_peaks(struct page *p, const struct subject *s, const struct item *it)
{
	const struct {
		const char *name, *metric;
		double given;
	} peaks[] = {
		{"heap", "peakJVMHeapMemory", summary_number(s, SUMMARY_heapSize)},
		{"off-heap", "peakOffHeapUnifiedMemory", summary_number(s, SUMMARY_offHeapSize)},
		{"non-heap", "peakJVMOffHeapMemory", 0},
		{"resident", "peakResidentMemory", summary_number(s, SUMMARY_containerSize)}};
	const char *list = "";

	for (size_t i = 0; i < COUNT(peaks); i++) {
		const struct record *row = item_row(it, peaks[i].metric);

		if (rec_number(row, ROW_max) > 0)
			list = SAY(p, "%s%s%s %s%s (%s)", list, *list ? ", " : "", peaks[i].name,
				   cell_of_row(p, row, ROW_max).text.p,
				   peaks[i].given > 0
					   ? SAY(p, " of %s", page_amount(p, peaks[i].given, BYTES))
					   : "",
				   say_count(p, rec_number(row, ROW_sampleCount), "sample"));
	}
	if (*list)
		page_note(p, TONE_PLAIN, "Peaks", "%s", list);
}

void
show_memory(struct page *p, const struct subject *s, const struct item *it)
{
	const struct record *footprint = item_row(it, "gpuMaxTaskFootprint");
	const struct record *peak = footprint ? footprint : item_row(it, "gpuMaxDeviceMemoryBytes");
	double splits = item_sum(it, "gpuSplitAndRetryCount");

	show_peaks(p, s, it);
	show_sums(p, it, "Spill",
		  (const char *const[]){"memoryBytesSpilled", "from memory", "diskBytesSpilled",
					"on disk", NULL});
	show_sums(p, it, "GPU spill",
		  (const char *const[]){"gpuSpillToHostBytes", "to the host", "gpuSpillToHostTime",
					"spilling to the host", "gpuSpillToDiskBytes", "to disk",
					"gpuSpillToDiskTime", "spilling to disk",
					"gpuSpillBlockTime", "spilling", NULL});
	if (splits + item_sum(it, "gpuRetryCount") > 0)
		page_note(p, TONE_PLAIN, "Retries", "%s%s",
			  say_count(p, splits + item_sum(it, "gpuRetryCount"), "GPU retry"),
			  splits > 0 ? SAY(p, ", %s of them with a split",
					   page_amount(p, splits, COUNTED))
				     : "");
	if (rec_number(peak, ROW_sampleCount) > 0)
		page_note(p, TONE_PLAIN, "GPU memory", "%s p50 %s, p95 %s, max %s, from %s of %s",
			  footprint ? "task footprint" : "device peak",
			  cell_of_row(p, peak, ROW_p50).text.p,
			  cell_of_row(p, peak, ROW_p95).text.p,
			  cell_of_row(p, peak, ROW_max).text.p,
			  page_amount(p, rec_number(peak, ROW_sampleCount), COUNTED),
			  say_count(p, item_number(it, GROUP_numTasks), "task"));
}
