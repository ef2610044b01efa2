/*
 * schema.h - every kind of record and its columns, as evstat-records(5) describes them.
 *
 * Columns are only ever appended. Each gives an enumerator, such as TASK_host, that is its
 * field's index. Its type is T for text, I for an integer or nothing, R for a required
 * integer, and N for any decimal number or nothing.
 */
#ifndef RECORD_SCHEMA_H
#define RECORD_SCHEMA_H
#include "base/str.h"

/* The version of the saved format. A newer one is refused. */
enum { RECORD_FORMAT = 1 };

/* clang-format off */
#define BEGIN_COLUMNS(X, K) \
	X(K, format, R) X(K, source, T) X(K, appId, T) X(K, sparkVersion, T) X(K, filter, T)
#define END_COLUMNS(X, K) \
	X(K, source, T) X(K, records, R) X(K, lines, R) X(K, damaged, R) X(K, cut, R) \
	X(K, firstPart, I) X(K, lastPart, I) X(K, compacted, R) X(K, hasStart, R) X(K, hasEnd, R) \
	X(K, firstTask, I)
#define FAULT_COLUMNS(X, K) X(K, tool, T) X(K, fatal, R) X(K, message, T)

#define APPLICATION_COLUMNS(X, K) X(K, status, T) X(K, time, I) X(K, name, T) X(K, exitCode, I)
#define SETTING_COLUMNS(X, K) X(K, name, T) X(K, value, T) X(K, sqlId, I) X(K, revision, I)
#define EXECUTOR_COLUMNS(X, K) \
	X(K, executor, T) X(K, status, T) X(K, time, I) X(K, host, T) X(K, cores, I) X(K, reason, T)
#define STAGE_COLUMNS(X, K) \
	X(K, stageId, R) X(K, attempt, R) X(K, status, T) X(K, startTime, I) X(K, endTime, I) \
	X(K, declaredTasks, I) X(K, name, T) X(K, reason, T)
#define JOB_COLUMNS(X, K) \
	X(K, jobId, R) X(K, status, T) X(K, time, I) X(K, sqlId, I) X(K, stageIds, T) \
	X(K, description, T) X(K, reason, T)
#define QUERY_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, status, T) X(K, time, I) X(K, rootId, I) X(K, description, T) \
	X(K, reason, T)
#define NODE_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, revision, R) X(K, nodeId, R) X(K, parentId, I) X(K, nodeName, T)
#define DECLARE_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, revision, R) X(K, nodeId, I) X(K, nodeName, T) X(K, accumulatorId, R) \
	X(K, metricName, T) X(K, metricType, T)
#define DRIVER_COLUMNS(X, K) X(K, sqlId, R) X(K, accumulatorId, R) X(K, value, R)

#define TASK_METRICS(X, K) \
	X(K, duration, I) X(K, executorDeserializeTime, I) X(K, executorDeserializeCPUTime, I) \
	X(K, executorRunTime, I) X(K, executorCPUTime, I) X(K, peakExecutionMemory, I) \
	X(K, resultSize, I) X(K, jvmGCTime, I) X(K, resultSerializationTime, I) \
	X(K, memoryBytesSpilled, I) X(K, diskBytesSpilled, I) X(K, sr_remoteBlocksFetched, I) \
	X(K, sr_localBlocksFetched, I) X(K, sr_fetchWaitTime, I) X(K, sr_remoteBytesRead, I) \
	X(K, sr_remoteBytesReadToDisk, I) X(K, sr_localBytesRead, I) X(K, sr_totalBytesRead, I) \
	X(K, sw_bytesWritten, I) X(K, sw_writeTime, I) X(K, sw_recordsWritten, I) \
	X(K, input_bytesRead, I) X(K, input_recordsRead, I) X(K, output_bytesWritten, I) \
	X(K, output_recordsWritten, I)
#define TASK_COLUMNS(X, K) \
	X(K, stageId, R) X(K, attempt, R) X(K, taskId, R) X(K, executor, T) X(K, outcome, T) \
	X(K, host, T) X(K, index, I) X(K, taskAttempt, I) X(K, speculative, R) X(K, launchTime, I) \
	X(K, reason, T) X(K, exception, T) TASK_METRICS(X, K) X(K, declared, T)

/* The four kinds that carry one accumulable's value share their first columns. */
#define UPDATE_COLUMNS(X, K) \
	X(K, stageId, R) X(K, attempt, R) X(K, taskId, I) X(K, executor, T) X(K, outcome, T) \
	X(K, accumulatorId, I) X(K, metricName, T) X(K, metricType, T) X(K, value, T)
#define SAMPLE_COLUMNS(X, K) \
	X(K, stageId, R) X(K, attempt, R) X(K, taskId, I) X(K, executor, T) X(K, outcome, T) \
	X(K, accumulatorId, I) X(K, metricName, T) X(K, metricType, T) X(K, value, I) \
	X(K, unit, T) X(K, scale, R) X(K, family, T) X(K, aggregation, T)

#define STATE_COLUMNS(X, K) \
	X(K, format, R) X(K, covers, T) X(K, stageId, R) X(K, attempt, R) X(K, executor, T) \
	X(K, records, R) X(K, accumulatorId, I) X(K, source, T) X(K, metricName, T) \
	X(K, metricType, T) X(K, unit, T) X(K, scale, R) X(K, family, T) X(K, aggregation, T) \
	X(K, count, R) X(K, total, N) X(K, min, I) X(K, max, I) X(K, m2, T) X(K, maxTask, I) \
	X(K, maxExecutor, T) X(K, completion, I) X(K, samples, T)
#define TALLY_COLUMNS(X, K) \
	X(K, format, R) X(K, covers, T) X(K, stageId, R) X(K, attempt, R) X(K, executor, T) \
	X(K, records, R) X(K, host, T) X(K, outcome, T) X(K, reason, T) X(K, exception, T) \
	X(K, speculative, R) X(K, duration, N)

#define REPORT_COLUMNS(X, K) X(K, by, T) X(K, selected, R)
#define DONE_COLUMNS(X, K) X(K, records, R)
#define SUMMARY_COLUMNS(X, K) \
	X(K, appId, T) X(K, name, T) X(K, status, T) X(K, problems, T) X(K, covers, T) \
	X(K, sparkVersion, T) X(K, startTime, I) X(K, wallTime, I) X(K, executors, I) \
	X(K, queries, I) X(K, failedQueries, I) X(K, jobs, I) X(K, failedJobs, I) X(K, stages, I) \
	X(K, numTasks, I) X(K, failedTasks, I) X(K, killedTasks, I) X(K, taskTime, N) \
	X(K, executorCPUTime, N) X(K, jvmGCTime, N) X(K, gpuTime, N) X(K, gpuSemaphoreWait, N) \
	X(K, input_bytesRead, N) X(K, sw_bytesWritten, N) X(K, diskBytesSpilled, N) X(K, source, T)
#define GROUP_COLUMNS(X, K) \
	X(K, level, T) X(K, id, T) X(K, numTasks, I) X(K, name, T) X(K, status, T) X(K, started, R) \
	X(K, startTime, I) X(K, endTime, I) X(K, wallTime, I) X(K, failedTasks, I) \
	X(K, killedTasks, I) X(K, speculativeTasks, I) X(K, durationAvg, N) X(K, cpuRatio, N) \
	X(K, stageIds, T) X(K, sqlIds, T) X(K, exception, T) X(K, reason, T) X(K, comparedTasks, I) \
	X(K, comparedTime, N) X(K, peerTime, N)
#define ROW_COLUMNS(X, K) \
	X(K, level, T) X(K, id, T) X(K, numTasks, I) X(K, metricName, T) X(K, unit, T) X(K, sum, N) \
	X(K, max, N) X(K, avg, N) X(K, sampleCount, R) X(K, min, N) X(K, stddev, N) X(K, cv, N) \
	X(K, maxOverMean, N) X(K, p50, N) X(K, p95, N) X(K, p99, N) X(K, maxTask, I) \
	X(K, maxTaskStage, I) X(K, maxTaskExecutor, T) X(K, maxTaskHost, T) X(K, maxTaskApp, T) \
	X(K, family, T) X(K, source, T) X(K, sqlId, I) X(K, stageIds, T) X(K, nodeName, T) \
	X(K, accumulatorId, I) X(K, metricType, T) X(K, tableMin, N) X(K, tableMedian, N) \
	X(K, tableMax, N) X(K, tableTotal, N) X(K, quantiles, T)

#define CHANGE_COLUMNS(X, K) \
	X(K, level, T) X(K, beforeId, T) X(K, afterId, T) X(K, name, T) X(K, metricName, T) \
	X(K, unit, T) X(K, statistic, T) X(K, before, N) X(K, after, N) X(K, change, N) \
	X(K, percent, N) X(K, shift, N) X(K, beforeAvg, N) X(K, afterAvg, N) X(K, beforeP95, N) \
	X(K, afterP95, N) X(K, beforeMax, N) X(K, afterMax, N) X(K, beforeCount, I) \
	X(K, afterCount, I)
#define PAIR_COLUMNS(X, K) \
	X(K, level, T) X(K, beforeId, T) X(K, afterId, T) X(K, name, T) X(K, beforeStatus, T) \
	X(K, afterStatus, T)
#define CONFIG_COLUMNS(X, K) X(K, name, T) X(K, before, T) X(K, after, T) X(K, sqlId, I)
#define BREACH_COLUMNS(X, K) \
	X(K, level, T) X(K, beforeId, T) X(K, afterId, T) X(K, name, T) X(K, rule, T) \
	X(K, message, T)

#define LOGFILE_COLUMNS(X, K) X(K, log, R) X(K, part, I) X(K, path, T)

/* Each kind: its enumerator, its name in field 1, its columns, and the tool that first writes it. */
#define KINDS(X) \
	X(UPDATE, "update", UPDATE_COLUMNS, EVPARSE) \
	X(SAMPLE, "sample", SAMPLE_COLUMNS, ACCUMNORM) \
	X(TASK, "task", TASK_COLUMNS, EVPARSE) \
	X(COMPLETION, "completion", UPDATE_COLUMNS, EVPARSE) \
	X(TOTAL, "total", SAMPLE_COLUMNS, ACCUMNORM) \
	X(STATE, "state", STATE_COLUMNS, STAGESTAT) \
	X(TALLY, "tally", TALLY_COLUMNS, STAGESTAT) \
	X(ROW, "row", ROW_COLUMNS, ROLLUP) \
	X(DECLARE, "declare", DECLARE_COLUMNS, FACT) \
	X(NODE, "node", NODE_COLUMNS, FACT) \
	X(DRIVER, "driver", DRIVER_COLUMNS, FACT) \
	X(STAGE, "stage", STAGE_COLUMNS, FACT) \
	X(JOB, "job", JOB_COLUMNS, FACT) \
	X(QUERY, "query", QUERY_COLUMNS, FACT) \
	X(EXECUTOR, "executor", EXECUTOR_COLUMNS, FACT) \
	X(SETTING, "setting", SETTING_COLUMNS, FACT) \
	X(APPLICATION, "application", APPLICATION_COLUMNS, FACT) \
	X(BEGIN, "begin", BEGIN_COLUMNS, BRACKET) \
	X(END, "end", END_COLUMNS, BRACKET) \
	X(FAULT, "fault", FAULT_COLUMNS, BRACKET) \
	X(REPORT, "report", REPORT_COLUMNS, BRACKET) \
	X(DONE, "done", DONE_COLUMNS, BRACKET) \
	X(SUMMARY, "summary", SUMMARY_COLUMNS, ROLLUP) \
	X(GROUP, "group", GROUP_COLUMNS, ROLLUP) \
	X(CHANGE, "change", CHANGE_COLUMNS, STATDIFF) \
	X(PAIR, "pair", PAIR_COLUMNS, STATDIFF) \
	X(CONFIG, "config", CONFIG_COLUMNS, STATDIFF) \
	X(BREACH, "breach", BREACH_COLUMNS, STATDIFF) \
	X(LOGFILE, "logfile", LOGFILE_COLUMNS, EVPARSE)

#define KIND_ENUMERATOR(K, name, columns, writer) KIND_##K,
#define COLUMN_ENUMERATOR(K, name, type) K##_##name,
#define COLUMN_ENUM(K, name, columns, writer) \
	enum { K##_kind, K##_app, columns(COLUMN_ENUMERATOR, K) K##_FIELDS };

enum kind { KINDS(KIND_ENUMERATOR) KIND_UNKNOWN };
KINDS(COLUMN_ENUM)
/* clang-format on */

enum { FIELD_kind, FIELD_app };
enum { FIRST_TASK_METRIC = TASK_duration, TASK_METRIC_COUNT = TASK_declared - TASK_duration };

/* Facts come from evparse and go through the middle tools unchanged, as brackets do. */
enum writer { BY_EVPARSE, BY_ACCUMNORM, BY_STAGESTAT, BY_ROLLUP, BY_STATDIFF, BY_FACT, BY_BRACKET };

enum column_type { COLUMN_T, COLUMN_I, COLUMN_R, COLUMN_N };

struct column {
	const char *name;
	enum column_type type;
};

struct kind_info {
	struct str name;
	const struct column *columns;
	uint64_t numeric; /* a bit for each field that is not text */
	unsigned fields;
	enum writer writer;
};

extern const struct kind_info kinds[KIND_UNKNOWN];

enum kind kind_named(struct str name);
/* The index of a kind's column, or -1. */
int column_named(enum kind kind, struct str name);

enum outcome { OUTCOME_OK, OUTCOME_FAILED, OUTCOME_KILLED };
extern const char *const outcome_names[];

/* Which task attempts a state covers; COVERS_FAILED takes in the killed ones. */
enum covers { COVERS_ALL, COVERS_SUCCEEDED, COVERS_FAILED };
extern const char *const covers_names[];

#endif
