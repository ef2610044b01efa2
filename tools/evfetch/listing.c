/* listing.c - the names and times that a store lists, which are not trusted. */
#include "base/diag.h"
#include "evfetch/stores.h"
#include "record/record.h"
#include <time.h>

void
add_beneath(struct arena *a, struct remotes *all, const char *folder, struct str path,
	    struct remote file)
{
	struct str start = str_of(folder), rest = path;
	bool hidden = false, odd = !path.n || memchr(path.p, '\0', path.n) || str_ends(path, "/");

	while (rest.n) {
		struct str name = str_take(&rest, '/');

		odd |= !name.n || str_is(name, ".") || str_is(name, "..");
		hidden |= str_starts(name, ".");
	}
	str_drop_suffix(&start, "/");
	file.address = arena_printf(a, "%.*s/%.*s", FMT(start), FMT(path)).p;
	file.found = true;
	if (odd)
		fault("%s: it lists '%.*s', which is left out, since that is no path beneath it",
		      folder, BRIEF(path));
	else if (!hidden)
		PUSH(a, *all, file);
}

int64_t
time_written(const char *text, const char *form)
{
	struct tm parts = {0}, zone = {0};
	const char *rest = strptime(text, form, &parts);
	int64_t ms = 0;

	if (!rest)
		return NONE;
	rest += *rest == '.';
	for (int64_t worth = 100; is_digit(*rest); rest++, worth /= 10)
		ms += worth * (*rest - '0');
	return 1000 * ((int64_t)timegm(&parts) -
		       (strptime(rest, "%z", &zone) ? zone.tm_gmtoff : 0)) +
	       ms;
}
