#include "stagestat/fast.h"
#include "base/predict.h"

/* The state of this accumulator, ready to be compared with a sample; NULL if there is none. */
static struct live_state *
look_up(struct scope *scope, int64_t id)
{
	struct live_state *state = map_get_id(&scope->by_id, id);

	if (state && !state->fields.n) {
		const struct known_metric *metric = state->saved.metric;
		char *text = arena_alloc(&scope->attempt->arena, FIXED_TEXT_MAX + metric->key.n),
		     *end = put_int(text, id);

		*end++ = '\t';
		state->fields = str_span(text, mempcpy(end, metric->key.p, metric->key.n));
		state->meaning = metric->meaning;
	}
	return state;
}

/* Every byte is still compared, but nothing is split or hashed twice. */
PREDICTS static void
fold_predicted(struct reader *in, struct str head, struct scope *scope, struct origin from)
{
	const char *line = in->next, *end = in->end;
	struct live_state **link = &scope->first_guess;
	struct arena *arena = &scope->attempt->arena;
	uint64_t count = 0;

	for (; line < end && predicted(line, head); count++) {
		const char *p = line + head.n;
		struct live_state *state = *link;

		if (UNLIKELY(!state || !predicted(p, state->fields))) {
			state = look_up(scope, digits_value(p, digits_at(p)));
			if (!state || !predicted(p, state->fields))
				break;
			*link = state;
		}
		p += state->fields.n;

		size_t digits = digits_at(p);
		if (!digits || !predicted(p + digits, state->meaning) ||
		    p[digits + state->meaning.n] != '\n')
			break;
		line = p + digits + state->meaning.n + 1;
		link = &state->next_guess;
		state->records++;
		pool_add(&state->pool, arena, digits_value(p, digits), from);
	}
	reader_skip(in, line, count);
}

void
fast_fold_samples(struct folding *f, const struct record *last, const struct place *p)
{
	if (!scan.predicts || f->in->fatal)
		return;
	rec_task_head(&f->scratch, KIND_SAMPLE, last);
	fold_predicted(f->in, buf_str(&f->scratch), p->scope, p->origin);
}

void
fast_take_zeros(const struct place *p, struct task_samples *samples)
{
	zeros_take(&p->scope->zeros, p->scope->task_pools, &p->scope->attempt->arena, samples,
		   p->origin);
}
