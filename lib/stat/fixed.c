#include "stat/fixed.h"
#include <math.h>

enum { MOST_DIGITS = 37 };

static uint128
magnitude(int128 value)
{
	return value < 0 ? -(uint128)value : (uint128)value;
}

bool
parse_int128(struct str text, int128 *value)
{
	bool negative = text.n && text.p[0] == '-';
	size_t i = negative;
	uint64_t head = 0;

	if (i == text.n)
		return false;
	for (; i < text.n && i < 18 && is_digit(text.p[i]); i++)
		head = head * 10 + (uint64_t)(text.p[i] - '0');

	int128 whole = head;
	for (; i < text.n; i++) {
		if (!is_digit(text.p[i]) || whole >= power_of_ten(MOST_DIGITS - 1))
			return false;
		whole = whole * 10 + (text.p[i] - '0');
	}
	*value = negative ? -whole : whole;
	return true;
}

bool
parse_int(struct str text, int64_t *value)
{
	int128 wide;

	if (!parse_int128(text, &wide) || !fits_int64(wide))
		return false;
	*value = (int64_t)wide;
	return true;
}

static struct str
take_digits(struct str *text)
{
	struct str digits = {text->p, 0};

	while (digits.n < text->n && is_digit(text->p[digits.n]))
		digits.n++;
	*text = str_from(*text, digits.n);
	return digits;
}

static bool
take_exponent(struct str *text, int64_t *exponent)
{
	*exponent = 0;
	if (!str_drop_prefix(text, "e") && !str_drop_prefix(text, "E"))
		return true;

	bool negative = !str_drop_prefix(text, "+") && str_drop_prefix(text, "-");
	struct str digits = take_digits(text);

	for (size_t i = 0; i < digits.n && *exponent < INT32_MAX; i++)
		*exponent = *exponent * 10 + (digits.p[i] - '0');
	if (negative)
		*exponent = -*exponent;
	return digits.n > 0;
}

enum fixed_result
fixed_parse(struct str text, unsigned places, int128 *value)
{
	bool negative = str_drop_prefix(&text, "-");
	struct str whole = take_digits(&text), fraction = {0};
	int64_t exponent;

	if (str_drop_prefix(&text, ".") && !(fraction = take_digits(&text)).n)
		return FIXED_NOT_A_NUMBER;
	if (!whole.n || !take_exponent(&text, &exponent) || text.n)
		return FIXED_NOT_A_NUMBER;

	/* How many of the digits stand before the point once the value is scaled. */
	int64_t kept = (int64_t)whole.n + exponent + places;
	int128 limit = power_of_ten(MOST_DIGITS - 1), result = 0;
	bool round_up = false, lost = false;

	for (size_t i = 0; i < whole.n + fraction.n; i++, kept--) {
		int digit = (i < whole.n ? whole.p[i] : fraction.p[i - whole.n]) - '0';

		if (kept > 0 && result >= limit)
			return FIXED_OVERFLOW;
		if (kept > 0)
			result = result * 10 + digit;
		round_up |= kept == 0 && digit >= 5;
		lost |= kept <= 0 && digit;
	}
	for (; kept > 0 && result; kept--, result *= 10)
		if (result >= limit)
			return FIXED_OVERFLOW;
	result += round_up;
	*value = negative ? -result : result;
	return lost ? FIXED_ROUNDED : FIXED_EXACT;
}

int128
power_of_ten(unsigned exponent)
{
	int128 power = 1;

	for (; exponent >= 18; exponent -= 18)
		power *= 1000000000000000000;
	while (exponent--)
		power *= 10;
	return power;
}

int
places_of_scale(int64_t scale)
{
	int places = 0;

	for (; scale >= 10 && scale % 10 == 0; scale /= 10)
		places++;
	return scale == 1 ? places : -1;
}

/* Writes the digits backwards from `end`, and returns where they start. */
static char *
digits_before(char *end, uint128 value)
{
	for (; value > UINT64_MAX; value /= 10)
		*--end = (char)('0' + value % 10);

	uint64_t rest = (uint64_t)value;
	for (; rest >= 100; rest /= 100) {
		unsigned pair = (unsigned)(rest % 100);

		*--end = (char)('0' + pair % 10);
		*--end = (char)('0' + pair / 10);
	}
	*--end = (char)('0' + rest % 10);
	if (rest >= 10)
		*--end = (char)('0' + rest / 10);
	return end;
}

char *
put_int(char *to, int128 value)
{
	char text[2 * FIXED_TEXT_MAX], *end = text + FIXED_TEXT_MAX;

	if (value >= 0 && value < 10) {
		*to = (char)('0' + value);
		return to + 1;
	}

	char *start = digits_before(end, magnitude(value));
	if (value < 0)
		*--start = '-';
	memcpy(to, start, 48);
	return to + (end - start);
}

char *
put_fixed(char *to, int128 value, unsigned places)
{
	if (!places || !value)
		return put_int(to, value);

	char text[FIXED_TEXT_MAX], *end = text + sizeof(text), *point = end - places;
	char *start = digits_before(end, magnitude(value));

	while (start >= point)
		*--start = '0';
	while (end > point && end[-1] == '0')
		end--;
	if (value < 0)
		*to++ = '-';
	for (; start < end; start++) {
		if (start == point)
			*to++ = '.';
		*to++ = *start;
	}
	return to;
}

int128
fixed_ratio(int128 numerator, int128 denominator, unsigned places)
{
	uint128 top = magnitude(numerator), bottom = magnitude(denominator);
	uint128 scale = (uint128)power_of_ten(places), result;

	if (((top * scale) | top | bottom) >> 62 == 0) {
		result = (2 * (uint64_t)(top * scale) + (uint64_t)bottom) / (2 * (uint64_t)bottom);
	} else {
		uint128 scaled_rest = top % bottom * scale;

		result = top / bottom * scale + scaled_rest / bottom +
			 (2 * (scaled_rest % bottom) >= bottom);
	}
	return (numerator < 0) != (denominator < 0) ? -(int128)result : (int128)result;
}

int128
fixed_hundredths(double value)
{
	double rounded = round(value * 100);

	return fabs(rounded) < 0x1p62 ? (int64_t)rounded
				      : (int128)fmax(fmin(rounded, 0x1p126), -0x1p126);
}
