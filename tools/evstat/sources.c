/* sources.c - the logs of a report, and whether they have changed since the last one. */
#include "base/io.h"
#include "catalog/catalog.h"
#include "evstat/batch.h"
#include "input/address.h"
#include "input/logfiles.h"
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* It holds records, and so would be taken for a saved state. */
static bool
is_our_summary(struct arena *a, struct str path)
{
	return str_drop_suffix(&path, "/" SUMMARY_FILE) &&
	       !access(arena_printf(a, "%.*s/" PAGE_FILE, FMT(path)).p, F_OK);
}

static void
add_file(struct batch *b, struct log *log, const struct logfile *f)
{
	int64_t facts[] = {(int64_t)f->bytes, f->changed_ms};
	bool known = f->changed_ms != NONE && !f->growing;

	log->listed = known && (!log->files.n || log->listed != NO_STAMP)
			      ? hash_str((struct str){(char *)facts, sizeof(facts)},
					 hash_str(f->path, log->listed)) |
					1
			      : NO_STAMP;
	log->changed_ms = MAX(log->changed_ms, f->changed_ms == NONE ? INT64_MAX : f->changed_ms);
	log->bytes += f->bytes;
	log->is_file = !log->remote && (log->bytes || f->found);
	PUSH(b->arena, log->files, arena_str(b->arena, f->path).p);
}

static void
drop_earlier_logs(struct batch *b)
{
	size_t kept = 0;

	EACH (log, b->logs)
		if (log->changed_ms >= b->recipe->since_ms)
			b->logs.at[kept++] = *log;
	if (!kept && b->logs.n)
		(b->recipe->update ? warning : fault)(
			"none of the %zu logs was written since that time", b->logs.n);
	b->logs.n = kept;
}

void
find_logs(struct batch *b, struct words paths)
{
	struct logfiles found = {.may_be_empty = b->recipe->update};

	logfiles_avoid(&found, b->recipe->dir);
	EACH (path, paths) {
		if (!strcmp(*path, "-"))
			logfiles_add(&found, S("-"), S("-"), 0, found.files.n, false);
		else
			logfiles_find(&found, *path);
	}
	EACH (u, found.unlisted)
		note_failure(b, u->problem.p, u->path.p);
	logfiles_arrange(&found);
	EACH (f, found.files) {
		if (f->found && is_our_summary(b->arena, f->path))
			continue;
		if (f->leader || !b->logs.n)
			PUSH(b->arena, b->logs,
			     ((struct log){.found = f->found, .remote = is_address(f->path.p)}));
		add_file(b, END_OF(b->logs) - 1, f);
	}
	logfiles_free(&found);
	if (!b->logs.n && !diag_status() && !b->recipe->update)
		fault("these are only side files, such as .crc and appstatus; name the logs or their directory");
	drop_earlier_logs(b);
}

static uint64_t
hash_file(const char *path, uint64_t hash)
{
	struct buf bytes = {0};

	read_file(path, &bytes, SIZE_MAX);
	hash = hash_str(buf_str(&bytes), hash);
	buf_free(&bytes);
	return hash;
}

/* All that makes a report, but its log. Not every release has a new number, so the programs count.
 */
static uint64_t
stamp_of_recipe(struct recipe *r)
{
	static const char *const tools[] = {"evparse", "accumnorm", "stagestat",
					    "rollup",  "csvfmt",    "statview"};
	uint64_t hash = 0;

	for (size_t i = 0; i < COUNT(tools); i++)
		hash = hash_file(tool_path(&r->arena, tools[i]), hash);
	for (size_t i = 1; i < r->catalogs.n; i += 2)
		hash = hash_file(r->catalogs.at[i], hash);
	EACH (word, r->evparse)
		hash = hash_str(str_of(*word), hash);
	EACH (word, r->stagestat)
		hash = hash_str(str_of(*word), hash);
	return hash;
}

/* It is taken before the log is read, so one that grows meanwhile is read again next time. */
static uint64_t
stamp_of_log(const struct log *log, uint64_t hash)
{
	char whole[PATH_MAX];
	struct stat info;

	if (log->remote)
		return log->listed == NO_STAMP ? NO_STAMP : (hash ^ log->listed << 1) | 1;
	EACH (path, log->files) {
		if (!log->is_file || !realpath(*path, whole) || stat(whole, &info))
			return NO_STAMP;

		int64_t facts[] = {info.st_size, info.st_mtim.tv_sec, info.st_mtim.tv_nsec,
				   info.st_mode};
		hash = hash_str((struct str){(char *)facts, sizeof(facts)},
				hash_str(str_of(whole), hash));
	}
	return hash | 1;
}

void
find_current_logs(struct batch *b)
{
	uint64_t recipe = stamp_of_recipe(b->recipe);
	struct map by_stamp = {0};
	size_t *reports = NEW_ARRAY(b->arena, size_t, b->logs.n);

	EACH (log, b->logs) {
		log->stamp = stamp_of_log(log, recipe);
		if (log->stamp != NO_STAMP && !map_get_id(&by_stamp, (int64_t)log->stamp))
			*map_at_id(b->arena, &by_stamp, (int64_t)log->stamp) = log;
	}
	/* An archive's report is current only if each of its applications has one. */
	EACH (f, b->folders.all) {
		struct log *log = map_get_id(&by_stamp, (int64_t)(*f)->mark.stamp);

		if (log && ++reports[log - b->logs.at] == (*f)->mark.reports)
			log->step = LOG_CURRENT;
	}
	EACH (f, b->folders.all) {
		const struct log *log = map_get_id(&by_stamp, (int64_t)(*f)->mark.stamp);

		if (log && log->step == LOG_CURRENT)
			(*f)->current_log = log->files.at[0];
	}
}
