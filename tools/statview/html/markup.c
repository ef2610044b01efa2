#include "statview/html/markup.h"
#include "base/utf8.h"
#include "stat/units.h"
#include <math.h>

const char *const tone_classes[] = {"", "good", "warn", "bad", "faint"};

static bool
is_markup(char c)
{
	return c == '<' || c == '>' || c == '&' || c == '"' || c == '\'';
}

void
put_text(struct buf *to, struct str raw)
{
	while (raw.n) {
		size_t n = 0;

		while (n < raw.n && !is_markup(raw.p[n]))
			n++;
		utf8_printable(to, (struct str){raw.p, n});
		if (n < raw.n) {
			buf_add(to, S("&#"));
			put_number(to, raw.p[n++], 0);
			buf_char(to, ';');
		}
		raw = str_from(raw, n);
	}
}

void
put_element(struct buf *to, const char *tag, struct str raw)
{
	buf_char(to, '<');
	buf_add(to, str_of(tag));
	buf_char(to, '>');
	put_text(to, raw);
	buf_add(to, S("</"));
	buf_add(to, str_of(tag));
	buf_char(to, '>');
}

void
put_attribute(struct buf *to, const char *name, struct str raw)
{
	if (!raw.n)
		return;
	buf_char(to, ' ');
	buf_add(to, str_of(name));
	buf_add(to, S("=\""));
	put_text(to, raw);
	buf_char(to, '"');
}

void
put_number(struct buf *to, double value, unsigned places)
{
	double scaled = round(value * (double)(int64_t)power_of_ten(places));

	if (fabs(scaled) < 0x1p62)
		buf_upto(to, put_fixed(buf_room(to, FIXED_TEXT_MAX), (int64_t)scaled, places));
	else
		buf_printf(to, "%.15g", value);
}

void
put_percent(struct buf *to, double fraction, unsigned places)
{
	put_number(to, 100 * MIN(MAX(fraction, 0), 1), places);
	buf_char(to, '%');
}

void
put_left_out(struct buf *to, size_t shown, size_t all, const char *noun, const char *elsewhere)
{
	if (shown == all)
		return;
	buf_add(to, S("<p class=\"aside warn\">This page has only the first "));
	put_human(to, (double)shown, S(""));
	buf_add(to, S(" of "));
	put_human(to, (double)all, S(""));
	buf_printf(to, " %s. All are in ", noun);
	put_text(to, str_of(elsewhere ? elsewhere : "the records, which csvfmt lists"));
	buf_add(to, S(".</p>\n"));
}
