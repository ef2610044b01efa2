/* answer.h - what a comparison opens with: which is slower, whether the work was the same, and why.
 */
#ifndef STATVIEW_ANSWER_H
#define STATVIEW_ANSWER_H
#include "statview/words.h"

/* Both values are 0 where a side has none. */
struct before_and_after {
	double before, after;
};

/* mishaps.c: the notes on the runs that failed or left a partial log. */
void show_mishaps(struct page *p, const struct subject *s);
/* Whether a run after did. Less time is then no gain, and is never called one. */
bool after_is_unsound(const struct subject *s);
bool has_failures(const struct subject *s, const char *side);
double runs_left_out(const struct subject *s, const char *side);

/* "23% slower", "2.4 times as fast", "as fast" */
const char *say_pace(struct page *p, const struct subject *s, struct before_and_after ms);
/* Of a time that has grown by so much, or shrunk. */
enum tone tone_of_change(const struct subject *s, double more_ms);
/* The note on the rows and bytes that were read, by the run or by each batch. Returns false if the
 * run after read far more. */
bool show_work(struct page *p, struct before_and_after rows, struct before_and_after bytes,
	       bool by_batch);
/* The notes on the plans, the settings and the cluster that changed. */
void show_circumstances(struct page *p, const struct subject *s);
void show_breaches(struct page *p, const struct subject *s);

/* shifts.c: the core-hours; the branch that went furthest the way of `change`, if there is one; all
 * the branches; and the findings. */
void show_cost_of_runs(struct page *p, const struct subject *s);
bool show_largest_shift(struct page *p, struct records shifts, double change, const char *label);
void show_shifts(struct page *p, const struct subject *s);
/* Their parts: the total of a part such as "span", or NULL; whether one lies just under another;
 * and its name. */
const struct record *total_among(struct records shifts, const char *part);
bool is_under(const struct record *shift, const struct record *parent);
const char *say_branch(struct page *p, const struct record *shift, bool grew, bool with_numbers);
/* What was saved is told only of runs that did the same work. */
void show_outcomes(struct page *p, const struct subject *s, bool of_like_work);
/* Nothing, unless that finding is new. */
void show_new_finding(struct page *p, const struct record *outcome, const char *label);

/* Those notes for one run against one. */
void show_answer(struct page *p, const struct subject *s);
/* With no direction, the first change of a metric; or else the largest in that direction, of any
 * metric if that is NULL. */
const struct record *change_at(const struct subject *s, const char *level, const char *metric,
			       double direction);

/* comparison.c: all that one run against one opens with, and its tables. */
void show_overview(struct page *p, const struct subject *s);
void show_changes(struct page *p, const struct subject *s);

/* sets.c: the same of many against many. */
struct str title_of_sets(struct page *p, const struct subject *s);
void show_overview_of_sets(struct page *p, const struct subject *s);
void show_all_contrasts(struct page *p, const struct subject *s);
/* The time of the runs, or of their batches; may be NULL. */
const struct record *main_contrast(struct page *p, const struct subject *s);
/* Whether a contrast is beyond the noise; and whether the runs' times may be, so that it is worth
 * dividing their change. */
bool is_shown(const struct record *contrast);
bool has_shifts(struct page *p, const struct subject *s);

#endif
