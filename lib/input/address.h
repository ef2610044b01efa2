/* address.h - the place of a log that is not on this machine. evfetch(1) has the forms. */
#ifndef INPUT_ADDRESS_H
#define INPUT_ADDRESS_H
#include "base/arena.h"

enum store { STORE_NONE, STORE_HISTORY, STORE_S3, STORE_GCS, STORE_AZURE, STORE_HDFS };

struct address {
	enum store store;
	struct str origin;    /* all before the path */
	struct str authority; /* the end of that: a host with its port, or a bucket */
	struct str path;      /* empty, or it starts with a slash */
};

struct address address_of(const char *text);

static inline bool
is_address(const char *text)
{
	return address_of(text).store != STORE_NONE;
}

/*
 * An operand as it may be shown, stored and passed on. A file: URI becomes its path. A web address
 * loses its query and its fragment, and its login goes into the environment; `text` is then blotted
 * out, since other users can see it. Ends the program if a secret cannot be taken out.
 */
const char *address_cleaned(struct arena *a, char *text);
/* The user:password, still percent-encoded, that this program or one above it took from that
 * origin. */
struct str address_login(struct str origin);

#endif
