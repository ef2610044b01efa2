#include "evparse/json/json.h"
#include "base/escape.h"
#include "base/utf8.h"

/* Where the reader stands after an error: at the end of an empty line. */
static const char nowhere[1 + SLACK] = "\n";

void
json_start(struct json *j, struct str line)
{
	if (j->numbers.blocks)
		arena_free(&j->numbers);
	j->p = line.p;
	j->line = line;
	j->error = NULL;
}

void
json_free(struct json *j)
{
	arena_free(&j->numbers);
}

static const char *
fail_at(struct json *j, const char *p, const char *why)
{
	if (!j->error) {
		j->error = p == j->line.p + j->line.n && str_starts(str_of(why), "expected")
				   ? "the line ends too soon"
				   : why;
		j->error_column = (size_t)(p - j->line.p) + 1;
	}
	return j->p = nowhere;
}

void
json_fail(struct json *j, const char *why)
{
	fail_at(j, j->p, why);
}

HOT const char *
skip_space(const char *p)
{
	while (UNLIKELY((unsigned char)*p <= ' ') && (*p == ' ' || *p == '\t' || *p == '\r'))
		p++;
	return p;
}

bool
json_finish(struct json *j)
{
	j->p = skip_space(j->p);
	if (j->p != j->line.p + j->line.n)
		json_fail(j, "more text follows the event");
	return !j->error;
}

/* The value of four hex digits, or -1. */
static int32_t
hex4(const char *p)
{
	int32_t value = 0;

	for (int i = 0; i < 4; i++) {
		int letter = p[i] | 0x20;

		if (!is_digit(p[i]) && (letter < 'a' || letter > 'f'))
			return -1;
		value = value * 16 + (is_digit(p[i]) ? p[i] - '0' : letter - 'a' + 10);
	}
	return value;
}

/* What the letter after a backslash stands for, or 0. */
static char
escaped_char(char letter)
{
	switch (letter) {
	case '"':
	case '\\':
	case '/':
		return letter;
	case 'b':
		return '\b';
	case 'f':
		return '\f';
	case 'n':
		return '\n';
	case 'r':
		return '\r';
	case 't':
		return '\t';
	default:
		return 0;
	}
}

/* The skip_ functions start at a value's first byte and return its end. */
HOT const char *
skip_string(struct json *j, const char *p)
{
	for (p = scan.string_stop(p + 1); UNLIKELY(*p != '"'); p = scan.string_stop(p + 2)) {
		if (*p != '\\')
			return fail_at(j, p,
				       *p == '\n' ? "expected the end of a string"
						  : "a string holds a raw control character");
		if (p[1] == 'u' ? hex4(p + 2) < 0 : !escaped_char(p[1]))
			return fail_at(j, p, "a string holds a bad escape");
	}
	return p + 1;
}

HOT const char *
skip_digits(struct json *j, const char *p)
{
	if (!is_digit(*p))
		return fail_at(j, p, "expected a value");
	while (is_digit(*p))
		p++;
	return p;
}

HOT const char *
skip_number(struct json *j, const char *p)
{
	p += *p == '-';
	p = *p == '0' ? p + 1 : skip_digits(j, p);
	if (*p == '.')
		p = skip_digits(j, p + 1);
	if (*p == 'e' || *p == 'E')
		p = skip_digits(j, p + 1 + (p[1] == '+' || p[1] == '-'));
	return p;
}

HOT const char *
skip_scalar(struct json *j, const char *p)
{
	if (*p == '"')
		return skip_string(j, p);
	if (*p <= '9')
		return skip_number(j, p);
	if (!memcmp(p, "true", 4) || !memcmp(p, "null", 4))
		return p + 4;
	return !memcmp(p, "false", 5) ? p + 5 : fail_at(j, p, "expected a value");
}

/* Skips `"key" : `, and gives the key. */
HOT const char *
skip_key(struct json *j, const char *p, struct token *key)
{
	if (*p != '"')
		return fail_at(j, p, "expected a key in double quotes");

	const char *end = skip_string(j, p);
	if (j->error)
		return nowhere;
	*key = (struct token){str_span(p + 1, end - 1), JSON_STRING};
	p = skip_space(end);
	return *p == ':' ? skip_space(p + 1) : fail_at(j, p, "expected a colon");
}

/* Not recursive, so that no line can overflow the stack. */
static const char *
skip_nested(struct json *j, const char *p)
{
	char closers[JSON_MOST_DEPTH];
	size_t depth = 0;
	struct token key;

	while (!j->error) {
		bool opened = *p == '{' || *p == '[';

		if (opened && depth == JSON_MOST_DEPTH)
			return fail_at(j, p, "nested deeper than the limit of 10000 levels");
		if (opened)
			closers[depth++] =
				(char)(*p++ + 2); /* '{' + 2 is '}', and '[' + 2 is ']' */
		else
			p = skip_scalar(j, p);
		if (!depth)
			return p;
		for (p = skip_space(p); *p == closers[depth - 1]; p = skip_space(p + 1)) {
			if (!--depth)
				return p + 1;
			opened = false;
		}
		if (!opened)
			p = *p == ',' ? skip_space(p + 1)
				      : fail_at(j, p, "expected a comma or a closing bracket");
		if (closers[depth - 1] == '}')
			p = skip_key(j, p, &key);
	}
	return nowhere;
}

HOT struct token
take_value(struct json *j)
{
	const char *start = skip_space(j->p);

	j->p = *start == '{' || *start == '[' ? skip_nested(j, start) : skip_scalar(j, start);
	if (UNLIKELY(j->error))
		return (struct token){0};
	if (*start == '"')
		return (struct token){str_span(start + 1, j->p - 1), JSON_STRING};
	return (struct token){str_span(start, j->p), *start <= '9'   ? JSON_NUMBER
						     : *start == 'f' ? JSON_FALSE
						     : *start == 't' ? JSON_TRUE
						     : *start == 'n' ? JSON_NULL
						     : *start == '[' ? JSON_ARRAY
								     : JSON_OBJECT};
}

struct token
json_value(struct json *j)
{
	return take_value(j);
}

/* Moves past the opening bracket or the comma. False at the end of the array or object. */
static bool
step(struct json *j, bool first, char opener)
{
	const char *p = skip_space(j->p);

	if (first && !memcmp(p, "null", 4)) {
		j->p = p + 4;
		return false;
	}
	if (first)
		p = *p == opener
			    ? skip_space(p + 1)
			    : fail_at(j, p,
				      opener == '{' ? "expected an object" : "expected an array");
	if (*p == opener + 2) {
		j->p = p + 1;
		return false;
	}
	j->p = first       ? p
	       : *p == ',' ? skip_space(p + 1)
			   : fail_at(j, p, "expected a comma or a closing bracket");
	return !j->error;
}

bool
json_element_slowly(struct json *j, size_t index)
{
	return step(j, !index, '[');
}

static struct json_guess *
learn(struct json_keys *keys, struct str text, int key)
{
	struct json_guess *guess = keys->guesses;

	for (; guess < keys->guesses + keys->guess_count; guess++)
		if (str_eq(text, (struct str){guess->text, guess->length}))
			return guess;
	if (keys->guess_count == JSON_GUESSES || text.n > JSON_GUESS_BYTES)
		return NULL;
	keys->guess_count++;
	*guess = (struct json_guess){.length = (unsigned)text.n, .key = key};
	memcpy(guess->text, text.p, text.n);
	return guess;
}

int
json_member_slowly(struct json *j, struct json_walk *w)
{
	const char *start = j->p;
	int key = JSON_END;

	if (step(j, w->last == &w->keys->start, '{')) {
		j->p = skip_key(j, j->p, &w->key);
		key = w->keys->count ? token_index(w->key, w->keys->names, w->keys->count)
				     : JSON_OTHER;
	}
	if (j->error)
		return JSON_END;

	struct json_guess *guess =
		scan.predicts && w->keys->count ? learn(w->keys, str_span(start, j->p), key) : NULL;
	w->last->next = guess;
	w->last = guess ? guess : &w->keys->unknown;
	return key;
}

void
json_members(struct json *j, struct json_keys *keys, struct token *values)
{
	struct json_walk w = json_object(keys);

	for (int key; (key = json_member(j, &w)) != JSON_END;) {
		struct token value = take_value(j);

		if (key != JSON_OTHER)
			values[key] = value;
	}
}

HOT bool
token_number(struct json *j, struct token t, int64_t *number)
{
	int128 value;

	if (t.type == JSON_NUMBER && field_int(t.text, number))
		return true;
	if (t.type <= JSON_NULL)
		return false;
	if (t.type == JSON_NUMBER && fixed_parse(t.text, 0, &value) == FIXED_EXACT &&
	    fits_int64(value)) {
		*number = (int64_t)value;
		return true;
	}
	fail_at(j, t.text.p, "this value should be a 64-bit integer");
	return false;
}

int64_t
token_int(struct json *j, struct token t)
{
	int64_t number;

	return token_number(j, t, &number) ? number : NONE;
}

struct str
json_integer(struct json *j)
{
	struct token t = json_value(j);
	int64_t number;

	if (t.type == JSON_NUMBER && digit_run(t.text.p) == t.text.n)
		return t.text;
	if (!token_number(j, t, &number))
		return (struct str){0};

	char *text = arena_alloc(&j->numbers, FIXED_TEXT_MAX);
	return str_span(text, put_int(text, number));
}

/* Takes one character from the text of a string that has been checked. */
static uint32_t
take_point(struct str *text)
{
	const char *p = text->p;

	if (*p != '\\')
		return utf8_take(text);
	*text = str_from(*text, p[1] == 'u' ? 6 : 2);
	if (p[1] != 'u')
		return (uint32_t)escaped_char(p[1]);

	uint32_t unit = (uint32_t)hex4(p + 2);
	if (!is_high_surrogate(unit) || !str_starts(*text, "\\u") ||
	    !is_low_surrogate((uint32_t)hex4(p + 8)))
		return unit;
	*text = str_from(*text, 6);
	return join_surrogates(unit, (uint32_t)hex4(p + 8));
}

bool
token_is(struct token t, const char *text)
{
	if (t.type != JSON_STRING)
		return false;
	while (t.text.n && *text)
		if (take_point(&t.text) != (unsigned char)*text++)
			return false;
	return !t.text.n && !*text;
}

int
token_index(struct token t, const char *const *names, size_t count)
{
	bool escaped = t.text.n && memchr(t.text.p, '\\', t.text.n);

	for (size_t i = 0; t.type == JSON_STRING && i < count; i++)
		if (names[i] && (escaped ? token_is(t, names[i]) : str_is(t.text, names[i])))
			return (int)i;
	return JSON_OTHER;
}

void
token_put(struct buf *to, struct token t)
{
	if (t.type <= JSON_NULL)
		return;
	if (t.type != JSON_STRING) {
		escape_field(to, t.text);
		return;
	}
	for (struct str rest = t.text; rest.n;) {
		char *p = buf_room(to, rest.n);
		size_t n = 0;

		for (uint64_t stops = 0; n < rest.n && !stops;
		     n += stops ? (size_t)__builtin_ctzll(stops) / 8 : 8) {
			uint64_t word = load_word(rest.p + n), slashes = word ^ 0x5c5c5c5c5c5c5c5cU;

			memcpy(p + n, rest.p + n, 8);
			stops = (((slashes - 0x0101010101010101U) & ~slashes) | word) &
				0x8080808080808080U;
		}
		n = MIN(n, rest.n);
		to->n += n;
		rest = str_from(rest, n);
		if (rest.n)
			escape_point(to, take_point(&rest));
	}
}
