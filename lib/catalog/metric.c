#include "catalog/metric.h"

const char *const unit_names[] = {"count", "ms", "ns", "bytes", "", NULL};
const char *const family_names[] = {"gpu", "perfio", "spark", "user", NULL};
const char *const aggregation_names[] = {"sum", "max", "none", NULL};
const char *const source_names[] = {"accumulable", "taskModel", "define", NULL};

static const struct plan_type {
	const char *name;
	enum unit unit;
	unsigned places;
	bool summed;
} plan_types[] = {
	{"sum", UNIT_COUNT, 0, true},
	{"size", UNIT_BYTES, 0, true},
	{"timing", UNIT_MS, 0, true},
	{"nsTiming", UNIT_NS, 0, true},
	{"average", UNIT_COUNT, 1, false},
	/* Databricks adds these three. */
	{"count", UNIT_COUNT, 0, true},
	{"maximum", UNIT_UNKNOWN, 0, false},
	{"minimum", UNIT_UNKNOWN, 0, false},
};

void
metric_apply_type(struct metric *m, struct str type)
{
	m->type = type;
	m->family = FAMILY_SPARK;
	for (const struct plan_type *t = plan_types; t < plan_types + COUNT(plan_types); t++) {
		if (!str_is(type, t->name))
			continue;
		if (t->unit != UNIT_UNKNOWN)
			m->unit = t->unit;
		m->places += t->places;
		if (!t->summed && m->aggregation == AGGREGATE_SUM)
			m->aggregation = AGGREGATE_NONE;
	}
}

bool
metric_parse(struct metric *m, struct str fields, char separator)
{
	int unit = str_index(str_take(&fields, separator), unit_names);
	int64_t scale;
	int places = parse_int(str_take(&fields, separator), &scale) ? places_of_scale(scale) : -1;
	int family = str_index(str_take(&fields, separator), family_names);
	int aggregation = str_index(fields, aggregation_names);

	if (unit < 0 || places < 0 || places > MOST_PLACES + 1 || family < 0 || aggregation < 0)
		return false;
	m->unit = (enum unit)unit;
	m->places = (unsigned)places;
	m->family = (enum family)family;
	m->aggregation = (enum aggregation)aggregation;
	return true;
}

void
metric_print(struct buf *to, const struct metric *m, char separator)
{
	buf_add(to, str_of(unit_names[m->unit]));
	buf_char(to, separator);
	buf_upto(to, put_int(buf_room(to, FIXED_TEXT_MAX), power_of_ten(m->places)));
	buf_char(to, separator);
	buf_add(to, str_of(family_names[m->family]));
	buf_char(to, separator);
	buf_add(to, str_of(aggregation_names[m->aggregation]));
}

bool
metric_agrees(const struct metric *a, const struct metric *b, struct buf *why)
{
	const char *what = a->unit != b->unit                 ? "unit"
			   : a->places != b->places           ? "scale"
			   : a->aggregation != b->aggregation ? "aggregation"
			   : a->family != b->family           ? "family"
							      : NULL;

	if (!what)
		return true;
	buf_printf(why, "the states of '%.*s' disagree on its %s (", BRIEF(a->name), what);
	metric_print(why, a, ' ');
	buf_add(why, S(" against "));
	metric_print(why, b, ' ');
	buf_add(why, S("); make them again with one catalog"));
	return false;
}

int
metric_cmp(const struct metric *a, const struct metric *b)
{
	int order = str_cmp(a->name, b->name);

	if (!order)
		order = ORDER(a->source, b->source);
	return order ? order : str_cmp(a->type, b->type);
}
