/* saving.h - writing the saved form, which lib/state reads. */
#ifndef STAGESTAT_SAVING_H
#define STAGESTAT_SAVING_H
#include "state/slowest.h"
#include "state/times.h"

/* The fields that all of its kinds start with. */
void state_write_head(struct out *o, enum kind kind, struct str app, enum covers covers,
		      int64_t stage, int64_t attempt);

/* `head` is what state_write_head() gave for its attempt. */
void state_write(struct out *o, struct str head, const struct state *s);
void tally_write(struct out *o, struct str app, enum covers covers, int64_t stage,
		 const struct tally *t);
void task_counts_write(struct out *o, struct str app, enum covers covers, int64_t stage,
		       int64_t attempt, const struct task_counts *l);
void busy_write(struct out *o, struct str app, enum covers covers, int64_t stage, int64_t attempt,
		struct busy *b);
void slowest_write(struct out *o, struct str app, enum covers covers, int64_t stage,
		   int64_t attempt, const struct slowest *s);

#endif
