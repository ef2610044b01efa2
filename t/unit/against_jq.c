/* Both scanners against libjq: the same members with the same values, and nothing more accepted. */
#include "documents.h"
#include "record/record.h"
#include <jv.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

static jv
parse(struct str text)
{
	return jv_parse_sized(text.p, (int)text.n);
}

/* libjq 1.6 leaks on some parse errors, which is not ours to answer for. */
static jv
parse_damaged(struct str text)
{
#ifdef __SANITIZE_ADDRESS__
	__lsan_disable();
	jv value = parse(text);
	__lsan_enable();
	return value;
#else
	return parse(text);
#endif
}

static jv
our_value(struct token t)
{
	struct buf field = {0}, raw = {0};

	if (t.type != JSON_STRING)
		return parse(t.text);
	token_put(&field, t);
	unescape_field(&raw, buf_str(&field));

	jv value = jv_string_sized(raw.p, (int)raw.n);
	buf_free(&field);
	buf_free(&raw);
	return value;
}

static void
check_members(struct str line)
{
	JSON_KEYS(keys, "a", "Task ID");
	struct token ours[2] = {0};
	struct json j = {0};
	jv theirs = parse(line);

	json_start(&j, line);
	json_members(&j, &keys, ours);
	CHECK(json_finish(&j) && jv_is_valid(theirs));
	for (size_t i = 0; i < COUNT(ours); i++) {
		jv value = jv_object_get(jv_copy(theirs), jv_string(keys_names[i]));

		CHECK(jv_is_valid(value) == (ours[i].type != JSON_ABSENT));
		CHECK(!jv_is_valid(value) || jv_equal(value, our_value(ours[i])));
	}
	jv_free(theirs);
}

int
main(void)
{
	static const char *const keys[] = {
		"\"a\"", "\"\\u0061\"", "\"Task ID\"", "\"Task\\u0020ID\"", "\"other\"", "\"\""};
	struct buf text = {0};
	int refused = 0;

	for (int round = 0; round < 40000; round++) {
		scan_choose(round % 2 ? NULL : "portable");
		text.n = 0;
		for (size_t n = 1 + random_below(4); n--;) {
			buf_printf(&text, "%c%s:", text.n ? ',' : '{', PICK(keys));
			add_value(&text, 3);
		}
		buf_char(&text, '}');
		check_members(as_line(&text));
		damage(&text);

		/* libjq also takes 01 and .5, which JSON does not, and refuses half a surrogate
		 * pair. */
		jv theirs = parse_damaged(buf_str(&text));
		CHECK(jv_is_valid(theirs) || !is_sound(as_line(&text)) ||
		      str_has(buf_str(&text), "\\uD"));
		refused += !jv_is_valid(theirs);
		jv_free(theirs);
	}
	CHECK(refused > 10000);
	buf_free(&text);
	return 0;
}
