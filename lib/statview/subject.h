/* subject.h - one application's rows, or one comparison's, held for statview to look things up. */
#ifndef STATVIEW_SUBJECT_H
#define STATVIEW_SUBJECT_H
#include "page/page.h"
#include "record/brackets.h"

struct records {
	const struct record **at;
	size_t n, cap;
};

/* A group's facts and its rows. */
struct item {
	const struct record *facts;
	struct records rows;
	double weight; /* what items_ranked() last ranked it by */
};

struct items {
	struct item **at;
	size_t n, cap;
};

struct subject {
	struct str app;
	bool is_diff;
	struct records summaries, settings, operators;
	struct items stages, jobs, queries, apps, executors, hosts; /* by id */
	struct map items_by_key;
	struct records changes, pairs, configs, breaches;
};

struct subjects {
	struct arena arena;
	VEC(struct subject *) all;
	struct records unread; /* the summaries of inputs that could not be read */
};

/* Reads `in` to its end. False, after saying why, unless it held whole reports. */
bool subjects_read(struct subjects *s, struct reader *in, bool with_operators);

/* A metric's row, or NULL; and a number from it, 0 if there is none. */
const struct record *item_row(const struct item *it, const char *metric);
double item_sum(const struct item *it, const char *metric);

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

/* What each part of the summary adds to the page. `in_full` is for the web page. */
void show_summary(struct page *p, const struct subject *s, bool in_full);
void show_findings(struct page *p, const struct subject *s);
void show_timeline(struct page *p, const struct subject *s);
void show_distributions(struct page *p, const struct item *app);
void show_operators(struct page *p, const struct subject *s);
void show_diff(struct page *p, const struct subject *s, bool in_full);

/* "query 24 (query9)" */
const char *query_label(struct page *p, const struct item *query);
/* A row's min, p50, p95 and max as a box plot from zero to its max; blank if there is no row. */
struct cell cell_box(struct page *p, const struct record *row);
/* A row's field in its unit; blank if it is, or if there is no row. */
struct cell cell_of_row(struct page *p, const struct record *row, unsigned field);
/* Whether the stage's slowest task also read the most, and much more than the median. */
const char *input_skew(struct page *p, const struct item *stage);

#endif
