#include "evparse/reading.h"
#include "base/diag.h"
#include "evparse/events.h"
#include "input/archives.h"
#include "input/lines.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

/* A file with no event in this many lines is no event log. */
enum { MOST_LINES_BEFORE_AN_EVENT = 100 };

#define BOM "\xef\xbb\xbf"

/* The reading of one file. */
struct reading {
	struct spark_log *log;
	const char *name;
	uint64_t events, damaged;
	struct buf first_damage; /* held until the file has proved to be a log */
	bool cut;
};

/* Without a leading BOM and white space. */
static struct str
trimmed(struct str text)
{
	str_drop_prefix(&text, BOM);
	while (text.n && (*text.p == ' ' || *text.p == '\t' || *text.p == '\r' || *text.p == '\n'))
		text = str_from(text, 1);
	return text;
}

/* Why the start of a file shows that it is no event log, with the cure; NULL if it may be one. */
static const char *
diagnose(struct str head)
{
	struct str text = trimmed(head), rest = text;

	if (str_drop_prefix(&rest, "[") && str_starts(trimmed(rest), "{"))
		return "it is one JSON array, and a log has one event a line; convert it with: jq -c '.[]' FILE";
	rest = text;
	if (str_drop_prefix(&rest, "{") && (str_starts(rest, "\n") || str_starts(rest, "\r\n")) &&
	    str_starts(trimmed(rest), "\""))
		return "it is pretty-printed JSON, and a log has one event a line; convert it with: jq -c . FILE";
	if (str_starts(text, "#begin\t") || str_starts(text, "begin\t"))
		return "it holds evstat's own records; give it to the next tool in the pipeline";
	if (str_has(text, "}\r{") && !str_has(text, "\n"))
		return "its lines end in a bare return; convert it with: tr '\\r' '\\n' < FILE";
	if (str_has(text, "\"Event\""))
		return NULL;
	if (text.n && memchr(text.p, '\0', text.n))
		return "it is binary, in none of the codecs zstd, lz4, snappy, lzf and gzip";
	if (text.n && text.p[0] != '{' && (str_has(text, " INFO ") || str_has(text, " WARN ")))
		return "it is a driver's or executor's text log; set spark.eventLog.enabled=true and take the file from spark.eventLog.dir";
	return NULL;
}

static void
note_damage(struct reading *r, bool too_long)
{
	struct spark_log *log = r->log;
	struct buf text = {0};

	log->piece.damaged++;
	if (!diag_first_few(&r->damaged))
		return;
	buf_printf(&text, "%s:%" PRIu64 ": ", r->name, log->line);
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
			r->name, r->log->line);
	else if (is_log && t->unfinished)
		warning("%s: the %s stream is unfinished; the log is in progress or truncated",
			r->name, t->unfinished);
	piece->damaged = MAX(piece->damaged, t->damaged);
	piece->cut = r->cut || t->unfinished;
}

bool
read_log_part(struct spark_log *log, const struct logfile *file, struct source *bytes,
	      struct identity *identity)
{
	struct reading r = {.log = log, .name = file->name.p};
	const struct trouble *trouble = bytes->trouble;
	struct lines lines;

	lines_open(&lines, bytes, flush, &log->out);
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

	const char *problem = diagnose(lines_head(&lines));
	if (!problem)
		read_lines(&r, &lines);
	lines_close(&lines);

	/* A later part belongs to a known log, even if nothing in it can be read yet. */
	bool is_part = identity->app.n || file->part != NONE;
	if (!problem && !r.events && (r.damaged || (!is_part && !trouble->damaged)))
		problem = r.damaged ? "no line of it is a JSON object with an \"Event\""
			  : r.cut || trouble->unfinished ? "it ends before its first whole event"
							 : "it is empty";
	report_trouble(&r, trouble, !problem);
	if (problem) {
		fault("%s: not an event log: %s", r.name, problem);
		log->piece.damaged += !log->piece.damaged;
	}
	if (r.events || is_part)
		log_end_piece(log);
	*identity = log->identity;
	buf_free(&r.first_damage);
	return true;
}

struct archive_reading {
	struct spark_log *log;
	struct identity *identities;
};

static void
read_entry(void *context, const struct logfile *file, struct source *bytes)
{
	struct archive_reading *a = context;

	if (!read_log_part(a->log, file, bytes, &a->identities[file->log]))
		fault("%s: an archive inside an archive is not read; unpack the outer one",
		      file->name.p);
}

static void
read_archive(struct spark_log *log, int fd, off_t start, const char *name)
{
	struct logfiles entries = {0};

	archive_list(fd, start, name, &entries);
	archive_visit(fd, start, name, &entries, read_entry,
		      &(struct archive_reading){
			      log, NEW_ARRAY(&entries.arena, struct identity, entries.logs)});
	logfiles_free(&entries);
}

static void
read_path(struct spark_log *log, const struct logfile *file, struct identity *identity)
{
	bool standard = str_is(file->path, "-");
	int fd = standard ? STDIN_FILENO : open(file->path.p, O_RDONLY | O_CLOEXEC);
	struct trouble trouble = {0};

	if (fd < 0)
		trouble_note(&trouble, "%s", strerror(errno));

	/* A part that cannot be opened is still bracketed, as a damaged one. */
	struct file_source bytes = file_source(fd, &trouble);
	off_t start = bytes.source.live ? -1 : lseek(fd, 0, SEEK_CUR);

	if (!read_log_part(log, file, &bytes.source, identity)) {
		if (start < 0)
			fault("%s: an archive cannot be read from a pipe; save it to a file, and name that",
			      file->name.p);
		else
			read_archive(log, fd, start, file->name.p);
	}
	if (fd >= 0 && !standard)
		close(fd);
}

void
read_logs(struct spark_log *log, const struct logfiles *files)
{
	struct identity identity = {0};

	EACH (file, files->files) {
		if (file->leader)
			identity = (struct identity){0};
		read_path(log, file, &identity);
	}
}
