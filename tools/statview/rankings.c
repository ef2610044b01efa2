/* rankings.c - the queries and stages that have the time. */
#include "statview/parts.h"
#include <math.h>

enum { TOP_SKEWS = 2, SKEWS_ON_A_PAGE = 10 };

/* The column that has each group's share, and what that is a share of. */
struct measure {
	const char *title;
	double (*weigh)(const struct item *it, const struct item *app);
	double whole;
};

static double
all_task_time(const struct item *it, const struct item *app)
{
	(void)app;
	return family_sum(it, "duration") + (family_number(it, GROUP_numTasks) > 0 ? 0.5 : 0);
}

/* Groups that ran no task come last, and among those the longer first. */
static double
wall_share_first(const struct item *it, const struct item *app)
{
	return wall_share(it, app) +
	       (family_number(it, GROUP_numTasks) + family_number(it, GROUP_unfinishedTasks) > 0
			? 0.5
			: 0) +
	       MAX(item_number(it, GROUP_wallTime), 0) * 0x1p-46;
}

static struct measure
measure_of(const struct subject *s)
{
	if (summary_has(s, SUMMARY_workingTime))
		return (struct measure){"wall share", wall_share_first,
					summary_number(s, SUMMARY_span)};
	return (struct measure){"of task time", all_task_time, item_sum(s->apps.at[0], "duration")};
}

static struct cell
cell_of_share(struct page *p, const struct item *it, struct measure m)
{
	return cell_share(p, floor(it->weight), m.whole);
}

static struct cell
cell_wall_time(struct page *p, const struct item *it)
{
	return item_text(it, GROUP_wallTime).n ? cell_amount(p, item_number(it, GROUP_wallTime), MS)
					       : cell_text("", TONE_PLAIN);
}

void
show_queries(struct page *p, const struct subject *s)
{
	struct measure m = measure_of(s);
	struct items top = items_ranked(&p->arena, s->roots, m.weigh, s->apps.at[0], SIZE_MAX);

	if (!top.n)
		return;
	page_heading(p, "Queries that take the time");

	struct table *t =
		PAGE_TABLE(p, {"query", COLUMN_RIGHT}, {"description", COLUMN_ELASTIC},
			   {"status", 0}, {"elapsed", COLUMN_RIGHT | COLUMN_OPTIONAL}, {m.title, 0},
			   {"task time", COLUMN_RIGHT | COLUMN_OPTIONAL | COLUMN_ALWAYS},
			   {"tasks", COLUMN_RIGHT | COLUMN_OPTIONAL});
	t->role = ROLE_QUERIES;
	t->elsewhere = "sql_level_aggregated_task_metrics.csv";
	EACH (it, top) {
		if (!table_has_room(t))
			continue;
		TABLE_ROW(p, t, cell_field(p, item_text(*it, GROUP_id)),
			  cell_text(query_name(p, *it, 2000), TONE_PLAIN), cell_status(p, *it),
			  cell_wall_time(p, *it), cell_of_share(p, *it, m),
			  cell_amount(p, family_sum(*it, "duration"), MS),
			  cell_amount(p, family_number(*it, GROUP_numTasks), COUNTED));
		PUSH(&p->arena, t->links, ((struct row_links){.groups = item_text(*it, GROUP_id)}));
	}
}

static struct cell
cell_of_sum(struct page *p, const struct item *it, const char *metric)
{
	return cell_of_row(p, item_row(it, metric), ROW_sum);
}

void
show_stages(struct page *p, const struct subject *s)
{
	struct measure m = measure_of(s);
	struct items top = items_ranked(&p->arena, s->stages, m.weigh, s->apps.at[0], SIZE_MAX);

	if (!top.n)
		return;
	page_heading(p, s->critical.n ? "Stages that take the time (* on the critical path)"
				      : "Stages that take the time");

	struct table *t = PAGE_TABLE(
		p, {"stage", COLUMN_RIGHT}, {"query", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"status", 0}, {"elapsed", COLUMN_RIGHT | COLUMN_OPTIONAL}, {m.title, 0},
		{"task time", COLUMN_RIGHT | COLUMN_OPTIONAL | COLUMN_ALWAYS},
		{"tasks", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"what it does", COLUMN_ELASTIC},
		{"task durations", COLUMN_OPTIONAL}, {"input", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"shuffle read", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"shuffle write", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"disk spill", COLUMN_RIGHT | COLUMN_OPTIONAL});

	t->role = ROLE_STAGES;
	t->elsewhere = "stage_level_aggregated_task_metrics.csv";
	EACH (it, top) {
		if (!table_has_room(t))
			continue;

		double tasks = item_number(*it, GROUP_numTasks);
		struct str roots = root_ids(p, s, *it);
		bool never_started =
			summary_has(s, SUMMARY_workingTime) && !item_text(*it, GROUP_firstLaunch).n;

		TABLE_ROW(p, t, cell_field(p, item_text(*it, GROUP_id)), cell_field(p, roots),
			  cell_status(p, *it), cell_wall_time(p, *it), cell_of_share(p, *it, m),
			  tasks > 0 ? cell_amount(p, item_sum(*it, "duration"), MS)
				    : cell_text(never_started ? "none began" : "none ended",
						TONE_FAINT),
			  cell_amount(p, tasks, COUNTED),
			  cell_text(SAY(p, "%s%s",
					!s->critical.n           ? ""
					: (*it)->critical_ms > 0 ? "* "
								 : "  ",
					page_field(p, stage_name(*it), 2000)),
				    TONE_PLAIN),
			  cell_box(p, item_row(*it, "duration")),
			  cell_of_sum(p, *it, "input_bytesRead"),
			  cell_of_sum(p, *it, "sr_totalBytesRead"),
			  cell_of_sum(p, *it, "sw_bytesWritten"),
			  cell_of_sum(p, *it, "diskBytesSpilled"));
		PUSH(&p->arena, t->links, ((struct row_links){roots, item_text(*it, GROUP_id)}));
	}
}

static double
task_time(const struct item *it, const struct item *app)
{
	(void)app;
	return number_named(&it->rows, "duration", ROW_sampleCount) > 1 ? item_sum(it, "duration")
									: -1;
}

void
show_skew(struct page *p, const struct subject *s, bool in_full)
{
	struct items top = items_ranked(&p->arena, s->stages, task_time, NULL,
					in_full ? SKEWS_ON_A_PAGE : TOP_SKEWS);

	if (!top.n)
		return;
	page_heading(p, "Skew of task durations, and the slowest task");

	struct table *t =
		PAGE_TABLE(p, {"stage", COLUMN_RIGHT}, {"0 to max", in_full ? COLUMN_OPTIONAL : 0},
			   {"min", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"p50", COLUMN_RIGHT},
			   {"p95", COLUMN_RIGHT}, {"max", COLUMN_RIGHT}, {"task", COLUMN_RIGHT},
			   {"on host", COLUMN_ELASTIC | (in_full ? COLUMN_OPTIONAL : 0)},
			   {"its input", COLUMN_ELASTIC | (in_full ? COLUMN_OPTIONAL : 0)});
	EACH (it, top) {
		const struct record *row = item_row(*it, "duration");

		TABLE_ROW(p, t, cell_field(p, item_text(*it, GROUP_id)), cell_box(p, row),
			  cell_of_row(p, row, ROW_min), cell_of_row(p, row, ROW_p50),
			  cell_of_row(p, row, ROW_p95), cell_of_row(p, row, ROW_max),
			  cell_field(p, rec_text(row, ROW_maxTask)),
			  cell_field(p, rec_text(row, ROW_maxTaskHost)),
			  cell_text(input_skew(p, s, *it), TONE_PLAIN));
	}
}

void
show_executor_list(struct page *p, const struct subject *s)
{
	if (!s->executors.n)
		return;
	page_heading(p, "Executors");

	struct table *t = PAGE_TABLE(p, {"executor", COLUMN_RIGHT}, {"host", COLUMN_ELASTIC},
				     {"held for", COLUMN_RIGHT | COLUMN_OPTIONAL},
				     {"tasks", COLUMN_RIGHT}, {"failed", COLUMN_RIGHT},
				     {"against its peers", COLUMN_RIGHT | COLUMN_OPTIONAL},
				     {"removed because", COLUMN_ELASTIC | COLUMN_OPTIONAL});
	t->role = ROLE_EXECUTORS;
	t->elsewhere = "what rollup --by all writes";
	EACH (it, s->executors) {
		double ratio = item_number(*it, GROUP_peerTime) > 0
				       ? item_number(*it, GROUP_comparedTime) /
						 item_number(*it, GROUP_peerTime)
				       : 0;

		if (!table_has_room(t))
			continue;
		TABLE_ROW(p, t, cell_field(p, item_text(*it, GROUP_id)),
			  cell_field(p, item_text(*it, GROUP_name)), cell_wall_time(p, *it),
			  cell_amount(p, item_number(*it, GROUP_numTasks), COUNTED),
			  cell_amount(p, item_number(*it, GROUP_failedTasks), COUNTED),
			  (struct cell){str_of(ratio > 0 ? SAY(p, "%.2fx", ratio) : ""),
					.has_key = ratio > 0, .key = ratio},
			  cell_text(page_field(p, item_text(*it, GROUP_reason), 300), TONE_PLAIN));
		PUSH(&p->arena, t->links, ((struct row_links){.groups = item_text(*it, GROUP_id)}));
	}
}
