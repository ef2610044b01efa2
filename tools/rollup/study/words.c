#include "rollup/study/words.h"
#include <math.h>

void
tell(struct wording *w, const struct fact *facts)
{
	for (; facts->name; facts++)
		PUSH(&w->page->arena, w->facts, *facts);
}

const struct fact *
fact_named(const struct wording *w, struct str name)
{
	for (size_t i = w->facts.n; i--;)
		if (str_is(name, w->facts.at[i].name))
			return isfinite(w->facts.at[i].number) ? &w->facts.at[i] : NULL;
	return NULL;
}

static bool
is_something(const struct fact *f)
{
	return f && (f->text ? *f->text : f->number != 0);
}

static const char *
say_fact(struct page *p, const struct fact *f, struct str unit)
{
	return f->text                                   ? f->text
	       : !unit.n                                 ? SAY(p, "%.0f", f->number)
	       : str_is(unit, "percent")                 ? page_percent(p, f->number, 1)
	       : str_is(unit, "times")                   ? SAY(p, "%.1f times", f->number)
	       : str_eq(unit, MS) || str_eq(unit, BYTES) ? page_amount(p, f->number, unit)
	       : str_eq(unit, COUNTED)
		       ? page_amount(p, round(f->number), unit)
		       : say_count(p, round(f->number), arena_str(&p->arena, unit).p);
}

static const char *say_part(struct wording *w, struct str *rest, bool optional);

static const char *
say_slot(struct wording *w, struct slot s, bool optional)
{
	const struct fact *f = fact_named(w, s.text);

	switch (s.kind) {
	case SLOT_TEXT:
		return arena_str(&w->page->arena, s.text).p;
	case SLOT_IF:
	case SLOT_UNLESS:
		return is_something(f) == (s.kind == SLOT_IF) ? "" : NULL;
	case SLOT_FACT:
		return f && (!optional || is_something(f)) ? say_fact(w->page, f, s.unit) : NULL;
	default:
		return w->advise ? w->advise(w, s) : NULL;
	}
}

/* Takes the rest of a sentence, or of a bracket. What is not said advises nothing. */
static const char *
say_part(struct wording *w, struct str *rest, bool optional)
{
	size_t advised = w->advised.n;
	SHORT_TEXT(text);
	bool said = true;

	for (struct slot s; rest->n && (s = take_slot(rest)).kind != SLOT_CLOSE;) {
		const char *more = s.kind == SLOT_OPEN ? say_part(w, rest, true)
				   : said              ? say_slot(w, s, optional)
						       : NULL;

		said &= more || s.kind == SLOT_OPEN;
		buf_add(&text, str_of(more));
	}
	if (!said)
		w->advised.n = advised;

	const char *whole = said ? arena_str(&w->page->arena, buf_str(&text)).p : NULL;
	buf_free(&text);
	return whole;
}

const char *
say_first(struct wording *w, const struct yaml *entry, const char *key)
{
	struct yaml_items sentences = yaml_items(entry, key);
	const char *text = NULL;

	for (size_t i = 0; !text && i < sentences.n; i++) {
		struct str rest = sentences.at[i].text;

		text = say_part(w, &rest, false);
	}
	return text;
}
