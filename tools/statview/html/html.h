/* html.h - a page as one HTML file that needs no network, and is never too large to open. */
#ifndef STATVIEW_HTML_HTML_H
#define STATVIEW_HTML_HTML_H
#include "page/page.h"

/* A page that would pass 10 MB is cut to fit, and says what was left out. */
void render_html(struct buf *to, const struct page *p);
/* Adds the least that the blocks from this one on can take, and says whether no more will fit. */
bool page_is_full(const struct page *p, size_t first_block, size_t *least_bytes);

#endif
