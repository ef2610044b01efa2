#include "evparse/reasons.h"

enum { MOST_LINE_BYTES = 2000 };

/* A later kind of line tells more than an earlier. Within a kind, the innermost comes last. */
enum clue { NO_CLUE, WRAPPED, PYTHON, ENGINE, CONTAINER, POD };

/* Parts of the text of a JSON string. */
struct reading {
	struct str first, telling;
	struct str detail; /* the pod's own message */
	enum clue clue;
};

/* Takes a line from the text of a JSON string, in which a newline is still escaped. */
static struct str
take_line(struct str *text)
{
	const char *end = text->p + text->n;

	for (const char *p = text->p; p < end && (p = memchr(p, '\\', (size_t)(end - p))); p += 2)
		end = p[1] == 'n' ? p : end;

	struct str line = str_span(text->p, end);
	*text = str_from(*text, MIN(line.n + 2, text->n));
	return line;
}

static bool
is_indented(struct str line)
{
	return !line.n || line.p[0] == ' ' || str_starts(line, "\\t");
}

static struct str
trimmed_line(struct str line)
{
	while (str_drop_prefix(&line, " ") || str_drop_prefix(&line, "\\t"))
		continue;
	if (!str_ends(line, "\\\\r"))
		str_drop_suffix(&line, "\\r");
	return line;
}

static bool
says_something(struct str value)
{
	static const char *const nothing[] = {"",      "N/A",       "null", "null.",
					      "Error", "Completed", NULL};

	return str_index(value, nothing) < 0;
}

/* Takes off the label by which a line is known. */
static enum clue
clue_in(struct str *line)
{
	if (str_drop_prefix(line, "Caused by: "))
		return WRAPPED;
	if (str_drop_prefix(line, "Reason: ")) /* Velox, under Gluten */
		return ENGINE;
	if (str_drop_prefix(line, "termination reason: ") ||
	    str_drop_prefix(line, "The API gave the following brief reason: "))
		return says_something(*line) ? POD : NO_CLUE;
	/* YARN's diagnostics, and the end of the container's own output. */
	return str_has(*line, "is running beyond") || str_has(*line, "for exceeding") ||
			       str_has(*line, "java.lang.OutOfMemoryError")
		       ? CONTAINER
		       : NO_CLUE;
}

static struct reading
read_reason(struct token reason)
{
	struct reading r = {0};
	bool in_traceback = false, in_frames = false;

	for (struct str rest = reason.text; reason.type == JSON_STRING && rest.n;) {
		struct str whole = take_line(&rest), line = trimmed_line(whole);

		if (!line.n || str_is(line, "Driver stacktrace:"))
			continue;

		/* Python's traceback has its message last, after the indented frames. */
		enum clue clue = in_frames && !is_indented(whole)        ? PYTHON
				 : !r.first.n || str_starts(line, "at ") ? NO_CLUE
									 : clue_in(&line);

		r.first = r.first.n ? r.first : line;
		in_frames = in_traceback && is_indented(whole);
		in_traceback = in_frames || str_ends(line, "Traceback (most recent call last):");
		if (clue && clue >= r.clue) {
			r.telling = line;
			r.clue = clue;
		}
		if (str_drop_prefix(&line, "The API gave the following message: ") &&
		    says_something(line))
			r.detail = line;
	}
	return r;
}

/* It is masked before it is cut, so that no secret is cut loose from its key. */
static void
put_line(struct buf *to, const char *before, struct str line)
{
	if (!line.n)
		return;
	buf_add(to, str_of(before));

	size_t start = to->n;
	put_free_text(to, (struct token){line, JSON_STRING});
	cut_field(to, start, MOST_LINE_BYTES);
}

static void
put_clues(struct buf *to, const struct reading *r)
{
	bool is_new = r->telling.n && !memmem(r->first.p, r->first.n, r->telling.p, r->telling.n);

	put_line(to, "", r->first);
	put_line(to, "; ", is_new ? r->telling : S(""));
	put_line(to, "; ", r->detail);
}

void
out_reason(struct out *o, struct token reason)
{
	struct reading r = read_reason(reason);

	out_blank(o, 1);
	put_clues(&o->text, &r);
}

void
out_task_message(struct out *o, struct token message)
{
	struct reading r = read_reason(message);

	out_blank(o, 1);
	if (r.clue == WRAPPED) /* it has a column of its own */
		r.telling.n = 0;
	if (r.clue == PYTHON)
		put_line(&o->text, "", r.telling);
	else
		put_clues(&o->text, &r);
}

void
out_root_cause(struct out *o, struct token trace)
{
	struct str cause = {0};

	for (struct str rest = trace.text; trace.type == JSON_STRING && rest.n;) {
		struct str line = take_line(&rest);

		if (str_drop_prefix(&line, "Caused by: "))
			cause = str_span(line.p, trace.text.p + trace.text.n);
	}
	out_task_message(o, (struct token){cause, JSON_STRING});
}
