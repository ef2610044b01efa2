#include "rollup/study/patterns.h"
#include "model/labels.h"
#include <pthread.h>

enum { NAME_BYTES = 60 };

/* What a pattern says of a node's name. If it says nothing, it is found only by its own name. */
struct naming {
	struct yaml_items operators, node_names;
};

static struct naming
naming_of(const struct yaml *pattern)
{
	return (struct naming){yaml_items(pattern, "operator"), yaml_items(pattern, "nodeName")};
}

static bool
fits_name(struct naming wanted, const struct plan_node *n)
{
	struct str word = operator_word(*n->node->name);

	return yaml_items_match(wanted.operators, n->type.name) ||
	       (!str_eq(word, n->type.name) && yaml_items_match(wanted.operators, word)) ||
	       yaml_items_match(wanted.node_names, *n->node->name);
}

HOT bool
allows(const struct yaml *pattern, const char *key, const struct plan_node *n, unsigned field)
{
	return !yaml_member(pattern, key) || yaml_matches(pattern, key, plan_fact(n, field));
}

static bool
fits_facts(const struct yaml *pattern, const struct plan_node *n)
{
	return allows(pattern, "form", n, NODE_form) && allows(pattern, "origin", n, NODE_origin) &&
	       allows(pattern, "location", n, NODE_location) &&
	       allows(pattern, "text", n, NODE_text) &&
	       !(yaml_member(pattern, "except") && allows(pattern, "except", n, NODE_text));
}

/* Those that fit the node's name, which comes very many times, in one log or in many. */
static const struct entries *
candidates(const struct study *s, const struct plan_node *n)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct arena arena;
	static struct map by_name;

	pthread_mutex_lock(&lock);

	struct entries **slot = (struct entries **)map_at(&arena, &by_name, *n->node->name),
		       *some = *slot;
	if (!some) {
		some = *slot = NEW(&arena, struct entries);
		EACH (pattern, known(s->app->knowledge, PATTERNS)->all)
			if (fits_name(naming_of(*pattern), n))
				PUSH(&arena, some->all, *pattern);
	}
	pthread_mutex_unlock(&lock);
	return some;
}

const struct yaml *
pattern_with(struct study *s, const struct plan_node *n, const char *key)
{
	const struct entries *some = candidates(s, n);

	EACH (pattern, some->all)
		if (yaml_member(*pattern, key) && fits_facts(*pattern, n))
			return *pattern;
	return NULL;
}

bool
fits(const struct study *s, const struct plan_node *n, const char *pattern)
{
	const struct yaml *entry = known_entry(s->app->knowledge, PATTERNS, str_of(pattern));

	return n && fits_name(naming_of(entry), n) && fits_facts(entry, n);
}

static struct fitting
search_part(const struct plan_node *top, const struct yaml *entry)
{
	struct naming wanted = naming_of(entry);
	struct fitting found = {0};

	for (size_t i = 0; top && i < top->part.n; i++) {
		const struct plan_node *n = top->part.at[i];

		if (!fits_name(wanted, n) || !fits_facts(entry, n))
			continue;
		found.first = found.first ? found.first : n;
		if (!found.largest ||
		    plan_amount(n, VOLUME_ROWS) > plan_amount(found.largest, VOLUME_ROWS))
			found.largest = n;
	}
	return found;
}

/* Any number of stages may have run one part, so a large one is searched only once. */
struct fitting
fitting_in(struct study *s, const struct plan_node *top, const struct yaml *entry)
{
	enum { MOST_SEARCHED_AGAIN = 32 };
	const void *key[] = {top, entry};

	if (!top || top->part.n <= MOST_SEARCHED_AGAIN)
		return search_part(top, entry);

	struct fitting **kept = (struct fitting **)map_at(
		&s->arena, &s->fittings, (struct str){(const char *)key, sizeof(key)});
	if (!*kept)
		*(*kept = NEW(&s->arena, struct fitting)) = search_part(top, entry);
	return **kept;
}

const struct plan_node *
node_that_fits(struct study *s, const struct plan_node *top, const char *pattern)
{
	return fitting_in(s, top, known_entry(s->app->knowledge, PATTERNS, str_of(pattern))).first;
}

bool
text_fits(const struct study *s, struct str text, const char *pattern)
{
	return yaml_matches(known_entry(s->app->knowledge, PATTERNS, str_of(pattern)), "text",
			    text);
}

bool
is_costly_call(const struct study *s, const struct call *call)
{
	return call->whole.n && call->column.n && !text_fits(s, call->name, "syntax") &&
	       !text_fits(s, call->name, "cheap-call");
}

bool
names_a_line(const struct study *s, struct str site)
{
	return text_fits(s, site, "call-site") && !text_fits(s, site, "runtime-call");
}

bool
is_a_gang(const struct study *s, const struct group *stage)
{
	bool several = false;

	EACH (attempt, stage->attempts)
		several |= attempt->declared_tasks > 1;
	return stage->barrier || (several && text_fits(s, stage->name, "gang-call"));
}

const char *
say_columns(struct page *p, struct str expressions, size_t most)
{
	struct buf plain = {0};

	/* An escaped character takes two bytes. */
	while (expressions.n && plain.n / 2 <= most) {
		buf_add(&plain, str_take(&expressions, '#'));
		while (expressions.n && is_digit(expressions.p[0]))
			expressions = str_from(expressions, 1);
		str_drop_prefix(&expressions, "L");
	}

	const char *text = page_field(p, buf_str(&plain), most);
	buf_free(&plain);
	return text;
}

struct str
keys_of(const struct plan_node *n)
{
	struct str text = plan_fact(n, NODE_text),
		   list = str_after(text, str_has(text, "(key=[") ? "(key=[" : "keys=[");

	return str_is(n->type.name, "Aggregate") ? str_take(&list, ']') : plan_fact(n, NODE_keys);
}

/* "sha2 and crc32": the functions in a node's text, less Spark's syntax. */
static const char *
say_calls(struct page *p, const struct study *s, const struct plan_node *n)
{
	struct str whole = plan_fact(n, NODE_text);
	struct calls calls = calls_in(
		&p->arena, str_has(whole, "functions=[") ? str_after(whole, "functions=") : whole);
	struct buf list = {0};
	struct map seen = {0};

	EACH (call, calls) {
		struct str name = str_is(call->name, "<lambda>") ? S("a lambda") : call->name;

		if (!name.n || map_get(&seen, name))
			continue;
		*map_at(&p->arena, &seen, name) = p;
		if (!text_fits(s, name, "syntax"))
			buf_printf(&list, "%.*s,", FMT(name));
	}

	const char *text = say_list(p, "", buf_str(&list));
	buf_free(&list);
	return text;
}

void
tell_of_node(struct wording *w, struct study *s, const struct plan_node *n)
{
	struct page *p = w->page;
	struct str name = operator_name(*n->node->name);

	w->node = n->node;
	TELL(w, {"operator", .text = page_field(p, str_take(&name, '('), NAME_BYTES)},
	     {"form", .text = page_field(p, plan_fact(n, NODE_form), NAME_BYTES)},
	     {"table", .text = page_field(p, short_table(*n->node->table), NAME_BYTES)},
	     {"keys", .text = str_starts(keys_of(n), "_grouping")
				      ? ""
				      : say_columns(p, keys_of(n), NAME_BYTES)},
	     {"calls", .text = say_calls(p, s, n)},
	     {"condition", .text = say_columns(p, str_after(plan_fact(n, NODE_text), " "), 90)},
	     {"rows", plan_amount(n, VOLUME_ROWS)});

	const struct entries *some = candidates(s, n);
	EACH (pattern, some->all)
		TELL(w, {yaml_text(*pattern, "name").p, fits_facts(*pattern, n)});
}
