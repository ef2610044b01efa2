/*
 * parts.h - the parts of one large log, or the pieces of one large file, each through a pipeline
 * of its own, side by side.
 */
#ifndef EVSTAT_PARTS_H
#define EVSTAT_PARTS_H
#include "evstat/recipes.h"

/* Whether a log of these files and this size is read so. Parts are for any -j, so that their state
 * never depends on it. */
bool is_read_in_parts(const struct recipe *r, struct words files, uint64_t bytes, size_t lanes);

/*
 * Returns files in memory that have the log's states, made by `lanes` pipelines at once. There are
 * none, and nothing is said, if a part is damaged or two overlap: only one run of evparse makes the
 * best of that.
 */
struct words read_in_parts(struct recipe *r, struct words files, uint64_t bytes, size_t lanes);
/* Writes such files, if there are any, to one. */
bool join_states(struct words paths, const char *output);

#endif
