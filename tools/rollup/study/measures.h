/* measures.h - the metrics that replays and findings go by, looked up once for a stage. */
#ifndef ROLLUP_STUDY_MEASURES_H
#define ROLLUP_STUDY_MEASURES_H
#include "model/figures.h"

/* clang-format off */
#define MEASURES(X) \
	X(duration) X(failedDuration) X(killedDuration) X(executorRunTime) X(executorCPUTime) \
	X(executorDeserializeTime) X(schedulerDelay) X(jvmGCTime) X(resultSize) \
	X(peakExecutionMemory) X(memoryBytesSpilled) X(diskBytesSpilled) X(sr_fetchWaitTime) \
	X(sr_totalBytesRead) X(sr_recordsRead) X(sw_bytesWritten) X(sw_writeTime) \
	X(sw_recordsWritten) X(input_bytesRead) X(input_recordsRead) X(output_bytesWritten) \
	X(peakJVMHeapMemory) X(peakOffHeapUnifiedMemory) X(gpuSemaphoreWait) X(gpuRetryCount) \
	X(gpuSplitAndRetryCount) X(gpuRetryBlockTime) X(gpuRetryComputationTime) \
	X(gpuSpillToHostTime) X(gpuSpillToDiskTime) X(gpuSpillBlockTime) X(gpuSpillToDiskBytes) \
	X(gpuMaxTaskFootprint) X(gpuMaxDeviceMemoryBytes) X(gpuMaxHostMemoryBytes) \
	X(gpuMaxDiskMemoryBytes) X(gpuMaxConcurrentGpuTasks)
#define MEASURE_ENUMERATOR(name) M_##name,
enum measure { MEASURES(MEASURE_ENUMERATOR) MEASURE_COUNT };
/* clang-format on */

/* Times are in ms. A metric that the stage lacks has no series, and a sum of 0. */
struct measures {
	double sum[MEASURE_COUNT];
	struct series series[MEASURE_COUNT];
};

/* Notes which measure each metric is. It must come before any stage is measured. */
void name_measures(struct glossary *g);
void measure_stage(const struct group *stage, struct measures *m);
/* A spill to disk can run inside one to the host, so those two are not added. */
double gpu_spill_ms(const struct measures *m);
/* A series' total in the unit that it is shown in. */
double series_amount(const struct series *s);

#endif
