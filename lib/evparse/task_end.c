/* task_end.c - SparkListenerTaskEnd, which is most of every log. Digits are copied, not converted.
 */
#include "evparse/events.h"

#define METRIC(name) (TASK_##name - FIRST_TASK_METRIC)

/* Reads an object whose keys are numbered as the metrics that they hold. */
static void
read_metric_group(struct json *j, struct json_keys *keys, struct task *t)
{
	struct json_walk w = json_object(keys);

	for (int key; (key = json_member(j, &w)) != JSON_END;) {
		if (key == JSON_OTHER)
			json_value(j);
		else
			t->metrics[key] = json_integer(j);
	}
}

static void
read_metrics(struct json *j, struct task *t)
{
	enum { SHUFFLE_READ = TASK_METRIC_COUNT, SHUFFLE_WRITE, INPUT, OUTPUT };
	JSON_KEYS(
		keys, [METRIC(executorDeserializeTime)] = "Executor Deserialize Time",
		[METRIC(executorDeserializeCPUTime)] = "Executor Deserialize CPU Time",
		[METRIC(executorRunTime)] = "Executor Run Time",
		[METRIC(executorCPUTime)] = "Executor CPU Time",
		[METRIC(peakExecutionMemory)] = "Peak Execution Memory",
		[METRIC(resultSize)] = "Result Size", [METRIC(jvmGCTime)] = "JVM GC Time",
		[METRIC(resultSerializationTime)] = "Result Serialization Time",
		[METRIC(memoryBytesSpilled)] = "Memory Bytes Spilled",
		[METRIC(diskBytesSpilled)] = "Disk Bytes Spilled",
		[SHUFFLE_READ] = "Shuffle Read Metrics", [SHUFFLE_WRITE] = "Shuffle Write Metrics",
		[INPUT] = "Input Metrics", [OUTPUT] = "Output Metrics");
	JSON_KEYS(shuffle_read, [METRIC(sr_remoteBlocksFetched)] = "Remote Blocks Fetched",
		  [METRIC(sr_localBlocksFetched)] = "Local Blocks Fetched",
		  [METRIC(sr_fetchWaitTime)] = "Fetch Wait Time",
		  [METRIC(sr_remoteBytesRead)] = "Remote Bytes Read",
		  [METRIC(sr_remoteBytesReadToDisk)] = "Remote Bytes Read To Disk",
		  [METRIC(sr_localBytesRead)] = "Local Bytes Read");
	JSON_KEYS(shuffle_write, [METRIC(sw_bytesWritten)] = "Shuffle Bytes Written",
		  [METRIC(sw_writeTime)] = "Shuffle Write Time",
		  [METRIC(sw_recordsWritten)] = "Shuffle Records Written");
	JSON_KEYS(input, [METRIC(input_bytesRead)] = "Bytes Read",
		  [METRIC(input_recordsRead)] = "Records Read");
	JSON_KEYS(output, [METRIC(output_bytesWritten)] = "Bytes Written",
		  [METRIC(output_recordsWritten)] = "Records Written");
	static struct json_keys *const groups[] = {&shuffle_read, &shuffle_write, &input, &output};
	struct json_walk w = json_object(&keys);

	for (int key; (key = json_member(j, &w)) != JSON_END;) {
		if (key == JSON_OTHER)
			json_value(j);
		else if (key < SHUFFLE_READ)
			t->metrics[key] = json_integer(j);
		else
			read_metric_group(j, groups[key - SHUFFLE_READ], t);
	}
}

static void
read_info(struct spark_log *log, struct task *t)
{
	enum {
		ID,
		INDEX,
		ATTEMPT,
		LAUNCH,
		FINISH,
		EXECUTOR,
		HOST,
		SPECULATIVE,
		FAILED,
		KILLED,
		ACCUMULABLES
	};
	JSON_KEYS(keys, "Task ID", "Index", "Attempt", "Launch Time", "Finish Time", "Executor ID",
		  "Host", "Speculative", "Failed", "Killed", "Accumulables");
	struct json *j = &log->json;
	struct json_walk w = json_object(&keys);

	for (int key; (key = json_member(j, &w)) != JSON_END;) {
		switch (key) {
		case ID:
			t->id = json_integer(j);
			break;
		case INDEX:
			t->index = json_integer(j);
			break;
		case ATTEMPT:
			t->task_attempt = json_integer(j);
			break;
		case LAUNCH:
			t->launch = json_integer(j);
			break;
		case FINISH:
			t->finish = json_integer(j);
			break;
		case EXECUTOR:
			t->executor = json_value(j);
			break;
		case HOST:
			t->host = json_value(j);
			break;
		case SPECULATIVE:
			t->speculative = json_value(j).type == JSON_TRUE;
			break;
		case FAILED:
			t->failed = json_value(j).type == JSON_TRUE;
			break;
		case KILLED:
			t->killed = json_value(j).type == JSON_TRUE;
			break;
		case ACCUMULABLES:
			t->accumulables.p = j->p;
			accumulables_read(&log->accumulables, j, &log->plans, false);
			t->accumulables.n = j->error ? 0 : (size_t)(j->p - t->accumulables.p);
			break;
		default:
			json_value(j);
		}
	}
}

static void
read_task(struct spark_log *log, struct task *t)
{
	enum { STAGE, ATTEMPT, REASON, INFO, METRICS };
	JSON_KEYS(keys, "Stage ID", "Stage Attempt ID", "Task End Reason", "Task Info",
		  "Task Metrics");
	JSON_KEYS(reason_keys, "Reason", "Class Name");
	struct json *j = &log->json;
	struct json_walk w = json_object(&keys);
	struct token reason[2] = {0};

	accumulables_clear(&log->accumulables);
	for (int key; (key = json_member(j, &w)) != JSON_END;) {
		switch (key) {
		case STAGE:
			t->stage = json_integer(j);
			break;
		case ATTEMPT:
			t->attempt = json_integer(j);
			break;
		case REASON:
			json_members(j, &reason_keys, reason);
			break;
		case INFO:
			read_info(log, t);
			break;
		case METRICS:
			read_metrics(j, t);
			break;
		default:
			json_value(j);
		}
	}
	t->reason = reason[0];
	t->exception = reason[1];
	if (!t->stage.n || !t->id.n)
		json_fail(j, "this task has no \"Stage ID\" or no \"Task ID\"");
}

static const char *
read_gap(void *context, const char *p)
{
	struct spark_log *log = context;

	log->json.p = p;
	accumulables_read(&log->accumulables, &log->json, &log->plans, false);
	return log->json.error ? NULL : log->json.p;
}

static void
cut_stencil(struct task_reader *r, const struct task *read, struct str line)
{
	struct task *t = &r->task;
	struct str *targets[TASK_METRIC_COUNT + 11] = {[TASK_METRIC_COUNT] = &t->stage,
						       &t->attempt,
						       &t->id,
						       &t->index,
						       &t->task_attempt,
						       &t->launch,
						       &t->finish,
						       &t->executor.text,
						       &t->host.text,
						       &t->reason.text,
						       &t->exception.text};

	*t = *read;
	for (size_t i = 0; i < TASK_METRIC_COUNT; i++)
		targets[i] = &t->metrics[i];
	stencil_cut(&r->stencil, line, t->accumulables, targets, COUNT(targets));
}

/* By the last task's stencil if the line fits it, and otherwise in full into `room`. NULL if
 * damaged. */
static const struct task *
read_any_task(struct spark_log *log, struct task *room)
{
	/* Holes never close, so a stencil is replaced now and then. */
	enum { MOST_FITTED = 1024, LONGEST_PAUSE = 64 };
	struct task_reader *r = &log->tasks;
	struct json *j = &log->json;

	accumulables_clear(&log->accumulables);
	if (scan.predicts && r->fitted < MOST_FITTED &&
	    stencil_fits(&r->stencil, j->line, read_gap, log)) {
		r->fitted++;
		return &r->task;
	}
	json_start(j, j->line);
	*room = (struct task){0};
	read_task(log, room);
	if (!json_finish(j))
		return NULL;
	if (scan.predicts && r->waited++ >= r->pause) {
		r->pause = r->fitted > 4 ? 0 : MIN(2 * r->pause + 1, LONGEST_PAUSE);
		r->fitted = r->waited = 0;
		cut_stencil(r, room, j->line);
	}
	return room;
}

static int64_t
number(struct str digits)
{
	int64_t value = 0;

	if (digits.n && !(digits.n == 1 && digits.p[0] == '0'))
		field_int(digits, &value);
	return value;
}

static struct str
spell(struct json *j, char *room, int128 value)
{
	if (!fits_int64(value))
		json_fail(j, "this task's duration or shuffle bytes overflow 64 bits");
	return str_span(room, put_int(room, value));
}

/* The metrics that Spark does not write as such. */
struct derived {
	char room[3][FIXED_TEXT_MAX];
	struct str duration, total_bytes, peak_memory;
};

static void
derive_metrics(struct spark_log *log, const struct task *t, struct derived *d)
{
	struct str local = t->metrics[METRIC(sr_localBytesRead)],
		   remote = t->metrics[METRIC(sr_remoteBytesRead)];
	int64_t finish = number(t->finish);

	d->duration = d->total_bytes = S("");
	d->peak_memory = t->metrics[METRIC(peakExecutionMemory)];
	if (t->launch.n && finish) /* 0 is a task that has not finished */
		d->duration = spell(&log->json, d->room[0], (int128)finish - number(t->launch));
	if (local.n || remote.n)
		d->total_bytes =
			spell(&log->json, d->room[1], (int128)number(local) + number(remote));
	if (!d->peak_memory.n && log->accumulables.peak_memory != NONE)
		d->peak_memory = spell(&log->json, d->room[2], log->accumulables.peak_memory);
}

/* As the UI classes them. */
static enum outcome
outcome_of(const struct task *t)
{
	if (t->reason.type <= JSON_NULL)
		return t->killed ? OUTCOME_KILLED : t->failed ? OUTCOME_FAILED : OUTCOME_OK;
	if (str_eq(t->reason.text, S("Success")) || token_is(t->reason, "Success"))
		return OUTCOME_OK;
	return token_is(t->reason, "TaskKilled") || token_is(t->reason, "TaskCommitDenied")
		       ? OUTCOME_KILLED
		       : OUTCOME_FAILED;
}

/* An integer's text has at most 20 bytes, and 32 may be read at its start. */
enum { MOST_INTEGER_BYTES = 21 };

HOT char *
put_digits(char *to, struct str digits)
{
	*to++ = '\t';
	if (LIKELY(digits.n))
		memcpy(to, digits.p, 32);
	return to + digits.n;
}

HOT char *
put_metrics(char *to, const struct task *t, const struct derived *d)
{
#pragma GCC unroll 32
	for (size_t i = 0; i < TASK_METRIC_COUNT; i++)
		to = put_digits(to, i == METRIC(duration)              ? d->duration
				    : i == METRIC(sr_totalBytesRead)   ? d->total_bytes
				    : i == METRIC(peakExecutionMemory) ? d->peak_memory
								       : t->metrics[i]);
	return to;
}

/* "update", and the fields that a task shares with its updates. */
static void
start_head(struct buf *head, struct str app, const struct task *t, enum outcome outcome)
{
	static const char zero[32] = "0";

	head->n = 0;
	buf_add(head, S("update\t"));

	char *p = copy_wide(buf_room(head, app.n + (size_t)4 * MOST_INTEGER_BYTES), app.p, app.n);
	p = put_digits(put_digits(p, t->stage), t->attempt.n ? t->attempt : (struct str){zero, 1});
	p = put_digits(p, t->id);
	*p++ = '\t';
	buf_upto(head, p);
	token_put(head, t->executor);
	buf_add(head, outcome == OUTCOME_OK       ? S("\tok\t")
		      : outcome == OUTCOME_FAILED ? S("\tfailed\t")
						  : S("\tkilled\t"));
}

static void
write_task(struct spark_log *log, const struct task *t, const struct derived *d,
	   enum outcome outcome)
{
	struct buf *head = &log->scratch;
	struct out *o = &log->out;

	log_must_begin(log);
	start_head(head, log->identity.app, t, outcome);
	out_expect(o, KIND_TASK);
	buf_add(&o->text, S("task"));
	buf_add(&o->text, str_from(buf_str(head), strlen("update")));
	token_put(&o->text, t->host);

	char *p =
		put_digits(put_digits(buf_room(&o->text, (size_t)4 * MOST_INTEGER_BYTES), t->index),
			   t->task_attempt);
	*p++ = '\t';
	*p++ = t->speculative ? '1' : '0';
	buf_upto(&o->text, put_digits(p, t->launch));
	out_token(o, outcome == OUTCOME_OK ? (struct token){0} : t->reason);
	out_token(o, t->exception);
	p = put_metrics(buf_room(&o->text, (size_t)(TASK_METRIC_COUNT + 1) * MOST_INTEGER_BYTES), t,
			d);
	*p++ = '\t';
	buf_upto(&o->text, p);
	out_end(o);

	accumulables_write(&log->accumulables, o, KIND_UPDATE, buf_str(head));
	EACH (x, log->expressions.all) {
		if (!x->value.n)
			continue;
		out_expect(o, KIND_UPDATE);
		buf_add(&o->text, buf_str(head));
		out_text(o, x->name);
		out_blank(o, 1);
		out_text(o, buf_str(&x->value));
		out_end(o);
	}
}

void
read_task_end(struct spark_log *log)
{
	struct task room;
	struct derived d;
	const struct task *t = read_any_task(log, &room);

	if (!t)
		return;
	derive_metrics(log, t, &d);
	if (log->json.error)
		return;

	enum outcome outcome = outcome_of(t);
	/* This repeats the TaskEnd of a success whose executor was lost. */
	if (outcome != OUTCOME_OK && token_is(t->reason, "Resubmitted"))
		return;
	if (log->expressions.all.n &&
	    !expressions_run(&log->expressions, log->json.line, log->file->name.p, log->line))
		return;
	if (log->piece.first_task == NONE)
		log->piece.first_task = number(t->id);
	write_task(log, t, &d, outcome);
}
