/* html.c - a page as one HTML file that needs no network. Whatever came from a log stays text. */
#include "base/embed.h"
#include "base/utf8.h"
#include "page/page.h"
#include <math.h>

enum { MOST_LANES = 60 };

static const char *const tone_classes[] = {"", "good", "warn", "bad", "faint"};
static const char *const role_names[] = {"", "queries", "stages", "operators", "timeline"};

static void
put_text(struct buf *to, struct str raw)
{
	struct buf safe = {0};

	utf8_printable(&safe, raw);
	for (size_t i = 0; i < safe.n; i++) {
		if (strchr("<>&\"'", safe.p[i]))
			buf_printf(to, "&#%d;", safe.p[i]);
		else
			buf_char(to, safe.p[i]);
	}
	buf_free(&safe);
}

static void
put_element(struct buf *to, const char *tag, struct str raw)
{
	buf_printf(to, "<%s>", tag);
	put_text(to, raw);
	buf_printf(to, "</%s>", tag);
}

static void
put_attribute(struct buf *to, const char *name, struct str raw)
{
	if (!raw.n)
		return;
	buf_printf(to, " %s=\"", name);
	put_text(to, raw);
	buf_char(to, '"');
}

static double
percent(double fraction)
{
	return 100 * fmin(fmax(fraction, 0), 1);
}

static void
put_mark(struct buf *to, const char *class, double from, double upto)
{
	buf_printf(to, "<i class=%s style=\"left:%.1f%%;width:%.1f%%\"></i>", class, percent(from),
		   percent(upto) - percent(from));
}

static void
put_cell(struct buf *to, const struct cell *c, unsigned flags)
{
	buf_printf(to, "<td class=\"%s%s\"",
		   flags & COLUMN_RIGHT     ? "n "
		   : flags & COLUMN_ELASTIC ? "e "
					    : "",
		   tone_classes[c->tone]);
	if (c->has_key)
		buf_printf(to, " data-k=\"%.15g\"", c->key);
	if (c->shape == SHAPE_BOX)
		put_attribute(to, "title", c->text);
	buf_char(to, '>');
	if (c->shape == SHAPE_BAR) {
		buf_add(to, S("<span class=bar>"));
		put_mark(to, "fill", 0, c->at[0]);
		buf_add(to, S("</span>"));
	}
	if (c->shape == SHAPE_BOX) {
		buf_add(to, S("<span class=box>"));
		put_mark(to, "range", c->at[0], c->at[3]);
		put_mark(to, "body", c->at[1], c->at[2]);
		put_mark(to, "median", c->at[1], c->at[1]);
		buf_add(to, S("</span>"));
	} else {
		put_text(to, c->text);
	}
}

static void
put_links(struct buf *to, const struct table *t, size_t row)
{
	if (row < t->links.n) {
		put_attribute(to, "data-q", t->links.at[row].queries);
		put_attribute(to, "data-s", t->links.at[row].stages);
	}
}

static void
put_table(struct buf *to, const struct table *t)
{
	buf_add(to, S("<div class=scroll><table"));
	put_attribute(to, "data-role", str_of(role_names[t->role]));
	buf_add(to, S("><thead><tr>"));
	EACH (c, t->columns) {
		if (!table_has_titles(t))
			break;
		buf_add(to, c->flags & COLUMN_RIGHT ? S("<th class=n>") : S("<th>"));
		put_element(to, "button", str_of(c->title));
	}
	buf_add(to, S("<tbody>"));
	for (size_t i = 0; i < t->cells.n; i++) {
		if (i % t->columns.n == 0) {
			buf_add(to, S("\n<tr"));
			put_links(to, t, i / t->columns.n);
			buf_char(to, '>');
		}
		put_cell(to, &t->cells.at[i], t->columns.at[i % t->columns.n].flags);
	}
	buf_add(to, S("</table></div>\n"));
}

/* Its cells are spans in order of their start, and its columns' titles mark the axis. */
static void
put_timeline(struct buf *to, const struct table *t)
{
	double lane_ends[MOST_LANES] = {0};
	size_t lanes = 1;

	buf_add(to, S("<div class=timeline>"));
	for (size_t i = 0; i < t->cells.n; i++) {
		const struct cell *c = &t->cells.at[i];
		size_t lane = 0;

		while (lane < MOST_LANES - 1 && lane_ends[lane] > c->at[0])
			lane++;
		lane_ends[lane] = c->at[1];
		lanes = MAX(lanes, lane + 1);
		buf_printf(to, "\n<i class=\"%s\" style=\"--lane:%zu;left:%.3f%%;width:%.3f%%\"",
			   tone_classes[c->tone], lane, percent(c->at[0]),
			   percent(c->at[1]) - percent(c->at[0]));
		put_links(to, t, i);
		put_attribute(to, "title", c->text);
		buf_char(to, '>');
		put_text(to, c->at[1] - c->at[0] > 0.03 ? t->links.at[i].stages : S(""));
		buf_add(to, S("</i>"));
	}
	buf_printf(to, "<div class=lanes style=\"--lane:%zu\"></div></div><div class=axis>", lanes);
	EACH (c, t->columns)
		put_element(to, "span", str_of(c->title));
	buf_add(to, S("</div>\n"));
}

static void
put_block(struct buf *to, const struct block *b, bool first)
{
	if (b->kind == BLOCK_TITLE) {
		buf_add(to, first ? S("<article>") : S("</article><article>"));
		put_element(to, "h1", b->text);
	} else if (b->kind == BLOCK_HEADING) {
		put_element(to, "h2", b->text);
	} else if (b->kind == BLOCK_NOTE) {
		buf_printf(to, "<p class=\"%s %s\">", b->label ? "note" : "aside",
			   tone_classes[b->tone]);
		if (b->label)
			put_element(to, "b", str_of(b->label));
		put_element(to, "span", b->text);
		buf_add(to, S("</p>\n"));
	} else {
		(b->table->role == ROLE_TIMELINE ? put_timeline : put_table)(to, b->table);
	}
}

void
render_html(struct buf *to, const struct page *p)
{
	buf_add(to,
		S("<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n"
		  "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
		  "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"));
	put_element(to, "title", p->blocks.n ? p->blocks.at[0].text : S("evstat"));
	buf_printf(to,
		   "\n<style>\n%.*s</style></head>\n<body><button id=theme>Light / dark</button>\n",
		   FMT(embedded_page_css));
	EACH (b, p->blocks)
		put_block(to, b, b == p->blocks.at);
	buf_printf(to, "</article>\n<script>\n%.*s</script></body></html>\n",
		   FMT(embedded_page_js));
}
