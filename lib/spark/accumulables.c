#include "spark/accumulables.h"
#include "base/predict.h"
#include "spark/plans.h"

#define ID_KEY "{\"ID\":"
#define VALUE_KEY ",\"Value\":"
#define PEAK_NAME "internal.metrics.peakExecutionMemory"

/* An entry's text is: opening, its update, VALUE_KEY, its value, ending. */
struct shape {
	struct str opening, ending;
	struct str fields; /* "id\tname\ttype\t" */
	bool is_peak;
};

enum { KEY_ID, KEY_NAME, KEY_UPDATE, KEY_VALUE, KEY_METADATA, KEY_COUNT };
JSON_KEYS(entry_keys, "ID", "Name", "Update", "Value", "Metadata");

void
put_metric_name(struct buf *to, struct token name)
{
	size_t start = to->n;

	token_put(to, name);

	struct str text = str_from(buf_str(to), start);
	const char *tail =
		str_ends(text, ")") ? memmem(text.p, text.n, " (min, med, max", 15) : NULL;

	if (tail) {
		text = str_span(text.p, tail);
		str_drop_suffix(&text, " total");
		to->n = start + text.n;
	}
}

void
accumulables_clear(struct accumulables *a)
{
	a->tails.n = 0;
	a->peak_memory = NONE;
}

/* Adds a tail of this length, and returns where its text goes. */
HOT char *
start_tail(struct accumulables *a, size_t length)
{
	char *to = buf_room(&a->tails, sizeof(length) + length);

	memcpy(to, &length, sizeof(length));
	a->tails.n += sizeof(length) + length;
	return to + sizeof(length);
}

/* Takes the entry at `p` if it has a shape seen before, and returns its end; else NULL. */
PREDICTS HOT const char *
read_predicted(struct accumulables *a, const char *p)
{
	struct str update, value;
	size_t digits = digits_at(p + strlen(ID_KEY));
	const struct shape *s =
		a->shapes[(uint64_t)digits_value(p + strlen(ID_KEY), digits) % KNOWN_SHAPES];

	if (!s || !predicted(p, s->opening))
		return NULL;
	p = plain_json_value(p + s->opening.n, &update);
	if (!p || memcmp(p, VALUE_KEY, strlen(VALUE_KEY)) != 0)
		return NULL;
	p = plain_json_value(p + strlen(VALUE_KEY), &value);
	if (!p || !predicted(p, s->ending))
		return NULL;

	size_t length = s->fields.n + update.n + 1;
	char *to = copy_predicted(start_tail(a, length), s->fields.p, s->fields.n);

	*copy_wide(to, update.p, update.n) = '\n';
	if (UNLIKELY(s->is_peak))
		parse_int(update, &a->peak_memory);
	return p + s->ending.n;
}

/* Takes entries, and the commas between them, for as long as it can. False if it took none. */
PREDICTS static bool
read_predicted_run(struct accumulables *a, struct json *j)
{
	const char *end = read_predicted(a, j->p), *next = end;

	while (next && *next == ',' && (next = read_predicted(a, next + 1)))
		end = next;
	if (end)
		j->p = end;
	return end;
}

/* A token as it stands in the line, quotes included. */
static struct str
spelling(struct token t)
{
	return t.type == JSON_STRING ? (struct str){t.text.p - 1, t.text.n + 2} : t.text;
}

static void
learn(struct accumulables *a, struct str entry, const struct token *t, int64_t id, struct shape s)
{
	struct str update = spelling(t[KEY_UPDATE]), value = spelling(t[KEY_VALUE]);

	if (!str_starts(entry, ID_KEY) || !value.n ||
	    value.p != update.p + update.n + strlen(VALUE_KEY) ||
	    memcmp(update.p + update.n, VALUE_KEY, strlen(VALUE_KEY)) != 0 || entry.n > 1024)
		return;
	if (++a->learned > (size_t)2 * KNOWN_SHAPES)
		accumulables_forget_all(a);

	struct str ending = str_span(value.p + value.n, entry.p + entry.n);
	struct shape *kept = NEW(&a->arena, struct shape);

	if (!str_eq(ending, a->last_ending))
		a->last_ending = arena_str(&a->arena, ending);
	*kept = (struct shape){arena_str(&a->arena, str_span(entry.p, update.p)), a->last_ending,
			       arena_str(&a->arena, s.fields), s.is_peak};
	a->shapes[(uint64_t)id % KNOWN_SHAPES] = kept;
}

static void
read_entry(struct accumulables *a, struct json *j, const struct plans *plans, bool totals)
{
	struct token t[KEY_COUNT] = {0};
	const char *entry = j->p;
	struct buf *tail = &a->entry;

	json_members(j, &entry_keys, t);

	int64_t id = token_int(j, t[KEY_ID]);
	struct token value = t[totals ? KEY_VALUE : KEY_UPDATE];

	if (id == NONE && value.type > JSON_NULL)
		json_fail(j, "an accumulable has no \"ID\"");
	if (j->error || value.type <= JSON_NULL)
		return;

	struct str type = plans_type_of(plans, id);
	tail->n = 0;
	buf_upto(tail, put_int(buf_room(tail, FIXED_TEXT_MAX), id));
	buf_char(tail, '\t');
	put_metric_name(tail, t[KEY_NAME]);
	buf_char(tail, '\t');
	buf_add(tail, !type.n && token_is(t[KEY_METADATA], "sql") ? S("sql") : type);
	buf_char(tail, '\t');

	struct shape s = {.fields = buf_str(tail), .is_peak = token_is(t[KEY_NAME], PEAK_NAME)};
	if (scan.predicts && !totals)
		learn(a, str_span(entry, j->p), t, id, s);
	if (value.type == JSON_ARRAY) /* never a number, and it may list every cached block */
		buf_add(tail, S("[...]"));
	else
		token_put(tail, value);
	if (s.is_peak)
		parse_int(str_from(buf_str(tail), s.fields.n), &a->peak_memory);
	buf_char(tail, '\n');
	memcpy(start_tail(a, tail->n), tail->p, tail->n);
}

void
accumulables_read(struct accumulables *a, struct json *j, const struct plans *plans, bool totals)
{
	accumulables_clear(a);
	for (size_t i = 0; json_element(j, i); i++)
		if (totals || !scan.predicts || !read_predicted_run(a, j))
			read_entry(a, j, plans, totals);
}

/* The same in either scanner but for the width of its copies. */
#define WRITE_TAILS(copy) \
	for (const char *tail = a->tails.p, *end = tail + a->tails.n; tail < end; \
	     tail += length) { \
		memcpy(&length, tail, sizeof(length)); \
		tail += sizeof(length); \
		buf_upto(&o->text, copy(copy(buf_room(&o->text, head.n + length), head.p, head.n), \
					tail, length)); \
		out_added(o, 1); \
	}

PREDICTS static void
write_predicted(const struct accumulables *a, struct out *o, struct str head)
{
	size_t length;

	WRITE_TAILS(copy_predicted)
}

void
accumulables_write(const struct accumulables *a, struct out *o, enum kind kind, struct str head)
{
	size_t length;

	if (!a->tails.n)
		return;
	out_expect(o, kind);
	if (scan.predicts)
		write_predicted(a, o, head);
	else
		WRITE_TAILS(copy_wide)
}

void
accumulables_forget_all(struct accumulables *a)
{
	if (a->arena.blocks)
		memset(a->shapes, 0, sizeof(a->shapes));
	arena_free(&a->arena);
	a->last_ending = S("");
	a->learned = 0;
}

void
accumulables_free(struct accumulables *a)
{
	arena_free(&a->arena);
	buf_free(&a->tails);
	buf_free(&a->entry);
}
