/* accumulables.h - an "Accumulables" list, held until its whole event has proved sound. */
#ifndef EVPARSE_ACCUMULABLES_H
#define EVPARSE_ACCUMULABLES_H
#include "base/guesses.h"
#include "record/writer.h"
#include "json/json.h"

struct plans;

/* All zeroes is ready for use. */
struct accumulables {
	/* For each entry a size_t, then that much of its record: id, name, type, value, newline. */
	struct buf tails;
	struct buf entry;
	int64_t peak_memory; /* the update of internal.metrics.peakExecutionMemory, or NONE */

	/* An accumulator's entries differ only in their two values: the rest is compared. */
	struct guesses guesses;
};

void accumulables_clear(struct accumulables *a);
/* Reads each entry's "Update", or with `totals` its "Value". */
void accumulables_read(struct accumulables *a, struct json *j, const struct plans *plans,
		       bool totals);
/* Writes a record for each entry. `head` has its fields up to the outcome, and slack after. */
void accumulables_write(const struct accumulables *a, struct out *o, enum kind kind,
			struct str head);

/* A plan has declared this id, so its records change. */
static inline void
accumulables_forget(struct accumulables *a, int64_t id)
{
	if (id <= a->guesses.highest_id)
		guesses_forget(&a->guesses);
}

void accumulables_free(struct accumulables *a);

/* Appends a metric's name as a field, without the " total (min, med, max)" of Spark 2. */
void put_metric_name(struct buf *to, struct token name);

#endif
