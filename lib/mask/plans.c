#include "mask/plans.h"
#include "mask/text.h"
#include "mask/vocabulary.h"
#include <limits.h>

/* How far a call's arguments are searched for a column. */
enum { LONGEST_CALL = 400 };

struct walk {
	struct rewrite r;
	const struct plan_columns *columns;
	size_t depth;           /* in round brackets */
	size_t filter_depth;    /* of the pushed filter that is open, plus one; or 0 */
	size_t start, end;      /* of the run of words that are not code */
	enum word_use call;     /* of the word before the last bracket, if that was just opened */
	bool has_stray_bracket; /* which is a literal's, so the end of a call cannot be told */
	bool in_output;         /* among the columns that a command writes */
	bool is_scan, in_sql;   /* the second: among filters that are pushed down as SQL */
};

static bool
is_delimiter(char c)
{
	static const bool delimits[UCHAR_MAX + 1] = {
		[' '] = true, [','] = true, ['('] = true, [')'] = true, ['['] = true, [']'] = true};

	return delimits[(unsigned char)c];
}

static struct str
word_at(struct str s, size_t at)
{
	size_t end = at;

	while (end < s.n && !is_delimiter(s.p[end]))
		end++;
	return str_span(s.p + at, s.p + end);
}

static bool
is_name(struct str word)
{
	for (size_t i = 0; i < word.n; i++)
		if (!is_name_char(word.p[i]) && !is_among(word, i, ".`"))
			return false;
	return !word.n || !is_digit(word.p[0]);
}

/* "price#12" of -price#12L.amount; empty if the word is no column. A computed one has no name. */
static struct str
column_in(struct str word)
{
	const char *sign = word.n ? memchr(word.p, '#', word.n) : NULL;

	if (!sign)
		return S("");
	word = str_from(word, is_among(word, 0, "-'!~"));

	size_t id = (size_t)(sign - word.p) + 1, end = after_digits(word, id);
	struct str rest = str_from(word, end), name = str_span(word.p, sign);

	str_drop_prefix(&rest, "L");
	str_drop_suffix(&rest, ":");
	if (str_starts(rest, "-T") && str_is(str_from(rest, after_digits(rest, 2)), "ms"))
		rest.n = 0; /* its watermark */
	str_drop_prefix(&name, "scalar-");
	return end > id && end - id < 10 && (word.p[id] != '0' || end == id + 1) && is_name(name) &&
			       (!rest.n || (rest.p[0] == '.' && is_name(rest)))
		       ? (struct str){word.p, end}
		       : S("");
}

HOT bool
is_preceded_by(struct str s, size_t at, const char *text)
{
	return str_ends((struct str){s.p, at}, text);
}

/* The end of struct<a:int,b:decimal(9,2)>, which Spark may have cut short. */
static size_t
after_type(struct str s, size_t at)
{
	for (size_t depth = 0; at < s.n && s.p[at] != ' '; at++) {
		depth += s.p[at] == '<';
		if (s.p[at] == '>' && !--depth)
			return at + 1;
	}
	return at;
}

static bool
is_followed_by_code(struct str s, size_t end)
{
	return is_among(s, end, " ") ? use_of_word(word_at(s, end + 1)) == ANYWHERE
				     : !is_among(s, end, "([");
}

/* A column is defined by a list or an AS. No literal is the first operand of anything, either. */
void
plan_columns_add(struct plan_columns *c, struct str text)
{
	struct str pushed = str_after(text, "PushedFil"),
		   s = {text.p, text.n - (pushed.n ? pushed.n + strlen("PushedFil") : 0)};
	uint64_t in_lists = 0; /* a bit for each open bracket */

	for (size_t at = 0; at < s.n; at++) {
		struct str word = word_at(s, at), column = column_in(word);
		bool listed = column.n && in_lists & 1 &&
			      (is_preceded_by(s, at, "[") || is_preceded_by(s, at, ",") ||
			       is_preceded_by(s, at, ", "));

		if (column.n && is_followed_by_code(s, at + word.n) &&
		    ((listed && !str_starts(str_from(s, at + word.n), " AS ")) ||
		     is_preceded_by(s, at, "AS ") || str_starts(str_from(s, at + word.n), " IN") ||
		     (is_preceded_by(s, at, "(") && !is_preceded_by(s, at, "IN ("))))
			*map_at_borrowed(&c->arena, &c->known, column) = c;
		at += word.n;
		in_lists = is_among(s, at, "([")   ? in_lists << 1 | (s.p[at] == '[')
			   : is_among(s, at, ")]") ? in_lists >> 1
						   : in_lists;
	}
	/* Spark lists only the first 25 columns, but a scan's schema has them all. */
	struct str rest = str_after(text, "struct<");

	for (rest.n = rest.n ? after_type(text, text.n - rest.n - 1) - (text.n - rest.n) : 0;
	     rest.n;) {
		struct str field = str_take(&rest, ',');

		*map_at_borrowed(&c->arena, &c->known, str_take(&field, ':')) = c;
	}
}

static bool
is_column(const struct walk *w, struct str word)
{
	struct str column = column_in(word), rest = column, name = str_take(&rest, '#');

	return column.n && (!w->columns || !name.n || map_get(&w->columns->known, column) ||
			    map_get(&w->columns->known, name) || use_of_word(name) == ANYWHERE ||
			    str_ends(name, "subquery") || str_is(name, "dynamicpruning"));
}

/* Spark works out a call on literals beforehand, so a function that is left takes a column. */
static bool
takes_a_column(const struct walk *w, size_t opening)
{
	struct str s = w->r.text;
	size_t depth = 0;

	for (size_t at = opening; at < MIN(s.n, opening + LONGEST_CALL); at++) {
		struct str word = word_at(s, at);

		if (is_column(w, word) || (str_is(word, "input") && is_among(s, at + word.n, "[")))
			return true;
		at += word.n;
		depth += (size_t)(is_among(s, at, "(") - is_among(s, at, ")"));
		if (!depth)
			return at == opening + 1 || is_among(s, at + 1, "#");
	}
	return false;
}

static bool
is_class(struct str word)
{
	static const char *const packages[] = {"org.apache.", "com.databricks.", "com.nvidia.",
					       "io.delta.",   "java.",           "scala."};

	for (size_t i = 0; i < COUNT(packages); i++)
		if (str_starts(word, packages[i]) && !str_has(word, "="))
			return true;
	return str_starts(word, "HiveGenericUDF#") || str_starts(word, "HiveSimpleUDF#") ||
	       str_has(word, "$$Lambda") || str_has(word, "$$anon");
}

/* After "Format:", "Location:" and the like in a scan, up to the next label. */
static size_t
after_label(struct walk *w, struct str label, size_t end)
{
	struct str s = w->r.text;

	w->in_sql = str_starts(label, "Pushed");
	w->filter_depth = 0;
	if (str_is(label, "Location")) {
		const char *closing = memchr(s.p + end, ']', s.n - end),
			   *cut = memmem(s.p + end, s.n - end, "..., ", 5);

		return (size_t)((cut && (!closing || cut < closing) ? cut + 3
				 : closing                          ? closing
								    : s.p + s.n) -
				s.p);
	}
	if (str_is(label, "Format") || str_is(label, "SelectedBucketsCount") ||
	    str_is(label, "Bucketed"))
		while (end < s.n && s.p[end] != ',')
			end++;
	return end;
}

/* A filter that is pushed down names its column without an id. */
static bool
is_bare_column(const struct walk *w, struct str word, size_t end)
{
	struct str s = w->r.text;

	if (w->in_output || w->call == AS_A_FILTER ||
	    (w->call == AS_AGGREGATE && is_among(s, end, ")")))
		return is_name(word);
	return w->in_sql && !w->filter_depth && !w->end && is_name(word) && is_among(s, end, " ") &&
	       is_listed_word(word_at(s, end + 1), "= <=> < > <= >= <> != IS IN LIKE");
}

/* Where the code that starts with this word ends; where the word starts, if it is not code. */
static size_t
after_code(struct walk *w, struct str word)
{
	struct str s = w->r.text, value = word, key = str_take(&value, '='), name = word;
	size_t at = (size_t)(word.p - s.p), end = at + word.n;

	if (is_column(w, word) || is_bare_column(w, word, end))
		return end;
	if (mask_length(word))
		return mask_length(word) == word.n ? end : at;
	str_drop_prefix(&name, "*"); /* a filter that the source applies in full */
	if (is_among(s, end, "([") && use_of_word(name))
		return end;
	if (is_among(s, end, "(") && (is_name(word) || str_is(word, "<lambda>")) &&
	    !w->has_stray_bracket && takes_a_column(w, end))
		return end;
	if (use_of_word(word) == ANYWHERE || is_class(word) ||
	    (word.p[0] == '.' && is_preceded_by(s, at, ")") && is_name(word)))
		return end;
	if (str_starts(word, "struct<") || str_starts(word, "array<") || str_starts(word, "map<"))
		return after_type(s, at);
	if (w->call == AS_A_SIZE && after_digits(word, 0) == word.n)
		return end;
	if (str_is(key, "compression") &&
	    is_listed_word(value,
			   "none uncompressed snappy gzip deflate zlib bzip2 lz4 lzo zstd brotli"))
		return end;
	if (key.n < word.n &&
	    (use_of_word(key) == AS_A_KEY || str_is(key, "id") || str_is(key, "key")) &&
	    is_among(s, at - 1, "[( ") && !w->filter_depth) {
		w->in_sql |= str_is(key, "filters") && w->is_scan;
		return str_is(key, "path") || str_is(key, "plan_id") || str_starts(value, "#")
			       ? end
			       : end - value.n;
	}
	if (str_drop_suffix(&name, ":") && use_of_word(name) == AS_A_KEY)
		return w->is_scan && is_preceded_by(s, at, " ") ? after_label(w, name, end) : end;
	return at;
}

static void
end_run(struct walk *w)
{
	struct str run = str_span(w->r.text.p + w->start, w->r.text.p + MAX(w->end, w->start)),
		   unquoted = run;

	if (str_drop_prefix(&unquoted, "'"))
		str_drop_suffix(&unquoted, "'");
	/* The start of a literal that Spark has cut would tell more of it by a tag of its own. */
	if (str_drop_suffix(&run, "...") && mask_length(run) != run.n)
		rewrite_as_secret(&w->r, w->start, w->end - strlen("..."));
	else if (mask_length(run) != run.n && !is_short_number(run) && !is_date(unquoted))
		rewrite_as_literal(&w->r, w->start, w->end);
	w->end = 0;
}

/* An operator's name; and after a scan's or a command's, its format and its table or path. */
static size_t
after_head(struct walk *w)
{
	struct str s = w->r.text, first = word_at(s, 0);
	size_t end = first.n;

	w->is_scan = str_has(first, "Scan");
	if (str_ends(first, "Range") || str_ends(first, "Coalesce") ||
	    str_ends(first, "CoalesceBatches") || str_starts(first, "WholeStageCodegen"))
		return s.n; /* these have only sizes */
	for (int words = w->is_scan                 ? INT32_MAX
			 : str_is(first, "Execute") ? 2
						    : 0;
	     words-- && is_among(s, end, " ");)
		end += 1 + word_at(s, end + 1).n;
	return end;
}

static bool
follows_a_save_mode(struct str s, size_t at)
{
	return str_starts(s, "Execute ") &&
	       (is_preceded_by(s, at, ", Overwrite, ") || is_preceded_by(s, at, ", Append, ") ||
		is_preceded_by(s, at, ", ErrorIfExists, ") || is_preceded_by(s, at, ", Ignore, "));
}

static void
pass_delimiter(struct walk *w, struct str before, size_t at)
{
	char c = w->r.text.p[at];

	str_drop_prefix(&before, "*");
	if (c != ' ')
		end_run(w);
	if (c != ' ' && c != ',')
		w->in_output = c == '[' && follows_a_save_mode(w->r.text, at);
	w->call = c == '(' && before.n ? use_of_word(before) : NOT_CODE;
	w->depth += (size_t)((c == '(') - (c == ')' && w->depth));
	if (w->call == AS_A_FILTER && !w->filter_depth)
		w->filter_depth = w->depth;
	else if (w->depth < w->filter_depth)
		w->filter_depth = 0;
}

/* Only a filter that is pushed down as SQL has quotes, and then they may hold any code. */
static size_t
after_value(const struct walk *w, struct str word)
{
	struct str s = w->r.text;
	size_t at = (size_t)(word.p - s.p);
	const char *closing = w->in_sql && !w->filter_depth && word.p[0] == '\''
				      ? memchr(word.p + 1, '\'', s.n - at - 1)
				      : NULL;

	return closing ? (size_t)(closing - s.p) + word_at(s, (size_t)(closing - s.p)).n
		       : at + word.n;
}

/* A text that Spark or evparse has cut short lacks its last brackets anyway. */
static bool
has_stray_bracket(struct str s)
{
	ptrdiff_t open = 0;

	for (size_t i = 0; i < s.n; i++)
		open += (s.p[i] == '(') - (s.p[i] == ')');
	return open > 0 && !str_has(s, "...");
}

bool
mask_plan_text(struct buf *text, size_t start, enum plan_part part,
	       const struct plan_columns *columns)
{
	struct walk w = {{str_from(buf_str(text), start)},
			 columns,
			 .in_sql = part == PUSHED_FILTERS,
			 .in_output = part == OUTPUT_COLUMNS};
	struct str s = w.r.text, word = {0};

	w.has_stray_bracket = has_stray_bracket(s);
	for (size_t at = part == WHOLE_OPERATOR ? after_head(&w) : 0; at < s.n;) {
		if (is_delimiter(s.p[at])) {
			pass_delimiter(&w, word, at++);
			word = S("");
			continue;
		}
		word = word_at(s, at);

		size_t end = after_code(&w, word);
		if (end > at) {
			end_run(&w);
		} else {
			w.start = w.end ? w.start : at;
			w.end = end = after_value(&w, word);
		}
		w.call = NOT_CODE;
		at = end;
	}
	end_run(&w);
	return rewrite_finish(&w.r, text);
}
