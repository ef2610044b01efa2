/*
 * fold.c - each value goes to the state of its metric in its stage attempt, and is then forgotten.
 *
 * A state keeps a count, an exact total, the least and the largest value, a sketch for the
 * percentiles, and m2, the sum of squared deviations from the mean. pool_add() brings m2 up to date
 * for a new value x by Welford's rule, which welford_add() in lib/stat/welford.h spells out:
 *
 *	m2 += (x - total / count)^2 * count / (count + 1);
 *	count += 1;
 *	total += x;
 *
 * The lines that call fast.c can be taken out. They change the speed, and only the last bits of m2.
 */
#include "stagestat/fold.h"
#include "stagestat/fast.h"
#include "stagestat/tallies.h"

/* A task record has one value for each of Spark's own metrics. */
void
fold_task(struct folding *f, const struct record *rec)
{
	struct task_samples samples;
	struct place p;

	if (!find_place(f, rec, &p) || !read_samples(f, rec, &p, &samples))
		return;
	tally_task(f, rec, &p, &samples);
	fast_take_zeros(&p, &samples);
	EACH_METRIC (metric, samples.present)
		pool_add(p.scope->task_pools[metric], &p.scope->attempt->arena,
			 samples.by_field[metric], p.origin);
	fast_fold_samples(f, rec, &p);
}

/* A sample record has what one task added to one accumulator. */
void
fold_sample(struct folding *f, const struct record *rec)
{
	struct place p;
	int64_t value;

	if (!find_place(f, rec, &p))
		return;

	struct live_state *state = state_for(f, p.scope, rec);
	if (state && field_int(rec_text(rec, SAMPLE_value), &value))
		pool_add(&state->pool, &p.scope->attempt->arena, value, p.origin);
	fast_fold_samples(f, rec, &p);
}

/* A completion value covers all of a stage's tasks, so it is of no use for some of them. */
void
fold_total(struct folding *f, const struct record *rec)
{
	struct attempt *attempt = attempt_of(f, rec, TOTAL_stageId);
	int64_t value;

	attempt->counts.omitted_records += f->options.covers != COVERS_ALL;
	if (f->options.covers != COVERS_ALL || !covers_agree(&f->saved, COVERS_ALL))
		return;

	struct live_state *state =
		state_for(f, attempt_scope(attempt, state_intern(&f->saved, S(""))), rec);
	if (state && field_int(rec_text(rec, TOTAL_value), &value))
		state_complete(&state->saved, value);
}
