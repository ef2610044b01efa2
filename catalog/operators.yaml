# What a plan's timers measure, and which operators of Spark, RAPIDS and Photon do the same work.
# evstat-catalog(5) describes the keys. Photon's source is not public: its entries go by the
# metrics' names, and by a log in which each cumulative time is the sum of the exclusive ones.
timers:
  # Spark
  - {name: scan time, kind: own, operator: Scan}
  - {name: sort time, kind: own}
  - {name: shuffle write time, kind: own, operator: Exchange}
  - {name: task commit time, kind: own, operator: Write}
  - {name: fetch wait time, kind: wait, operator: Exchange}
  - {name: time in aggregation build, kind: inclusive, aliases: [aggregate time]}
  - {name: time to build hash map, kind: inclusive}
  - {name: duration, kind: pipeline}
  - {name: remote reqs duration, kind: part, aliases: [remote merged reqs duration]}
  # RAPIDS
  - name: op time
    kind: own
    aliases: [op time (legacy), operator time, GPU op time]
  - name: rs. shuffle write time
    kind: own
    operator: Exchange
    aliases:
      - RAPIDS shuffle shuffle write time
      - rs. shuffle read time
      - RAPIDS shuffle shuffle read time
      - op time (shuffle read)
      - op time (shuffle write partitioning)
      - op time (shuffle write partition & serial)
      - operator time (shuffle write partition & serial)
  - {name: total time, kind: inclusive}
  - name: stream time
    kind: part
    description: These wait for a child, lie inside another timer, or run on other threads.
    aliases:
      - build time
      - collect batch time
      - concat batch time
      - aggregation time
      - join time
      - filter time
      - repartition time
      - time in heuristic
      - buffer time
      - GPU decode time
      - time to read fs data
      - time to write data to buffer
      - cached data read time
      - cached footer read time
      - GPU semaphore wait time
      - rs. serialization time
      - rs. deserialization time
      - rs. shuffle combine time
      - rs. shuffle write io time
  # Photon
  - {name: exclusive time, kind: own}
  - {name: cumulative time, kind: inclusive}
  - {name: stage duration, kind: inclusive}

operators:
  - {name: Scan, role: scan, aliases: [BatchScan, FileScan, HiveTableScan, TableScan]}
  - {name: InMemoryTableScan, role: main}
  - {name: Range, role: main}
  - name: Write
    role: write
    aliases:
      - InsertIntoHadoopFsRelationCommand
      - InsertIntoHiveTable
      - CreateDataSourceTableAsSelectCommand
      - CreateHiveTableAsSelectCommand
      - AppendData
      - OverwriteByExpression
      - OverwritePartitionsDynamic
  - {name: BroadcastHashJoin, role: join}
  - name: ShuffledJoin
    role: join
    aliases: [SortMergeJoin, ShuffledHashJoin, ShuffledSymmetricHashJoin, ShuffledAsymmetricHashJoin]
  - {name: NestedLoopJoin, role: join, aliases: [BroadcastNestedLoopJoin, CartesianProduct]}
  - name: Aggregate
    role: main
    aliases: [HashAggregate, ObjectHashAggregate, SortAggregate, Agg, GroupingAgg]
  - {name: Sort, role: main}
  - {name: TopN, role: main, aliases: [TakeOrderedAndProject, TopK]}
  - {name: Window, role: main, aliases: [RunningWindow, BatchedBoundedWindow, WindowGroupLimit]}
  - {name: Generate, role: main}
  - {name: Expand, role: main}
  - name: Python
    role: main
    aliases: [BatchEvalPython, ArrowEvalPython, MapInPandas, MapInArrow, FlatMapGroupsInPandas]
  - {name: Filter, role: minor}
  - {name: Project, role: minor}
  - name: Exchange
    role: exchange
    aliases: [ColumnarExchange, ShuffleExchangeSink, ShuffleExchangeSource]
  - {name: BroadcastExchange, role: broadcast}
  - {name: Transfer, role: transfer, aliases: [ColumnarToRow, RowToColumnar, HostColumnarToGpu]}
  - {name: Coalesce, role: other, aliases: [CoalesceBatches, ShuffleCoalesce]}
