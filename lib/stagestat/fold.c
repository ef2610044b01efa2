#include "stagestat/fold.h"
#include "catalog/catalog.h"
#include "stagestat/attempts.h"
#include "stagestat/fast.h"

/* Saved states are merged to the end, which is what they were given to us for, up to this many. */
enum { MOST_STATES_MERGED = 50000 };

struct folding {
	struct reader *in;
	struct fold_options options;
	struct attempts attempts;
	struct state_reader saved;
	struct out ends; /* held back until the states that they vouch for are written */
	struct buf scratch, why;
	struct buf begun; /* the application of the last begin record */
};

/* The task that a task record or a sample is of. */
struct place {
	struct scope *scope;
	struct origin origin;
	enum outcome outcome;
};

/* For the kinds whose stageId is followed by their attempt. */
static struct attempt *
attempt_of(struct folding *f, const struct record *rec, unsigned stage_field)
{
	return attempts_get(&f->attempts, rec_text(rec, FIELD_app), rec_int(rec, stage_field),
			    rec_int(rec, stage_field + 1));
}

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
		attempt->ledger.omitted_tasks += rec->kind == KIND_TASK;
		attempt->ledger.omitted_records++;
		return false;
	}
	p->outcome = (enum outcome)outcome;
	p->origin.executor = intern(f, executor.n ? executor : S("unknown"));
	p->scope = attempt_scope(attempt,
				 f->options.per_executor ? p->origin.executor : intern(f, S("")));
	return true;
}

static bool
refuse(struct folding *f)
{
	reader_fatal(f->in, "%s", buf_cstr(&f->why));
	return false;
}

/* `declared` is "name=unit,scale,family,aggregation;..." for those that a catalog changed. */
static bool
describe_task_metrics(struct folding *f, struct live_app *app, struct str declared)
{
	if (app->declared && str_eq(*app->declared, declared))
		return true;
	for (unsigned i = 0; i < TASK_METRIC_SLOTS; i++) {
		const char *name = task_metric_name(i);

		if (!name)
			continue;

		struct metric m = catalog_builtin_task_metric(name);
		for (struct str rest = declared; rest.n;) {
			struct str meaning = str_take(&rest, ';');

			if (str_is(str_take(&meaning, '='), name) &&
			    !metric_parse(&m, meaning, ',')) {
				buf_printf(&f->why,
					   "the 'declared' column of this task is damaged: '%.*s'",
					   BRIEF(declared));
				return refuse(f);
			}
		}
		if (!(app->task_metrics[i] =
			      registry_of_metric(&f->attempts.arena, &app->metrics, &m, &f->why)))
			return refuse(f);
	}
	app->declared = intern(f, declared);
	return true;
}

/* A task's metrics, by field. */
struct task_values {
	uint64_t zeros, others; /* a bit for each; one that is absent is in neither */
	int64_t of[TASK_METRIC_SLOTS];
};

/* False, after saying why, if one is not a number. */
static bool
read_values(struct folding *f, const struct record *rec, struct task_values *v)
{
	v->zeros = zeros_of(rec);
	v->others = TASK_METRIC_FIELDS & ~v->zeros;
	v->of[TASK_duration] = 0;
	for (uint64_t left = v->others; left; left &= left - 1) {
		unsigned i = (unsigned)__builtin_ctzll(left);
		struct str field = rec_text(rec, i);

		if (!field.n)
			v->others &= ~((uint64_t)1 << i);
		else if (!field_int(field, &v->of[i]))
			return reader_check(f->in, rec);
	}
	return true;
}

/* A failed, killed or speculative attempt's duration is a sample of one more metric. */
static void
repeat_duration(struct task_values *v, unsigned metric)
{
	v->of[metric] = v->of[TASK_duration];
	v->others |= (uint64_t)1 << metric;
}

static void
add_values(struct folding *f, const struct place *p, const struct task_values *v)
{
	struct scope *s = p->scope;
	struct arena *arena = &s->attempt->arena;

	s->attempt->ledger.tasks++;
	s->attempt->ledger.samples += __builtin_popcountll(v->zeros | v->others);
	scope_pool_task_metrics(&f->attempts, s, v->zeros | v->others);
	zeros_add(&s->zeros, s->task_pools, arena, v->zeros, p->origin);
	for (uint64_t left = v->others; left; left &= left - 1)
		pool_add(s->task_pools[__builtin_ctzll(left)], arena, v->of[__builtin_ctzll(left)],
			 p->origin);
}

static struct tally *
tally_of(struct folding *f, const struct place *p, const struct record *rec)
{
	struct tally like = {
		.executor = p->origin.executor,
		.host = intern(f, rec_text(rec, TASK_host)),
		.reason = intern(f, rec_text(rec, TASK_reason)),
		.exception = intern(f, rec_text(rec, TASK_exception)),
		.outcome = p->outcome,
		.speculative = str_is(rec_text(rec, TASK_speculative), "1"),
	};

	return attempt_tally(p->scope->attempt, &like);
}

static void
fold_task(struct folding *f, const struct record *rec)
{
	struct task_values values;
	struct place p;

	if (!find_place(f, rec, &p) || !read_values(f, rec, &values) ||
	    !describe_task_metrics(f, p.scope->attempt->app, rec_text(rec, TASK_declared)))
		return;

	struct tally *tally = tally_of(f, &p, rec);
	tally->count++;
	tally->duration_ms += values.of[TASK_duration];
	if (rec_text(rec, TASK_duration).n && p.outcome != OUTCOME_OK)
		repeat_duration(&values,
				p.outcome == OUTCOME_FAILED ? FAILED_DURATION : KILLED_DURATION);
	if (rec_text(rec, TASK_duration).n && tally->speculative)
		repeat_duration(&values, SPECULATIVE_DURATION);
	add_values(f, &p, &values);
	busy_add(&p.scope->attempt->busy, &p.scope->attempt->arena, rec_int(rec, TASK_launchTime),
		 rec_int(rec, TASK_duration));
	fast_fold_samples(f->in, rec, p.scope, p.origin, &f->scratch);
}

/* The state that a sample or a total belongs to, with the record counted; NULL if it is refused. */
static struct live_state *
state_for(struct folding *f, struct scope *scope, const struct record *rec)
{
	int64_t id = rec_int(rec, SAMPLE_accumulatorId);
	const struct known_metric *metric = registry_of_sample(
		&f->attempts.arena, &scope->attempt->app->metrics, rec, &f->scratch, &f->why);

	if (!metric) {
		refuse(f);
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

	attempt->ledger.omitted_records += f->options.covers != COVERS_ALL;
	if (f->options.covers != COVERS_ALL || !covers_agree(&f->saved, COVERS_ALL))
		return;

	struct live_state *state = state_for(f, attempt_scope(attempt, intern(f, S(""))), rec);
	if (state && field_int(rec_text(rec, TOTAL_value), &value))
		state_complete(&state->saved, value);
}

static void
write_all_states(struct folding *f)
{
	attempts_write_all(&f->attempts, f->in->out, f->saved.covers);
	state_forget_texts(&f->saved);
}

static void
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

static void
merge_tally(struct folding *f, const struct record *rec)
{
	struct tally from;

	if (f->attempts.states > MOST_STATES_MERGED)
		write_all_states(f);
	if (!tally_read(&f->saved, rec, &from))
		return;

	struct tally *tally = attempt_tally(attempt_of(f, rec, TALLY_stageId), &from);
	tally->count += from.count;
	tally->duration_ms += from.duration_ms;
}

static void
merge_ledger(struct folding *f, const struct record *rec)
{
	ledger_read(&f->saved, rec, &attempt_of(f, rec, LEDGER_stageId)->ledger);
}

static void
merge_busy(struct folding *f, const struct record *rec)
{
	struct attempt *attempt = attempt_of(f, rec, BUSY_stageId);

	busy_read(&f->saved, rec, &attempt->busy, &attempt->arena);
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
	if (!str_eq(rec_text(rec, BEGIN_app), buf_str(&f->begun)) && !f->saved.samples)
		write_all_states(f);
	f->begun.n = 0;
	buf_add(&f->begun, rec_text(rec, BEGIN_app));
	out_copy(f->in->out, rec);
}

static void
fold_record(struct folding *f, const struct record *rec)
{
	static void (*const takers[KIND_UNKNOWN + 1])(struct folding *, const struct record *) = {
		[KIND_SAMPLE] = fold_sample,  [KIND_TOTAL] = fold_total,
		[KIND_STATE] = merge_state,   [KIND_TALLY] = merge_tally,
		[KIND_LEDGER] = merge_ledger, [KIND_BUSY] = merge_busy,
	};
	enum kind kind = rec->kind;

	if (kind == KIND_TASK) {
		fold_task(f, rec);
	} else if (takers[kind]) {
		if (reader_check(f->in, rec))
			takers[kind](f, rec);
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
