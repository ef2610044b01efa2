#include "csvfmt/tables.h"
#include "base/io.h"
#include "csvfmt/cells.h"
#include "csvfmt/contract.h"
#include "csvfmt/outdir.h"
#include "record/brackets.h"
#include <errno.h>
#include <inttypes.h>

/* What a line is sorted by in one column: a text, or else a number. */
struct key {
	struct str text;
	int64_t number;
	bool descending;
};

/* A finished CSV line. */
struct line {
	struct str text;
	size_t key_count;
	struct key keys[];
};

/* A line of a group's table, whose cells come from several records in any order. */
struct gathering {
	bool wanted;
	struct str cells[];
};

struct sheet {
	VEC(struct line *) lines;
	struct map groups_by_id;
	VEC(struct gathering *) groups;
	struct gathering *last;
	struct str last_id;
};

struct workbook {
	const struct record *summary;
	struct sheet sheets[]; /* one for each table */
};

/* A column of a group's table that a task metric's row fills. */
struct target {
	const struct report_table *table;
	const struct report_column *column;
};

struct targets {
	struct target *at;
	size_t n, cap;
};

struct publisher {
	struct contract contract;
	struct map targets_by_metric;
	struct arena arena;
	struct buf text;
	struct str *cells;
	bool guard_text;
};

static struct key
key_of(struct publisher *p, const struct report_table *t, struct sort_key by, struct str cell)
{
	struct key key = {.number = by.descending ? 0 : INT64_MAX, .descending = by.descending};

	if (t->columns.at[by.column].type < CELL_TEXT) {
		parse_int(cell, &key.number);
		return key;
	}
	p->text.n = 0;
	unescape_field(&p->text, cell);
	key.text = arena_str(&p->arena, buf_str(&p->text));
	return key;
}

static void
add_line(struct publisher *p, const struct report_table *t, struct sheet *sheet,
	 const struct str *cells)
{
	struct line *line = arena_alloc(&p->arena, sizeof(*line) + t->order.n * sizeof(struct key));

	p->text.n = 0;
	for (size_t i = 0; i < t->columns.n; i++) {
		const struct report_column *c = &t->columns.at[i];

		put_csv_cell(&p->text, cells[i].n ? cells[i] : c->fallback, c->type, p->guard_text);
		buf_char(&p->text, i + 1 < t->columns.n ? ',' : '\n');
	}
	line->text = arena_str(&p->arena, buf_str(&p->text));
	EACH (by, t->order)
		line->keys[line->key_count++] = key_of(p, t, *by, cells[by->column]);
	PUSH(&p->arena, sheet->lines, line);
}

static bool
is_wanted(const struct report_table *t, const struct record *rec)
{
	EACH (field, t->required)
		if (!rec_text(rec, *field).n || str_is(rec_text(rec, *field), "0"))
			return false;
	EACH (c, t->conditions) {
		bool met = false;

		EACH (word, c->words)
			met |= str_eq(*word, rec_text(rec, c->field));
		if (!met)
			return false;
	}
	return true;
}

static struct gathering *
gathering_for(struct publisher *p, const struct report_table *t, struct sheet *sheet, struct str id)
{
	if (sheet->last && str_eq(sheet->last_id, id))
		return sheet->last;

	void **slot = map_at(&p->arena, &sheet->groups_by_id, id);
	if (!*slot) {
		*slot = arena_alloc(&p->arena,
				    sizeof(struct gathering) + t->columns.n * sizeof(struct str));
		PUSH(&p->arena, sheet->groups, *slot);
	}
	sheet->last_id = arena_str(&p->arena, id);
	return sheet->last = *slot;
}

static void
keep_cell(struct publisher *p, struct gathering *g, struct target to, const struct record *rec)
{
	struct str text = rec_text(rec, (unsigned)to.column->field);

	g->cells[to.column - to.table->columns.at] =
		str_is(text, "0") ? S("0") : arena_str(&p->arena, text);
}

/* Rows and groups have their level and id in the same fields. */
static void
gather_task_row(struct publisher *p, struct workbook *book, const struct record *rec)
{
	static const struct targets none;
	const struct targets *found = map_get(&p->targets_by_metric, rec_text(rec, ROW_metricName));

	EACH (to, *(found ? found : &none))
		if (str_eq(to->table->level, rec_text(rec, ROW_level)))
			keep_cell(p,
				  gathering_for(p, to->table,
						&book->sheets[to->table - p->contract.tables.at],
						rec_text(rec, ROW_id)),
				  *to, rec);
}

static void
gather_group(struct publisher *p, const struct report_table *t, struct sheet *sheet,
	     const struct record *rec)
{
	struct gathering *g = gathering_for(p, t, sheet, rec_text(rec, GROUP_id));

	g->wanted = is_wanted(t, rec);
	EACH (c, t->columns)
		if (c->field >= 0 && !c->metric.n)
			keep_cell(p, g, (struct target){t, c}, rec);
}

static void
index_targets(struct publisher *p)
{
	EACH (t, p->contract.tables) {
		EACH (c, t->columns) {
			void **slot = c->metric.n
					      ? map_at(&p->arena, &p->targets_by_metric, c->metric)
					      : NULL;

			if (slot && !*slot)
				*slot = NEW(&p->arena, struct targets);
			if (slot)
				PUSH(&p->arena, *(struct targets *)*slot, ((struct target){t, c}));
		}
	}
}

static void
add_record(struct publisher *p, struct workbook *book, const struct record *rec)
{
	if (rec->kind == KIND_ROW && str_is(rec_text(rec, ROW_source), "taskModel"))
		gather_task_row(p, book, rec);
	EACH (t, p->contract.tables) {
		struct sheet *sheet = &book->sheets[t - p->contract.tables.at];

		if (t->each != rec->kind ||
		    (t->level.n && !str_eq(t->level, rec_text(rec, ROW_level))))
			continue;
		if (t->each == KIND_GROUP) {
			gather_group(p, t, sheet, rec);
		} else if (is_wanted(t, rec)) {
			EACH (c, t->columns)
				p->cells[c - t->columns.at] =
					c->field < 0 ? S("") : rec_text(rec, (unsigned)c->field);
			add_line(p, t, sheet, p->cells);
		}
	}
}

static int
by_keys(const void *left, const void *right)
{
	const struct line *a = *(struct line *const *)left, *b = *(struct line *const *)right;

	for (const struct key *x = a->keys, *y = b->keys; x < a->keys + a->key_count; x++, y++) {
		int order = x->number != y->number ? ORDER(x->number, y->number)
						   : str_cmp(x->text, y->text);

		if (order)
			return x->descending ? -order : order;
	}
	return str_cmp(a->text, b->text);
}

static void
render(struct publisher *p, const struct report_table *t, struct sheet *sheet, struct str app_id,
       struct buf *file)
{
	bool sorted = true;

	EACH (g, sheet->groups) {
		EACH (c, t->columns)
			if (c->field == FROM_APP_ID)
				(*g)->cells[c - t->columns.at] = app_id;
		if ((*g)->wanted)
			add_line(p, t, sheet, (*g)->cells);
	}
	if (!sheet->lines.n)
		return;
	for (size_t i = 1; i < sheet->lines.n && sorted; i++)
		sorted = by_keys(&sheet->lines.at[i - 1], &sheet->lines.at[i]) <= 0;
	if (!sorted)
		SORT(sheet->lines, by_keys);
	EACH (c, t->columns)
		buf_printf(file, "%.*s%c", FMT(c->name),
			   c + 1 < t->columns.at + t->columns.n ? ',' : '\n');
	EACH (line, sheet->lines)
		buf_add(file, (*line)->text);
}

static void
name_what_needs_the_log(const struct publisher *p, const struct record *summary)
{
	int64_t format = summary ? rec_int(summary, SUMMARY_format) : NONE;
	struct buf names = {0};

	EACH (t, p->contract.tables) {
		bool has_rows = !t->counted_by.n;

		if (format == NONE || format >= t->since)
			continue;
		EACH (field, t->counted_by)
			has_rows |= rec_int(summary, *field) > 0;
		if (has_rows)
			buf_printf(&names, "%s%.*s.csv", names.n ? ", " : "", FMT(t->name));
	}
	if (names.n)
		warning("%.*s: its state is of format %" PRId64 ", so these need the log again: %s",
			FMT(rec_text(summary, SUMMARY_app)), format, buf_cstr(&names));
	buf_free(&names);
}

/* Returns false if the disk is full, and so nothing more is worth trying. */
static bool
publish(struct publisher *p, const char *dir, struct str app, struct workbook *book)
{
	size_t count = p->contract.tables.n;
	struct report_file *files = NEW_ARRAY(&p->arena, struct report_file, count);
	struct buf *texts = NEW_ARRAY(&p->arena, struct buf, count);

	name_what_needs_the_log(p, book->summary);
	for (size_t i = 0; i < count; i++) {
		const struct report_table *t = &p->contract.tables.at[i];

		render(p, t, &book->sheets[i],
		       book->summary ? rec_text(book->summary, SUMMARY_appId) : S(""), &texts[i]);
		files[i] = (struct report_file){arena_printf(&p->arena, "%.*s.csv", FMT(t->name)).p,
						buf_str(&texts[i])};
	}

	bool room = outdir_publish(outdir_path(&p->arena, dir, app).p, files, count) ||
		    (errno != ENOSPC && errno != EDQUOT);
	for (size_t i = 0; i < count; i++)
		buf_free(&texts[i]);
	return room;
}

static void
read_rows(struct publisher *p, struct reader *in, struct brackets *brackets)
{
	struct record rec;

	while (reader_next_sound(in, &rec)) {
		struct bracket *b = rec.kind == KIND_UNKNOWN ? NULL : brackets_note(brackets, &rec);

		if (!b)
			continue;
		if (!b->owner)
			b->owner = arena_alloc(&p->arena,
					       sizeof(struct workbook) +
						       p->contract.tables.n * sizeof(struct sheet));
		if (rec.kind == KIND_SUMMARY)
			((struct workbook *)b->owner)->summary = rec_keep(&p->arena, &rec);
		if (kinds[rec.kind].writer == BY_ROLLUP || kinds[rec.kind].writer == BY_FACT)
			add_record(p, b->owner, &rec);
		else if (kinds[rec.kind].writer != BY_BRACKET)
			reader_misplaced(in, &rec, BY_ROLLUP);
	}
}

void
write_tables(struct reader *in, const char *dir, bool guard_text)
{
	struct publisher p = {.guard_text = guard_text};
	struct brackets brackets = {0};
	size_t widest = 0;

	contract_load(&p.contract);
	index_targets(&p);
	EACH (t, p.contract.tables)
		widest = MAX(widest, t->columns.n);
	p.cells = NEW_ARRAY(&p.arena, struct str, widest);
	read_rows(&p, in, &brackets);

	bool whole = !in->faults && brackets_closed(&brackets, in);
	EACH (b, brackets.all)
		whole = whole && bracket_is_whole(*b, in);
	if (whole &&
	    (!brackets.all.n || (brackets.all.n == 1 && bracket_is_fleet(brackets.all.at[0]))))
		fault("%s: no application's rows came; use: %s", in->name, in->usage);
	EACH (b, brackets.all)
		if (whole && !bracket_is_fleet(*b))
			whole = publish(&p, dir, (*b)->app, (*b)->owner);
	buf_free(&p.text);
	arena_free(&brackets.arena);
	arena_free(&p.contract.arena);
	arena_free(&p.arena);
}

void
list_tables(void)
{
	struct contract contract = {0};

	contract_load(&contract);
	EACH (t, contract.tables)
		write_stdout(arena_printf(&contract.arena, "%.*s.csv\n", FMT(t->name)));
	arena_free(&contract.arena);
}
