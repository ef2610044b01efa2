#include "evstat/recipes.h"
#include "base/cli.h"
#include "base/io.h"
#include "record/schema.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool
is_saved_state(const char *path)
{
	struct stat info;
	char bytes[64];
	int fd = !strcmp(path, "-")                            ? dup(STDIN_FILENO)
		 : !stat(path, &info) && S_ISREG(info.st_mode) ? open(path, O_RDONLY | O_CLOEXEC)
							       : -1;

	if (fd < 0)
		return false;

	ssize_t n = pread(fd, bytes, sizeof(bytes), 0);
	struct str head = {bytes, (size_t)MAX(n, 0)};

	close(fd);
	str_drop_prefix(&head, "\xef\xbb\xbf");
	return str_starts(head, "#") || kind_named(str_take(&head, '\t')) != KIND_UNKNOWN;
}

/* Appends operands, after a "--" if one could be taken for an option. */
static void
add_operands(struct arena *a, struct command *c, struct words paths)
{
	bool dashed = false;

	EACH (path, paths)
		dashed |= (*path)[0] == '-' && (*path)[1];
	if (dashed)
		PUSH(a, c->words, "--");
	EACH (path, paths)
		PUSH(a, c->words, *path);
}

struct pipeline *
states_of(struct recipe *r, struct words paths)
{
	struct arena *a = &r->arena;
	struct pipeline *p = NEW(a, struct pipeline);
	size_t saved = 0;

	EACH (path, paths)
		saved += is_saved_state(*path);
	if (saved && saved < paths.n)
		cli_refuse("these are both logs and saved states; give one kind at a time");
	if (saved && r->evparse.n)
		cli_refuse("%s is a saved state, and %s needs the log", paths.at[0],
			   r->evparse.at[0]);
	if (saved) {
		add_operands(a, PIPE_TO(a, p, r->stagestat, "stagestat"), paths);
		return p;
	}
	add_operands(a, PIPE_TO(a, p, r->evparse, "evparse"), paths);
	PIPE_TO(a, p, r->accumnorm, "accumnorm");
	PIPE_TO(a, p, r->stagestat, "stagestat");
	return p;
}

int
run_or_explain(const struct recipe *r, const struct pipeline *p)
{
	if (!r->explain)
		return pipeline_run(p);
	pipeline_explain(p);
	return EXIT_DONE;
}

int
run_summary(struct recipe *r, struct words paths)
{
	struct pipeline *p = states_of(r, paths);

	PIPE_TO(&r->arena, p, (struct words){0}, "rollup", "--by", "all");
	PIPE_TO(&r->arena, p, r->statview, "statview");
	return run_or_explain(r, p);
}

int
run_diff(struct recipe *r, struct words paths)
{
	struct pipeline p = {0};

	if (paths.n != 2)
		cli_refuse("diff takes two logs or saved states, before and after");
	EACH (word, r->accumnorm) /* the gate knows a metric by its catalog, too */
		PUSH(&r->arena, r->statdiff, *word);

	struct command *statdiff = PIPE_TO(&r->arena, &p, r->statdiff, "statdiff");
	for (size_t i = 0; i < paths.n; i++) {
		statdiff->inputs[i] = states_of(r, (struct words){paths.at + i, 1, 1});
		statdiff->inputs[i]->may_be_damaged = r->allow_partial;
	}
	PIPE_TO(&r->arena, &p, r->statview, "statview");
	return run_or_explain(r, &p);
}
