/*
 * schema.h - every kind of record and its columns, as evstat-records(5) describes them.
 *
 * Each column gives an enumerator, such as TASK_host, that is its field's index. Its type is T
 * for text, I for an integer or nothing, M for the same if it is a task metric, R for a required
 * integer, and N for any decimal number or nothing.
 *
 * Columns are only ever appended, and an appended one is never R: older records lack it.
 */
#ifndef RECORD_SCHEMA_H
#define RECORD_SCHEMA_H
#include "base/str.h"

/*
 * The version of the saved format. A newer one is refused, so it rises only when an older tool
 * would misjudge a stream: more columns and kinds alone need no new one.
 */
enum { RECORD_FORMAT = 2 };

/*
 * Which facts evparse knew to write, and how well it masked them. It rises with each release that
 * adds some, so that a reader can tell "not recorded" from "none". Before 3 it was the format.
 */
enum { EDITION_OF_PLANS = 3, RECORD_EDITION = 4 };
/*
 * An opening bracket has it in two columns, since the first was released as "e3". With their
 * letters, neither can be taken for a column that a user appended to an older record.
 */
#define EDITION_WORDS "e3\tv0.4"

/* Fields past this many are passed on with their line, but cannot be read. */
enum { MOST_FIELDS = 256 };

/* clang-format off */
#define BEGIN_COLUMNS(X, K) \
	X(K, format, R) X(K, source, T) X(K, appId, T) X(K, sparkVersion, T) X(K, filter, T) \
	X(K, where, T) X(K, context, T) X(K, edition, T) X(K, release, T)
#define END_COLUMNS(X, K) \
	X(K, source, T) X(K, records, R) X(K, lines, R) X(K, damaged, R) X(K, cut, R) \
	X(K, firstPart, I) X(K, lastPart, I) X(K, compacted, R) X(K, hasStart, R) X(K, hasEnd, R) \
	X(K, firstTask, I) X(K, repeated, I) X(K, laterRecords, T) X(K, doubled, I) \
	X(K, endedTasks, T) X(K, untimed, I) X(K, parts, I)
#define FAULT_COLUMNS(X, K) X(K, tool, T) X(K, fatal, R) X(K, message, T) X(K, source, T)

#define APPLICATION_COLUMNS(X, K) \
	X(K, status, T) X(K, time, I) X(K, name, T) X(K, exitCode, I) X(K, user, T) X(K, attemptId, T)
#define SETTING_COLUMNS(X, K) \
	X(K, name, T) X(K, value, T) X(K, sqlId, I) X(K, revision, I) X(K, origin, T)
#define EXECUTOR_COLUMNS(X, K) \
	X(K, executor, T) X(K, status, T) X(K, time, I) X(K, host, T) X(K, cores, I) X(K, reason, T) \
	X(K, gpus, I) X(K, profileId, I)
#define STAGE_COLUMNS(X, K) \
	X(K, stageId, R) X(K, attempt, R) X(K, status, T) X(K, startTime, I) X(K, endTime, I) \
	X(K, declaredTasks, I) X(K, name, T) X(K, reason, T) X(K, profileId, I) X(K, scopes, T) \
	X(K, parentIds, T) X(K, rddIds, T) X(K, inputRddIds, T) X(K, cachedRdds, T) X(K, rddNames, T) \
	X(K, barrier, I)
#define JOB_COLUMNS(X, K) \
	X(K, jobId, R) X(K, status, T) X(K, time, I) X(K, sqlId, I) X(K, stageIds, T) \
	X(K, description, T) X(K, reason, T) X(K, settingsId, T) X(K, pool, T) X(K, streamId, T) \
	X(K, batchId, I)
#define JOBSETTING_COLUMNS(X, K) X(K, settingsId, T) X(K, name, T) X(K, value, T)
#define QUERY_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, status, T) X(K, time, I) X(K, rootId, I) X(K, description, T) \
	X(K, reason, T)
/* What is taken from an operator's text. */
#define NODE_FACTS(X, K) \
	X(K, form, T) X(K, keys, T) X(K, otherKeys, T) X(K, partitions, I) X(K, origin, T) \
	X(K, buildSide, T) X(K, location, T) X(K, partitionFilters, T) X(K, pushedFilters, T) \
	X(K, condition, T) X(K, dataFilters, T) X(K, runtimeFilters, T) X(K, outputColumns, T) \
	X(K, schema, T) X(K, fileIndex, T) X(K, catalogTable, T) X(K, codec, T)
#define NODE_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, revision, R) X(K, nodeId, R) X(K, parentId, I) X(K, nodeName, T) \
	X(K, table, T) X(K, place, I) X(K, extra, I) X(K, reusedId, I) X(K, text, T) NODE_FACTS(X, K) \
	X(K, marks, T) X(K, codegenId, I) X(K, plans, I)
#define PLANNED_COLUMNS(X, K) X(K, sqlId, R) X(K, nodeName, T) X(K, keys, T) X(K, otherKeys, T)
#define DECLARE_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, revision, R) X(K, nodeId, I) X(K, nodeName, T) X(K, accumulatorId, R) \
	X(K, metricName, T) X(K, metricType, T)
#define DRIVER_COLUMNS(X, K) X(K, sqlId, R) X(K, accumulatorId, R) X(K, value, R)

/* The task metrics of format 1. Later ones go at the end of TASK_COLUMNS. */
#define TASK_METRICS(X, K) \
	X(K, duration, M) X(K, executorDeserializeTime, M) X(K, executorDeserializeCPUTime, M) \
	X(K, executorRunTime, M) X(K, executorCPUTime, M) X(K, peakExecutionMemory, M) \
	X(K, resultSize, M) X(K, jvmGCTime, M) X(K, resultSerializationTime, M) \
	X(K, memoryBytesSpilled, M) X(K, diskBytesSpilled, M) X(K, sr_remoteBlocksFetched, M) \
	X(K, sr_localBlocksFetched, M) X(K, sr_fetchWaitTime, M) X(K, sr_remoteBytesRead, M) \
	X(K, sr_remoteBytesReadToDisk, M) X(K, sr_localBytesRead, M) X(K, sr_totalBytesRead, M) \
	X(K, sw_bytesWritten, M) X(K, sw_writeTime, M) X(K, sw_recordsWritten, M) \
	X(K, input_bytesRead, M) X(K, input_recordsRead, M) X(K, output_bytesWritten, M) \
	X(K, output_recordsWritten, M)
/* The executor's peaks while a task or a stage ran. */
#define PEAK_METRICS(X, K) \
	X(K, peakJVMHeapMemory, M) X(K, peakJVMOffHeapMemory, M) X(K, peakOffHeapUnifiedMemory, M) \
	X(K, peakResidentMemory, M)
#define ATTEMPT_COLUMNS(X, K) \
	X(K, stageId, R) X(K, attempt, R) X(K, taskId, R) X(K, executor, T) X(K, outcome, T) \
	X(K, host, T) X(K, index, I) X(K, taskAttempt, I) X(K, speculative, R) X(K, launchTime, I)
#define TASK_COLUMNS(X, K) \
	ATTEMPT_COLUMNS(X, K) X(K, reason, T) X(K, exception, T) TASK_METRICS(X, K) X(K, declared, T) \
	X(K, schedulerDelay, M) X(K, sr_recordsRead, M) PEAK_METRICS(X, K) X(K, locality, T)
#define FAILURE_COLUMNS(X, K) \
	ATTEMPT_COLUMNS(X, K) X(K, reason, T) X(K, exception, T) TASK_METRICS(X, K) X(K, taskType, T) \
	X(K, message, T) X(K, rootCause, T) X(K, sourceExecutor, T) X(K, sourceHost, T) \
	X(K, description, T)
#define RUNNING_COLUMNS(X, K) ATTEMPT_COLUMNS(X, K) X(K, duration, I)
#define CARRIED_COLUMNS(X, K) X(K, firstTask, R) X(K, lastTask, R)
#define PEAK_COLUMNS(X, K) X(K, stageId, R) X(K, attempt, R) X(K, executor, T) PEAK_METRICS(X, K)
#define PROFILE_COLUMNS(X, K) \
	X(K, profileId, R) X(K, cores, I) X(K, memory, I) X(K, memoryOverhead, I) X(K, offHeap, I) \
	X(K, gpus, I) X(K, taskCpus, N) X(K, taskGpus, N)
#define TRIGGER_COLUMNS(X, K) X(K, streamId, T) X(K, runId, T) X(K, name, T) X(K, time, I)
#define STREAMEVENT_COLUMNS(X, K) TRIGGER_COLUMNS(X, K) X(K, status, T) X(K, reason, T)
#define BATCH_PARTS(X, K) \
	X(K, offsetTime, N) X(K, walCommitTime, N) X(K, getBatchTime, N) X(K, planningTime, N) \
	X(K, addBatchTime, N) X(K, commitTime, N)
#define BATCH_COLUMNS(X, K) \
	TRIGGER_COLUMNS(X, K) X(K, batchId, R) X(K, source, T) X(K, sink, T) X(K, batchTime, N) \
	X(K, inputRows, N) X(K, inputRate, N) X(K, processedRate, N) X(K, outputRows, N) \
	BATCH_PARTS(X, K) X(K, stateRows, N) X(K, stateBytes, N) \
	X(K, stateRowsRemoved, N) X(K, stateCommitTime, N) X(K, watermarkLag, N) \
	X(K, backlog, N) X(K, droppedRows, N) X(K, delay, N)
/* The id of the stream that a DStream application's batches make. */
#define DSTREAM "dstream"
#define STORAGE_COLUMNS(X, K) \
	X(K, executor, T) X(K, maxMemory, I) X(K, maxOnHeap, I) X(K, maxOffHeap, I)
#define UNREGISTERED_COLUMNS(X, K) X(K, executor, T) X(K, time, I)
#define UNKEPT_COLUMNS(X, K) X(K, name, T)
#define BUILD_PARTS \
	"sparkRapidsBuildInfo", "sparkRapidsJniBuildInfo", "cudfBuildInfo", "sparkRapidsPrivateBuildInfo"
#define BUILD_COLUMNS(X, K) X(K, part, T) X(K, name, T) X(K, value, T)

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
	X(K, speculative, R) X(K, duration, N) X(K, firstLaunch, I) X(K, longest, I) X(K, retries, I) \
	X(K, executorCPUTime, I) X(K, jvmGCTime, I) X(K, bytesRead, I) X(K, recordsRead, I) \
	LOCALITY_COLUMNS(X, K)
#define LOCALITY_COLUMNS(X, K) \
	X(K, processLocal, I) X(K, nodeLocal, I) X(K, noPreference, I) X(K, rackLocal, I) X(K, anyPlace, I)
#define SLOWEST_COLUMNS(X, K) \
	X(K, format, R) X(K, covers, T) X(K, stageId, R) X(K, attempt, R) X(K, taskId, R) \
	X(K, executor, T) X(K, outcome, T) X(K, launchTime, I) SLOW_METRICS(X, K)
#define SLOW_METRICS(X, K) \
	X(K, duration, R) X(K, executorCPUTime, I) X(K, jvmGCTime, I) X(K, executorDeserializeTime, I) \
	X(K, sr_fetchWaitTime, I) X(K, schedulerDelay, I) X(K, bytesRead, I) X(K, recordsRead, I) \
	X(K, diskBytesSpilled, I)
#define LEDGER_COLUMNS(X, K) \
	X(K, format, R) X(K, covers, T) X(K, stageId, R) X(K, attempt, R) X(K, tasks, R) \
	X(K, samples, R) X(K, omittedTasks, R) X(K, omittedRecords, R) X(K, slowest, I)
#define BUSY_COLUMNS(X, K) \
	X(K, format, R) X(K, covers, T) X(K, stageId, R) X(K, attempt, R) X(K, tasks, R) \
	X(K, timedTasks, R) X(K, firstLaunch, I) X(K, lastFinish, I) X(K, width, I) X(K, times, T)

#define REPORT_COLUMNS(X, K) X(K, by, T) X(K, selected, R) X(K, edition, T) X(K, release, T)
#define DONE_COLUMNS(X, K) X(K, records, R) X(K, laterRecords, T)
#define SUMMARY_COLUMNS(X, K) \
	X(K, appId, T) X(K, name, T) X(K, status, T) X(K, problems, T) X(K, covers, T) \
	X(K, sparkVersion, T) X(K, startTime, I) X(K, wallTime, I) X(K, executors, I) \
	X(K, queries, I) X(K, failedQueries, I) X(K, jobs, I) X(K, failedJobs, I) X(K, stages, I) \
	X(K, numTasks, I) X(K, failedTasks, I) X(K, killedTasks, I) X(K, taskTime, N) \
	X(K, executorCPUTime, N) X(K, jvmGCTime, N) X(K, gpuTime, N) X(K, gpuSemaphoreWait, N) \
	X(K, input_bytesRead, N) X(K, sw_bytesWritten, N) X(K, diskBytesSpilled, N) X(K, source, T) \
	X(K, span, I) X(K, startupTime, I) X(K, workingTime, I) X(K, waitingTime, I) \
	X(K, driverTime, I) X(K, coreTimeHeld, N) X(K, coreTimeUsed, N) X(K, gpuTimeHeld, N) \
	X(K, gpuTimeUsed, N) X(K, gpuTimeIdle, N) X(K, unfinishedTasks, I) X(K, spanStart, I) \
	X(K, spanEnd, I) X(K, peakCores, I) X(K, peakGpus, I) X(K, resubmittedTasks, I) \
	X(K, lostExecutors, I) X(K, user, T) X(K, attemptId, T) X(K, runtime, T) \
	X(K, pluginEnabled, I) X(K, format, I) X(K, jobName, T) X(K, session, I) X(K, failed, I) \
	X(K, heapSize, I) X(K, offHeapSize, I) X(K, containerSize, I) X(K, edition, I) \
	X(K, input_recordsRead, N) X(K, factEdition, I)
#define GROUP_COLUMNS(X, K) \
	X(K, level, T) X(K, id, T) X(K, numTasks, I) X(K, name, T) X(K, status, T) X(K, started, R) \
	X(K, startTime, I) X(K, endTime, I) X(K, wallTime, I) X(K, failedTasks, I) \
	X(K, killedTasks, I) X(K, speculativeTasks, I) X(K, durationAvg, N) X(K, cpuRatio, N) \
	X(K, stageIds, T) X(K, sqlIds, T) X(K, exception, T) X(K, reason, T) X(K, comparedTasks, I) \
	X(K, comparedTime, N) X(K, peerTime, N) X(K, wallShare, I) X(K, idleCoreTime, N) \
	X(K, waitingTime, I) X(K, unstaffedTime, I) X(K, driverTime, I) X(K, firstLaunch, I) \
	X(K, declaredTasks, I) X(K, unfinishedTasks, I) X(K, resubmittedTasks, I) X(K, rootId, I) \
	X(K, listedStageIds, T) X(K, label, T) X(K, streamId, T)
#define ROW_COLUMNS(X, K) \
	X(K, level, T) X(K, id, T) X(K, numTasks, I) X(K, metricName, T) X(K, unit, T) X(K, sum, N) \
	X(K, max, N) X(K, avg, N) X(K, sampleCount, R) X(K, min, N) X(K, stddev, N) X(K, cv, N) \
	X(K, maxOverMean, N) X(K, p50, N) X(K, p95, N) X(K, p99, N) X(K, maxTask, I) \
	X(K, maxTaskStage, I) X(K, maxTaskExecutor, T) X(K, maxTaskHost, T) X(K, maxTaskApp, T) \
	X(K, family, T) X(K, source, T) X(K, sqlId, I) X(K, stageIds, T) X(K, nodeName, T) \
	X(K, accumulatorId, I) X(K, metricType, T) X(K, tableMin, N) X(K, tableMedian, N) \
	X(K, tableMax, N) X(K, tableTotal, N) X(K, quantiles, T)
#define CAUSE_COLUMNS(X, K) \
	X(K, rank, R) X(K, type, T) X(K, cause, T) X(K, message, T) X(K, rootCause, T) \
	X(K, firstTime, I) X(K, attempts, R) X(K, lostTime, N) X(K, stageIds, T) \
	X(K, failedStageIds, T) X(K, executorCount, R) X(K, executors, T) X(K, hosts, T) \
	X(K, ranOn, T) X(K, runAgain, I) X(K, exitCode, I) X(K, knownAs, T)
#define JOBSTAGE_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, jobId, R) X(K, stageId, R) X(K, attempt, R) X(K, wallTime, I) \
	X(K, nodes, T)
#define RESOURCES_COLUMNS(X, K) \
	PROFILE_COLUMNS(X, K) X(K, executors, R) X(K, executorCores, I) X(K, maxMemory, I) \
	X(K, maxOnHeap, I) X(K, maxOffHeap, I)
#define SOURCE_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, planVersion, I) X(K, nodeId, R) X(K, form, T) X(K, bufferTime, I) \
	X(K, scanTime, I) X(K, bytes, I) X(K, decodeTime, I) X(K, location, T) X(K, pushedFilters, T) \
	X(K, schema, T) X(K, dataFilters, T) X(K, partitionFilters, T)
#define SINK_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, planVersion, I) X(K, nodeId, R) X(K, command, T) X(K, form, T) \
	X(K, location, T) X(K, table, T) X(K, database, T) X(K, outputColumns, T) X(K, mode, T) \
	X(K, partitionColumns, T) X(K, codec, T) X(K, text, T)
#define CODEGEN_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, nodeId, R) X(K, nodeName, T) X(K, childName, T) X(K, childId, R)
#define OBJECTNODE_COLUMNS(X, K) X(K, sqlId, R) X(K, nodeId, R) X(K, nodeName, T) X(K, text, T)
#define FITNESS_COLUMNS(X, K) \
	X(K, appId, T) X(K, rootId, I) X(K, sqlId, R) X(K, wallTime, I) X(K, objects, R) X(K, span, I) \
	X(K, problems, T) X(K, cpuRatio, N)
#define PROPERTY_COLUMNS(X, K) X(K, name, T) X(K, value, T) X(K, ofSpark, R) X(K, ofPlugin, R)
#define MEMBER_COLUMNS(X, K) \
	X(K, document, T) X(K, place, R) X(K, section, T) X(K, name, T) X(K, value, T) X(K, type, T)
#define OPERATOR_COLUMNS(X, K) \
	X(K, sqlId, I) X(K, stageId, I) X(K, nodeId, I) X(K, nodeName, T) X(K, type, T) X(K, role, T) \
	X(K, table, T) X(K, ownTime, I) X(K, waitTime, I) X(K, timer, T) X(K, accumulatorId, I) \
	X(K, fused, T) X(K, scaled, I) X(K, unknownTimers, T) X(K, rows, I) X(K, rowsIn, I) \
	X(K, bytes, I) X(K, files, I) X(K, driverTime, I)
#define TABLE_COLUMNS(X, K) \
	X(K, table, T) X(K, access, T) X(K, operators, R) X(K, rows, N) X(K, bytes, N) X(K, files, N) \
	X(K, ownTime, N) X(K, sqlIds, T)
#define SLICE_COLUMNS(X, K) \
	X(K, startTime, R) X(K, endTime, R) X(K, startupTime, R) X(K, workingTime, R) \
	X(K, waitingTime, R) X(K, driverTime, R) X(K, coreTimeHeld, I) X(K, coreTimeUsed, R)
#define FINDING_COLUMNS(X, K) \
	X(K, rule, T) X(K, level, T) X(K, id, T) X(K, costTime, N) X(K, text, T) X(K, advice, T) \
	X(K, costOf, T) X(K, taskTime, N) X(K, title, T) X(K, settings, T) X(K, basis, T) \
	X(K, costId, T) X(K, urgent, I) X(K, sqlId, I) X(K, stageId, I) X(K, nodeId, I)
#define COST_COLUMNS(X, K) \
	X(K, id, T) X(K, parent, T) X(K, time, I) X(K, what, T) X(K, part, T) X(K, taskTime, I) \
	X(K, count, I) X(K, sqlId, I) X(K, jobId, I) X(K, stageId, I) X(K, nodeId, I)
#define FALLBACK_COLUMNS(X, K) \
	X(K, operators, T) X(K, taskTime, R) X(K, transfers, T) X(K, transferTime, I) X(K, reason, T) \
	X(K, stages, R) X(K, stageId, R) X(K, sqlId, R)
#define FORECAST_COLUMNS(X, K) \
	X(K, question, T) X(K, cores, I) X(K, executors, I) X(K, span, I) X(K, coreTimeHeld, I) \
	X(K, replayedSpan, I) X(K, limit, T) X(K, caveat, T) X(K, spanLow, I) X(K, spanHigh, I) \
	X(K, gpuTimeHeld, I) X(K, setting, T) X(K, deadline, I)
#define STREAM_COLUMNS(X, K) \
	X(K, streamId, T) X(K, name, T) X(K, source, T) X(K, sink, T) X(K, status, T) X(K, reason, T) \
	X(K, runs, I) X(K, batches, R) X(K, inputRows, N) X(K, inputRate, N) X(K, processedRate, N) \
	X(K, batchP50, I) X(K, batchP95, I) X(K, batchTime, N) BATCH_PARTS(X, K) X(K, stateRows, N) \
	X(K, stateBytes, N) X(K, watermarkLag, N) X(K, backlog, N) X(K, droppedRows, N) \
	X(K, delay, N) X(K, interval, I)
#define STREAMSLICE_COLUMNS(X, K) \
	X(K, streamId, T) X(K, time, I) X(K, batches, R) X(K, batchTime, I) X(K, inputRows, I) \
	X(K, stateRows, N) X(K, backlog, N) X(K, longest, I) X(K, period, I) X(K, delay, N) \
	X(K, watermarkLag, N)
#define DEFAULT_COLUMNS(X, K) X(K, name, T) X(K, value, T) X(K, default, T) X(K, differs, I)
#define REPLAN_COLUMNS(X, K) \
	X(K, level, T) X(K, beforeId, T) X(K, afterId, T) X(K, name, T) X(K, before, T) X(K, after, T)
#define CONTRAST_COLUMNS(X, K) \
	X(K, level, T) X(K, id, T) X(K, name, T) X(K, metricName, T) X(K, unit, T) X(K, statistic, T) \
	X(K, beforeRuns, R) X(K, afterRuns, R) X(K, before, N) X(K, after, N) X(K, beforeSpread, N) \
	X(K, afterSpread, N) X(K, percent, N) X(K, p, N) X(K, verdict, T) X(K, runsNeeded, I)
#define CRITICAL_COLUMNS(X, K) X(K, part, T) X(K, stageId, I) X(K, startTime, R) X(K, time, R)
#define QUEUED_COLUMNS(X, K) \
	X(K, sqlId, I) X(K, stageId, R) X(K, time, R) X(K, behindSqlId, I) X(K, behindStageId, R)
#define PLANNODE_COLUMNS(X, K) \
	X(K, sqlId, R) X(K, nodeId, R) X(K, parentId, I) X(K, nodeName, T) X(K, role, T) \
	X(K, detail, T) X(K, stageIds, T) X(K, rows, I) X(K, rowsIn, I) X(K, ownTime, I) \
	X(K, timedWith, I) X(K, bytes, I) X(K, files, I) X(K, spill, I) X(K, reusedId, I) \
	X(K, adapted, T) X(K, critical, I) X(K, condition, T) X(K, partitionFilters, T) \
	X(K, pushedFilters, T) X(K, drawn, T)
#define OUTLINE_COLUMNS(X, K) \
	X(K, stageId, R) X(K, parentIds, T) X(K, childIds, T) X(K, slots, I) X(K, partitioning, T) \
	X(K, pythonTime, I) X(K, unexplainedTime, I) X(K, cachedRdds, T) LOCALITY_COLUMNS(X, K)
#define QUARTILES_COLUMNS(X, K) \
	X(K, stageId, R) X(K, metricName, T) X(K, unit, T) X(K, min, N) X(K, p25, N) X(K, p50, N) \
	X(K, p75, N) X(K, max, N)
#define SLOWTASK_COLUMNS(X, K) \
	X(K, stageId, R) X(K, taskId, R) X(K, executor, T) X(K, host, T) X(K, outcome, T) \
	X(K, launchTime, I) SLOW_METRICS(X, K)
#define PLACEMENT_COLUMNS(X, K) \
	X(K, stageId, R) X(K, executor, T) X(K, host, T) X(K, numTasks, R) X(K, failedTasks, R) \
	X(K, taskTime, N) X(K, longest, I) X(K, executorCPUTime, I) X(K, jvmGCTime, I) \
	X(K, bytesRead, I) X(K, recordsRead, I)

#define CHANGE_COLUMNS(X, K) \
	X(K, level, T) X(K, beforeId, T) X(K, afterId, T) X(K, name, T) X(K, metricName, T) \
	X(K, unit, T) X(K, statistic, T) X(K, before, N) X(K, after, N) X(K, change, N) \
	X(K, percent, N) X(K, shift, N) X(K, beforeAvg, N) X(K, afterAvg, N) X(K, beforeP95, N) \
	X(K, afterP95, N) X(K, beforeMax, N) X(K, afterMax, N) X(K, beforeCount, I) \
	X(K, afterCount, I)
#define PAIR_COLUMNS(X, K) \
	X(K, level, T) X(K, beforeId, T) X(K, afterId, T) X(K, name, T) X(K, beforeStatus, T) \
	X(K, afterStatus, T) X(K, pairedBy, T) X(K, label, T) X(K, beforeWallTime, I) \
	X(K, afterWallTime, I)
#define CONFIG_COLUMNS(X, K) X(K, name, T) X(K, before, T) X(K, after, T) X(K, sqlId, I)
#define MISHAP_COLUMNS(X, K) \
	X(K, side, T) X(K, run, T) X(K, runs, R) X(K, status, T) X(K, problems, T) X(K, failures, R) \
	X(K, level, T) X(K, id, T) X(K, reason, T) X(K, leftOut, R)
#define SHIFT_COLUMNS(X, K) \
	X(K, id, R) X(K, parent, I) X(K, part, T) X(K, before, N) X(K, after, N) X(K, change, N) \
	X(K, beforeWhat, T) X(K, afterWhat, T)
#define OUTCOME_COLUMNS(X, K) \
	X(K, rule, T) X(K, verdict, T) X(K, before, I) X(K, after, I) X(K, beforeRuns, R) \
	X(K, afterRuns, R) X(K, costOf, T) X(K, basis, T) X(K, title, T) X(K, text, T)
#define COUNTERPART_COLUMNS(X, K) \
	X(K, side, T) X(K, place, R) X(K, verdict, T) X(K, otherNodeId, I) X(K, otherOwnTime, I) \
	PLANNODE_COLUMNS(X, K)
#define MEASUREMENT_COLUMNS(X, K) \
	X(K, level, T) X(K, id, T) X(K, metricName, T) X(K, unit, T) X(K, side, T) X(K, run, T) \
	X(K, value, N) X(K, failed, R) X(K, leftOut, R)
#define BREACH_COLUMNS(X, K) \
	X(K, level, T) X(K, beforeId, T) X(K, afterId, T) X(K, name, T) X(K, rule, T) \
	X(K, message, T)

#define RUN_COLUMNS(X, K) \
	X(K, job, T) X(K, number, R) X(K, name, T) X(K, status, T) X(K, startTime, I) X(K, span, I) \
	X(K, taskTime, I) X(K, coreTimeHeld, I) X(K, input_bytesRead, I) X(K, idleCoreTime, I) \
	X(K, gpuTimeIdle, I) X(K, failedJobs, I) X(K, comparedRuns, R) X(K, verdict, T) \
	X(K, measure, T) X(K, median, I) X(K, ratio, N) X(K, inputRatio, N) X(K, cause, T) \
	X(K, rule, T) X(K, costTime, I) X(K, costOf, T) X(K, text, T) X(K, part, T) \
	X(K, partChange, I) X(K, usualRuns, T)
#define TREND_COLUMNS(X, K) \
	X(K, job, T) X(K, rank, R) X(K, gpuRank, I) X(K, runs, R) X(K, names, R) X(K, firstStart, I) \
	X(K, lastStart, I) X(K, medianSpan, I) X(K, medianTaskTime, I) X(K, medianCoreTime, I) \
	X(K, medianInput, I) X(K, coreTimeHeld, N) X(K, idleCoreTime, N) X(K, gpuTimeHeld, N) \
	X(K, gpuTimeIdle, N) X(K, markedRuns, R) X(K, verdict, T) X(K, coreTimeUsed, N) X(K, gpuTimeUsed, N)
#define PRIORITY_COLUMNS(X, K) \
	X(K, job, T) X(K, rank, R) X(K, rule, T) X(K, coreTime, R) X(K, gpuTime, I) X(K, jobs, R) \
	X(K, runs, R) X(K, ofRuns, R) X(K, run, T) X(K, title, T) X(K, text, T) X(K, advice, T) \
	X(K, settings, T) X(K, cleanRuns, I)

#define LOGFILE_COLUMNS(X, K) X(K, log, R) X(K, part, I) X(K, path, T)
#define REMOTE_COLUMNS(X, K) \
	X(K, address, T) X(K, bytes, I) X(K, time, I) X(K, growing, R) X(K, found, R)
#define STRAY_COLUMNS(X, K) X(K, path, T) X(K, reason, T)

/*
 * Each kind: its enumerator, its name in field 1, its columns, the tool that first writes it, the
 * edition that first had it, and the number of fields that it had then. None of these ever changes.
 */
#define KINDS(X) \
	X(UPDATE, "update", UPDATE_COLUMNS, EVPARSE, 1, 11) \
	X(SAMPLE, "sample", SAMPLE_COLUMNS, ACCUMNORM, 1, 15) \
	X(TASK, "task", TASK_COLUMNS, EVPARSE, 1, 40) \
	X(COMPLETION, "completion", UPDATE_COLUMNS, EVPARSE, 1, 11) \
	X(TOTAL, "total", SAMPLE_COLUMNS, ACCUMNORM, 1, 15) \
	X(STATE, "state", STATE_COLUMNS, STAGESTAT, 1, 25) \
	X(TALLY, "tally", TALLY_COLUMNS, STAGESTAT, 1, 14) \
	X(ROW, "row", ROW_COLUMNS, ROLLUP, 1, 35) \
	X(DECLARE, "declare", DECLARE_COLUMNS, FACT, 1, 9) \
	X(NODE, "node", NODE_COLUMNS, FACT, 1, 7) \
	X(DRIVER, "driver", DRIVER_COLUMNS, FACT, 1, 5) \
	X(STAGE, "stage", STAGE_COLUMNS, FACT, 1, 10) \
	X(JOB, "job", JOB_COLUMNS, FACT, 1, 9) \
	X(QUERY, "query", QUERY_COLUMNS, FACT, 1, 8) \
	X(EXECUTOR, "executor", EXECUTOR_COLUMNS, FACT, 1, 8) \
	X(SETTING, "setting", SETTING_COLUMNS, FACT, 1, 6) \
	X(APPLICATION, "application", APPLICATION_COLUMNS, FACT, 1, 6) \
	X(BEGIN, "begin", BEGIN_COLUMNS, BRACKET, 1, 7) \
	X(END, "end", END_COLUMNS, BRACKET, 1, 13) \
	X(FAULT, "fault", FAULT_COLUMNS, BRACKET, 1, 5) \
	X(REPORT, "report", REPORT_COLUMNS, BRACKET, 1, 4) \
	X(DONE, "done", DONE_COLUMNS, BRACKET, 1, 3) \
	X(SUMMARY, "summary", SUMMARY_COLUMNS, ROLLUP, 1, 28) \
	X(GROUP, "group", GROUP_COLUMNS, ROLLUP, 1, 23) \
	X(CHANGE, "change", CHANGE_COLUMNS, STATDIFF, 1, 22) \
	X(PAIR, "pair", PAIR_COLUMNS, STATDIFF, 1, 8) \
	X(CONFIG, "config", CONFIG_COLUMNS, STATDIFF, 1, 6) \
	X(BREACH, "breach", BREACH_COLUMNS, STATDIFF, 1, 8) \
	X(LOGFILE, "logfile", LOGFILE_COLUMNS, EVPARSE, 1, 5) \
	X(STRAY, "stray", STRAY_COLUMNS, EVPARSE, 2, 4) \
	X(LEDGER, "ledger", LEDGER_COLUMNS, STAGESTAT, 2, 10) \
	X(BUSY, "busy", BUSY_COLUMNS, STAGESTAT, 2, 12) \
	X(FAILURE, "failure", FAILURE_COLUMNS, FACT, 2, 45) \
	X(RUNNING, "running", RUNNING_COLUMNS, FACT, 2, 13) \
	X(CARRIED, "carried", CARRIED_COLUMNS, FACT, 2, 4) \
	X(PEAK, "peak", PEAK_COLUMNS, FACT, 2, 9) \
	X(PROFILE, "profile", PROFILE_COLUMNS, FACT, 2, 10) \
	X(STORAGE, "storage", STORAGE_COLUMNS, FACT, 2, 6) \
	X(CAUSE, "cause", CAUSE_COLUMNS, ROLLUP, 2, 16) \
	X(JOBSTAGE, "jobstage", JOBSTAGE_COLUMNS, ROLLUP, 2, 8) \
	X(RESOURCES, "resources", RESOURCES_COLUMNS, ROLLUP, 2, 15) \
	X(OPERATOR, "operator", OPERATOR_COLUMNS, ROLLUP, 2, 21) \
	X(TABLE, "table", TABLE_COLUMNS, ROLLUP, 2, 10) \
	X(FINDING, "finding", FINDING_COLUMNS, ROLLUP, 2, 10) \
	X(SLICE, "slice", SLICE_COLUMNS, ROLLUP, 2, 10) \
	X(RUN, "run", RUN_COLUMNS, STATTREND, 2, 25) \
	X(TREND, "trend", TREND_COLUMNS, STATTREND, 2, 19) \
	X(JOBSETTING, "jobsetting", JOBSETTING_COLUMNS, FACT, 3, 5) \
	X(PLANNED, "planned", PLANNED_COLUMNS, FACT, 3, 6) \
	X(STREAMEVENT, "streamevent", STREAMEVENT_COLUMNS, FACT, 3, 8) \
	X(BATCH, "batch", BATCH_COLUMNS, FACT, 3, 25) \
	X(SLOWEST, "slowest", SLOWEST_COLUMNS, STAGESTAT, 3, 19) \
	X(FORECAST, "forecast", FORECAST_COLUMNS, ROLLUP, 3, 10) \
	X(CRITICAL, "critical", CRITICAL_COLUMNS, ROLLUP, 3, 6) \
	X(QUEUED, "queued", QUEUED_COLUMNS, ROLLUP, 3, 7) \
	X(PLANNODE, "plannode", PLANNODE_COLUMNS, ROLLUP, 3, 19) \
	X(OUTLINE, "outline", OUTLINE_COLUMNS, ROLLUP, 3, 15) \
	X(QUARTILES, "quartiles", QUARTILES_COLUMNS, ROLLUP, 3, 10) \
	X(SLOWTASK, "slowtask", SLOWTASK_COLUMNS, ROLLUP, 3, 17) \
	X(PLACEMENT, "placement", PLACEMENT_COLUMNS, ROLLUP, 3, 13) \
	X(STREAM, "stream", STREAM_COLUMNS, ROLLUP, 3, 25) \
	X(STREAMSLICE, "streamslice", STREAMSLICE_COLUMNS, ROLLUP, 3, 8) \
	X(REPLAN, "replan", REPLAN_COLUMNS, STATDIFF, 3, 8) \
	X(CONTRAST, "contrast", CONTRAST_COLUMNS, STATDIFF, 3, 18) \
	X(MISHAP, "mishap", MISHAP_COLUMNS, STATDIFF, 4, 12) \
	X(COST, "cost", COST_COLUMNS, ROLLUP, 4, 13) \
	X(FALLBACK, "fallback", FALLBACK_COLUMNS, ROLLUP, 4, 10) \
	X(UNREGISTERED, "unregistered", UNREGISTERED_COLUMNS, FACT, 4, 4) \
	X(UNKEPT, "unkept", UNKEPT_COLUMNS, FACT, 4, 3) \
	X(BUILD, "build", BUILD_COLUMNS, FACT, 4, 5) \
	X(SOURCE, "source", SOURCE_COLUMNS, ROLLUP, 4, 15) \
	X(SINK, "sink", SINK_COLUMNS, ROLLUP, 4, 15) \
	X(CODEGEN, "codegen", CODEGEN_COLUMNS, ROLLUP, 4, 7) \
	X(OBJECTNODE, "objectnode", OBJECTNODE_COLUMNS, ROLLUP, 4, 6) \
	X(FITNESS, "fitness", FITNESS_COLUMNS, ROLLUP, 4, 10) \
	X(PROPERTY, "property", PROPERTY_COLUMNS, ROLLUP, 4, 6) \
	X(MEMBER, "member", MEMBER_COLUMNS, ROLLUP, 4, 8) \
	X(SHIFT, "shift", SHIFT_COLUMNS, STATDIFF, 4, 10) \
	X(OUTCOME, "outcome", OUTCOME_COLUMNS, STATDIFF, 4, 12) \
	X(PRIORITY, "priority", PRIORITY_COLUMNS, STATTREND, 4, 16) \
	X(DEFAULT, "default", DEFAULT_COLUMNS, ROLLUP, 4, 6) \
	X(COUNTERPART, "counterpart", COUNTERPART_COLUMNS, STATDIFF, 4, 28) \
	X(MEASUREMENT, "measurement", MEASUREMENT_COLUMNS, STATDIFF, 4, 11) \
	X(REMOTE, "remote", REMOTE_COLUMNS, EVPARSE, 4, 7)

#define KIND_ENUMERATOR(K, ...) KIND_##K,
#define COLUMN_ENUMERATOR(K, name, type) K##_##name,
#define COLUMN_ENUM(K, name, columns, writer, since, first_width) \
	enum { K##_kind, K##_app, columns(COLUMN_ENUMERATOR, K) K##_FIELDS }; \
	enum { K##_NAME_BYTES = sizeof(name) - 1, K##_FIRST_WIDTH = first_width }; \
	_Static_assert(first_width <= K##_FIELDS, name ": a released column is gone"); \
	_Static_assert(K##_FIELDS <= (int)MOST_FIELDS, name ": raise MOST_FIELDS");

enum kind { KINDS(KIND_ENUMERATOR) KIND_UNKNOWN };
KINDS(COLUMN_ENUM)
/* clang-format on */

/* For code that reads one column of two kinds by the same number. */
#define SAME_FIELD(a, b) _Static_assert((int)(a) == (int)(b), #a " and " #b " must be one field")

_Static_assert(TASK_declared == 39, "field 40 was released, so a new task metric goes after it");
_Static_assert((int)ROW_FIELDS == (int)ROW_FIRST_WIDTH,
	       "the fields of --quantiles follow a row's columns, so more facts need another kind");
SAME_FIELD(TASK_outcome, UPDATE_outcome);
SAME_FIELD(UPDATE_value, SAMPLE_value);
SAME_FIELD(ROW_id, GROUP_id);

enum { FIELD_kind, FIELD_app };

/* Facts come from evparse and go through the middle tools unchanged, as brackets do. */
enum writer {
	BY_EVPARSE,
	BY_ACCUMNORM,
	BY_STAGESTAT,
	BY_ROLLUP,
	BY_STATDIFF,

	BY_STATTREND,
	BY_FACT,
	BY_BRACKET
};

enum column_type { COLUMN_T, COLUMN_I, COLUMN_R, COLUMN_N, COLUMN_M };

struct column {
	const char *name;
	enum column_type type;
};

struct kind_info {
	struct str name;
	const struct column *columns;
	unsigned fields, first_width;
	int since; /* the edition that first had it */
	enum writer writer;
};

extern const struct kind_info kinds[KIND_UNKNOWN];

enum kind kind_named(struct str name);
/* The index of a kind's column, or -1. */
int column_named(enum kind kind, struct str name);

#define METRIC_BIT(K, name, type) | (uint64_t)(COLUMN_##type == COLUMN_M) << K##_##name
/* A bit for each field of a task record that is a task metric. */
#define TASK_METRIC_FIELDS (0 TASK_COLUMNS(METRIC_BIT, TASK))

static inline bool
is_task_metric(unsigned field)
{
	return TASK_METRIC_FIELDS >> field & 1;
}

/* The metrics that stagestat makes of a task's duration, numbered on from its fields. */
enum { FAILED_DURATION = TASK_FIELDS, KILLED_DURATION, SPECULATIVE_DURATION, TASK_METRIC_SLOTS };

/* The name of the task metric with this number; NULL if that field is no metric. */
const char *task_metric_name(unsigned number);
/* The number of the task metric with this name, or -1. */
int task_metric_named(struct str name);
/* Whether it is a task metric that format 1 did not have. */
bool is_later_task_metric(struct str name);

/* Nothing runs for ten years, so a time that says so is wrong: most often it is 0, for 1970. */
#define LONGEST_RUN_MS INT64_C(315360000000)

enum outcome { OUTCOME_OK, OUTCOME_FAILED, OUTCOME_KILLED, OUTCOMES };
extern const char *const outcome_names[];

/* -1 for any other word. */
static inline int
outcome_named(struct str word)
{
	return str_is(word, "ok") ? OUTCOME_OK : str_index(word, outcome_names);
}

/* Which task attempts a state covers; COVERS_FAILED takes in the killed ones. */
enum covers { COVERS_ALL, COVERS_SUCCEEDED, COVERS_FAILED };
extern const char *const covers_names[];

/* As Spark names them, from the nearest to the data. A tally counts its tasks at each. */
enum { LOCALITIES = TALLY_FIELDS - TALLY_processLocal };
extern const char *const locality_names[];

/* The edition in those columns of an opening bracket; 0 if it has none. */
int edition_named(struct str edition, struct str release);
/* How many fields a kind had in an earlier edition. */
unsigned kind_width(enum kind kind, int64_t edition);

#endif
