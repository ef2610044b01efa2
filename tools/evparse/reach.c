/*
 * Each follow_ function takes one piece of jq's grammar from the text. It is given the part of the
 * event that the piece has as its input, and returns the part that the piece yields. NULL stands
 * for a computed value, whose sources have all been marked as needed whole.
 */
#include "evparse/reach.h"
#include <ctype.h>

enum { MOST_NESTING = 100 };

struct program {
	const char *p;
	struct arena *arena;
	unsigned nesting;
	bool lost; /* at syntax that is not followed */
};

static struct reach *follow_pipe(struct program *g, struct reach *input);

static struct reach *
give_up(struct program *g)
{
	g->lost = true;
	g->p = "";
	return NULL;
}

/* For a value that something is computed from. */
static struct reach *
need_whole(struct reach *value)
{
	if (value)
		value->whole = true;
	return NULL;
}

static struct reach *
member_of(struct program *g, struct reach *object, struct str name)
{
	if (!object)
		return NULL;

	struct reach **m = &object->members;
	while (*m && !str_is(name, (*m)->name))
		m = &(*m)->next;
	if (!*m) {
		*m = NEW(g->arena, struct reach);
		(*m)->name = arena_str(g->arena, name).p;
	}
	return *m;
}

static struct reach *
elements_of(struct program *g, struct reach *array)
{
	if (array && !array->elements)
		array->elements = NEW(g->arena, struct reach);
	return array ? array->elements : NULL;
}

static char
peek(struct program *g)
{
	g->p += strspn(g->p, " \t\n");
	return *g->p;
}

static struct str
word_at(const char *p)
{
	size_t n = 0;

	while (p[n] == '_' || (n ? isalnum((unsigned char)p[n]) : isalpha((unsigned char)p[n])))
		n++;
	return (struct str){p, n};
}

/* Takes a sign or a whole word, if it comes next. */
static bool
take(struct program *g, const char *token)
{
	bool found = isalpha((unsigned char)peek(g)) ? str_is(word_at(g->p), token)
						     : !strncmp(g->p, token, strlen(token));

	g->p += found ? strlen(token) : 0;
	return found;
}

static void
expect(struct program *g, const char *token)
{
	if (!take(g, token))
		give_up(g);
}

/* Takes a string. False if it has escapes or is not ASCII, and so may not equal its spelling. */
static bool
take_string(struct program *g, struct str *text)
{
	const char *p = g->p + 1;
	bool plain = true;

	for (; *p != '"'; p += 1 + (*p == '\\')) {
		if (!*p || (*p == '\\' && (!p[1] || p[1] == '(')))
			return give_up(g);
		plain &= *p != '\\' && isascii(*p);
	}
	*text = str_span(g->p + 1, p);
	g->p = p + 1;
	return plain;
}

/* Follows the opening bracket of `value[...]`. */
static struct reach *
follow_index(struct program *g, struct reach *value, struct reach *input)
{
	struct program ahead = *g;
	struct str name;

	if (take(g, "]"))
		return elements_of(g, value);
	if (peek(&ahead) == '"' && take_string(&ahead, &name) && take(&ahead, "]")) {
		*g = ahead;
		return member_of(g, value, name);
	}
	need_whole(follow_pipe(g, input));
	expect(g, "]");
	return need_whole(value);
}

static struct reach *
follow_path(struct program *g, struct reach *value, struct reach *input)
{
	for (struct str name;;) {
		if (take(g, "[")) {
			value = follow_index(g, value, input);
		} else if (take(g, "..")) {
			return give_up(g);
		} else if (!take(g, ".")) {
			if (!take(g, "?"))
				return value;
		} else if ((name = word_at(g->p)).n) {
			g->p += name.n;
			value = member_of(g, value, name);
		} else if (peek(g) == '"') {
			value = take_string(g, &name) ? member_of(g, value, name)
						      : need_whole(value);
		}
	}
}

static struct reach *
follow_if(struct program *g, struct reach *input)
{
	do {
		follow_pipe(g, input);
		expect(g, "then");
		need_whole(follow_pipe(g, input));
	} while (take(g, "elif"));
	need_whole(take(g, "else") ? follow_pipe(g, input) : input);
	expect(g, "end");
	return NULL;
}

static struct reach *
follow_call(struct program *g, struct str name, struct reach *input)
{
	static const char *const constants[] = {"true", "false", "null", "empty", NULL};

	if (!take(g, "("))
		return str_index(name, constants) < 0 ? need_whole(input) : NULL;

	bool selects = str_is(name, "select"), maps = str_is(name, "map");
	if (!selects && !maps && !str_is(name, "first")) {
		do
			follow_pipe(g, NULL);
		while (take(g, ";"));
		expect(g, ")");
		return need_whole(input);
	}

	struct reach *result = follow_pipe(g, maps ? elements_of(g, input) : input);
	expect(g, ")");
	return selects ? input : maps ? need_whole(result) : result;
}

/* What a path may start from. */
static struct reach *
follow_start(struct program *g, struct reach *input)
{
	char first = peek(g);
	struct str text = word_at(g->p + (first == '$'));
	struct reach *value = NULL;

	if (is_digit(g->p[first == '.'])) {
		g->p += strspn(g->p, "0123456789.");
		if (*g->p == 'e' || *g->p == 'E')
			g->p += 2 + strspn(g->p + 2, "0123456789");
	} else if (first == '.') {
		value = input;
	} else if (first == '"') {
		take_string(g, &text);
	} else if (take(g, "(")) {
		value = follow_pipe(g, input);
		expect(g, ")");
	} else if (take(g, "[")) {
		need_whole(peek(g) == ']' ? NULL : follow_pipe(g, input));
		expect(g, "]");
	} else if (take(g, "if")) {
		follow_if(g, input);
	} else if (text.n) {
		g->p = text.p + text.n;
		value = first == '$' ? NULL : follow_call(g, text, input);
	} else {
		give_up(g);
	}
	return value;
}

static struct reach *
follow_operand(struct program *g, struct reach *input)
{
	bool negated = take(g, "-");
	struct reach *value = follow_path(g, follow_start(g, input), input);

	if (take(g, "as")) {
		need_whole(value);
		expect(g, "$");
		g->p += word_at(g->p).n;
		expect(g, "|");
		value = follow_pipe(g, input);
	}
	return negated ? need_whole(value) : value;
}

/* The "=" of an assignment is not among them, and neither can an operand start with it. */
static bool
take_operator(struct program *g)
{
	static const char *const operators[] = {",", "==", "!=", "<=", ">=", "<",   ">", "//",
						"+", "-",  "*",  "/",  "%",  "and", "or"};

	for (size_t i = 0; i < COUNT(operators); i++)
		if (take(g, operators[i]))
			return true;
	return false;
}

static struct reach *
follow_pipe(struct program *g, struct reach *input)
{
	if (++g->nesting > MOST_NESTING)
		return give_up(g);
	do {
		struct reach *value = follow_operand(g, input);

		while (take_operator(g)) {
			need_whole(value);
			value = need_whole(follow_operand(g, input));
		}
		input = value;
	} while (take(g, "|"));
	g->nesting--;
	return input;
}

void
reach_add(struct reach *event, struct arena *a, const char *program, bool is_condition)
{
	struct program g = {program, a};
	struct reach *result = follow_pipe(&g, event);

	if (peek(&g) || g.lost)
		need_whole(event);
	else if (!is_condition)
		need_whole(result);
}
