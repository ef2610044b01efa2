/* tables.c - a table on the web page. */
#include "statview/html/markup.h"

/* The rows after these are kept as text, which a browser need not lay out or even parse. */
enum { FIRST_ROWS = 30, FIRST_ROWS_AT_MOST = 40 };

static const char *const role_names[] = {"",     "queries", "stages",   "operators",
					 "jobs", "runs",    "executors"};

/* What the cells of one column have in common. */
struct column_style {
	const char *noun; /* of the ids that it has, or NULL */
	bool mixed_units, left_out;
};

/* The style sheet draws it from these places. */
static void
put_drawing(struct buf *to, const char *class, const float *at, size_t count)
{
	buf_add(to, S("<i class="));
	buf_add(to, str_of(class));
	buf_add(to, S(" style="));
	for (size_t i = 0; i < count; i++) {
		buf_add(to, i ? S(";--") : S("--"));
		buf_char(to, (char)('a' + i));
		buf_char(to, ':');
		put_percent(to, at[i], 0);
	}
	buf_add(to, S("></i>"));
}

static void
put_spark(struct buf *to, const struct spark *s)
{
	enum { STEP = 4, HEIGHT = 16 };

	buf_printf(to, "<svg class=spark width=%zu height=%d>", s->n * STEP, HEIGHT);
	for (enum tone tone = TONE_PLAIN; tone <= TONE_FAINT; tone++) {
		bool begun = false;

		for (size_t i = 0; i < s->n; i++) {
			if (s->tones[i] != tone || s->heights[i] < 0)
				continue;
			if (!begun)
				buf_printf(to, "<path class=\"%s\" d=\"", tone_classes[tone]);
			buf_printf(to, "M%zu %dv-%d", i * STEP + STEP / 2, HEIGHT,
				   1 + (int)(s->heights[i] * (HEIGHT - 1)));
			begun = true;
		}
		buf_add(to, begun ? S("\"/>") : S(""));
	}
	buf_add(to, S("</svg>"));
}

static void
put_class(struct buf *to, unsigned flags, enum tone tone)
{
	if (!flags && !tone)
		return;
	buf_add(to, S(" class=\""));
	buf_add(to, flags & COLUMN_TREE      ? S("tree ")
		    : flags & COLUMN_RIGHT   ? S("n ")
		    : flags & COLUMN_ELASTIC ? S("e ")
					     : S(""));
	buf_add(to, flags & COLUMN_OPTIONAL && !(flags & COLUMN_ALWAYS) ? S("o ") : S(""));
	if (tone)
		buf_add(to, str_of(tone_classes[tone]));
	else
		to->n--;
	buf_char(to, '"');
}

static void
put_contents(const struct markup *m, const struct cell *c, const char *noun)
{
	struct buf *to = m->to;

	if (c->shape == SHAPE_SPARK) {
		put_spark(to, c->spark);
	} else if (c->shape == SHAPE_BOX) {
		put_drawing(to, "box", c->at, 3);
	} else if (c->shape == SHAPE_BAR) {
		put_drawing(to, "bar", c->at, 1);
		put_text(to, c->text);
	} else if (c->href) {
		put_link(m, c->href, c->text);
	} else if (noun && !c->unit) { /* a count of them is no id */
		put_linked_ids(m, noun, c->text);
	} else {
		put_text(to, c->text);
	}
}

static void
put_row(const struct markup *m, const struct table *t, size_t row,
	const struct column_style *styles)
{
	const char *chooses = chosen_by(t->role);
	struct row_links links = row < t->links.n ? t->links.at[row] : (struct row_links){0};
	struct buf *to = m->to;

	buf_add(to, S("\n<tr"));
	put_attribute(to, "data-g", links.groups);
	put_attribute(to, "data-s", links.stages);
	buf_char(to, '>');
	for (size_t i = 0; i < t->columns.n; i++) {
		const struct cell *c = &t->cells.at[row * t->columns.n + i];
		unsigned flags = t->columns.at[i].flags;

		if (styles[i].left_out)
			continue;
		buf_add(to, S("<td"));
		put_class(to, flags, c->tone);
		if (c->has_key && !m->in_panel) {
			buf_add(to, S(" data-k="));
			put_number(to, c->key, 4);
		}
		if (styles[i].mixed_units && c->unit)
			put_attribute(to, "data-u", (struct str){&c->unit, 1});
		if (c->shape == SHAPE_BOX || c->shape == SHAPE_SPARK)
			put_attribute(to, "title", c->text);
		buf_add(to, flags & COLUMN_ELASTIC && c->text.n ? S("><div>") : S(">"));
		if (chooses && !i)
			put_choice(m, chooses, t->role == ROLE_STAGES ? links.stages : links.groups,
				   c->text);
		else
			put_contents(m, c, styles[i].noun);
		buf_add(to, flags & COLUMN_ELASTIC && c->text.n ? S("</div>") : S(""));
	}
}

static struct column_style
style_of(const struct markup *m, const struct table *t, size_t column)
{
	struct column_style s = {linked_noun(m, str_of(t->columns.at[column].title))};
	char unit = 0;

	for (size_t at = column; at < t->cells.n && !s.mixed_units && !m->in_panel;
	     at += t->columns.n) {
		s.mixed_units = unit && t->cells.at[at].unit && t->cells.at[at].unit != unit;
		unit = (char)(unit ? unit : t->cells.at[at].unit);
	}
	/* A script finds its way in the tables that have a role. */
	s.left_out = !t->role && t->columns.at[column].flags & COLUMN_OPTIONAL;
	for (size_t at = column; at < t->cells.n && s.left_out; at += t->columns.n)
		s.left_out = !t->cells.at[at].text.n && t->cells.at[at].shape == SHAPE_TEXT;
	return s;
}

void
put_table(const struct markup *m, const struct table *t)
{
	/* A row that can be chosen is the way to all else, and so is the last to be left out. */
	size_t most = t->role == ROLE_OPERATORS ? m->most_rows / 4 : m->most_rows;
	size_t all = table_rows(t), rows = t->elsewhere ? MIN(all, most) : all;
	size_t first =
		!t->elsewhere || m->in_panel || rows <= FIRST_ROWS_AT_MOST ? rows : FIRST_ROWS;
	struct arena scratch = {0};
	struct column_style *styles = NEW_ARRAY(&scratch, struct column_style, t->columns.n);
	struct buf *to = m->to;

	for (size_t i = 0; i < t->columns.n; i++)
		styles[i] = style_of(m, t, i);
	buf_add(to, S("<div class=table><table"));
	put_attribute(to, "data-role", str_of(role_names[t->role]));
	buf_add(to, t->elsewhere ? S(" data-long") : S(""));
	buf_add(to, S("><thead><tr>"));
	EACH (c, t->columns) {
		if (!table_has_titles(t) || styles[c - t->columns.at].left_out)
			continue;
		buf_add(to, S("<th"));
		put_class(to, c->flags & ~(unsigned)COLUMN_ELASTIC, TONE_PLAIN);
		buf_char(to, '>');
		if (*c->title && !m->in_panel && !(t->columns.at->flags & COLUMN_TREE))
			put_element(to, "button", str_of(c->title));
		else
			put_text(to, str_of(c->title));
	}
	buf_add(to, S("<tbody>"));
	for (size_t row = 0; row < first; row++)
		put_row(m, t, row, styles);
	buf_add(to, S("</table>"));
	if (first < rows)
		buf_printf(to, "<script type=text/plain data-rows=%zu>", rows - first);
	for (size_t row = first; row < rows; row++)
		put_row(m, t, row, styles);
	if (first < rows)
		buf_add(to, S("</script><noscript>The other rows need JavaScript.</noscript>"));
	buf_add(to, S("</div>\n"));
	put_left_out(to, rows, all + t->left_out, "rows", t->elsewhere);
	arena_free(&scratch);
}
