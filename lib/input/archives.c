#include "input/archives.h"
#include "base/diag.h"
#include "base/map.h"
#include "input/progress.h"
#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <unistd.h>

enum { TAR_MAGIC_AT = 257, BLOCK_BYTES = 1 << 16 };

struct entry_source {
	struct source source;
	struct archive *archive;
	bool failed;
};

bool
looks_like_archive(struct str head)
{
	return str_starts(head, "PK\x03\x04") || str_starts(head, "PK\x05\x06") ||
	       (head.n > TAR_MAGIC_AT && !memchr(head.p, '"', 2) &&
		str_starts(str_from(head, TAR_MAGIC_AT), "ustar")) ||
	       str_starts(head, "\xfd"
				"7zXZ") ||
	       (str_starts(head, "BZh") && head.n > 4 && str_starts(str_from(head, 4), "1AY&SY"));
}

static const char *
error_of(struct archive *a)
{
	return archive_error_string(a) ? archive_error_string(a) : "it is cut or damaged";
}

static struct archive *
open_archive(int fd, off_t start)
{
	struct archive *a = must_have(archive_read_new());

	/* libarchive converts names to the locale's encoding, and gives up on those that it cannot.
	 */
	setlocale(LC_CTYPE, "C.UTF-8");
	archive_read_support_format_zip(a);
	archive_read_support_format_tar(a);
	archive_read_support_filter_gzip(a);
	archive_read_support_filter_zstd(a);
	archive_read_support_filter_lz4(a);
	archive_read_support_filter_xz(a);
	archive_read_support_filter_bzip2(a);
	lseek(fd, start, SEEK_SET);
	archive_read_open_fd(a, fd, BLOCK_BYTES);
	return a;
}

static bool
is_entry(int result)
{
	return result == ARCHIVE_OK || result == ARCHIVE_WARN;
}

void
archive_list(int fd, off_t start, const char *name, struct logfiles *entries)
{
	struct archive *a = open_archive(fd, start);
	struct archive_entry *e;
	int result = archive_errno(a) ? ARCHIVE_FATAL : ARCHIVE_OK;

	for (size_t index = 0;
	     is_entry(result) && is_entry(result = archive_read_next_header(a, &e)); index++) {
		const char *path = archive_entry_pathname(e);
		struct str full =
			arena_printf(&entries->arena, "%s/%s", name, path ? path : "unnamed");

		if (archive_entry_filetype(e) == AE_IFREG && !archive_entry_hardlink(e))
			logfiles_add(entries, full, full, 0, index);
		else if (archive_entry_filetype(e) != AE_IFDIR)
			fault("%s: not an event log: a link or a special file; archive the file itself",
			      full.p);
	}
	logfiles_arrange(entries);
	if (result != ARCHIVE_EOF)
		fault("%s: cannot read this as a whole zip or tar: %s; fetch it again, or unpack it and pipe the log in",
		      name, error_of(a));
	else if (!entries->files.n)
		fault("%s: this archive holds no event log", name);
	archive_read_free(a);
}

static size_t
read_entry(struct source *self, char *to, size_t most)
{
	struct entry_source *e = (struct entry_source *)self;
	la_int64_t before = archive_filter_bytes(e->archive, -1);
	la_ssize_t n = e->failed ? 0 : archive_read_data(e->archive, to, most);

	progress_add((uint64_t)MAX(archive_filter_bytes(e->archive, -1) - before, 0));
	if (n >= 0)
		return (size_t)n;
	trouble_note(self->trouble, "cannot read this entry: %s", error_of(e->archive));
	e->failed = true;
	return 0;
}

void
archive_visit(int fd, off_t start, const char *name, const struct logfiles *entries,
	      archive_visitor *visit, void *context)
{
	struct arena arena = {0};
	struct map unread = {0};
	bool *led = NEW_ARRAY(&arena, bool, entries->logs);
	size_t left = entries->files.n;

	EACH (f, entries->files)
		*map_at_id(&arena, &unread, (int64_t)f->index) = f;
	for (int pass = 0; pass < 2 && left; pass++) {
		struct archive *a = open_archive(fd, start);
		struct archive_entry *e;

		for (int64_t index = 0; left && is_entry(archive_read_next_header(a, &e));
		     index++) {
			const struct logfile *f = map_get_id(&unread, index);
			struct trouble trouble = {0};

			if (!f || !(f->leader || led[f->log] || pass))
				continue;
			visit(context, f,
			      &(struct entry_source){{read_entry, &trouble, false}, a, false}
				       .source);
			*map_at_id(&arena, &unread, index) = NULL;
			led[f->log] = true;
			left--;
		}
		archive_read_free(a);
	}
	if (left)
		fault("%s: %zu of its files could not be reached; fetch the archive again", name,
		      left);
	arena_free(&arena);
}
