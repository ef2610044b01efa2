/*
 * batch.c - evstat report: many logs side by side.
 *
 * First each log becomes a state, in a hidden folder of DIR. The states are then dealt out by
 * application, since an archive may hold several, and each application gets its files.
 */
#include "base/cli.h"
#include "base/io.h"
#include "base/map.h"
#include "csvfmt/outdir.h"
#include "evstat/recipes.h"
#include "input/logfiles.h"
#include "record/reader.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* One application's records from one log. */
struct share {
	struct str app;
	const char *source, *state;
	int64_t lines; /* of the log, as its end records count them */
	struct out pending;
	const struct share *better; /* another log has more of the same application */
};

struct batch {
	struct recipe *recipe;
	struct arena *arena;
	const char *work;
	VEC(struct words) logs;
	VEC(struct share *) shares;
	struct out summaries;
	int status;
	bool cannot_write;
};

static const struct words no_words;

static const char *
work_file(struct batch *b, const char *what, size_t number)
{
	return arena_printf(b->arena, "%s/%s-%zu", b->work, what, number).p;
}

/* A line of applications.csv for a log that gave no report. */
static void
note_failure(struct batch *b, struct str app, const char *status, const char *problem,
	     const char *source)
{
	out_begin(&b->summaries, KIND_SUMMARY, app);
	out_blank(&b->summaries, SUMMARY_status - SUMMARY_appId);
	out_word(&b->summaries, status);
	out_raw(&b->summaries, str_of(problem));
	out_blank(&b->summaries, SUMMARY_source - SUMMARY_covers);
	out_raw(&b->summaries, str_of(source));
	out_blank(&b->summaries, SUMMARY_FIELDS - SUMMARY_source - 1);
	out_end(&b->summaries);
	b->status = graver_status(b->status, EXIT_FAULT);
}

static void
find_logs(struct batch *b, struct words paths)
{
	struct logfiles found = {0};

	EACH (path, paths) {
		size_t before = found.files.n;

		if (!strcmp(*path, "-"))
			logfiles_add(&found, S("-"), S("-"), 0, before);
		else
			logfiles_find(&found, *path);
		if (found.files.n == before)
			note_failure(b, S(""), "unreadable", "no log was found there", *path);
	}
	logfiles_arrange(&found);
	EACH (f, found.files) {
		if (f->leader || !b->logs.n)
			PUSH(b->arena, b->logs, no_words);
		PUSH(b->arena, b->logs.at[b->logs.n - 1], arena_str(b->arena, f->path).p);
	}
	logfiles_free(&found);
	if (!b->logs.n && !diag_status())
		fault("these are only side files, such as .crc and appstatus; name the logs or their directory");
}

/* Runs job(0) to job(count - 1), each in a process of its own. Wrong usage stops them all. */
static void
run_side_by_side(struct batch *b, size_t count, int (*job)(struct batch *, size_t))
{
	int running = 0, how;

	for (size_t next = 0; running || (next < count && b->status != EXIT_USAGE);) {
		if (running < b->recipe->jobs && next < count && b->status != EXIT_USAGE) {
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
			running--;
			b->status = graver_status(b->status,
						  WIFEXITED(how) ? WEXITSTATUS(how) : EXIT_FAULT);
		}
	}
}

static int
make_state(struct batch *b, size_t log)
{
	struct pipeline *p = states_of(b->recipe, b->logs.at[log]);

	p->output = b->recipe->explain ? "state.tsv" : work_file(b, "log", log);
	return run_or_explain(b->recipe, p);
}

static void
append(struct batch *b, const char *path, struct out *pending)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);

	if (fd < 0 || !write_all(fd, buf_str(&pending->text)) || close(fd)) {
		fault("%s: cannot write: %s", path, strerror(errno));
		b->status = EXIT_FAULT;
		b->cannot_write = true;
	}
	pending->text.n = 0;
}

static struct share *
share_of(struct batch *b, struct map *shares, struct str app, const char *source)
{
	void **slot = map_at(b->arena, shares, app);

	if (!*slot) {
		struct share *s = *slot = NEW(b->arena, struct share);

		*s = (struct share){arena_str(b->arena, app), source,
				    work_file(b, "state", b->shares.n), .pending.in_memory = true};
		PUSH(b->arena, b->shares, s);
	}
	return *slot;
}

static void
deal_out(struct batch *b, size_t log)
{
	const char *source = b->logs.at[log].at[0];
	char *paths[] = {(char *)work_file(b, "log", log), NULL};
	size_t first = b->shares.n;
	struct map shares = {0};
	struct share *s = NULL;
	struct reader in;
	struct record rec;

	reader_open(&in, paths, "", NULL);
	while (reader_next(&in, &rec)) {
		/* A fault has no application, and is taken to be the last one's. */
		if (rec.kind != KIND_FAULT && (!s || !str_eq(s->app, rec_text(&rec, FIELD_app))))
			s = share_of(b, &shares, rec_text(&rec, FIELD_app), source);
		if (!s)
			continue;
		out_copy(&s->pending, &rec);
		s->lines +=
			rec.kind == KIND_END ? MIN(MAX(rec_int(&rec, END_lines), 0), INT32_MAX) : 0;
		if (s->pending.text.n >= OUT_FLUSH_BYTES)
			append(b, s->state, &s->pending);
	}
	reader_close(&in);
	unlink(paths[0]);
	for (size_t i = first; i < b->shares.n; i++) {
		append(b, b->shares.at[i]->state, &b->shares.at[i]->pending);
		out_free(&b->shares.at[i]->pending);
	}
	if (b->shares.n == first)
		note_failure(b, S(""), "unreadable", "it is not an event log, or could not be read",
			     source);
}

/* A stray copy of a log must not cost the log its report, so the fullest one is kept. */
static void
choose_among_copies(struct batch *b)
{
	struct map best = {0};

	EACH (s, b->shares) {
		void **slot = map_at(b->arena, &best, (*s)->app);

		if (!*slot || (*s)->lines > ((struct share *)*slot)->lines)
			*slot = *s;
	}
	EACH (s, b->shares)
		if (map_get(&best, (*s)->app) != *s)
			(*s)->better = map_get(&best, (*s)->app);
}

static int
render(struct recipe *r, const char *state, const char *rows, const char *page)
{
	struct pipeline rollup = {.output = rows}, view = {.output = page}, tables = {0};
	int status;

	PIPE_TO(&r->arena, &rollup, no_words, "rollup", "--by", "all", state);
	PIPE_TO(&r->arena, &view, no_words, "statview", "--html", rows);
	PIPE_TO(&r->arena, &tables, no_words, "csvfmt", "--outdir", r->dir, rows);
	if ((status = run_or_explain(r, &rollup)) || (status = run_or_explain(r, &view)))
		return status;
	return run_or_explain(r, &tables);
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

/* Its summary is saved last, and so stands for success. */
static int
make_report(struct batch *b, size_t number)
{
	const struct share *s = b->shares.at[number];
	const char *folder = outdir_path(b->arena, b->recipe->dir, s->app).p,
		   *page = work_file(b, "page", number);
	char *rows[] = {(char *)work_file(b, "rows", number), NULL};
	struct out summary = {.in_memory = true};
	struct reader in;
	struct record rec;

	if (s->better)
		return EXIT_DONE;
	if (render(b->recipe, s->state, rows[0], page) || !move(b, page, folder, "report.html") ||
	    !move(b, s->state, folder, "state.tsv"))
		return EXIT_FAULT;
	reader_open(&in, rows, "", NULL);
	while (!summary.text.n && reader_next(&in, &rec))
		if (rec.kind == KIND_SUMMARY)
			out_copy(&summary, &rec);
	reader_close(&in);
	unlink(rows[0]);
	append(b, work_file(b, "summary", number), &summary);
	out_free(&summary);
	return b->cannot_write ? EXIT_FAULT : EXIT_DONE;
}

static void
list_applications(struct batch *b)
{
	struct pipeline p = {.output = work_file(b, "applications", 0)};
	const char *all = work_file(b, "summaries", 0);

	for (size_t i = 0; i < b->shares.n; i++) {
		const struct share *s = b->shares.at[i];
		struct buf summary = {0};

		if (s->better) {
			const char *problem =
				arena_printf(
					b->arena,
					"the same application is in %s, which is reported instead",
					s->better->source)
					.p;

			warning("%s: %s", s->source, problem);
			note_failure(b, s->app, "duplicate", problem, s->source);
		} else if (read_file(work_file(b, "summary", i), &summary, MOST_RECORD_BYTES) &&
			   str_ends(buf_str(&summary), "\n")) {
			buf_add(&b->summaries.text, buf_str(&summary));
		} else {
			warning("%s: no report was written for %.*s", s->source, FMT(s->app));
			note_failure(b, s->app, "failed", "its report could not be made",
				     s->source);
		}
		buf_free(&summary);
	}
	append(b, all, &b->summaries);
	PIPE_TO(b->arena, &p, no_words, "csvfmt", "--kind", "summary", all);
	if (b->cannot_write || pipeline_run(&p) ||
	    !move(b, p.output, b->recipe->dir, "applications.csv"))
		b->status = EXIT_FAULT;
}

static int
remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
	(void)info;
	(void)type;
	(void)walk;
	remove(path);
	return 0;
}

static void
run_batch(struct batch *b)
{
	const char *dir = b->recipe->dir;

	if (!make_folders(dir) ||
	    !(b->work = mkdtemp((char *)arena_printf(b->arena, "%s%s/.evstat-XXXXXX",
						     dir[0] == '-' ? "./" : "", dir)
					.p)))
		die(EXIT_FAULT, "%s: cannot write in this folder: %s", dir, strerror(errno));
	run_side_by_side(b, b->logs.n, make_state);
	for (size_t log = 0; log < b->logs.n && b->status != EXIT_USAGE; log++)
		deal_out(b, log);
	if (b->status != EXIT_USAGE && !b->cannot_write) {
		choose_among_copies(b);
		run_side_by_side(b, b->shares.n, make_report);
		list_applications(b);
	}
	nftw(b->work, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int
run_report(struct recipe *r, struct words paths)
{
	struct batch b = {.recipe = r, .arena = &r->arena, .summaries.in_memory = true};

	if (!r->dir || !*r->dir)
		cli_refuse("report needs -o DIR");
	find_logs(&b, paths);
	for (size_t log = 0; r->explain && log < b.logs.n; log++) {
		make_state(&b, log);
		render(r, "state.tsv", "rows.tsv", "report.html");
	}
	if (!r->explain && (b.logs.n || b.summaries.text.n))
		run_batch(&b);
	out_free(&b.summaries);
	return graver_status(b.status, diag_status());
}
