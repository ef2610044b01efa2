/* fast.h - stagestat's short cuts. Without them, fold.c gives the same statistics. */
#ifndef STAGESTAT_FAST_H
#define STAGESTAT_FAST_H
#include "stagestat/samples.h"

/* Takes out of a task's samples those that go on a run of zeros, which is added as one. */
void fast_take_zeros(const struct place *p, struct task_samples *samples);

/*
 * Takes the samples that follow `last`, a task or a sample, for as long as they are of the same
 * task, of an accumulator that has its state, and plain digits. It does nothing with the portable
 * scanner.
 */
void fast_fold_samples(struct folding *f, const struct record *last, const struct place *p);

#endif
