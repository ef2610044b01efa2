/* Any text as a catalog: it loads into entries that a record can carry, or it names a line. */
#include "catalog/catalog.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct catalog c = {0};
	struct buf text = {0};

	catalog_add(
		&c, "first",
		S("metrics:\n- {name: duration, source: taskModel, unit: ms, aggregation: sum}\n"
		  "- {name: gpuTime, unit: ms, aggregation: sum, formerNames: [old]}\n"));

	struct str error = catalog_add(&c, "fuzz", (struct str){(const char *)data, size});
	REQUIRE(!error.n || (str_starts(error, "fuzz:") && is_digit(error.p[5])));
	EACH (e, c.entries) {
		struct metric m = (*e)->metric;

		text.n = 0;
		metric_print(&text, &m, '\t');
		REQUIRE(error.n || (metric_parse(&m, buf_str(&text), '\t') && m.name.n &&
				    !str_has(m.name, "\t")));
	}
	buf_free(&text);
	catalog_free(&c);
	return 0;
}
