/* document.h - a YAML file as a small tree, without the features that a catalog must not have. */
#ifndef KNOWLEDGE_DOCUMENT_H
#define KNOWLEDGE_DOCUMENT_H
#include "base/map.h"

enum yaml_shape { SHAPE_SCALAR, SHAPE_LIST, SHAPE_MAPPING };

struct yaml {
	enum yaml_shape shape;
	size_t line;
	struct str key;  /* of a mapping's member */
	struct str text; /* of a scalar */
	/* Of a scalar as a pattern: its first stretch with no wildcard, if only stars come before.
	 */
	struct str literal;
	VEC(struct yaml) members;
};

struct document {
	struct arena *arena;
	const char *name;
	struct str error; /* "name:line: what is wrong"; the first one stays */
};

/* The root, or NULL with d->error set. Refuses aliases, duplicate keys and deep nesting. */
const struct yaml *document_parse(struct document *d, struct str text);

/* Sets d->error, unless it is set, and returns false. */
bool document_error(struct document *d, size_t line, const char *format, ...) PRINTF(3, 4);

/* Checks that `node` is a mapping with none but the NULL-terminated keys. */
bool document_keys(struct document *d, const struct yaml *node, const char *what,
		   const char *const *keys);

/* The place of a scalar in a NULL-terminated list, or -1 with d->error set. */
int document_choice(struct document *d, const struct yaml *node, const char *const *choices);

/* A switch, in any of YAML's spellings. */
bool document_truth(struct document *d, const struct yaml *node);

/* Checks that a name is plain text, and that the document has not used it in the same list. */
bool document_claim(struct document *d, struct map *claimed, const struct yaml *name);

/* These take a mapping, or NULL for one with no members. A member, or NULL. */
HOT const struct yaml *
yaml_member(const struct yaml *node, const char *key)
{
	for (size_t i = 0; node && i < node->members.n; i++)
		if (str_is(node->members.at[i].key, key))
			return &node->members.at[i];
	return NULL;
}

/* A member's text; empty if there is no such member. */
HOT struct str
yaml_text(const struct yaml *node, const char *key)
{
	const struct yaml *member = yaml_member(node, key);

	return member ? member->text : S("");
}

double yaml_number(const struct yaml *node, const char *key, double otherwise);
bool yaml_is_true(const struct yaml *node, const char *key);

struct yaml_items {
	const struct yaml *at;
	size_t n;
};

/* Of a member that is a list, or one value in place of a list. */
HOT struct yaml_items
yaml_items(const struct yaml *node, const char *key)
{
	const struct yaml *member = yaml_member(node, key);

	return member && member->shape != SHAPE_SCALAR
		       ? (struct yaml_items){member->members.at, member->members.n}
		       : (struct yaml_items){member, member != NULL};
}

/* Whether one of them, as a pattern of the shell's, matches the whole of `text`. */
bool yaml_items_match(struct yaml_items patterns, struct str text);

HOT bool
yaml_matches(const struct yaml *node, const char *key, struct str text)
{
	return yaml_items_match(yaml_items(node, key), text);
}

#endif
