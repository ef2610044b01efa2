#include "statview/html/article.h"
#include "statview/html/markup.h"

/* What may be open, from the outermost. */
enum nesting { IN_VIEW, IN_COLUMN, IN_SECTION, NESTINGS };

struct writing {
	struct markup markup;
	const char *closings[NESTINGS];
	bool in_tiles;
};

static void
close_from(struct writing *w, enum nesting outermost)
{
	for (size_t i = NESTINGS; i-- > outermost;) {
		buf_add(w->markup.to, str_of(w->closings[i]));
		w->closings[i] = NULL;
	}
	w->in_tiles = false;
}

static void
open_at(struct writing *w, enum nesting level, const char *opening, const char *closing)
{
	close_from(w, level);
	buf_add(w->markup.to, str_of(opening));
	w->closings[level] = closing;
}

static bool
starts_a_view(const struct block *b)
{
	return b->kind == BLOCK_VIEW || b->kind == BLOCK_PANEL;
}

static bool
is_tab(const struct block *b, const struct block *end)
{
	return b->kind == BLOCK_VIEW && b + 1 < end && !starts_a_view(b + 1);
}

/* Panels come last, and the weightiest first. Returns the first that there is no room for. */
static const struct block *
end_of_panels(const struct article *a)
{
	const struct block *b = a->title;

	for (size_t panels = 0; b < a->end; b++)
		if (b->kind == BLOCK_PANEL && panels++ == a->most_panels)
			break;
	return b;
}

static void
add_target(struct arena *a, struct map *targets, const char *href)
{
	if (href)
		*map_at_borrowed(a, targets, str_of(href)) = a;
}

static struct map
targets_among(struct arena *a, const struct block *b, const struct block *end, size_t most_rows)
{
	struct map all = {0};

	for (; b < end; b++) {
		if (b->kind == BLOCK_TABLE)
			add_targets(a, &all, b->table, most_rows);
		else if (b->kind == BLOCK_PANEL)
			add_target(a, &all, b->text.p);
		else if (is_tab(b, end))
			add_target(a, &all, arena_printf(a, "#view=%s", b->label).p);
		else if (b->kind == BLOCK_CARD)
			add_target(a, &all, b->card->anchor);
		for (size_t i = 0; b->kind == BLOCK_BARS && i < b->bars->n; i++)
			add_target(a, &all, b->bars->at[i].anchor);
	}
	return all;
}

static void
put_each(struct buf *to, const struct article *a, enum block_kind kind, const char *opening)
{
	for (const struct block *b = a->title; b < a->end && !starts_a_view(b); b++) {
		if (b->kind != kind)
			continue;
		buf_add(to, str_of(opening));
		put_text(to, b->text);
		buf_add(to, S("</p>"));
	}
}

/* The tabs, and a partial log's banner, stay in view. */
static void
put_top(const struct markup *m, const struct article *a)
{
	struct buf *to = m->to;

	buf_add(to, S("<header>"));
	if (a->page->index)
		put_link(m, a->page->index, S("All the runs"));
	put_element(to, "h1", a->title->text);
	put_each(to, a, BLOCK_BYLINE, "<p class=byline>");
	buf_add(to, S("</header>\n<div class=top><nav>"));
	for (const struct block *b = a->title; b < a->end; b++) {
		if (!is_tab(b, a->end))
			continue;
		buf_add(to, S("<a href=\""));
		put_href(m, "#view=");
		buf_printf(to, "%s\">%.*s</a>", b->label, FMT(b->text));
	}
	buf_add(to, S("</nav>"));
	put_each(to, a, BLOCK_BANNER, "<p role=alert class=banner>");
	buf_add(to, S("</div>\n"));
}

/* A panel is kept as text until it is chosen. */
static void
put_view(struct writing *w, const struct block *b)
{
	struct buf *to = w->markup.to;

	w->markup.in_panel = b->kind == BLOCK_PANEL;
	if (b->kind == BLOCK_PANEL) {
		open_at(w, IN_VIEW, "<script type=text/plain", "</script>\n");
		put_attribute(to, "data-panel", b->text);
	} else {
		open_at(w, IN_VIEW, "<div class=view", "</div>\n");
		put_attribute(to, "data-view", str_of(b->label));
		if (!w->markup.subject)
			buf_printf(to, " id=\"view=%s\"", b->label);
	}
	buf_char(to, '>');
}

static void
put_contents(struct writing *w, const struct block *b)
{
	const struct markup *m = &w->markup;

	if (b->kind == BLOCK_TILE && !w->in_tiles)
		open_at(w, IN_SECTION, "<div class=tiles>", "</div>");
	else if (b->kind == BLOCK_HEADING || !w->closings[IN_SECTION] ||
		 w->in_tiles != (b->kind == BLOCK_TILE))
		open_at(w, IN_SECTION, "<section>", "</section>");
	w->in_tiles = b->kind == BLOCK_TILE;
	if (b->kind == BLOCK_HEADING)
		put_element(m->to, "h2", b->text);
	else if (b->kind == BLOCK_NOTE)
		put_note(m, b);
	else if (b->kind == BLOCK_TABLE)
		(b->table->picture ? put_picture : put_table)(m, b->table);
	else if (b->kind == BLOCK_BARS)
		put_bars(m, b->bars);
	else
		(b->kind == BLOCK_TILE   ? put_tile
		 : b->kind == BLOCK_COPY ? put_copy
					 : put_card)(m, b->card);
}

static void
put_block(struct writing *w, const struct block *b, const struct block *end)
{
	if (b->kind == BLOCK_BANNER || b->kind == BLOCK_BYLINE ||
	    (b->kind == BLOCK_VIEW && !is_tab(b, end)))
		return;
	if (starts_a_view(b)) {
		put_view(w, b);
		return;
	}
	if (!w->closings[IN_VIEW])
		put_view(w, &(struct block){BLOCK_VIEW, .label = "only"});
	if (b->kind == BLOCK_COLUMN)
		open_at(w, IN_COLUMN, "<div class=column>", "</div>");
	else
		put_contents(w, b);
}

const struct block *
put_article(struct buf *to, const struct article *a)
{
	const struct block *b = a->title + 1, *end = end_of_panels(a);
	struct arena scratch = {0};
	struct map targets = targets_among(&scratch, a->title, end, a->most_rows);
	struct writing w = {
		{to, a->most_rows, &targets, a->number, str_is(str_of(a->title->label), "run")}};

	buf_printf(to, "<article id=\"app=%zu\">", a->number);
	put_top(&w.markup, a);
	for (; b < end; b++) {
		struct writing before = w;
		size_t written = to->n;

		put_block(&w, b, end);
		if (to->n > a->most_bytes) {
			w = before;
			to->n = written;
			break;
		}
	}
	close_from(&w, IN_VIEW);
	buf_add(to, S("</article>\n"));
	arena_free(&scratch);
	return b < end ? b : a->end;
}
