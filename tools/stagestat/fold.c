/*
 * fold.c - each sample goes to the state of its metric in its stage attempt. Read fold_task()
 * first.
 *
 * pool_add() takes one sample into a state. Welford's update itself is in lib/stat/welford.h.
 */
#include "stagestat/fold.h"
#include "stagestat/declared.h"
#include "stagestat/fast.h"
#include "stagestat/merge.h"
#include "stagestat/tallies.h"

/* The task that a task record or a sample is of. */
struct place {
	struct scope *scope;
	struct origin origin;
	enum outcome outcome;
};

static const struct str *
intern(struct folding *f, struct str text)
{
	return state_intern(&f->saved, text);
}

/* Reads the fields that tasks and samples share. False if they are bad, or --tasks leaves it out.
 */
static bool
find_place(struct folding *f, const struct record *rec, struct place *p)
{
	struct str executor = rec_text(rec, TASK_executor);
	int outcome = outcome_named(rec_text(rec, TASK_outcome));
	int64_t stage, id;

	if (!field_int(rec_text(rec, TASK_stageId), &stage) ||
	    !field_int(rec_text(rec, TASK_attempt), &id)) {
		reader_check(f->in, rec);
		return false;
	}
	if (outcome < 0 || !field_int(rec_text(rec, TASK_taskId), &p->origin.task)) {
		reader_fault(f->in,
			     "this record needs a task id, and an outcome of ok, failed or killed");
		return false;
	}
	if (!covers_agree(&f->saved, f->options.covers))
		return false;

	struct attempt *attempt = attempts_get(&f->attempts, rec_text(rec, FIELD_app), stage, id);
	if (f->options.covers != COVERS_ALL &&
	    (f->options.covers == COVERS_SUCCEEDED) != (outcome == OUTCOME_OK)) {
		attempt->counts.omitted_tasks += rec->kind == KIND_TASK;
		attempt->counts.omitted_records++;
		return false;
	}
	p->outcome = (enum outcome)outcome;
	p->origin.executor = intern(f, executor.n ? executor : S("unknown"));
	p->scope = attempt_scope(attempt,
				 f->options.per_executor ? p->origin.executor : intern(f, S("")));
	return true;
}

/* Lists the metrics that a task has. False, after saying why, if one is not a number. */
static bool
read_samples(struct folding *f, const struct record *task, enum outcome outcome,
	     struct task_samples *samples)
{
	int64_t value;

	samples->present = samples->zero = 0;
	samples->by_field[TASK_launchTime] = rec_int(task, TASK_launchTime);
#pragma GCC unroll 64
	for (unsigned field = TASK_duration; field < TASK_FIELDS; field++) {
		samples->by_field[field] = NONE;
		if (!is_task_metric(field) || !rec_text(task, field).n)
			continue;
		if (!field_int(rec_text(task, field), &value))
			return reader_check(f->in, task);
		samples_add(samples, field, value);
	}
	/* A failed, killed or speculative attempt's duration is a sample of one more metric. */
	if ((value = samples->by_field[TASK_duration]) == NONE)
		return true;
	if (outcome != OUTCOME_OK)
		samples_add(samples, outcome == OUTCOME_FAILED ? FAILED_DURATION : KILLED_DURATION,
			    value);
	if (str_is(rec_text(task, TASK_speculative), "1"))
		samples_add(samples, SPECULATIVE_DURATION, value);
	return true;
}

static void
fold_task(struct folding *f, const struct record *rec)
{
	struct task_samples samples;
	struct place p;

	if (!find_place(f, rec, &p) || !read_samples(f, rec, p.outcome, &samples))
		return;

	struct attempt *attempt = p.scope->attempt;
	if (!declare_task_metrics(f, attempt->app, rec_text(rec, TASK_declared)))
		return;

	tally_task(f, attempt, rec, samples.by_field, p.origin, p.outcome);
	attempt->counts.tasks++;
	attempt->counts.samples += __builtin_popcountll(samples.present);
	busy_add(&attempt->busy, &attempt->arena, samples.by_field[TASK_launchTime],
		 samples.by_field[TASK_duration]);

	scope_make_pools(&f->attempts, p.scope, samples.present);
	zeros_take(&p.scope->zeros, p.scope->task_pools, &attempt->arena, &samples,
		   p.origin); /* only for speed */
	EACH_METRIC (metric, samples.present)
		pool_add(p.scope->task_pools[metric], &attempt->arena, samples.by_field[metric],
			 p.origin);
	fast_fold_samples(f->in, rec, p.scope, p.origin, &f->scratch); /* only for speed */
}

/* The state that a sample or a total belongs to, with the record counted; NULL if it is refused. */
static struct live_state *
state_for(struct folding *f, struct scope *scope, const struct record *rec)
{
	int64_t id = rec_int(rec, SAMPLE_accumulatorId);
	const struct known_metric *metric = registry_of_sample(
		&f->attempts.arena, &scope->attempt->app->metrics, rec, &f->scratch, &f->why);

	if (!metric) {
		reader_fatal(f->in, "%s", buf_cstr(&f->why));
		return NULL;
	}

	struct live_state *state = scope_state(&f->attempts, scope, metric, id);
	state->records++;
	return state;
}

static void
fold_sample(struct folding *f, const struct record *rec)
{
	struct place p;
	int64_t value;

	if (!find_place(f, rec, &p))
		return;

	struct live_state *state = state_for(f, p.scope, rec);
	if (state && field_int(rec_text(rec, SAMPLE_value), &value))
		pool_add(&state->pool, &p.scope->attempt->arena, value, p.origin);
	fast_fold_samples(f->in, rec, p.scope, p.origin, &f->scratch);
}

/* A completion value covers all of a stage's tasks, so it is of no use for some of them. */
static void
fold_total(struct folding *f, const struct record *rec)
{
	struct attempt *attempt = attempt_of(f, rec, TOTAL_stageId);
	int64_t value;

	attempt->counts.omitted_records += f->options.covers != COVERS_ALL;
	if (f->options.covers != COVERS_ALL || !covers_agree(&f->saved, COVERS_ALL))
		return;

	struct live_state *state = state_for(f, attempt_scope(attempt, intern(f, S(""))), rec);
	if (state && field_int(rec_text(rec, TOTAL_value), &value))
		state_complete(&state->saved, value);
}

static void
pass_stage(struct folding *f, const struct record *rec)
{
	out_copy(f->in->out, rec);
	if (!f->saved.samples && !str_is(rec_text(rec, STAGE_status), "submitted"))
		attempts_finish(&f->attempts, attempt_of(f, rec, STAGE_stageId), f->in->out,
				f->saved.covers);
}

/* So each application's state is the same, whichever logs are read with its own. */
static void
pass_begin(struct folding *f, const struct record *rec)
{
	if (!str_eq(rec_text(rec, BEGIN_app), buf_str(&f->begun)) && !f->saved.samples) {
		write_all_states(f);
		/* A later piece of a log lacks its header. Its states will be merged anyway. */
		f->attempts.letting_go = !rec_text(rec, BEGIN_sparkVersion).n;
	}
	f->begun.n = 0;
	buf_add(&f->begun, rec_text(rec, BEGIN_app));
	out_copy(f->in->out, rec);
}

static void
fold_record(struct folding *f, const struct record *rec)
{
	static void (*const takers[KIND_UNKNOWN + 1])(struct folding *, const struct record *) = {
		[KIND_SAMPLE] = fold_sample,       [KIND_TOTAL] = fold_total,
		[KIND_STATE] = merge_state,        [KIND_TALLY] = merge_tally,
		[KIND_LEDGER] = merge_task_counts, [KIND_BUSY] = merge_busy,
		[KIND_SLOWEST] = merge_slowest,
	};
	enum kind kind = rec->kind;
	void (*take)(struct folding *, const struct record *) = takers[kind];

	if (kind == KIND_TASK) {
		fold_task(f, rec);
	} else if (take) {
		if (reader_check(f->in, rec))
			take(f, rec);
	} else if (kind == KIND_STAGE) {
		pass_stage(f, rec);
	} else if (kind == KIND_BEGIN) {
		pass_begin(f, rec);
	} else if (kind == KIND_UPDATE || kind == KIND_COMPLETION || kind == KIND_ROW ||
		   kind == KIND_REPORT) {
		reader_misplaced(f->in, rec, BY_ACCUMNORM);
	} else {
		out_copy(kind == KIND_END ? &f->ends : f->in->out, rec);
	}
}

void
fold(struct reader *in, struct fold_options options)
{
	struct folding *f = must_have(calloc(1, sizeof(*f)));
	struct record rec;

	f->in = f->saved.in = in;
	f->options = options;
	f->ends.in_memory = true;
	f->saved.arena = &f->attempts.arena;
	if (options.covers_given)
		covers_agree(&f->saved, options.covers);

	while (reader_next(in, &rec))
		fold_record(f, &rec);
	attempts_write_all(&f->attempts, in->fatal ? NULL : in->out, f->saved.covers);
	if (!in->fatal)
		buf_add(&in->out->text, buf_str(&f->ends.text));

	out_free(&f->ends);
	buf_free(&f->scratch);
	buf_free(&f->why);
	buf_free(&f->begun);
	free(f);
}
