/* archives.h - the logs inside a zip or tar file, read in place. */
#ifndef INPUT_ARCHIVES_H
#define INPUT_ARCHIVES_H
#include "input/logfiles.h"
#include "input/source.h"
#include <sys/types.h>

/* Whether these first bytes, once decoded, are an archive's. */
bool looks_like_archive(struct str head);

typedef void archive_visitor(void *context, const struct logfile *file, struct source *bytes);

/* Lists the archive that starts at `start` in a seekable file, and arranges its logs. */
void archive_list(int fd, off_t start, const char *name, struct logfiles *entries);

/*
 * Visits each listed entry, and each log's leader before its other parts. Whatever their
 * order, the archive is gone through at most twice.
 */
void archive_visit(int fd, off_t start, const char *name, const struct logfiles *entries,
		   archive_visitor *visit, void *context);

#endif
