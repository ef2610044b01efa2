#include "model/labels.h"
#include "model/series.h"

enum { MOST_WORDS = 8 };

struct label {
	struct arena *arena;
	struct str text, last;
	size_t words;
};

struct str
short_table(struct str table)
{
	struct str name = str_after_last(table, '/');

	if (name.n == table.n)
		name = str_after_last(table, '.');
	/* A partition's folder, a pattern or a last slash is no name. */
	while (name.n < table.n && str_has(table, "/") &&
	       (!name.n || str_has(name, "=") || str_has(name, "*"))) {
		table.n -= name.n + 1;
		name = str_after_last(table, '/');
	}
	str_drop_prefix(&name, "`");
	str_drop_suffix(&name, "`");
	return name;
}

static void
add_word(struct label *l, struct str word, struct str table)
{
	if (table.n)
		word = arena_printf(l->arena, "%.*s %.*s", FMT(word), FMT(short_table(table)));
	if (str_eq(word, l->last) || l->words++ > MOST_WORDS)
		return;
	l->last = word;
	l->text = arena_printf(l->arena, "%.*s%s%.*s", FMT(l->text), l->text.n ? " > " : "",
			       FMT(l->words > MOST_WORDS ? S("...") : word));
}

struct str
step_word(struct operator_type type, struct str node_name)
{
	return type.role <= ROLE_WRITE ? type.name : operator_word(node_name);
}

static bool
reads_mostly_a_shuffle(const struct group *stage)
{
	int128 excess = 0;

	EACH_SERIES (s, stage)
		if (s->metric->m.source == SOURCE_TASK)
			excess +=
				series_total(s) * (str_is(s->metric->m.name, "sr_totalBytesRead") -
						   str_is(s->metric->m.name, "input_bytesRead"));
	return excess > 0;
}

struct str
stage_label(struct arena *a, const struct operator_catalog *c, const struct group *stage,
	    const struct work *w)
{
	struct label l = {a};
	size_t before = reads_mostly_a_shuffle(stage);

	if (before)
		add_word(&l, S("Shuffle"), S(""));
	EACH (step, w->steps)
		if (step->node && step->type.role <= ROLE_MAIN)
			add_word(&l, step_word(step->type, step->name), step_table(step));
	/* With no plan, the scopes are a query's operators, or else an RDD's methods. */
	for (struct str rest = l.words > before ? S("") : stage->scopes; rest.n;) {
		struct str scope = str_take(&rest, ',');
		struct operator_type type = operator_type_of(c, scope);

		if (type.role <= ROLE_MAIN || !w->query)
			add_word(&l, step_word(type, scope), S(""));
	}
	return l.text;
}
