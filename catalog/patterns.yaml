# What the nodes of a plan do, and what decides the number of a stage's tasks. The first entry that
# fits a node, and has the key that is wanted, is taken. evstat-catalog(5) describes the keys.
# A `source` is the file of Spark in which the behaviour was read.
patterns:
  # Nodes that only pass rows on, and are left out of a leaf's name.
  - name: wrapper
    operator: [WholeStageCodegen, InputAdapter, AdaptiveSparkPlan, '*QueryStage', '*ShuffleRead*',
               Reused*, WriteFiles, Union, '*Limit', Subquery*, InMemoryRelation, Transfer, Coalesce,
               '*MapStage', ResultStage, Adapter, LocalTableScan]
    does: ''
  - {name: no-output, operator: [Write, WriteToDataSourceV2], text: ['*NoopWrite*', '*noop-table*', '*Noop*Write*'], does: ''}

  # What the others do.
  - {name: text-files, operator: Scan, form: [CSV, JSON, Text, XML], does: 'parsing {form}[ of {table}]'}
  - {name: rdd-scan, nodeName: ['Scan ExistingRDD*', Scan], does: computing an RDD}
  - {name: one-row, nodeName: Scan OneRowRelation*, does: ''}
  - name: database
    operator: Scan
    form: JDBC
    does: reading[ {table}] from a database
    why: a database is read in as many parts as its option numPartitions says
    more: Read it in parts, with the options partitionColumn, lowerBound, upperBound and numPartitions={wanted}{site}.
    fewer: Lower its option numPartitions to {wanted}{site}.
    source: JDBCRelation.scala
  - {name: scan, operator: Scan, does: ['{if table}reading[ {form} of] {table}', '[reading {form}][{unless form}{operator}]']}
  - {name: write, operator: Write, does: 'writing[ {form}][ to {table}]'}
  - {name: computing, operator: Project, text: '* AS *', does: '[{calls} in ]{operator}'}
  - {name: selecting, operator: Project, does: '[{calls} in {operator}]'}
  - {name: filter, operator: [Filter, Generate, Python], does: '[{calls} in ]{operator}'}
  - {name: aggregate, operator: [Aggregate, Window], does: '{operator}[ of {calls}][ by {keys}]'}
  - {name: join, operator: ['*Join'], does: '{operator}[ ({form})][ on {keys}]'}
  - {name: broadcast, operator: BroadcastExchange, does: collecting rows for a broadcast}
  - name: range-exchange
    operator: Exchange
    form: range
    does: '[{if shuffles}serialising for a shuffle][{unless shuffles}sampling rows for a sort]'
    source: ShuffleExchangeExec.scala
  - {name: exchange, operator: Exchange, does: '[{if shuffles}serialising for a shuffle]'}

  # Why the GPU plugin leaves a node on the CPU. The source is its GpuOverrides.scala, which has no rule for these.
  - name: object-operator
    operator: [DeserializeToObject, MapElements, MapPartitions, MapGroups, AppendColumns*, CoGroup, FlatMapGroupsInR*]
    stays: the plugin cannot run a function on JVM objects
  - {name: python-by-row, operator: BatchEvalPython*, stays: the plugin cannot run a Python UDF that takes one row at a time}
  - {name: udf, operator: [Project, Filter, Generate, Aggregate], text: ['*UDF(*', '*UDF:*'], stays: '{operator} calls a UDF'}
  - {name: rdd-rows, nodeName: ['Scan ExistingRDD*', Scan], stays: its rows come from an RDD}
  - {name: no-gpu-reader, operator: Scan, form: [JDBC, Text, XML], stays: 'the plugin has no reader for {form}'}

  # What fixes the number of a stage's tasks, with the ways to more and to fewer.
  - name: checkpoint
    operator: [StateStore*, SessionWindowStateStore*, StreamingDeduplicate*, StreamingSymmetricHashJoin,
               StreamingGlobalLimit, FlatMapGroups*WithState, TransformWithState*]
    why: the stream's checkpoint fixes the partitions of its state
    more: >-
      The checkpoint keeps this number whatever is set later: start the stream from a new checkpoint,
      with spark.sql.shuffle.partitions at {wanted}.
    fewer: >-
      The checkpoint keeps this number whatever is set later: start the stream from a new checkpoint,
      with spark.sql.shuffle.partitions at {wanted}.
    source: OffsetSeq.scala
  - name: coalesce
    operator: Coalesce
    text: ['Coalesce [0-9]*', 'GpuCoalesce [0-9]*']
    why: coalesce({tasks}) narrows all the steps back to the last shuffle
    more: Change .coalesce({tasks}) to .repartition({tasks}), which lets the steps before it keep their tasks{site}.
    fewer: Change .coalesce({tasks}) to .coalesce({wanted}){site}.
    source: basicPhysicalOperators.scala
  - name: repartition
    operator: Exchange
    origin: [REPARTITION_BY_NUM, REPARTITION_WITH_NUM]
    why: the program calls repartition({tasks})
    more: >-
      Change .repartition({tasks}) to .repartition({wanted}){site}. No setting overrides it. Before a
      write, that also gives as many files.
    fewer: Change .repartition({tasks}) to .repartition({wanted}){site}. No setting overrides it.
    source: ShuffleExchangeExec.scala
  - name: old-repartition
    operator: Exchange
    form: roundrobin
    origin: ''
    why: the program calls repartition({tasks})
    more: >-
      Change .repartition({tasks}) to .repartition({wanted}){site}. No setting overrides it. Before a
      write, that also gives as many files.
    fewer: Change .repartition({tasks}) to .repartition({wanted}){site}. No setting overrides it.
    source: ShuffleExchangeExec.scala, which prints no origin before 3.1
  - name: single-partition
    operator: Exchange
    form: single
    why: '[{if window}a window with no partitionBy][{unless window}a limit or an aggregate with no keys] sends all rows to a single partition'
    more:
      - >-
        {if window}Give the window keys, as in Window.partitionBy(key).orderBy(...); to number all rows,
        use monotonically_increasing_id or zipWithIndex{site}. No setting splits it.
      - Add .repartition({wanted}) after the limit or the aggregate, before the costly steps{site}. No setting splits it.
    source: EnsureRequirements.scala
  - name: buckets
    operator: Scan
    origin: BUCKETS
    why: a bucketed table is read with one task for each bucket
    more: >-
      Write[ '{table}'] again with at least {wanted} buckets, or add .repartition({wanted}) after reading
      it{site}. The size of a split does not count for such a scan.
    fewer: Write[ '{table}'] again with about {wanted} buckets.
    source: DataSourceScanExec.scala
  - name: iceberg
    operator: Scan
    form: Iceberg
    why: the table planned that many splits
    more:
      - "{if cuttable}Read[ '{table}'] with the option split-size at {piece}, or add .repartition({wanted}) after it{site}."
    source: Iceberg, SparkReadOptions.java
  - name: stream-source
    operator: MicroBatchScan
    why: the stream's source has that many partitions
    more: Give the source {wanted} partitions, as Kafka's option minPartitions does, or add .repartition({wanted}) after it.
    source: KafkaOffsetRangeCalculator.scala
  - name: cache
    operator: InMemoryTableScan
    does: reading the cache
    why: the cache that it reads has that many partitions
    more: Add .repartition({wanted}) before the data is cached{site}.
    fewer: Add .coalesce({wanted}) before the data is cached{site}.
    source: InMemoryTableScanExec.scala
  - name: range
    operator: Range
    why: the range was made with that many partitions
    more: Give spark.range the argument numPartitions={wanted}{site}.
    fewer: Give spark.range the argument numPartitions={wanted}{site}.
    source: basicPhysicalOperators.scala

  # These fit no node. They are chosen by what the stage read, and how much.
  - name: adaptive-merge
    why: adaptive execution merged [{partitions:shuffle partition}][{unless partitions}its shuffle partitions], which held {shuffleBytes:bytes}
    more:
      - >-
        {if autoShuffle}spark.databricks.adaptive.autoOptimizeShuffle chose too few partitions: turn it
        off for this query, and give spark.sql.shuffle.partitions the value {wanted}.
      - >-
        {if fewKeys}Each task still had far more than Spark merges up to, so its key[, {keys},] has too few
        values: add a column to it, or a salt. No setting helps.
      - >-
        For {wanted:task} of {piece:bytes} each, set
        {set spark.sql.adaptive.coalescePartitions.minPartitionSize <= $leastPiece,
        spark.sql.adaptive.advisoryPartitionSizeInBytes <= $aimedPiece,
        spark.sql.shuffle.partitions >= $wanted}.
    fewer:
      - 'Let it merge further: set {set spark.sql.adaptive.coalescePartitions.parallelismFirst = false}.'
    source: ShufflePartitionsUtil.scala
  - name: shuffle-setting
    why: it has a task for each shuffle partition
    more:
      - >-
        {if autoShuffle}spark.databricks.adaptive.autoOptimizeShuffle chose too few partitions: turn it
        off for this query, and give spark.sql.shuffle.partitions the value {wanted}.
      - >-
        {if adaptive}For {wanted:task} of {piece:bytes} each, set
        {set spark.sql.adaptive.coalescePartitions.minPartitionSize <= $leastPiece,
        spark.sql.adaptive.advisoryPartitionSizeInBytes <= $aimedPiece,
        spark.sql.shuffle.partitions >= $wanted}.
      - For {wanted:task}[, which is {waves:wave} of {slots}], set {set spark.sql.shuffle.partitions >= $wanted}.
    fewer:
      - '{if enough}No shuffle of this run needs more than {enough}: set {set spark.sql.shuffle.partitions <= $enough}.'
      - >-
        {unless stream}Other shuffles need as many, so let Spark merge the small ones: set
        {set spark.sql.adaptive.enabled = true, spark.sql.adaptive.coalescePartitions.enabled = true}.
      - 'Other shuffles need as many: set {set spark.sql.shuffle.partitions <= $wanted}.'
    source: SQLConf.scala
  - name: rdd-shuffle
    text: [ShuffledRDD*, CoGroupedRDD*]
    why: it has a task for each partition of its RDD shuffle
    more: Give its shuffle {wanted} partitions, as in .reduceByKey(f, {wanted}) or .repartition({wanted}).
    fewer: Give its shuffle {wanted} partitions, as in .reduceByKey(f, {wanted}).
    source: Partitioner.scala
  - name: whole-files
    why: its files were not split, as a gzip or a multiLine file cannot be
    more: >-
      Store[ '{table}'][{unless table} its input] as {wanted} files or more, or in a splittable form such as Parquet. Adding
      .repartition({wanted}) straight after the read spreads only the steps that follow it{site}.
    source: FileFormat.scala and PartitionedFileUtil.scala
  - name: file-splits
    why: its files were cut or packed into that many splits
    more:
      - '{if cuttable}For {wanted:task} of {piece:bytes} each, set {set spark.sql.files.maxPartitionBytes <= $piece}.'
      - These files cannot be cut finer, so add .repartition({wanted}) after reading[ '{table}']{site}.
    fewer:
      - '{if cuttable}For {wanted:task} of {piece:bytes} each, set {set spark.sql.files.maxPartitionBytes >= $piece}.'
    source: FilePartition.scala
  - name: hadoop-splits
    text: ['textFile*', '*,textFile*', '*[hH]adoopFile*', '*sequenceFile*']
    why: Hadoop cut its input into that many splits
    more: Ask for {wanted} partitions where it is read, as in textFile(path, {wanted}), or add .repartition({wanted}) after that.
    source: HadoopRDD.scala
  - name: listing
    text: Listing leaf files and directories for *
    why: it has a task for each directory that it lists
    fewer: >-
      List several directories in each task: set
      {set spark.sql.sources.parallelPartitionDiscovery.parallelism <= $wanted}. Fewer partition
      directories would save more.
    source: HadoopFSUtils.scala
  - name: gang
    why: the program chose that number, and they must all run at once
    more: >-
      Give its input more partitions. If a library runs it, ask that for more workers instead, as with
      XGBoost's num_workers or LightGBM's numTasks. Each task needs a slot of its own[, and the cluster had {slots}].
    source: DAGScheduler.scala; XGBoost's XGBoost.scala, which repartitions its input itself
  - name: unknown
    more: Make its input with {wanted} partitions, or add .repartition({wanted}) before the costly step{site}.
    fewer: Add .coalesce({wanted}) after its input is read or made{site}.

  # What the rules ask of a node.
  - {name: bridged, nodeName: Gpu*, text: '*GpuCpuBridge(*', source: "The plugin, GpuCpuBridgeExpression.scala"}
  - {name: merged-read, operator: [AQEShuffleRead, CustomShuffleReader], text: '* coalesced*'}
  - {name: compressed-whole, operator: Scan, location: ['*.gz', '*.gz, *', '*.zst', '*.zst, *']}
  - {name: delta, operator: Scan, form: Delta}
  - {name: parquet, operator: Scan, form: [Parquet, parquet, Delta]}
  - {name: orc, operator: Scan, form: [ORC, orc]}
  - {name: delta-merge, operator: MergeIntoCommand*}
  - {name: iceberg-write, operator: Write, text: ['*Iceberg*', '*iceberg*']}
  - {name: hudi-write, operator: '*HoodieTableCommand'}
  - {name: first-rows, operator: CollectLimit}
  - {name: cartesian, operator: CartesianProduct}
  - {name: not-in, operator: NestedLoopJoin, form: LeftAnti, text: '* OR isnull(*', source: subquery.scala}
  - {name: by-the-program, operator: Exchange, origin: [REPARTITION*, REBALANCE*]}
  - {name: split-join, operator: ShuffledJoin, text: '*(skew=true)*'}
  - {name: runtime-filter, operator: Filter, text: '*might_contain(*', source: InjectRuntimeFilter.scala}
  - {name: needs-partitioning, operator: [Window, ShuffledJoin, Aggregate], source: OptimizeSkewedJoin.scala}
  - {name: partial-aggregate, operator: Aggregate, text: '*functions=\[partial_*'}
  - {name: row-count, operator: Aggregate, text: ['*=\[\], functions=\[count(1)\]*', '*=\[\], functions=\[partial_count(1)\]*']}
  - {name: changes-rows, operator: [Generate, Expand, Sample, '*Limit', TopN, Python, Map*, FlatMap*, AppendColumns*]}
  - {name: costly-operator, operator: [ShuffledJoin, NestedLoopJoin, Window, Generate, Python, Map*, FlatMap*]}
  - {name: own-code, operator: ['*'], text: ['*UDF(*', '*UDF:*', 'Map*', 'FlatMap*']}
  - {name: hive-insert, operator: InsertIntoHiveTable, source: InsertIntoHiveTable.scala}
  - {name: driver-rows, nodeName: 'Scan ExistingRDD*'}
  - {name: explode, operator: Generate, text: ['*Generate explode(*', '*Generate posexplode(*', '*Generate inline(*']}
  - {name: sort-aggregate, operator: SortAggregate}
  - {name: tagged-aggregate, operator: Aggregate, text: ['*(gid#*', '*, gid#*'], source: RewriteDistinctAggregates.scala}
  - {name: spreading, operator: Exchange, form: [roundrobin, hash], origin: ['', REPARTITION*], except: '*hashpartitioning(*), \[id=*'}
  # These do as well on any even partitions. A partial aggregate is the only one before a shuffle of its own.
  - name: any-partitioning
    operator: [WholeStageCodegen, InputAdapter, '*QueryStage', '*ShuffleRead*', Project, Filter, Transfer,
               BroadcastHashJoin, Aggregate, Expand, '*EvalPython', AdaptiveSparkPlan, WriteFiles]
    except: '*functions=\[[!p]*'
  # A join may split the side that it streams, and broadcast the other.
  - name: streams-left
    operator: ShuffledJoin
    form: [Inner, Cross, LeftOuter, LeftSemi, LeftAnti, ExistenceJoin]
    source: joins.scala and OptimizeSkewedJoin.scala
  - {name: streams-right, operator: ShuffledJoin, form: [Inner, Cross, RightOuter]}

  # The nodes that three of the report files list.
  - {name: listed-source, nodeName: [Scan*, NativeScan*, '*GpuScan*', '*BatchScan*', PhotonScan*]}
  - name: listed-write
    nodeName: ['*InsertIntoHadoopFsRelationCommand*', '*InsertIntoHiveTable*', '*AppendData*', '*OverwriteByExpression*',
               '*OverwritePartitionsDynamic*', '*AtomicReplaceTableAsSelect*', '*AtomicCreateTableAsSelect*',
               '*SaveIntoDataSourceCommand*', '*MergeIntoCommand*', '*WriteIntoDeltaCommand*', '*ReplaceData*', '*WriteDelta*']
  - name: listed-objects
    nodeName: [ExistingRDD, Scan ExistingRDD*, SerializeFromObject, DeserializeToObject, MapPartitions, MapElements,
               AppendColumns, AppendColumnsWithObject, MapGroups, FlatMapGroupsInR, FlatMapGroupsInRWithArrow, CoGroup]

  # And of a call site, a job's description or its reason for failing, or a pushed filter.
  - {name: call-site, text: ['* at *:[0-9]', '* at *:*[0-9][0-9]']}
  - name: runtime-call
    text: ['* at *MethodAccessor*.java:*', '* at CompletableFuture.java:*', '* at FutureTask.java:*',
           '* at ThreadPoolExecutor.java:*', '* at <unknown>:*']
  - {name: first-rows-call, text: [take at *, head at *, first at *, isEmpty at *, showString at *]}
  - {name: gang-call, text: ['foreachPartition at XGBoost.scala:*', 'reduce at LightGBM*.scala:*']}
  - {name: collect-call, text: [collect at *, collectAsList at *, collectToPython at *, toPandas at *, toLocalIterator at *]}
  - {name: count-call, text: count at *}
  - {name: probe-call, text: [count at *, isEmpty at *, showString at *, show at *]}
  - {name: rdd-call, text: [javaToPython at *, rdd at *]}
  - {name: rdd-join, text: ['join', 'join,*', 'leftOuterJoin', 'leftOuterJoin,*']}
  - {name: rdd-scopes, text: ['*,map', '*,map,*', '*flatMap*', '*mapValues*', '*ByKey*', '*keyBy*']}
  - {name: pandas-call, text: toPandas at *}
  - {name: python-call, text: ['* at *.py:*', '* at *MethodAccessor*.java:*', '* at <ipython-input-*', '* at <command-*']}
  - {name: inference, text: [csv at *, json at *, xml at *, load at *], source: CSVDataSource.scala and JsonDataSource.scala}
  - {name: text-scopes, text: ['Scan text*', 'Scan csv*', 'Scan json*']}
  - {name: columnar-scopes, text: ['Scan parquet*', 'Scan orc*']}
  - {name: reader-call, text: [load at *, parquet at *, orc at *, table at *]}
  - {name: broadcast-job, text: broadcast exchange (runId *), source: BroadcastExchangeExec.scala}
  - name: gave-up
    text: ['*Task * in stage * failed * times*', '* has failed the maximum allowable number of times*',
           '*Aborting TaskSet * cannot run anywhere*']
    source: TaskSetManager.scala and DAGScheduler.scala
  - {name: cancelled, text: 'Job [0-9]* cancelled*', source: DAGScheduler.scala}
  - {name: not-null, text: ['*IsNotNull(*)', '* IS NOT NULL']}
  # Conditions that Spark adds to a filter by what the rest of its plan is.
  - {name: added-condition, text: ['isnotnull(*', '*(isnotnull(*', '*might_contain(*', '*dynamicpruning*']}
  # Calls that cost less than keeping their result would, or whose result may differ each time.
  - name: cheap-call
    text: [abs, ceil, floor, round, bround, pmod, greatest, least, pow, POWER, SQRT, EXP, ln, LOG*, FLOOR, CEIL, hash, xxhash64,
           murmur3hash, length, size, substr, substring, concat, lower, upper, trim, ltrim, rtrim, year, quarter, month,
           dayof*, weekday, hour, minute, second, date_add, date_sub, datediff, StartsWith, EndsWith, Contains, isnan,
           nanvl, struct, named_struct, array, rand, randn, count, IN, INSET, NOT, atleastnnonnulls,
           reflect, java_method, uuid, shuffle]
  # Calls that parse the whole of a column, to give one part of it.
  - {name: parsing-call, text: [get_json_object, from_json, from_csv, xpath*], source: jsonExpressions.scala and xpath.scala}
  # Calls that Spark adds to a plan, and that are left out of a leaf's name.
  - name: syntax
    text: [cast, ansi_cast, isnotnull, isnull, if, coalesce, promote_precision, static*invoke, known*,
           normalizenanandzero, '*windowspecdefinition', '*specifiedwindowframe', toprettystring,
           dynamicpruningexpression, CheckOverflow, UnscaledValue, MakeDecimal, DecimalType, decimal,
           '[uU]nbounded*', currentrow*, Some, List, Seq, ArrayBuffer, '*partitioning']
