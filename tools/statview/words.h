/* words.h - groups, rows and lists in words and cells. They last as long as the page. */
#ifndef STATVIEW_WORDS_H
#define STATVIEW_WORDS_H
#include "page/phrases.h"
#include "statview/subject.h"

/* Its description; a streaming batch's is its stream and its number. */
const char *query_name(struct page *p, const struct item *query, size_t most);
/* "query 24 (query9)" */
const char *query_label(struct page *p, const struct item *query);

/* The id of the query that this one runs inside, or its own. */
struct str root_id(const struct subject *s, struct str query);
/* The ids of a stage's queries, each as its root's. */
struct str root_ids(struct page *p, const struct subject *s, const struct item *stage);

/* "GpuScan orders", for an operator record; `with_fused` adds those whose time it holds. */
const char *step_name(struct page *p, const struct record *step, bool with_fused);
/* Whether an operator record is of the part of a stage that no timer accounts for. */
bool is_rest(const struct record *step);
/* What a query's stage did; or else where it was called from. */
struct str stage_name(const struct item *stage);
/* "Stage 4: Scan orders" */
const char *stage_title(struct page *p, const struct item *stage);

/* "ok, 3 lost" */
struct cell cell_status(struct page *p, const struct item *it);
/* A record's field in this unit; blank if it is. */
struct cell cell_if_known(struct page *p, const struct record *rec, unsigned field,
			  struct str unit);
/* A row's min, p50, p95 and max as a box plot from zero to its max; blank if there is no row. */
struct cell cell_box(struct page *p, const struct record *row);
/* A row's field in its unit; blank if it is, or if there is no row. */
struct cell cell_of_row(struct page *p, const struct record *row, unsigned field);
/* How much the stage's slowest task read, beside the others. */
const char *input_skew(struct page *p, const struct subject *s, const struct item *stage);
/* "+1.2 s" or "-1.2 s" */
const char *say_signed_ms(struct page *p, double ms);
/* "up to 4 s of task time", by the `basis` and `costOf` of a finding or an outcome. */
const char *say_priced_at(struct page *p, double ms, struct str basis, struct str cost_of);
/* The number alone. */
const char *say_hours(struct page *p, double ms);

#endif
