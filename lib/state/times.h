/* times.h - the saved form of when a stage attempt's tasks ran: the busy record. */
#ifndef STATE_TIMES_H
#define STATE_TIMES_H
#include "stat/busy.h"
#include "state/state.h"

/* Merges the record into `b`, in the arena. Reports what is wrong to r->in. */
bool busy_read(struct state_reader *r, const struct record *rec, struct busy *b, struct arena *a);

#endif
