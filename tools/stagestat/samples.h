/* samples.h - a task or a sample record, read: whose it is, and its values. */
#ifndef STAGESTAT_SAMPLES_H
#define STAGESTAT_SAMPLES_H
#include "stagestat/folding.h"

/* The task that a record is of, and the states that its values go to. */
struct place {
	struct scope *scope;
	struct origin origin;
	enum outcome outcome;
};

/* Reads the fields that tasks and samples share. False if they are bad, or --tasks leaves it out.
 */
bool find_place(struct folding *f, const struct record *rec, struct place *p);
/* Lists the metrics that a task has, each with a state. False, after saying why, if it cannot. */
bool read_samples(struct folding *f, const struct record *task, const struct place *p,
		  struct task_samples *samples);
/* The state that a sample or a total belongs to, with the record counted; NULL if it is refused. */
struct live_state *state_for(struct folding *f, struct scope *scope, const struct record *rec);

#endif
