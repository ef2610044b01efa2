/* links.c - a link is written only if it leads somewhere. So is one for each stage, query and
 * executor that a text names. */
#include "base/escape.h"
#include "statview/html/markup.h"
#include <ctype.h>

/* A buffer with the href that chooses something. */
#define CHOICE(name, what, id) \
	SHORT_TEXT(name); \
	put_fragment(&(name), what, id)

static void
put_fragment(struct buf *to, const char *what, struct str id)
{
	buf_char(to, '#');
	buf_add(to, str_of(what));
	buf_char(to, '=');
	put_url_part(to, id);
}

const char *
chosen_by(enum table_role role)
{
	static const char *const nouns[] = {[ROLE_QUERIES] = "query",
					    [ROLE_STAGES] = "stage",
					    [ROLE_JOBS] = "job",
					    [ROLE_EXECUTORS] = "executor"};

	return nouns[role];
}

void
add_targets(struct arena *a, struct map *targets, const struct table *t, size_t most_rows)
{
	for (size_t i = 0; chosen_by(t->role) && i < MIN(t->links.n, most_rows); i++) {
		CHOICE(href, chosen_by(t->role),
		       t->role == ROLE_STAGES ? t->links.at[i].stages : t->links.at[i].groups);
		*map_at(a, targets, buf_str(&href)) = a;
		buf_free(&href);
	}
}

bool
leads_somewhere(const struct markup *m, const char *href)
{
	return href &&
	       (*href != '#' || map_get(m->targets, (struct str){href, strcspn(href, "&")}));
}

void
put_href(const struct markup *m, const char *href)
{
	struct str rest = str_of(href);

	if (m->subject && str_drop_prefix(&rest, "#"))
		buf_printf(m->to, "#app=%zu&amp;", m->subject);
	put_text(m->to, rest);
}

void
put_link(const struct markup *m, const char *href, struct str raw)
{
	bool leads = leads_somewhere(m, href);

	if (leads) {
		buf_add(m->to, S("<a href=\""));
		put_href(m, href);
		buf_add(m->to, S("\">"));
	}
	put_text(m->to, raw);
	buf_add(m->to, leads ? S("</a>") : S(""));
}

void
put_link_list(const struct markup *m, struct links links)
{
	bool begun = false;

	EACH (l, links) {
		if (!leads_somewhere(m, l->href))
			continue;
		buf_add(m->to, begun ? S(" ") : S(" <span class=links>"));
		put_link(m, l->href, str_of(l->text));
		begun = true;
	}
	buf_add(m->to, begun ? S("</span>") : S(""));
}

void
put_choice(const struct markup *m, const char *what, struct str id, struct str raw)
{
	CHOICE(href, what, id);
	put_link(m, buf_cstr(&href), raw);
	buf_free(&href);
}

const char *
linked_noun(const struct markup *m, struct str word)
{
	static const char *const nouns[] = {"stage",    "stages",    "query", "queries",
					    "executor", "executors", NULL};
	int at = m->links_words && word.n >= 5 && strchr("sqe", word.p[0]) ? str_index(word, nouns)
									   : -1;

	return at < 0 ? NULL : nouns[at - at % 2];
}

/* Takes a word if it is an id, and says whether it was. Its link's text starts at `from`. */
static bool
put_id(const struct markup *m, const char *what, const char *from, struct str *rest)
{
	struct str id = {rest->p, 0};

	while (id.n < rest->n && isalnum((unsigned char)rest->p[id.n]))
		id.n++;

	CHOICE(href, what, id);
	/* "stage 34.0" is from Spark's own message. */
	bool is_id = id.n && leads_somewhere(m, buf_cstr(&href)) &&
		     !(id.n + 1 < rest->n && rest->p[id.n] == '.' && is_digit(rest->p[id.n + 1]));

	if (is_id) {
		*rest = str_from(*rest, id.n);
		put_link(m, href.p, str_span(from, id.p + id.n));
	}
	buf_free(&href);
	return is_id;
}

/* The rest of "3, 4 and 7", but not the last of "3, 4 and 9 more". */
static void
put_later_ids(const struct markup *m, const char *what, struct str *rest)
{
	static const char *const joints[] = {", ", ",", " and "};

	for (bool joined = true; joined;) {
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
			if (!(joined = put_id(m, what, rest->p, rest)))
				return;
		}
	}
}

void
put_linked_text(const struct markup *m, struct str raw)
{
	struct str unwritten = raw;

	while (raw.n) {
		struct str noun = str_take(&raw, ' ');

		str_drop_prefix(&noun, "(");

		const char *what = raw.n ? linked_noun(m, noun) : NULL;
		if (!what)
			continue;
		put_text(m->to, str_span(unwritten.p, noun.p));
		unwritten = str_from(unwritten, (size_t)(noun.p - unwritten.p));
		if (put_id(m, what, noun.p, &raw)) {
			put_later_ids(m, what, &raw);
			unwritten = raw;
		}
	}
	put_text(m->to, unwritten);
}

void
put_linked_ids(const struct markup *m, const char *what, struct str raw)
{
	if (put_id(m, what, raw.p, &raw))
		put_later_ids(m, what, &raw);
	put_text(m->to, raw);
}
