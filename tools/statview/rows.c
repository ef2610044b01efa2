#include "statview/rows.h"
#include "base/diag.h"

/* A row is two lines of the text. The second is empty if it is as the row before has it. */
struct kept_row {
	struct str head, tail; /* from `metricName`, and from `maxTask` */
	struct str rest;       /* of the text */
};

static struct kept_row
before_the_first(const struct rows *rows)
{
	return (struct kept_row){.rest = {(const char *)rows->text.at, rows->text.n}};
}

static bool
next_row(struct kept_row *row)
{
	if (!row->rest.n)
		return false;
	row->head = str_take(&row->rest, '\n');

	struct str tail = str_take(&row->rest, '\n');
	row->tail = tail.n ? tail : row->tail;
	return true;
}

/* One of 64, by the name's length and ends. */
static uint64_t
bit_of(struct str name)
{
	return name.n ? (uint64_t)1 << (5 * name.n + (unsigned char)name.p[0] +
					(unsigned char)name.p[name.n - 1]) %
					       64
		      : 1;
}

static void
add_line(struct rows *rows, struct str line)
{
	char *to = (char *)bytes_extend(rows->arena, &rows->text, line.n + 1);

	if (!to)
		die(EXIT_FAULT, "one group's rows take over 2 GB, which is the limit");
	*str_copy(to, line) = '\n';
}

void
rows_keep(struct rows *rows, struct arena *a, const struct record *row)
{
	struct str tail = rec_span(row, ROW_maxTask, ROW_source),
		   rest = str_from(before_the_first(rows).rest, rows->last_tail);
	bool repeats = str_eq(str_take(&rest, '\n'), tail);

	rows->arena = a;
	rows->name_bits |= bit_of(rec_text(row, ROW_metricName));
	add_line(rows, rec_span(row, ROW_metricName, ROW_maxTask - 1));
	rows->last_tail = repeats ? rows->last_tail : rows->text.n;
	add_line(rows, repeats ? S("") : tail);
}

/* Its fields before `metricName` are empty. */
static const struct record *
record_of(struct arena *a, struct kept_row kept)
{
	size_t length = ROW_metricName + kept.head.n + 1 + kept.tail.n;
	uint32_t ends[ROW_source + 1 + 64];
	struct record *row = NEW(a, struct record);
	char *line = memset(arena_alloc(a, length + 1), '\t', length);

	*str_copy(str_copy(line + ROW_metricName, kept.head) + 1, kept.tail) = '\n';
	*row = (struct record){{line}, KIND_ROW};
	row->fields = scan.split(line, ends, ROW_source + 1, &row->line.n);
	row->ends = memcpy(NEW_ARRAY(a, uint32_t, row->fields), ends, row->fields * sizeof(*ends));
	return row;
}

/* All zeroes if there is none. */
static struct kept_row
find(const struct rows *rows, struct str name)
{
	struct kept_row found = {0};

	for (struct kept_row it = before_the_first(rows);
	     rows->name_bits & bit_of(name) && next_row(&it);) {
		struct str head = it.head;

		if (!str_eq(str_take(&head, '\t'), name))
			continue;
		if (str_ends(it.tail, "\ttaskModel"))
			return it;
		if (!found.head.n ||
		    str_cmp(str_after_last(it.tail, '\t'), str_after_last(found.tail, '\t')) > 0)
			found = it;
	}
	return found;
}

const struct record *
row_named(const struct rows *rows, const char *metric)
{
	struct kept_row found = find(rows, str_of(metric));

	return found.head.n ? record_of(rows->arena, found) : NULL;
}

double
number_named(const struct rows *rows, const char *metric, unsigned field)
{
	struct str rest = find(rows, str_of(metric)).head;

	for (unsigned i = ROW_metricName; i < field; i++)
		str_take(&rest, '\t');
	return rest.n ? field_number(str_take(&rest, '\t')) : 0;
}

static int
by_metric(const void *left, const void *right)
{
	const struct record *a = *(const struct record *const *)left,
			    *b = *(const struct record *const *)right;
	int order = str_cmp(rec_text(a, ROW_metricName), rec_text(b, ROW_metricName));

	return order ? order : str_cmp(rec_text(b, ROW_source), rec_text(a, ROW_source));
}

struct records
rows_in_order(const struct rows *rows)
{
	struct records all = {0};

	for (struct kept_row it = before_the_first(rows); next_row(&it);)
		PUSH(rows->arena, all, record_of(rows->arena, it));
	SORT(all, by_metric);
	return all;
}
