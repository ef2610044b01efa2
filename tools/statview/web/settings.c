/* settings.c - a run's settings, with those that differ from their defaults first. */
#include "mask/digest.h"
#include "statview/web/web.h"

enum standing { DIFFERS, NO_DEFAULT, AS_DEFAULT, NOT_KEPT, STANDINGS };

/* One value of a setting: the application's, or that of some queries. */
struct value {
	const struct record *first, *usual; /* the second may be NULL */
	size_t queries;
};

static enum standing
standing_of(const struct value *v)
{
	return is_digest(rec_text(v->first, SETTING_value))          ? NOT_KEPT
	       : !v->usual || !rec_text(v->usual, DEFAULT_differs).n ? NO_DEFAULT
	       : rec_number(v->usual, DEFAULT_differs) > 0           ? DIFFERS
								     : AS_DEFAULT;
}

static const char *
say_scope(struct page *p, const struct subject *s, const struct value *v)
{
	struct str origin = rec_text(v->first, SETTING_origin),
		   query = rec_text(v->first, SETTING_sqlId);

	if (query.n)
		return SAY(p, "query %s%s", page_field(p, root_id(s, query), 20),
			   v->queries > 1 ? SAY(p, " and %zu more", v->queries - 1) : "");
	return str_is(origin, "flag") ? "a flag" : str_is(origin, "code") ? "its code" : "";
}

void
show_settings(struct page *p, const struct subject *s)
{
	static const char *const words[STANDINGS] = {"differs", "no default known", "the default",
						     "not kept"};
	VEC(struct value *) values = {0};
	struct map by_text = {0}, defaults = {0};

	EACH (it, s->defaults)
		*map_at_borrowed(&p->arena, &defaults, rec_span(*it, DEFAULT_name, DEFAULT_value)) =
			(void *)*it;
	/* They are in order, so the application's own comes before any query's. */
	EACH (it, s->settings) {
		struct str text = rec_span(*it, SETTING_name, SETTING_value);
		struct value **v = (struct value **)map_at_borrowed(&p->arena, &by_text, text);

		if (!*v) {
			PUSH(&p->arena, values, *v = NEW(&p->arena, struct value));
			**v = (struct value){*it, map_get(&defaults, text)};
		}
		(*v)->queries++;
	}
	if (!values.n)
		return;
	page_heading(p, "The settings that it was given");

	struct table *t = PAGE_TABLE(p, {"name", COLUMN_ELASTIC}, {"value", COLUMN_ELASTIC},
				     {"default", COLUMN_ELASTIC | COLUMN_OPTIONAL},
				     {"against that", COLUMN_OPTIONAL},
				     {"set by", COLUMN_ELASTIC | COLUMN_OPTIONAL});
	t->elsewhere = "what rollup --by app | csvfmt --kind setting writes";
	for (enum standing standing = DIFFERS; standing < STANDINGS; standing++) {
		EACH (it, values) {
			const struct value *v = *it;
			struct str query = rec_text(v->first, SETTING_sqlId);

			if (standing_of(v) != standing || !table_has_room(t))
				continue;
			TABLE_ROW(
				p, t,
				cell_text(page_field(p, rec_text(v->first, SETTING_name), 300),
					  TONE_PLAIN),
				cell_text(page_field(p, rec_text(v->first, SETTING_value), 2000),
					  standing == DIFFERS    ? TONE_WARN
					  : standing == NOT_KEPT ? TONE_FAINT
								 : TONE_PLAIN),
				cell_text(v->usual ? page_field(p,
								rec_text(v->usual, DEFAULT_default),
								200)
						   : "",
					  TONE_FAINT),
				cell_text(words[standing],
					  standing == DIFFERS ? TONE_WARN : TONE_FAINT),
				cell_link(say_scope(p, s, v),
					  query.n ? link_to(p, "query", root_id(s, query)) : NULL));
		}
	}
	page_note(
		p, TONE_FAINT, NULL,
		"Only settings that bear on performance keep their values. Any other has a digest, which can show only that it changed.");
}
