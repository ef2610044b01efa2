/* comparison.c - statdiff's records as a page. They come ranked, and keep their order. */
#include "statview/parts.h"

enum { TOP_CHANGES = 12, TOP_GROUPS = 8 };

static struct cell
cell_of_change(struct page *p, const struct record *c, unsigned field)
{
	return rec_text(c, field).n ? cell_amount(p, rec_number(c, field), rec_text(c, CHANGE_unit))
				    : cell_text("-", TONE_FAINT);
}

/* A change with its sign. Only for time is it plain that less is better. */
static struct cell
cell_signed(struct page *p, const struct record *c, unsigned field, const char *suffix)
{
	double value = rec_number(c, field);
	struct cell cell =
		cell_amount(p, value, field == CHANGE_change ? rec_text(c, CHANGE_unit) : S(""));

	if (!rec_text(c, field).n)
		return cell_text("", TONE_PLAIN);
	cell.text =
		arena_printf(&p->arena, "%s%.*s%s", value > 0 ? "+" : "", FMT(cell.text), suffix);
	if (value != 0 && field != CHANGE_shift && str_is(rec_text(c, CHANGE_unit), "ms"))
		cell.tone = value > 0 ? TONE_BAD : TONE_GOOD;
	return cell;
}

static bool
has_changed(const struct record *c)
{
	return !str_eq(rec_text(c, CHANGE_before), rec_text(c, CHANGE_after));
}

static void
note_rest(struct page *p, size_t count, size_t most)
{
	if (count > most)
		page_note(p, TONE_FAINT, NULL, "and %zu more; statdiff | csvfmt lists them all",
			  count - most);
}

static void
show_metrics(struct page *p, const struct subject *s, size_t most)
{
	struct table *t = NULL;
	size_t count = 0;

	page_heading(p, "The application (shift: of the mean task, in standard deviations)");
	EACH (it, s->changes) {
		const struct record *c = *it;

		if (!str_is(rec_text(c, CHANGE_level), "app") || (count && !has_changed(c)) ||
		    count++ >= most)
			continue;
		if (!t)
			t = PAGE_TABLE(p, {"metric", COLUMN_ELASTIC}, {"of", COLUMN_OPTIONAL},
				       {"before", COLUMN_RIGHT}, {"after", COLUMN_RIGHT},
				       {"change", COLUMN_RIGHT}, {"%", COLUMN_RIGHT},
				       {"shift", COLUMN_RIGHT | COLUMN_OPTIONAL});
		TABLE_ROW(p, t, cell_field(p, rec_text(c, CHANGE_metricName)),
			  cell_field(p, rec_text(c, CHANGE_statistic)),
			  cell_of_change(p, c, CHANGE_before), cell_of_change(p, c, CHANGE_after),
			  cell_signed(p, c, CHANGE_change, ""),
			  cell_signed(p, c, CHANGE_percent, "%"),
			  cell_signed(p, c, CHANGE_shift, ""));
	}
	note_rest(p, count, most);
}

/* A line for each pair: its wall time, and beside it the change in its task time. */
static void
show_groups(struct page *p, const struct subject *s, const char *level, size_t most)
{
	struct map task_times = {0};
	struct table *t = NULL;
	size_t count = 0;

	EACH (c, s->changes)
		if (str_is(rec_text(*c, CHANGE_metricName), "duration"))
			*map_at(&p->arena, &task_times,
				rec_span(*c, CHANGE_level, CHANGE_afterId)) = (void *)*c;
	EACH (it, s->changes) {
		const struct record *c = *it,
				    *tasks = map_get(&task_times,
						     rec_span(c, CHANGE_level, CHANGE_afterId));

		if (!str_is(rec_text(c, CHANGE_level), level) ||
		    !str_is(rec_text(c, CHANGE_statistic), "wall") || count++ >= most)
			continue;
		if (!t)
			t = PAGE_TABLE(p, {"ids", COLUMN_RIGHT}, {"name", COLUMN_ELASTIC},
				       {"before", COLUMN_RIGHT}, {"after", COLUMN_RIGHT},
				       {"change", COLUMN_RIGHT},
				       {"%", COLUMN_RIGHT | COLUMN_OPTIONAL},
				       {"task time", COLUMN_RIGHT | COLUMN_OPTIONAL},
				       {"shift", COLUMN_RIGHT | COLUMN_OPTIONAL});
		TABLE_ROW(p, t,
			  cell_text(arena_printf(&p->arena, "%.*s > %.*s",
						 FMT(rec_text(c, CHANGE_beforeId)),
						 FMT(rec_text(c, CHANGE_afterId)))
					    .p,
				    TONE_PLAIN),
			  cell_field(p, rec_text(c, CHANGE_name)),
			  cell_of_change(p, c, CHANGE_before), cell_of_change(p, c, CHANGE_after),
			  cell_signed(p, c, CHANGE_change, ""),
			  cell_signed(p, c, CHANGE_percent, "%"),
			  tasks ? cell_signed(p, tasks, CHANGE_change, "")
				: cell_text("", TONE_PLAIN),
			  tasks ? cell_signed(p, tasks, CHANGE_shift, "")
				: cell_text("", TONE_PLAIN));
	}
	note_rest(p, count, most);
}

static const char *
noun_of(const struct record *pair)
{
	return str_is(rec_text(pair, PAIR_level), "sql") ? "query" : "stage";
}

static bool
is_paired(const struct record *pair)
{
	return rec_text(pair, PAIR_beforeId).n && rec_text(pair, PAIR_afterId).n;
}

static void
show_unpaired(struct page *p, const struct subject *s, size_t most)
{
	size_t count = 0;

	page_heading(p, "Not paired, or with another outcome");
	EACH (it, s->pairs) {
		const struct record *r = *it;
		struct str before = rec_text(r, PAIR_beforeStatus),
			   after = rec_text(r, PAIR_afterStatus);
		bool gone = !rec_text(r, PAIR_afterId).n;

		if (str_is(rec_text(r, PAIR_level), "app") || str_eq(before, after) ||
		    count++ >= most)
			continue;
		page_note(p, TONE_WARN,
			  is_paired(r) ? "Outcome"
			  : gone       ? "Gone"
				       : "New",
			  "%s %.*s (%s): %.*s%s%.*s", noun_of(r),
			  FMT(rec_text(r, gone ? PAIR_beforeId : PAIR_afterId)),
			  page_field(p, rec_text(r, PAIR_name), 100), FMT(before),
			  is_paired(r) ? ", now " : "", FMT(after));
	}
	note_rest(p, count, most);
}

static void
show_overview(struct page *p, const struct subject *s)
{
	size_t paired[2] = {0}, unpaired = 0;
	bool changed = s->configs.n;

	page_title(p, S("Before and after"));
	EACH (it, s->pairs) {
		const struct record *r = *it;

		changed |= !str_eq(rec_text(r, PAIR_beforeStatus), rec_text(r, PAIR_afterStatus));
		if (!str_is(rec_text(r, PAIR_level), "app")) {
			*(is_paired(r) ? &paired[str_is(rec_text(r, PAIR_level), "sql")]
				       : &unpaired) += 1;
			continue;
		}
		for (unsigned side = 0; side < 2; side++)
			page_note(p,
				  str_is(rec_text(r, PAIR_beforeStatus + side), "complete")
					  ? TONE_PLAIN
					  : TONE_WARN,
				  side ? "After" : "Before", "%s, %.*s log",
				  page_field(p, rec_text(r, PAIR_beforeId + side), 200),
				  FMT(rec_text(r, PAIR_beforeStatus + side)));
	}
	page_note(p, TONE_PLAIN, "Paired", "%zu %s and %zu %s; %zu left unpaired", paired[1],
		  paired[1] == 1 ? "query" : "queries", paired[0],
		  paired[0] == 1 ? "stage" : "stages", unpaired);
	EACH (c, s->changes)
		changed |= has_changed(*c) || rec_number(*c, CHANGE_shift) != 0;
	if (!changed)
		page_note(p, TONE_GOOD, "Result", "no change");
}

void
show_diff(struct page *p, const struct subject *s, bool in_full)
{
	show_overview(p, s);
	page_heading(p, "Past the limits");
	EACH (b, s->breaches)
		page_note(p, TONE_BAD, "Breach", "%s",
			  page_field(p, rec_text(*b, BREACH_message), 400));
	page_heading(p, "Settings that changed");
	EACH (c, s->configs) {
		struct str before = rec_text(*c, CONFIG_before), after = rec_text(*c, CONFIG_after),
			   query = rec_text(*c, CONFIG_sqlId);

		page_note(p, TONE_PLAIN, NULL, "%.*s: %s > %s%s%.*s",
			  FMT(rec_text(*c, CONFIG_name)),
			  before.n ? page_field(p, before, 100) : "(not set)",
			  after.n ? page_field(p, after, 100) : "(not set)",
			  query.n ? ", first in query " : "", FMT(query));
	}
	show_metrics(p, s, in_full ? SIZE_MAX : TOP_CHANGES);
	page_heading(p, "Queries, by wall time gained or lost");
	show_groups(p, s, "sql", in_full ? SIZE_MAX : TOP_GROUPS);
	page_heading(p, "Stages, by wall time gained or lost");
	show_groups(p, s, "stage", in_full ? SIZE_MAX : TOP_GROUPS);
	show_unpaired(p, s, in_full ? SIZE_MAX : TOP_GROUPS);
}
