/*
 * namesakes.h - telling apart applications that have one id, or none.
 *
 * Two Databricks clusters may share an id, and a log with no id goes by its file's name.
 */
#ifndef RECORD_NAMESAKES_H
#define RECORD_NAMESAKES_H
#include "base/map.h"

/* What two copies of one application's log agree on. A hash is 0 where a log does not say. */
struct signature {
	uint64_t start, context;
};

/* From the time and the name of an application record that says "started". */
uint64_t signature_of_start(int64_t time, struct str name);
/* From the context of a begin record. */
uint64_t signature_of_context(struct str context);

/* All zeroes is empty. */
struct namesakes {
	struct arena arena;
	struct map by_app;
};

/* `app` for the first application that goes by it, and for each other one "app~" and six hex
 * digits. */
struct str namesakes_name(struct namesakes *n, struct str app, struct signature s);

#endif
