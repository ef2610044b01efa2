/* markup.h - the pieces of the web page. Whatever came from a log stays text. */
#ifndef STATVIEW_HTML_MARKUP_H
#define STATVIEW_HTML_MARKUP_H
#include "base/map.h"
#include "page/page.h"

extern const char *const tone_classes[];

/* The ids that a link can choose: those that one subject's tables have. */
struct targets {
	struct map stages, queries, executors;
};

/* Those of one kind, and its name in a link. */
struct linking {
	const struct map *ids;
	const char *what;
};

/* Where a page is being written, and how much of it there is room for. */
struct markup {
	struct buf *to;
	size_t most_rows; /* of one table or picture */
	const struct targets *targets;
	size_t subject; /* its place on the page, from 0 */
	bool in_panel;  /* there are many, so their tables do without the keys for sorting */
};

void put_text(struct buf *to, struct str raw);
void put_element(struct buf *to, const char *tag, struct str raw);
/* Nothing, if it is empty. */
void put_attribute(struct buf *to, const char *name, struct str raw);
/* Rounded to that many places. */
void put_number(struct buf *to, double value, unsigned places);
/* A fraction, kept from 0 to 1, as "25%". */
void put_percent(struct buf *to, double fraction, unsigned places);
/* The attributes by which a choice narrows rows and dims spans. */
void put_links(struct buf *to, struct row_links links);
/* The href that chooses a "query", a "stage" or a "job". */
void put_choice(const struct markup *m, const char *what, struct str id);
/* Says how many of all are shown, unless all are. */
void put_left_out(struct buf *to, size_t shown, size_t all, const char *noun,
		  const char *elsewhere);

/* links.c: finds the targets among blocks; writes a sentence, or a list of ids, with its links. */
struct targets targets_among(struct arena *a, const struct block *first, const struct block *end,
			     size_t most_rows);
void put_linked_text(const struct markup *m, struct str raw);
/* By a word or a column's title. It has no ids unless that is of stages, queries or executors. */
struct linking linking_of(const struct markup *m, struct str noun);
void put_linked_ids(const struct markup *m, struct linking l, struct str raw);
void put_file_link(struct buf *to, struct str file, struct str text);

void put_table(const struct markup *m, const struct table *t);
void put_picture(const struct markup *m, const struct picture *p);

#endif
