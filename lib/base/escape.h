/* escape.h - text as it stands in a field, with tab, newline, return and backslash escaped. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H
#include "base/arena.h"

/* Appends raw bytes as a field's text: valid UTF-8 with the four escapes. */
void escape_field(struct buf *to, struct str raw);
/* The same, as a copy in the arena. */
struct str arena_escaped(struct arena *a, struct str raw);
void escape_point(struct buf *to, uint32_t point);
void unescape_field(struct buf *to, struct str field);
/* Appends a field as a JSON string, with its quotes. */
void put_json_text(struct buf *to, struct str field);
/* Appends raw bytes as a path or a value in a URL. */
void put_url_part(struct buf *to, struct str raw);

#endif
