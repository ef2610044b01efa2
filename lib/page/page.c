#include "page/page.h"
#include "record/record.h"
#include "stat/units.h"
#include <math.h>

static void
add_block(struct page *p, struct block b)
{
	if (p->heading)
		PUSH(&p->arena, p->blocks,
		     ((struct block){.kind = BLOCK_HEADING, .text = str_of(p->heading)}));
	p->heading = NULL;
	PUSH(&p->arena, p->blocks, b);
}

struct block *
page_mark(struct page *p, enum block_kind kind, struct str text)
{
	p->heading = NULL;
	add_block(p, (struct block){.kind = kind, .text = text});
	return END_OF(p->blocks) - 1;
}

void
page_view(struct page *p, const char *name, const char *title)
{
	page_mark(p, BLOCK_VIEW, str_of(title))->label = name;
}

void
page_heading(struct page *p, const char *text)
{
	p->heading = text;
}

void
page_note(struct page *p, enum tone tone, const char *label, const char *format, ...)
{
	SHORT_TEXT(text);
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	add_block(p, (struct block){BLOCK_NOTE, tone, label, arena_keep(&p->arena, &text)});
}

struct card *
page_card(struct page *p, enum block_kind kind, struct card card)
{
	struct card *kept = NEW(&p->arena, struct card);

	*kept = card;
	add_block(p, (struct block){.kind = kind, .card = kept});
	return kept;
}

struct bars *
page_bars(struct page *p)
{
	struct bars *bars = NEW(&p->arena, struct bars);

	add_block(p, (struct block){.kind = BLOCK_BARS, .bars = bars});
	return bars;
}

struct table *
page_table(struct page *p)
{
	struct table *t = NEW(&p->arena, struct table);

	add_block(p, (struct block){.kind = BLOCK_TABLE, .table = t});
	return t;
}

struct table *
page_table_of(struct page *p, const struct table_column *columns)
{
	struct table *t = page_table(p);

	for (; columns->title; columns++)
		table_column(p, t, columns->title, columns->flags);
	return t;
}

void
table_column(struct page *p, struct table *t, const char *title, unsigned flags)
{
	PUSH(&p->arena, t->columns, ((struct table_column){title, flags}));
}

void
table_add(struct page *p, struct table *t, struct cell c)
{
	PUSH(&p->arena, t->cells, c);
}

void
table_add_row(struct page *p, struct table *t, const struct cell *cells)
{
	for (size_t i = 0; i < t->columns.n; i++)
		table_add(p, t, cells[i]);
}

bool
table_has_room(struct table *t)
{
	t->left_out += table_rows(t) >= MOST_ROWS;
	return table_rows(t) < MOST_ROWS;
}

bool
table_has_titles(const struct table *t)
{
	EACH (c, t->columns)
		if (*c->title)
			return true;
	return false;
}

const char *
page_field(struct page *p, struct str field, size_t most)
{
	SHORT_TEXT(text);

	unescape_field(&text, field);
	if (text.n > most) {
		for (text.n = most; text.n && (text.p[text.n] & 0xc0) == 0x80;)
			text.n--;
		buf_add(&text, S("..."));
	}
	return arena_keep(&p->arena, &text).p;
}

static struct str
amount_text(struct page *p, double value, struct str unit)
{
	SHORT_TEXT(text);

	put_human(&text, value, unit);
	return arena_keep(&p->arena, &text);
}

const char *
page_amount(struct page *p, double value, struct str unit)
{
	return amount_text(p, value, unit).p;
}

const char *
page_percent(struct page *p, double part, double whole)
{
	double percent = whole > 0 ? 100 * part / whole : 0;

	if (percent < 0 || percent > MOST_PERCENT)
		return "n/a";
	return percent > 0 && percent < 1
		       ? "<1%"
		       : arena_printf(&p->arena, "%lld%%", (long long)round(percent)).p;
}

struct cell
cell_text(const char *text, enum tone tone)
{
	return (struct cell){.text = str_of(text), .tone = tone};
}

struct cell
cell_field(struct page *p, struct str field)
{
	struct cell c = cell_text(page_field(p, field, 2000), TONE_PLAIN);

	c.has_key = rec_is_number(c.text);
	c.key = c.has_key ? field_number(c.text) : 0;
	return c;
}

struct cell
cell_amount(struct page *p, double value, struct str unit)
{
	return (struct cell){.text = amount_text(p, value, unit),
			     .has_key = true,
			     .unit = (char)(unit.n ? unit.p[0] : 0),
			     .key = value};
}

struct cell
cell_share(struct page *p, double part, double whole)
{
	double share = whole > 0 && 100 * part <= MOST_PERCENT * whole ? part / whole : 0;

	return (struct cell){str_of(page_percent(p, part, whole)), SHAPE_BAR, .has_key = true,
			     .key = share, .at = {(float)share}};
}
