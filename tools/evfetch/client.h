/* client.h - one run of another's program, such as curl, and trying it again. */
#ifndef EVFETCH_CLIENT_H
#define EVFETCH_CLIENT_H
#include "base/arena.h"

struct client {
	const char *const *words; /* NULL-terminated; the first is looked for on PATH */
	struct str input;
	const char *install; /* how to get it */
	/* Takes its output as that comes. */
	void (*take)(void *context, struct str bytes);
	void *context;
};

struct ending {
	int status;      /* its exit status, or -1 */
	bool stalled;    /* it was killed for sending nothing */
	uint64_t bytes;  /* of its output */
	struct str said; /* on its standard error */
};

struct ending client_run(struct arena *a, const struct client *c);
/* A `take` whose context is a buffer. */
void take_into_buffer(void *buffer, struct str bytes);
/* Why it failed, in its own last words, with any secret masked. */
const char *say_ending(struct arena *a, const struct client *c, struct ending e);

/* A try's outcome. */
struct problem {
	const char *text; /* NULL if there was none */
	bool passing;     /* another try may go better */
};

/* Tries a few times, with pauses. Returns the last problem, or NULL. */
const char *with_retries(struct arena *a, struct problem (*try)(struct arena *a, void *context),
			 void *context);

#endif
