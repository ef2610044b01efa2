#include "evparse/pruned.h"
#include "evparse/json/json.h"

static jv build(struct json *j, const struct reach *r);

static jv
build_whole(struct json *j)
{
	const char *start = j->p;
	struct token t = json_value(j);

	if (t.type == JSON_STRING && !memchr(t.text.p, '\\', t.text.n))
		return jv_string_sized(t.text.p, (int)t.text.n);
	return jv_parse_sized(start, (int)(j->p - start));
}

/* These two pass on an invalid member or element as their result. */
static jv
build_object(struct json *j, const struct reach *r)
{
	static struct json_keys no_keys;
	jv object = jv_object();

	for (struct json_walk w = json_object(&no_keys); json_member(j, &w) != JSON_END;) {
		const struct reach *m = r->members;

		while (m && !token_is(w.key, m->name))
			m = m->next;
		if (!m) {
			json_value(j);
			continue;
		}

		jv value = build(j, m);
		if (!jv_is_valid(value)) {
			jv_free(object);
			return value;
		}
		object = jv_object_set(object, jv_string(m->name), value);
	}
	return object;
}

static jv
build_array(struct json *j, const struct reach *r)
{
	jv array = jv_array();

	for (size_t i = 0; json_element(j, i); i++) {
		jv value = build(j, r->elements);

		if (!jv_is_valid(value)) {
			jv_free(array);
			return value;
		}
		array = jv_array_append(array, value);
	}
	return array;
}

static jv
build(struct json *j, const struct reach *r)
{
	if (!r->whole && *j->p == '{' && !r->elements)
		return build_object(j, r);
	if (!r->whole && *j->p == '[' && r->elements)
		return build_array(j, r);
	return build_whole(j);
}

jv
parse_pruned(const struct reach *event, struct str line)
{
	struct json j = {0};

	if (scan.predicts && !event->whole) {
		json_start(&j, line);

		jv value = build(&j, event);
		if (jv_is_valid(value))
			return value;
		/* The whole line's message has the right column. */
		jv_free(value);
	}
	return jv_parse_sized(line.p, (int)line.n);
}
