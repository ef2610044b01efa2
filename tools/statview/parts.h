/* parts.h - what each part of a view adds to the page. `in_full` leaves nothing out for want of
 * room. */
#ifndef STATVIEW_PARTS_H
#define STATVIEW_PARTS_H
#include "statview/tree.h"
#include "statview/words.h"

/* In a terminal, the whole of an application's view, of a comparison's, and of stattrend's records.
 */
void show_summary(struct page *p, const struct subject *s);
void show_diff(struct page *p, const struct subject *s);
void show_trends(struct page *p, struct subjects *s);
/* The view of one of rollup's topics. `unfolded` leaves nothing out. */
void show_topic(struct page *p, const struct subject *s, bool unfolded);
/* An application's findings as records instead, as spark-defaults.conf, or as spark-submit's flags.
 */
void write_finding_records(struct out *o, const struct subject *s);
void write_conf(struct buf *to, const struct subject *s);
void write_flags(struct buf *to, const struct subject *s);
/* Or its task time, as folded stacks. */
void write_stacks(struct buf *to, const struct subject *s);

/* That the log is partial, or that its tasks were chosen. */
void show_banner(struct page *p, const struct subject *s);
/* ", on 8 GPUs", or nothing. */
const char *say_engine(struct page *p, const struct subject *s);
/* "Spark 3.5.5, RAPIDS 25.02.0, ", or less. */
const char *say_versions(struct page *p, const struct subject *s);
void show_unread(struct page *p, const struct subjects *s);
void show_accounts(struct page *p, const struct subject *s, bool in_full);
void show_costs(struct page *p, const struct subject *s, enum extent extent);
/* The leaves of the one stage whose tree this is, in task time. */
void show_stage_costs(struct page *p, const struct subject *s);
/* A sentence and a space; empty if there are no cost records. */
const char *say_largest_cost(struct page *p, const struct subject *s);
void show_failures(struct page *p, const struct subject *s, bool in_full);
void show_running(struct page *p, const struct subject *s, bool in_full);
void show_findings(struct page *p, const struct subject *s, bool in_full);
/* The parts of that: whether it is of time that somebody waited; its title and its price; and what
 * is said under them all. */
enum { MOST_TEXT = 2000 };
bool costs_waiting(const struct subject *s, const struct record *finding);
const char *title_of(struct page *p, const struct record *finding);
const char *say_saving(struct page *p, const struct subject *s, const struct record *finding);
void show_findings_caveats(struct page *p, const struct subject *s);
void show_skew(struct page *p, const struct subject *s, bool in_full);
void show_streams(struct page *p, const struct subject *s, bool in_full);
void show_queued(struct page *p, const struct subject *s);
bool is_in_anothers_forecast(const struct subject *s);
void show_forecasts(struct page *p, const struct subject *s);
/* The forecast for that question, or NULL; its "4 executors (16 cores)"; and its "1 min to 2 min".
 */
const struct record *answer_to(const struct subject *s, const char *question);
const char *say_size(struct page *p, const struct record *forecast);
const char *say_range(struct page *p, const struct record *forecast);
void show_plans(struct page *p, const struct subject *s, bool unfolded);
void show_stage_details(struct page *p, const struct subject *s, bool unfolded);
/* All but its heading. */
void show_stage(struct page *p, const struct subject *s, const struct item *stage, bool on_a_page,
		bool unfolded);
void show_close_up(struct page *p, const struct subject *s, const struct item *stage,
		   bool on_a_page, bool unfolded);
void show_gpu_figures(struct page *p, const struct item *stage);
void show_fallbacks(struct page *p, const struct subject *s, bool in_full);
/* These are of the application, or of one stage. */
void show_task_time(struct page *p, const struct item *it);
void show_memory(struct page *p, const struct subject *s, const struct item *it);

/* The tables of a run, which only the web page has room for. */
void show_queries(struct page *p, const struct subject *s);
void show_stages(struct page *p, const struct subject *s);
void show_own_times(struct page *p, const struct subject *s);
void show_executor_list(struct page *p, const struct subject *s);

#endif
