#include "record/reader.h"
#include "base/io.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 18 };

SAME_FIELD(STATE_format, TALLY_format);
SAME_FIELD(STATE_format, BEGIN_format);

static char *const no_paths[] = {NULL};

void
reader_open(struct reader *r, char *const *paths, const char *usage, struct out *out)
{
	*r = (struct reader){.paths = paths, .name = "stdin", .fd = -1, .usage = usage, .out = out};
	r->next = r->end = buf_room(&r->text, READ_BYTES);
}

void
reader_open_memory(struct reader *r, struct str text, const char *usage, struct out *out)
{
	reader_open(r, no_paths, usage, out);
	buf_add(&r->text, text);
	if (!str_ends(text, "\n"))
		buf_char(&r->text, '\n');
	r->next = r->text.p;
	r->end = r->text.p + r->text.n;
}

static void PRINTF(3, 0) report(struct reader *r, bool fatal, const char *format, va_list args)
{
	struct buf message = {0};

	r->fatal |= fatal;
	if (!diag_first_few(&r->faults) && !fatal)
		return;
	buf_printf(&message, r->line ? "%s:%" PRIu64 ": " : "%s: ", r->name, r->line);
	buf_vprintf(&message, format, args);
	fault("%s", buf_cstr(&message));
	if (r->out) {
		out_begin(r->out, KIND_FAULT, S(""));
		out_word(r->out, diag_tool);
		out_int(r->out, fatal);
		out_raw(r->out, buf_str(&message));
		out_end(r->out);
	}
	buf_free(&message);
}

void
reader_fault(struct reader *r, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(r, false, format, args);
	va_end(args);
}

void
reader_fatal(struct reader *r, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	report(r, true, format, args);
	va_end(args);
}

void
reader_misplaced(struct reader *r, const struct record *rec, enum writer wanted)
{
	static const char *const tools[] = {"evparse", "accumnorm", "stagestat", "rollup",
					    "statdiff"};
	enum writer writer = rec->kind == KIND_TASK ? BY_ACCUMNORM : kinds[rec->kind].writer;
	const char *kind = kinds[rec->kind].name.p;
	struct buf missing = {0};

	for (enum writer w = writer + 1; w <= wanted && w < COUNT(tools); w++)
		buf_printf(&missing, "%s%s", missing.n ? " | " : "", tools[w]);
	if (missing.n)
		reader_fatal(r, "'%s' records have not been through %s; use: %s", kind,
			     buf_cstr(&missing), r->usage);
	else
		reader_fatal(r, "'%s' records come from later in the pipeline; use: %s", kind,
			     r->usage);
	buf_free(&missing);
}

static bool
open_next(struct reader *r)
{
	while (*r->paths) {
		const char *path = *r->paths++;
		bool standard = !strcmp(path, "-");

		r->name = standard ? "stdin" : path;
		r->line = 0;
		r->fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
		if (r->fd >= 0)
			return true;
		reader_fault(r, "%s", strerror(errno));
	}
	return false;
}

static void
close_file(struct reader *r)
{
	if (r->fd > STDIN_FILENO)
		close(r->fd);
	r->fd = -1;
}

static void
not_a_record(struct reader *r, struct str line)
{
	bool binary = memchr(line.p, '\0', line.n) || str_starts(line, "\x28\xb5\x2f\xfd") ||
		      str_starts(line, "\x1f\x8b") || str_starts(line, "LZ4Block");

	if (str_starts(line, "{") || (binary && !r->records))
		reader_fatal(r, "this is %s, not records: evparse is missing; use: %s",
			     binary ? "binary data, perhaps a compressed event log" : "JSON",
			     r->usage);
	else if (!r->records)
		reader_fatal(r, "'%.*s' is not a tab-separated record; use: %s", BRIEF(line),
			     r->usage);
	else
		reader_fault(
			r, "'%.*s' is not a tab-separated record; in awk, set FS and OFS to a tab",
			BRIEF(line));
}

/* What is left at the end of a file has no newline, and so may have lost digits. */
static void
end_file(struct reader *r, ssize_t last_read)
{
	struct str rest = buf_str(&r->text);

	if (last_read < 0) {
		reader_fault(r, "%s", strerror(errno));
	} else if (rest.n) {
		r->line++;
		if (r->records || (rest.p[0] >= 'a' && rest.p[0] <= 'z') || rest.p[0] == '#')
			reader_fatal(
				r,
				"the last record has no newline: the file is cut, or a tool upstream died");
		else
			not_a_record(r, rest);
	}
	r->text.n = 0;
	close_file(r);
}

/* Reads until there is a whole line. */
static bool
refill(struct reader *r)
{
	r->text.n -= (size_t)(r->end - r->text.p);
	memmove(r->text.p, r->end, r->text.n);
	r->next = r->end = r->text.p;
	while (!r->fatal && (r->fd >= 0 || open_next(r))) {
		if (r->out)
			out_flush(r->out);

		char *fresh = buf_room(&r->text, READ_BYTES);
		ssize_t n = read_some(r->fd, fresh, READ_BYTES);

		r->next = r->end = r->text.p;
		if (n <= 0) {
			end_file(r, n);
			continue;
		}
		r->text.n += (size_t)n;

		const char *newline = memrchr(fresh, '\n', (size_t)n);
		if (newline) {
			r->end = newline + 1;
			return true;
		}
		if (r->text.n > MOST_RECORD_BYTES ||
		    (!r->records && memchr(fresh, '\0', (size_t)n)))
			not_a_record(r, buf_str(&r->text));
		r->fatal |= r->text.n > MOST_RECORD_BYTES;
	}
	return false;
}

static bool
is_kind_name(struct str name)
{
	for (size_t i = 0; i < name.n; i++) {
		char letter = (char)(name.p[i] | 0x20);

		if (!(letter >= 'a' && letter <= 'z') &&
		    !(i && (is_digit(name.p[i]) || name.p[i] == '_' || name.p[i] == '-')))
			return false;
	}
	return name.n > 0;
}

static void
pass_comment(struct reader *r, const struct record *rec)
{
	/* Column names are written afresh by each tool, for the kinds that it writes. */
	if (r->out &&
	    (rec->fields < 2 || kind_named(str_from(rec_text(rec, 0), 1)) == KIND_UNKNOWN)) {
		buf_add(&r->out->text, rec->line);
		buf_char(&r->out->text, '\n');
	}
}

static bool
format_is_known(struct reader *r, const struct record *rec)
{
	int64_t format;

	if (rec->fields <= STATE_format || !parse_int(rec_text(rec, STATE_format), &format) ||
	    format == RECORD_FORMAT)
		return true;
	reader_fatal(r,
		     "this was saved in format %" PRId64
		     ", and this release reads format %d; upgrade evstat",
		     format, RECORD_FORMAT);
	return false;
}

/* Keeps a record's first fields, and gives it the rest empty. Those are no part of its line. */
static void
pad(struct reader *r, struct record *rec, const char *line, unsigned kept)
{
	rec->line = (struct str){line, r->ends[kept - 1]};
	r->padded.n = 0;
	buf_add(&r->padded, rec->line);
	for (rec->fields = kept; rec->fields < kinds[rec->kind].fields; rec->fields++) {
		buf_char(&r->padded, '\t');
		r->ends[rec->fields] = (uint32_t)r->padded.n;
	}
	buf_char(&r->padded, '\n');
	rec->line.p = r->padded.p;
}

/* For a record of an earlier release. If its further fields cannot be ours, they are the user's. */
static void
widen(struct reader *r, struct record *rec)
{
	const char *line = rec->line.p;
	unsigned released = kinds[rec->kind].first_width;

	pad(r, rec, line, rec->fields);
	if (rec_flaw(rec) >= (int)released)
		pad(r, rec, line, released);
}

static bool
is_record(struct reader *r, struct record *rec)
{
	struct str name = rec_text(rec, FIELD_kind);

	if (!rec->line.n)
		return false;
	if (name.p[0] == '#') {
		pass_comment(r, rec);
		return false;
	}
	rec->kind = kind_named(name);
	if (rec->fields < 2 || (rec->kind == KIND_UNKNOWN && !is_kind_name(name))) {
		not_a_record(r, rec->line);
		return false;
	}
	r->records++;
	if ((rec->kind == KIND_STATE || rec->kind == KIND_TALLY || rec->kind == KIND_BEGIN) &&
	    !format_is_known(r, rec))
		return false;
	if (rec->kind != KIND_UNKNOWN && rec->fields < kinds[rec->kind].first_width) {
		reader_fault(
			r,
			"this '%.*s' record has %u of its %u columns; keep records whole until csvfmt",
			FMT(name), rec->fields, kinds[rec->kind].first_width);
		return false;
	}
	if (rec->kind != KIND_UNKNOWN && rec->fields < kinds[rec->kind].fields)
		widen(r, rec);
	return true;
}

bool
reader_next(struct reader *r, struct record *rec)
{
	while (!r->fatal && (r->next < r->end || refill(r))) {
		size_t length;

		if (UNLIKELY(r->next[0] == '\xef') &&
		    str_starts(str_span(r->next, r->end), "\xef\xbb\xbf"))
			r->next += 3;
		rec->fields = scan.split(r->next, r->ends, MOST_FIELDS, &length);
		rec->ends = r->ends;
		rec->line = (struct str){r->next, length};
		r->next += length + 1;
		r->line++;
		/* A return inside a field is escaped, so this one is part of a CRLF. */
		if (UNLIKELY(length && rec->line.p[length - 1] == '\r')) {
			rec->line.n--;
			r->ends[rec->fields - 1] =
				MIN(r->ends[rec->fields - 1], (uint32_t)rec->line.n);
		}
		if (is_record(r, rec))
			return true;
	}
	return false;
}

bool
reader_check(struct reader *r, const struct record *rec)
{
	int field = rec->kind == KIND_UNKNOWN ? -1 : rec_flaw(rec);

	if (field >= 0) {
		const struct column *column = &kinds[rec->kind].columns[field];
		struct str value = rec_text(rec, (unsigned)field);

		reader_fault(r, "field %d (%s) of this '%.*s' record is '%.*s', not %s", field + 1,
			     column->name, FMT(kinds[rec->kind].name), BRIEF(value),
			     column->type == COLUMN_N ? "a number" : "a 64-bit integer");
	}
	return field < 0;
}

bool
reader_next_sound(struct reader *r, struct record *rec)
{
	while (reader_next(r, rec))
		if (reader_check(r, rec))
			return true;
	return false;
}

bool
reader_close(struct reader *r)
{
	diag_more(r->faults, r->name, "lines could not be read");
	close_file(r);
	buf_free(&r->text);
	buf_free(&r->padded);
	return !r->faults;
}
