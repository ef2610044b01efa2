#include "base/escape.h"
#include "base/utf8.h"
#include <ctype.h>

void
escape_point(struct buf *to, uint32_t point)
{
	char *p = buf_room(to, 4);

	if (point == '\t' || point == '\n' || point == '\r' || point == '\\') {
		*p++ = '\\';
		point = point == '\t' ? 't' : point == '\n' ? 'n' : point == '\r' ? 'r' : '\\';
	}
	/* A NUL would cut the line short in awk, and make grep call the stream binary. */
	buf_upto(to, utf8_put(p, point ? point : UTF8_REPLACEMENT));
}

void
escape_field(struct buf *to, struct str raw)
{
	while (raw.n) {
		size_t plain = 0;

		while (plain < raw.n && (signed char)raw.p[plain] >= ' ' && raw.p[plain] != '\\')
			plain++;
		buf_add(to, (struct str){raw.p, plain});
		if ((raw = str_from(raw, plain)).n)
			escape_point(to, utf8_take(&raw));
	}
}

struct str
arena_escaped(struct arena *a, struct str raw)
{
	struct buf text = {0};

	escape_field(&text, raw);
	return arena_keep(a, &text);
}

void
unescape_field(struct buf *to, struct str field)
{
	char *p = buf_room(to, field.n);

	for (size_t i = 0; i < field.n; i++) {
		char c = field.p[i], next = (char)(i + 1 < field.n ? field.p[i + 1] : 0);

		if (c == '\\' && (next == 't' || next == 'n' || next == 'r' || next == '\\')) {
			c = (char)(next == 't'   ? '\t'
				   : next == 'n' ? '\n'
				   : next == 'r' ? '\r'
						 : '\\');
			i++;
		}
		*p++ = c; /* NOLINT(clang-analyzer-core.NullDereference): buf_room gave it */
	}
	buf_upto(to, p);
}

void
put_json_text(struct buf *to, struct str field)
{
	struct buf raw = {0};

	unescape_field(&raw, field);
	buf_char(to, '"');
	for (struct str text = buf_str(&raw); text.n;) {
		uint32_t point = utf8_take(&text);

		buf_add(to, point == '"' || point == '\\' ? S("\\") : S(""));
		if (point < ' ' || point == 0x7f)
			buf_printf(to, "\\u%04x", point);
		else
			buf_upto(to, utf8_put(buf_room(to, 4), point));
	}
	buf_char(to, '"');
	buf_free(&raw);
}

void
put_url_part(struct buf *to, struct str raw)
{
	for (size_t i = 0; i < raw.n; i++) {
		unsigned char c = (unsigned char)raw.p[i];

		if (c < 0x80 && (isalnum(c) || (c && strchr("-_./~", c))))
			buf_char(to, (char)c);
		else
			buf_printf(to, "%%%02X", c);
	}
}
