/* progress.h - bytes, rate and time left, on stderr when it is a terminal and the work is long. */
#ifndef INPUT_PROGRESS_H
#define INPUT_PROGRESS_H
#include <stdint.h>

/* `total_bytes` is 0 when it is not known. */
void progress_start(uint64_t total_bytes);
/* May be called from the reading thread. */
void progress_add(uint64_t bytes);
void progress_show(void);
void progress_finish(void);

#endif
