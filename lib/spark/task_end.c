/* task_end.c - SparkListenerTaskEnd, which is most of every log. Digits are copied, not converted.
 */
#include "spark/events.h"

#define METRIC(name) (TASK_##name - FIRST_TASK_METRIC)

struct task {
	struct str stage, attempt, id, index, task_attempt, launch, finish;
	struct token executor, host, reason, exception;
	bool speculative, failed, killed;
	struct str metrics[TASK_METRIC_COUNT];
};

/* Reads an object whose keys are numbered as the metrics that they hold. */
HOT void
read_metric_group(struct json *j, struct json_keys *keys, struct task *t)
{
	struct json_walk w = json_object(keys);

	for (int key; (key = json_member(j, &w)) != JSON_END;) {
		if (key == JSON_OTHER)
			json_skip(j, &w);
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
			json_skip(j, &w);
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
			t->speculative = json_is_true(j);
			break;
		case FAILED:
			t->failed = json_is_true(j);
			break;
		case KILLED:
			t->killed = json_is_true(j);
			break;
		case ACCUMULABLES:
			accumulables_read(&log->accumulables, j, &log->plans, false);
			break;
		default:
			json_skip(j, &w);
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
			json_skip(j, &w);
		}
	}
	t->reason = reason[0];
	t->exception = reason[1];
	if (!t->stage.n || !t->id.n)
		json_fail(j, "this task has no \"Stage ID\" or no \"Task ID\"");
}

static int64_t
number(struct str digits)
{
	int64_t value = 0;

	if (digits.n)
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

/* Fills in the metrics that Spark does not write as such. Each takes FIXED_TEXT_MAX of `room`. */
static void
derive_metrics(struct spark_log *log, struct task *t, char (*room)[FIXED_TEXT_MAX])
{
	struct str *m = t->metrics, local = m[METRIC(sr_localBytesRead)],
		   remote = m[METRIC(sr_remoteBytesRead)];
	int64_t finish = number(t->finish);

	if (t->launch.n && finish) /* 0 is a task that has not finished */
		m[METRIC(duration)] =
			spell(&log->json, room[0], (int128)finish - number(t->launch));
	if (local.n || remote.n)
		m[METRIC(sr_totalBytesRead)] =
			spell(&log->json, room[1], (int128)number(local) + number(remote));
	if (!m[METRIC(peakExecutionMemory)].n && log->accumulables.peak_memory != NONE)
		m[METRIC(peakExecutionMemory)] =
			spell(&log->json, room[2], log->accumulables.peak_memory);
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
static void
add_integers(struct buf *to, const struct str *digits, size_t count)
{
	char *p = buf_room(to, count * 21);

	for (size_t i = 0; i < count; i++) {
		*p++ = '\t';
		if (digits[i].n)
			p = copy_wide(p, digits[i].p, digits[i].n);
	}
	buf_upto(to, p);
}

static void
write_task(struct spark_log *log, const struct task *t, enum outcome outcome)
{
	static const char bits[2][32] = {"0", "1"};
	struct buf *head = &log->scratch;
	struct out *o = &log->out;

	log_must_begin(log);
	head->n = 0;
	buf_add(head, S("update\t"));
	buf_add(head, log->identity.app);
	add_integers(head,
		     (struct str[]){t->stage, t->attempt.n ? t->attempt : (struct str){bits[0], 1},
				    t->id},
		     3);
	buf_char(head, '\t');
	token_put(head, t->executor);
	buf_char(head, '\t');
	buf_add(head, outcome == OUTCOME_OK ? S("ok") : str_of(outcome_names[outcome]));

	out_begin(o, KIND_TASK, str_from(buf_str(head), strlen("update\t")));
	out_token(o, t->host);
	add_integers(
		&o->text,
		(struct str[]){t->index, t->task_attempt, {bits[t->speculative], 1}, t->launch}, 4);
	out_token(o, outcome == OUTCOME_OK ? (struct token){0} : t->reason);
	out_token(o, t->exception);
	add_integers(&o->text, t->metrics, TASK_METRIC_COUNT);
	out_blank(o, 1);
	out_end(o);

	buf_char(head, '\t');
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
	char room[3][FIXED_TEXT_MAX];
	struct task t = {0};

	read_task(log, &t);
	derive_metrics(log, &t, room);
	if (!json_finish(&log->json))
		return;

	enum outcome outcome = outcome_of(&t);
	/* This repeats the TaskEnd of a success whose executor was lost. */
	if (outcome != OUTCOME_OK && token_is(t.reason, "Resubmitted"))
		return;
	if (log->expressions.all.n &&
	    !expressions_run(&log->expressions, log->json.line, log->file->name.p, log->line))
		return;
	if (log->piece.first_task == NONE)
		log->piece.first_task = number(t.id);
	write_task(log, &t, outcome);
}
