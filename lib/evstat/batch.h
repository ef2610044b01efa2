/*
 * batch.h - evstat report: many logs side by side.
 *
 * First each log becomes a state, in a hidden folder of DIR. The states are then dealt out by
 * application, and each application gets its files.
 */
#ifndef EVSTAT_BATCH_H
#define EVSTAT_BATCH_H
#include "evstat/recipes.h"

/* Runs or explains it, and returns its exit status. */
int run_report(struct recipe *r, struct words paths);

#endif
