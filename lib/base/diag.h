/* diag.h - messages on stderr, and the exit status that they add up to. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H
#include "base/program.h"
#include "base/str.h"

/* A progress line is on the terminal, and the next message must erase it. */
extern bool diag_progress_shown;
/* If it is set, this thread's warnings and faults go here, for diag_relay(). */
extern _Thread_local struct buf *diag_held;

/* Each prints "tool: message". Control characters, which may come from a log, are replaced. */
void warning(const char *format, ...) PRINTF(1, 2);
/* The work goes on, but diag_status() is EXIT_FAULT from now on. */
void fault(const char *format, ...) PRINTF(1, 2);
_Noreturn void die(enum exit_status status, const char *format, ...) PRINTF(2, 3);

/* Counts one more of a repeated fault, and says whether this one is still worth printing. */
bool diag_first_few(uint64_t *count);
/* Says how many of `count` repeats were not printed, if any. */
void diag_more(uint64_t count, const char *place, const char *what);

int diag_status(void);

/* Passes on what other tools have said. */
void diag_relay(struct str messages);

#endif
