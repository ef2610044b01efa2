/* application.c - the events that start and end a log and an application. */
#include "base/diag.h"
#include "evparse/readers.h"
#include <inttypes.h>

enum {
	KEY_VERSION,
	KEY_ROLLOVER,
	KEY_TIME,
	KEY_NAME,
	KEY_ID,
	KEY_ATTEMPT,
	KEY_EXIT,
	KEY_USER,
	KEY_CONTEXT,
	KEY_COUNT
};

/* These events share their keys. */
static bool
read_members(struct spark_log *log, struct token *t)
{
	JSON_KEYS(keys, "Spark Version", "Rollover Number", "Timestamp", "App Name", "App ID",
		  "App Attempt ID", "ExitCode", "User", "SparkContext Id");
	struct json *j = &log->json;

	memset(t, 0, KEY_COUNT * sizeof(*t));
	json_members(j, &keys, t);
	token_int(j, t[KEY_ROLLOVER]);
	token_int(j, t[KEY_TIME]);
	token_int(j, t[KEY_EXIT]);
	return json_finish(j);
}

static struct str
keep(struct spark_log *log, struct token t)
{
	log->scratch.n = 0;
	token_put(&log->scratch, t);
	return arena_str(&log->names, buf_str(&log->scratch));
}

/* The pieces of --piece are numbered as the parts of one log, so no other may start in them. */
static void
check_cut(struct spark_log *log, bool follows_another)
{
	if (log->cut.count && follows_another)
		die(EXIT_FAULT,
		    "%s:%" PRIu64
		    ": another log or part starts here, so the file cannot be cut into pieces; read it whole",
		    log->file->name.p, log_line(log, log->line));
}

/* Logs and parts may be joined end to end, and each gets its own brackets. */
static void
start_piece(struct spark_log *log, bool new_application, struct token version)
{
	check_cut(log, log->piece.begun || log->cut.number > 1);
	write_open_tasks(log);
	if (log->piece.begun)
		log_end_piece(log);
	if (new_application)
		log_forget(log);
	log->piece.spark_version = keep(log, version);
}

void
read_log_start(struct spark_log *log)
{
	struct token t[KEY_COUNT];

	if (!read_members(log, t))
		return;
	start_piece(log, true, t[KEY_VERSION]);
}

void
read_databricks_header(struct spark_log *log)
{
	struct token t[KEY_COUNT];

	if (!read_members(log, t))
		return;

	int64_t rollover = token_int(&log->json, t[KEY_ROLLOVER]);
	struct str context = keep(log, t[KEY_CONTEXT]), before = log->identity.context;

	check_cut(log, rollover > 0);
	start_piece(log, rollover == 0 || (context.n && before.n && !str_eq(context, before)),
		    t[KEY_VERSION]);
	if (context.n)
		log->identity.context = context;
	if (rollover >= 0 && rollover < 999999)
		log->piece.part = rollover + 1;
}

static void
write_application(struct spark_log *log, const struct token *t, const char *status)
{
	struct out *o = log_record(log, KIND_APPLICATION);

	out_word(o, status);
	out_int(o, token_int(&log->json, t[KEY_TIME]));
	out_free_text(o, t[KEY_NAME]);
	out_int(o, token_int(&log->json, t[KEY_EXIT]));
	out_token(o, t[KEY_USER]);
	out_token(o, t[KEY_ATTEMPT]);
	out_end(o);
}

void
read_application_start(struct spark_log *log)
{
	struct token t[KEY_COUNT];

	if (!read_members(log, t))
		return;
	/* Long settings, which come first, can push a log's own start into a later piece. */
	check_cut(log, log->piece.first_task != NONE || log->piece.has_end);
	if (log->piece.has_start) /* the next log, of a Spark too old to write LogStart */
		start_piece(log, true, (struct token){0});
	log_begin_piece(log, &(struct app_start){t[KEY_ID], t[KEY_ATTEMPT], t[KEY_NAME],
						 token_int(&log->json, t[KEY_TIME])});
	log->piece.has_start = true;
	write_application(log, t, "started");
}

void
read_application_end(struct spark_log *log)
{
	struct token t[KEY_COUNT];

	if (!read_members(log, t))
		return;
	log->piece.has_end = true;
	log->application_ends++;
	write_application(log, t, "ended");
}
