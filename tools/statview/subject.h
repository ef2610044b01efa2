/* subject.h - one application's rows, or one comparison's, held for statview to look things up. */
#ifndef STATVIEW_SUBJECT_H
#define STATVIEW_SUBJECT_H
#include "base/idmap.h"
#include "page/page.h"
#include "record/brackets.h"
#include "statview/plan_metrics.h"
#include "statview/rows.h"

struct items {
	struct item **at;
	size_t n, cap;
};

/* A stage's task attempts that ended badly in one way. */
struct failure_group {
	struct failure_group *next;
	const struct record *first; /* by its task id */
	double attempts, ms;
};

/* A group's facts and its rows. */
struct item {
	const struct record *facts;
	struct rows rows;                     /* see is_of_use() for which */
	size_t place;                         /* among those of its level, by id */
	struct records attempts;              /* of a stage that failed or had several */
	struct failure_group *failure_groups; /* of a stage */
	struct records close_up; /* of a stage: its outline, quartiles, slowtask and placement
				    records; of a query: its plan */
	double critical_ms;      /* of a stage: its part of the critical path */
	struct item *root;       /* of a query: the one that it runs inside, or itself */
	struct items family;     /* of a root: itself and those inside it */
	double weight;           /* what items_ranked() last ranked it by */
};

/* Which --by of rollup it came from; or statdiff. */
enum view {
	VIEW_SUMMARY,
	VIEW_FINDINGS,
	VIEW_FORECAST,
	VIEW_PLAN,
	VIEW_STAGE,
	VIEW_STREAMS,
	VIEW_COSTS,
	VIEW_DIFF
};

enum { NUMBERED_LEVELS = 3, LEVELS = 6 }; /* of its lists of items */

struct subject {
	struct str app;
	enum view view;

	const struct record *summary;
	struct records settings, causes, running, slices, findings, forecasts, critical, queued,
		streams, stream_slices, costs, fallbacks, defaults;
	struct records steps; /* the operator records, the most own time first */
	struct plan_metrics plan_metrics;
	struct items stages, jobs, queries, apps, executors, hosts; /* by id */
	struct items roots; /* the queries that run inside no other */
	struct idmap items_by_number[NUMBERED_LEVELS];
	struct map items_by_name[LEVELS], settings_by_key, failure_groups_by_key;
	struct records changes, pairs, configs, breaches, replans, contrasts, mishaps, shifts,
		outcomes, counterparts, measurements;
};

struct subjects {
	struct arena arena;
	VEC(struct subject *) all;
	struct records unread; /* the summaries of inputs that could not be read */
	struct records trends, runs, priorities; /* of stattrend */
	struct map differences;    /* the same, from a marked run to a subject of its shifts and
				      outcomes */
	VEC(const char *) reports; /* the folders of their reports; none if it is the page's own */
	bool indexed;              /* the page will lie in the first of those */
	bool has_trends;
};

/* Reads `in` to its end. False, after saying why, unless it held whole reports. */
bool subjects_read(struct subjects *s, struct reader *in, bool in_full);

/* A metric's row, or NULL; and a number from it, 0 if there is none. */
static inline const struct record *
item_row(const struct item *it, const char *metric)
{
	return row_named(&it->rows, metric);
}

static inline double
item_sum(const struct item *it, const char *metric)
{
	return number_named(&it->rows, metric, ROW_sum);
}

static inline struct str
item_text(const struct item *it, unsigned field)
{
	return rec_text(it->facts, field);
}

static inline double
item_number(const struct item *it, unsigned field)
{
	return rec_number(it->facts, field);
}

static inline bool
item_failed(const struct item *it)
{
	return str_is(item_text(it, GROUP_status), "failed");
}

/* The `most` heaviest, heaviest first. Those that weigh less than nothing are left out. */
struct items items_ranked(struct arena *a, struct items all,
			  double (*weigh)(const struct item *, const struct item *app),
			  const struct item *app, size_t most);

/* A weight for that. */
double wall_share(const struct item *it, const struct item *app);

/* The group with this level and id, or NULL. */
const struct item *subject_item(const struct subject *s, const char *level, struct str id);
/* The query that a stage or job is of, or NULL. */
const struct item *query_of(const struct subject *s, const struct item *it);
/* A setting as that query had it, or with no query as the application had; empty if not set. */
struct str subject_setting(const struct subject *s, const struct item *query, const char *name);

static inline double
summary_number(const struct subject *s, unsigned field)
{
	return rec_number(s->summary, field);
}

static inline bool
summary_has(const struct subject *s, unsigned field)
{
	return rec_text(s->summary, field).n;
}

/* These add up a root query's family, or take any other group alone. */
double family_number(const struct item *it, unsigned field);
double family_sum(const struct item *it, const char *metric);

#endif
