#include "stat/units.h"
#include <math.h>

enum { FRACTION_PLACES = 9 };

struct multiple {
	const char *unit, *suffix;
	int64_t size;
};

static const struct multiple multiples[] = {
	{"bytes", "B", 1},
	{"bytes", "KiB", 1LL << 10},
	{"bytes", "MiB", 1LL << 20},
	{"bytes", "GiB", 1LL << 30},
	{"bytes", "TiB", 1LL << 40},
	{"bytes", "PiB", 1LL << 50},
	{"ms", "ms", 1},
	{"ms", "s", 1000},
	{"ms", "min", 60000},
	{"ms", "h", 3600000},
};

/* Read but never written. */
static const struct multiple other_multiples[] = {
	{"bytes", "kB", 1000},       {"bytes", "KB", 1000},          {"bytes", "MB", 1000000},
	{"bytes", "GB", 1000000000}, {"bytes", "TB", 1000000000000}, {"ms", "m", 60000},
};

static void
put_grouped(struct buf *to, int128 hundredths)
{
	char text[FIXED_TEXT_MAX];
	struct str rest = str_span(text, put_fixed(text, hundredths, 2));

	if (hundredths < 100000) {
		buf_add(to, rest);
		return;
	}

	struct str whole = str_take(&rest, '.');

	for (size_t i = 0; i < whole.n; i++) {
		if (i && (whole.n - i) % 3 == 0)
			buf_char(to, ',');
		buf_char(to, whole.p[i]);
	}
	buf_add(to, rest.n ? S(".") : S(""));
	buf_add(to, rest);
}

void
put_human(struct buf *to, double value, struct str unit)
{
	const struct multiple *best = NULL;

	if (value < 0)
		buf_char(to, '-');
	value = fabs(value);
	for (const struct multiple *m = multiples; m < multiples + COUNT(multiples); m++)
		if (unit.n && unit.p[0] == m->unit[0] &&
		    (best ? value >= (double)m->size : str_is(unit, m->unit)))
			best = m;
	if (!best) {
		put_grouped(to, fixed_hundredths(value));
		return;
	}
	value /= (double)best->size;
	if (value > 0 && value < 0.005) {
		buf_add(to, S("<0.01"));
	} else { /* three significant digits */
		double step = value >= 100 ? 1 : value >= 10 ? 10 : 100;

		put_grouped(to, fixed_hundredths(round(value * step) / step));
	}
	buf_char(to, ' ');
	buf_add(to, str_of(best->suffix));
}

static int64_t
size_of(struct str suffix, struct str unit, const struct multiple *m, size_t n)
{
	for (; n--; m++)
		if (str_is(unit, m->unit) && str_is(suffix, m->suffix))
			return m->size;
	return 0;
}

bool
parse_amount(struct str text, struct str unit, unsigned places, int128 *value)
{
	struct str number = {text.p, 0};

	while (number.n < text.n && (is_digit(text.p[number.n]) || text.p[number.n] == '.'))
		number.n++;

	struct str suffix = str_from(text, number.n);
	str_drop_prefix(&suffix, " ");

	int64_t size =
		!suffix.n ? 1
			  : size_of(suffix, unit, multiples, COUNT(multiples)) +
				    size_of(suffix, unit, other_multiples, COUNT(other_multiples));
	/* The number keeps its fraction until it has been multiplied: 1.5GiB is not 2GiB. */
	if (!size || fixed_parse(number, places + FRACTION_PLACES, value) > FIXED_ROUNDED ||
	    *value > power_of_ten(37) / size)
		return false;
	*value = *value * size / power_of_ten(FRACTION_PLACES);
	return true;
}
