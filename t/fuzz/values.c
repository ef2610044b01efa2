/* Any text as a value: what is stored must survive being printed, and agree with the C library. */
#include "accumnorm/value.h"
#include "fuzz.h"
#include "stat/units.h"
#include <math.h>

static void
try_with(const struct metric *m, struct buf *text)
{
	char printed[FIXED_TEXT_MAX];
	int64_t stored = 0, again = 0;
	enum value_form form = value_read(m, buf_str(text), &stored);

	if (!value_is_sample(form))
		return;
	REQUIRE(value_is_sample(value_read(
			m, str_span(printed, put_fixed(printed, stored, m->places)), &again)) &&
		again == stored);
	if (form == VALUE_INTEGER || form == VALUE_DECIMAL) {
		long double expected = strtold(buf_cstr(text), NULL) * powl(10, m->places);

		REQUIRE(fabsl(expected - (long double)stored) <= 0.5L + fabsl(expected) * 1e-15L);
	}
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buf text = {0};
	int128 amount;

	buf_add(&text, (struct str){(const char *)data, size});
	try_with(&(struct metric){.unit = UNIT_MS}, &text);
	try_with(&(struct metric){.unit = UNIT_NS}, &text);
	try_with(&(struct metric){.places = 3}, &text);
	try_with(&(struct metric){.unit = UNIT_NS, .places = MOST_PLACES}, &text);
	if (parse_amount(buf_str(&text), S("bytes"), 6, &amount))
		REQUIRE(amount >= 0);
	buf_free(&text);
	return 0;
}
