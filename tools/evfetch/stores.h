/* stores.h - what each sort of store can do. Each function returns what went wrong, or NULL. */
#ifndef EVFETCH_STORES_H
#define EVFETCH_STORES_H
#include "evfetch/client.h"
#include "evfetch/download.h"
#include "input/address.h"

/* A file, or an attempt's logs on a History Server. */
struct remote {
	const char *address;
	int64_t bytes, changed_ms; /* either may be NONE */
	bool growing;              /* those two cannot show that it has changed */
	bool found;                /* beneath the address that was asked for */
};

struct remotes {
	struct remote *at;
	size_t n, cap;
};

/* listing.c. Adds the file with this path beneath a folder, unless it is hidden; or says why not.
 */
void add_beneath(struct arena *a, struct remotes *all, const char *folder, struct str path,
		 struct remote file);
/* The time that a text starts with, in a form of strptime()'s and as UTC unless it has a zone; or
 * NONE. */
int64_t time_written(const char *text, const char *form);

const char *history_list(struct arena *a, const char *address, struct remotes *all);
const char *history_fetch(struct arena *a, const char *address, struct download *d);
/* S3, Google Cloud Storage and Azure. */
const char *bucket_list(struct arena *a, const char *address, struct remotes *all);
const char *bucket_fetch(struct arena *a, const char *address, struct download *d);
const char *hdfs_list(struct arena *a, const char *address, struct remotes *all);
const char *hdfs_fetch(struct arena *a, const char *address, struct download *d);

/* copying.c. Runs a client whose output is a listing; or a file, and then it is tried again if it
 * is cut. */
const char *list_by(struct arena *a, struct client c, struct buf *to);
const char *copy_by(struct arena *a, struct client c, struct download *d);

#endif
