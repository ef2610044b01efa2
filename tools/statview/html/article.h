/* article.h - one subject on the web page: its title, its tabs, its views and its panels. */
#ifndef STATVIEW_HTML_ARTICLE_H
#define STATVIEW_HTML_ARTICLE_H
#include "page/page.h"

struct article {
	const struct page *page;
	const struct block *title, *end;
	size_t number; /* its place on the page, from 0 */
	size_t most_rows, most_panels, most_bytes;
};

/* Stops before the block that would take `to` past most_bytes, and returns that one; or else `end`.
 */
const struct block *put_article(struct buf *to, const struct article *a);

#endif
