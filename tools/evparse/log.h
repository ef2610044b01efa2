/* log.h - one event log being turned into records: its identity, its brackets and its state. */
#ifndef EVPARSE_LOG_H
#define EVPARSE_LOG_H
#include "evparse/accumulables.h"
#include "evparse/expressions.h"
#include "evparse/idset.h"
#include "evparse/input/cuts.h"
#include "evparse/json/json.h"
#include "evparse/plans.h"
#include "evparse/rdds.h"
#include "evparse/starts.h"
#include "evparse/task.h"
#include "input/logfiles.h"
#include "record/app_names.h"
#include "record/ranges.h"
#include "record/writer.h"

/* All are escaped, and empty until they are known. */
struct identity {
	struct str app, id;
	struct str context; /* Databricks' SparkContext Id, or else empty */
};

/* What lies between one begin record and its end. */
struct piece {
	bool begun, has_start, has_end, cut, doubled;
	int64_t part, first_task, settings_seen;
	uint64_t lines, damaged, repeated;
	uint64_t untimed, negative; /* tasks whose times cannot be, and metrics below zero */
	struct str spark_version;
	struct map job_settings; /* the sets that have been written */
};

/* All zeroes, and log_init(), is a parser that writes to standard output. */
struct spark_log {
	/* Options. */
	struct str forced_app;
	const struct knowledge *knowledge; /* for the settings whose values are kept */
	struct expressions expressions;
	struct cut cut; /* with --piece */
	int cut_fd;
	uint64_t lines_before_cut; /* once log_line() has needed them */
	bool copy_records, skip_strays;

	struct out out;
	struct out held;     /* records from before the application had a name */
	struct buf last_end; /* see log_end_piece() */
	struct arena names;  /* of the applications */
	struct app_names app_names;
	uint64_t pieces, strays, application_ends;
	struct str first_stray;

	const struct logfile *file;
	uint64_t line;
	struct identity identity;
	struct piece piece;
	struct idset ended_tasks[OUTCOMES], ended_jobs, ended_queries; /* of this application */
	struct idset ended_in_part[OUTCOMES];

	struct json json;
	struct starts starts;
	struct task task;
	struct task_template template;
	struct buf spelled[TASK_FIELDS];
	struct out head; /* see log_head() */
	struct plans plans;
	struct accumulables accumulables;
	struct rdds rdds;
	struct buf scratch, job_settings;
};

void log_init(struct spark_log *log);
/* Writes what is still held back, and frees everything but log->out. */
void log_finish(struct spark_log *log);

/* What an ApplicationStart says. */
struct app_start {
	struct token id, attempt, name;
	int64_t time;
};

/* Writes the begin record, if that is still to do, with the best name that there is by now. */
void log_begin_piece(struct spark_log *log, const struct app_start *start);
/* Where the current piece stands in its log, for record/revisions.h; NONE if nothing says. */
int64_t log_place_of_piece(const struct spark_log *log);
/* Closes the current piece, and starts an empty one. */
void log_end_piece(struct spark_log *log);
/* Forgets the application: what follows is another log. */
void log_forget(struct spark_log *log);

static inline void
log_must_begin(struct spark_log *log)
{
	if (UNLIKELY(!log->piece.begun))
		log_begin_piece(log, NULL);
}

/*
 * Notes a task's end, and says whether it has come before. Until Spark 3.3 one task could both
 * fail and succeed, so only the same outcome is a repeat.
 */
bool log_task_is_repeated(struct spark_log *log, int64_t task, enum outcome outcome);
/* Notes the end of a job or query. A second one shows that a stretch of the log has come twice. */
void log_note_end(struct spark_log *log, struct idset *ended, const char *noun, int64_t id);

/* Starts a record of this application. */
struct out *log_record(struct spark_log *log, enum kind kind);
/* Starts, in memory, the first fields that several records will share. */
struct out *log_head(struct spark_log *log, enum kind kind);
/* As log_record(), for a fact that Spark writes before it names the application. */
struct out *log_early_record(struct spark_log *log, enum kind kind);

/* The number in its file of a line that has this number in what is being read. */
uint64_t log_line(struct spark_log *log, uint64_t line);

#endif
