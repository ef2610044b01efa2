/* copying.c - a store's own client, which has tried again by itself before it gives up. So only a
 * stall, or output that broke off, is worth another try. */
#include "evfetch/stores.h"

static struct problem
problem_of(struct arena *a, const struct client *c, struct ending e)
{
	return (struct problem){e.status || e.stalled ? say_ending(a, c, e) : NULL,
				e.stalled || e.bytes > 2};
}

static struct problem
try_listing(struct arena *a, void *client)
{
	const struct client *c = client;

	((struct buf *)c->context)->n = 0;
	return problem_of(a, c, client_run(a, c));
}

const char *
list_by(struct arena *a, struct client c, struct buf *to)
{
	c.take = take_into_buffer;
	c.context = to;
	return with_retries(a, try_listing, &c);
}

static struct problem
try_copying(struct arena *a, void *client)
{
	const struct client *c = client;

	download_restart(c->context);

	struct problem p = problem_of(a, c, client_run(a, c));
	return p.text ? p : (struct problem){download_flaw(c->context)};
}

const char *
copy_by(struct arena *a, struct client c, struct download *d)
{
	c.take = download_take;
	c.context = d;
	return with_retries(a, try_copying, &c);
}
