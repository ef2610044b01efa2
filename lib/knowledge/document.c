#include "knowledge/document.h"
#include "base/diag.h"
#include "base/map.h"
#include <fnmatch.h>
#include <yaml.h>

enum { MOST_DEPTH = 16 };

struct parse {
	struct document *document;
	struct str text;
	yaml_parser_t parser;
	yaml_event_t event;
};

bool
document_error(struct document *d, size_t line, const char *format, ...)
{
	struct buf what = {0};
	va_list args;

	va_start(args, format);
	buf_vprintf(&what, format, args);
	va_end(args);
	if (!d->error.n)
		d->error = arena_printf(d->arena, "%s:%zu: %s", d->name, line, buf_cstr(&what));
	buf_free(&what);
	return false;
}

static size_t
problem_line(const struct parse *p)
{
	size_t line = 1;

	if (p->parser.error != YAML_READER_ERROR)
		return p->parser.problem_mark.line + 1;
	for (size_t i = 0; i < MIN(p->parser.problem_offset, p->text.n); i++)
		line += p->text.p[i] == '\n';
	return line;
}

static bool
advance(struct parse *p)
{
	yaml_event_delete(&p->event);
	if (yaml_parser_parse(&p->parser, &p->event))
		return true;
	return document_error(p->document, problem_line(p), "not valid YAML: %s; %s",
			      p->parser.problem ? p->parser.problem : "out of memory",
			      p->parser.error == YAML_READER_ERROR
				      ? "save the file as UTF-8"
				      : "check the indentation (spaces, not tabs) and the quotes");
}

static bool read_node(struct parse *p, struct yaml *node, int depth);

static bool
read_member(struct parse *p, struct yaml *member, struct map *seen, int depth)
{
	struct document *d = p->document;
	struct yaml key = {0};

	if (!read_node(p, &key, depth))
		return false;
	if (key.shape != SHAPE_SCALAR)
		return document_error(d, key.line, "a key must be plain text");

	void **known = map_at(d->arena, seen, key.text);
	if (*known)
		return document_error(
			d, key.line,
			"the key '%.*s' is given twice; keep one, or start a new entry with '- '",
			BRIEF(key.text));
	*known = seen;
	if (!advance(p) || !read_node(p, member, depth))
		return false;
	member->key = key.text;
	member->line = key.line;
	return true;
}

/* Reads the node that starts at the current event. */
static bool
read_node(struct parse *p, struct yaml *node, int depth)
{
	struct document *d = p->document;
	struct map seen = {0};

	node->line = p->event.start_mark.line + 1;
	if (p->event.type == YAML_SCALAR_EVENT) {
		node->text = arena_str(d->arena, (struct str){(char *)p->event.data.scalar.value,
							      p->event.data.scalar.length});
		node->literal.p = node->text.p + strspn(node->text.p, "*");
		node->literal.n = strcspn(node->literal.p, "*?[\\");
		return true;
	}
	if (p->event.type == YAML_ALIAS_EVENT)
		return document_error(d, node->line,
				      "aliases are not supported; write the value out");
	if (depth == MOST_DEPTH)
		return document_error(d, node->line,
				      "nested more than %d deep; see evstat-catalog(5)",
				      MOST_DEPTH);
	node->shape = p->event.type == YAML_MAPPING_START_EVENT ? SHAPE_MAPPING : SHAPE_LIST;
	while (advance(p)) {
		struct yaml member = {0};

		if (p->event.type == YAML_MAPPING_END_EVENT ||
		    p->event.type == YAML_SEQUENCE_END_EVENT)
			return true;
		if (!(node->shape == SHAPE_MAPPING ? read_member(p, &member, &seen, depth + 1)
						   : read_node(p, &member, depth + 1)))
			return false;
		PUSH(d->arena, node->members, member);
	}
	return false;
}

static bool
advance_twice(struct parse *p)
{
	bool first = advance(p);

	return first && advance(p);
}

static bool
read_stream(struct parse *p, struct yaml *root)
{
	if (!advance_twice(p))
		return false;
	if (p->event.type == YAML_STREAM_END_EVENT)
		return document_error(p->document, 1,
				      "the file is empty; a catalog starts with 'metrics:'");
	if (!advance(p) || !read_node(p, root, 0) || !advance_twice(p))
		return false;
	return p->event.type == YAML_STREAM_END_EVENT ||
	       document_error(p->document, p->event.start_mark.line + 1,
			      "a second YAML document starts here; join the two");
}

const struct yaml *
document_parse(struct document *d, struct str text)
{
	struct parse p = {.document = d, .text = text};
	struct yaml *root = NEW(d->arena, struct yaml);

	must_have(yaml_parser_initialize(&p.parser) ? &p : NULL);
	yaml_parser_set_input_string(&p.parser, (const unsigned char *)(text.n ? text.p : ""),
				     text.n);

	bool whole = read_stream(&p, root);
	yaml_event_delete(&p.event);
	yaml_parser_delete(&p.parser);
	return whole ? root : NULL;
}

static const char *
listed(struct document *d, const char *const *words)
{
	struct str list = str_of(*words);

	while (*++words)
		list = arena_printf(d->arena, "%s, %s", list.p, *words);
	return list.p;
}

bool
document_keys(struct document *d, const struct yaml *node, const char *what,
	      const char *const *keys)
{
	if (node->shape != SHAPE_MAPPING)
		return document_error(d, node->line, "%s must be a mapping with the keys %s", what,
				      listed(d, keys));
	EACH (member, node->members)
		if (str_index(member->key, keys) < 0)
			return document_error(d, member->line, "unknown key '%.*s'; use one of %s",
					      BRIEF(member->key), listed(d, keys));
	return true;
}

int
document_choice(struct document *d, const struct yaml *node, const char *const *choices)
{
	int at = str_index(node->text, choices);

	if (at < 0)
		document_error(d, node->line, "unknown %.*s '%.*s'; use one of %s", FMT(node->key),
			       BRIEF(node->text), listed(d, choices));
	return at;
}

/* Each true one follows its false one. */
static const char *const truths[] = {"false", "true", "False", "True", "FALSE", "TRUE", "no",
				     "yes",   "No",   "Yes",   "NO",   "YES",   "off",  "on",
				     "Off",   "On",   "OFF",   "ON",   NULL};

bool
document_truth(struct document *d, const struct yaml *node)
{
	int at = str_index(node->text, truths);

	if (at < 0)
		document_error(d, node->line, "unknown %.*s '%.*s'; use true or false",
			       FMT(node->key), BRIEF(node->text));
	return at % 2 == 1;
}

bool
document_claim(struct document *d, struct map *claimed, const struct yaml *name)
{
	const struct yaml **earlier = (const struct yaml **)map_at(d->arena, claimed, name->text);

	if (name->shape != SHAPE_SCALAR || !name->text.n)
		return document_error(d, name->line, "a name must be plain text, and not empty");
	if (*earlier)
		return document_error(
			d, name->line,
			"duplicate name '%.*s', first used on line %zu; remove or rename one",
			BRIEF(name->text), (*earlier)->line);
	*earlier = name;
	return true;
}

double
yaml_number(const struct yaml *node, const char *key, double otherwise)
{
	return yaml_text(node, key).n ? strtod(yaml_text(node, key).p, NULL) : otherwise;
}

bool
yaml_is_true(const struct yaml *node, const char *key)
{
	struct str text = yaml_text(node, key);

	return text.n && str_index(text, truths) % 2 == 1;
}

/* Most patterns are a word, or have one that the text lacks. */
static bool
matches(const struct yaml *pattern, struct str text)
{
	struct str literal = pattern->literal;
	SHORT_TEXT(copy);

	if (literal.n == pattern->text.n)
		return str_eq(text, literal);
	if (literal.n > text.n ||
	    (literal.n && (literal.p == pattern->text.p ? memcmp(text.p, literal.p, literal.n) != 0
							: !str_find(text, literal))))
		return false;
	buf_add(&copy, text);

	bool fits = !fnmatch(pattern->text.p, buf_cstr(&copy), 0);
	buf_free(&copy);
	return fits;
}

bool
yaml_items_match(struct yaml_items patterns, struct str text)
{
	EACH (pattern, patterns)
		if (matches(pattern, text))
			return true;
	return false;
}
