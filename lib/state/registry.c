#include "state/registry.h"

const struct known_metric *
registry_of_text(struct arena *a, struct registry *r, struct str text, struct buf *why)
{
	struct known_metric *k = map_get(&r->by_text, text);

	if (k)
		return k;
	k = NEW(a, struct known_metric);

	struct str rest = k->text = arena_str(a, text);
	int source = str_index(str_take(&rest, '\t'), source_names);

	k->m.name = str_take(&rest, '\t');
	k->m.type = str_take(&rest, '\t');
	if (source < 0 || !metric_parse(&k->m, rest, '\t')) {
		buf_printf(
			why,
			"'%.*s' has an unknown source, unit, scale, family or aggregation (%.*s); see evstat-records(5)",
			BRIEF(k->m.name), BRIEF(rest));
		return NULL;
	}
	k->m.source = (enum metric_source)source;
	k->key = str_span(k->m.name.p, rest.p);
	k->meaning = str_span(rest.p - 1, rest.p + rest.n);

	void **namesake = map_at(a, &r->by_name, str_span(k->text.p, rest.p));
	if (*namesake && !metric_agrees(&((struct known_metric *)*namesake)->m, &k->m, why))
		return NULL;
	if (*namesake) /* the same meaning, spelled another way */
		k = *namesake;
	else
		PUSH(a, r->all, k);
	*namesake = k;
	*map_at(a, &r->by_text, text) = k;
	return k;
}

const struct known_metric *
registry_of_metric(struct arena *a, struct registry *r, const struct metric *m, struct buf *why)
{
	struct buf text = {0};

	buf_printf(&text, "%s\t%.*s\t%.*s\t", source_names[m->source], FMT(m->name), FMT(m->type));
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
