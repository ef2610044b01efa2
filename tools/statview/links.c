#include "statview/links.h"
#include "base/escape.h"

static const char *
joined(struct page *p, struct str start, const char *joint, const char *what, struct str raw)
{
	SHORT_TEXT(href);

	buf_add(&href, start);
	buf_add(&href, str_of(joint));
	buf_add(&href, str_of(what));
	buf_add(&href, what ? S("=") : S(""));
	put_url_part(&href, raw);
	return arena_keep(&p->arena, &href).p;
}

const char *
link_to(struct page *p, const char *what, struct str id)
{
	return joined(p, S(""), "#", what, id);
}

const char *
link_with(struct page *p, const char *href, const char *what, struct str id)
{
	return href ? joined(p, str_of(href), strchr(href, '#') ? "&" : "#", what, id) : NULL;
}

/* "./" keeps a name with a colon from being taken for a scheme. */
const char *
link_to_file(struct page *p, struct str path)
{
	return joined(p, str_starts(path, "/") ? S("file://") : S("./"), "", NULL, path);
}

void
links_add(struct page *p, struct links *links, const char *text, const char *href)
{
	if (href)
		PUSH(&p->arena, *links, ((struct link){text, href}));
}

struct cell
cell_link(const char *text, const char *href)
{
	return (struct cell){str_of(text), .href = href};
}
