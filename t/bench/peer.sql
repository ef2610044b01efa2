-- DuckDB's share of the benchmark: statistics of each task metric and accumulable, by log and stage.
-- It gives no quantiles, and nothing by job, query or operator. The log's path is in $LOG.
CREATE TEMP VIEW ends AS
SELECT filename AS log, "Stage ID" AS stage, "Task Info" AS t, "Task Metrics" AS m,
       "Task Metrics"."Shuffle Read Metrics" AS sr, "Task Metrics"."Shuffle Write Metrics" AS sw
FROM read_ndjson(getenv('LOG'), filename = true, columns = {
  "Event": 'TEXT', "Stage ID": 'INT8',
  "Task Info": 'STRUCT("Launch Time" INT8, "Finish Time" INT8,
                       "Accumulables" STRUCT("ID" INT8, "Update" TEXT)[])',
  "Task Metrics": 'STRUCT(
    "Executor Run Time" INT8, "Executor CPU Time" INT8, "JVM GC Time" INT8, "Result Size" INT8,
    "Executor Deserialize Time" INT8, "Executor Deserialize CPU Time" INT8,
    "Result Serialization Time" INT8, "Peak Execution Memory" INT8,
    "Memory Bytes Spilled" INT8, "Disk Bytes Spilled" INT8,
    "Input Metrics" STRUCT("Bytes Read" INT8, "Records Read" INT8),
    "Output Metrics" STRUCT("Bytes Written" INT8, "Records Written" INT8),
    "Shuffle Write Metrics" STRUCT("Shuffle Write Time" INT8, "Shuffle Bytes Written" INT8,
                                   "Shuffle Records Written" INT8),
    "Shuffle Read Metrics" STRUCT("Fetch Wait Time" INT8, "Local Blocks Fetched" INT8,
      "Local Bytes Read" INT8, "Remote Blocks Fetched" INT8, "Remote Bytes Read" INT8,
      "Remote Bytes Read To Disk" INT8))'})
WHERE "Event" = 'SparkListenerTaskEnd';

CREATE TEMP MACRO stored(text) AS
CASE WHEN text LIKE '%:%' THEN epoch_ms(TRY_CAST(text AS INTERVAL)) ELSE TRY_CAST(text AS INT8) END;

CREATE TEMP MACRO numbered(metrics) AS [{metric: -i, x: x} FOR x, i IN metrics];

SELECT log, stage, s.metric, count(s.x), sum(s.x), min(s.x), max(s.x), avg(s.x), stddev_samp(s.x)
FROM (
  SELECT log, stage, unnest([{metric: a."ID", x: stored(a."Update")} FOR a IN t."Accumulables"] ||
    numbered([t."Finish Time" - t."Launch Time", m."Executor Run Time", m."Executor CPU Time",
      m."JVM GC Time", m."Result Size", m."Executor Deserialize Time",
      m."Executor Deserialize CPU Time", m."Result Serialization Time", m."Peak Execution Memory",
      m."Memory Bytes Spilled", m."Disk Bytes Spilled", m."Input Metrics"."Bytes Read",
      m."Input Metrics"."Records Read", m."Output Metrics"."Bytes Written",
      m."Output Metrics"."Records Written", sw."Shuffle Write Time", sw."Shuffle Bytes Written",
      sw."Shuffle Records Written", sr."Fetch Wait Time", sr."Local Blocks Fetched",
      sr."Local Bytes Read", sr."Remote Blocks Fetched", sr."Remote Bytes Read",
      sr."Remote Bytes Read To Disk"])) AS s
  FROM ends)
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;
