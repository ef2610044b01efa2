/* markup.h - the pieces of the web page. Whatever came from a log stays text. */
#ifndef STATVIEW_HTML_MARKUP_H
#define STATVIEW_HTML_MARKUP_H
#include "base/map.h"
#include "page/page.h"

extern const char *const tone_classes[];

/* Where a page is being written, and how much of it there is room for. */
struct markup {
	struct buf *to;
	size_t most_rows;          /* of one table or picture */
	const struct map *targets; /* the fragments that lead somewhere, by their first pair */
	size_t subject;            /* its place on the page, from 0 */
	bool links_words;          /* "stage 4" in a text is this subject's stage 4 */
	bool in_panel; /* there are many, so their tables do without the keys for sorting */
};

void put_text(struct buf *to, struct str raw);
void put_element(struct buf *to, const char *tag, struct str raw);
/* Nothing, if it is empty. */
void put_attribute(struct buf *to, const char *name, struct str raw);
/* Rounded to that many places. */
void put_number(struct buf *to, double value, unsigned places);
/* A fraction, kept from 0 to 1, as "25%". */
void put_percent(struct buf *to, double fraction, unsigned places);
/* Says how many of all are shown, unless all are. */
void put_left_out(struct buf *to, size_t shown, size_t all, const char *noun,
		  const char *elsewhere);

/* links.c. Adds those of a table's rows to the targets. */
void add_targets(struct arena *a, struct map *targets, const struct table *t, size_t most_rows);
/* What a row of a table with that role chooses, such as "stage"; or NULL. */
const char *chosen_by(enum table_role role);
/* Whether a link is to another file, or to something that this page has. */
bool leads_somewhere(const struct markup *m, const char *href);
void put_href(const struct markup *m, const char *href);
/* Only the text, if the link would lead nowhere. */
void put_link(const struct markup *m, const char *href, struct str raw);
/* Those that lead somewhere. */
void put_link_list(const struct markup *m, struct links links);
/* A link that chooses a query, a stage, a job or an executor. */
void put_choice(const struct markup *m, const char *what, struct str id, struct str raw);
/* A sentence, or a list of ids under a column's title, with a link for each that it names. */
void put_linked_text(const struct markup *m, struct str raw);
void put_linked_ids(const struct markup *m, const char *what, struct str raw);
/* "stage" for "stages"; NULL unless the word is of stages, queries or executors. */
const char *linked_noun(const struct markup *m, struct str word);

void put_table(const struct markup *m, const struct table *t);

/* cards.c */
void put_note(const struct markup *m, const struct block *b);
void put_tile(const struct markup *m, const struct card *c);
void put_card(const struct markup *m, const struct card *c);
void put_copy(const struct markup *m, const struct card *c);
void put_bars(const struct markup *m, const struct bars *bars);
/* A table's rows, for the script that draws them. */
void put_picture(const struct markup *m, const struct table *t);

#endif
