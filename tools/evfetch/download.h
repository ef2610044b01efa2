/* download.h - one file's bytes on standard output, each once, however many tries that takes. */
#ifndef EVFETCH_DOWNLOAD_H
#define EVFETCH_DOWNLOAD_H
#include "base/str.h"
#include <sys/types.h>

struct download {
	off_t start;          /* -1 unless the output is a file, which each try can write anew */
	uint64_t sent, taken; /* in all the tries, and in this one */
	struct XXH3_state_s *of_sent, *of_taken;
	bool differs; /* this try did not start with the bytes that were sent */
};

void download_open(struct download *d);
/* Call before each try. */
void download_restart(struct download *d);
/* As a client's `take`. */
void download_take(void *download, struct str bytes);
/* After a try that went well: NULL, unless the file was not the same as before. */
const char *download_flaw(const struct download *d);
void download_close(struct download *d);

#endif
