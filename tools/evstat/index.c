/* index.c - applications.csv and index.html, from each application's summary. */
#include "base/io.h"
#include "evstat/batch.h"
#include "mask/secrets.h"
#include "report/outdir.h"
#include "report/summary.h"
#include <errno.h>
#include <unistd.h>

/* The records of one line. */
struct entry {
	struct str source, records;
	size_t place;
};

struct entries {
	struct entry *at;
	size_t n, cap;
};

void
note_failure(struct batch *b, const char *problem, const char *source)
{
	out_no_summary(&b->failures, S(""), "unreadable", masked_field(b->arena, str_of(problem)),
		       masked_field(b->arena, str_of(source)));
	b->status = graver_status(b->status, EXIT_FAULT);
}

static void
add_unreported(struct batch *b, struct entries *all, const struct share *s, const char *status,
	       const char *problem)
{
	struct str source = masked_field(b->arena, str_of(s->from.source));
	struct out o = {.in_memory = true, .no_headers = true};

	out_no_summary(&o, s->app, status, masked_field(b->arena, str_of(problem)), source);
	PUSH(b->arena, *all,
	     ((struct entry){source, arena_str(b->arena, buf_str(&o.text)), all->n}));
	out_free(&o);
	b->status = graver_status(b->status, EXIT_FAULT);
}

static void
add_copy(struct batch *b, struct entries *all, const struct share *s, const struct share *best)
{
	if (!s->from.source || (share_is_found_state(s) && !share_is_found_state(best)))
		return;
	if (!best->from.source) {
		warning("%s: this is less than the whole log of %.*s, whose earlier report is kept",
			s->from.source, FMT(s->app));
		return;
	}

	const char *problem =
		arena_printf(b->arena, "the same application is in %s, which is reported instead",
			     best->from.source)
			.p;
	warning("%s: %s", s->from.source, problem);
	add_unreported(b, all, s, "duplicate", problem);
}

/* A first report lists its logs as they were given; any other, all that the folder holds. */
static bool
lists_the_folder(const struct batch *b)
{
	return b->recipe->update || b->folders.all.n;
}

static void
add_share(struct batch *b, struct entries *all, const struct share *s)
{
	const struct share *best = map_get(&b->shares.best, s->app);
	struct folder report = {.path = outdir_path(b->arena, b->recipe->dir, s->app).p};

	if (best != s) {
		add_copy(b, all, s, best);
	} else if (s->earlier) {
		return;
	} else if (!access(s->path, F_OK) || !folder_read_summary(&report, b->arena)) {
		warning("%s: no report was written for %.*s", s->from.source, FMT(s->app));
		add_unreported(b, all, s, "failed", "its report could not be made");
	} else if (!lists_the_folder(b)) {
		PUSH(b->arena, *all, ((struct entry){report.source, report.summary}));
	}
}

/* The order in which a search of folders finds the logs. */
static int
by_source(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	for (struct str x = a->source, y = b->source; x.n || y.n;) {
		int order = str_cmp(str_take(&x, '/'), str_take(&y, '/'));

		if (order)
			return order;
	}
	return ORDER(a->place, b->place);
}

static bool
publish(struct batch *b, const char *list_draft, const char *index_draft)
{
	struct buf list = {0}, index = {0};
	bool done =
		read_file(list_draft, &list, SIZE_MAX) && read_file(index_draft, &index, SIZE_MAX);
	struct report_file files[] = {{LIST_FILE, S(LIST_OPENING), buf_str(&list)},
				      {INDEX_FILE, S(PAGE_OPENING), buf_str(&index)}};

	if (!done)
		fault("%s: cannot read its new lists: %s", b->recipe->dir, strerror(errno));
	done = done && outdir_publish(b->recipe->dir, files, COUNT(files));
	buf_free(&list);
	buf_free(&index);
	return done;
}

static bool
write_lists(struct batch *b, struct str summaries)
{
	const char *path = work_file(b, "summaries", 0);
	struct pipeline lists[] = {{.output = work_file(b, "applications", 0)},
				   {.output = work_file(b, "index", 0)}};

	if (!append_file(path, summaries)) {
		fault("%s: cannot write: %s", path, strerror(errno));
		return false;
	}
	PIPE_TO(b->arena, &lists[0], (struct words){0}, "csvfmt", "--kind", "summary", path);
	PIPE_TO(b->arena, &lists[1], b->recipe->stattrend, "stattrend", path);
	PIPE_TO(b->arena, &lists[1], (struct words){0}, "statview", "--html", "--indexed",
		"--reports", b->recipe->dir);
	return !pipelines_run(lists, COUNT(lists), NULL) &&
	       publish(b, lists[0].output, lists[1].output);
}

void
write_index(struct batch *b)
{
	struct buf *text = &b->failures.text;
	struct entries all = {0};

	EACH (s, b->shares.all)
		add_share(b, &all, *s);
	if (lists_the_folder(b)) {
		EACH (s, b->shares.all)
			folders_refresh(&b->folders, b->arena, b->recipe->dir, (*s)->app);
		EACH (f, b->folders.all)
			PUSH(b->arena, all, ((struct entry){(*f)->source, (*f)->summary, all.n}));
		SORT(all, by_source);
	}
	buf_add(text, buf_str(&b->shares.unread.text));
	EACH (e, all)
		buf_add(text, e->records);
	if (text->n && !write_lists(b, buf_str(text)))
		b->status = EXIT_FAULT;
}
