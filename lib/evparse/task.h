/* task.h - what is read from a TaskEnd, and what is kept to read the next one faster. */
#ifndef EVPARSE_TASK_H
#define EVPARSE_TASK_H
#include "record/schema.h"
#include "json/json.h"
#include "json/stencil.h"

/* Integers are their digits, and empty if absent. */
struct task {
	struct str stage, attempt, id, index, task_attempt, launch, finish;
	struct token executor, host, reason, exception;
	bool speculative, failed, killed;
	struct str metrics[TASK_METRIC_COUNT];
	struct str accumulables;
};

/* All zeroes to start. */
struct task_reader {
	struct task task; /* the stencil's targets */
	struct stencil stencil;
	unsigned fitted;        /* lines that this stencil has read */
	unsigned pause, waited; /* lines to go without one, when they have not been paying */
};

#endif
