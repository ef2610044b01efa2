#include "record/record.h"
#include <stdlib.h>

bool
rec_is_number(struct str text)
{
	if (!text.n)
		return false;

	const char *p = text.p + (text.p[0] == '-'), *end = text.p + text.n, *start = p;

	while (is_digit(*p))
		p++;
	if (p > start && *p == '.' && is_digit(p[1]))
		for (p++; is_digit(*p);)
			p++;
	return p > start && p == end && !(*start == '0' && is_digit(start[1]));
}

int
rec_flaw(const struct record *r)
{
	const struct kind_info *kind = &kinds[r->kind];

	for (uint64_t left = kind->numeric; left; left &= left - 1) {
		unsigned i = (unsigned)__builtin_ctzll(left);
		uint32_t start = r->ends[i - 1] + 1;
		struct str field = {r->line.p + start, r->ends[i] - start};
		enum column_type type = kind->columns[i].type;
		int64_t value;

		if (LIKELY(digit_run(field.p) == field.n) && (field.n || type != COLUMN_R))
			continue;
		if (type == COLUMN_N ? !rec_is_number(field) : !parse_int(field, &value))
			return (int)i;
	}
	return -1;
}

double
rec_number(const struct record *r, unsigned field)
{
	struct str text = r ? rec_text(r, field) : S("");

	return text.n ? strtod(text.p, NULL) : 0;
}

struct record *
rec_keep(struct arena *a, const struct record *r)
{
	size_t ends_size = r->fields * sizeof(*r->ends),
	       bytes = MAX(r->line.n, r->ends[r->fields - 1]);
	struct record *copy = arena_alloc(a, sizeof(*copy) + ends_size + bytes + 1);
	char *line = (char *)(copy + 1) + ends_size;

	*copy = (struct record){
		{line, r->line.n}, r->kind, r->fields, memcpy(copy + 1, r->ends, ends_size)};
	memcpy(line, r->line.p, bytes);
	line[bytes] = '\n';
	return copy;
}

void
rec_task_head(struct buf *head, enum kind kind, const struct record *r)
{
	head->n = 0;
	buf_add(head, kinds[kind].name);
	buf_char(head, '\t');
	buf_add(head, rec_span(r, TASK_app, TASK_outcome));
	buf_char(head, '\t');
}

int
field_cmp(struct str a, struct str b, enum column_type type)
{
	if (type == COLUMN_T)
		return str_cmp_natural(a, b);
	a = a.n ? a : S("0");
	b = b.n ? b : S("0");

	bool a_negative = str_drop_prefix(&a, "-"), b_negative = str_drop_prefix(&b, "-");
	if (a_negative != b_negative)
		return a_negative ? -1 : 1;

	int order = str_cmp_natural(str_take(&a, '.'), str_take(&b, '.'));
	if (!order)
		order = str_cmp(a, b);
	return a_negative ? -order : order;
}

int
by_line(const void *a, const void *b)
{
	return str_cmp((*(const struct record *const *)a)->line,
		       (*(const struct record *const *)b)->line);
}
