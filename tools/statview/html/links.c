/* links.c - a link for each stage, query and executor that a text names, if the page has it. */
#include "statview/html/markup.h"
#include <ctype.h>

struct targets
targets_among(struct arena *a, const struct block *first, const struct block *end, size_t most_rows)
{
	struct targets all = {0};

	for (const struct block *b = first; b < end && (b == first || b->kind != BLOCK_TITLE);
	     b++) {
		const struct table *t = b->kind == BLOCK_TABLE ? b->table : NULL;
		struct map *ids = !t                          ? NULL
				  : t->role == ROLE_STAGES    ? &all.stages
				  : t->role == ROLE_QUERIES   ? &all.queries
				  : t->role == ROLE_EXECUTORS ? &all.executors
							      : NULL;

		for (size_t i = 0; ids && i < MIN(t->links.n, most_rows); i++)
			*map_at_borrowed(a, ids,
					 t->role == ROLE_STAGES ? t->links.at[i].stages
								: t->links.at[i].groups) = a;
	}
	return all;
}

struct linking
linking_of(const struct markup *m, struct str noun)
{
	static const char *const nouns[] = {"stage",    "stages",    "query", "queries",
					    "executor", "executors", NULL};
	const struct map *const maps[] = {&m->targets->stages, &m->targets->queries,
					  &m->targets->executors};
	int at = str_index(noun, nouns);

	return at < 0 ? (struct linking){0} : (struct linking){maps[at / 2], nouns[at - at % 2]};
}

/* Takes a word, and says whether it was an id of that list. */
static bool
put_id(const struct markup *m, struct linking l, struct str *rest)
{
	struct str id = {rest->p, 0};

	while (id.n < rest->n && isalnum((unsigned char)rest->p[id.n]))
		id.n++;
	/* "stage 34.0" is from Spark's own message, and "1,200" is a count. */
	if (!id.n || !map_get(l.ids, id) ||
	    (id.n + 1 < rest->n && rest->p[id.n] == '.' && is_digit(rest->p[id.n + 1])))
		return false;
	buf_add(m->to, S("<a"));
	put_choice(m, l.what, id);
	buf_char(m->to, '>');
	buf_add(m->to, id);
	buf_add(m->to, S("</a>"));
	*rest = str_from(*rest, id.n);
	return true;
}

/* "3, 4 and 7", but not the last of "3, 4 and 9 more". */
static void
put_ids(const struct markup *m, struct linking l, struct str *rest)
{
	static const char *const joints[] = {", ", ",", " and "};

	for (bool joined = put_id(m, l, rest); joined;) {
		joined = false;
		for (size_t i = 0; i < COUNT(joints) && !joined; i++) {
			struct str next = *rest, words = next;

			if (!str_drop_prefix(&next, joints[i]))
				continue;
			words = next;
			str_take(&words, ' ');
			if (str_starts(words, "more") ||
			    (words.n && !str_starts(words, "and ") && !str_starts(words, "on ") &&
			     i < 2 && !is_digit(words.p[0])))
				return;
			buf_add(m->to, str_of(joints[i]));
			*rest = next;
			if (!(joined = put_id(m, l, rest)))
				return;
		}
	}
}

void
put_linked_text(const struct markup *m, struct str raw)
{
	while (raw.n) {
		const char *space = memchr(raw.p, ' ', raw.n);
		struct str word = {raw.p, space ? (size_t)(space - raw.p) : raw.n}, noun = word;

		str_drop_prefix(&noun, "(");

		struct linking l = linking_of(m, noun);
		put_text(m->to, (struct str){word.p, word.n + !!space});
		raw = str_from(raw, word.n + !!space);
		if (l.ids)
			put_ids(m, l, &raw);
	}
}

void
put_linked_ids(const struct markup *m, struct linking l, struct str raw)
{
	put_ids(m, l, &raw);
	put_text(m->to, raw);
}

/* "./" keeps a name with a colon from being taken for a scheme. */
void
put_file_link(struct buf *to, struct str file, struct str text)
{
	bool in_page = str_drop_prefix(&file, "#why=");

	buf_add(to, in_page                 ? S("<a href=\"#why=")
		    : str_starts(file, "/") ? S("<a href=\"file://")
					    : S("<a href=\"./"));
	for (size_t i = 0; i < file.n; i++) {
		unsigned char c = (unsigned char)file.p[i];

		if (c < 0x80 && (isalnum(c) || (c && strchr("-_./~", c))))
			buf_char(to, (char)c);
		else
			buf_printf(to, "%%%02X", c);
	}
	buf_add(to, S("\">"));
	put_text(to, text);
	buf_add(to, S("</a>"));
}
