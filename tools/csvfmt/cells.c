#include "csvfmt/cells.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "record/record.h"
#include <ctype.h>

const char *const cell_type_names[] = {"integer",  "number", "decimal", "seconds",  "text",
				       "capitals", "list",   "boolean", "duration", NULL};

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

bool
put_plain_csv_fields(struct buf *to, struct str fields)
{
	typedef signed char bytes __attribute__((vector_size(16)));
	char *out = buf_room(to, fields.n);
	bytes odd = {0};

	if (fields.n < sizeof(bytes))
		return false;
	for (size_t next = 0; next < fields.n; next += sizeof(bytes)) {
		size_t at = MIN(next, fields.n - sizeof(bytes));
		bytes own = (bytes)load_block(fields.p + at),
		      before = (bytes)load_block(fields.p + at - 1), tab = own == '\t';

		odd |= (own == ',') | (own == '"') | (own == '\\') | ((own < ' ') & ~tab) |
		       ((before == '\t') &
			((own == '=') | (own == '+') | (own == '-') | (own == '@')));
		own ^= tab & ('\t' ^ ',');
		memcpy(out + at, &own, sizeof(own));
	}
	if (((scan_block)odd)[0] | ((scan_block)odd)[1])
		return false;
	to->n += fields.n;
	return true;
}

/* As Spark's UI, and after it the profiler, words a duration. */
static void
put_duration(struct buf *to, int128 ms)
{
	static const struct {
		int64_t below, size;
		unsigned places;
		const char *unit;
	} steps[] = {{100, 1, 0, " ms"},          {1000, 1000, 1, " s"},
		     {60000, 1000, 0, " s"},      {600000, 60000, 1, " min"},
		     {3600000, 60000, 0, " min"}, {0, 3600000, 1, " h"}};
	size_t i = 0;

	while (steps[i].below && ms >= steps[i].below)
		i++;

	int128 shown = fixed_ratio(ms, steps[i].size, steps[i].places);
	buf_upto(to, put_fixed(buf_room(to, FIXED_TEXT_MAX), shown, steps[i].places));
	buf_printf(to, "%s%s", steps[i].places && shown % 10 == 0 ? ".0" : "", steps[i].unit);
}

static void
put_reworded(struct buf *to, struct str field, enum cell_type type, bool guard)
{
	struct buf text = {0};

	buf_printf(&text, type == CELL_LIST ? "[%.*s]" : "%.*s", FMT(field));
	for (size_t i = 0; type == CELL_CAPITALS && i < text.n; i++)
		text.p[i] = (char)toupper((unsigned char)text.p[i]);
	put_csv_text(to, buf_str(&text), guard);
	buf_free(&text);
}

void
put_csv_cell(struct buf *to, struct str field, enum cell_type type, bool guard)
{
	int128 number = 0;

	if (type <= CELL_DECIMAL) {
		buf_add(to, field);
		if (type == CELL_DECIMAL && field.n && !str_has(field, "."))
			buf_add(to, S(".0"));
	} else if (type == CELL_TEXT) {
		put_csv_text(to, field, guard);
	} else if (type == CELL_LIST || type == CELL_CAPITALS) {
		put_reworded(to, field, type, guard);
	} else if (!parse_int128(field, &number)) {
		return;
	} else if (type == CELL_BOOLEAN) {
		buf_add(to, number ? S("true") : S("false"));
	} else if (type == CELL_SECONDS) {
		buf_upto(to, put_int(buf_room(to, FIXED_TEXT_MAX),
				     number / 1000 + (number % 1000 > 0)));
	} else {
		put_duration(to, number);
	}
}
