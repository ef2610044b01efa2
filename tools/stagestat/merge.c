#include "stagestat/merge.h"

/* Saved states are merged to the end, which is what they were given to us for, up to this many. */
enum { MOST_STATES_MERGED = 50000 };

void
merge_state(struct folding *f, const struct record *rec)
{
	struct attempt *attempt = attempt_of(f, rec, STATE_stageId);
	struct state from;

	if (!state_read(&f->saved, rec, &attempt->app->metrics, &from))
		return;
	if (f->options.per_executor && !from.executor->n && from.stats.w.count) {
		reader_fatal(
			f->in,
			"this state pools all executors and cannot be split; run stagestat --per executor on the samples");
		return;
	}

	struct live_state *state = scope_state(&f->attempts, attempt_scope(attempt, from.executor),
					       from.metric, from.id);
	if (stats_are_repeated(&state->pool.stats, &from.stats)) {
		reader_fatal(
			f->in,
			"the state of '%.*s' in stage %.*s is given twice, and would be counted double; give each line once",
			BRIEF(from.metric->m.name), FMT(rec_text(rec, STATE_stageId)));
		return;
	}
	pool_merge(&state->pool, &attempt->arena, &from.stats);
	state->records += from.records;
	if (from.has_completion)
		state_complete(&state->saved, from.completion);
}

void
merge_tally(struct folding *f, const struct record *rec)
{
	struct tally_detail detail;
	struct tally from;

	if (f->attempts.states > MOST_STATES_MERGED)
		write_all_states(f);
	if (!tally_read(&f->saved, rec, &from))
		return;
	from.detail = tally_detail_read(rec, &detail);
	attempt_add_tally(attempt_of(f, rec, TALLY_stageId), &from);
}

void
merge_task_counts(struct folding *f, const struct record *rec)
{
	task_counts_read(&f->saved, rec, &attempt_of(f, rec, LEDGER_stageId)->counts);
}

void
merge_busy(struct folding *f, const struct record *rec)
{
	struct attempt *attempt = attempt_of(f, rec, BUSY_stageId);

	busy_read(&f->saved, rec, &attempt->busy, &attempt->arena);
}

void
merge_slowest(struct folding *f, const struct record *rec)
{
	struct attempt *attempt = attempt_of(f, rec, SLOWEST_stageId);

	attempt->counts.slowest--;
	slowest_read(&f->saved, rec, attempt_slowest(attempt));
}
