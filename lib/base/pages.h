/*
 * pages.h - output in huge pages. A page's trip through a pipe costs about as much as parsing the
 * page does, so long runs avoid paying for each 4 KiB.
 */
#ifndef BASE_PAGES_H
#define BASE_PAGES_H
#include "base/str.h"

/* Output on its way to a pipe. All zeroes to start. */
struct outlet {
	char *page;
	uint64_t written;
	bool refused;
	bool outlives_reader; /* with SIGPIPE ignored, a closed pipe is no fault */
};

/*
 * Writes the buffer to standard output, and empties it. Once much has gone to a pipe, the
 * buffer is made to borrow a huge page, which the pipe is given instead of a copy. No byte
 * that was given is ever written again, so this is safe whatever the reader does with them.
 */
void outlet_write(struct outlet *o, struct buf *text, size_t usual_bytes);
void outlet_free(struct outlet *o);

#endif
