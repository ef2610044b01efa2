/*
 * fast.h - evparse's fast path: reading by comparison with what came before.
 *
 * Each function may decline, and always does with the portable scanner. The plain reader then
 * does the work, to the same result, and shows this one what it read.
 */
#ifndef EVPARSE_FAST_H
#define EVPARSE_FAST_H
#include "base/guesses.h"
#include "evparse/json/template.h"
#include "evparse/tails.h"
#include "evparse/task.h"

/* Task events differ in a few values, which are the holes of a template. All zeroes to start. */
struct task_template {
	struct task task; /* every slot of it is a target */
	struct template template;
	unsigned fitted;        /* lines that this template has read */
	unsigned pause, waited; /* lines to go without one, when they have not been paying */
};

/* The task of this line, or NULL. `read_list` is called for its accumulables. */
const struct task *fast_read_task(struct task_template *s, struct str line,
				  template_gap_reader *read_list, void *context);
void fast_learn_task(struct task_template *s, struct str line, const struct task *read);

/* An entry of an "Accumulables" list. Those of one accumulator differ only in their two values. */
struct seen_entry {
	int64_t id;
	struct str text;
	struct token update, value;
	struct str fields; /* of its record, from the id up to the value */
	enum { A_NUMBER, THE_PEAK, ANY_TEXT } holds; /* the second is the task's peak memory */
};

/* Takes entries, and the commas between them, for as long as it can. False if it took none. */
bool fast_read_entries(struct guesses *g, struct json *j, struct tails *tails, int64_t *peak);
void fast_learn_entry(struct guesses *g, const struct seen_entry *e);
/* The records of accumulators from this id up may have changed. */
void fast_forget_entries(struct guesses *g, int64_t lowest_id);

#endif
