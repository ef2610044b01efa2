/* task_end.c - SparkListenerTaskEnd, which is most of every log, as a task and its updates. */
#include "base/diag.h"
#include "evparse/draft.h"
#include "evparse/failures.h"
#include "evparse/readers.h"
#include "evparse/task_reader.h"
#include <inttypes.h>

/* Its rows could not be told from the accumulable's. */
static void
refuse_taken_name(struct spark_log *log, const struct expression *x)
{
	struct buf field = {0};

	buf_printf(&field, "\t%.*s\t\t", FMT(x->name));
	if (str_has(buf_str(&log->accumulables.tails.bytes), buf_cstr(&field)))
		die(EXIT_USAGE,
		    "%s:%" PRIu64
		    ": --define: this log has an accumulable named '%.*s'; choose another name",
		    log->file->name.p, log_line(log, log->line), FMT(x->name));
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
			refuse_taken_name(log, x);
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

static bool
is_kept(struct spark_log *log, bool define)
{
	bool keep = expressions_run(&log->expressions, log->json.line, define);

	EACH (why, log->expressions.complaints)
		fault("%s:%" PRIu64 ": %s", log->file->name.p, log_line(log, log->line), why->p);
	return keep;
}

void
read_task_end(struct spark_log *log)
{
	const struct task *t = task_read_end(log);
	struct draft d;

	if (!t || !draft_task(&d, log, t))
		return;

	/* This repeats the TaskEnd of a success whose executor was lost: lost work, but no sample.
	 */
	bool resubmitted = str_is(d.fields[TASK_reason], "Resubmitted");
	if (!resubmitted && log_task_is_repeated(log, d.id, d.outcome))
		return;
	if (!resubmitted)
		starts_note_end(&log->starts, d.id, !log->piece.has_start);
	if (log->expressions.all.n && !is_kept(log, !resubmitted))
		return;
	if (resubmitted)
		draft_set(&d, TASK_outcome, "resubmitted");
	if (d.outcome != OUTCOME_OK)
		write_failure(&d);
	if (resubmitted)
		return;
	if (log->piece.first_task == NONE)
		log->piece.first_task = d.id;

	struct out *o = log_record(log, KIND_TASK);
	out_fields(o, d.fields + TASK_stageId, TASK_FIELDS - TASK_stageId);
	out_end(o);
	write_updates(log, d.fields);
}

void
read_stage_peaks(struct spark_log *log)
{
	const struct task *t = task_read_stage_peaks(log);
	struct draft d;

	if (!t || !draft_task(&d, log, t))
		return;

	struct out *o = log_record(log, KIND_PEAK);
	out_fields(o, d.fields + TASK_stageId, 2);
	out_text(o, d.fields[TASK_executor]);
	out_fields(o, d.fields + TASK_peakJVMHeapMemory, PEAK_FIELDS - PEAK_peakJVMHeapMemory);
	out_end(o);
}
