/* settings.c - the settings that bear on performance. The list is fixed, so no secret gets out. */
#include "evparse/readers.h"

/* In strcmp() order. */
static const char *const listed[] = {
	"spark.databricks.clusterUsageTags.clusterNodeType",
	"spark.databricks.clusterUsageTags.sparkVersion",
	"spark.databricks.photon.enabled",
	"spark.default.parallelism",
	"spark.driver.cores",
	"spark.driver.maxResultSize",
	"spark.driver.memory",
	"spark.driver.memoryOverhead",
	"spark.dynamicAllocation.enabled",
	"spark.dynamicAllocation.maxExecutors",
	"spark.dynamicAllocation.minExecutors",
	"spark.executor.cores",
	"spark.executor.instances",
	"spark.executor.memory",
	"spark.executor.memoryOverhead",
	"spark.executor.memoryOverheadFactor",
	"spark.executor.pyspark.memory",
	"spark.executor.resource.gpu.amount",
	"spark.io.compression.codec",
	"spark.locality.wait",
	"spark.memory.fraction",
	"spark.memory.offHeap.enabled",
	"spark.memory.offHeap.size",
	"spark.memory.storageFraction",
	"spark.plugins",
	"spark.rapids.filecache.enabled",
	"spark.rapids.memory.gpu.allocFraction",
	"spark.rapids.memory.gpu.maxAllocFraction",
	"spark.rapids.memory.gpu.minAllocFraction",
	"spark.rapids.memory.gpu.pool",
	"spark.rapids.memory.gpu.reserve",
	"spark.rapids.memory.host.offHeapLimit.enabled",
	"spark.rapids.memory.host.offHeapLimit.size",
	"spark.rapids.memory.host.spillStorageSize",
	"spark.rapids.memory.pinnedPool.size",
	"spark.rapids.shuffle.mode",
	"spark.rapids.shuffle.multiThreaded.reader.threads",
	"spark.rapids.shuffle.multiThreaded.writer.threads",
	"spark.rapids.sql.batchSizeBytes",
	"spark.rapids.sql.concurrentGpuTasks",
	"spark.rapids.sql.concurrentGpuTasks.dynamic",
	"spark.rapids.sql.enabled",
	"spark.rapids.sql.format.parquet.reader.type",
	"spark.rapids.sql.metrics.level",
	"spark.rapids.sql.multiThreadedRead.numThreads",
	"spark.rapids.sql.reader.batchSizeBytes",
	"spark.rapids.sql.reader.batchSizeRows",
	"spark.reducer.maxSizeInFlight",
	"spark.scheduler.listenerbus.eventqueue.capacity",
	"spark.scheduler.mode",
	"spark.serializer",
	"spark.shuffle.compress",
	"spark.shuffle.file.buffer",
	"spark.shuffle.manager",
	"spark.shuffle.service.enabled",
	"spark.speculation",
	"spark.sql.adaptive.advisoryPartitionSizeInBytes",
	"spark.sql.adaptive.autoBroadcastJoinThreshold",
	"spark.sql.adaptive.coalescePartitions.enabled",
	"spark.sql.adaptive.coalescePartitions.initialPartitionNum",
	"spark.sql.adaptive.coalescePartitions.minPartitionSize",
	"spark.sql.adaptive.coalescePartitions.parallelismFirst",
	"spark.sql.adaptive.enabled",
	"spark.sql.adaptive.skewJoin.enabled",
	"spark.sql.autoBroadcastJoinThreshold",
	"spark.sql.cbo.enabled",
	"spark.sql.codegen.wholeStage",
	"spark.sql.files.maxPartitionBytes",
	"spark.sql.files.openCostInBytes",
	"spark.sql.join.preferSortMergeJoin",
	"spark.sql.shuffle.partitions",
	"spark.task.cpus",
	"spark.task.maxFailures",
	"spark.task.resource.gpu.amount",
};

static int
by_name(const void *name, const void *entry)
{
	return str_cmp(*(const struct str *)name, str_of(*(const char *const *)entry));
}

static void
write_setting(struct spark_log *log, struct str name, struct token value, int64_t query)
{
	struct out *o = log_early_record(log, KIND_SETTING);

	out_text(o, name);
	out_free_text(o, value);
	out_int(o, query);
	out_int(o, MAX(log->piece.part, 0) * 1000000 + log->piece.settings_seen);
	out_end(o);
}

void
write_settings(struct spark_log *log, struct token object, int64_t query)
{
	static struct json_keys any_keys;
	struct json_walk w = json_object(&any_keys);
	struct json j = {0};

	if (object.type != JSON_OBJECT)
		return;
	json_start(&j, object.text);
	while (json_member(&j, &w) != JSON_END) {
		struct token value = json_value(&j);

		log->scratch.n = 0;
		token_put(&log->scratch, w.key);

		struct str name = buf_str(&log->scratch);
		if (bsearch(&name, listed, COUNT(listed), sizeof(*listed), by_name))
			write_setting(log, name, value, query);
	}
}

void
read_environment(struct spark_log *log)
{
	JSON_KEYS(keys, "Spark Properties");
	struct token properties = {0};

	json_members(&log->json, &keys, &properties);
	if (!json_finish(&log->json))
		return;
	log->piece.settings_seen++;
	write_settings(log, properties, NONE);
}

void
read_rapids_build(struct spark_log *log)
{
	JSON_KEYS(keys, "sparkRapidsBuildInfo");
	struct token build = {0};

	json_members(&log->json, &keys, &build);
	if (json_finish(&log->json) && member_of(build, "version").type == JSON_STRING)
		write_setting(log, S("rapids.version"), member_of(build, "version"), NONE);
}
