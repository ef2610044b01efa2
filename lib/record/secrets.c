#include "record/secrets.h"
#include "base/escape.h"

#define MASK S("***")

enum { LONGEST_KEY = 200 };

static bool
is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool
is_key_char(char c)
{
	return is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-';
}

static bool
is_among(struct str s, size_t at, const char *chars)
{
	return at < s.n && s.p[at] && strchr(chars, s.p[at]);
}

/* The length of the white space character at `at`, escaped or not; 0 if there is none. */
static size_t
space_at(struct str s, size_t at)
{
	return is_among(s, at, " ")                                  ? 1
	       : is_among(s, at, "\\") && is_among(s, at + 1, "tnr") ? 2
								     : 0;
}

static size_t
after_spaces(struct str s, size_t at)
{
	while (space_at(s, at))
		at += space_at(s, at);
	return at;
}

static size_t
after_char(struct str s, size_t at)
{
	return MIN(at + (s.p[at] == '\\' ? 2 : 1), s.n);
}

/* The length of the quote at `at`, with the backslash that it has in quoted JSON; or 0. */
static size_t
quote_at(struct str s, size_t at)
{
	return is_among(s, at, "'\"`") ? 1 : str_starts(str_from(s, at), "\\\\\"") ? 3 : 0;
}

/* Case and separators are ignored, so that accessKey, ACCESS_KEY and "access key" are alike. */
static bool
names_a_secret(struct str previous_word, struct str key)
{
	static const char *const words[] = {"secret", "password",   "passwd",    "passphrase",
					    "pwd",    "token",      "accesskey", "accountkey",
					    "apikey", "privatekey", "signature"};
	char letters[2 * LONGEST_KEY];
	struct str plain = {letters, 0},
		   parts[] = {key.n == 3 && (key.p[0] | 0x20) == 'k' ? previous_word : S(""), key};

	for (const struct str *part = parts; part < parts + COUNT(parts); part++)
		for (size_t i = part->n - MIN(part->n, LONGEST_KEY); i < part->n; i++)
			if (is_letter(part->p[i]))
				letters[plain.n++] = (char)(part->p[i] | 0x20);
	if (str_ends(plain, "exception") || str_ends(plain, "error"))
		return false;
	for (size_t i = 0; i < COUNT(words); i++)
		if (str_has(plain, words[i]))
			return true;
	return str_is(plain, "sig") || str_is(plain, "bearer");
}

/* Where the value of the key that ends at `at` starts; 0 if no value follows it. */
static size_t
value_after(struct str s, struct str key, size_t at)
{
	size_t closed = at + quote_at(s, at), sign = after_spaces(s, closed);
	struct str rest = str_from(s, sign);

	if (str_starts(rest, ":") && is_among(s, sign + 1, "0123456789") && str_has(key, "."))
		return 0; /* Tokenizer.scala:42 */
	if (str_drop_prefix(&rest, "=>") || str_drop_prefix(&rest, "->") ||
	    str_drop_prefix(&rest, "==") || str_drop_prefix(&rest, "=") ||
	    str_drop_prefix(&rest, ":"))
		return after_spaces(s, s.n - rest.n);
	if (closed > at && str_drop_prefix(&rest, ",") && quote_at(s, after_spaces(s, sign + 1)))
		return after_spaces(s, sign + 1); /* option("password", "...") */
	/* OPTIONS (password '...'), --password ..., and Bearer ... */
	return sign > closed &&
			       (quote_at(s, sign) || str_starts(key, "--") || str_is(key, "Bearer"))
		       ? sign
		       : 0;
}

/* Moves `*start` past an opening quote or brace, and returns the value's end. */
static size_t
value_end(struct str s, size_t *start)
{
	struct str quote = {s.p + *start, quote_at(s, *start)};
	size_t at;

	if (is_among(s, *start, "{"))
		quote = S("}");
	for (at = *start += quote.n; at < s.n; at = after_char(s, at)) {
		if (!quote.n && (space_at(s, at) || is_among(s, at, "&;")))
			break;
		if (quote.n && str_eq((struct str){s.p + at, MIN(quote.n, s.n - at)}, quote))
			break;
		at += quote.n == 1 && str_starts(str_from(s, at), "\\\\") && at + 2 < s.n
			      ? 2
			      : 0; /* \' */
	}
	return at;
}

/* The password of "://user:password@", which is at `at`. Returns its end; 0 if there is none. */
static size_t
url_password(struct str s, size_t at, size_t *start)
{
	size_t end = 0;

	*start = 0;
	if (!str_starts(str_from(s, at), "://"))
		return 0;
	/* A password may hold a slash, as an S3 key does, but then it does not start like a port.
	 */
	for (at += 3; at < s.n && !space_at(s, at) && !is_among(s, at, "'\"?,");
	     at = after_char(s, at)) {
		if (s.p[at] == '/') {
			size_t digits = 0;

			while (*start && is_among(s, *start + digits, "0123456789"))
				digits++;
			if (!*start || end || *start + digits == at)
				break;
		}
		if (s.p[at] == ':' && str_starts(str_from(s, at), "://"))
			break;
		if (s.p[at] == ':' && !*start)
			*start = at + 1;
		if (s.p[at] == '@' && *start)
			end = at;
	}
	return end;
}

void
mask_secrets(struct buf *text, size_t start)
{
	struct str s = str_from(buf_str(text), start), previous = {0};
	struct buf masked = {0};
	size_t copied = 0;

	for (size_t at = 0; at < s.n;) {
		struct str word = {s.p + at, 0};
		size_t value = 0, end;

		while (at < s.n && is_key_char(s.p[at]) &&
		       !(s.p[at] == '-' && is_among(s, at + 1, ">"))) {
			word.n++;
			at++;
		}
		if (!word.n) {
			at = after_char(s, at);
			continue;
		}
		if (!(end = url_password(s, at, &value)) && (value = value_after(s, word, at)) &&
		    names_a_secret(previous, word))
			end = value_end(s, &value);
		previous = word;
		if (end > value) {
			buf_add(&masked, str_span(s.p + copied, s.p + value));
			buf_add(&masked, MASK);
			at = copied = end;
		}
	}
	if (!copied)
		return;
	buf_add(&masked, str_from(s, copied));
	text->n = start;
	buf_add(text, buf_str(&masked));
	buf_free(&masked);
}

struct str
masked_field(struct arena *a, struct str raw)
{
	struct buf text = {0};

	escape_field(&text, raw);
	mask_secrets(&text, 0);

	struct str field = arena_str(a, buf_str(&text));
	buf_free(&text);
	return field;
}
