#include "evstat/commands.h"
#include "base/cli.h"
#include "base/io.h"
#include "evstat/folders.h"
#include "evstat/parts.h"
#include "input/address.h"
#include "input/logfiles.h"
#include "stat/fixed.h"
#include <limits.h>
#include <unistd.h>

static int
run_or_explain(const struct recipe *r, const struct pipeline *p)
{
	if (!r->explain)
		return pipelines_run(p, 1, NULL);
	pipeline_explain(p);
	return EXIT_DONE;
}

/* The folder of one application's report stands for the state that is saved in it. */
static void
open_reports(struct arena *a, struct words paths)
{
	EACH (path, paths) {
		struct str folder = {*path, strlen(*path)};

		str_drop_suffix(&folder, "/");

		struct str state = arena_printf(a, "%.*s/" STATE_FILE, FMT(folder));
		struct str page = arena_printf(a, "%.*s/" PAGE_FILE, FMT(folder));
		if (folder.n && !access(page.p, F_OK) && is_saved_state(state.p))
			*path = state.p;
	}
}

/* With -j, the states of the parts of a single log; or else none. */
static struct words
states_in_parts(struct recipe *r, struct words paths)
{
	struct logfiles found = {.quiet = true};
	struct words files = {0};
	uint64_t bytes = 0;

	EACH (path, paths)
		if (is_address(*path))
			return files;
	for (size_t i = 0; i < paths.n && r->jobs > 1 && !r->explain; i++)
		logfiles_find(&found, paths.at[i]);
	logfiles_arrange(&found);
	EACH (f, found.files) {
		PUSH(&r->arena, files, arena_str(&r->arena, f->path).p);
		bytes += f->bytes;
	}

	bool apart = found.logs == 1 && !found.unlisted.n &&
		     is_read_in_parts(r, files, bytes, (size_t)r->jobs);

	logfiles_free(&found);
	return apart ? read_in_parts(r, files, bytes, (size_t)r->jobs) : (struct words){0};
}

static struct pipeline *
rollup_of(struct recipe *r, struct words paths, struct words options, const char *by)
{
	open_reports(&r->arena, paths);

	struct words parts = states_in_parts(r, paths);
	struct pipeline *p = parts.n ? NEW(&r->arena, struct pipeline) : states_of(r, paths, false);

	add_operands(&r->arena, PIPE_TO(&r->arena, p, options, "rollup", "--by", by), parts);
	return p;
}

/* statdiff takes one file for each side. */
static struct pipeline *
side_of(struct recipe *r, struct words paths)
{
	struct words parts = states_in_parts(r, paths);
	struct pipeline *p = NEW(&r->arena, struct pipeline);

	p->input = parts.n ? file_in_memory(&r->arena, S(""), &(int){0}) : NULL;
	return join_states(parts, p->input) ? p : states_of(r, paths, false);
}

int
run_summary(struct recipe *r, struct words paths)
{
	struct pipeline *p = rollup_of(r, paths, r->catalogs,
				       r->conf || r->records  ? "finding"
				       : r->html || r->folded ? "all"
							      : "overview");

	PIPE_TO(&r->arena, p, r->statview, "statview");
	return run_or_explain(r, p);
}

/* One of rollup's topics: its records, or their view. */
static int
run_topic(struct recipe *r, struct words paths, const char *topic)
{
	EACH (word, r->catalogs)
		PUSH(&r->arena, r->rollup, *word);

	struct pipeline *p = rollup_of(r, paths, r->rollup, topic);
	if (!r->records)
		PIPE_TO(&r->arena, p, r->statview, "statview");
	return run_or_explain(r, p);
}

int
run_plan(struct recipe *r, struct words paths)
{
	if (!r->rollup.n) {
		PUSH(&r->arena, r->rollup, "--sql");
		PUSH(&r->arena, r->rollup, "costliest");
	}
	return run_topic(r, paths, "plan");
}

int
run_stage(struct recipe *r, struct words paths)
{
	bool numbered = paths.n && parse_int(str_of(paths.at[0]), &(int64_t){0});

	if (paths.n == numbered)
		cli_refuse("stage takes a stage's id and a log, as in: evstat stage 4 LOG");
	PUSH(&r->arena, r->rollup, "--stage");
	PUSH(&r->arena, r->rollup, numbered ? paths.at[0] : "costliest");
	return run_topic(r, (struct words){paths.at + numbered, paths.n - numbered}, "detail");
}

int
run_whatif(struct recipe *r, struct words paths)
{
	return run_topic(r, paths, "forecast");
}

int
run_cost(struct recipe *r, struct words paths)
{
	return run_topic(r, paths, "cost");
}

/* A folder of reports stands for all the states in it. */
static struct words
open_folders(struct arena *a, struct words paths)
{
	struct words opened = {0};

	open_reports(a, paths);
	EACH (path, paths) {
		struct folders reports = {0};
		size_t before = opened.n;

		if (!access(arena_printf(a, "%s/" LIST_FILE, *path).p, F_OK))
			folders_list(&reports, a, *path);
		EACH (f, reports.all)
			if ((*f)->state)
				PUSH(a, opened, (*f)->state);
		if (opened.n == before)
			PUSH(a, opened, *path);
	}
	return opened;
}

/* Two tools need each side's states, so they are made once and held. Returns the status of that. */
static int
hold_states(struct recipe *r, struct pipeline **sides)
{
	struct pipeline making[2];
	size_t count = 0;

	for (size_t i = 0; i < COUNT(making); i++) {
		if (!sides[i]->commands.n)
			continue;
		making[count] = *sides[i];
		making[count].output = file_in_memory(&r->arena, S(""), &(int){0});
		*sides[i] = (struct pipeline){.input = making[count++].output};
	}
	return pipelines_run(making, count, NULL);
}

static struct pipeline *
costs_of(struct recipe *r, struct pipeline *states)
{
	struct pipeline *p = NEW(&r->arena, struct pipeline);

	PIPE_TO(&r->arena, p, r->catalogs, "rollup", "--by",
		r->html ? "cost,finding,plan" : "cost,finding")
		->inputs[0] = states;
	p->dispensable = true;
	return p;
}

int
run_diff(struct recipe *r, struct words paths)
{
	struct pipeline p = {0};
	size_t first_count = r->versus ? 0 : 1, skipped = r->versus != NULL;

	while (r->versus && first_count < paths.n && paths.at[first_count] != r->versus)
		first_count++;
	if (r->versus ? !first_count || first_count + 1 >= paths.n : paths.n != 2)
		cli_refuse(
			"diff takes two logs or saved states, before and after; or several on each side of --vs");
	EACH (word, r->catalogs) /* the gate knows a metric by its catalog, too */
		PUSH(&r->arena, r->statdiff, *word);
	if (r->versus)
		PUSH(&r->arena, r->statdiff, "--sets");

	struct command *statdiff = PIPE_TO(&r->arena, &p, r->statdiff, "statdiff");
	struct words sides[] = {
		{paths.at, first_count},
		{paths.at + first_count + skipped, paths.n - first_count - skipped}};
	for (size_t i = 0; i < COUNT(sides); i++) {
		statdiff->inputs[i] = side_of(r, open_folders(&r->arena, sides[i]));
		statdiff->inputs[i]->may_be_damaged = r->allow_partial;
		statdiff->inputs[COUNT(sides) + i] = costs_of(r, statdiff->inputs[i]);
	}

	int status = r->explain ? EXIT_DONE : hold_states(r, statdiff->inputs);
	if (!r->records)
		PIPE_TO(&r->arena, &p, r->statview, "statview");
	return graver_status(status, run_or_explain(r, &p));
}

/* Adds a folder's summaries, or the states of those reports that are too old to have one, or are to
 * be judged by a catalog. */
static void
gather_reports(struct recipe *r, const char *dir, struct map *taken, struct words *summaries,
	       struct words *states)
{
	struct folders reports = {0};
	struct buf all = {0};

	folders_list(&reports, &r->arena, dir);
	if (!reports.all.n)
		die(EXIT_FAULT,
		    "%s: this folder holds no reports; make them with evstat report -o %s LOGS",
		    dir, dir);
	EACH (f, reports.all) {
		void **first = map_at(&r->arena, taken, (*f)->app);

		if (*first) {
			warning("%s: left out, since %s is a report of the same application",
				(*f)->path, ((struct folder *)*first)->path);
			continue;
		}
		*first = *f;
		if (!(*f)->summary.n || (r->catalogs.n && (*f)->state))
			PUSH(&r->arena, *states, (*f)->state);
		else if (r->explain)
			PUSH(&r->arena, *summaries,
			     arena_printf(&r->arena, "%s/" SUMMARY_FILE, (*f)->path).p);
		else /* their names could be too many for a command */
			buf_add(&all, (*f)->summary);
	}
	if (all.n)
		PUSH(&r->arena, *summaries, file_in_memory(&r->arena, buf_str(&all), &(int){0}));
	buf_free(&all);
}

/* rollup holds all that it is given, so it gets the states a few at a time. Adds one file of the
 * results. */
static int
judge_states(struct recipe *r, struct words states, struct words *summaries)
{
	enum { AT_A_TIME = 50, MOST_AT_ONCE = 16 };
	size_t at_once = MIN(MAX((size_t)r->jobs, 2), MOST_AT_ONCE);
	const char *files[MOST_AT_ONCE];
	struct buf all = {0};
	int status = EXIT_DONE;

	for (size_t i = 0; i < at_once; i++)
		files[i] = file_in_memory(&r->arena, S(""), &(int){0});
	for (size_t done = 0; done < states.n;) {
		struct pipeline some[MOST_AT_ONCE] = {0};
		size_t count = 0;

		for (; count < at_once && done < states.n; count++, done += AT_A_TIME) {
			add_operands(
				&r->arena,
				PIPE_TO(&r->arena, &some[count], r->catalogs, "rollup", "--by",
					"cost,finding"),
				(struct words){states.at + done, MIN(states.n - done, AT_A_TIME)});
			some[count].output = files[count];
		}
		status = graver_status(status, pipelines_run(some, count, NULL));
		for (size_t i = 0; i < count; i++)
			status = read_file(files[i], &all, SIZE_MAX) ? status : EXIT_FAULT;
	}
	PUSH(&r->arena, *summaries, file_in_memory(&r->arena, buf_str(&all), &(int){0}));
	buf_free(&all);
	return status;
}

/* A page may be saved anywhere, so its links to the reports start from the root. */
static const char *
absolute(struct arena *a, const char *dir)
{
	char path[PATH_MAX];

	return realpath(dir, path) ? arena_str(a, str_of(path)).p : dir;
}

int
run_trend(struct recipe *r, struct words dirs)
{
	struct words summaries = {0}, states = {0};
	struct pipeline p = {0}, older = {0};
	struct map taken = {0};

	if (!dirs.n)
		cli_refuse("trend needs the folder that evstat report wrote");
	EACH (dir, dirs)
		gather_reports(r, *dir, &taken, &summaries, &states);

	int status = states.n && !r->explain ? judge_states(r, states, &summaries) : EXIT_DONE;
	if (status)
		return status;

	struct command *stattrend = PIPE_TO(&r->arena, &p, r->stattrend, "stattrend");
	add_operands(&r->arena, stattrend, summaries);
	if (states.n && r->explain) {
		add_operands(
			&r->arena,
			PIPE_TO(&r->arena, &older, r->catalogs, "rollup", "--by", "cost,finding"),
			states);
		stattrend->inputs[0] = &older;
	}
	EACH (dir, dirs) {
		PUSH(&r->arena, r->statview, "--reports");
		PUSH(&r->arena, r->statview, r->html ? absolute(&r->arena, *dir) : *dir);
	}
	if (!r->records)
		PIPE_TO(&r->arena, &p, r->statview, "statview");
	return run_or_explain(r, &p);
}

int
run_trace(struct recipe *r, struct words paths)
{
	struct pipeline p = {0};

	open_reports(&r->arena, paths);
	EACH (path, paths)
		if (is_saved_state(*path))
			cli_refuse(
				"%s is a saved state, which has no single tasks; trace needs the log",
				*path);
	add_operands(&r->arena, PIPE_TO(&r->arena, &p, r->evparse, "evparse"), paths);
	PIPE_TO(&r->arena, &p, (struct words){0}, "evtrace");
	return run_or_explain(r, &p);
}
