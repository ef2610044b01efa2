/* page.h - what is to be shown, apart from how: headings, notes and tables. */
#ifndef PAGE_PAGE_H
#define PAGE_PAGE_H
#include "base/arena.h"

enum tone { TONE_PLAIN, TONE_GOOD, TONE_WARN, TONE_BAD, TONE_FAINT };

/* Pictures take their numbers as fractions of the cell's width. */
enum cell_shape {
	SHAPE_TEXT,
	SHAPE_BAR,  /* at[0] is its length */
	SHAPE_BOX,  /* min, p50, p95, max */
	SHAPE_SPAN, /* start, end */
};

struct cell {
	struct str text; /* raw: it may hold anything that a log can */
	enum cell_shape shape;
	enum tone tone;
	bool has_key;
	double key; /* to sort by */
	double at[4];
};

enum {
	COLUMN_RIGHT = 1,
	COLUMN_ELASTIC = 2,  /* may be cut short to fit */
	COLUMN_OPTIONAL = 4, /* may be left out to fit */
};

struct table_column {
	const char *title;
	unsigned flags;
};

/* On the web page, choosing a query or a stage narrows the tables below it. */
enum table_role { ROLE_NONE, ROLE_QUERIES, ROLE_STAGES, ROLE_OPERATORS, ROLE_TIMELINE };

struct row_links {
	struct str queries, stages; /* comma lists of ids */
};

struct table {
	enum table_role role;
	VEC(struct table_column) columns;
	VEC(struct cell) cells;
	VEC(struct row_links) links; /* one for each row, if it has a role */
};

enum block_kind { BLOCK_TITLE, BLOCK_HEADING, BLOCK_NOTE, BLOCK_TABLE };

struct block {
	enum block_kind kind;
	enum tone tone;
	const char *label; /* of a note; may be NULL */
	struct str text;
	struct table *table;
};

/* All zeroes is the empty page. */
struct page {
	struct arena arena;
	VEC(struct block) blocks;
	const char *heading; /* waits for something to stand under it */
};

void page_title(struct page *p, struct str text);
void page_heading(struct page *p, const char *text);
void page_note(struct page *p, enum tone tone, const char *label, const char *format, ...)
	PRINTF(4, 5);
struct table *page_table(struct page *p);
void table_column(struct page *p, struct table *t, const char *title, unsigned flags);
void table_add(struct page *p, struct table *t, struct cell c);

/* A table with these columns, and one whole row of it. */
#define PAGE_TABLE(p, ...) page_table_of(p, (struct table_column[]){__VA_ARGS__, {0}})
#define TABLE_ROW(p, t, ...) table_add_row(p, t, (struct cell[]){__VA_ARGS__})
struct table *page_table_of(struct page *p, const struct table_column *columns);
void table_add_row(struct page *p, struct table *t, const struct cell *cells);

/* A table whose columns all have an empty title has no line of them. */
bool table_has_titles(const struct table *t);

/* These last as long as the page. A field is unescaped; a long one is cut at `most` bytes. */
const char *page_field(struct page *p, struct str field, size_t most);
const char *page_amount(struct page *p, double value, struct str unit);
const char *page_percent(struct page *p, double part, double whole);

struct cell cell_text(const char *text, enum tone tone);
struct cell cell_field(struct page *p, struct str field);
struct cell cell_amount(struct page *p, double value, struct str unit);
struct cell cell_share(struct page *p, double part, double whole);

struct terminal {
	size_t width;
	bool colour, unicode;
};

/* What standard output is, by its size, COLUMNS, NO_COLOR, TERM and the locale. */
struct terminal terminal_of_stdout(void);
void render_text(struct buf *to, const struct page *p, const struct terminal *t);
void render_html(struct buf *to, const struct page *p);

#endif
