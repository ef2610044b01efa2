#include "csvfmt/tables.h"
#include "csvfmt/cells.h"
#include "csvfmt/contract.h"
#include "csvfmt/outdir.h"
#include "record/brackets.h"
#include <errno.h>

/* A finished CSV line, and what it is sorted by. */
struct line {
	struct str text, text_key;
	int64_t keys[MOST_SORT_KEYS];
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
	struct str app_id;
	struct sheet sheets[]; /* one for each table */
};

struct publisher {
	struct contract contract;
	struct arena arena;
	struct buf text;
	struct str *cells;
	bool guard_text;
};

static void
add_line(struct publisher *p, const struct report_table *t, struct sheet *sheet,
	 const struct str *cells)
{
	struct line *line = NEW(&p->arena, struct line);

	p->text.n = 0;
	for (size_t i = 0; i < t->columns.n; i++) {
		const struct report_column *c = &t->columns.at[i];
		struct str cell = cells[i].n ? cells[i] : c->fallback;

		if (c->type == CELL_TEXT)
			put_csv_text(&p->text, cell, p->guard_text);
		else
			buf_add(&p->text, cell);
		if (c->type == CELL_DECIMAL && cell.n && !str_has(cell, "."))
			buf_add(&p->text, S(".0"));
		buf_char(&p->text, i + 1 < t->columns.n ? ',' : '\n');
	}
	line->text = arena_str(&p->arena, buf_str(&p->text));
	for (size_t i = 0; i < t->order.n; i++) {
		struct sort_key key = t->order.at[i];
		int64_t value = key.descending ? 0 : INT64_MAX;

		if (t->columns.at[key.column].type == CELL_TEXT) {
			p->text.n = 0;
			unescape_field(&p->text, cells[key.column]);
			line->text_key = arena_str(&p->arena, buf_str(&p->text));
		} else {
			parse_int(cells[key.column], &value);
			line->keys[i] = key.descending ? ~value : value;
		}
	}
	PUSH(&p->arena, sheet->lines, line);
}

static bool
is_wanted(const struct report_table *t, const struct record *rec)
{
	bool in_family = !t->families.n;

	EACH (field, t->required)
		if (!rec_text(rec, *field).n || str_is(rec_text(rec, *field), "0"))
			return false;
	EACH (family, t->families)
		in_family |= str_eq(*family, rec_text(rec, ROW_family));
	return in_family;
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
gather(struct publisher *p, const struct report_table *t, struct sheet *sheet,
       const struct record *rec)
{
	struct gathering *g = gathering_for(p, t, sheet, rec_text(rec, ROW_id));
	struct str metric = rec->kind == KIND_ROW ? rec_text(rec, ROW_metricName) : S("");

	if (rec->kind == KIND_GROUP)
		g->wanted = is_wanted(t, rec);
	EACH (c, t->columns)
		if (c->field != FROM_APP_ID && str_eq(c->metric, metric))
			g->cells[c - t->columns.at] =
				arena_str(&p->arena, rec_text(rec, (unsigned)c->field));
}

/* Rows and groups have their level and id in the same fields. */
static void
add_record(struct publisher *p, struct workbook *book, const struct record *rec)
{
	EACH (t, p->contract.tables) {
		struct sheet *sheet = &book->sheets[t - p->contract.tables.at];

		if (!str_eq(t->level, rec_text(rec, ROW_level)))
			continue;
		if (t->each == KIND_GROUP &&
		    (rec->kind == KIND_GROUP || str_is(rec_text(rec, ROW_source), "taskModel"))) {
			gather(p, t, sheet, rec);
		} else if (t->each == KIND_ROW && rec->kind == KIND_ROW && is_wanted(t, rec)) {
			EACH (c, t->columns)
				p->cells[c - t->columns.at] = rec_text(rec, (unsigned)c->field);
			add_line(p, t, sheet, p->cells);
		}
	}
}

/* Numbers first and then text, which is the order of every table's keys. */
static int
by_keys(const void *left, const void *right)
{
	const struct line *a = *(struct line *const *)left, *b = *(struct line *const *)right;

	for (size_t i = 0; i < MOST_SORT_KEYS; i++)
		if (a->keys[i] != b->keys[i])
			return ORDER(a->keys[i], b->keys[i]);

	int order = str_cmp(a->text_key, b->text_key);
	return order ? order : str_cmp(a->text, b->text);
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

/* Returns false if the disk is full, and so nothing more is worth trying. */
static bool
publish(struct publisher *p, const char *dir, struct str app, struct workbook *book)
{
	size_t count = p->contract.tables.n;
	struct report_file *files = NEW_ARRAY(&p->arena, struct report_file, count);
	struct buf *texts = NEW_ARRAY(&p->arena, struct buf, count);

	for (size_t i = 0; i < count; i++) {
		const struct report_table *t = &p->contract.tables.at[i];

		render(p, t, &book->sheets[i], book->app_id, &texts[i]);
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
		if (rec.kind == KIND_ROW || rec.kind == KIND_GROUP)
			add_record(p, b->owner, &rec);
		else if (rec.kind == KIND_SUMMARY)
			((struct workbook *)b->owner)->app_id =
				arena_str(&p->arena, rec_text(&rec, SUMMARY_appId));
		else if (kinds[rec.kind].writer != BY_FACT && kinds[rec.kind].writer != BY_BRACKET)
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
