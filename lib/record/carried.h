/* carried.h - the tasks that are still running after all the pieces of a log. */
#ifndef RECORD_CARRIED_H
#define RECORD_CARRIED_H
#include "record/record.h"

/*
 * A task that was running at the end of one piece may be carried to its end in another. Keeps one
 * running record for each task that was not, in the order of their ids.
 */
void drop_carried(struct records *running, struct records carried);

#endif
