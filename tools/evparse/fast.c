#include "evparse/fast.h"
#include "stat/fixed.h"

#define ID_KEY "{\"ID\":"
#define VALUE_KEY ",\"Value\":"

/* Holes never close, so a template is replaced now and then. */
enum { MOST_FITTED = 1024, LONGEST_PAUSE = 64 };

/* An entry is its opening, its update, VALUE_KEY, its value and its ending. */
enum { OPENING, ENDING, FIELDS };

const struct task *
fast_read_task(struct task_template *s, struct str line, template_gap_reader *read_list,
	       void *context)
{
	if (!scan.predicts || s->fitted >= MOST_FITTED ||
	    !template_fits(&s->template, line, read_list, context))
		return NULL;
	s->fitted++;
	return &s->task;
}

void
fast_learn_task(struct task_template *s, struct str line, const struct task *read)
{
	struct str *targets[TASK_SLOTS];
	size_t count = 0;

	if (!scan.predicts || s->waited++ < s->pause)
		return;
	s->pause = s->fitted > 4 ? 0 : MIN(2 * s->pause + 1, LONGEST_PAUSE);
	s->fitted = s->waited = 0;
	s->task = *read;
	/* True, false and null are never holes, and their type says all. */
	for (struct token *t = s->task.slots; t < s->task.slots + TASK_SLOTS; t++) {
		if (t->type >= JSON_NUMBER)
			targets[count++] = &t->text;
		else
			t->text = t->type == JSON_TRUE    ? S("true")
				  : t->type == JSON_FALSE ? S("false")
							  : S("");
	}
	template_cut(&s->template, line, read->accumulables, targets, count);
}

/* Takes an entry whose opening has been compared, and returns its end; NULL if the rest differs. */
PREDICTS HOT const char *
read_guessed(const struct guess *g, const char *p, struct tails *tails, int64_t *peak)
{
	struct str update, value, fields = guess_part(g, FIELDS), ending = guess_part(g, ENDING);

	p = plain_json_value(p + g->lengths[OPENING], &update);
	if (!p || memcmp(p, VALUE_KEY, strlen(VALUE_KEY)) != 0)
		return NULL;
	p = plain_json_value(p + strlen(VALUE_KEY), &value);
	if (!p || !predicted(p, ending))
		return NULL;
	if (UNLIKELY(g->flag) && !parse_int(update, g->flag == THE_PEAK ? peak : &(int64_t){0}))
		return NULL; /* it may need masking */

	char *to = copy_predicted(tails_add(tails, fields.n + update.n + 1), fields.p, fields.n);
	*copy_predicted(to, update.p, update.n) = '\n';
	return p + ending.n;
}

PREDICTS static bool
read_entries(struct guesses *all, struct json *j, struct tails *tails, int64_t *peak)
{
	struct guess *last = all->last;
	const char *end = NULL;

	for (const char *p = j->p;; p++) {
		struct guess *g = guess_at(all, last, p, strlen(ID_KEY));

		if (!g || !(p = read_guessed(g, p, tails, peak)))
			break;
		last = g;
		end = p;
		if (*p != ',')
			break;
	}
	all->last = last;
	j->p = end ? end : j->p;
	return end;
}

bool
fast_read_entries(struct guesses *g, struct json *j, struct tails *tails, int64_t *peak)
{
	return g->last && read_entries(g, j, tails, peak);
}

/* A token as it stands in the line, quotes included. */
static struct str
spelling(struct token t)
{
	return t.type == JSON_STRING ? (struct str){t.text.p - 1, t.text.n + 2} : t.text;
}

void
fast_learn_entry(struct guesses *g, const struct seen_entry *e)
{
	struct str update = spelling(e->update), value = spelling(e->value);

	if (scan.predicts && str_starts(e->text, ID_KEY) && update.p[0] != '[' && value.n &&
	    value.p == update.p + update.n + strlen(VALUE_KEY) &&
	    !memcmp(update.p + update.n, VALUE_KEY, strlen(VALUE_KEY)))
		guesses_learn(g, e->id,
			      (struct str[]){str_span(e->text.p, update.p),
					     str_span(value.p + value.n, e->text.p + e->text.n),
					     e->fields},
			      (unsigned char)e->holds);
}

void
fast_forget_entries(struct guesses *g, int64_t lowest_id)
{
	if (lowest_id <= g->highest_id)
		guesses_forget(g);
}
