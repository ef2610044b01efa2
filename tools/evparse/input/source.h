/* source.h - somewhere to read bytes from: a file, an archive's entry, or a decoder. */
#ifndef EVPARSE_INPUT_SOURCE_H
#define EVPARSE_INPUT_SOURCE_H
#include "base/str.h"

/* What went wrong beneath the lines of one file. Read it once the source has ended. */
struct trouble {
	const char
		*unfinished; /* the codec whose stream stops short, as an in-progress log's does */
	uint64_t damaged;
	char first_damage[512];
};

void trouble_note(struct trouble *t, const char *format, ...) PRINTF(2, 3);

struct source {
	/* Waits for at least one byte. Returns 0 at the end, and after noting an error. */
	size_t (*read)(struct source *self, char *to, size_t most);
	struct trouble *trouble;
	bool live; /* a read may wait for a writer, so pass on what there is at once */
};

struct file_source {
	struct source source;
	int fd;
};

/* A negative descriptor gives no bytes. */
struct file_source file_source(int fd, struct trouble *trouble);

#endif
