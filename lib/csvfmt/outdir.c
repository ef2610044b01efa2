#include "csvfmt/outdir.h"
#include "base/diag.h"
#include "base/io.h"
#include "base/map.h"
#include "record/record.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { LONGEST_NAME = 200 };

struct str
outdir_path(struct arena *a, const char *dir, struct str escaped_app)
{
	struct buf raw = {0}, name = {0};

	unescape_field(&raw, escaped_app);
	for (size_t i = 0; i < raw.n; i++) {
		unsigned char c = (unsigned char)raw.p[i];

		if (name.n >= LONGEST_NAME && (c & 0xc0) != 0x80) {
			buf_printf(&name, "%%-%016" PRIx64, hash_str(escaped_app, 0));
			break;
		}
		buf_printf(&name,
			   c < ' ' || c == 0x7f || strchr("/\\%", c) || (!i && c == '.') ? "%%%02X"
											 : "%c",
			   c);
	}

	struct str path = arena_printf(a, "%s/%s", dir, name.n ? buf_cstr(&name) : "%");
	buf_free(&raw);
	buf_free(&name);
	return path;
}

static bool
write_new(int folder, const char *name, struct str bytes)
{
	int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	return fd >= 0 && write_and_close(fd, bytes);
}

bool
outdir_publish(const char *path, const struct report_file *files, size_t count)
{
	int folder = make_folders(path) ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	enum { WRITE, REPLACE, TIDY } step = WRITE;
	int cause = errno;
	bool sound = true;

	if (folder < 0) {
		fault("%s: cannot make this folder: %s", path, strerror(cause));
		errno = cause;
		return false;
	}
	/* One writer at a time, so the drafts' names can be fixed, and a killed run's are reused.
	 */
	flock(folder, LOCK_EX);
	for (; step <= TIDY; step++) {
		for (const struct report_file *f = files;
		     f < files + count && (sound || step == TIDY); f++) {
			char draft[256];
			bool done = true;

			snprintf(draft, sizeof(draft), ".%s.draft", f->name);
			if (step != REPLACE)
				unlinkat(folder, draft, 0);
			if (step == WRITE && f->bytes.n)
				done = write_new(folder, draft, f->bytes);
			else if (step == REPLACE)
				done = f->bytes.n
					       ? !renameat(folder, draft, folder, f->name)
					       : !unlinkat(folder, f->name, 0) || errno == ENOENT;
			if (!done)
				fault("%s/%s: cannot write: %s", path, f->name,
				      strerror(cause = errno));
			sound &= done;
		}
	}
	close(folder);
	errno = cause;
	return sound;
}
