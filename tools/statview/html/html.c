#include "statview/html/html.h"
#include "report/outdir.h"
#include "report/owner.h"
#include "statview/html/article.h"
#include "statview/html/markup.h"

extern const struct str embedded_page_css, embedded_tables_css, embedded_pictures_css,
	embedded_dom_js, embedded_tables_js, embedded_axes_js, embedded_chart_js,
	embedded_timeline_js, embedded_history_js, embedded_folds_js, embedded_plan_js,
	embedded_copy_js, embedded_page_js, embedded_layout_js;

/* The blocks may take this much, which leaves room for the rest within 10 MB. */
enum { MOST_BYTES = 9000000, MOST_INDEX_BYTES = 800000, LEAST_ROWS = 40, LEAST_PANELS = 3 };
/* About what the styles and scripts take, and so does a small run. */
enum { FRAME_BYTES = 1 << 17 };

/* Writes subjects for as long as they fit, and returns the first block that it has not written. */
static const struct block *
put_articles(struct buf *to, const struct page *p, size_t most_rows, size_t most_panels)
{
	struct article a = {p, p->blocks.at, .most_rows = most_rows, most_panels, MOST_BYTES};

	for (; a.title < END_OF(p->blocks); a.title = a.end, a.number++) {
		size_t start = to->n;

		for (a.end = a.title + 1; a.end < END_OF(p->blocks) && a.end->kind != BLOCK_TITLE;)
			a.end++;

		const struct block *cut = put_article(to, &a);
		if (cut < a.end && a.number)
			to->n = start;
		if (cut < a.end)
			return a.number ? a.title : cut;
	}
	return a.title;
}

bool
page_is_full(const struct page *p, size_t first_block, size_t *least_bytes)
{
	struct page last = *p;
	struct buf text = {0};

	last.blocks.at += first_block;
	last.blocks.n -= first_block;
	put_articles(&text, &last, LEAST_ROWS, LEAST_PANELS);
	*least_bytes += text.n;
	buf_free(&text);
	return *least_bytes > MOST_BYTES;
}

static void
put_index(struct buf *to, const struct page *p, const struct block *end, size_t subjects)
{
	size_t count = 0;

	buf_printf(to, "<details class=index open><summary>%zu reports</summary><ol>", subjects);
	for (const struct block *b = p->blocks.at; b < end; b++) {
		count += b->kind == BLOCK_TITLE;
		if (b->kind != BLOCK_TITLE || to->n > MOST_INDEX_BYTES)
			continue;
		buf_printf(to, "\n<li><a href=\"#app=%zu\">", count - 1);
		put_text(to, b->text);
		buf_add(to, S("</a> "));
		put_text(to, b + 1 < end && b[1].kind == BLOCK_BYLINE ? b[1].text : S(""));
	}
	buf_add(to, S("</ol>"));
	put_left_out(to, count, subjects, "reports", "the pages that evstat report writes");
	buf_add(to, S("</details>\n"));
}

static bool
has_picture(const struct page *p, const char *picture)
{
	EACH (b, p->blocks)
		if (b->kind == BLOCK_TABLE && str_is(str_of(b->table->picture), picture))
			return true;
	return false;
}

/* A fleet has a page for each run, so each has only the scripts that it needs. */
static void
put_scripts(struct buf *to, const struct page *p)
{
	bool plans = has_picture(p, "plan");
	const struct str *scripts[] = {&embedded_dom_js,
				       &embedded_tables_js,
				       &embedded_copy_js,
				       &embedded_axes_js,
				       &embedded_chart_js,
				       has_picture(p, "timeline") ? &embedded_timeline_js : NULL,
				       has_picture(p, "history") ? &embedded_history_js : NULL,
				       plans ? &embedded_layout_js : NULL,
				       plans ? &embedded_folds_js : NULL,
				       plans ? &embedded_plan_js : NULL,
				       &embedded_page_js};

	buf_add(to, S("<script>\n"));
	for (size_t i = 0; i < COUNT(scripts); i++)
		buf_add(to, scripts[i] ? *scripts[i] : S(""));
	buf_add(to, S("</script>"));
}

void
render_html(struct buf *to, const struct page *p)
{
	const struct block *end = END_OF(p->blocks), *cut = end;
	struct buf articles = {0};
	size_t subjects = p->left_out;

	buf_room(&articles, FRAME_BYTES);
	EACH (b, p->blocks)
		subjects += b->kind == BLOCK_TITLE;
	/* A row is the way to all else, so panels are the first to go. */
	for (size_t rows = (size_t)4 * MOST_ROWS, panels = (size_t)4 * MOST_PANELS;
	     rows >= LEAST_ROWS; panels = MAX(panels / 3, LEAST_PANELS)) {
		articles.n = 0;
		if ((cut = put_articles(&articles, p, rows, panels)) == end)
			break;
		rows = panels > MOST_PANELS / 4 ? MOST_ROWS : rows * 3 / 4;
	}
	buf_room(to, articles.n + FRAME_BYTES);
	buf_add(to, S(PAGE_OPENING));
	if (subjects == 1)
		put_element(to, "title", p->title.n ? p->title : p->blocks.at[0].text);
	else
		buf_printf(to, "<title>%zu reports</title>", subjects);
	buf_add(to, S("\n<style>\n"));
	buf_add(to, embedded_page_css);
	buf_add(to, embedded_tables_css);
	buf_add(to, embedded_pictures_css);
	buf_add(to,
		S("</style><script>document.documentElement.className = \"scripted\"</script></head>\n<body>"));
	if (subjects > 1)
		put_index(to, p, cut, subjects);
	buf_add(to, buf_str(&articles));
	if (cut < end && cut->kind != BLOCK_TITLE)
		buf_add(to,
			S("<p class=\"aside warn\">The rest does not fit this page. It is in the records, which csvfmt lists.</p>"));
	put_scripts(to, p);
	buf_add(to, S("</body></html>\n"));
	seal_page(to);
	buf_free(&articles);
}
