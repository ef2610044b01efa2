#include "state/registry.h"

/* Its source, name and type. */
static struct str
identity_of(struct str text)
{
	struct str meaning = text;

	for (int field = 0; field < 3; field++)
		str_take(&meaning, '\t');
	return (struct str){text.p, text.n - meaning.n};
}

const struct known_metric *
registry_same_name(const struct registry *r, const struct known_metric *like)
{
	const struct known_metric *first =
		map_get(&r->glossary->by_identity, identity_of(like->text));

	return first ? idmap_get(&r->by_identity, (int64_t)first->identity) : NULL;
}

/* Fills in `k` from its text. */
static bool
parse(struct known_metric *k, struct buf *why)
{
	struct str rest = k->text;
	int source = str_index(str_take(&rest, '\t'), source_names);

	k->m.name = str_take(&rest, '\t');
	k->m.type = str_take(&rest, '\t');
	if (source < 0 || !metric_parse(&k->m, rest, '\t')) {
		buf_printf(
			why,
			"'%.*s' has an unknown source, unit, scale, family or aggregation (%.*s); see evstat-records(5)",
			BRIEF(k->m.name), BRIEF(rest));
		return false;
	}
	k->m.source = (enum metric_source)source;
	k->key = str_span(k->m.name.p, rest.p);
	k->meaning = str_span(rest.p - 1, rest.p + rest.n);
	return true;
}

static struct known_metric *
look_up(struct glossary *g, struct str text, struct buf *why)
{
	struct known_metric *first = map_get(&g->by_identity, identity_of(text)), *k = first;

	while (k && !str_eq(k->text, text))
		k = k->namesake;
	if (k)
		return k;
	k = NEW(&g->arena, struct known_metric);
	k->text = arena_str(&g->arena, text);
	if (!parse(k, why))
		return NULL;
	k->number = g->all.n;
	k->identity = first ? first->identity : k->number;
	PUSH(&g->arena, g->all, k);
	if (!first)
		return *map_at_borrowed(&g->arena, &g->by_identity, identity_of(k->text)) = k;
	k->namesake = first->namesake;
	return first->namesake = k;
}

/* Stage after stage has its metrics in the same order. */
static struct known_metric *
glossary_entry(struct glossary *g, struct str text, struct buf *why)
{
	struct known_metric *k = g->last ? g->last->next_guess : NULL;

	if (!k || !str_eq(k->text, text))
		k = look_up(g, text, why);
	if (g->last)
		g->last->next_guess = k;
	return g->last = k;
}

const struct known_metric *
registry_of_text(struct arena *a, struct registry *r, struct str text, struct buf *why)
{
	struct known_metric *k = glossary_entry(r->glossary, text, why);

	if (!k)
		return NULL;

	struct known_metric **own =
		(struct known_metric **)idmap_at(a, &r->by_identity, (int64_t)k->identity);
	if (!*own)
		PUSH(a, r->all, *own = k);
	/* It may be the same meaning, spelled another way. */
	return *own == k || metric_agrees(&(*own)->m, &k->m, why) ? *own : NULL;
}

const struct known_metric *
registry_of_metric(struct arena *a, struct registry *r, const struct metric *m, struct buf *why)
{
	const struct str identity[] = {str_of(source_names[m->source]), m->name, m->type};
	struct buf text = {0};

	for (size_t i = 0; i < COUNT(identity); i++) {
		buf_add(&text, identity[i]);
		buf_char(&text, '\t');
	}
	metric_print(&text, m, '\t');

	const struct known_metric *k = registry_of_text(a, r, buf_str(&text), why);
	buf_free(&text);
	return k;
}

const struct known_metric *
registry_of_sample(struct arena *a, struct registry *r, const struct record *sample,
		   struct buf *scratch, struct buf *why)
{
	bool defined = !rec_text(sample, SAMPLE_accumulatorId).n;

	scratch->n = 0;
	buf_add(scratch, str_of(source_names[defined ? SOURCE_DEFINE : SOURCE_ACCUMULABLE]));
	buf_char(scratch, '\t');
	buf_add(scratch, rec_span(sample, SAMPLE_metricName, SAMPLE_metricType));
	buf_char(scratch, '\t');
	buf_add(scratch, rec_span(sample, SAMPLE_unit, SAMPLE_aggregation));
	return registry_of_text(a, r, buf_str(scratch), why);
}
