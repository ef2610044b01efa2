#include "evparse/accumulables.h"
#include "evparse/fields.h"

#define PEAK_NAME "internal.metrics.peakExecutionMemory"

enum { KEY_ID, KEY_NAME, KEY_UPDATE, KEY_VALUE, KEY_METADATA, KEY_INTERNAL, KEY_COUNT };
JSON_KEYS(entry_keys, "ID", "Name", "Update", "Value", "Metadata", "Internal");

void
accumulables_clear(struct accumulables *a)
{
	a->tails.bytes.n = 0;
	a->peak_memory = NONE;
}

/* Spark's own accumulators and the GPU plugin's hold numbers; a program's may hold anything. */
static bool
is_users(const struct token *t)
{
	return t[KEY_INTERNAL].type != JSON_TRUE && !str_starts(t[KEY_NAME].text, "gpu") &&
	       !str_starts(t[KEY_NAME].text, "perfio.");
}

static void
read_entry(struct accumulables *a, struct json *j, const struct plans *plans, bool totals)
{
	struct token t[KEY_COUNT] = {0};
	const char *start = j->p;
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

	size_t name_at = tail->n;
	if (t[KEY_INTERNAL].type == JSON_TRUE && token_is(t[KEY_NAME], "peakExecutionMemory"))
		buf_add(tail, S(PEAK_NAME)); /* as it has been named since Spark 2 */
	else
		put_metric_name(tail, t[KEY_NAME]);

	bool is_peak = str_is(str_from(buf_str(tail), name_at), PEAK_NAME);
	buf_char(tail, '\t');
	buf_add(tail, !type.n && token_is(t[KEY_METADATA], "sql") ? S("sql") : type);
	buf_char(tail, '\t');

	struct seen_entry e = {id,
			       str_span(start, j->p),
			       t[KEY_UPDATE],
			       t[KEY_VALUE],
			       buf_str(tail),
			       is_peak ? THE_PEAK : is_users(t) ? ANY_TEXT : A_NUMBER};
	if (!totals)
		fast_learn_entry(&a->guesses, &e);
	if (value.type == JSON_ARRAY) /* never a number, and it may list every cached block */
		buf_add(tail, S("[...]"));
	else
		(e.holds == ANY_TEXT ? put_free_text : token_put)(tail, value);
	if (e.holds == THE_PEAK)
		parse_int(str_from(buf_str(tail), e.fields.n), &a->peak_memory);
	buf_char(tail, '\n');
	memcpy(tails_add(&a->tails, tail->n), tail->p, tail->n);
}

void
accumulables_read(struct accumulables *a, struct json *j, const struct plans *plans, bool totals)
{
	accumulables_clear(a);
	for (size_t i = 0; json_element(j, i); i++)
		if (totals || !fast_read_entries(&a->guesses, j, &a->tails, &a->peak_memory))
			read_entry(a, j, plans, totals);
}

void
accumulables_retyped(struct accumulables *a, int64_t lowest_id)
{
	fast_forget_entries(&a->guesses, lowest_id);
}

void
accumulables_free(struct accumulables *a)
{
	accumulables_retyped(a, INT64_MIN);
	buf_free(&a->tails.bytes);
	buf_free(&a->entry);
}
