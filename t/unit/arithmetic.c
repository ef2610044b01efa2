/* Fixed-point text against the C library, and rounding against values worked out by hand. */
#include "stat/units.h"
#include "unit.h"
#include <inttypes.h>
#include <math.h>

static bool
prints(int128 value, unsigned places, const char *expected)
{
	char text[FIXED_TEXT_MAX];

	return str_is(str_span(text, put_fixed(text, value, places)), expected);
}

static void
integers_print_as_printf_does_and_read_back(void)
{
	for (int i = 0; i < 200000; i++) {
		int64_t value = (int64_t)random_bits() >> random_below(64), read;
		unsigned places = (unsigned)random_below(17);
		char expected[32], text[FIXED_TEXT_MAX];
		int128 scaled;

		snprintf(expected, sizeof(expected), "%" PRId64, value);
		CHECK(prints(value, 0, expected));
		CHECK(parse_int(str_of(expected), &read) && read == value);
		CHECK(fixed_parse(str_span(text, put_fixed(text, value, places)), places,
				  &scaled) == FIXED_EXACT &&
		      scaled == value);
	}
}

static void
fractions_print_as_printf_does_less_their_last_zeros(void)
{
	for (int i = 0; i < 200000; i++) {
		int64_t whole = (int64_t)(random_bits() >> (1 + random_below(63)));
		int places = i % 2 ? 2 : 1 + (int)random_below(18);
		int64_t scale = (int64_t)power_of_ten((unsigned)places),
			fraction = (int64_t)(random_bits() % (uint64_t)scale);
		char expected[FIXED_TEXT_MAX], text[FIXED_TEXT_MAX];

		fraction -= fraction %
			    (int64_t)power_of_ten((unsigned)random_below((size_t)places + 1));

		bool negative = i % 3 == 0 && (whole || fraction);
		int128 value = ((int128)whole * scale + fraction) * (negative ? -1 : 1);
		int n = snprintf(expected, sizeof(expected), "%s%" PRId64 ".%0*" PRId64,
				 negative ? "-" : "", whole, places, fraction);

		while (expected[n - 1] == '0')
			n--;
		expected[n - (expected[n - 1] == '.')] = '\0';
		CHECK(prints(value, (unsigned)places, expected));
		CHECK(places != 2 || str_is(str_span(text, put_hundredths(text, value)), expected));
	}
}

static void
edges(void)
{
	int64_t value;

	CHECK(parse_int(S("-9223372036854775808"), &value) && value == INT64_MIN);
	CHECK(!parse_int(S("9223372036854775808"), &value) &&
	      !parse_int(S("-9223372036854775809"), &value));
	CHECK(!parse_int(S(""), &value) && !parse_int(S("-"), &value) &&
	      !parse_int(S("1 "), &value));
	CHECK(prints((int128)1 << 100, 0, "1267650600228229401496703205376"));
	CHECK(prints(-((int128)1 << 100), 6, "-1267650600228229401496703.205376"));
	CHECK(prints(1002228307, 6, "1002.228307") && prints(-5, 3, "-0.005") &&
	      prints(1200, 2, "12"));
}

static void
halves_round_away_from_zero(void)
{
	int128 value;

	CHECK(fixed_ratio(5429, 8, 2) == 67863 && fixed_ratio(-5429, 8, 2) == -67863 &&
	      fixed_ratio(1, 3, 2) == 33);
	CHECK(fixed_ratio(((int128)1 << 100) + 1, 8, 2) == ((int128)25 << 99) + 13);
	CHECK(whole_ms(2.5) == 3 && whole_ms(0x1.fffffffffffffp-2) == 0 && whole_ms(-7) == 0);
	CHECK(whole_ms(NAN) == 0 && whole_ms(INFINITY) == (int64_t)1 << 53);
	CHECK(fixed_parse(S("0.0005"), 3, &value) == FIXED_ROUNDED && value == 1);
	CHECK(fixed_parse(S("4.999E-4"), 3, &value) == FIXED_ROUNDED && value == 0);
	CHECK(fixed_parse(S("1e400"), 0, &value) == FIXED_OVERFLOW);
	CHECK(fixed_parse(S("0e99999999999"), 3, &value) == FIXED_EXACT && value == 0);
}

static void
amounts_keep_their_fractions(void)
{
	int128 value;

	CHECK(parse_amount(S("1.5GiB"), S("bytes"), 0, &value) && value == 1610612736);
	CHECK(parse_amount(S("0.25h"), S("ms"), 6, &value) && value == 900000000000);
	CHECK(parse_amount(S("2.9"), S("count"), 0, &value) && value == 2);
	CHECK(!parse_amount(S("2GiB"), S("ms"), 0, &value));
}

int
main(void)
{
	amounts_keep_their_fractions();
	integers_print_as_printf_does_and_read_back();
	fractions_print_as_printf_does_less_their_last_zeros();
	edges();
	halves_round_away_from_zero();
	return 0;
}
