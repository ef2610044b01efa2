/* fetching.h - what evfetch does for another tool. What it says becomes that tool's own message. */
#ifndef INPUT_FETCHING_H
#define INPUT_FETCHING_H
#include "base/arena.h"
#include <sys/types.h>

struct fetching {
	const char *address;
	pid_t pid;
	int messages;
};

/* Writes the address's file to `output`; or with `listing`, the remote records of its files. */
struct fetching fetching_start(const char *address, bool listing, int output);
/* Whether it still runs after waiting so long. */
bool fetching_goes_on(const struct fetching *f, int ms);
/* Waits for it. Returns what went wrong, a line for each thing; empty if nothing did. */
struct str fetching_finish(struct arena *a, struct fetching *f);
/* Ends it, and says nothing. */
void fetching_abandon(struct fetching *f);

#endif
