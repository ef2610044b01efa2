#include "evparse/accumulables.h"

#include "evparse/plans.h"

#define ID_KEY "{\"ID\":"
#define VALUE_KEY ",\"Value\":"
#define PEAK_NAME "internal.metrics.peakExecutionMemory"

/*
 * An entry is its opening, its update, VALUE_KEY, its value and its ending. Its record has
 * the fields "id\tname\ttype\t". A guess is flagged if it is of PEAK_NAME.
 */
enum { OPENING, ENDING, FIELDS };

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

/* Takes an entry whose opening has been compared, and returns its end; NULL if the rest differs. */
PREDICTS HOT const char *
read_guessed(struct accumulables *a, const struct guess *g, const char *p)
{
	struct str update, value, fields = guess_part(g, FIELDS), ending = guess_part(g, ENDING);

	p = plain_json_value(p + g->lengths[OPENING], &update);
	if (!p || memcmp(p, VALUE_KEY, strlen(VALUE_KEY)) != 0)
		return NULL;
	p = plain_json_value(p + strlen(VALUE_KEY), &value);
	if (!p || !predicted(p, ending))
		return NULL;
	if (UNLIKELY(g->flag))
		parse_int(update, &a->peak_memory);

	char *to = copy_predicted(start_tail(a, fields.n + update.n + 1), fields.p, fields.n);
	*copy_predicted(to, update.p, update.n) = '\n';
	return p + ending.n;
}

/* Takes entries, and the commas between them, for as long as it can. False if it took none. */
PREDICTS static bool
read_predicted(struct accumulables *a, struct json *j)
{
	struct guess *last = a->guesses.last;
	const char *end = NULL;

	for (const char *p = j->p; last; p++) {
		struct guess *g = guess_at(&a->guesses, last, p, strlen(ID_KEY));

		if (!g || !(p = read_guessed(a, g, p)))
			break;
		last = g;
		end = p;
		if (*p != ',')
			break;
	}
	a->guesses.last = last;
	j->p = end ? end : j->p;
	return end;
}

/* A token as it stands in the line, quotes included. */
static struct str
spelling(struct token t)
{
	return t.type == JSON_STRING ? (struct str){t.text.p - 1, t.text.n + 2} : t.text;
}

static void
learn(struct accumulables *a, struct str entry, const struct token *t, int64_t id, bool is_peak)
{
	struct str update = spelling(t[KEY_UPDATE]), value = spelling(t[KEY_VALUE]);

	if (str_starts(entry, ID_KEY) && update.p[0] != '[' && value.n &&
	    value.p == update.p + update.n + strlen(VALUE_KEY) &&
	    !memcmp(update.p + update.n, VALUE_KEY, strlen(VALUE_KEY)))
		guesses_learn(&a->guesses, id,
			      (struct str[]){str_span(entry.p, update.p),
					     str_span(value.p + value.n, entry.p + entry.n),
					     buf_str(&a->entry)},
			      is_peak);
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

	size_t value_at = tail->n;
	bool is_peak = str_has(buf_str(tail), "\t" PEAK_NAME "\t");

	if (scan.predicts && !totals)
		learn(a, str_span(entry, j->p), t, id, is_peak);
	if (value.type == JSON_ARRAY) /* never a number, and it may list every cached block */
		buf_add(tail, S("[...]"));
	else
		token_put(tail, value);
	if (is_peak)
		parse_int(str_from(buf_str(tail), value_at), &a->peak_memory);
	buf_char(tail, '\n');
	memcpy(start_tail(a, tail->n), tail->p, tail->n);
}

void
accumulables_read(struct accumulables *a, struct json *j, const struct plans *plans, bool totals)
{
	accumulables_clear(a);
	for (size_t i = 0; json_element(j, i); i++)
		if (totals || !scan.predicts || !read_predicted(a, j))
			read_entry(a, j, plans, totals);
}

void
accumulables_write(const struct accumulables *a, struct out *o, enum kind kind, struct str head)
{
	size_t length = 0;

	if (!a->tails.n)
		return;
	out_expect(o, kind);
	buf_room(&o->text, 0);
	for (const char *tail = a->tails.p, *end = tail + a->tails.n; tail < end;) {
		char *to = o->text.p + o->text.n, *room = o->text.p + o->text.cap - SLACK;
		uint64_t records = 0;

		/* As many as there is room for, with nothing else to look after. */
		for (; tail < end; tail += sizeof(length) + length, records++) {
			memcpy(&length, tail, sizeof(length));
			if (room - to < (ptrdiff_t)(head.n + length))
				break;
			to = copy_wide(copy_wide(to, head.p, head.n), tail + sizeof(length),
				       length);
		}
		buf_upto(&o->text, to);
		out_added(o, records);
		if (tail < end)
			buf_room(&o->text, head.n + length);
	}
}

void
accumulables_free(struct accumulables *a)
{
	guesses_forget(&a->guesses);
	buf_free(&a->tails);
	buf_free(&a->entry);
}
