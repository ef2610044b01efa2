/* pictures.c - the tables that scripts draw. */
#include "statview/web/web.h"

struct table *
page_picture(struct page *p, const char *name, const char *const *columns)
{
	struct table *t = page_table(p);

	t->picture = name;
	for (; *columns; columns++)
		table_column(p, t, *columns, 0);
	return t;
}

struct cell
cell_number(double value)
{
	return (struct cell){.has_key = true, .key = value};
}

void
picture_option(struct page *p, struct table *t, const char *name, const char *value)
{
	PUSH(&p->arena, t->options, ((struct table_option){name, value}));
}

struct table *
page_chart(struct page *p, const char *title, const char *x_unit, const char *y_unit)
{
	struct table *t = PICTURE(p, "chart", "shape", "series", "colour", "x", "y", "low", "high",
				  "hint", "label");

	picture_option(p, t, "title", title);
	picture_option(p, t, "x", x_unit);
	picture_option(p, t, "y", y_unit);
	return t;
}

void
chart_add(struct page *p, struct table *chart, struct point point)
{
	TABLE_ROW(p, chart, cell_text(point.shape, TONE_PLAIN), cell_text(point.series, TONE_PLAIN),
		  cell_text(point.colour, TONE_PLAIN), cell_number(point.x), cell_number(point.y),
		  cell_number(point.low), cell_number(point.high),
		  cell_text(point.hint, TONE_PLAIN), cell_text(point.label, TONE_PLAIN));
}
