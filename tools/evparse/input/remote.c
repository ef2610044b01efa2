#include "evparse/input/remote.h"
#include "base/process.h"
#include "input/address.h"
#include "input/logfiles.h"
#include "input/progress.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool
finish(struct fetching *f, struct trouble *trouble)
{
	struct arena scratch = {0};
	struct str problem = fetching_finish(&scratch, f);

	/* It is the cause of whatever else seemed wrong. */
	if (problem.n) {
		*trouble = (struct trouble){0};
		trouble_note(trouble, "%.*s", FMT(problem));
	}
	f->pid = 0;
	arena_free(&scratch);
	return !trouble->damaged;
}

static size_t
read_remote(struct source *self, char *to, size_t most)
{
	struct remote_source *r = (struct remote_source *)self;
	size_t n = r->pipe.source.read(&r->pipe.source, to, most);

	if (!n && r->fetching.pid)
		finish(&r->fetching, self->trouble);
	return n;
}

struct remote_source
remote_open(const char *address, struct trouble *trouble)
{
	int ends[2];

	make_pipe(ends);

	struct remote_source r = {{read_remote, trouble, true},
				  file_source(ends[0], trouble),
				  fetching_start(address, false, ends[1])};
	close(ends[1]);
	return r;
}

void
remote_close(struct remote_source *r)
{
	if (r->fetching.pid)
		fetching_abandon(&r->fetching);
	close(r->pipe.fd);
}

bool
is_remote_archive(const char *address)
{
	struct str name = str_after_last(str_of(address), '/');

	return address_of(address).store == STORE_HISTORY || str_ends(name, ".zip") ||
	       str_ends(name, ".tgz") || str_ends(name, ".tar") || str_has(name, ".tar.");
}

bool
is_listed_as_finished(const char *address)
{
	struct logfiles listed = {.quiet = true};

	if (address_of(address).store == STORE_HISTORY)
		logfiles_find(&listed, address);

	bool finished = listed.files.n == 1 && !listed.files.at->growing;
	logfiles_free(&listed);
	return finished;
}

static int
nameless_file(struct trouble *trouble)
{
	const char *given = getenv("TMPDIR"), *folder = given && *given ? given : "/tmp";
	struct buf path = {0};

	buf_printf(&path, "%s/evstat-XXXXXX", folder);

	int fd = mkostemp(buf_cstr(&path), O_CLOEXEC);
	if (fd < 0)
		trouble_note(trouble, "cannot keep its download in %s: %s; set TMPDIR", folder,
			     strerror(errno));
	else
		unlink(path.p);
	buf_free(&path);
	return fd;
}

int
remote_saved(const char *address, struct trouble *trouble)
{
	int fd = nameless_file(trouble);
	off_t counted = 0;

	if (fd < 0)
		return -1;

	struct fetching f = fetching_start(address, false, fd);
	for (struct stat info; fetching_goes_on(&f, 10) && !fstat(fd, &info); progress_show()) {
		progress_add((uint64_t)MAX(info.st_size - counted, 0));
		counted = MAX(counted, info.st_size);
	}
	if (finish(&f, trouble) && !lseek(fd, 0, SEEK_SET))
		return fd;
	close(fd);
	return -1;
}
