/* scheduling.c - the events of stages and jobs. */
#include "evparse/readers.h"

enum {
	STAGE_KEY_ID,
	STAGE_KEY_ATTEMPT,
	STAGE_KEY_NAME,
	STAGE_KEY_TASKS,
	STAGE_KEY_START,
	STAGE_KEY_END,
	STAGE_KEY_REASON,
	STAGE_KEY_PROFILE,
	STAGE_KEY_ACCUMULABLES,
	STAGE_KEY_RDDS,
	STAGE_KEY_PARENTS
};

static void
read_stage_ids(struct json *j, struct buf *list)
{
	list->n = 0;
	for (size_t i = 0; json_element(j, i); i++) {
		int64_t id = required_id(j, json_value(j), "a stage id is null");

		buf_add(list, i ? S(",") : S(""));
		buf_upto(list, put_int(buf_room(list, FIXED_TEXT_MAX), id));
	}
}

static void
read_stage_info(struct spark_log *log, struct token *t, bool completed)
{
	JSON_KEYS(event_keys, "Stage Info");
	JSON_KEYS(keys, "Stage ID", "Stage Attempt ID", "Stage Name", "Number of Tasks",
		  "Submission Time", "Completion Time", "Failure Reason", "Resource Profile Id",
		  "Accumulables", "RDD Info", "Parent IDs");
	struct json *j = &log->json;
	struct json_walk event = json_object(&event_keys);

	accumulables_clear(&log->accumulables);
	log->rdds.all.n = log->rdds.parents.n = log->scratch.n = 0;
	for (int key; (key = json_member(j, &event)) != JSON_END;) {
		if (key == JSON_OTHER) {
			json_value(j);
			continue;
		}
		for (struct json_walk w = json_object(&keys);
		     (key = json_member(j, &w)) != JSON_END;) {
			if (key == STAGE_KEY_ACCUMULABLES && completed)
				accumulables_read(&log->accumulables, j, &log->plans, true);
			else if (key == STAGE_KEY_RDDS && !completed)
				rdds_read(&log->rdds, j);
			else if (key == STAGE_KEY_PARENTS && !completed)
				read_stage_ids(j, &log->scratch);
			else if (key == JSON_OTHER || key >= STAGE_KEY_ACCUMULABLES)
				json_value(j);
			else
				t[key] = json_value(j);
		}
	}
}

static void
read_stage(struct spark_log *log, bool completed)
{
	struct json *j = &log->json;
	struct token t[STAGE_KEY_ACCUMULABLES] = {0};

	read_stage_info(log, t, completed);

	int64_t id = required_id(j, t[STAGE_KEY_ID], "this stage has no \"Stage ID\"");
	int64_t attempt = token_int(j, t[STAGE_KEY_ATTEMPT]),
		tasks = token_int(j, t[STAGE_KEY_TASKS]);
	int64_t start = token_int(j, t[STAGE_KEY_START]), end = token_int(j, t[STAGE_KEY_END]);
	int64_t profile = token_int(j, t[STAGE_KEY_PROFILE]);

	if (!json_finish(j))
		return;
	attempt = attempt == NONE ? 0 : attempt;

	struct out *head = log_head(log, KIND_COMPLETION);
	out_int(head, id);
	out_int(head, attempt);
	out_blank(head, COMPLETION_accumulatorId - COMPLETION_attempt);
	/* Before the stage's own record, at which stagestat may let go of its states. */
	tails_write(&log->accumulables.tails, &log->out, KIND_COMPLETION, buf_str(&head->text));

	struct out *o = log_record(log, KIND_STAGE);
	out_int(o, id);
	out_int(o, attempt);
	out_word(o, !completed                             ? "submitted"
		    : t[STAGE_KEY_REASON].type > JSON_NULL ? "failed"
							   : "succeeded");
	out_int(o, start);
	out_int(o, completed ? end : NONE);
	out_int(o, tasks);
	out_free_text(o, t[STAGE_KEY_NAME]);
	out_reason(o, t[STAGE_KEY_REASON]);
	out_int(o, profile);
	out_scopes(o, &log->rdds);
	out_text(o, buf_str(&log->scratch));
	out_rdds(o, &log->rdds);
	out_end(o);
}

void
read_stage_submitted(struct spark_log *log)
{
	read_stage(log, false);
}

void
read_stage_completed(struct spark_log *log)
{
	read_stage(log, true);
}

/* The property is a string. */
static int64_t
query_of(struct json *j, struct token property)
{
	int64_t id = NONE;

	if (property.type > JSON_NULL && property.text.n && !parse_int(property.text, &id))
		json_fail(j, "spark.sql.execution.id is not an integer");
	return id;
}

enum {
	PROPERTY_QUERY,
	PROPERTY_DESCRIPTION,
	PROPERTY_POOL,
	PROPERTY_STREAM,
	PROPERTY_BATCH,
	PROPERTY_BATCH_TIME,
	PROPERTIES
};

static void
read_properties(struct spark_log *log, struct token *wanted)
{
	static const char *const names[PROPERTIES] = {
		"spark.sql.execution.id", "spark.job.description",
		"spark.scheduler.pool",   "sql.streaming.queryId",
		"streaming.sql.batchId",  "spark.streaming.internal.batchTime"};
	static struct json_keys any_keys;
	struct json_walk w = json_object(&any_keys);

	while (json_member(&log->json, &w) != JSON_END) {
		struct token value = json_value(&log->json);
		int at = token_index(w.key, names, COUNT(names));

		if (at >= 0)
			wanted[at] = value;
		else if (!log->json.error)
			note_job_setting(log, w.key, value);
	}
}

void
read_job_start(struct spark_log *log)
{
	enum { KEY_ID, KEY_TIME, KEY_STAGES, KEY_PROPERTIES };
	JSON_KEYS(keys, "Job ID", "Submission Time", "Stage IDs", "Properties");
	struct json *j = &log->json;
	struct json_walk w = json_object(&keys);
	struct token t[2] = {0}, properties[PROPERTIES] = {0};
	char room[SETTINGS_ID_BYTES];

	log->scratch.n = log->job_settings.n = 0;
	for (int key; (key = json_member(j, &w)) != JSON_END;) {
		if (key == KEY_STAGES)
			read_stage_ids(j, &log->scratch);
		else if (key == KEY_PROPERTIES)
			read_properties(log, properties);
		else if (key == JSON_OTHER)
			json_value(j);
		else
			t[key] = json_value(j);
	}

	int64_t id = required_id(j, t[KEY_ID], "this job has no \"Job ID\""),
		time = token_int(j, t[KEY_TIME]);
	int64_t query = query_of(j, properties[PROPERTY_QUERY]), batch;

	if (!json_finish(j))
		return;

	struct str settings = write_job_settings(log, room);
	struct out *o = log_record(log, KIND_JOB);

	out_int(o, id);
	out_word(o, "started");
	out_int(o, time);
	out_int(o, query);
	out_text(o, buf_str(&log->scratch));
	out_free_text(o, properties[PROPERTY_DESCRIPTION]);
	out_blank(o, 1);
	out_text(o, settings);
	out_free_text(o, properties[PROPERTY_POOL]);
	if (parse_int(properties[PROPERTY_BATCH_TIME].text, &batch)) {
		out_word(o, DSTREAM);
		out_int(o, batch);
	} else {
		out_free_text(o, properties[PROPERTY_STREAM]);
		out_int(o, parse_int(properties[PROPERTY_BATCH].text, &batch) ? batch : NONE);
	}
	out_end(o);
}

void
read_job_end(struct spark_log *log)
{
	enum { ID, TIME, RESULT, KEY_COUNT };
	JSON_KEYS(keys, "Job ID", "Completion Time", "Job Result");
	struct json *j = &log->json;
	struct token t[KEY_COUNT] = {0};

	json_members(j, &keys, t);

	int64_t id = required_id(j, t[ID], "this job has no \"Job ID\""),
		time = token_int(j, t[TIME]);
	if (!json_finish(j))
		return;

	struct out *o = log_record(log, KIND_JOB);
	log_note_end(log, &log->ended_jobs, "job", id);
	out_int(o, id);
	out_word(o, token_is(member_of(t[RESULT], "Result"), "JobFailed") ? "failed" : "succeeded");
	out_int(o, time);
	out_blank(o, 3);
	out_reason(o, member_of(member_of(t[RESULT], "Exception"), "Message"));
	out_blank(o, JOB_FIELDS - JOB_settingsId);
	out_end(o);
}
