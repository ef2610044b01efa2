#include "evstat/recipes.h"
#include "base/cli.h"
#include "base/io.h"
#include "catalog/catalog.h"
#include "input/address.h"
#include "record/sniff.h"
#include "report/owner.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum contents { HOLDS_LOG, HOLDS_RECORDS, HOLDS_EITHER };

/* What comes through a pipe cannot be looked at first, so evparse is left to tell. */
static enum contents
contents_of(const char *path)
{
	static char head[1 << 16];
	bool standard = !strcmp(path, "-");
	struct stat info;

	if (is_address(path))
		return str_ends(str_of(path), "/" STATE_FILE) ? HOLDS_EITHER : HOLDS_LOG;
	if ((standard ? fstat(STDIN_FILENO, &info) : stat(path, &info)) || S_ISDIR(info.st_mode))
		return HOLDS_LOG;
	if (!S_ISREG(info.st_mode))
		return S_ISCHR(info.st_mode) ? HOLDS_LOG : HOLDS_EITHER;

	int fd = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return HOLDS_LOG;

	ssize_t n = pread(fd, head, sizeof(head), 0);
	close(fd);
	return looks_like_records((struct str){head, (size_t)MAX(n, 0)}) ? HOLDS_RECORDS
									 : HOLDS_LOG;
}

bool
is_saved_state(const char *path)
{
	return contents_of(path) == HOLDS_RECORDS;
}

static void
keep_piped_catalogs(struct recipe *r)
{
	struct stat info;

	for (size_t i = 1; i < r->catalogs.n; i += 2) {
		const char *path = r->catalogs.at[i];
		struct buf yaml = {0};

		if (stat(path, &info) || !S_ISFIFO(info.st_mode))
			continue;

		if (!read_file(path, &yaml, MOST_CATALOG_BYTES))
			die(EXIT_USAGE, "%s: cannot read this catalog: %s", path, strerror(errno));
		r->catalogs.at[i] = file_in_memory(&r->arena, buf_str(&yaml), &(int){0});
		buf_free(&yaml);
	}
}

bool
prepare_catalogs(struct recipe *r)
{
	struct pipeline check = {.input = "/dev/null", .output = "/dev/null"};
	struct buf messages = {0};

	if (!r->catalogs.n || r->explain)
		return true;
	keep_piped_catalogs(r);
	PIPE_TO(&r->arena, &check, r->catalogs, "accumnorm");

	bool sound = pipelines_run(&check, 1, &messages) != EXIT_USAGE;
	if (!sound)
		diag_relay(buf_str(&messages));
	buf_free(&messages);
	return sound;
}

struct pipeline *
states_of(struct recipe *r, struct words paths, bool found)
{
	struct arena *a = &r->arena;
	struct pipeline *p = NEW(a, struct pipeline);
	size_t count[HOLDS_EITHER + 1] = {0};

	EACH (path, paths)
		count[contents_of(*path)]++;
	if (count[HOLDS_RECORDS] && count[HOLDS_LOG])
		cli_refuse("these are both logs and saved states; give one kind at a time");
	if (count[HOLDS_RECORDS] && r->evparse.n)
		cli_refuse("%s is a saved state, and %s needs the log", paths.at[0],
			   r->evparse.at[0]);
	/* A catalog changes nothing in a saved state, but these records may be evparse's. */
	if (count[HOLDS_RECORDS] == paths.n && r->catalogs.n) {
		add_operands(a, PIPE_TO(a, p, r->catalogs, "accumnorm"), paths);
		PIPE_TO(a, p, r->stagestat, "stagestat");
	} else if (count[HOLDS_RECORDS] == paths.n) {
		add_operands(a, PIPE_TO(a, p, r->stagestat, "stagestat"), paths);
	} else {
		struct command *evparse = PIPE_TO(a, p, r->evparse, "evparse");

		if (count[HOLDS_EITHER] && !r->evparse.n)
			PUSH(a, evparse->words, "--copy-records");
		EACH (word, r->catalogs)
			PUSH(a, evparse->words, *word);
		if (found)
			PUSH(a, evparse->words, "--skip-strays");
		if (r->dir && paths.n && is_address(paths.at[0])) /* a report has listed it */
			PUSH(a, evparse->words, "--listed");
		add_operands(a, evparse, paths);
		PIPE_TO(a, p, r->catalogs, "accumnorm");
		PIPE_TO(a, p, r->stagestat, "stagestat");
	}
	return p;
}
