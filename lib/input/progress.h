/* progress.h - bytes, rate and time left, on stderr when it is a terminal and the work is long. */
#ifndef INPUT_PROGRESS_H
#define INPUT_PROGRESS_H
#include "base/str.h"

/* `total_bytes` is 0 when it is not known. A `silent` tool writes nothing to standard output. */
void progress_start(uint64_t total_bytes, bool silent);
/* May be called from the reading thread. */
void progress_add(uint64_t bytes);
void progress_show(void);
/* The same, but in logs. */
void progress_show_logs(size_t done, size_t all);
void progress_finish(void);

#endif
