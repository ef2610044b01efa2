# The report files that csvfmt --outdir writes, as NAME.csv. A table with no rows has no file.
#
# each:     a line for each of rollup's "row" records at that level, or for each "group" record
# families: only the rows of these families
# requires: only the groups in which none of these columns is 0 or blank
# order:    columns to sort by; ascending with blanks last, or after "-" descending with blank as 0
# from:     a column of that record; in a group's table also appId, or TASKMETRIC.COLUMN of its rows
# type:     integer, number (no trailing zeros), decimal (at least one place) or text
# include:  the columns of one of the sets at the end
tables:
  - name: stage_level_aggregated_task_metrics
    description: Spark's task metrics for each stage.
    each: group
    level: stage
    requires: [started]
    order: [-Duration, stageId]
    columns:
      - {name: stageId, type: integer, from: id, description: The stage; its attempts are pooled.}
      - {name: numTasks, type: integer, from: numTasks, description: Task attempts that ended.}
      - {name: Duration, type: integer, from: wallTime, description: End minus start in ms; blank if nothing finished.}
      - {include: taskMetrics}

  - name: job_level_aggregated_task_metrics
    description: Spark's task metrics for each job.
    each: group
    level: job
    requires: [started, numTasks]
    order: [-Duration, jobId]
    columns:
      - {name: jobId, type: integer, from: id, description: The job.}
      - {name: numTasks, type: integer, from: numTasks, description: Task attempts that ended.}
      - {name: Duration, type: integer, from: wallTime, description: End minus start in ms; blank if nothing finished.}
      - {include: taskMetrics}

  - name: sql_level_aggregated_task_metrics
    description: Spark's task metrics for each query.
    each: group
    level: sql
    requires: [started, numTasks]
    order: [-Duration, sqlID]
    columns:
      - {name: appID, type: text, from: appId, description: The application without its attempt.}
      - {name: sqlID, type: integer, from: id, description: The SQL execution.}
      - {name: description, type: text, from: name, description: The query's description.}
      - {name: numTasks, type: integer, from: numTasks, description: Task attempts that ended.}
      - {name: Duration, type: integer, from: wallTime, description: End minus start in ms; blank if nothing finished.}
      - {name: executorCPURatio, type: decimal, from: cpuRatio, default: 0.0, description: 100 x CPU time / run time; at most 100.}
      - {include: taskMetrics}

  - name: gpu_stage_level_aggregated_task_metrics
    description: The RAPIDS plugin's metrics for each stage.
    each: row
    level: stage
    families: [gpu, perfio]
    order: [stageId, metricName]
    columns:
      - {name: stageId, type: integer, from: id, description: The stage; its attempts are pooled.}
      - {name: numTasks, type: integer, from: numTasks, description: Task attempts that ended.}
      - {include: gpuStatistics}

  - name: gpu_sql_level_aggregated_task_metrics
    description: The RAPIDS plugin's metrics for each query.
    each: row
    level: sql
    families: [gpu, perfio]
    order: [sqlId, metricName]
    columns:
      - {name: sqlId, type: integer, from: id, description: The SQL execution.}
      - {include: gpuStatistics}

  - name: gpu_app_level_aggregated_task_metrics
    description: The RAPIDS plugin's metrics for the application.
    each: row
    level: app
    families: [gpu, perfio]
    order: [metricName]
    columns:
      - {name: appId, type: text, from: id, description: The application without its attempt.}
      - {include: gpuStatistics}

  - name: stage_level_all_metrics
    description: Every accumulator of each stage.
    each: row
    level: accumulator
    order: [stageId, accumulatorId]
    columns:
      - {name: stageId, type: integer, from: stageIds, description: The stage.}
      - {include: accumulator}

  - name: sql_plan_metrics_for_application
    description: Every accumulator of each query's plan.
    each: row
    level: operator
    order: [sqlID, nodeID, accumulatorId]
    columns:
      - {name: sqlID, type: integer, from: sqlId, description: The SQL execution.}
      - {name: nodeID, type: integer, from: id, description: As in Spark's UI; blank if the last plan does not show it.}
      - {name: nodeName, type: text, from: nodeName, description: The operator.}
      - {include: accumulator}
      - {name: metricType, type: text, from: metricType, description: As the plan declares it.}
      - {name: stageIds, type: text, from: stageIds, description: The stages that updated the node's metrics.}

sets:
  taskMetrics:
    - {name: diskBytesSpilled_sum, type: integer, from: diskBytesSpilled.tableTotal, default: 0, description: Total in bytes.}
    - {name: duration_sum, type: integer, from: duration.tableTotal, default: 0, description: Total in ms.}
    - {name: duration_max, type: integer, from: duration.tableMax, default: 0, description: Largest in ms.}
    - {name: duration_min, type: integer, from: duration.min, description: Shortest attempt in ms; blank with none.}
    - {name: duration_avg, type: decimal, from: durationAvg, default: 0.0, description: Mean attempt in ms to one decimal.}
    - {name: executorCPUTime_sum, type: integer, from: executorCPUTime.tableTotal, default: 0, description: Nanoseconds cut to whole ms for each stage attempt and then added.}
    - {name: executorDeserializeCPUTime_sum, type: integer, from: executorDeserializeCPUTime.tableTotal, default: 0, description: Nanoseconds cut to whole ms for each stage attempt and then added.}
    - {name: executorDeserializeTime_sum, type: integer, from: executorDeserializeTime.tableTotal, default: 0, description: Total in ms.}
    - {name: executorRunTime_sum, type: integer, from: executorRunTime.tableTotal, default: 0, description: Total in ms.}
    - {name: input_bytesRead_sum, type: integer, from: input_bytesRead.tableTotal, default: 0, description: Total in bytes.}
    - {name: input_bytesRead_max, type: integer, from: input_bytesRead.tableMax, default: 0, description: Largest in bytes.}
    - {name: input_recordsRead_sum, type: integer, from: input_recordsRead.tableTotal, default: 0, description: Total in records.}
    - {name: jvmGCTime_sum, type: integer, from: jvmGCTime.tableTotal, default: 0, description: Total in ms.}
    - {name: memoryBytesSpilled_sum, type: integer, from: memoryBytesSpilled.tableTotal, default: 0, description: Total in bytes.}
    - {name: output_bytesWritten_sum, type: integer, from: output_bytesWritten.tableTotal, default: 0, description: Total in bytes.}
    - {name: output_recordsWritten_sum, type: integer, from: output_recordsWritten.tableTotal, default: 0, description: Total in records.}
    - {name: peakExecutionMemory_max, type: integer, from: peakExecutionMemory.tableMax, default: 0, description: Largest in bytes.}
    - {name: resultSerializationTime_sum, type: integer, from: resultSerializationTime.tableTotal, default: 0, description: Total in ms.}
    - {name: resultSize_max, type: integer, from: resultSize.tableMax, default: 0, description: Largest in bytes.}
    - {name: sr_fetchWaitTime_sum, type: integer, from: sr_fetchWaitTime.tableTotal, default: 0, description: Total in ms.}
    - {name: sr_localBlocksFetched_sum, type: integer, from: sr_localBlocksFetched.tableTotal, default: 0, description: Total in blocks.}
    - {name: sr_localBytesRead_sum, type: integer, from: sr_localBytesRead.tableTotal, default: 0, description: Total in bytes.}
    - {name: sr_remoteBlocksFetched_sum, type: integer, from: sr_remoteBlocksFetched.tableTotal, default: 0, description: Total in blocks.}
    - {name: sr_remoteBytesRead_sum, type: integer, from: sr_remoteBytesRead.tableTotal, default: 0, description: Total in bytes.}
    - {name: sr_remoteBytesReadToDisk_sum, type: integer, from: sr_remoteBytesReadToDisk.tableTotal, default: 0, description: Total in bytes.}
    - {name: sr_totalBytesRead_sum, type: integer, from: sr_totalBytesRead.tableTotal, default: 0, description: Total in bytes.}
    - {name: sw_bytesWritten_sum, type: integer, from: sw_bytesWritten.tableTotal, default: 0, description: Total in bytes.}
    - {name: sw_recordsWritten_sum, type: integer, from: sw_recordsWritten.tableTotal, default: 0, description: Total in records.}
    - {name: sw_writeTime_sum, type: integer, from: sw_writeTime.tableTotal, default: 0, description: Nanoseconds cut to whole ms for each stage attempt and then added.}
  gpuStatistics:
    - {name: metricName, type: text, from: metricName, description: The accumulable's name.}
    - {name: unit, type: text, from: unit, description: One of ms and bytes and count.}
    - {name: sum, type: number, from: sum, description: The published total; blank for a max-aggregated metric.}
    - {name: max, type: number, from: max, description: The largest sample.}
    - {name: avg, type: number, from: avg, description: The mean of the samples to two places.}
    - {name: sampleCount, type: integer, from: sampleCount, description: Attempts that reported it; Spark leaves zeros out.}
    - {name: min, type: number, from: min, description: The smallest sample.}
    - {name: stddev, type: number, from: stddev, description: The sample deviation; blank below two samples.}
    - {name: cv, type: number, from: cv, description: stddev / avg.}
    - {name: maxOverMean, type: number, from: maxOverMean, description: max / avg.}
  accumulator:
    - {name: accumulatorId, type: integer, from: accumulatorId, description: Spark's id of the accumulator.}
    - {name: name, type: text, from: metricName, description: Its name.}
    - {name: min, type: number, from: tableMin, description: The smallest sample in the log's own unit.}
    - {name: median, type: number, from: tableMedian, description: Exact up to 256 samples and within 1% beyond.}
    - {name: max, type: number, from: tableMax, description: The largest sample.}
    - {name: total, type: number, from: tableTotal, description: The published total; the max for a max-aggregated metric; blank for an operator's average.}
