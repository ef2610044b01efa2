/* verdicts.h - what stattrend says of one run, in words. */
#ifndef STATVIEW_VERDICTS_H
#define STATVIEW_VERDICTS_H
#include "statview/words.h"

const char *say_time(struct page *p, const struct record *rec, unsigned field);
bool is_worse(const struct record *run);
bool is_marked(const struct record *run);
enum tone tone_of(const struct record *run);
struct cell cell_verdict(struct page *p, const struct record *run, bool with_cause);

/* The command that compares a marked run with its job's usual runs; empty if it names none. */
const char *say_comparison(struct page *p, const struct subjects *s, const struct record *run);
/* The branch that changed most against its usual runs, and the findings that they do not have. */
void show_difference(struct page *p, const struct subjects *s, const struct record *run,
		     bool labelled);
/* NULL if that run is known to have no page. */
const char *link_to_run(struct page *p, const struct subjects *s, struct str app);
/* A run's id, which on the web leads to its page. */
struct cell cell_run(struct page *p, const struct subjects *s, struct str app);

#endif
