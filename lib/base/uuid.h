/* uuid.h - the UUIDs that make a name differ from run to run. */
#ifndef BASE_UUID_H
#define BASE_UUID_H
#include "base/arena.h"

/* The length of the UUID that the text starts with, even if it is cut short; or 0. */
size_t uuid_length(struct str text);
/* A copy with each UUID, or the start of one that the text ends in, replaced by "#". */
struct str without_uuids(struct arena *a, struct str text);

#endif
