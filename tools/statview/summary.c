/* summary.c - one application at a glance: what it was, and the order of all that is said of it. */
#include "report/summary.h"
#include "knowledge/knowledge.h"
#include "statview/parts.h"
#include "statview/web/web.h"

const char *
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

void
show_banner(struct page *p, const struct subject *s)
{
	struct str status = rec_text(s->summary, SUMMARY_status),
		   covers = rec_text(s->summary, SUMMARY_covers);

	if (str_is(status, "partial"))
		page_mark(p, BLOCK_BANNER,
			  arena_printf(&p->arena,
				       "This log is partial, and so is every number here: %s.",
				       page_field(p, rec_text(s->summary, SUMMARY_problems), 600)));
	else if (!str_is(status, "complete"))
		page_mark(p, BLOCK_BANNER,
			  S("These records are filtered: the numbers are not of the whole run."));
	if (!str_is(covers, "all"))
		page_mark(p, BLOCK_BANNER,
			  arena_printf(&p->arena, "Only the %.*s tasks are counted.", FMT(covers)));
}

const char *
say_versions(struct page *p, const struct subject *s)
{
	struct str spark = rec_text(s->summary, SUMMARY_sparkVersion),
		   plugin = subject_setting(s, NULL, PLUGIN_VERSION);

	return SAY(p, "%s%s", spark.n ? SAY(p, "Spark %s, ", page_field(p, spark, 40)) : "",
		   plugin.n ? SAY(p, "RAPIDS %s, ", page_field(p, plugin, 40)) : "");
}

static void
show_title(struct page *p, const struct subject *s, const char *more)
{
	struct str name = summary_name(s->summary);

	page_mark(p, BLOCK_TITLE,
		  arena_printf(&p->arena, name.n ? "%s (%s)%s" : "%s%s%s", page_field(p, name, 200),
			       page_field(p, s->app, 200), more));
}

static void
show_identity(struct page *p, const struct subject *s)
{
	struct str status = rec_text(s->summary, SUMMARY_status);

	show_title(p, s, say_engine(p, s));
	page_note(p, TONE_PLAIN, "Run", "%s%s, %s, %s, %s, %s", say_versions(p, s),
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
show_main_settings(struct page *p, const struct subject *s)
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

		if (!rec_text(*it, SETTING_sqlId).n && str_index(name, main_ones) >= 0)
			buf_printf(&list, "%s%.*s=%s", list.n ? " " : "", FMT(name),
				   page_field(p, rec_text(*it, SETTING_value), 80));
	}
	if (list.n)
		page_note(p, TONE_PLAIN, "Settings", "%s", buf_cstr(&list));
	buf_free(&list);
}

/* The page has more plans and stages than are worth a next step. */
static double
wall_share_if_detailed(const struct item *it, const struct item *app)
{
	double share = item_number(it, GROUP_wallShare);

	return it->close_up.n && share + 1 > item_number(app, GROUP_wallShare) / 100 ? share : -1;
}

static void
show_next_steps(struct page *p, const struct subject *s)
{
	struct items query = items_ranked(&p->arena, s->queries, wall_share_if_detailed,
					  s->apps.at[0], 1),
		     stage = items_ranked(&p->arena, s->stages, wall_share_if_detailed,
					  s->apps.at[0], 1);

	if (stage.n)
		page_note(p, TONE_FAINT, "Next", "evstat cost LOG; %sevstat stage %.*s LOG",
			  query.n ? SAY(p, "evstat plan --sql %.*s LOG; ",
					FMT(item_text(query.at[0], GROUP_id)))
				  : "",
			  FMT(item_text(stage.at[0], GROUP_id)));
}

static void
show_all_costs(struct page *p, const struct subject *s, bool unfolded)
{
	enum extent extent = unfolded ? EVERY_BRANCH : MOST_BRANCHES;

	if (p->web)
		draw_costs(p, s, extent, &(struct evidence){0});
	else
		show_costs(p, s, extent);
	show_fallbacks(p, s, true);
}

void
show_topic(struct page *p, const struct subject *s, bool unfolded)
{
	show_title(p, s, "");
	show_banner(p, s);
	if (s->view == VIEW_FINDINGS && p->web)
		show_finding_cards(p, s, evidence_of(p, s));
	else if (s->view == VIEW_FINDINGS)
		show_findings(p, s, true);
	else if (s->view == VIEW_COSTS)
		show_all_costs(p, s, unfolded);
	else if (s->view == VIEW_FORECAST)
		show_forecasts(p, s);
	else if (s->view == VIEW_PLAN)
		show_plans(p, s, unfolded);
	else if (s->view == VIEW_STAGE)
		show_stage_details(p, s, unfolded);
	else if (s->streams.n)
		show_streams(p, s, true);
	else
		page_note(p, TONE_PLAIN, NULL, "This application ran no stream.");
}

void
show_summary(struct page *p, const struct subject *s)
{
	show_identity(p, s);
	show_accounts(p, s, false);
	show_failures(p, s, false);
	show_running(p, s, false);
	show_findings(p, s, false);
	show_fallbacks(p, s, false);
	show_streams(p, s, false);
	show_queued(p, s);
	show_skew(p, s, false);
	page_heading(p, "Task time and memory");
	show_task_time(p, s->apps.at[0]);
	show_memory(p, s, s->apps.at[0]);
	show_main_settings(p, s);
	show_next_steps(p, s);
}

void
show_unread(struct page *p, const struct subjects *s)
{
	enum { MOST_SHOWN = 20 };

	for (size_t i = 0; i < MIN(s->unread.n, MOST_SHOWN); i++) {
		struct str problem = rec_text(s->unread.at[i], SUMMARY_problems),
			   source = rec_text(s->unread.at[i], SUMMARY_source);
		bool named =
			problem.n > source.n && str_eq((struct str){problem.p, source.n}, source);

		page_note(p, TONE_BAD, "Not read", "%s%s%s",
			  named ? "" : page_field(p, source, 400), named ? "" : ": ",
			  page_field(p, problem, 600));
	}
	if (s->unread.n > MOST_SHOWN)
		page_note(p, TONE_FAINT, NULL, "and %zu more; csvfmt --kind summary lists them",
			  s->unread.n - MOST_SHOWN);
}
