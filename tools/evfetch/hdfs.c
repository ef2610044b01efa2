/* hdfs.c - HDFS, through Hadoop's own client, which knows the cluster's name nodes and its
 * Kerberos. */
#include "base/map.h"
#include "evfetch/stores.h"
#include "record/record.h"
#include <regex.h>
#include <stdlib.h>

#define HDFS(...) \
	((struct client){ \
		(const char *const[]){"hdfs", "dfs", __VA_ARGS__, NULL}, \
		.install = "install Hadoop's client, or run evstat on a machine of the cluster"})

/* "-rw-r-----  3 spark hadoop  81234 2026-12-01 08:15 hdfs:///logs/app-1". An owner's name may have
 * spaces. */
#define LINE \
	"^([-d])[-rwxtT]{9}\\+? .* ([0-9]+) ([0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}) ([a-z]+:/.*)$"
enum { TYPE = 1, SIZE, TIME, ADDRESS, PARTS };

/* The client takes every path for a pattern. */
static const char *
literal(struct arena *a, const char *address)
{
	struct address at = address_of(address);
	struct buf text = {0};

	buf_add(&text, at.origin);
	for (size_t i = 0; i < at.path.n; i++) {
		buf_add(&text, strchr("*?[]{}\\", at.path.p[i]) ? S("\\") : S(""));
		buf_char(&text, at.path.p[i]);
	}
	buf_add(&text, at.path.n ? S("") : S("/"));
	return arena_keep(a, &text).p;
}

/* The client writes the origin and the slashes in its own way, so only the paths' names are
 * compared. */
static bool
take_folder(struct str *path, struct str folder)
{
	for (;;) {
		while (str_drop_prefix(&folder, "/") + str_drop_prefix(path, "/"))
			continue;
		if (!folder.n)
			return true;
		if (!str_eq(str_take(&folder, '/'), str_take(path, '/')))
			return false;
	}
}

/* False if the line is not of that form. */
static bool
add_line(struct arena *a, struct remotes *all, const char *address, const regex_t *form,
	 const char *line)
{
	regmatch_t at[PARTS];

	if (regexec(form, line, PARTS, at, 0))
		return false;

	struct str path = address_of(line + at[ADDRESS].rm_so).path;
	struct remote file = {address, strtoll(line + at[SIZE].rm_so, NULL, 10),
			      time_written(line + at[TIME].rm_so, "%Y-%m-%d %H:%M")};

	if (!take_folder(&path, address_of(address).path))
		return false;
	if (*line == '-' && path.n)
		add_beneath(a, all, address, path, file);
	else if (*line == '-')
		PUSH(a, *all, file);
	return true;
}

static struct str
folder_of(const struct remote *r)
{
	struct str address = str_of(r->address);

	return (struct str){address.p, address.n - str_after_last(address, '/').n};
}

/* HDFS lists a file that is still open with a stale length and time. A rolling log is open while
 * its status file says so. */
static void
mark_open_files(struct arena *a, struct remotes *all)
{
	struct map open_logs = {0};

	EACH (r, *all) {
		r->growing = str_ends(str_of(r->address), ".inprogress");
		if (r->growing && str_starts(str_after_last(str_of(r->address), '/'), "appstatus_"))
			*map_at_borrowed(a, &open_logs, folder_of(r)) = r;
	}
	EACH (r, *all)
		r->growing |= map_get(&open_logs, folder_of(r)) != NULL;
}

const char *
hdfs_list(struct arena *a, const char *address, struct remotes *all)
{
	struct buf text = {0};
	regex_t form;

	setenv("TZ", "UTC", true); /* for the times that it lists */

	const char *problem = list_by(a, HDFS("-ls", "-R", literal(a, address)), &text);
	regcomp(&form, LINE, REG_EXTENDED);
	for (struct str rest = buf_str(&text); !problem && rest.n;) {
		struct str line = arena_str(a, str_take(&rest, '\n'));

		/* Its own logging may come this way too, but never starts as a file's line does. */
		if (!add_line(a, all, address, &form, line.p) &&
		    (str_starts(line, "-r") || str_starts(line, "--")))
			problem = arena_printf(a, "hdfs lists a line that cannot be read: %.*s",
					       BRIEF(line))
					  .p;
	}
	mark_open_files(a, all);
	regfree(&form);
	buf_free(&text);
	return problem;
}

const char *
hdfs_fetch(struct arena *a, const char *address, struct download *d)
{
	return copy_by(a, HDFS("-cat", literal(a, address)), d);
}
