#include "evstat/batch.h"
#include "base/cli.h"
#include "base/io.h"
#include "csvfmt/outdir.h"
#include "evstat/shares.h"
#include "evstat/workspace.h"
#include "input/logfiles.h"
#include "record/reader.h"
#include "record/secrets.h"
#include "record/summary.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct log {
	struct words files;
	bool found; /* in a folder */
};

struct batch {
	struct recipe *recipe;
	struct arena *arena;
	const char *work;
	VEC(struct log) logs;
	struct shares shares;
	struct out summaries;
	int status;
	bool out_of_room;
};

static const struct words no_words;

static const char *
work_file(struct batch *b, const char *what, size_t number)
{
	return arena_printf(b->arena, "%s/%s-%zu", b->work, what, number).p;
}

static const char *
source_of(const struct batch *b, const struct share *s)
{
	return b->logs.at[s->log].files.at[0];
}

/* A line of applications.csv for a log that gave no report. */
static void
note_failure(struct batch *b, struct str app, const char *status, const char *problem,
	     const char *source)
{
	out_no_summary(&b->summaries, app, status, masked_field(b->arena, str_of(problem)),
		       masked_field(b->arena, str_of(source)));
	b->status = graver_status(b->status, EXIT_FAULT);
}

static void
find_logs(struct batch *b, struct words paths)
{
	struct logfiles found = {0};

	logfiles_avoid(&found, b->recipe->dir);
	EACH (path, paths) {
		if (!strcmp(*path, "-"))
			logfiles_add(&found, S("-"), S("-"), 0, found.files.n, false);
		else
			logfiles_find(&found, *path);
	}
	EACH (u, found.unlisted)
		note_failure(b, S(""), "unreadable", u->problem.p, u->path.p);
	logfiles_arrange(&found);
	EACH (f, found.files) {
		if (f->leader || !b->logs.n)
			PUSH(b->arena, b->logs, (struct log){.found = f->found});
		PUSH(b->arena, b->logs.at[b->logs.n - 1].files, arena_str(b->arena, f->path).p);
	}
	logfiles_free(&found);
	if (!b->logs.n && !diag_status())
		fault("these are only side files, such as .crc and appstatus; name the logs or their directory");
}

static bool
must_stop(const struct batch *b)
{
	return b->status == EXIT_USAGE || b->out_of_room;
}

/* Runs job(0) to job(count - 1), each in a process of its own. */
static void
run_side_by_side(struct batch *b, size_t count, int (*job)(struct batch *, size_t))
{
	int running = 0, how;

	for (size_t next = 0; running || (next < count && !must_stop(b));) {
		if (running < b->recipe->jobs && next < count && !must_stop(b)) {
			pid_t pid = fork();

			if (pid < 0)
				die(EXIT_FAULT, "cannot start a process: %s; try a smaller -j",
				    strerror(errno));
			if (!pid) {
				prctl(PR_SET_PDEATHSIG, SIGKILL);
				_exit(job(b, next));
			}
			next++;
			running++;
		} else if (wait(&how) > 0) {
			int status = WIFEXITED(how) ? WEXITSTATUS(how) : EXIT_FAULT;

			running--;
			b->status = graver_status(b->status, status);
			b->out_of_room |= status && !workspace_has_room(b->work);
		} else if (errno != EINTR) {
			die(EXIT_FAULT, "cannot wait for a process: %s", strerror(errno));
		}
	}
}

static int
make_state(struct batch *b, size_t log)
{
	struct pipeline *p = states_of(b->recipe, b->logs.at[log].files, b->logs.at[log].found);

	p->output = work_file(b, "log", log);
	return pipeline_run(p);
}

/* A state that lies in a folder of logs is most likely a report of ours, of one of them. */
static bool
is_found_state(const struct batch *b, const struct share *s)
{
	return b->logs.at[s->log].found && is_saved_state(source_of(b, s));
}

/* A stray copy of a log must not cost the log its report, so the best one is kept. */
static void
choose_among_copies(struct batch *b)
{
	struct map best = {0};

	EACH (s, b->shares.all) {
		void **slot = map_at(b->arena, &best, (*s)->app);

		if (!*slot || share_is_better(*s, *slot) ||
		    (!share_is_better(*slot, *s) && is_found_state(b, *slot) &&
		     !is_found_state(b, *s)))
			*slot = *s;
	}
	EACH (s, b->shares.all)
		if (map_get(&best, (*s)->app) != *s)
			(*s)->better = map_get(&best, (*s)->app);
}

static void
make_shares(struct batch *b)
{
	b->shares = (struct shares){.arena = b->arena, .folder = b->work};
	run_side_by_side(b, b->logs.n, make_state);
	for (size_t log = 0; log < b->logs.n && !must_stop(b); log++) {
		bool accounted;

		b->out_of_room =
			!shares_deal(&b->shares, work_file(b, "log", log), log, &accounted);
		if (!accounted && !b->logs.at[log].found)
			note_failure(b, S(""), "unreadable",
				     "it is not an event log, or could not be read",
				     b->logs.at[log].files.at[0]);
	}
	buf_add(&b->summaries.text, buf_str(&b->shares.unread.text));
	note_strays(b->shares.strays, b->shares.first_stray, b->shares.all.n);
	choose_among_copies(b);
}

static bool
move(struct batch *b, const char *from, const char *folder, const char *name)
{
	const char *to = arena_printf(b->arena, "%s/%s", folder, name).p;

	if (!rename(from, to))
		return true;
	fault("%s: cannot write: %s", to, strerror(errno));
	return false;
}

static bool
save(const char *path, const struct out *records)
{
	bool saved = append_file(path, buf_str(&records->text));

	if (!saved)
		fault("%s: cannot write: %s", path, strerror(errno));
	return saved;
}

/* Its summary is saved last, and so stands for success. */
static int
make_report(struct batch *b, size_t number)
{
	const struct share *s = b->shares.all.at[number];
	const char *folder = outdir_path(b->arena, b->recipe->dir, s->app).p;
	char *rows[] = {(char *)work_file(b, "rows", number), NULL};
	struct pipeline rollup = {.output = rows[0]},
			view = {.output = work_file(b, "page", number)}, tables = {0};
	struct out summary = {.in_memory = true};
	struct reader in;
	struct record rec;

	if (s->better)
		return EXIT_DONE;
	PIPE_TO(b->arena, &rollup, b->recipe->accumnorm, "rollup", "--by", "all", s->path);
	PIPE_TO(b->arena, &view, no_words, "statview", "--html", rows[0]);
	PIPE_TO(b->arena, &tables, no_words, "csvfmt", "--outdir", b->recipe->dir, rows[0]);
	if (pipeline_run(&rollup) || pipeline_run(&view) || pipeline_run(&tables) ||
	    !move(b, view.output, folder, "report.html") || !move(b, s->path, folder, "state.tsv"))
		return EXIT_FAULT;
	reader_open(&in, rows, "", NULL);
	while (!summary.text.n && reader_next(&in, &rec))
		if (rec.kind == KIND_SUMMARY)
			out_copy(&summary, &rec);
	reader_close(&in);
	unlink(rows[0]);
	return save(work_file(b, "summary", number), &summary) ? EXIT_DONE : EXIT_FAULT;
}

static void
list_share(struct batch *b, size_t number)
{
	const struct share *s = b->shares.all.at[number];
	struct buf summary = {0};

	if (s->better && is_found_state(b, s) && !is_found_state(b, s->better))
		return;
	if (s->better) {
		const char *problem =
			arena_printf(b->arena,
				     "the same application is in %s, which is reported instead",
				     source_of(b, s->better))
				.p;

		warning("%s: %s", source_of(b, s), problem);
		note_failure(b, s->app, "duplicate", problem, source_of(b, s));
	} else if (read_file(work_file(b, "summary", number), &summary, MOST_RECORD_BYTES) &&
		   str_ends(buf_str(&summary), "\n")) {
		buf_add(&b->summaries.text, buf_str(&summary));
	} else {
		warning("%s: no report was written for %.*s", source_of(b, s), FMT(s->app));
		note_failure(b, s->app, "failed", "its report could not be made", source_of(b, s));
	}
	buf_free(&summary);
}

static void
list_applications(struct batch *b)
{
	struct pipeline p = {.output = work_file(b, "applications", 0)};
	const char *all = work_file(b, "summaries", 0);

	for (size_t i = 0; i < b->shares.all.n; i++)
		list_share(b, i);
	PIPE_TO(b->arena, &p, no_words, "csvfmt", "--kind", "summary", all);
	if (b->summaries.text.n && (!save(all, &b->summaries) || pipeline_run(&p) ||
				    !move(b, p.output, b->recipe->dir, "applications.csv")))
		b->status = EXIT_FAULT;
}

static int
write_reports(void *context, const char *folder)
{
	struct batch *b = context;

	b->work = folder;
	make_shares(b);
	run_side_by_side(b, b->shares.all.n, make_report);
	if (!must_stop(b))
		list_applications(b);
	if (b->out_of_room)
		fault("%s is full, so the other reports are not written", b->recipe->dir);
	return graver_status(b->status, diag_status());
}

/* Adds the step that takes one application's records from among others, under its own name. */
static void
pick_out(struct batch *b, struct pipeline *p, const struct share *s)
{
	/* awk undoes one level of escapes in these. */
	PIPE_TO(b->arena, p, no_words, "awk", "-F\\t", "-v", "OFS=\\t", "-v",
		arena_printf(b->arena, "from=%s", arena_escaped(b->arena, s->logged_as).p).p, "-v",
		arena_printf(b->arena, "to=%s", arena_escaped(b->arena, s->app).p).p,
		"$2 == from { $2 = to; print }");
}

/* Prints what makes one application's files, and returns the name of its state. */
static const char *
explain_share(struct batch *b, const struct share *s)
{
	const char *dir = b->recipe->dir,
		   *folder =
			   outdir_path(b->arena,
				       dir[0] == '-' ? arena_printf(b->arena, "./%s", dir).p : dir,
				       s->app)
				   .p;
	struct pipeline *state =
		states_of(b->recipe, b->logs.at[s->log].files, b->logs.at[s->log].found);
	struct pipeline make = {0}, tables = {0},
			page = {.output = arena_printf(b->arena, "%s/report.html", folder).p};

	state->output = arena_printf(b->arena, "%s/state.tsv", folder).p;
	if (!s->alone)
		pick_out(b, state, s);
	PIPE_TO(b->arena, &make, no_words, "mkdir", "-p", folder);
	PIPE_TO(b->arena, &tables, no_words, "rollup", "--by", "all", state->output);
	PIPE_TO(b->arena, &tables, no_words, "csvfmt", "--outdir", dir);
	PIPE_TO(b->arena, &page, b->recipe->accumnorm, "rollup", "--by", "all", state->output);
	PIPE_TO(b->arena, &page, no_words, "statview", "--html");
	pipeline_explain(&make);
	pipeline_explain(state);
	pipeline_explain(&tables);
	pipeline_explain(&page);
	return state->output;
}

/* A report's folder is named by its application, so the logs have to be read even for this. */
static int
explain_reports(void *context, const char *folder)
{
	struct batch *b = context;
	struct buf line = {0};

	b->work = folder;
	make_shares(b);
	buf_add(&line, S("for state in"));
	EACH (s, b->shares.all) {
		if (!(*s)->better && !must_stop(b)) {
			buf_char(&line, ' ');
			put_quoted(&line, explain_share(b, *s));
		}
	}
	buf_add(&line, S("; do rollup --by app \"$state\"; done | csvfmt --kind summary > "));
	put_quoted(&line, arena_printf(b->arena, "%s/applications.csv", b->recipe->dir).p);
	buf_char(&line, '\n');
	if (b->shares.all.n && !must_stop(b))
		write_stdout(buf_str(&line));
	buf_free(&line);
	return graver_status(b->status, diag_status());
}

int
run_report(struct recipe *r, struct words paths)
{
	struct batch b = {.recipe = r, .arena = &r->arena, .summaries.in_memory = true};
	const char *scratch = getenv("TMPDIR");
	int status = EXIT_DONE;

	if (!r->dir || !*r->dir)
		cli_refuse("report needs -o DIR");
	find_logs(&b, paths);
	if (r->explain)
		status = in_workspace(scratch && *scratch ? scratch : "/tmp", explain_reports, &b);
	else if (b.logs.n || b.summaries.text.n)
		status = in_workspace(r->dir, write_reports, &b);
	out_free(&b.summaries);
	return graver_status(status, diag_status());
}
