#include "csvfmt/cells.h"
#include "base/utf8.h"
#include "record/record.h"

static bool
starts_formula(struct str text)
{
	return text.n && text.p[0] && strchr("=+-@\t\r", text.p[0]);
}

static bool
is_plain(struct str field)
{
	bool plain = true;

	for (size_t i = 0; i < field.n; i++) {
		unsigned char c = (unsigned char)field.p[i];

		plain &= c != ',' && c != '"' && c != '\\' && c >= ' ' && c < 0x80;
	}
	return plain;
}

void
put_csv_text(struct buf *to, struct str field, bool guard)
{
	struct buf raw = {0};

	if (is_plain(field) && !starts_formula(field)) {
		buf_add(to, field);
		return;
	}
	unescape_field(&raw, field);

	struct str text = buf_str(&raw);
	bool quoted = str_has(text, ",") || str_has(text, "\"") || str_has(text, "\n") ||
		      str_has(text, "\r");

	buf_add(to, quoted ? S("\"") : S(""));
	buf_add(to, guard && starts_formula(text) ? S("'") : S(""));
	while (text.n) {
		uint32_t point = utf8_take(&text);

		buf_add(to, point == '"' ? S("\"") : S(""));
		buf_upto(to, utf8_put(buf_room(to, 4), point));
	}
	buf_add(to, quoted ? S("\"") : S(""));
	buf_free(&raw);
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
