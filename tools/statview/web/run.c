/* run.c - the page of one run: its tabs, and a panel for each query and stage. */
#include "report/summary.h"
#include "statview/parts.h"
#include "statview/verdicts.h"
#include "statview/web/web.h"

static void
show_head(struct page *p, const struct subject *s)
{
	const char *name = page_field(p, summary_name(s->summary), 200),
		   *id = page_field(p, s->app, 200),
		   *started = say_time(p, s->summary, SUMMARY_startTime);

	p->title = arena_printf(&p->arena, *name ? "%s (%s)" : "%s%s", name, id);
	page_mark(p, BLOCK_TITLE, str_of(*name ? name : id))->label = "run";
	page_mark(p, BLOCK_BYLINE,
		  arena_printf(&p->arena, "%s; %s%s%s; %s in %s%s", id, say_versions(p, s),
			       say_count(p, (double)s->executors.n, "executor"), say_engine(p, s),
			       say_count(p, summary_number(s, SUMMARY_numTasks), "task"),
			       say_count(p, (double)s->stages.n, "stage"),
			       *started ? SAY(p, "; started %s UTC", started) : ""));
	show_banner(p, s);
}

static void
show_leads(struct page *p, struct links links)
{
	if (links.n)
		page_card(p, BLOCK_CARD, (struct card){.links = links});
}

static void
show_query_panel(struct page *p, const struct subject *s, const struct item *root,
		 const struct evidence *e)
{
	const char *href = link_to(p, "query", item_text(root, GROUP_id));
	struct cell status = cell_status(p, root);

	page_mark(p, BLOCK_PANEL, str_of(href));
	page_heading(p, SAY(p, "Query %.*s: %s", FMT(item_text(root, GROUP_id)),
			    query_name(p, root, 300)));
	page_note(p, status.tone, "Status", "%.*s%s; %s of task time in %s%s%s", FMT(status.text),
		  item_text(root, GROUP_wallTime).n
			  ? SAY(p, "; %s", say_ms(p, item_number(root, GROUP_wallTime)))
			  : "",
		  say_ms(p, family_sum(root, "duration")),
		  say_count(p, family_number(root, GROUP_numTasks), "task"),
		  item_text(root, GROUP_reason).n ? "; " : "",
		  page_field(p, item_text(root, GROUP_reason), 600));
	show_leads(p, leads_from(p, e, href));
	EACH (it, root->family) {
		if (!(*it)->close_up.n)
			continue;
		if (*it != root)
			page_heading(p, SAY(p, "Inside it, the plan of %s", query_label(p, *it)));
		draw_plan(p, s, *it, e);
	}
}

static double
wall_share_if_planned(const struct item *root, const struct item *app)
{
	EACH (it, root->family)
		if ((*it)->close_up.n)
			return wall_share(root, app);
	return -1;
}

/* Of stages that took as long, one that has a finding or a failure is the more likely to be asked
 * for. */
static double
interest(const struct item *stage, const struct item *app)
{
	(void)app;
	return (1 + MAX(item_number(stage, GROUP_wallShare), 0) +
		item_sum(stage, "duration") * 0x1p-20) *
	       (stage->close_up.n                             ? 1e12
		: stage->failure_groups || item_failed(stage) ? 100
							      : 1);
}

static void
show_stage_panel(struct page *p, const struct subject *s, const struct item *stage,
		 const struct evidence *e)
{
	const char *href = link_to(p, "stage", item_text(stage, GROUP_id));
	const struct item *query = query_of(s, stage);
	struct links links = leads_from(p, e, href);

	page_mark(p, BLOCK_PANEL, str_of(href));
	page_heading(p, stage_title(p, stage));
	links_add(p, &links, "Its operators in the plan",
		  query ? link_to_stage_in_plan(p, s, item_text(query, GROUP_id),
						item_text(stage, GROUP_id))
			: NULL);
	show_leads(p, links);
	show_stage(p, s, stage, true, false);
	page_heading(p, "All its metrics (line: min to max; box: p50 to p95)");
	show_distributions(p, stage, true);
}

static void
show_panels(struct page *p, const struct subject *s, const struct evidence *e)
{
	struct items queries = items_ranked(&p->arena, s->roots, wall_share_if_planned, NULL,
					    MOST_PANELS),
		     stages = items_ranked(&p->arena, s->stages, interest, NULL, MOST_PANELS);

	/* Where room is short the last are left out, so the two sorts take turns. */
	for (size_t i = 0; i < MAX(queries.n, stages.n); i++) {
		if (i < queries.n)
			show_query_panel(p, s, queries.at[i], e);
		if (i < stages.n)
			show_stage_panel(p, s, stages.at[i], e);
	}
}

static void
show_overview(struct page *p, const struct subject *s, const struct evidence *e)
{
	show_headlines(p, s, e);
	page_mark(p, BLOCK_COLUMN, S(""));
	draw_costs(p, s, LARGE_BRANCHES, e);
	show_fallbacks(p, s, true);
	page_mark(p, BLOCK_COLUMN, S(""));
	show_finding_cards(p, s, e);
}

void
show_run_page(struct page *p, const struct subject *s)
{
	const struct evidence *e = evidence_of(p, s);
	const struct item *app = s->apps.at[0];

	show_head(p, s);
	page_view(p, "overview", "Overview");
	show_overview(p, s, e);
	page_view(p, "failures", s->causes.n || !s->running.n ? "Failures" : "Still running");
	show_failures(p, s, true);
	show_running(p, s, true);
	page_view(p, "timeline", "Timeline");
	show_accounts(p, s, true);
	show_queued(p, s);
	page_view(p, "streams", "Streams");
	show_streams(p, s, true);
	page_view(p, "queries", "Queries");
	show_queries(p, s);
	page_view(p, "stages", "Stages");
	show_stages(p, s);
	show_skew(p, s, true);
	page_view(p, "operators", "Operators");
	show_own_times(p, s);
	show_operators(p, s);
	page_view(p, "executors", "Executors");
	show_executor_list(p, s);
	page_view(p, "size", "Cluster size");
	show_forecasts(p, s);
	page_view(p, "metrics", "Metrics");
	page_heading(p, "Task time and memory of the whole application");
	show_task_time(p, app);
	show_memory(p, s, app);
	page_heading(p, "Distributions over all tasks (line: min to max; box: p50 to p95)");
	show_distributions(p, app, false);
	page_view(p, "settings", "Settings");
	show_settings(p, s);
	show_panels(p, s, e);
}
