# What each metric means. The keys are described in evstat-catalog(5).
# This file is built into the programs; accumnorm --catalog FILE adds to it and overrides it.
metrics:

  # The RAPIDS plugin
  - name: gpuTime
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time holding the GPU semaphore.
  - name: gpuSemaphoreWait
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time waiting for the GPU semaphore.
  - name: gpuRetryCount
    family: gpu
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Retries after the GPU ran out of memory.
  - name: gpuSplitAndRetryCount
    family: gpu
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Retries that first had to split their input.
  - name: gpuRetryBlockTime
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time blocked before a retry, waiting for memory.
  - name: gpuRetryComputationTime
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time spent on work that had to be done again.
  - name: gpuSpillToHostTime
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time spilling from the GPU to host memory.
  - name: gpuSpillToDiskTime
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time spilling to disk.
  - name: gpuReadSpillFromHostTime
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time reading spilled data back from host memory.
  - name: gpuReadSpillFromDiskTime
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time reading spilled data back from disk.
  - name: gpuSpillBlockTime
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time spilling, before release 23.12.
  - name: gpuReadSpillTime
    family: gpu
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time reading spilled data back, before release 23.12.
  - name: gpuSpillToHostBytes
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Data spilled from the GPU to host memory.
  - name: gpuSpillToDiskBytes
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Data spilled to disk.
  - name: gpuDiskWriteSavedBytes
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Disk writes that were avoided.
  - name: gpuMaxDeviceMemoryBytes
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: Peak GPU memory in use while the task ran.
  - name: gpuMaxHostMemoryBytes
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The executor's peak host memory, as the task saw it.
  - name: gpuMaxPageableMemoryBytes
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The executor's peak pageable memory, as the task saw it.
  - name: gpuMaxPinnedMemoryBytes
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The executor's peak pinned memory, as the task saw it.
  - name: gpuMaxDiskMemoryBytes
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The executor's peak of spilled data on disk, as the task saw it.
  - name: gpuMaxTaskFootprint
    family: gpu
    source: accumulable
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The task's own peak GPU memory (plugin 25.06 and later).
  - name: gpuOnGpuTasksWaitingGPUAvgCount
    family: gpu
    source: accumulable
    unit: count
    valueForm: decimal
    storageScale: 1000
    aggregation: max
    description: The mean number of tasks waiting for the GPU, as the task saw it.
  - name: gpuOnGpuTasksWaitingGPUMaxCount
    family: gpu
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The most tasks waiting for the GPU at once.
  - name: gpuMaxConcurrentGpuTasks
    family: gpu
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The most tasks on the GPU at once.
  - name: multithreadReaderMaxParallelism
    family: gpu
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The most threads of the multithreaded reader at work at once.
  - name: perfio.s3.netty.executors
    family: perfio
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Executors that read S3 with the Netty client.
  - name: perfio.s3.crt.executors
    family: perfio
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Executors that read S3 with the CRT client.
  - name: perfio.s3.s3a.executors
    family: perfio
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Executors that read S3 with Hadoop's S3A.
  - name: perfio.s3.iceberg.fallbacks
    family: perfio
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Iceberg reads that fell back from PerfIO.
  - name: perfio.gcs.http.executors
    family: perfio
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Executors that read GCS over HTTP.
  - name: perfio.gcs.grpc.executors
    family: perfio
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Executors that read GCS over gRPC.
  - name: perfio.s3.requestLimiter.totalWaitTime
    family: perfio
    source: accumulable
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time waiting on the S3 request limiter.
  - name: perfio.s3.requestLimiter.maxWaitingRequests
    family: perfio
    source: accumulable
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The most requests held by the S3 request limiter at once.

  # Spark's task metrics: the columns of a task record, and three that stagestat derives
  - name: duration
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: From the task's launch to its end, as the driver saw them.
  - name: executorDeserializeTime
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time deserializing the task.
  - name: executorDeserializeCPUTime
    family: spark
    source: taskModel
    unit: ns
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: CPU time deserializing the task.
  - name: executorRunTime
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time running the task.
  - name: executorCPUTime
    family: spark
    source: taskModel
    unit: ns
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: CPU time of the task's own thread.
  - name: peakExecutionMemory
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: Peak memory for shuffles, joins and aggregations.
  - name: resultSize
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: The result sent to the driver.
  - name: jvmGCTime
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time the JVM spent collecting garbage while the task ran.
  - name: resultSerializationTime
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time serializing the result.
  - name: memoryBytesSpilled
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Spilled data, at its size in memory.
  - name: diskBytesSpilled
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Spilled data, at its size on disk.
  - name: sr_remoteBlocksFetched
    family: spark
    source: taskModel
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Shuffle blocks read from other executors.
  - name: sr_localBlocksFetched
    family: spark
    source: taskModel
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Shuffle blocks read locally.
  - name: sr_fetchWaitTime
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time waiting for shuffle blocks.
  - name: sr_remoteBytesRead
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Shuffle data read from other executors.
  - name: sr_remoteBytesReadToDisk
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Remote shuffle data fetched to disk.
  - name: sr_localBytesRead
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Shuffle data read locally.
  - name: sr_totalBytesRead
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Shuffle data read, local and remote.
  - name: sw_bytesWritten
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Shuffle data written.
  - name: sw_writeTime
    family: spark
    source: taskModel
    unit: ns
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Time writing shuffle data.
  - name: sw_recordsWritten
    family: spark
    source: taskModel
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Shuffle records written.
  - name: input_bytesRead
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Input read.
  - name: input_recordsRead
    family: spark
    source: taskModel
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Input records read.
  - name: output_bytesWritten
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Output written.
  - name: output_recordsWritten
    family: spark
    source: taskModel
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Output records written.
  - name: schedulerDelay
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Duration less run, deserialize, result serialization and getting-result time, as in Spark's UI.
  - name: sr_recordsRead
    family: spark
    source: taskModel
    unit: count
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: Shuffle records read.
  - name: peakJVMHeapMemory
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The executor's peak heap in use, where it was sampled.
  - name: peakJVMOffHeapMemory
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The executor's peak JVM memory outside the heap, such as metaspace, where it was sampled.
  - name: peakOffHeapUnifiedMemory
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The executor's peak use of spark.memory.offHeap.size, where it was sampled.
  - name: peakResidentMemory
    family: spark
    source: taskModel
    unit: bytes
    valueForm: integer
    storageScale: 1
    aggregation: max
    description: The peak resident memory of the executor's JVM, Python and other processes, added up, where it was sampled.
  - name: failedDuration
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: The duration of an attempt that failed.
  - name: killedDuration
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: The duration of an attempt that was killed.
  - name: speculativeDuration
    family: spark
    source: taskModel
    unit: ms
    valueForm: integer
    storageScale: 1
    aggregation: sum
    description: The duration of a speculative attempt, whatever its outcome.

  # Spark's accumulators behind the task metrics. Spark sums them all, the peak included.
  - {name: internal.metrics.executorDeserializeTime, unit: ms, aggregation: sum}
  - {name: internal.metrics.executorDeserializeCpuTime, unit: ns, aggregation: sum}
  - {name: internal.metrics.executorRunTime, unit: ms, aggregation: sum}
  - {name: internal.metrics.executorCpuTime, unit: ns, aggregation: sum}
  - {name: internal.metrics.peakExecutionMemory, unit: bytes, aggregation: sum}
  - {name: internal.metrics.resultSize, unit: bytes, aggregation: sum}
  - {name: internal.metrics.jvmGCTime, unit: ms, aggregation: sum}
  - {name: internal.metrics.resultSerializationTime, unit: ms, aggregation: sum}
  - {name: internal.metrics.memoryBytesSpilled, unit: bytes, aggregation: sum}
  - {name: internal.metrics.diskBytesSpilled, unit: bytes, aggregation: sum}
  - {name: internal.metrics.shuffle.read.remoteBlocksFetched, unit: count, aggregation: sum}
  - {name: internal.metrics.shuffle.read.localBlocksFetched, unit: count, aggregation: sum}
  - {name: internal.metrics.shuffle.read.fetchWaitTime, unit: ms, aggregation: sum}
  - {name: internal.metrics.shuffle.read.remoteBytesRead, unit: bytes, aggregation: sum}
  - {name: internal.metrics.shuffle.read.remoteBytesReadToDisk, unit: bytes, aggregation: sum}
  - {name: internal.metrics.shuffle.read.localBytesRead, unit: bytes, aggregation: sum}
  - {name: internal.metrics.shuffle.write.bytesWritten, unit: bytes, aggregation: sum}
  - {name: internal.metrics.shuffle.write.writeTime, unit: ns, aggregation: sum}
  - {name: internal.metrics.shuffle.write.recordsWritten, unit: count, aggregation: sum}
  - {name: internal.metrics.input.bytesRead, unit: bytes, aggregation: sum}
  - {name: internal.metrics.input.recordsRead, unit: count, aggregation: sum}
  - {name: internal.metrics.output.bytesWritten, unit: bytes, aggregation: sum}
  - {name: internal.metrics.output.recordsWritten, unit: count, aggregation: sum}
  - {name: internal.metrics.shuffle.read.recordsRead, unit: count, aggregation: sum}
