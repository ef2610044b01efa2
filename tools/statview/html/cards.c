/* cards.c - what is neither a table nor the page's frame: notes, cards, trees and pictures. */
#include "statview/html/markup.h"

void
put_note(const struct markup *m, const struct block *b)
{
	buf_add(m->to, b->label ? S("<p class=\"note ") : S("<p class=\"aside "));
	buf_add(m->to, str_of(tone_classes[b->tone]));
	buf_add(m->to, S("\">"));
	if (b->label)
		put_element(m->to, "b", str_of(b->label));
	buf_add(m->to, S("<span>"));
	put_linked_text(m, b->text);
	buf_add(m->to, S("</span></p>\n"));
}

/* Nothing, if there is no text. */
static void
put_part(const struct markup *m, const char *tag, const char *class, const char *text)
{
	if (!text || !*text)
		return;
	buf_printf(m->to, "<%s class=%s>", tag, class);
	put_linked_text(m, str_of(text));
	buf_printf(m->to, "</%s>", tag);
}

static void
put_anchor(struct buf *to, const char *anchor)
{
	put_attribute(to, "data-at", str_of(anchor));
	buf_char(to, '>');
}

void
put_tile(const struct markup *m, const struct card *c)
{
	buf_printf(m->to, "<div class=\"tile %s\">", tone_classes[c->tone]);
	put_part(m, "h2", "title", c->title);
	put_part(m, "p", "amount", c->amount);
	buf_add(m->to, S("<p class=text>"));
	put_linked_text(m, str_of(c->text));
	put_link_list(m, c->links);
	buf_add(m->to, S("</p></div>\n"));
}

/* The style sheet gives that a capital, which the name of a setting must not get. */
static bool
starts_with_a_word(const char *text)
{
	return text[strspn(text, "abcdefghijklmnopqrstuvwxyz")] == ' ';
}

void
put_card(const struct markup *m, const struct card *c)
{
	buf_printf(m->to, "<div class=\"%s %s\"", c->title ? "finding" : "leads",
		   tone_classes[c->tone]);
	put_anchor(m->to, c->anchor);
	put_part(m, "h3", "title", c->title);
	put_part(m, "p", "amount", c->amount);
	put_part(m, "p", c->text && starts_with_a_word(c->text) ? "sentence" : "text", c->text);
	put_part(m, "p", "advice", c->advice);
	put_part(m, "code", "code", c->code);
	put_link_list(m, c->links);
	buf_add(m->to, S("</div>\n"));
}

static void
put_lines(struct buf *to, const char *form, struct str text)
{
	buf_printf(to, "<pre data-form=%s>", form);
	while (str_drop_prefix(&text, "\n"))
		continue;
	while (text.n) {
		put_text(to, str_take(&text, '\n'));
		buf_add(to, text.n ? S("&#10;") : S(""));
	}
	buf_add(to, S("</pre>"));
}

void
put_copy(const struct markup *m, const struct card *c)
{
	buf_add(m->to, S("<div class=copy><details><summary>"));
	put_text(m->to, str_of(c->title));
	buf_add(m->to, S("</summary>"));
	put_lines(m->to, "flags", str_of(c->code));
	put_lines(m->to, "file", str_of(c->text));
	buf_add(m->to, S("</details></div>\n"));
}

static void
put_bar(const struct markup *m, const struct bar *b)
{
	struct buf *to = m->to;

	buf_add(to, S("<span class=what>"));
	put_linked_text(m, str_of(b->text));
	put_link_list(m, b->links);
	buf_add(to, S("</span>"));
	put_element(to, "b", str_of(b->amount));
	put_element(to, "small", str_of(b->share));
	buf_add(to, S("<i class="));
	buf_add(to, str_of(b->colour));
	buf_add(to, S(" style=--a:"));
	put_percent(to, MIN(b->from, b->upto), 1);
	buf_add(to, S(";--b:"));
	put_percent(to, MAX(b->from, b->upto), 1);
	buf_add(to, S("></i>"));
}

static void
put_legend(struct buf *to, const struct bars *bars)
{
	static const char *const meanings[][2] = {
		{"working", "tasks at work"}, {"waiting", "idle or waiting"},
		{"driver", "the driver"},     {"start", "the start"},
		{"failed", "failed or lost"}, {"gain", "less time"},
		{"loss", "more time"}};

	buf_add(to, S("<p class=legend>"));
	for (size_t i = 0; i < COUNT(meanings); i++) {
		const struct bar *b = bars->at;

		while (b < END_OF(*bars) && strcmp(b->colour, meanings[i][0]) != 0)
			b++;
		if (b < END_OF(*bars))
			buf_printf(to, "<span><i class=%s></i>%s</span>", meanings[i][0],
				   meanings[i][1]);
	}
	buf_add(to, S("</p>"));
}

/* A branch opens and closes by itself, with no script. */
void
put_bars(const struct markup *m, const struct bars *bars)
{
	put_legend(m->to, bars);
	buf_add(m->to, S("<div class=bars>"));
	EACH (b, *bars) {
		unsigned next = b + 1 < END_OF(*bars) ? b[1].depth : 0;
		bool branches = next > b->depth;

		buf_add(m->to, !branches ? S("\n<div class=branch")
			       : b->open ? S("\n<details open><summary class=branch")
					 : S("\n<details><summary class=branch"));
		buf_add(m->to, S(" style=--depth:"));
		put_number(m->to, b->depth, 0);
		put_anchor(m->to, b->anchor);
		put_bar(m, b);
		buf_add(m->to, branches ? S("</summary>") : S("</div>"));
		for (unsigned depth = b->depth; depth > next; depth--)
			buf_add(m->to, S("</details>"));
	}
	buf_add(m->to, S("</div>\n"));
}

/* Lines of tab-separated fields, under their names. put_text() leaves no tab or newline in one. */
void
put_picture(const struct markup *m, const struct table *t)
{
	size_t rows = t->elsewhere ? MIN(table_rows(t), m->most_rows) : table_rows(t);
	struct buf *to = m->to;

	buf_add(to, S("<figure"));
	put_attribute(to, "data-picture", str_of(t->picture));
	EACH (o, t->options) {
		buf_printf(to, " data-%s=\"", o->name);
		put_text(to, str_of(o->value));
		buf_char(to, '"');
	}
	buf_add(to, S(" data-rows=\""));
	EACH (c, t->columns) {
		buf_add(to, c > t->columns.at ? S("\t") : S(""));
		buf_add(to, str_of(c->title));
	}
	for (size_t i = 0; i < rows * t->columns.n; i++) {
		const struct cell *c = &t->cells.at[i];

		buf_char(to, i % t->columns.n ? '\t' : '\n');
		if (c->has_key)
			put_number(to, c->key, 3);
		else if (leads_somewhere(m, c->href))
			put_href(m, c->href);
		else
			put_text(to, c->text);
	}
	buf_add(to,
		S("\"><p class=\"aside unscripted\">This picture needs JavaScript.</p></figure>\n"));
	put_left_out(to, rows, table_rows(t) + t->left_out, "parts of this picture", t->elsewhere);
}
