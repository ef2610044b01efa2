#include "evfetch/answers.h"
#include "record/record.h"
#include <limits.h>

jv
answer_of(struct str text)
{
	return text.n && text.n < INT_MAX ? jv_parse_sized(text.p, (int)text.n) : jv_invalid();
}

jv
member_named(jv object, const char *name)
{
	return jv_get_kind(object) == JV_KIND_OBJECT
		       ? jv_object_get(jv_copy(object), jv_string(name))
		       : jv_invalid();
}

struct str
text_of(struct arena *a, jv object, const char *name)
{
	jv member = member_named(object, name);
	struct str text =
		arena_str(a, jv_get_kind(member) == JV_KIND_STRING
				     ? (struct str){jv_string_value(member),
						    (size_t)jv_string_length_bytes(jv_copy(member))}
				     : S(""));

	jv_free(member);
	return text;
}

int64_t
integer_of(jv object, const char *name)
{
	jv member = member_named(object, name);
	double number = jv_get_kind(member) == JV_KIND_NUMBER ? jv_number_value(member) : -1;

	jv_free(member);
	return number >= 0 && number < 0x1p53 ? (int64_t)number : NONE;
}

bool
is_true(jv object, const char *name)
{
	jv member = member_named(object, name);
	bool yes = jv_get_kind(member) == JV_KIND_TRUE;

	jv_free(member);
	return yes;
}

int
length_of(jv array)
{
	return jv_get_kind(array) == JV_KIND_ARRAY ? jv_array_length(jv_copy(array)) : 0;
}
