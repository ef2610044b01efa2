/* page.h - what is to be shown, apart from how: headings, notes, tables and pictures. */
#ifndef PAGE_PAGE_H
#define PAGE_PAGE_H
#include "base/arena.h"

/* No table is worth building with more rows than this, nor a page with more panels. */
enum { MOST_ROWS = 12000, MOST_PANELS = 1000, MOST_SPARKS = 20 };

enum tone { TONE_PLAIN, TONE_GOOD, TONE_WARN, TONE_BAD, TONE_FAINT };

/* Pictures take their numbers as fractions of the cell's width. */
enum cell_shape {
	SHAPE_TEXT,
	SHAPE_BAR, /* at[0] is its length */
	SHAPE_BOX, /* min, p50, p95, max */
	SHAPE_SPARK,
};

/* A few values as bars, each a fraction of the cell's height, or below 0 if it is not known. */
struct spark {
	size_t n;
	double heights[MOST_SPARKS];
	enum tone tones[MOST_SPARKS];
};

struct cell {
	struct str text; /* raw: it may hold anything that a log can */
	enum cell_shape shape : 8;
	enum tone tone : 8;
	bool has_key;
	char unit;  /* keys are sorted by this first */
	double key; /* to sort by */
	union {
		float at[4];
		const struct spark *spark;
		const char *href; /* where a text leads; may be NULL */
	};
};

enum {
	COLUMN_RIGHT = 1,
	COLUMN_ELASTIC = 2,  /* may be cut short to fit */
	COLUMN_OPTIONAL = 4, /* may be left out to fit */
	COLUMN_TREE = 8, /* its spaces count, and the order of the rows; if it is last, it wraps */
	COLUMN_ALWAYS = 16, /* though it is optional in a terminal, a phone shows it */
};

struct table_column {
	const char *title;
	unsigned flags;
};

/* On the web page, a query, a stage or a job that is chosen narrows the tables of its parts. */
enum table_role {
	ROLE_NONE,
	ROLE_QUERIES,
	ROLE_STAGES,
	ROLE_OPERATORS,
	ROLE_JOBS,
	ROLE_RUNS,
	ROLE_EXECUTORS
};

struct row_links {
	struct str groups, stages; /* comma lists of ids; a group is a query, or a recurring job */
};

struct table_option {
	const char *name, *value;
};

struct table {
	enum table_role role;
	VEC(struct table_column) columns;
	VEC(struct cell) cells;
	VEC(struct row_links) links; /* one for each row, if it has a role */
	size_t left_out;             /* rows that were not added */
	const char *elsewhere;       /* where all the rows are, if a page could have too many */
	const char *picture;         /* if a script draws it in place of a table: which picture */
	VEC(struct table_option) options; /* of that */
};

/* An href is a path, or a fragment of name=value pairs, or both; and it is already escaped. */
struct link {
	const char *text, *href;
};

struct links {
	struct link *at;
	size_t n, cap;
};

/* A headline figure, a finding, or a text to copy. Any part may be NULL. */
struct card {
	enum tone tone;
	const char *anchor; /* the fragment that leads to it */
	const char *title, *amount, *text, *advice, *code;
	struct links links;
};

/* A line of a tree. Its bar runs between two fractions of the picture's width. */
struct bar {
	unsigned depth;
	double from, upto;
	const char *colour; /* a class of the style sheet */
	const char *anchor, *text, *amount, *share;
	struct links links;
	bool open; /* at first */
};

struct bars {
	struct bar *at; /* each after its parent */
	size_t n, cap;
};

/* A terminal has only the first five. */
enum block_kind {
	BLOCK_TITLE, /* on the web its label says what sort of page it opens */
	BLOCK_HEADING,
	BLOCK_NOTE,
	BLOCK_BANNER,
	BLOCK_TABLE,
	BLOCK_BYLINE,
	BLOCK_VIEW,   /* what follows is a tab with that title, which its label names in a link */
	BLOCK_PANEL,  /* what follows is shown when a link has its text, such as "stage=4" */
	BLOCK_COLUMN, /* what follows takes half the width, if there is room for that */
	BLOCK_TILE,
	BLOCK_CARD,
	BLOCK_COPY, /* a card whose text is for a file, and whose code is for a command */
	BLOCK_BARS,
};

struct block {
	enum block_kind kind;
	enum tone tone;
	const char *label; /* may be NULL */
	struct str text;
	union {
		struct table *table;
		struct card *card;
		struct bars *bars;
	};
};

/* All zeroes is the empty page. */
struct page {
	struct arena arena;
	VEC(struct block) blocks;
	const char *heading; /* waits for something to stand under it */
	bool web;
	size_t left_out;   /* reports that would not fit a web page, and so were not built */
	struct str title;  /* for a browser's tab, if not the first block's text */
	const char *index; /* the href of the list of runs that it is one of; may be NULL */
};

/* Adds a block that has nothing but a text, and forgets a heading that still waits. */
struct block *page_mark(struct page *p, enum block_kind kind, struct str text);
/* Starts a tab of the web page. */
void page_view(struct page *p, const char *name, const char *title);
void page_heading(struct page *p, const char *text);
void page_note(struct page *p, enum tone tone, const char *label, const char *format, ...)
	PRINTF(4, 5);
struct card *page_card(struct page *p, enum block_kind kind, struct card card);
struct bars *page_bars(struct page *p);
struct table *page_table(struct page *p);
void table_column(struct page *p, struct table *t, const char *title, unsigned flags);
void table_add(struct page *p, struct table *t, struct cell c);

/* A table with these columns, and one whole row of it. */
#define PAGE_TABLE(p, ...) page_table_of(p, (struct table_column[]){__VA_ARGS__, {0}})
#define TABLE_ROW(p, t, ...) table_add_row(p, t, (struct cell[]){__VA_ARGS__})
struct table *page_table_of(struct page *p, const struct table_column *columns);
void table_add_row(struct page *p, struct table *t, const struct cell *cells);

static inline size_t
table_rows(const struct table *t)
{
	return t->columns.n ? t->cells.n / t->columns.n : 0;
}

/* Whether it has room for another row. One that it has not is counted as left out. */
bool table_has_room(struct table *t);
/* A table whose columns all have an empty title has no line of them. */
bool table_has_titles(const struct table *t);

/* These last as long as the page. A field is unescaped; a long one is cut at `most` bytes. */
const char *page_field(struct page *p, struct str field, size_t most);
const char *page_amount(struct page *p, double value, struct str unit);
/* Timers overlap a little, but a part far above its whole is no share, and reads "n/a". */
enum { MOST_PERCENT = 125 };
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

#endif
