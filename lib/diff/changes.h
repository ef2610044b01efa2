/* changes.h - a comparison as records. */
#ifndef DIFF_CHANGES_H
#define DIFF_CHANGES_H
#include "diff/pairing.h"

/* The pair, config and change records. */
void write_changes(struct out *o, struct comparison *c);

/* Starts a record whose first columns are level, beforeId, afterId and name. */
void begin_pair_record(struct out *o, const struct comparison *c, enum kind kind,
		       const struct pair *p);

#endif
