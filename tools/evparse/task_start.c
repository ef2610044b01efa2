/* task_start.c - SparkListenerTaskStart, of use only for the tasks that never end. */
#include "base/diag.h"
#include "evparse/draft.h"
#include "evparse/readers.h"
#include "evparse/task_reader.h"
#include <inttypes.h>

/* Reads no further than the id. NONE if there is none. */
static int64_t
task_id_of(struct json *j)
{
	JSON_KEYS(event_keys, "Task Info");
	JSON_KEYS(info_keys, "Task ID");
	struct json_keys *path[] = {&event_keys, &info_keys};

	for (size_t depth = 0; depth < COUNT(path); depth++) {
		struct json_walk w = json_object(path[depth]);
		int key;

		while ((key = json_member(j, &w)) == JSON_OTHER)
			json_value(j);
		if (key == JSON_END)
			return NONE;
	}
	return token_int(j, json_value(j));
}

void
read_task_start(struct spark_log *log)
{
	int64_t task = task_id_of(&log->json);

	if (task != NONE)
		starts_add(&log->starts, (struct kept_start){task, log->line, log->json.line});
}

static void
write_running(struct spark_log *log, const struct kept_start *start)
{
	const struct task *t;
	struct draft d;

	json_start(&log->json, start->text);
	if (!(t = task_read_start(log)) || !draft_task(&d, log, t)) {
		if (diag_first_few(&log->piece.damaged))
			fault("%s:%" PRIu64
			      ": damaged line, skipped: %s (column %zu); fetch the log again if you can",
			      log->file->name.p, log_line(log, start->line_number), log->json.error,
			      log->json.error_column);
		return;
	}
	d.fields[TASK_outcome] = S("");

	struct out *o = log_record(log, KIND_RUNNING);
	out_fields(o, d.fields + TASK_stageId, RUNNING_duration - RUNNING_stageId);
	out_blank(o, 1);
	out_end(o);
}

void
write_open_tasks(struct spark_log *log)
{
	struct starts *s = &log->starts;
	struct json current = log->json;
	struct kept_start start;

	log->json = (struct json){0};
	for (size_t at = 0; starts_next_open(s, &at, &start);)
		write_running(log, &start);
	json_free(&log->json);
	log->json = current;
	SORT(s->carried, by_integer);
	for (size_t first = 0, last = 0; first < s->carried.n; first = ++last) {
		struct out *o = log_record(log, KIND_CARRIED);

		while (last + 1 < s->carried.n &&
		       s->carried.at[last + 1] - 1 == s->carried.at[last])
			last++;
		out_fixed(o, s->carried.at[first], 0);
		out_fixed(o, s->carried.at[last], 0);
		out_end(o);
	}
	starts_free(s);
}
