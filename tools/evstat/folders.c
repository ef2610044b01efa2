#include "evstat/folders.h"
#include "base/io.h"
#include "input/address.h"
#include "record/reader.h"
#include "report/outdir.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARK_FILE ".evstat-mark"
#define LOCK_FILE ".evstat-lock"

static const char *
file_in(struct arena *a, const char *folder, const char *name)
{
	return arena_printf(a, "%s/%s", folder, name).p;
}

/* NULL, after a warning, unless these are one summary, its findings and its costs. */
static const struct record *
summary_in(struct arena *a, const char *path, struct str text)
{
	const struct record *summary = NULL;
	struct reader in;
	struct record rec;

	reader_open_memory(&in, text, "", NULL);
	in.name = path;
	in.dispensable = true;
	while (!in.faults && reader_next(&in, &rec) && reader_check(&in, &rec)) {
		if (rec.kind == KIND_SUMMARY && !summary && rec_text(&rec, FIELD_app).n)
			summary = rec_keep(a, &rec);
		else if (rec.kind != KIND_FINDING && rec.kind != KIND_COST &&
			 rec.kind != KIND_UNKNOWN)
			reader_fault(&in,
				     "only one summary, its findings and its costs belong here");
	}
	if (!in.faults && (!summary || !str_ends(text, "\n")))
		reader_fault(&in, "this file is cut short");
	return reader_close(&in) ? summary : NULL;
}

bool
folder_read_summary(struct folder *f, struct arena *a)
{
	const char *path = file_in(a, f->path, SUMMARY_FILE);
	const struct record *summary = NULL;
	struct buf text = {0};

	if (read_file(path, &text, MOST_RECORD_BYTES))
		summary = summary_in(a, path, buf_str(&text));
	if (summary) {
		f->app = rec_text(summary, FIELD_app);
		f->source = rec_text(summary, SUMMARY_source);
		f->summary = arena_str(a, buf_str(&text));
	}
	buf_free(&text);
	return summary;
}

/* A report of an earlier release has no summary, but its state names the application too. */
static struct str
app_of_state(struct arena *a, const char *path)
{
	struct str app = {0};
	struct reader in;
	struct record rec;

	reader_open(&in, (char *const[]){(char *)path, NULL}, "", NULL);
	while (!app.n && reader_next(&in, &rec))
		app = arena_str(a, rec_text(&rec, FIELD_app));
	reader_close(&in);
	return app;
}

/* Changes if the state, the page or the summary is emptied, cut or removed. */
static uint64_t
hash_of_sizes(struct arena *a, const char *folder)
{
	static const char *const names[] = {STATE_FILE, PAGE_FILE, SUMMARY_FILE};
	int64_t sizes[COUNT(names)];
	struct stat info;

	for (size_t i = 0; i < COUNT(names); i++)
		sizes[i] = stat(file_in(a, folder, names[i]), &info) ? -1 : info.st_size;
	return hash_str((struct str){(char *)sizes, sizeof(sizes)}, 0);
}

static bool
read_mark(struct folder *f, struct arena *a)
{
	struct buf text = {0};
	bool read = read_file(file_in(a, f->path, MARK_FILE), &text, 100) &&
		    str_ends(buf_str(&text), "\n");

	if (read) {
		char *end;
		struct mark mark = {strtoull(buf_cstr(&text), &end, 16)};

		mark.reports = strtoull(end, &end, 10);
		read = strtoull(end, NULL, 16) == hash_of_sizes(a, f->path);
		f->mark = read ? mark : f->mark;
	}
	buf_free(&text);
	return read;
}

static void
add_folder(struct folders *all, struct arena *a, const char *dir, const char *name)
{
	struct folder *f = NEW(a, struct folder);

	f->path = file_in(a, dir, name);
	f->state = file_in(a, f->path, STATE_FILE);
	if (access(f->state, F_OK))
		f->state = NULL;
	if (!folder_read_summary(f, a) && f->state)
		f->app = app_of_state(a, f->state);
	if (!f->app.n)
		return;
	if (!str_is(outdir_path(a, dir, f->app), f->path)) {
		warning("%s: left out, since it is a copy of the report of %.*s under another name",
			f->path, FMT(f->app));
		return;
	}
	f->whole = f->state && f->summary.n && !access(file_in(a, f->path, PAGE_FILE), F_OK) &&
		   read_mark(f, a);
	PUSH(a, all->all, f);
	*map_at(a, &all->by_app, f->app) = f;
}

static int
by_name(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

void
folders_list(struct folders *f, struct arena *a, const char *dir)
{
	struct dirent **entries;
	int count = scandir(dir, &entries, NULL, by_name);

	if (count < 0 && is_address(dir))
		die(EXIT_USAGE,
		    "%s: this takes a folder of reports; make one with: evstat report -o DIR ADDRESS",
		    dir);
	if (count < 0)
		die(EXIT_FAULT, "%s: cannot list this folder: %s", dir, strerror(errno));
	for (int i = 0; i < count; i++) {
		if (entries[i]->d_name[0] != '.')
			add_folder(f, a, dir, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
}

void
folders_refresh(struct folders *f, struct arena *a, const char *dir, struct str app)
{
	struct folder now = {.path = outdir_path(a, dir, app).p};
	void **slot = map_at(a, &f->by_app, app);

	if (!folder_read_summary(&now, a))
		return;
	if (!*slot)
		PUSH(a, f->all, *slot = NEW(a, struct folder));
	*(struct folder *)*slot = now;
}

void
folder_unmark(struct arena *a, const char *path)
{
	unlink(file_in(a, path, MARK_FILE));
}

bool
folder_mark(struct arena *a, const char *path, struct mark mark)
{
	const char *file = file_in(a, path, MARK_FILE);
	bool written =
		append_file(file, arena_printf(a, "%016" PRIx64 " %zu %016" PRIx64 "\n", mark.stamp,
					       mark.reports, hash_of_sizes(a, path)));

	if (!written)
		fault("%s: cannot write: %s", file, strerror(errno));
	return written;
}

/* Returns the lock's file, or -1. Its last holder removes it, so one that is gone is made anew. */
static int
take_lock(const char *path, int how)
{
	for (struct stat info;;) {
		int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
		bool taken = fd >= 0 && !flock(fd, how) && !fstat(fd, &info);
		int cause = errno;

		if (taken && info.st_nlink)
			return fd;
		if (fd >= 0)
			close(fd);
		errno = cause;
		if (!taken)
			return -1;
	}
}

void
folders_lock(struct arena *a, const char *dir)
{
	const char *path = file_in(a, dir, LOCK_FILE);

	if (take_lock(path, LOCK_EX | LOCK_NB) >= 0)
		return;
	if (errno == EWOULDBLOCK)
		warning("%s: waiting for another update of this folder to end", dir);
	if (take_lock(path, LOCK_EX) < 0)
		die(EXIT_FAULT, "%s: cannot lock: %s", path, strerror(errno));
}

void
folders_remove_lock(struct arena *a, const char *dir)
{
	const char *path = file_in(a, dir, LOCK_FILE);
	int fd = access(path, F_OK) ? -1 : take_lock(path, LOCK_EX | LOCK_NB);

	if (fd >= 0) {
		unlink(path);
		close(fd);
	}
}
