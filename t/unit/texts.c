/* Searches and patterns against the C library, on random texts of few letters. */
#include "knowledge/document.h"
#include "unit.h"
#include <fnmatch.h>

static const char *
random_text(struct arena *a, const char *letters, size_t n)
{
	char *text = arena_alloc(a, n + 1);

	for (size_t i = 0; i < n; i++)
		text[i] = letters[random_below(strlen(letters))];
	return text;
}

static void
parts_are_found_where_strstr_finds_them(struct arena *a)
{
	const char *text = random_text(a, "abc",
				       random_below(2) ? random_below(12) : random_below(600)),
		   *part = random_text(a, "abc", 1 + random_below(6)), *at = strstr(text, part);

	CHECK(str_has(str_of(text), part) == (at != NULL));
	CHECK(str_is(str_after(str_of(text), part), at ? at + strlen(part) : ""));
}

static bool
patterns_match_what_fnmatch_matches(struct arena *a)
{
	const char *pattern = random_text(a, "aabb**?[]\\", random_below(6)),
		   *text = random_text(a, "aaabbb*[", random_below(5));
	const struct yaml *entry =
		document_parse(&(struct document){a, "test"}, arena_printf(a, "is: '%s'", pattern));
	bool matches = !fnmatch(pattern, text, 0);

	CHECK(entry && yaml_matches(entry, "is", str_of(text)) == matches);
	return matches;
}

int
main(void)
{
	size_t matches = 0;

	for (int round = 0; round < 50000; round++) {
		struct arena a = {0};

		parts_are_found_where_strstr_finds_them(&a);
		matches += patterns_match_what_fnmatch_matches(&a);
		arena_free(&a);
	}
	CHECK(matches > 1000);
	return 0;
}
