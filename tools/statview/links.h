/* links.h - where things are on the web page. An href lasts as long as the page. */
#ifndef STATVIEW_LINKS_H
#define STATVIEW_LINKS_H
#include "page/page.h"

/* "#stage=4" */
const char *link_to(struct page *p, const char *what, struct str id);
/* Another pair after an href's own; NULL if that is NULL. */
const char *link_with(struct page *p, const char *href, const char *what, struct str id);
/* A path from the page's folder, unless it is absolute. */
const char *link_to_file(struct page *p, struct str path);

/* Nothing, if the href is NULL. */
void links_add(struct page *p, struct links *links, const char *text, const char *href);
struct cell cell_link(const char *text, const char *href);

#endif
