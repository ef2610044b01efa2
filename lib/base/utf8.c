#include "base/utf8.h"

uint32_t
utf8_take(struct str *text)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	const unsigned char *p = (const unsigned char *)text->p;
	size_t n = p[0] < 0xc0 ? 1 : p[0] < 0xe0 ? 2 : p[0] < 0xf0 ? 3 : 4;
	uint32_t point = n == 1 ? p[0] : p[0] & (0x7fU >> n);
	bool valid = n == 1 ? p[0] < 0x80 : p[0] < 0xf8 && n <= text->n;

	for (size_t i = 1; valid && i < n; i++) {
		valid = (p[i] & 0xc0) == 0x80;
		point = point << 6 | (p[i] & 0x3fU);
	}
	valid = valid && point >= least[n] && point <= 0x10ffff && !is_high_surrogate(point) &&
		!is_low_surrogate(point);
	*text = str_from(*text, valid ? n : 1);
	return valid ? point : UTF8_REPLACEMENT;
}

char *
utf8_put(char *to, uint32_t point)
{
	if (point < 0x80) {
		*to = (char)point;
		return to + 1;
	}
	if (is_high_surrogate(point) || is_low_surrogate(point))
		point = UTF8_REPLACEMENT;

	unsigned n = point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
	for (unsigned i = n - 1; i > 0; i--, point >>= 6)
		to[i] = (char)(0x80 | (point & 0x3f));
	to[0] = (char)((0xf00U >> n) | point);
	return to + n;
}

/* C0, DEL, C1, and the marks that reverse the direction of what follows. */
static bool
is_control(uint32_t point)
{
	return point < 0x20 || (point >= 0x7f && point < 0xa0) ||
	       (point >= 0x202a && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
}

void
utf8_printable(struct buf *to, struct str text)
{
	while (text.n) {
		size_t plain = 0;

		while (plain < text.n && text.p[plain] >= ' ' && text.p[plain] < 0x7f)
			plain++;
		buf_add(to, (struct str){text.p, plain});
		if (!(text = str_from(text, plain)).n)
			break;

		uint32_t point = utf8_take(&text);
		if (point == '\t' || point == '\n' || point == '\r')
			point = ' ';
		buf_upto(to, utf8_put(buf_room(to, 4), is_control(point) ? '?' : point));
	}
}
