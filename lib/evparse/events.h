/* events.h - Spark's events, each as its records. */
#ifndef EVPARSE_EVENTS_H
#define EVPARSE_EVENTS_H
#include "evparse/log.h"

/*
 * Writes the records of one line. If the line is damaged it writes none, and returns false
 * with the cause in log->json. Events of no use are checked in full only if `may_be_cut`.
 */
bool event_read(struct spark_log *log, struct str line, bool may_be_cut);

/* Each reads one event from log->json, and writes nothing unless json_finish() succeeds. */
void read_task_end(struct spark_log *log);
void read_stage_submitted(struct spark_log *log);
void read_stage_completed(struct spark_log *log);
void read_job_start(struct spark_log *log);
void read_job_end(struct spark_log *log);
void read_query_start(struct spark_log *log);
void read_query_end(struct spark_log *log);
void read_plan_update(struct spark_log *log);
void read_driver_updates(struct spark_log *log);
void read_log_start(struct spark_log *log);
void read_databricks_header(struct spark_log *log);
void read_application_start(struct spark_log *log);
void read_application_end(struct spark_log *log);
void read_executor_added(struct spark_log *log);
void read_executor_removed(struct spark_log *log);
void read_environment(struct spark_log *log);
void read_rapids_build(struct spark_log *log);

/* Writes the listed settings among an object's members. `query` is NONE for the application's. */
void write_settings(struct spark_log *log, struct token object, int64_t query);

/* The member of an object that has already been read and checked; absent if there is none. */
struct token member_of(struct token object, const char *key);
/* A failure's reason as a field: its first line, without the stack trace. */
void out_reason(struct out *o, struct token reason);
/* An id that the event must have. */
int64_t required_id(struct json *j, struct token t, const char *complaint);

#endif
