#include "evparse/reading.h"
#include "base/diag.h"
#include "evparse/diagnosis.h"
#include "evparse/events.h"
#include "evparse/input/archives.h"
#include "evparse/input/lines.h"
#include "evparse/input/remote.h"
#include "evparse/readers.h"
#include "input/address.h"
#include "record/sniff.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* A file with no event in this many lines is no event log. */
enum { MOST_LINES_BEFORE_AN_EVENT = 100 };

/* The reading of one file. */
struct reading {
	struct spark_log *log;
	const char *name;
	uint64_t events, damaged;
	struct buf first_damage; /* held until the file has proved to be a log */
	bool cut;
	bool misshapen; /* Spark's events, but not one to a line */
};

static void
note_damage(struct reading *r, bool too_long)
{
	struct spark_log *log = r->log;
	struct buf text = {0};

	log->piece.damaged++;
	if (!diag_first_few(&r->damaged))
		return;
	buf_printf(&text, "%s:%" PRIu64 ": ", r->name, log_line(log, log->line));
	if (too_long)
		buf_printf(&text, "this line is longer than the limit of %d MiB, and is skipped",
			   MOST_LINE_BYTES >> 20);
	else
		buf_printf(&text,
			   "damaged line, skipped: %s (column %zu); fetch the log again if you can",
			   log->json.error, log->json.error_column);
	if (r->events || too_long)
		fault("%s", buf_cstr(&text));
	else
		buf_printf(&r->first_damage, "%s\n", buf_cstr(&text));
	buf_free(&text);
}

static void
note_event(struct reading *r)
{
	if (r->events++)
		return;
	for (struct str rest = buf_str(&r->first_damage); rest.n;) {
		struct str message = str_take(&rest, '\n');

		fault("%.*s", FMT(message));
	}
}

static void
read_lines(struct reading *r, struct lines *lines)
{
	struct spark_log *log = r->log;
	struct str line;

	for (enum line_status status; (status = lines_next(lines, &line)) != LINE_NONE;) {
		log->line++;
		if (status == LINE_TOO_LONG) {
			note_damage(r, true);
		} else if (!(line = trimmed(line)).n) {
			continue;
		} else if (event_read(log, line, status == LINE_LAST)) {
			note_event(r);
		} else if (status == LINE_LAST) {
			r->cut = true;
		} else {
			note_damage(r, false);
		}
		log->piece.lines++;
		if (!r->events && r->damaged >= MOST_LINES_BEFORE_AN_EVENT)
			return;
	}
}

static void
flush(void *out)
{
	out_flush(out);
}

static void
report_trouble(struct reading *r, const struct trouble *t, bool is_log)
{
	struct piece *piece = &r->log->piece;

	if (t->damaged == 1)
		fault("%s: %s", r->name, t->first_damage);
	else if (t->damaged)
		fault("%s: %s (and in %" PRIu64 " more places)", r->name, t->first_damage,
		      t->damaged - 1);
	if (r->events)
		diag_more(r->damaged, r->name, "damaged lines were skipped");
	if (is_log && r->cut)
		warning("%s:%" PRIu64
			": the last line is cut, and is left out; the log is in progress or truncated",
			r->name, log_line(r->log, r->log->line));
	else if (is_log && t->unfinished)
		warning("%s: the %s stream is unfinished; the log is in progress or truncated",
			r->name, t->unfinished);
	piece->damaged = MAX(piece->damaged, t->damaged);
	piece->cut = r->cut || t->unfinished;
}

/* Says that an input was not read at all, to the user and to rollup. */
static void
note_unread(struct spark_log *log, struct str name, const char *problem)
{
	struct str message = arena_printf(&log->names, "%.*s: %s", FMT(name), problem);

	fault("%s", message.p);
	out_fault(&log->out, S(""), false, message, name);
}

static void
note_unlisted(struct spark_log *log, const struct logfiles *files)
{
	EACH (u, files->unlisted)
		out_fault(&log->out, S(""), false,
			  arena_printf(&log->names, "%s: %s", u->path.p, u->problem.p), u->path);
}

static void
pass_over(struct spark_log *log, const struct logfile *file, const char *reason)
{
	if (!log->strays++)
		log->first_stray = arena_str(&log->names, file->name);
	if (!log->skip_strays)
		return;
	out_begin(&log->out, KIND_STRAY, S(""));
	out_masked(&log->out, file->name);
	out_word(&log->out, reason);
	out_end(&log->out);
}

static void
copy_records(struct spark_log *log, struct lines *lines)
{
	struct str line;

	log->pieces++;
	for (enum line_status status; (status = lines_next(lines, &line)) != LINE_NONE;) {
		if (status == LINE_TOO_LONG)
			die(EXIT_FAULT, "%s: a record is longer than the limit of %d MiB",
			    log->file->name.p, MOST_LINE_BYTES >> 20);
		buf_add(&log->out.text, line);
		buf_add(&log->out.text, status == LINE_WHOLE ? S("\n") : S(""));
		out_added(&log->out, 0);
	}
}

/* Reads the lines, unless their start shows that they are no log. Returns why they are none. */
static const char *
read_text(struct reading *r, struct lines *lines)
{
	struct str head = lines_head(lines), stored = lines_magic(lines);
	const char *problem = r->log->cut.number > 1 && !head.n ? NULL : diagnose(head), *form,
		   *cure;

	r->misshapen = problem && str_has(head, "\"SparkListener") && str_has(head, "\"Event\"");
	if (problem && looks_like_records(head) && looks_encoded(stored, &form, &cure))
		return arena_printf(
			       &r->log->names,
			       "it is a saved state in %s, and evstat reads those as plain UTF-8; use: %s | evstat -",
			       form, cure)
			.p;
	if (!problem)
		read_lines(r, lines);
	return problem;
}

static bool
is_plain_records(struct lines *lines)
{
	return looks_like_records(lines_head(lines)) && !codec_of(lines_magic(lines));
}

/* What lies beside logs in a folder is no fault, unless it is named like one or may be one. */
static bool
is_stray(const struct reading *r, const struct logfile *file, const struct trouble *trouble)
{
	return file->found && !is_named_like_a_log(file->name) && !r->misshapen &&
	       !trouble->damaged && !r->log->piece.begun && !r->log->held.text.n &&
	       !r->log->piece.spark_version.n && !r->log->starts.lines.n;
}

static void
finish_reading(struct reading *r, const char *problem, const struct trouble *trouble, bool is_part)
{
	struct spark_log *log = r->log;

	if (!problem && !r->events && (r->damaged || (!is_part && !trouble->damaged)))
		problem = r->damaged ? "no line of it is a JSON object with an \"Event\""
			  : r->cut || trouble->unfinished ? "it ends before its first whole event"
							  : "it is empty";
	if (!is_part && is_stray(r, log->file, trouble)) {
		pass_over(log, log->file, problem ? problem : "it has none of Spark's events");
		return;
	}
	if (problem)
		problem = arena_printf(&log->names, "not an event log: %s", problem).p;
	if (!r->events && !is_part) {
		note_unread(log, log->file->name,
			    trouble->damaged ? trouble->first_damage : problem);
		return;
	}
	if (log->cut.number < log->cut.count && r->cut && log->cut.upto < log->cut.bytes)
		problem =
			"it cannot be cut into pieces, since its frames do not end with a line; read it whole";
	report_trouble(r, trouble, !problem);
	if (problem) {
		fault("%s: %s", r->name, problem);
		log->piece.damaged += !log->piece.damaged;
	}
	write_open_tasks(log);
	log_end_piece(log);
}

bool
read_log_part(struct spark_log *log, const struct logfile *file, struct source *bytes,
	      struct identity *identity)
{
	struct reading r = {.log = log, .name = file->name.p};
	struct lines lines;

	lines_open(&lines, bytes, flush, &log->out);

	struct cut_source text = cut_text(&log->cut, lines.text);
	if (log->cut.skips_a_line || log->cut.text_bytes)
		lines.text = &text.source;
	if (looks_like_archive(lines_head(&lines))) {
		lines_close(&lines);
		return false;
	}
	if (!identity->app.n || identity->app.p != log->identity.app.p)
		log_forget(log);
	log->identity = *identity;
	log->file = file;
	log->line = 0;
	log->piece = (struct piece){.part = file->part, .first_task = NONE};
	if (log->copy_records && is_plain_records(&lines)) {
		copy_records(log, &lines);
		lines_close(&lines);
		return true;
	}

	const char *problem = read_text(&r, &lines);
	lines_close(&lines);
	log->json.line = S("");
	/* A later part belongs to a known log, even if nothing in it can be read yet. */
	finish_reading(&r, problem, bytes->trouble, identity->app.n || file->part != NONE);
	*identity = log->identity;
	buf_free(&r.first_damage);
	return true;
}

struct archive_reading {
	struct spark_log *log;
	struct identity *of_each_log, *of_all; /* the second if the archive is itself a part */
};

static void
read_entry(void *context, const struct logfile *file, struct source *bytes)
{
	struct archive_reading *a = context;

	if (!read_log_part(a->log, file, bytes, a->of_all ? a->of_all : &a->of_each_log[file->log]))
		note_unread(a->log, file->name,
			    "an archive inside an archive is not read; unpack the outer one");
}

static void
read_archive(struct spark_log *log, const struct logfile *file, struct archive_file a,
	     struct identity *identity)
{
	uint64_t pieces = log->pieces;

	archive_list(&a);
	archive_visit(&a, read_entry,
		      &(struct archive_reading){
			      log, NEW_ARRAY(&a.entries.arena, struct identity, a.entries.logs),
			      file->in_series || file->part != NONE ? identity : NULL});
	note_unlisted(log, &a.entries);
	if (log->pieces == pieces && !a.entries.unlisted.n &&
	    (!file->found || is_named_like_a_log(file->name)))
		note_unread(log, file->name, "this archive holds no event log");
	logfiles_free(&a.entries);
}

/* A part that cannot be opened is still bracketed, as a damaged one. */
static void
read_descriptor(struct spark_log *log, const struct logfile *file, int fd, struct trouble *trouble,
		struct identity *identity)
{
	struct file_source bytes = file_source(fd, trouble);
	off_t start = bytes.source.live ? -1 : lseek(fd, 0, SEEK_CUR);

	if (read_log_part(log, file, &bytes.source, identity))
		return;
	if (start < 0)
		note_unread(
			log, file->name,
			"an archive cannot be read from a pipe; save it to a file, and name that");
	else
		read_archive(log, file, (struct archive_file){fd, start, file->name.p}, identity);
}

/* False if it is an archive, which has to be saved first. */
static bool
read_as_it_comes(struct spark_log *log, const struct logfile *file, struct identity *identity)
{
	struct trouble trouble = {0};
	struct remote_source bytes = remote_open(file->path.p, &trouble);
	bool read = read_log_part(log, file, &bytes.source, identity);

	remote_close(&bytes);
	return read;
}

static void
read_path(struct spark_log *log, const struct logfile *file, struct identity *identity)
{
	bool standard = str_is(file->path, "-"), remote = is_address(file->path.p);
	struct trouble trouble = {0};
	uint64_t ends = log->application_ends;

	if (remote && !is_remote_archive(file->path.p) && read_as_it_comes(log, file, identity))
		return;

	int fd = standard ? STDIN_FILENO
		 : remote ? remote_saved(file->path.p, &trouble)
			  : open(file->path.p, O_RDONLY | O_CLOEXEC);
	if (fd < 0 && !remote)
		trouble_note(&trouble, "%s", strerror(errno));
	read_descriptor(log, file, fd, &trouble, identity);
	if (fd >= 0 && !standard)
		close(fd);
	/* A History Server that fails to read on ends its zip as if that were whole. */
	if (fd >= 0 && log->application_ends == ends && !file->growing &&
	    is_listed_as_finished(file->path.p))
		fault("%s: the server lists this application as finished, but gave only a part of its log; try again, and see the server's own log",
		      file->path.p);
}

/* A piece is read as that part of a rolling log would be. */
void
read_piece(struct spark_log *log, struct logfile *file)
{
	struct trouble trouble = {0};

	if ((log->cut_fd = open(file->path.p, O_RDONLY | O_CLOEXEC)) < 0 ||
	    !cut_find(&log->cut, log->cut_fd)) {
		note_unread(
			log, file->name,
			arena_printf(&log->names, "cannot be cut into pieces: %s", strerror(errno))
				.p);
		return;
	}

	struct cut_source bytes = cut_bytes(&log->cut, log->cut_fd, &trouble);
	file->part = (int64_t)log->cut.number;
	if (!read_log_part(log, file, &bytes.source, &(struct identity){0}))
		note_unread(log, file->name, "an archive cannot be cut into pieces");
	close(log->cut_fd);
}

void
read_logs(struct spark_log *log, const struct logfiles *files)
{
	struct identity identity = {0};

	note_unlisted(log, files);
	EACH (file, files->files) {
		if (file->leader)
			identity = (struct identity){0};
		read_path(log, file, &identity);
	}
	if (!log->skip_strays)
		note_strays(log->strays, log->first_stray, log->pieces);
}
