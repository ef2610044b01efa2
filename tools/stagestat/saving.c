#include "stagestat/saving.h"
#include <inttypes.h>
#include <math.h>

void
state_write_head(struct out *o, enum kind kind, struct str app, enum covers covers, int64_t stage,
		 int64_t attempt)
{
	out_begin(o, kind, app);
	out_int(o, MIN(kinds[kind].since, (int)RECORD_FORMAT));
	out_word(o, covers_names[covers]);
	out_fixed(o, stage, 0);
	out_fixed(o, attempt, 0);
}

/* A hexadecimal float, which is exact, and the same with every C library. */
static char *
put_m2(char *to, double m2)
{
	int exponent = 0;
	uint64_t bits = m2 == 0 ? 0 : (uint64_t)(frexp(m2, &exponent) * 0x1p53);

	if (!bits)
		return put_text_column(to, S("0"));
	to = put_text_column(to, S("0x1."));
	for (int shift = 48; shift >= 0; shift -= 4)
		*to++ = "0123456789abcdef"[bits >> shift & 15];
	*to = 'p';
	return put_int(to + 1, exponent - 1);
}

static char *
put_runs(char *to, const struct stats *s)
{
	for (size_t i = 0; i < s->run_count; i++) {
		char *start = to;

		to = put_column(to, s->runs[i].value, 0);
		*start = i ? ',' : '\t';
		if (s->runs[i].count > 1) {
			to = put_column(start = to, s->runs[i].count, 0);
			*start = '*';
		}
	}
	return s->run_count ? to : put_blanks(to, 1);
}

/* From total to maxExecutor. */
static char *
put_moments(char *to, const struct stats *s)
{
	if (!s->w.count)
		return put_blanks(to, STATE_completion - STATE_total);
	to = put_column(to, s->w.total, 0);
	to = put_column(put_column(to, s->min, 0), s->max, 0);
	to = put_m2(to, s->w.m2);
	to = s->largest.task == NO_TASK ? put_blanks(to, 1) : put_column(to, s->largest.task, 0);
	return put_text_column(to, *s->largest.executor);
}

void
state_write(struct out *o, struct str head, const struct state *s)
{
	const struct stats *stats = &s->stats;
	size_t texts = head.n + s->executor->n + s->metric->text.n +
		       (stats->w.count ? stats->largest.executor->n : 0);

	out_expect(o, KIND_STATE);

	char *to = buf_room(&o->text, texts + (STATE_FIELDS + stats->run_count) * FIXED_TEXT_MAX);
	to = put_text_column(str_copy(to, head), *s->executor);
	to = put_column(to, s->records, 0);
	to = s->id == NONE ? put_blanks(to, 1) : put_column(to, s->id, 0);
	to = put_text_column(to, s->metric->text);
	to = put_moments(put_column(to, stats->w.count, 0), stats);
	to = s->has_completion ? put_column(to, s->completion, 0) : put_blanks(to, 1);
	buf_upto(&o->text, put_runs(to, stats));
	out_end(o);
}

void
tally_write(struct out *o, struct str app, enum covers covers, int64_t stage, const struct tally *t)
{
	state_write_head(o, KIND_TALLY, app, covers, stage, t->attempt);
	out_text(o, *t->executor);
	out_int(o, t->count);
	out_text(o, *t->host);
	out_word(o, outcome_names[t->outcome]);
	out_text(o, *t->reason);
	out_text(o, *t->exception);
	out_int(o, t->speculative);
	out_fixed(o, t->duration_ms, 0);
	for (size_t i = 0; t->detail && i < COUNT(t->detail->of); i++)
		out_int(o, t->detail->of[i]);
	out_end(o);
}

void
task_counts_write(struct out *o, struct str app, enum covers covers, int64_t stage, int64_t attempt,
		  const struct task_counts *l)
{
	if (!l->tasks && !l->omitted_records && !l->slowest)
		return;
	state_write_head(o, KIND_LEDGER, app, covers, stage, attempt);
	out_int(o, l->tasks);
	out_int(o, l->samples);
	out_int(o, l->omitted_tasks);
	out_int(o, l->omitted_records);
	out_fixed(o, l->slowest, 0);
	out_end(o);
}

static void
put_number(struct buf *to, char before, int64_t number)
{
	char *p = buf_room(to, 1 + FIXED_TEXT_MAX);

	*p++ = before;
	buf_upto(to, put_int(p, number));
}

void
busy_write(struct out *o, struct str app, enum covers covers, int64_t stage, int64_t attempt,
	   struct busy *b)
{
	char separator = '\t';

	if (!b->tasks)
		return;
	busy_sort(b);
	state_write_head(o, KIND_BUSY, app, covers, stage, attempt);
	out_int(o, b->tasks);
	out_int(o, b->timed);
	out_fixed_if(o, b->timed, b->extent.start, 0);
	out_fixed_if(o, b->timed, b->extent.end, 0);
	out_fixed_if(o, b->buckets, (int64_t)1 << b->shift, 0);
	EACH (task, b->exact) {
		put_number(&o->text, separator, task->start - b->extent.start);
		put_number(&o->text, '+', task->end - task->start);
		separator = ',';
	}
	for (int64_t n = b->extent.start >> b->shift; b->buckets && n <= b->extent.end >> b->shift;
	     n++) {
		const struct bucket *bucket = busy_bucket(b, n);

		put_number(&o->text, separator, (int64_t)bucket->ms);
		if (bucket->ms && bucket->cells != UINT64_MAX)
			buf_printf(&o->text, "/%" PRIx64, bucket->cells);
		separator = ',';
	}
	out_blank(o, !b->timed);
	out_end(o);
}

void
slowest_write(struct out *o, struct str app, enum covers covers, int64_t stage, int64_t attempt,
	      const struct slowest *s)
{
	EACH (task, *s) {
		state_write_head(o, KIND_SLOWEST, app, covers, stage, attempt);
		out_fixed(o, task->id, 0);
		out_text(o, *task->executor);
		out_word(o, outcome_names[task->outcome]);
		for (size_t i = 0; i < COUNT(task->of); i++)
			out_int(o, task->of[i]);
		out_end(o);
	}
}
