/* threads.h - independent jobs, done side by side. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H
#include "base/str.h"

enum { MOST_THREADS = 16 };

/* How many this process may run on. */
size_t usable_cores(void);

/* `thread` is below MOST_THREADS, and no two calls have the same at once. */
typedef bool numbered_job(void *context, size_t thread, size_t number);

/*
 * Does the job for each number below `count`, on a thread for each `least_each` of them, until one
 * returns false. The result and the messages are those of doing them in turn.
 */
bool side_by_side(size_t count, size_t least_each, numbered_job *job, void *context);

#endif
