#include "spark/accumulables.h"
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
	a->tails.n = a->lengths.n = 0;
	a->peak_memory = NONE;
}

HOT void
add_length(struct accumulables *a, size_t length)
{
	memcpy(buf_room(&a->lengths, sizeof(length)), &length, sizeof(length));
	a->lengths.n += sizeof(length);
}

/* A number or a string that needs no decoding. Returns its end, or NULL for anything else. */
HOT const char *
plain_value(const char *p, struct str *text)
{
	size_t quoted = *p == '"', n = digit_run(p + quoted);

	*text = (struct str){p + quoted, n};
	if (LIKELY(quoted ? p[1 + n] == '"' : n == 1 || (n && *p != '0')))
		return p + n + 2 * quoted;
	if (!quoted)
		return NULL;
	for (p += 1 + n; *p >= ' ' && *p <= '~' && *p != '"' && *p != '\\';)
		p++;
	*text = str_span(text->p, p);
	return *p == '"' ? p + 1 : NULL;
}

/* Takes the entry at `p` if it has a shape seen before, and returns its end; else NULL. */
HOT const char *
read_predicted(struct accumulables *a, const char *p)
{
	struct str update, value;
	size_t digits = digit_run(p + strlen(ID_KEY));

	if (!digits)
		return NULL;

	const struct shape *s =
		a->shapes[(uint64_t)digit_run_value(p + strlen(ID_KEY), digits) % KNOWN_SHAPES];
	if (!s || !same_wide(p, s->opening))
		return NULL;
	p = plain_value(p + s->opening.n, &update);
	if (!p || memcmp(p, VALUE_KEY, strlen(VALUE_KEY)) != 0)
		return NULL;
	p = plain_value(p + strlen(VALUE_KEY), &value);
	if (!p || !same_wide(p, s->ending))
		return NULL;

	size_t length = s->fields.n + update.n + 1;
	char *to = copy_wide(buf_room(&a->tails, length), s->fields.p, s->fields.n);

	*copy_wide(to, update.p, update.n) = '\n';
	a->tails.n += length;
	add_length(a, length);
	if (UNLIKELY(s->is_peak))
		field_int(update, &a->peak_memory);
	return p + s->ending.n;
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
	size_t start = a->tails.n;

	json_members(j, &entry_keys, t);

	int64_t id = token_int(j, t[KEY_ID]);
	struct token value = t[totals ? KEY_VALUE : KEY_UPDATE];

	if (id == NONE && value.type > JSON_NULL)
		json_fail(j, "an accumulable has no \"ID\"");
	if (j->error || value.type <= JSON_NULL)
		return;

	struct str type = plans_type_of(plans, id);
	buf_upto(&a->tails, put_int(buf_room(&a->tails, FIXED_TEXT_MAX), id));
	buf_char(&a->tails, '\t');
	put_metric_name(&a->tails, t[KEY_NAME]);
	buf_char(&a->tails, '\t');
	buf_add(&a->tails, !type.n && token_is(t[KEY_METADATA], "sql") ? S("sql") : type);
	buf_char(&a->tails, '\t');

	struct shape s = {.fields = str_from(buf_str(&a->tails), start),
			  .is_peak = token_is(t[KEY_NAME], PEAK_NAME)};
	if (scan.predicts && !totals)
		learn(a, str_span(entry, j->p), t, id, s);
	if (value.type == JSON_ARRAY) /* never a number, and it may list every cached block */
		buf_add(&a->tails, S("[...]"));
	else
		token_put(&a->tails, value);
	if (s.is_peak)
		parse_int(str_from(buf_str(&a->tails), start + s.fields.n), &a->peak_memory);
	buf_char(&a->tails, '\n');
	add_length(a, a->tails.n - start);
}

void
accumulables_read(struct accumulables *a, struct json *j, const struct plans *plans, bool totals)
{
	accumulables_clear(a);
	for (size_t i = 0; json_element(j, i); i++) {
		const char *end = totals || !scan.predicts ? NULL : read_predicted(a, j->p);

		if (end)
			j->p = end;
		else
			read_entry(a, j, plans, totals);
	}
}

void
accumulables_write(const struct accumulables *a, struct out *o, enum kind kind, struct str head)
{
	size_t count = a->lengths.n / sizeof(size_t), length;
	const char *tail = a->tails.p;

	if (count)
		out_expect(o, kind);
	for (size_t i = 0; i < count; i++, tail += length) {
		memcpy(&length, a->lengths.p + i * sizeof(length), sizeof(length));
		buf_upto(&o->text,
			 copy_wide(copy_wide(buf_room(&o->text, head.n + length), head.p, head.n),
				   tail, length));
		out_added(o, 1);
	}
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
	buf_free(&a->lengths);
}
