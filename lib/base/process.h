/* process.h - starting our other tools, and the programs of others. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H
#include "base/arena.h"
#include <sys/types.h>

/* A tool is in the folder that this program is in, and is never looked for on PATH. */
const char *tool_path(struct arena *a, const char *tool);

/* As fork(), but the child dies with this process, and has these as its standard descriptors. */
pid_t fork_with(int input, int output, int errors);
/* Waits, and returns what waitpid() says of how it ended. */
int wait_for_end(pid_t pid);

/* These end the program if they cannot. The descriptors are closed on exec. */
void make_pipe(int ends[2]);
int make_memory_file(struct str bytes);
/* Appends all that a memory file holds, and closes it. */
void take_memory_file(int fd, struct buf *to);

#endif
