/* task_end.c - SparkListenerTaskEnd, which is most of every log, as a task and its updates. */
#include "base/diag.h"
#include "evparse/readers.h"
#include "evparse/task_reader.h"
#include <inttypes.h>

/* A task record being made. Digits are borrowed from the line, not converted. */
struct draft {
	struct spark_log *log;
	const struct token *slots;
	struct str fields[TASK_FIELDS];
};

/* The buffer for a field that is not spelled in the record as it is in the line, emptied. */
static struct buf *
room_for(struct draft *d, unsigned field)
{
	d->log->spelled[field].n = 0;
	return &d->log->spelled[field];
}

static void
set_text(struct draft *d, unsigned field)
{
	struct buf *text = room_for(d, field);

	token_put(text, d->slots[field]);
	d->fields[field] = buf_str(text);
}

static void
set_word(struct draft *d, unsigned field, const char *word)
{
	struct buf *text = room_for(d, field);

	buf_add(text, str_of(word));
	d->fields[field] = buf_str(text);
}

static void
set_number(struct draft *d, unsigned field, int128 value)
{
	char *digits = buf_room(room_for(d, field), FIXED_TEXT_MAX);

	if (!fits_int64(value))
		json_fail(&d->log->json, "this task's times or bytes overflow 64 bits");
	d->fields[field] = str_span(digits, put_int(digits, value));
}

static bool
has(const struct draft *d, unsigned slot)
{
	return d->slots[slot].type > JSON_NULL;
}

/* 0 if it is absent. */
static int128
number(const struct draft *d, unsigned slot)
{
	int64_t value = 0;

	if (has(d, slot))
		field_int(d->slots[slot].text, &value);
	return value;
}

/* The metrics that Spark does not write as such. */
static void
derive_metrics(struct draft *d)
{
	int128 finish = number(d, SLOT_FINISH_TIME);

	if (has(d, TASK_launchTime) && finish) /* 0 is a task that has not finished */
		set_number(d, TASK_duration, finish - number(d, TASK_launchTime));
	if (has(d, TASK_sr_localBytesRead) || has(d, TASK_sr_remoteBytesRead))
		set_number(d, TASK_sr_totalBytesRead,
			   number(d, TASK_sr_localBytesRead) + number(d, TASK_sr_remoteBytesRead));
	if (!has(d, TASK_peakExecutionMemory) && d->log->accumulables.peak_memory != NONE)
		set_number(d, TASK_peakExecutionMemory, d->log->accumulables.peak_memory);
}

/* As the UI classes them. */
static enum outcome
outcome_of(const struct token *slots)
{
	struct token reason = slots[TASK_reason];

	if (reason.type <= JSON_NULL)
		return slots[SLOT_KILLED].type == JSON_TRUE   ? OUTCOME_KILLED
		       : slots[SLOT_FAILED].type == JSON_TRUE ? OUTCOME_FAILED
							      : OUTCOME_OK;
	if (str_is(reason.text, "Success") || token_is(reason, "Success"))
		return OUTCOME_OK;
	return token_is(reason, "TaskKilled") || token_is(reason, "TaskCommitDenied")
		       ? OUTCOME_KILLED
		       : OUTCOME_FAILED;
}

static void
fill_in(struct draft *d, enum outcome outcome)
{
	for (unsigned i = TASK_stageId; i < TASK_FIELDS; i++)
		d->fields[i] = d->slots[i].text;
	set_text(d, TASK_executor);
	set_text(d, TASK_host);
	set_text(d, TASK_exception);
	if (outcome == OUTCOME_OK)
		d->fields[TASK_reason] = S("");
	else
		set_text(d, TASK_reason);
	set_word(d, TASK_outcome, outcome_names[outcome]);
	set_word(d, TASK_speculative, d->slots[SLOT_SPECULATIVE].type == JSON_TRUE ? "1" : "0");
	if (!has(d, TASK_attempt))
		set_word(d, TASK_attempt, "0");
	derive_metrics(d);
}

/* Its rows could not be told from the accumulable's. */
static void
refuse_namesake(const struct spark_log *log, const struct expression *x)
{
	struct buf field = {0};

	buf_printf(&field, "\t%.*s\t\t", FMT(x->name));
	if (str_has(buf_str(&log->accumulables.tails.bytes), buf_cstr(&field)))
		die(EXIT_USAGE,
		    "%s:%" PRIu64
		    ": --define: this log has an accumulable named '%.*s'; choose another name",
		    log->file->name.p, log->line, FMT(x->name));
	buf_free(&field);
}

static void
write_updates(struct spark_log *log, const struct str *fields)
{
	struct out *head = log_head(log, KIND_UPDATE), *o = &log->out;

	out_fields(head, fields + UPDATE_stageId, UPDATE_accumulatorId - UPDATE_stageId);
	out_blank(head, 1);
	tails_write(&log->accumulables.tails, o, KIND_UPDATE, buf_str(&head->text));
	EACH (x, log->expressions.all) {
		if (x->name.n)
			refuse_namesake(log, x);
		if (!x->value.n)
			continue;
		out_expect(o, KIND_UPDATE);
		buf_add(&o->text, buf_str(&head->text));
		out_text(o, x->name);
		out_blank(o, 1);
		out_text(o, buf_str(&x->value));
		out_end(o);
	}
}

void
read_task_end(struct spark_log *log)
{
	const struct task *t = task_read(log);
	struct draft d;

	if (!t)
		return;

	enum outcome outcome = outcome_of(t->slots);
	d.log = log;
	d.slots = t->slots;
	fill_in(&d, outcome);
	if (log->json.error)
		return;
	/* This repeats the TaskEnd of a success whose executor was lost. */
	if (str_is(d.fields[TASK_reason], "Resubmitted"))
		return;
	if (log_task_is_repeated(log, (int64_t)number(&d, TASK_taskId), outcome))
		return;
	if (log->expressions.all.n &&
	    !expressions_run(&log->expressions, log->json.line, log->file->name.p, log->line))
		return;
	if (log->piece.first_task == NONE)
		log->piece.first_task = (int64_t)number(&d, TASK_taskId);

	struct out *o = log_record(log, KIND_TASK);
	out_fields(o, d.fields + TASK_stageId, TASK_FIELDS - TASK_stageId);
	out_end(o);
	write_updates(log, d.fields);
}
