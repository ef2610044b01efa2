/* comparison.c - statdiff's records as a page. They come ranked, and keep their order. */
#include "statview/answer.h"
#include "statview/parts.h"

enum { TOP_CHANGES = 8, TOP_GROUPS = 6, MOST_NOTES = 200 };

#define ELSEWHERE "what statdiff | csvfmt writes"

static struct cell
cell_of_change(struct page *p, const struct record *c, unsigned field)
{
	return rec_text(c, field).n ? cell_amount(p, rec_number(c, field), rec_text(c, CHANGE_unit))
				    : cell_text("-", TONE_FAINT);
}

/* A change with its sign. Only for time is it plain that less is better. */
static struct cell
cell_signed(struct page *p, const struct subject *s, const struct record *c, unsigned field,
	    const char *suffix)
{
	double value = rec_number(c, field);
	struct cell cell =
		cell_amount(p, value, field == CHANGE_change ? rec_text(c, CHANGE_unit) : S(""));

	if (!rec_text(c, field).n)
		return cell_text("", TONE_PLAIN);
	cell.text =
		arena_printf(&p->arena, "%s%.*s%s", value > 0 ? "+" : "", FMT(cell.text), suffix);
	if (value != 0 && field != CHANGE_shift && str_is(rec_text(c, CHANGE_unit), "ms"))
		cell.tone = tone_of_change(s, value);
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
		t->elsewhere = ELSEWHERE;
		if (!table_has_room(t))
			continue;
		TABLE_ROW(p, t, cell_field(p, rec_text(c, CHANGE_metricName)),
			  cell_field(p, rec_text(c, CHANGE_statistic)),
			  cell_of_change(p, c, CHANGE_before), cell_of_change(p, c, CHANGE_after),
			  cell_signed(p, s, c, CHANGE_change, ""),
			  cell_signed(p, s, c, CHANGE_percent, "%"),
			  cell_signed(p, s, c, CHANGE_shift, ""));
	}
	note_rest(p, count, most);
}

/* "2.0x faster" */
static struct cell
cell_factor(struct page *p, const struct subject *s, const struct record *c)
{
	double before = rec_number(c, CHANGE_before), after = rec_number(c, CHANGE_after);

	if (before <= 0 || after <= 0 || MAX(before, after) < 1.05 * MIN(before, after))
		return cell_text("", TONE_PLAIN);

	struct cell cell = cell_text(SAY(p, "%.1fx %s", MAX(before, after) / MIN(before, after),
					 after > before        ? "slower"
					 : after_is_unsound(s) ? "shorter"
							       : "faster"),
				     tone_of_change(s, after - before));
	cell.has_key = true;
	cell.key = before / after;
	return cell;
}

static struct cell
cell_ids(struct page *p, const struct record *c)
{
	return cell_text(SAY(p, "%s > %s", page_field(p, rec_text(c, CHANGE_beforeId), 8),
			     page_field(p, rec_text(c, CHANGE_afterId), 8)),
			 TONE_PLAIN);
}

static struct str
name_of(const struct record *pair)
{
	return rec_text(pair, rec_text(pair, PAIR_label).n ? PAIR_label : PAIR_name);
}

/* The changes of a level that has no pairs: the parts of the span, or the operators. */
static void
show_times(struct page *p, const struct subject *s, const char *level, unsigned name, size_t most)
{
	struct table *t = NULL;
	size_t count = 0;

	EACH (it, s->changes) {
		const struct record *c = *it;

		if (!str_is(rec_text(c, CHANGE_level), level) ||
		    (name == CHANGE_name && !has_changed(c)) || count++ >= most)
			continue;
		if (!t)
			t = PAGE_TABLE(p,
				       {name == CHANGE_name ? "operator" : "part", COLUMN_ELASTIC},
				       {"before", COLUMN_RIGHT}, {"after", COLUMN_RIGHT},
				       {"change", COLUMN_RIGHT},
				       {"factor", COLUMN_RIGHT | COLUMN_OPTIONAL});
		TABLE_ROW(p, t, cell_field(p, rec_text(c, name)),
			  cell_of_change(p, c, CHANGE_before), cell_of_change(p, c, CHANGE_after),
			  cell_signed(p, s, c, CHANGE_change, ""), cell_factor(p, s, c));
	}
	note_rest(p, count, most);
}

/* Pairs and changes have their level and ids in the same fields. */
struct pair_index {
	struct map pairs, task_times;
	double negligible_ms;
};

static struct pair_index
index_pairs(struct page *p, const struct subject *s)
{
	struct pair_index x = {0};

	EACH (r, s->pairs)
		*map_at(&p->arena, &x.pairs, rec_span(*r, PAIR_level, PAIR_afterId)) = (void *)*r;
	EACH (c, s->changes) {
		if (str_is(rec_text(*c, CHANGE_metricName), "duration"))
			*map_at(&p->arena, &x.task_times,
				rec_span(*c, CHANGE_level, CHANGE_afterId)) = (void *)*c;
		if (str_is(rec_text(*c, CHANGE_level), "app") &&
		    str_is(rec_text(*c, CHANGE_statistic), "wall"))
			x.negligible_ms = rec_number(*c, CHANGE_before) / 200;
	}
	return x;
}

/* A line for each pair: its wall time, and beside it its task time. */
static void
show_groups(struct page *p, const struct subject *s, const struct pair_index *x, const char *level,
	    size_t most)
{
	struct table *t = NULL;
	size_t count = 0;

	EACH (it, s->changes) {
		const struct record *c = *it,
				    *tasks = map_get(&x->task_times,
						     rec_span(c, CHANGE_level, CHANGE_afterId));
		const struct record *pair =
			map_get(&x->pairs, rec_span(c, CHANGE_level, CHANGE_afterId));

		if (!pair || !str_is(rec_text(c, CHANGE_level), level) ||
		    !str_is(rec_text(c, CHANGE_statistic), "wall"))
			continue;
		if (count++ >= most || (t && most < SIZE_MAX &&
					MAX(rec_number(c, CHANGE_before),
					    rec_number(c, CHANGE_after)) < x->negligible_ms))
			continue;
		if (!t)
			t = PAGE_TABLE(p, {"ids", COLUMN_RIGHT}, {"name", COLUMN_ELASTIC},
				       {"before", COLUMN_RIGHT}, {"after", COLUMN_RIGHT},
				       {"change", COLUMN_RIGHT},
				       {"task time change", COLUMN_RIGHT | COLUMN_OPTIONAL},
				       {"paired by", COLUMN_OPTIONAL});
		t->elsewhere = ELSEWHERE;
		if (!table_has_room(t))
			continue;
		TABLE_ROW(p, t, cell_ids(p, c), cell_field(p, name_of(pair)),
			  cell_of_change(p, c, CHANGE_before), cell_of_change(p, c, CHANGE_after),
			  cell_signed(p, s, c, CHANGE_change, ""), cell_factor(p, s, tasks),
			  cell_field(p, rec_text(pair, PAIR_pairedBy)));
		PUSH(&p->arena, t->links,
		     ((struct row_links){.stages = rec_text(c, CHANGE_afterId)}));
		t->role = strcmp(level, "stage") == 0 ? ROLE_STAGES : ROLE_NONE;
	}
	note_rest(p, count, t ? t->links.n + t->left_out : 0);
}

static void
show_stage_metrics(struct page *p, const struct subject *s)
{
	struct table *t = NULL;

	page_heading(p, "The metrics that changed in each stage");
	EACH (it, s->changes) {
		const struct record *c = *it;

		if (!str_is(rec_text(c, CHANGE_level), "stage") || !has_changed(c))
			continue;
		if (!t)
			t = PAGE_TABLE(p, {"ids", COLUMN_RIGHT}, {"metric", COLUMN_ELASTIC},
				       {"of", COLUMN_OPTIONAL}, {"before", COLUMN_RIGHT},
				       {"after", COLUMN_RIGHT}, {"change", COLUMN_RIGHT},
				       {"%", COLUMN_RIGHT | COLUMN_OPTIONAL},
				       {"shift", COLUMN_RIGHT | COLUMN_OPTIONAL});
		t->elsewhere = ELSEWHERE;
		if (!table_has_room(t))
			continue;
		TABLE_ROW(p, t, cell_ids(p, c), cell_field(p, rec_text(c, CHANGE_metricName)),
			  cell_field(p, rec_text(c, CHANGE_statistic)),
			  cell_of_change(p, c, CHANGE_before), cell_of_change(p, c, CHANGE_after),
			  cell_signed(p, s, c, CHANGE_change, ""),
			  cell_signed(p, s, c, CHANGE_percent, "%"),
			  cell_signed(p, s, c, CHANGE_shift, ""));
		PUSH(&p->arena, t->links,
		     ((struct row_links){.stages = rec_text(c, CHANGE_afterId)}));
		t->role = ROLE_OPERATORS;
	}
}

static const char *
noun_of(const struct record *pair)
{
	return str_is(rec_text(pair, PAIR_level), "sql")      ? "query"
	       : str_is(rec_text(pair, PAIR_level), "stream") ? "stream"
							      : "stage";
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
			  "%s %.*s (%s): %.*s%s%.*s%s", noun_of(r),
			  FMT(rec_text(r, gone ? PAIR_beforeId : PAIR_afterId)),
			  page_field(p, name_of(r), 100), FMT(before), is_paired(r) ? ", now " : "",
			  FMT(after),
			  rec_text(r, PAIR_afterWallTime - gone).n
				  ? SAY(p, ", in %s",
					say_ms(p, rec_number(r, PAIR_afterWallTime - gone)))
				  : "");
	}
	note_rest(p, count, most);
}

void
show_overview(struct page *p, const struct subject *s)
{
	size_t paired[2] = {0}, unpaired = 0;
	bool changed = s->configs.n;

	EACH (it, s->pairs) {
		const struct record *r = *it;

		changed |= !str_eq(rec_text(r, PAIR_beforeStatus), rec_text(r, PAIR_afterStatus));
		if (str_is(rec_text(r, PAIR_level), "stream"))
			continue;
		if (!str_is(rec_text(r, PAIR_level), "app")) {
			*(is_paired(r) ? &paired[str_is(rec_text(r, PAIR_level), "sql")]
				       : &unpaired) += 1;
			continue;
		}
		for (unsigned side = 0; side < 2 && !p->web; side++)
			page_note(p,
				  str_is(rec_text(r, PAIR_beforeStatus + side), "complete")
					  ? TONE_PLAIN
					  : TONE_WARN,
				  side ? "After" : "Before", "%s, %.*s log",
				  page_field(p, rec_text(r, PAIR_beforeId + side), 200),
				  FMT(rec_text(r, PAIR_beforeStatus + side)));
	}
	show_mishaps(p, s);
	show_answer(p, s);
	show_circumstances(p, s);
	page_note(p, TONE_PLAIN, "Paired", "%zu %s and %zu %s; %zu left unpaired", paired[1],
		  paired[1] == 1 ? "query" : "queries", paired[0],
		  paired[0] == 1 ? "stage" : "stages", unpaired);
	EACH (c, s->changes)
		changed |= has_changed(*c) || rec_number(*c, CHANGE_shift) != 0;
	if (!changed)
		page_note(p, tone_of_change(s, -1), "Result", "no change");
	else
		page_note(
			p, TONE_FAINT, "Noise",
			"One run against one cannot tell a change from noise. For that, give several on each side: evstat diff OLD... --vs NEW...");
}

/* On the web page each of these has a tab. */
static void
start_tab(struct page *p, const char *name, const char *title)
{
	if (p->web)
		page_view(p, name, title);
}

void
show_changes(struct page *p, const struct subject *s)
{
	struct pair_index index = index_pairs(p, s);
	size_t most = p->web ? SIZE_MAX : TOP_GROUPS;

	start_tab(p, "metrics", "Metrics");
	page_heading(p, "Where the wall time changed");
	show_times(p, s, "span", CHANGE_metricName, SIZE_MAX);
	page_heading(p, "Streams, by their median batch");
	show_groups(p, s, &index, "stream", most);
	show_metrics(p, s, p->web ? SIZE_MAX : TOP_CHANGES);
	start_tab(p, "queries", "Queries");
	page_heading(p, "Queries, by wall time gained or lost");
	show_groups(p, s, &index, "sql", most);
	start_tab(p, "stages", "Stages");
	page_heading(p, "Stages, by wall time gained or lost");
	show_groups(p, s, &index, "stage", most);
	if (p->web)
		show_stage_metrics(p, s);
	start_tab(p, "operators", "Operators");
	page_heading(p,
		     "Operators' own time in the paired stages (+: one side timed these together)");
	show_times(p, s, "operator", CHANGE_name, most);
	start_tab(p, "unpaired", "Not paired");
	show_unpaired(p, s, p->web ? MOST_NOTES : TOP_GROUPS);
}

void
show_diff(struct page *p, const struct subject *s)
{
	page_mark(p, BLOCK_TITLE, s->contrasts.n ? title_of_sets(p, s) : S("Before and after"));
	(s->contrasts.n ? show_overview_of_sets : show_overview)(p, s);
	show_breaches(p, s);
	if (has_shifts(p, s))
		show_shifts(p, s);
	(s->contrasts.n ? show_all_contrasts : show_changes)(p, s);
}
