/* summary.c - one application at a glance: what it was, and the order of all that is said of it. */
#include "statview/parts.h"

static const char *
say_engine(struct page *p, const struct subject *s)
{
	struct str runtime = rec_text(s->summary, SUMMARY_runtime);

	if (str_is(runtime, "PHOTON"))
		return ", on Photon";
	if (summary_number(s, SUMMARY_peakGpus) > 0)
		return SAY(p, ", %s %s", str_is(runtime, "SPARK_RAPIDS") ? "on" : "holding",
			   say_count(p, summary_number(s, SUMMARY_peakGpus), "GPU"));
	if (str_is(runtime, "SPARK_RAPIDS"))
		return subject_item(s, "executor", S("driver")) ? ", on 1 GPU" : ", on GPUs";
	return "";
}

static void
show_identity(struct page *p, const struct subject *s)
{
	struct str status = rec_text(s->summary, SUMMARY_status),
		   version = rec_text(s->summary, SUMMARY_sparkVersion);
	struct str plugin = subject_setting(s, NULL, "rapids.version");

	page_title(p, arena_printf(&p->arena, summary_has(s, SUMMARY_name) ? "%s (%s)%s" : "%s%s%s",
				   page_field(p, rec_text(s->summary, SUMMARY_name), 200),
				   page_field(p, s->app, 200), say_engine(p, s)));
	page_note(p, TONE_PLAIN, "Run", "%s%s%s, %s, %s, %s, %s",
		  version.n ? SAY(p, "Spark %s, ", page_field(p, version, 40)) : "",
		  plugin.n ? SAY(p, "RAPIDS %s, ", page_field(p, plugin, 40)) : "",
		  say_count(p, (double)s->executors.n, "executor"),
		  say_count(p, (double)s->roots.n, "query"), say_count(p, (double)s->jobs.n, "job"),
		  say_count(p, (double)s->stages.n, "stage"),
		  say_count(p, summary_number(s, SUMMARY_numTasks), "task"));
	if (str_is(status, "partial"))
		page_note(p, TONE_WARN, "Log", "partial: %s",
			  page_field(p, rec_text(s->summary, SUMMARY_problems), 600));
	else
		page_note(p, str_is(status, "complete") ? TONE_GOOD : TONE_WARN, "Log", "%.*s",
			  FMT(status));
	if (!str_is(rec_text(s->summary, SUMMARY_covers), "all"))
		page_note(p, TONE_WARN, "Tasks", "only the %.*s ones are counted",
			  FMT(rec_text(s->summary, SUMMARY_covers)));
}

/* A finding gives the value of each setting that it names, so these are only the run's size. */
static void
show_settings(struct page *p, const struct subject *s, bool in_full)
{
	static const char *const main_ones[] = {"spark.executor.cores",
						"spark.executor.instances",
						"spark.executor.memory",

						"spark.rapids.sql.concurrentGpuTasks",
						"spark.sql.files.maxPartitionBytes",
						"spark.sql.shuffle.partitions",
						"spark.task.cpus",
						NULL};
	struct buf list = {0};

	EACH (it, s->settings) {
		struct str name = rec_text(*it, SETTING_name);

		if (!rec_text(*it, SETTING_sqlId).n && (in_full || str_index(name, main_ones) >= 0))
			buf_printf(&list, "%s%.*s=%s", list.n ? " " : "", FMT(name),
				   page_field(p, rec_text(*it, SETTING_value), 80));
	}
	if (in_full)
		page_heading(p, "Settings");
	if (list.n)
		page_note(p, TONE_PLAIN, in_full ? NULL : "Settings", "%s", buf_cstr(&list));
	buf_free(&list);
}

void
show_summary(struct page *p, const struct subject *s, bool in_full)
{
	show_identity(p, s);
	show_accounts(p, s);
	show_failures(p, s, in_full);
	show_running(p, s, in_full);
	show_findings(p, s, in_full);
	if (in_full)
		show_timeline(p, s);
	show_queries(p, s, in_full);
	show_stages(p, s, in_full);
	show_own_times(p, s, in_full);
	if (in_full)
		show_operators(p, s);
	show_skew(p, s, in_full);
	show_task_time(p, s);
	show_memory(p, s);
	if (in_full)
		show_distributions(p, s->apps.at[0]);
	show_settings(p, s, in_full);
}
