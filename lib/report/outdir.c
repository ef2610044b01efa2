#include "report/outdir.h"
#include "base/diag.h"
#include "base/io.h"
#include "base/map.h"
#include "record/record.h"
#include "record/sniff.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 200 };

struct str
outdir_path(struct arena *a, const char *dir, struct str escaped_app)
{
	struct buf raw = {0}, name = {0};

	bool is_list = str_is(escaped_app, INDEX_FILE) || str_is(escaped_app, LIST_FILE);

	unescape_field(&raw, escaped_app);
	for (size_t i = 0; i < raw.n; i++) {
		unsigned char c = (unsigned char)raw.p[i];

		if (name.n >= LONGEST_NAME && (c & 0xc0) != 0x80) {
			buf_printf(&name, "%%-%016" PRIx64, hash_str(escaped_app, 0));
			break;
		}
		if (c < ' ' || c == 0x7f || strchr("/\\%", c) || (!i && (c == '.' || is_list)))
			buf_printf(&name, "%%%02X", c);
		else
			buf_char(&name, (char)c);
	}

	struct str path = arena_printf(a, "%s/%s", dir, name.n ? buf_cstr(&name) : "%");
	buf_free(&raw);
	buf_free(&name);
	return path;
}

/* A file that was cut short, even to nothing, still starts as it should. */
static bool
is_ours(int folder, const char *name, struct str opening)
{
	char head[4096];
	int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return errno == ENOENT || errno == ENOTDIR;

	ssize_t n = pread(fd, head, sizeof(head), 0);
	close(fd);
	return n >= 0 &&
	       (!memcmp(head, opening.p, MIN((size_t)n, opening.n)) ||
		(opening.p[0] == '#' && looks_like_records((struct str){head, (size_t)n})));
}

static bool
refuse(const char *folder, const char *name)
{
	fault("%s/%s: evstat did not write this, and will not replace it; move it, or choose another folder",
	      folder, name);
	errno = EEXIST;
	return false;
}

bool
outdir_may_replace(const char *folder, const char *name, struct str opening)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	return is_ours(AT_FDCWD, path, opening) || refuse(folder, name);
}

static bool
may_replace_all(int folder, const char *path, const struct report_file *files, size_t count)
{
	/* NVIDIA's profiler gives its tables the same names and headers, and writes this beside
	 * them. */
	bool theirs = !faccessat(folder, "profile.log", F_OK, 0), sound = true;

	for (const struct report_file *f = files; f < files + count; f++)
		if (theirs && str_ends(str_of(f->name), ".csv")
			    ? !faccessat(folder, f->name, F_OK, 0)
			    : !is_ours(folder, f->name, f->opening))
			sound = refuse(path, f->name);
	return sound;
}

enum step { WRITE, REPLACE, TIDY };

/* In a `fresh` folder there is nothing old to remove. */
static bool
take_step(int folder, const struct report_file *f, enum step step, bool fresh)
{
	char draft[256];

	snprintf(draft, sizeof(draft), ".%s.draft", f->name);
	if (step == TIDY || (step == WRITE && !fresh))
		unlinkat(folder, draft, 0);
	if (step == WRITE && f->bytes.n) {
		int fd = openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

		return fd >= 0 && write_and_close(fd, f->bytes);
	}
	if (step == REPLACE && f->bytes.n)
		return !renameat(folder, draft, folder, f->name);
	return step != REPLACE || fresh || !unlinkat(folder, f->name, 0) || errno == ENOENT;
}

bool
outdir_publish(const char *path, const struct report_file *files, size_t count)
{
	bool fresh = !mkdir(path, 0777), sound = true;
	int folder = fresh || errno == EEXIST || make_folders(path)
			     ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
			     : -1;
	int cause = errno;

	if (folder < 0) {
		fault("%s: cannot make this folder: %s", path, strerror(cause));
		errno = cause;
		return false;
	}
	/* One writer at a time, so the drafts' names can be fixed, and a killed run's are reused.
	 */
	flock(folder, LOCK_EX);
	if (!fresh && !may_replace_all(folder, path, files, count)) {
		close(folder);
		return false;
	}
	for (enum step step = WRITE; step <= TIDY; step++) {
		for (const struct report_file *f = files;
		     f < files + count && sound != (step == TIDY); f++) {
			if (take_step(folder, f, step, fresh))
				continue;
			fault("%s/%s: cannot write: %s", path, f->name, strerror(cause = errno));
			sound = false;
		}
	}
	close(folder);
	errno = cause;
	return sound;
}
