#include "stat/fixed.h"
#include <endian.h>
#include <math.h>

enum { MOST_DIGITS = 37, EIGHT_DIGITS = 100000000 };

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
	static const int64_t powers[] = {1,      10,      100,      1000,      10000,
					 100000, 1000000, 10000000, 100000000, 1000000000};

	return exponent < COUNT(powers) ? powers[exponent] : powers[9] * power_of_ten(exponent - 9);
}

int
places_of_scale(int64_t scale)
{
	int places = 0;

	for (; scale >= 10 && scale % 10 == 0; scale /= 10)
		places++;
	return scale == 1 ? places : -1;
}

/* The eight digits of a number below 10^8, first digit lowest, as values from 0 to 9. */
HOT uint64_t
eight_digits(uint64_t value)
{
	uint64_t x = value / 10000 | value % 10000 << 32;
	uint64_t hundreds = (x * 10486 >> 20) & 0x0000007f0000007fU;

	x = hundreds | (x - 100 * hundreds) << 16;

	uint64_t tens = (x * 103 >> 10) & 0x000f000f000f000fU;
	return tens | (x - 10 * tens) << 8;
}

HOT char *
put_digit_word(char *to, uint64_t digits, unsigned skipped)
{
	uint64_t text = htole64((digits | 0x3030303030303030U) >> 8 * skipped);

	memcpy(to, &text, sizeof(text));
	return to + 8 - skipped;
}

static char *put_large(char *to, uint128 value);

HOT char *
put_unsigned(char *to, uint128 value)
{
	if (value >= EIGHT_DIGITS)
		return put_large(to, value);

	uint64_t digits = eight_digits((uint64_t)value);
	return put_digit_word(to, digits, (unsigned)__builtin_ctzll(digits | 1ULL << 56) / 8);
}

static char *
put_large(char *to, uint128 value)
{
	uint128 high = value >> 64 ? value / EIGHT_DIGITS : (uint64_t)value / EIGHT_DIGITS;

	return put_digit_word(put_unsigned(to, high),
			      eight_digits((uint64_t)(value - high * EIGHT_DIGITS)), 0);
}

char *
put_int(char *to, int128 value)
{
	*to = '-';
	return put_unsigned(to + (value < 0), magnitude(value));
}

/* A fraction that is not zero, with its point and without its trailing zeros. */
static char *
put_fraction(char *to, uint64_t fraction, unsigned places)
{
	/* The scale's leading 1 keeps the fraction's leading zeros, and gives way to the point. */
	char *end = put_unsigned(to, fraction + (uint64_t)power_of_ten(places));

	for (*to = '.'; end[-1] == '0';)
		end--;
	return end;
}

char *
put_hundredths(char *to, int128 value)
{
	if ((uint128)value >> 63)
		return put_fixed(to, value, 2);

	unsigned tenths = (unsigned)((uint64_t)value % 100 / 10),
		 last = (unsigned)((uint64_t)value % 10);

	to = put_unsigned(to, (uint64_t)value / 100);
	to[0] = '.';
	to[1] = (char)('0' + tenths);
	to[2] = (char)('0' + last);
	return to + (last != 0) + (tenths | last ? 2 : 0);
}

char *
put_fixed(char *to, int128 value, unsigned places)
{
	if (!places)
		return put_int(to, value);

	uint128 size = magnitude(value);
	uint64_t scale = (uint64_t)power_of_ten(places);
	uint128 whole = size >> 64 ? size / scale : (uint64_t)size / scale;
	uint64_t fraction = (uint64_t)(size - whole * scale);

	*to = '-';
	to = put_unsigned(to + (value < 0), whole);
	if (!fraction)
		return to;
	if (places > 8)
		return put_fraction(to, fraction, places);

	uint64_t digits = eight_digits(fraction);

	*to = '.';
	return put_digit_word(to + 1, digits, 8 - places) - __builtin_clzll(digits) / 8;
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

int64_t
whole_ms(double ms)
{
	double bounded = ms > 0 ? MIN(ms, 0x1p53) : 0;
	int64_t whole = (int64_t)bounded;

	return whole + (bounded - (double)whole >= 0.5);
}
