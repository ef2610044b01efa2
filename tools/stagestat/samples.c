#include "stagestat/samples.h"
#include "stagestat/declared.h"

bool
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
	p->origin.executor = state_intern(&f->saved, executor.n ? executor : S("unknown"));
	p->scope = attempt_scope(attempt, f->options.per_executor ? p->origin.executor
								  : state_intern(&f->saved, S("")));
	return true;
}

static bool
read_values(struct folding *f, const struct record *task, enum outcome outcome,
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

bool
read_samples(struct folding *f, const struct record *task, const struct place *p,
	     struct task_samples *samples)
{
	if (!read_values(f, task, p->outcome, samples) ||
	    !declare_task_metrics(f, p->scope->attempt->app, rec_text(task, TASK_declared)))
		return false;
	scope_make_pools(&f->attempts, p->scope, samples->present);
	return true;
}

struct live_state *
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
