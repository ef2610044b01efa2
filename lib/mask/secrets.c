#include "mask/secrets.h"
#include "base/escape.h"
#include "mask/text.h"
#include "mask/urls.h"

enum { LONGEST_KEY = 200 };

static bool
is_key_char(char c)
{
	return is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-';
}

/* The length of the quote at `at`, with the backslash that it has in quoted JSON; or 0. */
static size_t
quote_at(struct str s, size_t at)
{
	return is_among(s, at, "'\"`") ? 1 : str_starts(str_from(s, at), "\\\\\"") ? 3 : 0;
}

static size_t
after_word(struct str s, size_t at)
{
	while (at < s.n && is_key_char(s.p[at]) && !(s.p[at] == '-' && is_among(s, at + 1, ">")))
		at++;
	return at;
}

/* Case and separators are ignored, so that accessKey, ACCESS_KEY and "access key" are alike. */
static bool
names_a_secret(struct str previous_word, struct str key)
{
	static const char *const parts_of_keys[] = {
		"secret",          "password",      "passwd",     "passphrase",  "pwd",
		"token",           "accesskey",     "accountkey", "apikey",      "privatekey",
		"signature",       "encryptionkey", "masterkey",  "keystorekey", "awskeyid",
		"subscriptionkey", "authuserinfo",  "fsazuresas", "passcode",    "pvtkey",
		"sharedkey",       "saskey",        "sessionkey", "signingkey",  "licensekey"};
	static const char *const ends_of_keys[] = {"credential", "credentials", "authorization",
						   "cookie"};
	static const char *const whole_keys[] = {"sig",  "bearer", "pass", "pw",
						 "auth", "sas",    NULL};
	char letters[2 * LONGEST_KEY];
	struct str plain = {letters, 0},
		   parts[] = {key.n == 3 && (key.p[0] | 0x20) == 'k' ? previous_word : S(""), key};

	for (const struct str *part = parts; part < parts + COUNT(parts); part++)
		for (size_t i = part->n - MIN(part->n, LONGEST_KEY); i < part->n; i++)
			if (is_letter(part->p[i]))
				letters[plain.n++] = (char)(part->p[i] | 0x20);
	if (plain.n < 2 || str_ends(plain, "exception") || str_ends(plain, "error"))
		return false;
	for (size_t i = 0; i < COUNT(parts_of_keys); i++)
		if (str_has(plain, parts_of_keys[i]))
			return true;
	for (size_t i = 0; i < COUNT(ends_of_keys); i++)
		if (str_ends(plain, ends_of_keys[i]))
			return true;
	return str_index(plain, whole_keys) >= 0 || ends_in(key, ".pass") || ends_in(key, "_pass");
}

/* Where the value of the key that ends at `at` starts; 0 if no value follows it. */
static size_t
value_after(struct str s, struct str key, size_t at)
{
	size_t opening = (size_t)(key.p - s.p) - 1;

	if (is_among(s, at, "#")) /* a column in a plan */
		at = after_word(s, at + 1);

	size_t closed = at + quote_at(s, at), sign = after_spaces(s, closed);
	struct str rest = str_from(s, sign);

	if (str_starts(rest, ":") && is_among(s, sign + 1, "0123456789") && str_has(key, "."))
		return 0; /* Tokenizer.scala:42 */
	if (str_drop_prefix(&rest, "=>") || str_drop_prefix(&rest, "->") ||
	    str_drop_prefix(&rest, "==") || str_drop_prefix(&rest, "=") ||
	    str_drop_prefix(&rest, ":") || str_drop_prefix(&rest, "%3D") ||
	    (is_among(s, opening, "<") && str_drop_prefix(&rest, ">")))
		return after_spaces(s, s.n - rest.n);
	if (str_drop_prefix(&rest, "</name>")) { /* Hadoop's XML */
		rest = str_from(s, after_spaces(s, s.n - rest.n));
		return str_drop_prefix(&rest, "<value>") ? s.n - rest.n : 0;
	}
	/* option("password", "..."), and a tuple or a pushed filter: (password,...) */
	if (str_drop_prefix(&rest, ","))
		return closed > at
			       ? (quote_at(s, after_spaces(s, sign + 1)) ? after_spaces(s, sign + 1)
									 : 0)
		       : is_among(s, opening, "(") && !space_at(s, sign + 1) ? sign + 1
									     : 0;
	/* OPTIONS (password '...'), --password ..., Bearer ..., and a line of spark-defaults.conf
	 */
	return sign > closed && (quote_at(s, sign) || str_starts(key, "-") ||
				 is_word(key, "Bearer") || str_starts(key, "spark.") ||
				 str_starts(key, "fs."))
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
		if (!quote.n &&
		    (space_at(s, at) || is_among(s, at, "&;") || str_starts(str_from(s, at), "</")))
			break;
		if (quote.n && str_eq((struct str){s.p + at, MIN(quote.n, s.n - at)}, quote))
			break;
		at += quote.n == 1 && str_starts(str_from(s, at), "\\\\") && at + 2 < s.n
			      ? 2
			      : 0; /* \' */
	}
	return at;
}

/* The text being masked, and the word that has been reached. */
struct cursor {
	struct str text, word, previous;
	size_t at;        /* where the word ends */
	bool has_command; /* one that takes a password after -p or -u has been named */
};

/* Each of these returns the end of a secret at or after the word, and its start; or 0. */

static size_t
after_key(const struct cursor *c, size_t *start)
{
	static const char *const schemes[] = {
		"Basic", "Bearer",           "Token",    "Negotiate", "Digest",
		"AWS",   "AWS4-HMAC-SHA256", "SharedKey"};
	struct str s = c->text;

	if (!(*start = value_after(s, c->word, c->at)) || !names_a_secret(c->previous, c->word))
		return 0;
	/* A header has its scheme first. */
	for (size_t i = 0, end = after_word(s, *start); i < COUNT(schemes) && space_at(s, end); i++)
		if (is_word(str_span(s.p + *start, s.p + end), schemes[i]))
			*start = after_spaces(s, end);

	size_t opening = *start, end = value_end(s, start);
	/* In a connection string, only a semicolon ends a value. */
	if (*start == opening && is_among(s, (size_t)(c->word.p - s.p) - 1, ";") &&
	    is_among(s, c->at, "="))
		while (end < s.n && !is_among(s, end, ";'\"") && space_at(s, end) < 2)
			end = after_char(s, end);
	/* A list of cookies goes on to the end of its line. */
	while (ends_in(c->word, "cookie") && str_starts(str_from(s, end), "; ")) {
		size_t next = end + 2;

		end = value_end(s, &next);
	}
	return end;
}

/* user/password@host. Kerberos' service/host@REALM has no port, and follows none of these words. */
static size_t
oracle_password(const struct cursor *c, size_t *start)
{
	static const char *const introductions[] = {
		"thin", "oci", "oci8", "sqlplus", "connect", "sqlldr", "expdp", "impdp", NULL};
	struct str s = c->text;
	size_t end = *start = c->at + 1;

	if (!is_among(s, c->at, "/") || is_among(s, (size_t)(c->word.p - s.p) - 1, "/"))
		return 0;
	if (quote_at(s, end))
		end = value_end(s, start);
	else
		while (end < s.n && !space_at(s, end) && !is_among(s, end, "@/"))
			end = after_char(s, end);

	size_t sign = end + quote_at(s, end), port = after_word(s, sign + 1);
	return is_among(s, sign, "@") &&
			       (str_index(c->previous, introductions) >= 0 ||
				is_among(s, sign + 1, "/(") ||
				(is_among(s, port, ":") && is_among(s, port + 1, "0123456789")))
		       ? end
		       : 0;
}

/* mysql -pSECRET, beeline -p SECRET, curl -u user:SECRET; and SQL's IDENTIFIED BY. */
static size_t
in_command(const struct cursor *c, size_t *start)
{
	struct str s = c->text, word = c->word;

	*start = after_spaces(s, c->at);
	if (is_word(word, "BY") && is_word(c->previous, "IDENTIFIED"))
		return value_end(s, start);
	if (!c->has_command)
		return 0;
	if (str_is(word, "-u") || str_is(word, "--user")) {
		size_t end = value_end(s, start);
		const char *colon = memchr(s.p + *start, ':', end - *start);

		*start = colon ? (size_t)(colon - s.p) + 1 : end;
		return end;
	}
	if (!str_starts(word, "-p") && !str_is(word, "-P"))
		return 0;
	*start = word.n > 2 ? c->at - word.n + 2 : *start;
	return is_among(s, *start, "-") ? 0 : value_end(s, start);
}

/* The key of aes_encrypt(value, key) and its kin, which a plan shows as it is. */
static size_t
cipher_key(const struct cursor *c, size_t *start)
{
	enum { LONGEST_ARGUMENT = 500 };
	struct str s = c->text, word = c->word;
	size_t at = c->at, depth = 0;

	if (!ends_in(word, "crypt") ||
	    (!ends_in(word, "aes_encrypt") && !ends_in(word, "aes_decrypt") &&
	     !ends_in(word, "aesEncrypt") && !ends_in(word, "aesDecrypt")) ||
	    !is_among(s, at, "("))
		return 0;
	for (; at < MIN(s.n, c->at + LONGEST_ARGUMENT) && (depth != 1 || s.p[at] != ',');
	     at = after_char(s, at))
		depth += (size_t)((s.p[at] == '(') - (s.p[at] == ')'));
	if (!is_among(s, at, ","))
		return 0;
	*start = after_spaces(s, at + 1);
	if (quote_at(s, *start))
		return value_end(s, start);
	for (at = *start; at < s.n && !is_among(s, at, ",)");)
		at = after_char(s, at);
	return at;
}

/* Those that their issuers made easy to know, and a private key in PEM. */
static size_t
bare_token(const struct cursor *c, size_t *start)
{
	enum { SHORTEST_TOKEN = 20 };
	static const char *const prefixes[] = {"AKIA",  "ASIA",        "ghp_",   "gho_",
					       "ghs_",  "github_pat_", "glpat-", "xoxb-",
					       "xoxp-", "eyJ",         "ya29.",  "AIza"};
	struct str s = c->text, word = c->word;

	*start = c->at;
	if (str_is(c->previous, "PRIVATE") && str_is(word, "KEY-----")) {
		const char *end = memmem(s.p + c->at, s.n - c->at, "-----END", 8);

		return str_has(str_span(word.p - MIN(word.p - s.p, 25), word.p), "END") ? 0
		       : end ? (size_t)(end - s.p)
			     : s.n;
	}
	*start = c->at - word.n;
	for (size_t i = 0; i < COUNT(prefixes) && word.n >= SHORTEST_TOKEN; i++)
		if (str_starts(word, prefixes[i]) &&
		    (word.p[0] != 'A' || word.p[1] == 'I' ||
		     (word.n == SHORTEST_TOKEN && !memchr(word.p, '_', word.n))))
			return c->at;
	return word.n >= 36 && str_starts(word, "dapi") && !memchr(word.p, '_', word.n) ? c->at : 0;
}

static size_t
find_secret(struct cursor *c, size_t *start)
{
	static const char *const commands[] = {"mysql",  "mysqldump", "beeline", "sshpass",
					       "sqlcmd", "curl",      "mongo",   "mongosh",
					       "login",  "sqoop",     NULL};
	size_t end;

	c->has_command = c->has_command || (is_among(c->text, c->at, " ") && c->word.p[0] >= 'b' &&
					    c->word.n <= 9 && str_index(c->word, commands) >= 0);
	if ((end = oracle_password(c, start)) || (end = after_key(c, start)) ||
	    (end = in_command(c, start)) || (end = cipher_key(c, start)))
		return end;
	return bare_token(c, start);
}

static bool
mask_after_words(struct buf *text, size_t start)
{
	struct cursor c = {str_from(buf_str(text), start)};
	struct rewrite r = {c.text};
	struct str s = c.text;

	while (c.at < s.n) {
		size_t value = 0, end = after_word(s, c.at);

		if (end == c.at) {
			c.at = after_char(s, c.at);
			continue;
		}
		c.previous = c.word;
		c.word = str_span(s.p + c.at, s.p + end);
		c.at = end;
		if ((end = find_secret(&c, &value)) <= value)
			continue;

		/* What is masked already keeps its tag, and the brackets after it. */
		size_t masked = value + mask_length(str_from(s, value));
		c.at = masked > value && (masked == end || is_among(s, masked, ")],")) ? masked
										       : end;
		if (c.at != masked)
			rewrite_as_secret(&r, value, end);
	}
	return rewrite_finish(&r, text);
}

bool
mask_secrets(struct buf *text, size_t start)
{
	bool in_urls = mask_urls(text, start);

	return mask_after_words(text, start) || in_urls;
}

struct str
masked_field(struct arena *a, struct str raw)
{
	struct buf text = {0};

	escape_field(&text, raw);
	mask_secrets(&text, 0);
	return arena_keep(a, &text);
}
