/* fold.h - stagestat's work: samples and states in, one state for each metric out. */
#ifndef STAGESTAT_FOLD_H
#define STAGESTAT_FOLD_H
#include "record/reader.h"

struct fold_options {
	bool per_executor;
	bool covers_given; /* if not, saved states keep theirs */
	enum covers covers;
};

/* Reads `in` to its end and writes to in->out. After a fatal fault it writes no end record. */
void fold(struct reader *in, struct fold_options options);

#endif
