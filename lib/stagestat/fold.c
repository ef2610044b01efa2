#include "stagestat/fold.h"
#include "base/predict.h"
#include "catalog/catalog.h"
#include "stagestat/attempts.h"

struct folder {
	struct reader *in;
	struct fold_options options;

	struct attempts attempts;
	struct out ends; /* held back until the states that they vouch for are written */
	struct buf scratch, why;
	const struct str *no_text;

	/* The task whose samples are coming. */
	struct buf task;  /* how they start: up to their outcome */
	struct buf place; /* its fields from app to attempt, and a tab */
	struct attempt *attempt;
	struct scope *scope; /* NULL if --tasks leaves it out */
	struct origin origin;
	enum outcome outcome;

	struct tally *tally; /* the last task's */
	struct state_reader saved;
};

static struct attempt *
attempt_of(struct folder *f, const struct record *rec, unsigned stage_field)
{
	struct live_app *app = attempts_app(&f->attempts, rec_text(rec, FIELD_app));

	return attempts_get(&f->attempts, app, rec_int(rec, stage_field),
			    rec_int(rec, stage_field + 1));
}

static void
remember(struct buf *to, struct str fields)
{
	to->n = 0;
	buf_add(to, fields);
	buf_char(to, '\t');
}

/* Interning is a hash lookup, and most texts are the one that came before. */
static const struct str *
same_or_intern(struct folder *f, const struct str *last, struct str text)
{
	return !text.n                       ? f->no_text
	       : last && str_eq(*last, text) ? last
					     : state_intern(&f->saved, text);
}

/* Reads the fields that tasks and samples share. False if they are bad. */
static bool
enter_task(struct folder *f, const struct record *rec)
{
	struct str executor = rec_text(rec, TASK_executor), word = rec_text(rec, TASK_outcome);
	int outcome = str_is(word, "ok") ? OUTCOME_OK : str_index(word, outcome_names);
	int64_t number;

	f->task.n = 0;
	if (!f->place.n || !same_wide(rec_text(rec, TASK_app).p, buf_str(&f->place))) {
		if (!field_int(rec_text(rec, TASK_stageId), &number) ||
		    !field_int(rec_text(rec, TASK_attempt), &number))
			return reader_check(f->in, rec);
		f->attempt = attempt_of(f, rec, TASK_stageId);
		f->tally = NULL;
		f->scope = NULL;
		remember(&f->place, rec_span(rec, TASK_app, TASK_attempt));
	}
	if (outcome < 0 || !field_int(rec_text(rec, TASK_taskId), &f->origin.task)) {
		reader_fault(f->in,
			     "this record needs a task id, and an outcome of ok, failed or killed");
		return false;
	}
	if (!covers_agree(&f->saved, f->options.covers))
		return false;
	f->outcome = (enum outcome)outcome;
	f->origin.executor =
		same_or_intern(f, f->origin.executor, executor.n ? executor : S("unknown"));

	const struct str *scope = f->options.per_executor ? f->origin.executor : f->no_text;
	if (f->options.covers != COVERS_ALL &&
	    (f->options.covers == COVERS_SUCCEEDED) != (outcome == OUTCOME_OK))
		f->scope = NULL;
	else if (!f->scope || f->scope->executor != scope)
		f->scope = attempt_scope(f->attempt, scope);
	buf_add(&f->task, S("sample\t"));
	buf_add(&f->task, rec_span(rec, TASK_app, TASK_outcome));
	buf_char(&f->task, '\t');
	return true;
}

static bool
refuse(struct folder *f)
{
	reader_fatal(f->in, "%s", buf_cstr(&f->why));
	return false;
}

/* `declared` is "name=unit,scale,family,aggregation;..." for those that a catalog changed. */
static bool
describe_task_metrics(struct folder *f, struct live_app *app, struct str declared)
{
	static const char *const derived[] = {"failedDuration", "killedDuration",
					      "speculativeDuration"};

	for (size_t i = 0; i < TASK_STATES; i++) {
		const char *name = i < TASK_METRIC_COUNT
					   ? kinds[KIND_TASK].columns[FIRST_TASK_METRIC + i].name
					   : derived[i - TASK_METRIC_COUNT];
		struct metric m = catalog_task_metric(catalog_builtin(), str_of(name))->metric;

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
	app->declared = state_intern(&f->saved, declared);
	return true;
}

HOT void
add_task_sample(struct folder *f, size_t metric, int64_t value)
{
	pool_add(&scope_task_state(&f->attempts, f->scope, metric)->pool, &f->attempt->arena, value,
		 f->origin);
}

static struct tally *
tally_task(struct folder *f, const struct record *rec)
{
	const struct tally *last = f->tally;
	struct tally like = {
		.executor = f->origin.executor,
		.host = same_or_intern(f, last ? last->host : NULL, rec_text(rec, TASK_host)),
		.reason = same_or_intern(f, NULL, rec_text(rec, TASK_reason)),
		.exception = same_or_intern(f, NULL, rec_text(rec, TASK_exception)),
		.outcome = f->outcome,
		.speculative = str_is(rec_text(rec, TASK_speculative), "1"),
	};

	f->tally = attempt_tally(f->attempt, &like);
	f->tally->count++;
	return f->tally;
}

/* A bit for each task metric that is 0. */
static uint32_t
zero_metrics(const struct record *rec)
{
	uint32_t zeros = 0;

#pragma GCC unroll 32
	for (unsigned i = 0; i < TASK_METRIC_COUNT; i++)
		zeros |= (uint32_t)!memcmp(rec->line.p + rec->ends[FIRST_TASK_METRIC + i - 1] + 1,
					   "0\t", 2)
			 << i;
	return zeros;
}

static void
fold_task(struct folder *f, const struct record *rec)
{
	struct str declared = rec_text(rec, TASK_declared);
	int64_t values[TASK_METRIC_COUNT];

	values[0] = 0;

	if (!enter_task(f, rec) || !f->scope)
		return;

	struct live_app *app = f->attempt->app;
	if ((!app->declared || !str_eq(*app->declared, declared)) &&
	    !describe_task_metrics(f, app, declared))
		return;
	uint32_t zeros = zero_metrics(rec), others = ~zeros & ((1U << TASK_METRIC_COUNT) - 1);
	for (uint32_t left = others; left; left &= left - 1) {
		unsigned i = (unsigned)__builtin_ctz(left);
		struct str field = rec_text(rec, FIRST_TASK_METRIC + i);

		if (field_int(field, &values[i]))
			continue;
		if (field.n && !reader_check(f->in, rec))
			return;
		others &= ~(1U << i);
	}

	struct tally *tally = tally_task(f, rec);
	scope_add_zeros(&f->attempts, f->scope, zeros, f->origin);
	for (uint32_t left = others; left; left &= left - 1)
		add_task_sample(f, (size_t)__builtin_ctz(left), values[__builtin_ctz(left)]);
	if (!((zeros | others) & 1)) /* the duration */
		return;
	tally->duration_ms += values[0];
	if (tally->outcome != OUTCOME_OK)
		add_task_sample(
			f, tally->outcome == OUTCOME_FAILED ? FAILED_DURATION : KILLED_DURATION,
			values[0]);
	if (tally->speculative)
		add_task_sample(f, SPECULATIVE_DURATION, values[0]);
}

/* The state that a sample or a total belongs to, with the record counted; NULL if it is refused. */
static struct live_state *
state_for(struct folder *f, struct scope *scope, const struct record *rec)
{
	int64_t id = rec_int(rec, SAMPLE_accumulatorId);

	remember(&f->scratch,
		 str_of(source_names[id == NONE ? SOURCE_DEFINE : SOURCE_ACCUMULABLE]));
	buf_add(&f->scratch, rec_span(rec, SAMPLE_metricName, SAMPLE_metricType));
	buf_char(&f->scratch, '\t');
	buf_add(&f->scratch, rec_span(rec, SAMPLE_unit, SAMPLE_aggregation));

	const struct known_metric *metric = registry_of_text(
		&f->attempts.arena, &scope->attempt->app->metrics, buf_str(&f->scratch), &f->why);
	if (!metric) {
		refuse(f);
		return NULL;
	}

	struct live_state *state = scope_state(&f->attempts, scope, metric, id);
	state->records++;
	return state;
}

static void
fold_sample(struct folder *f, const struct record *rec)
{
	int64_t value;

	if (!reader_check(f->in, rec) || !enter_task(f, rec) || !f->scope)
		return;

	struct live_state *state = state_for(f, f->scope, rec);
	if (state && field_int(rec_text(rec, SAMPLE_value), &value))
		pool_add(&state->pool, &f->attempt->arena, value, f->origin);
}

/*
 * Takes samples for as long as they are of the current task, of an accumulator that has its
 * state, and plain digits. Every byte is still compared, but nothing is split or hashed twice.
 */
PREDICTS static void
fold_predicted(struct folder *f)
{
	const struct str task = buf_str(&f->task);
	const struct origin origin = f->origin;
	const char *line = f->in->next, *end = f->in->end;
	struct live_state **link = &f->scope->first_guess;
	uint64_t count = 0;

	for (; line < end && predicted(line, task); count++) {
		const char *p = line + task.n;
		struct live_state *state = *link;

		if (UNLIKELY(!state || !predicted(p, state->fields))) {
			state = map_get_id(&f->scope->by_id, digits_value(p, digits_at(p)));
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
		pool_add(&state->pool, &f->attempt->arena, digits_value(p, digits), origin);
	}
	reader_skip(f->in, line, count);
}

/* A completion value covers all of a stage's tasks, so it is of no use for some of them. */
static void
fold_total(struct folder *f, const struct record *rec)
{
	int64_t value;

	if (f->options.covers != COVERS_ALL || !covers_agree(&f->saved, COVERS_ALL))
		return;

	struct live_state *state =
		state_for(f, attempt_scope(attempt_of(f, rec, TOTAL_stageId), f->no_text), rec);
	if (state && field_int(rec_text(rec, TOTAL_value), &value))
		state_complete(&state->saved, value);
}

static void
merge_state(struct folder *f, const struct record *rec)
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
	pool_merge(&state->pool, &attempt->arena, &from.stats);
	state->records += from.records;
	if (from.has_completion)
		state_complete(&state->saved, from.completion);
}

static void
merge_tally(struct folder *f, const struct record *rec)
{
	struct tally from;

	if (!tally_read(&f->saved, rec, &from))
		return;

	struct tally *tally = attempt_tally(attempt_of(f, rec, TALLY_stageId), &from);
	tally->count += from.count;
	tally->duration_ms += from.duration_ms;
}

static void
pass_stage(struct folder *f, const struct record *rec)
{
	out_copy(f->in->out, rec);
	/* Saved states are merged to the end: that is what they were given to us for. */
	if (f->saved.samples || str_is(rec_text(rec, STAGE_status), "submitted"))
		return;
	attempts_finish(&f->attempts, attempt_of(f, rec, STAGE_stageId), f->in->out,
			f->saved.covers);
	f->place.n = 0;
}

static void
fold_record(struct folder *f, const struct record *rec)
{
	enum kind kind = rec->kind;

	if (kind == KIND_TASK || kind == KIND_SAMPLE) {
		f->task.n = 0;
		(kind == KIND_TASK ? fold_task : fold_sample)(f, rec);
		if (scan.predicts && f->task.n && f->scope && !f->in->fatal)
			fold_predicted(f);
	} else if (kind == KIND_UPDATE || kind == KIND_COMPLETION || kind == KIND_ROW ||
		   kind == KIND_REPORT) {
		reader_misplaced(f->in, rec, BY_ACCUMNORM);
	} else if (kind == KIND_TOTAL || kind == KIND_STATE || kind == KIND_TALLY) {
		if (reader_check(f->in, rec))
			(kind == KIND_TOTAL   ? fold_total
			 : kind == KIND_STATE ? merge_state
					      : merge_tally)(f, rec);
	} else if (kind == KIND_STAGE) {
		pass_stage(f, rec);
	} else {
		out_copy(kind == KIND_END ? &f->ends : f->in->out, rec);
	}
}

void
fold(struct reader *in, struct fold_options options)
{
	struct folder *f = must_have(calloc(1, sizeof(*f)));
	struct record rec;

	f->in = f->saved.in = in;
	f->options = options;
	f->ends.in_memory = true;
	f->saved.arena = &f->attempts.arena;
	f->no_text = state_intern(&f->saved, S(""));
	if (options.covers_given)
		covers_agree(&f->saved, options.covers);

	while (reader_next(in, &rec))
		fold_record(f, &rec);
	attempts_close(&f->attempts, in->fatal ? NULL : in->out, f->saved.covers);
	if (!in->fatal)
		buf_add(&in->out->text, buf_str(&f->ends.text));

	out_free(&f->ends);
	buf_free(&f->scratch);
	buf_free(&f->why);
	buf_free(&f->task);
	buf_free(&f->place);
	free(f);
}
