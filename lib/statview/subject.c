#include "statview/subject.h"

static struct items *
items_at(struct subject *s, struct str level)
{
	static const char *const levels[] = {"stage",    "job",  "sql", "app",
					     "executor", "host", NULL};
	struct items *const lists[] = {&s->stages, &s->jobs,      &s->queries,
				       &s->apps,   &s->executors, &s->hosts};
	int at = str_index(level, levels);

	return at < 0 ? NULL : lists[at];
}

/* Rows and groups have their level and id in the same fields. */
static void
add_to_item(struct arena *a, struct subject *s, const struct record *rec)
{
	struct items *list = items_at(s, rec_text(rec, ROW_level));

	if (!list || (list == &s->jobs && rec->kind == KIND_ROW))
		return;

	void **slot = map_at(a, &s->items_by_key, rec_span(rec, ROW_level, ROW_id));
	struct item *it = *slot = *slot ? *slot : NEW(a, struct item);

	if (rec->kind == KIND_ROW) {
		PUSH(a, it->rows, rec_keep(a, rec));
	} else if (!it->facts) {
		it->facts = rec_keep(a, rec);
		PUSH(a, *list, it);
	}
}

static struct records *
list_for(struct subject *s, enum kind kind)
{
	switch (kind) {
	case KIND_SUMMARY:
		return &s->summaries;
	case KIND_SETTING:
		return &s->settings;
	case KIND_CHANGE:
		return &s->changes;
	case KIND_PAIR:
		return &s->pairs;
	case KIND_CONFIG:
		return &s->configs;
	case KIND_BREACH:
		return &s->breaches;
	default:
		return NULL;
	}
}

static int
by_id(const void *a, const void *b)
{
	return str_cmp_natural(item_text(*(struct item *const *)a, GROUP_id),
			       item_text(*(struct item *const *)b, GROUP_id));
}

static int
by_line(const void *a, const void *b)
{
	return str_cmp((*(const struct record *const *)a)->line,
		       (*(const struct record *const *)b)->line);
}

static int
by_app(const void *a, const void *b)
{
	return str_cmp((*(struct subject *const *)a)->app, (*(struct subject *const *)b)->app);
}

/* The rows may have come in any order. */
static void
put_in_order(struct subject *s)
{
	struct items *const lists[] = {&s->stages, &s->jobs,      &s->queries,
				       &s->apps,   &s->executors, &s->hosts};

	for (size_t i = 0; i < COUNT(lists); i++)
		SORT(*lists[i], by_id);
	EACH (app, s->apps)
		SORT((*app)->rows, by_line);
	SORT(s->settings, by_line);
}

static void
add(struct arena *a, struct subject *s, const struct record *rec, bool with_operators)
{
	struct records *list = list_for(s, rec->kind);

	if (rec->kind == KIND_ROW && with_operators && str_is(rec_text(rec, ROW_level), "operator"))
		list = &s->operators;
	if (list)
		PUSH(a, *list, rec_keep(a, rec));
	else if (rec->kind == KIND_ROW || rec->kind == KIND_GROUP)
		add_to_item(a, s, rec);
}

bool
subjects_read(struct subjects *s, struct reader *in, bool with_operators)
{
	struct brackets brackets = {0};
	struct record rec;

	while (reader_next_sound(in, &rec)) {
		struct bracket *b =
			rec.kind == KIND_UNKNOWN ? NULL : brackets_note(&brackets, &rec);

		if (!b && rec.kind == KIND_SUMMARY)
			PUSH(&s->arena, s->unread, rec_keep(&s->arena, &rec));
		else if (b && kinds[rec.kind].writer < BY_ROLLUP)
			reader_misplaced(in, &rec, BY_ROLLUP);
		else if (b)
			add(&s->arena,
			    b->owner = b->owner ? b->owner : NEW(&s->arena, struct subject), &rec,
			    with_operators);
	}

	bool whole = !in->faults && brackets_closed(&brackets, in);
	EACH (b, brackets.all) {
		struct subject *subject = (*b)->owner;

		whole = whole && bracket_is_whole(*b, in);
		if (!whole || !(bracket_is_diff(*b) || (subject->apps.n && subject->summaries.n)))
			continue;
		subject->app = arena_str(&s->arena, (*b)->app);
		subject->is_diff = bracket_is_diff(*b);
		put_in_order(subject);
		PUSH(&s->arena, s->all, subject);
	}
	arena_free(&brackets.arena);
	SORT(s->all, by_app);
	if (whole && !s->all.n)
		fault("%s: no application's rows came; use: %s", in->name, in->usage);
	return whole && s->all.n;
}

const struct record *
item_row(const struct item *it, const char *metric)
{
	const struct record *found = NULL;

	EACH (row, it->rows)
		if (str_is(rec_text(*row, ROW_metricName), metric) &&
		    (!found || str_is(rec_text(*row, ROW_source), "taskModel")))
			found = *row;
	return found;
}

double
item_sum(const struct item *it, const char *metric)
{
	return rec_number(item_row(it, metric), ROW_sum);
}

static int
by_weight(const void *left, const void *right)
{
	const struct item *a = *(struct item *const *)left, *b = *(struct item *const *)right;

	return a->weight != b->weight ? ORDER(b->weight, a->weight) : by_id(left, right);
}

struct items
items_ranked(struct arena *a, struct items all,
	     double (*weigh)(const struct item *, const struct item *), const struct item *app,
	     size_t most)
{
	struct items ranked = {0};

	EACH (it, all)
		if (((*it)->weight = weigh(*it, app)) >= 0)
			PUSH(a, ranked, *it);
	SORT(ranked, by_weight);
	ranked.n = MIN(ranked.n, most);
	return ranked;
}

const char *
query_label(struct page *p, const struct item *query)
{
	return arena_printf(&p->arena, "query %.*s (%s)", FMT(item_text(query, GROUP_id)),
			    page_field(p, item_text(query, GROUP_name), 60))
		.p;
}

struct cell
cell_of_row(struct page *p, const struct record *row, unsigned field)
{
	return row && rec_text(row, field).n
		       ? cell_amount(p, rec_number(row, field), rec_text(row, ROW_unit))
		       : cell_text("", TONE_PLAIN);
}

struct cell
cell_box(struct page *p, const struct record *row)
{
	static const unsigned fields[] = {ROW_min, ROW_p50, ROW_p95, ROW_max};
	struct cell c = {
		.shape = SHAPE_BOX, .has_key = true, .key = rec_number(row, ROW_maxOverMean)};
	const char *texts[COUNT(fields)];

	if (rec_number(row, ROW_max) <= 0)
		return cell_text("", TONE_PLAIN);
	for (size_t i = 0; i < COUNT(fields); i++) {
		c.at[i] = rec_number(row, fields[i]) / rec_number(row, ROW_max);
		texts[i] = cell_of_row(p, row, fields[i]).text.p;
	}
	c.text = arena_printf(&p->arena, "min %s, p50 %s, p95 %s, max %s", texts[0], texts[1],
			      texts[2], texts[3]);
	return c;
}
