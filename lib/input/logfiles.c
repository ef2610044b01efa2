#include "input/logfiles.h"
#include "base/diag.h"
#include "base/map.h"
#include "base/process.h"
#include "input/address.h"
#include "input/fetching.h"
#include "record/reader.h"
#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <sys/stat.h>

struct logfile *
logfiles_add(struct logfiles *l, struct str path, struct str name, uint64_t bytes, size_t index,
	     bool found)
{
	PUSH(&l->arena, l->files,
	     ((struct logfile){.path = arena_str(&l->arena, path),
			       .name = arena_str(&l->arena, name),
			       .bytes = bytes,
			       .index = index,
			       .found = found,
			       .changed_ms = NONE}));
	return END_OF(l->files) - 1;
}

/* As Spark does, hidden files and a compaction that has not finished are left alone. */
static bool
is_side_file(struct str path, bool found)
{
	static const char *const endings[] = {".crc", ".compact.inprogress", "_$folder$",
					      ":Zone.Identifier"};
	struct str base = str_after_last(path, '/');

	for (size_t i = 0; i < COUNT(endings); i++)
		if (str_ends(base, endings[i]))
			return true;
	return str_starts(base, "appstatus_") || str_is(base, ".DS_Store") ||
	       str_starts(base, found ? "." : "._") || str_starts(path, "__MACOSX/") ||
	       str_has(path, "/__MACOSX/");
}

static int
by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A name without the endings that say how the file is stored. */
static struct str
stem(struct str base, bool *compact)
{
	static const char *const endings[] = {".inprogress", ".zstd", ".zst", ".lz4", ".lzf",
					      ".snappy",     ".gz",   ".xz",  ".bz2"};

	for (size_t before = 0; before != base.n;) {
		before = base.n;
		*compact |= str_drop_suffix(&base, ".compact");
		for (size_t i = 0; i < COUNT(endings); i++)
			str_drop_suffix(&base, endings[i]);
	}
	return base;
}

static bool
is_databricks_part(struct str name)
{
	return str_is(name, "eventlog") || (str_drop_prefix(&name, "eventlog-") && name.n > 10 &&
					    is_digit(name.p[0]) && str_has(name, "--"));
}

bool
is_named_like_a_log(struct str path)
{
	static const char *const prefixes[] = {"app-",   "application_",       "local-",
					       "spark-", "spark-application-", "events_"};
	struct str base = str_after_last(path, '/'), name = stem(base, &(bool){false});

	if (str_ends(base, ".inprogress") || is_databricks_part(name))
		return true;
	/* Spark turns the dots of an id into underscores. Kubernetes' ids are 32 hex digits. */
	for (size_t i = 0; i < COUNT(prefixes) && !str_has(name, "."); i++) {
		struct str id = name;

		if (str_drop_prefix(&id, prefixes[i]) && id.n &&
		    (is_digit(id.p[0]) || (id.n == 32 && !str_has(id, "-"))))
			return true;
	}
	return false;
}

void
logfiles_avoid(struct logfiles *l, const char *folder)
{
	struct stat info;

	if ((l->has_output = !stat(folder, &info))) {
		l->output_device = info.st_dev;
		l->output_inode = info.st_ino;
	}
}

void
logfiles_cannot_list(struct logfiles *l, const char *path, const char *problem)
{
	if (!l->quiet)
		fault("%s: %s", path, problem);
	PUSH(&l->arena, l->unlisted,
	     ((struct unlisted){arena_str(&l->arena, str_of(path)),
				arena_str(&l->arena, str_of(problem))}));
}

static bool
is_avoided(const struct logfiles *l, const FTSENT *folder)
{
	return folder->fts_level &&
	       (folder->fts_name[0] == '.' ||
		(l->has_output && folder->fts_statp->st_dev == l->output_device &&
		 folder->fts_statp->st_ino == l->output_inode));
}

/* Returns whether it was a file that may be a log, or a fault. */
static bool
take_entry(struct logfiles *l, const FTSENT *e)
{
	struct str path = str_of(e->fts_path);
	bool found = e->fts_level > 0, is_file = e->fts_info == FTS_F;

	if (found && (is_side_file(path, true) ||
		      ((e->fts_info == FTS_DEFAULT || e->fts_info == FTS_SLNONE) &&
		       !is_named_like_a_log(path))))
		return false;
	if (is_file || (e->fts_info == FTS_DEFAULT && !found))
		logfiles_add(l, path, path, is_file ? (uint64_t)e->fts_statp->st_size : 0,
			     l->files.n, found)
			->changed_ms = 1000 * (int64_t)e->fts_statp->st_mtime;
	else if (e->fts_info == FTS_DEFAULT)
		logfiles_cannot_list(l, path.p, "not an event log: not a regular file");
	else if (!found && str_has(path, ":/"))
		logfiles_cannot_list(
			l, path.p,
			"evfetch(1) does not know this sort of address; pipe the log in with its own client");
	else
		logfiles_cannot_list(l, path.p,
				     strerror(e->fts_info == FTS_SLNONE ? ENOENT : e->fts_errno));
	return true;
}

/* These return whether they found a file that may be a log, or a fault. */
static bool
find_remote(struct logfiles *l, const char *address)
{
	int listing = make_memory_file(S(""));
	struct fetching f = fetching_start(address, true, listing);
	struct str problems = fetching_finish(&l->arena, &f);
	struct buf text = {0}, path = {0};
	struct reader in;
	struct record rec;
	bool any = problems.n;

	while (problems.n)
		logfiles_cannot_list(l, address, arena_str(&l->arena, str_take(&problems, '\n')).p);
	take_memory_file(listing, &text);
	reader_open_memory(&in, buf_str(&text), "", NULL);
	for (; reader_next_sound(&in, &rec) && rec.kind == KIND_REMOTE; path.n = 0) {
		unescape_field(&path, rec_text(&rec, REMOTE_address));

		struct logfile *file = logfiles_add(l, buf_str(&path), buf_str(&path),
						    (uint64_t)MAX(rec_int(&rec, REMOTE_bytes), 0),
						    l->files.n, rec_int(&rec, REMOTE_found));
		file->changed_ms = rec_int(&rec, REMOTE_time);
		file->growing = rec_int(&rec, REMOTE_growing);
		any |= !file->found || !is_side_file(file->name, true);
	}
	reader_close(&in);
	buf_free(&text);
	buf_free(&path);
	return any;
}

static bool
find_local(struct logfiles *l, const char *path)
{
	FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
	bool any = false;

	if (!walk) {
		logfiles_cannot_list(l, path, strerror(errno));
		return true;
	}
	for (FTSENT *e; (e = fts_read(walk));) {
		if (e->fts_info == FTS_D && is_avoided(l, e))
			fts_set(walk, e, FTS_SKIP);
		else if (e->fts_info != FTS_D && e->fts_info != FTS_DP && e->fts_info != FTS_DC)
			any |= take_entry(l, e);
	}
	fts_close(walk);
	return any;
}

void
logfiles_find(struct logfiles *l, const char *path)
{
	const char *problem = address_of(path).store == STORE_HISTORY
				      ? "this server lists no application"
				      : "this directory holds no event log";

	if ((is_address(path) ? find_remote : find_local)(l, path))
		return;
	if (l->may_be_empty)
		warning("%s: %s", path, problem);
	else
		logfiles_cannot_list(l, path, problem);
}

/* Reads the file's name, and returns a key that the parts of its log share; empty if it is whole.
 */
static struct str
classify(struct arena *a, struct logfile *f)
{
	struct str base = str_after_last(f->name, '/'), folder = {f->name.p, f->name.n - base.n};
	bool compact = false;
	struct str name = stem(base, &compact), id = name;
	int64_t part;

	f->part = NONE;
	f->in_series = is_databricks_part(name);
	f->fallback = name.n ? name : base;
	if (str_drop_prefix(&id, "events_") && parse_int(str_take(&id, '_'), &part) && part >= 0 &&
	    part < 1000000 && id.n) {
		f->part = part;
		f->compact = compact;
		f->fallback = id;
		return arena_printf(a, "%.*s/events/%.*s", FMT(folder), FMT(id));
	}
	return f->in_series ? arena_printf(a, "%.*s/eventlog", FMT(folder)) : S("");
}

static int
reading_order(const void *left, const void *right)
{
	const struct logfile *a = left, *b = right;
	int order = ORDER(a->log, b->log);

	if (!order)
		order = ORDER(a->part, b->part);
	if (!order) /* a compact file follows the part that it replaces */
		order = ORDER(a->compact, b->compact);
	if (!order) /* Databricks: the dated parts, then the newest */
		order = ORDER(str_is(a->fallback, "eventlog"), str_is(b->fallback, "eventlog"));
	if (!order)
		order = str_cmp(a->fallback, b->fallback);
	return order ? order : ORDER(a->index, b->index);
}

static void
name_gap(const struct logfile *before, const struct logfile *after)
{
	if (after->part == NONE || after->part <= before->part + 1)
		return;
	if (after->part == before->part + 2)
		warning("%s: part %" PRId64 " is missing before this one; the totals are partial",
			after->name.p, after->part - 1);
	else
		warning("%s: parts %" PRId64 " to %" PRId64
			" are missing before this one; the totals are partial",
			after->name.p, before->part + 1, after->part - 1);
}

void
logfiles_arrange(struct logfiles *l)
{
	struct map first_of = {0};
	size_t kept = 0, log_start = 0;

	for (size_t i = 0; i < l->files.n; i++) {
		if (is_side_file(l->files.at[i].name, l->files.at[i].found))
			continue;

		struct logfile *f = &l->files.at[kept++];
		*f = l->files.at[i];

		struct str key = classify(&l->arena, f);
		const struct logfile *first = key.n ? map_get(&first_of, key) : NULL;

		f->log = first ? first->log : l->logs++;
		if (key.n && !first)
			*map_at(&l->arena, &first_of, key) = f;
	}
	l->files.n = kept;
	SORT(l->files, reading_order);
	kept = 0;
	for (size_t i = 0; i < l->files.n; i++) {
		struct logfile f = l->files.at[i];

		if (kept && l->files.at[kept - 1].log != f.log)
			log_start = kept;
		if (f.compact)
			kept = log_start;
		f.leader = kept == log_start;
		l->files.at[kept++] = f;
	}
	l->files.n = kept;
	EACH (f, l->files)
		if (!f->leader && !l->quiet)
			name_gap(f - 1, f);
}

void
logfiles_free(struct logfiles *l)
{
	arena_free(&l->arena);
}

void
note_strays(uint64_t count, struct str first, bool found_a_log)
{
	if (count && !found_a_log)
		fault("no event log was found; %" PRIu64 " other %s, such as %.*s", count,
		      count == 1 ? "file was" : "files were", FMT(first));
	else if (count)
		warning("passed over %" PRIu64 " %s, such as %.*s", count,
			count == 1 ? "file that is no event log" : "files that are no event logs",
			FMT(first));
}
