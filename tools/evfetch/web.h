/* web.h - a request by curl, so that TLS, proxies, .netrc and Kerberos work as they do for the
 * user. */
#ifndef EVFETCH_WEB_H
#define EVFETCH_WEB_H
#include "evfetch/client.h"

struct answer {
	struct problem problem;
	int status;            /* HTTP's, of the last answer; 0 if none came */
	const char *elsewhere; /* where a redirect led, without its query; NULL if none did */
};

/* Follows redirects, but gives credentials only to the address's own origin. `restart` is called
 * before each body. */
struct answer web_get(struct arena *a, const char *url, void (*restart)(void *context),
		      void (*take)(void *context, struct str bytes), void *context);

#endif
