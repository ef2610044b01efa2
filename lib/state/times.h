/* times.h - the saved form of when a stage attempt's tasks ran: the busy record. */
#ifndef STATE_TIMES_H
#define STATE_TIMES_H
#include "stat/busy.h"
#include "state/state.h"

/* Merges the record into `b`, in the arena. Reports what is wrong to r->in. */
bool busy_read(struct state_reader *r, const struct record *rec, struct busy *b, struct arena *a);
void busy_write(struct out *o, struct str app, enum covers covers, int64_t stage, int64_t attempt,
		struct busy *b);

#endif
