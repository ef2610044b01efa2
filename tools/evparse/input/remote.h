/* remote.h - a file that evfetch brings. One that it could not bring whole is damaged. */
#ifndef EVPARSE_INPUT_REMOTE_H
#define EVPARSE_INPUT_REMOTE_H
#include "evparse/input/source.h"
#include "input/fetching.h"

/* Its bytes as they come. */
struct remote_source {
	struct source source;
	struct file_source pipe;
	struct fetching fetching; /* its pid is 0 once it has ended */
};

struct remote_source remote_open(const char *address, struct trouble *trouble);
void remote_close(struct remote_source *r);

/* Whether it is known to be an archive, which cannot be read as it comes. */
bool is_remote_archive(const char *address);
/* All of it, in a temporary file that has no name; or -1, with the trouble noted. */
int remote_saved(const char *address, struct trouble *trouble);
/* Whether it is the address of an attempt whose end a History Server has seen. */
bool is_listed_as_finished(const char *address);

#endif
