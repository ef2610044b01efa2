/* fixed.h - decimal text to and from scaled integers, with no floating point and no locale. */
#ifndef STAT_FIXED_H
#define STAT_FIXED_H
#include "base/scan.h"

typedef __int128 int128;
typedef unsigned __int128 uint128;

/* An absent id, time or count. Samples may be any 64-bit value, so they never use it. */
#define NONE INT64_MIN

enum { FIXED_TEXT_MAX = 64 };

/* An optional minus and digits. False for anything else, or a value that does not fit. */
bool parse_int(struct str text, int64_t *value);
bool parse_int128(struct str text, int128 *value);

/* parse_int() for text that has SLACK after it, as a field of a record has. */
HOT bool
field_int(struct str field, int64_t *value)
{
	if (field.n == 1 && is_digit(field.p[0])) {
		*value = field.p[0] - '0';
		return true;
	}
	if (LIKELY(field.n && digit_run(field.p) == field.n)) {
		*value = digit_run_value(field.p, field.n);
		return true;
	}
	return parse_int(field, value);
}

enum fixed_result { FIXED_EXACT, FIXED_ROUNDED, FIXED_OVERFLOW, FIXED_NOT_A_NUMBER };

/*
 * Reads -?digits(.digits)?([eE][+-]?digits)? times 10^places, rounding a half away from zero.
 * Overflow is a magnitude of 10^37 or more.
 */
enum fixed_result fixed_parse(struct str text, unsigned places, int128 *value);

static inline bool
fits_int64(int128 value)
{
	return value >= INT64_MIN && value <= INT64_MAX;
}

int128 power_of_ten(unsigned exponent);
/* The exponent of a power of ten, or -1 for any other number. */
int places_of_scale(int64_t scale);

/* These write at most FIXED_TEXT_MAX bytes and return their end. */
char *put_int(char *to, int128 value);
/* value / 10^places, exactly, with no trailing zeros. At most 18 places. */
char *put_fixed(char *to, int128 value, unsigned places);
/* The same with two places, which most have. */
char *put_hundredths(char *to, int128 value);
/* numerator / denominator in units of 10^-places, a half rounded away from zero. */
int128 fixed_ratio(int128 numerator, int128 denominator, unsigned places);
/* A time that was worked out in floating point, rounded, and from 0 to 2^53. */
int64_t whole_ms(double ms);
/* A finite value in hundredths, a half rounded away from zero. */
int128 fixed_hundredths(double value);

#endif
