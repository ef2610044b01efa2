/* stage.c - one stage close up, as on Spark's stage page. */
#include "statview/parts.h"

enum { EXECUTORS_ON_A_SCREEN = 8, EXECUTORS_ON_A_PAGE = 50 };

static const struct record *
close_up(const struct item *stage, enum kind kind, const char *metric)
{
	EACH (it, stage->close_up)
		if ((*it)->kind == kind &&
		    (!metric || str_is(rec_text(*it, QUARTILES_metricName), metric)))
			return *it;
	return NULL;
}

static void
show_neighbours(struct page *p, const struct item *stage, const struct record *outline)
{
	static const char *const levels[] = {"in the data's process", "on its node",
					     "with no preference", "on its rack", "anywhere"};
	struct str parents = rec_text(outline, OUTLINE_parentIds),
		   children = rec_text(outline, OUTLINE_childIds);
	const char *places = "";

	if (parents.n || children.n)
		page_note(p, TONE_PLAIN, "Lineage", "%s%s%s",
			  parents.n ? SAY(p, "it waits for %s", say_list(p, "stage", parents)) : "",
			  parents.n && children.n ? "; " : "",
			  children.n ? SAY(p, "it feeds %s", say_list(p, "stage", children)) : "");
	if (rec_text(outline, OUTLINE_partitioning).n)
		page_note(p, TONE_PLAIN, "Partitions", "%s%s, because %s",
			  page_amount(p,
				      item_number(stage, item_text(stage, GROUP_declaredTasks).n
								 ? GROUP_declaredTasks
								 : GROUP_numTasks),
				      COUNTED),
			  rec_text(outline, OUTLINE_slots).n
				  ? SAY(p, " for %s",
					say_count(p, rec_number(outline, OUTLINE_slots), "slot"))
				  : "",
			  page_field(p, rec_text(outline, OUTLINE_partitioning), 400));
	for (unsigned i = 0; i < LOCALITIES; i++)
		if (rec_number(outline, OUTLINE_processLocal + i) > 0)
			places = SAY(p, "%s%s%s %s", places, *places ? ", " : "",
				     page_amount(p, rec_number(outline, OUTLINE_processLocal + i),
						 COUNTED),
				     levels[i]);
	if (*places)
		page_note(p, TONE_PLAIN, "Locality", "%s", places);
}

static void
show_uses(struct page *p, const struct subject *s, const struct item *stage,
	  const struct record *outline)
{
	const struct {
		const char *name;
		double ms;
	} uses[] = {{"CPU", item_sum(stage, "executorCPUTime")},
		    {"GC", item_sum(stage, "jvmGCTime")},
		    {"deserialising", item_sum(stage, "executorDeserializeTime")},
		    {"scheduler delay", item_sum(stage, "schedulerDelay")},
		    {"fetch wait", item_sum(stage, "sr_fetchWaitTime")},
		    {"waiting for the GPU", item_sum(stage, "gpuSemaphoreWait")},
		    {"Python", rec_number(outline, OUTLINE_pythonTime)},
		    {str_is(rec_text(s->summary, SUMMARY_runtime), "SPARK") &&
				     item_sum(stage, "gpuTime") == 0
			     ? "unexplained"
			     : "outside the task's own thread",
		     rec_number(outline, OUTLINE_unexplainedTime)}};
	double all = item_sum(stage, "duration");
	const char *list = "";

	for (size_t i = 0; i < COUNT(uses); i++)
		if (uses[i].ms > 0 && 100 * uses[i].ms <= MOST_PERCENT * all)
			list = SAY(p, "%s%s %s %s", list, *list ? "," : ":", uses[i].name,
				   page_percent(p, uses[i].ms, all));
	if (all > 0)
		page_note(p, TONE_PLAIN, "Task time", "%s%s", say_ms(p, all), list);
}

static void
show_quartiles(struct page *p, const struct item *stage)
{
	struct table *t = NULL;

	EACH (it, stage->close_up) {
		if ((*it)->kind != KIND_QUARTILES)
			continue;
		if (!t)
			t = PAGE_TABLE(
				p, {"each task's", COLUMN_ELASTIC},
				{"min", COLUMN_RIGHT | COLUMN_OPTIONAL},
				{"p25", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"median", COLUMN_RIGHT},
				{"p75", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"max", COLUMN_RIGHT});
		table_add(p, t, cell_field(p, rec_text(*it, QUARTILES_metricName)));
		for (unsigned i = QUARTILES_min; i <= QUARTILES_max; i++)
			table_add(p, t, cell_if_known(p, *it, i, rec_text(*it, QUARTILES_unit)));
	}
}

static struct cell
cell_of_median(struct page *p, const struct item *stage, const char *metric, struct str unit)
{
	struct cell c = cell_amount(
		p, rec_number(close_up(stage, KIND_QUARTILES, metric), QUARTILES_p50), unit);

	c.tone = TONE_FAINT;
	return c;
}

static void
show_slow_tasks(struct page *p, const struct item *stage, const struct record *outline)
{
	bool shuffled = item_sum(stage, "sr_totalBytesRead") > item_sum(stage, "input_bytesRead");
	double median_rest = 0;

	if (!close_up(stage, KIND_SLOWTASK, NULL))
		return;

	struct table *t = PAGE_TABLE(
		p, {"slowest", COLUMN_RIGHT}, {"executor", COLUMN_ELASTIC | COLUMN_OPTIONAL},
		{"duration", COLUMN_RIGHT}, {"CPU", COLUMN_RIGHT}, {"GC", COLUMN_RIGHT},
		{"deser.", COLUMN_RIGHT}, {"fetch", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{rec_text(outline, OUTLINE_pythonTime).n ? "Python" : "other",
		 COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"read", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"rows", COLUMN_RIGHT | COLUMN_OPTIONAL});
	EACH (it, stage->close_up) {
		const struct record *r = *it;

		if (r->kind != KIND_SLOWTASK)
			continue;

		double rest = rec_number(r, SLOWTASK_duration);
		for (unsigned i = SLOWTASK_executorCPUTime; i <= SLOWTASK_sr_fetchWaitTime; i++)
			rest -= rec_number(r, i);
		TABLE_ROW(p, t,
			  cell_text(SAY(p, "%.*s", FMT(rec_text(r, SLOWTASK_taskId))),
				    str_is(rec_text(r, SLOWTASK_outcome), "ok") ? TONE_PLAIN
										: TONE_BAD),
			  cell_field(p, rec_text(r, SLOWTASK_executor)),
			  cell_if_known(p, r, SLOWTASK_duration, MS),
			  cell_if_known(p, r, SLOWTASK_executorCPUTime, MS),
			  cell_if_known(p, r, SLOWTASK_jvmGCTime, MS),
			  cell_if_known(p, r, SLOWTASK_executorDeserializeTime, MS),
			  cell_if_known(p, r, SLOWTASK_sr_fetchWaitTime, MS),
			  cell_amount(p, MAX(rest, 0), MS),
			  cell_if_known(p, r, SLOWTASK_bytesRead, BYTES),
			  cell_if_known(p, r, SLOWTASK_recordsRead, COUNTED));
	}

	/* The median of so few is one of those above. */
	if (item_number(stage, GROUP_numTasks) <= (double)table_rows(t))
		return;

	struct cell medians[] = {cell_of_median(p, stage, "duration", MS),
				 cell_of_median(p, stage, "executorCPUTime", MS),
				 cell_of_median(p, stage, "jvmGCTime", MS),
				 cell_of_median(p, stage, "executorDeserializeTime", MS),
				 cell_of_median(p, stage, "sr_fetchWaitTime", MS)};
	for (size_t i = 0; i < COUNT(medians); i++)
		median_rest += i ? -medians[i].key : medians[i].key;

	struct cell rest = cell_amount(p, MAX(median_rest, 0), MS);
	rest.tone = TONE_FAINT;
	TABLE_ROW(
		p, t, cell_text("median", TONE_FAINT), cell_text("", TONE_PLAIN), medians[0],
		medians[1], medians[2], medians[3], medians[4], rest,
		cell_of_median(p, stage, shuffled ? "sr_totalBytesRead" : "input_bytesRead", BYTES),
		cell_of_median(p, stage, shuffled ? "sr_recordsRead" : "input_recordsRead",
			       COUNTED));
}

static int
by_task_time(const void *a, const void *b)
{
	int order =
		field_cmp(rec_text(*(const struct record *const *)b, PLACEMENT_taskTime),
			  rec_text(*(const struct record *const *)a, PLACEMENT_taskTime), COLUMN_N);

	return order ? order : by_line(a, b);
}

static void
show_executors(struct page *p, const struct item *stage, size_t most)
{
	struct records all = {0};

	EACH (it, stage->close_up)
		if ((*it)->kind == KIND_PLACEMENT)
			PUSH(&p->arena, all, *it);
	if (!all.n)
		return;
	SORT(all, by_task_time);

	struct table *t = PAGE_TABLE(
		p, {"executor", COLUMN_RIGHT}, {"host", COLUMN_ELASTIC | COLUMN_OPTIONAL},
		{"tasks", COLUMN_RIGHT}, {"failed", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"task time", COLUMN_RIGHT}, {"longest", COLUMN_RIGHT},
		{"CPU", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"GC", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"read", COLUMN_RIGHT | COLUMN_OPTIONAL});
	for (size_t i = 0; i < MIN(all.n, most); i++) {
		const struct record *r = all.at[i];

		TABLE_ROW(p, t,
			  cell_text(page_field(p, rec_text(r, PLACEMENT_executor), 20), TONE_PLAIN),
			  cell_field(p, rec_text(r, PLACEMENT_host)),
			  cell_if_known(p, r, PLACEMENT_numTasks, COUNTED),
			  cell_if_known(p, r, PLACEMENT_failedTasks, COUNTED),
			  cell_if_known(p, r, PLACEMENT_taskTime, MS),
			  cell_if_known(p, r, PLACEMENT_longest, MS),
			  cell_if_known(p, r, PLACEMENT_executorCPUTime, MS),
			  cell_if_known(p, r, PLACEMENT_jvmGCTime, MS),
			  cell_if_known(p, r, PLACEMENT_bytesRead, BYTES));
	}
	if (all.n > most)
		page_note(p, TONE_FAINT, NULL,
			  "and %s with less task time; evstat stage --all lists them",
			  say_count(p, (double)(all.n - most), "more executor"));
}

void
show_close_up(struct page *p, const struct subject *s, const struct item *stage, bool on_a_page,
	      bool unfolded)
{
	const struct record *outline = close_up(stage, KIND_OUTLINE, NULL);

	if (!outline) {
		show_task_time(p, stage);
		show_memory(p, s, stage);
		return;
	}
	show_neighbours(p, stage, outline);
	if (on_a_page && item_sum(stage, "gpuTime") + item_sum(stage, "failedDuration") +
					 item_sum(stage, "killedDuration") >
				 0)
		show_task_time(p, stage);
	else
		show_uses(p, s, stage, outline);
	show_memory(p, s, stage);
	if (summary_number(s, SUMMARY_edition) < EDITION_OF_PLANS)
		page_note(
			p, TONE_WARN, NULL,
			"This state is from an earlier release, and lacks the lineage, locality and slowest tasks; read the log again for those.");
	if (!on_a_page) {
		if (s->stages.n == 1)
			show_stage_costs(p, s);
		page_heading(p, "Its tasks");
		show_quartiles(p, stage);
		show_gpu_figures(p, stage);
	}
	page_heading(p, "Its slowest tasks, against the median");
	show_slow_tasks(p, stage, outline);
	page_heading(p, "Its executors");
	show_executors(p, stage,
		       unfolded    ? SIZE_MAX
		       : on_a_page ? EXECUTORS_ON_A_PAGE
				   : EXECUTORS_ON_A_SCREEN);
	page_heading(p, NULL);
}
