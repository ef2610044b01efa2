# The rules for findings: their thresholds, and the words of each case. evstat-findings(7) describes
# them, and evstat-catalog(5) the slots. Of a case's cures, the first that can be given is given.
# A case's words follow its rule's own, and a rule about failures shares the cases of failed and lost-work.
# `checked` says where the advice was read in Spark's or the plugin's source, or tried on a real run.
# A threshold that bounds a price has its `trial`: a run of Spark 4.1 on one or two cores, with and without.
findings:
  - name: all
    means: What a cure must save for any rule to report it. A rule may have its own value of each.
    thresholds: {leastSeconds: 2.5, leastShare: 0.05, leastTaskShare: 0.1, leastRunSeconds: 60, taskMs: 10, partitionMiB: 128,
                 partitionRatio: 4, hostChance: 0.02}
    trial: Each of 4,000 tasks with next to no rows cost 10 ms. partitionMiB is Spark's own size of a split.

  - name: failed
    title: Failed
    means: A query, a job, a stream or the application failed. Its cure is in catalog/failures.yaml.
    cases:
      - name: failed
        basis: measured
        says: >-
          {what} failed[ in stage {stageId}][, as did {others:other}][: {cause}][; its broadcast waited
          {queued:ms} for a slot][ ([{if lostExecutors}executor {executor} was lost: ][{error}:
          ]{message})]
        cures:
          - '{if lostExecutors}The executor''s own log says why it ended.'
          - '{if fetch}No executor was lost, so look for a long pause or a full disk on the one that held those shuffle files.'
          - '{if byTasks}It failed on every try, so no retry or setting will help: mend that error{site}.'
          - The event log shows no more of the cause. The driver's own log does.
      # These two are added to the words of any failure.
      - name: one-partition
        says: >-
          ; partition {partition} failed {tries} times, and [had read {ownBytes:bytes} by then, where a typical one has
          {usualBytes:bytes}][ran for {ownTime:ms} or more each time, where a typical one takes {usualTime:ms}]
        cures:
          - >-
            {if shuffled}The others passed, so make that partition smaller before adding memory. Its rows probably
            share one value[ of {by}]: filter that out if it is a null or a default, or add a salt to it{site}.
          - The others passed, so make that partition smaller before adding memory. Find its file, and split it.
      - name: one-host
        says: '; every one of those failures was on {host}, while tasks succeeded on {otherHosts:other host}'
        cures: >-
          Look at that host's disks, memory and logs, and take it out of the cluster.[ To have Spark leave such a
          host by itself, set {set spark.excludeOnFailure.enabled = true}.]

  - name: start
    title: Start
    means: The driver took long to set up, before its first job.
    thresholds: {leastSeconds: 30, leastShare: 0.2}
    checked: Spark, CoarseGrainedSchedulerBackend.isReady.
    cases:
      - name: setup
        basis: bound
        says: >-
          [{if jobs}the first job came {start:ms} after the start][{unless jobs}the application ran no job in
          {start:ms}][, though its executors were there after {ready:ms}]
        cures: >-
          The driver's own log shows where that went: [{unless local}in the start of the SparkContext, which waits for the
          cluster's queue, or ]in what the program does before its first action, such as opening a catalog or loading a
          model. Several jobs in one application pay it once.
  - name: waiting
    title: Waiting
    means: A job was running, but none of its tasks.
    thresholds: {leastSeconds: 5}
    checked: Spark, ExecutorAllocationManager.
    cases:
      - name: unstaffed
        basis: bound
        says: '{where} waited[ {largest:ms}] for an executor[; so did {others:other job}]'
        cures:
          - '{if lostExecutors}It waited for lost executors to be replaced: mend their loss, which is under Failures.'
          - '{if first}Have them ready before they are needed: set {set spark.dynamicAllocation.initialExecutors >= $executors}.'
          - '{unless first}Keep one, at the price of its idle cores: set {set spark.dynamicAllocation.minExecutors >= 1}.'
          - The log does not show why none came sooner. See whether the cluster's queue or its nodes had room; smaller executors are placed sooner.
      - name: staffed
        basis: bound
        says: '{where} had no task running[ for {largest:ms}], though an executor had registered[; the rest is in {others:other job}]'
        cures:
          - >-
            {if first}These were the first tasks. The executors' logs show whether they were still
            starting[{if gpu} their GPUs][{if latecomers}, and the driver's whether it was waiting for more of them]. An
            application that is kept running pays this once.
          - The log does not show why. Look in the driver's own log at that time, for long pauses or a large task binary.
  - name: driver
    title: Driver
    means: The driver worked alone, inside a query or between two.
    thresholds: {leastSeconds: 5, leastShare: 0.1}
    checked: A run with a loop over collected rows, and again without.
    cases:
      - name: committing
        basis: bound
        says: the driver was committing the output of {where}[ for {largest:ms}; the rest is in {others:other query}]
        cures: Write fewer files, or use a committer or a table format that needs no renames.
      - name: listing
        basis: bound
        says: the driver was finding the files to read for {where}[ for {largest:ms}; the rest is in {others:other query}]
        cures: Filter on the table's partition columns, or compact it.
      - name: inside
        basis: bound
        says: the driver worked alone in {where}[ for {largest:ms}; the rest is in {others:other query}]
        cures:
          - >-
            {if hive}That came after the job of an insert into a Hive table, when the driver moves the files into place and
            loads each partition. Write fewer files and partitions, or make it a table of Spark's own, with USING parquet or delta.
          - >-
            The log does not show what it did. A thread dump of the driver does; planning, calls to the catalog
            and listing files all look like this.
      - name: outside
        basis: bound
        says: the driver worked alone, outside any query or job,[ for {largest:ms}] after {where}[; the rest is in {others:other stretch}]
        cures:
          - >-
            {if collected}That came after rows were collected to the driver. If the program works through them
            there, on one core, do that work in a query instead.
          - >-
            That is the program's own code, or its opening of tables, and the log does not show which. Profile
            the driver there.
  - name: planning
    title: Planning
    means: The driver analysed a very large plan, or very many small ones that are alike.
    thresholds: {columns: 100, operators: 300, planSeconds: 0.5, queries: 20, querySeconds: 3, workShare: 0.6}
    checked: Runs with a loop of withColumn and a loop of queries, and again without.
    cases:
      - name: large-plan
        basis: bound
        says: >-
          the driver worked alone for {gap:ms} before {what}, whose plan has [about {columns} computed
          columns][{unless columns}{operators:operator}] and took {planning:ms} to plan
        cures:
          - >-
            {if columns}The log does not show how the plan was built. If each column is added by a withColumn of
            its own, every call analyses the whole plan again: add them all in one select, or with withColumns.
          - >-
            The log does not show how the plan was built. If it grows step by step, every step analyses it
            again: build it in one, as with one union of all the parts, or cut it with localCheckpoint().
      - name: loop
        basis: bound
        says: '{queries:query} with the same plan as {what} took {each:ms} each, and their tasks would fill the cores for {work:ms} of that'
        cures: >-
          Each is planned and scheduled by itself. Replace the loop with one query, as with a groupBy or a join
          on the value that it loops over.
  - name: driver-rows
    title: Via driver
    means: Many rows passed through the driver's Python, one at a time.
    thresholds: {rows: 50000, leastRowMicros: 1, rowMicros: 60, valueMicros: 700}
    checked: Runs of toPandas and of createDataFrame, and again with the advice.
    trial: >-
      For each row of six columns, toPandas took 5.4 microseconds more than with Arrow, and createDataFrame of
      a list took 42. Each of 20,000 values of isin took 480. These allow for half as much again as the slower.
    cases:
      - name: to-pandas
        basis: bound
        says: the driver worked alone for {gap:ms} after {what}, which took {rows:row} without Arrow, so that each became a Python object
        cures:
          - >-
            Set {set spark.sql.execution.arrow.pyspark.enabled = true}. That needs pyarrow on the driver, and gives
            arrays and structs as other Python types.
          - Set {set spark.sql.execution.arrow.enabled = true}, which needs pyarrow on the driver.
          - Collect fewer rows, or write them to Parquet and read that with pandas.
      - name: long-list
        basis: bound
        says: the driver worked alone for {gap:ms} before {what}, which tests a column against a list of over {values:value}
        cures: >-
          Each value of isin() is sent and analysed by itself. Put them in a DataFrame, and join with it, as in
          df.join(broadcast(values), "id", "left_semi").
      - name: from-driver
        basis: bound
        says: the driver worked alone for {gap:ms} before {query}, whose {rows:row} come from a collection of its own
        cures:
          - >-
            {if pyspark}If the program gives createDataFrame a long list, Python checks and pickles each row. Read the
            rows from a file instead{site}, or pass a pandas DataFrame[ and set
            {set spark.sql.execution.arrow.pyspark.enabled = true}].
          - If the program builds those rows for parallelize or createDataFrame, read them from a file instead{site}.
  - name: ramp-up
    title: Ramp-up
    means: Tasks waited while executors were being added.
    checked: Spark, Utils.getDynamicAllocationInitialExecutors; a run, and again with the advice.
    cases:
      - name: late
        basis: replayed
        says: 'tasks waited while executors were added: work began on {first}, and there were {executors} only after {after:ms}'
        cures:
          - '{if databricks}Give the cluster a minimum of {executors:worker}, or a fixed size.'
          - >-
            {unless asked}Start with as many as it can use: set {set spark.dynamicAllocation.initialExecutors >= $start}.[ It
            was also slow to ask for more: set {set spark.dynamicAllocation.schedulerBacklogTimeout <= 1s}.]
          - The cluster was slow to grant them. See whether its queue or its nodes had room.
      - name: let-go
        basis: replayed
        says: 'tasks waited while executors were added: some of the {executors} were let go, and had to be asked for again'
        cures:
          - '{if databricks}Give the cluster a minimum of {executors:worker}, or a fixed size.'
          - 'Keep them, at the price of idle cores: set {set spark.dynamicAllocation.minExecutors >= $executors}.'
          - The cluster was slow to grant them. See whether its queue or its nodes had room.

  - name: locality
    title: Locality
    means: Tasks waited for the executors that held their data, while others were free.
    thresholds: {slotsUsed: 0.7}
    checked: Spark, TaskSetManager.getAllowedLocalityLevel.
    cases:
      - name: queued
        basis: replayed
        says: >-
          the {tasks:task} of {stage} waited for the executors that held their data: they ran on
          {executors:executor}, {atOnce} at a time, while {slots} slots were there
        cures: 'Let them run anywhere, and fetch their data: set {set spark.locality.wait <= 0s}.'
  - name: slow-host
    title: Slow host
    means: An executor took much longer than its peers over as much data.
    thresholds: {ratio: 1.5, tasks: 5}
    checked: A run with one slow executor, and again without.
    cases:
      - name: slow
        basis: replayed
        says: >-
          executor {executor} on {host} took {ratio:times} as long as its peers: {own:ms} for {compared:task},
          against {peers:ms} at their pace, most in stage {stageId}, where it had no more data
        cures: Check that host's disks and its other load, or exclude it from the cluster.[ {cure speculation}]
  - name: skew
    title: Skew
    means: A stage waited for one task, which had more input than the others.
    thresholds: {ratio: 2, ratioOfEvenInput: 4, taskSeconds: 1}
    checked: Spark, OptimizeSkewedJoin; runs of a join and of a window, and again with the advice.
    says: >-
      in {stage}, task {task}[ on {host}] took {longest:ms}, against {usual:ms} for [{if alone}the
      other][{unless alone}a typical one]; it {excess}
    cases:
      - name: join
        basis: replayed
        cures:
          - >-
            {if splittable}For adaptive execution to split its {heavy:bytes}, set
            {set spark.sql.adaptive.enabled = true, spark.sql.adaptive.skewJoin.enabled = true,
            spark.sql.adaptive.forceOptimizeSkewedJoin = $force,
            spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes <= $threshold,
            spark.sql.adaptive.advisoryPartitionSizeInBytes <= $advisory}. Or filter out the hot
            value[ of {keys}] if it is a null or a default, or salt it{site}.
          - >-
            {if repartitioned}Adaptive execution never splits a join that the program's own repartition feeds.
            Take that repartition out, or salt the key[ {keys}]{site}.
          - No setting splits this join. Filter out the hot value[ of {keys}] if it is a null or a default, or salt it{site}.
      - name: window
        basis: replayed
        cures: >-
          All rows with one value of [{keys}][{unless keys}its key] meet in one task of the window, and no
          setting splits that. Add a column to its partitionBy, or filter that value out and handle it apart{site}.
      - name: shuffle
        basis: replayed
        cures:
          - >-
            {if repartitioned}One partition[ by {keys}] has far more rows: add a salt to the columns of the
            repartition{site}. If that partition is above the advisory size, .hint("rebalance", ...) splits it too.
          - >-
            One partition[ by {keys}] has far more rows. If they share one key, more partitions do not part them:
            filter that key out, or add a salt to it and combine the results in a second step{site}.
      - name: matches
        basis: replayed
        cures: >-
          Its keys match far more rows on the other side. Check that they should; if so, spread that side's rows
          with a salt, or with .repartition({wanted}) before a broadcast join{site}.
      - {name: input, basis: replayed, cures: '{cure more}'}
  - name: straggler
    title: Slow task
    means: A stage waited for one task, which had no more input than the others.
    thresholds: {taskSeconds: 1, warmUpSeconds: 20}
    checked: Spark, TaskSetManager.checkSpeculatableTasks.
    says: >-
      in {stage}, task {task}[ on {host}] took {longest:ms}, against {usual:ms} for [{if alone}the
      other][{unless alone}a typical one]
    cases:
      - name: deserialising
        basis: bound
        says: '; most of the difference went on deserialising it'
        cures: That is the fetching of the job's jars, files and closure. Ship less with it, or broadcast large objects.
      - name: delayed
        basis: bound
        says: '; most of the difference was scheduler delay'
        cures: The time is outside the task. Look in its executor's and the driver's logs for a pause, or for a large result.
      - name: collecting
        basis: bound
        says: '; most of the difference went on garbage collection'
        cures: >-
          That is a long pause of its executor. The executor's GC log shows whether the heap was full, and only then does
          more of it help.
      - name: fetching
        basis: bound
        says: '; most of the difference was a wait for shuffle blocks'
        cures: Look for a long pause, a full disk or a lost node on the executors that held them, at that time.
      - name: computing
        basis: bound
        says: '; it read no more than they did, but was computing'
        cures:
          - '{if shuffled}Some of its keys may cost more than others, as when a function builds a long list for each. Find them, and handle them apart{site}.'
          - If some rows cost more than others, spread them with .repartition({wanted}) before the costly step{site}.
      - name: unknown
        basis: bound
        says: '; it read no more than they did, and no timer explains that'
        cures: Read that executor's log[{if cached}, which shows whether it missed the cache and made its block again].[ {cure speculation}]
  - name: in-turn
    title: In turn
    means: Small queries that share no table ran one after another, on a cluster that was mostly idle.
    thresholds: {queries: 4, querySeconds: 0.3, coresUsed: 0.55}
    checked: A run, and again with the advice.
    cases:
      - name: serial
        basis: replayed
        says: >-
          {queries:query} such as {query} ran one after another for {all:ms}, with stages of as few as {tasks:task} for
          {slots:slot}; none of them reads a table that another writes
        cures:
          - >-
            {if pyspark}Unless one needs another's result, run them at the same time from threads, as in
            list(ThreadPoolExecutor({threads}).map(load, tables)){site}.[{if splittable} Or give each more tasks. {cure more}]
          - >-
            Unless one needs another's result, run them at the same time from {threads} threads, as in
            Future.traverse(tables)(t => Future(load(t))){site}.[{if splittable} Or give each more tasks. {cure more}]
  - name: task-cpus
    title: Reserved
    means: Each task reserved several cores or a large part of a GPU, so that few ran at a time.
    checked: Spark, TaskSchedulerImpl; a run, and again with the advice. No run has confirmed that for the GPU.
    cases:
      - name: spare
        basis: bound
        says: >-
          each task of {stage} held {cpus} cores, so only {slots} of its {tasks:task} ran at a time; Spark's own
          operators use one thread
        cures:
          - Set {set spark.task.cpus <= 1}. Then {cpus} times as many tasks share the heap, so watch for spill.
          - Give its tasks one cpu each, in the resource profile that the program builds.
      - name: gpu
        basis: bound
        says: each task of {stage} reserved so much of a GPU that an executor ran only {byGpus} at a time, on cores for {byCores}
        cures: >-
          Set {set spark.task.resource.gpu.amount <= $gpuShare}. The plugin itself limits how many tasks are on the GPU, and the
          others read and shuffle meanwhile. A GPU that is busy already gains nothing.
  - name: few-tasks
    title: Few tasks
    means: A stage had fewer tasks than there were slots.
    thresholds: {slotsUsed: 0.7, taskSeconds: 1, streamTaskSeconds: 0.2}
    checked: Spark, ShufflePartitionsUtil and FilePartition; three runs, and again with the advice.
    cases:
      - name: few
        basis: replayed
        says: '{stage} had {tasks:task} of up to {longest:ms} for {slots:slot}[, because {why}]'
        cures: '{cure more}'
      # The log cannot part what more tasks would spread from what they would not: the parsing of
      # whole files, or the waiting of a barrier stage's tasks for each other.
      - name: unsplit
        basis: bound
        says: '{stage} had {tasks:task} of up to {longest:ms} for {slots:slot}, because {why}'
        cures: '{cure more}'
  - name: last-wave
    title: Last wave
    means: The tasks were even, and their last wave left most slots idle.
    thresholds: {idleShare: 0.2, taskSeconds: 1}
    checked: A run, and again with the advice.
    cases:
      - name: wave
        basis: replayed
        says: '{stage} had {tasks:task}, with a median of {median:ms}, for {slots:slot}, so its last wave of {last} left the others idle'
        cures: '{cure more}'
  - name: tiny-tasks
    title: Tiny tasks
    means: A stage had so many tasks that starting them was most of their time.
    thresholds: {tasks: 100, medianMs: 100, overheadMs: 30}
    checked: A run, and again with the advice.
    trial: Each of 4,000 tasks with next to no rows cost 10 ms. overheadMs allows for a cluster three times as slow.
    cases:
      - name: tiny
        basis: bound
        says: '{stage} ran {tasks:task}, with a median of {median:ms}[, for {data:bytes} of data][; {why}]'
        cures: '{cure fewer}'

  - name: setting
    title: Setting
    means: A setting that differs from its default raised a cost. Its words are in catalog/effects.yaml.
    cases:
      - {name: declared, basis: bound}
      - name: one-thread
        basis: bound
        says: the master is local, which is a single thread, so the {tasks:task} of {stage} ran one at a time
        cures: Set {set spark.master = local[*]}, to use all the machine's cores. The log does not say how many it has.
  - name: pattern
    title: Pattern
    means: A node of a plan raised a cost. Its words are in catalog/effects.yaml.
    cases:
      - {name: declared, basis: bound}
  - name: unused-cache
    title: Cache
    means: A cache was filled, and read at most once.
    thresholds: {valueMicros: 0.6, byteMicros: 0.045}
    checked: A run, and again with the advice.
    trial: >-
      Filling a cache took 0.28 microseconds for each of 6 million values, a third of them text; valueMicros
      allows twice that. byteMicros is the 22 MiB a second of the trial of recompute.
    says: stage {filler} filled a cache with {rows:row}[ of {columns:column}], which
    cases:
      - name: once
        basis: bound
        says: ' only {query} read[{if columns}, and that used {used} of them]'
        cures: Take out that .cache() or .persist(){site}, unless it is there to fix random values. A cache pays only if it is read again.
      - name: counted
        basis: bound
        says: ' was counted and then read once'
        cures: If the count is there only to fill it, take out both the .cache() and the count{site}. One reader gains nothing from a cache.
      - name: never
        basis: bound
        says: ' {query} counted, and nothing else ever read; most of that work is in stage {stageId}'
        cures: >-
          Take out that .cache() or .persist(), and the count too unless its number is needed{site}. If later queries were meant
          to use the cache, build them on that same DataFrame.
  - name: needless-shuffle
    title: Repartition
    means: The program shuffled rows that were spread evenly, only to shuffle them again or to write them.
    thresholds: {ratio: 1.5, rowMicros: 1.8, byteMicros: 0.007}
    checked: Spark, ShuffleExchangeExec; a run, and again with the advice.
    trial: >-
      A repartition added 1.3 microseconds to each of 3 million rows of one number, and 1.7 to rows of about
      100 bytes. These allow for half as much again.
    cases:
      - name: even
        basis: bound
        says: >-
          {query} repartitions {rows:row}[ ({bytes:bytes})][ by {keys}] that were already even over the {from:task} of
          stage {writer}, and nothing needs the new partitions before the next shuffle
        cures: Take out that .repartition(){site}, unless it is there because some rows cost far more than others.
      - name: written
        basis: bound
        says: >-
          {query} repartitions {rows:row}[ ({bytes:bytes})] that were already even over the {from:task} of stage {writer},
          only to write them from {to}
        cures:
          - '{if merges}For that many files, use .coalesce({to}), which needs no shuffle{site}.'
          - Take out that .repartition(){site}. There will be {from:file} in place of {to}; the option maxRecordsPerFile makes more.
  - name: reparsing
    title: Parsing
    means: One document was parsed again for each field that is taken from it.
    thresholds: {calls: 3, callMicros: 20}
    checked: Spark, GetJsonObject; a run, and again with the advice.
    trial: >-
      Each further get_json_object took 7.3 microseconds on a document of 40 fields, and each further from_json
      5.7. callMicros allows for a document three times as long.
    says: in stage {stageId}, {call} parsed each of {rows:row} of {column} {times} times[{if more} or more], once for each field
    cases:
      - name: json
        basis: bound
        cures: >-
          Parse it once: select(json_tuple("{column}", "a", "b")) gives top-level fields as text, and from_json with a
          schema gives nested ones{site}.
      - name: struct
        basis: bound
        cures: >-
          Spark gives each field that is picked from {call} a parse of its own. Keep the struct as a column in one select,
          and pick its fields in the next{site}.
      - name: xml
        basis: bound
        cures: Parse it once, with from_xml and a schema{site}. That is built in from Spark 4.0, and was in the package spark-xml before.
  - name: distinct-counts
    title: Distinct
    means: Several distinct aggregates made a copy of every row for each.
    thresholds: {ratio: 2, rowMicros: 1.2}
    checked: Spark, RewriteDistinctAggregates; a run, and again with the advice.
    trial: Each of 9 million copies took 0.82 microseconds. rowMicros allows for half as much again.
    cases:
      - name: exact
        basis: bound
        says: '{query} has several distinct aggregates, so stage {stageId} worked on {copies} copies of each of {taken:row}'
        cures: >-
          Where an estimate will do, use approx_count_distinct{site}. That changes the counts, typically by 5%. For a
          column with few values, size(collect_set(c)) is exact and needs no copies either.
  - name: regrouping
    title: Explode
    means: An array was exploded, only to be grouped by its row again.
    thresholds: {ratio: 3, rowMicros: 3}
    checked: A run, and again with the advice.
    trial: >-
      Each of 10 million numbers took 0.31 microseconds under max(). rowMicros allows for structs under
      collect_list, which spills, and which took seven times as long.
    cases:
      - name: back
        basis: bound
        says: stage {stageId} exploded {taken:row} into {rows:count}, and grouped them back into {groups:count} by {keys}
        cures: >-
          Work on each array in its row, with array_max, size, filter, transform or aggregate{site}. That gives the same
          result if {keys} is unique, except that a row with an empty array is kept.
  - name: sort-aggregate
    title: Sorted agg
    means: An aggregate sorted all its rows, because what it keeps for a group has no fixed size.
    thresholds: {ratio: 10, rowMicros: 3}
    checked: Spark, AggUtils and UnsafeRow.isMutable; a run, and again with the advice.
    trial: Against a hash aggregate, each of 3 million rows by one key took 0.47 microseconds more, and each of 8 million by two 2.3.
    cases:
      - name: sorted
        basis: bound
        says: >-
          stage {stageId} sorted {taken:row} to make {groups:group}[ by {keys}], because its SortAggregate[ of {calls}] keeps
          text, an array or a struct, which Spark cannot update in a hash table
        cures: >-
          Aggregate a number, a date or an id, and format it or join its text back afterwards{site}. If the text is the
          same throughout a group, put it among the keys instead.
  - name: inference
    title: Schema
    means: A reader went through its files only to learn their schema.
    checked: Spark, CSVDataSource and JsonDataSource; a run, and again with the advice.
    cases:
      - name: whole
        basis: replayed
        says: stage {stageId} ({call}) read {inputBytes:bytes} only to infer a schema
        cures: >-
          Give the reader its schema, as in spark.read.schema("id long, name string")[{if csv}, in place of inferSchema],
          and that stage is not run. df.schema gives the one that was inferred.
  - name: extra-action
    title: Extra action
    means: A count or a preview did work that a later query did again, or .rdd ran a shuffle for nothing.
    checked: A run, and again with the advice.
    cases:
      - name: count
        basis: replayed
        says: '{query} did work that {later} did again, most of it in stage {stageId}'
        cures: >-
          If that count is only for a log line, take it out, or count the rows as they pass with df.observe(). If it
          decides what comes next, cache the DataFrame before it, which saves less; in a loop, use localCheckpoint().
      - name: preview
        basis: replayed
        says: '{query} did work that {later} did again, most of it in stage {stageId}'
        cures: >-
          Even a few rows need all the steps before the last shuffle. Take that call out, or make it on the output
          once that is written. Otherwise cache the DataFrame before it, which saves less.
      - name: unread
        basis: replayed
        says: '{stage} wrote {written:bytes} of shuffle files that no stage ever read'
        cures: >-
          Under adaptive execution, df.rdd runs all of a DataFrame's shuffles, even for getNumPartitions(). Take that use of
          .rdd out{site}.
  - name: exploding-join
    title: Join
    means: A join made far more rows than it took.
    thresholds: {ratio: 10, rows: 1000000}
    checked: A run with duplicate keys, and again without.
    cases:
      - name: multiplied
        basis: bound
        says: in stage {stageId}, the {operator}[ on {keys}] made {rows:row} from {left:count} and {right:count}
        cures:
          - >-
            {if kept}Later steps keep only {kept:count} of them. Do those joins and filters first, so that their
            keys join this one's{site}.
          - >-
            Both sides hold the same keys many times. If one should be unique, add the key that is missing from
            the condition, or .dropDuplicates on its keys before the join{site}. Either changes the rows.
  - name: nested-loop
    title: Loop join
    means: A join with no equal keys compared every pair of rows.
    thresholds: {pairs: 10000000, sideRows: 50, pairMicros: 0.2}
    checked: A run of a range join, and again with a bucket.
    trial: >-
      Of 100 million pairs, each took 0.012 microseconds for a range and 0.065 for contains(). pairMicros
      allows for a condition three times as costly as that.
    cases:
      - name: pairs
        basis: bound
        says: in stage {stageId}, a {operator} with no equal keys compared up to {pairs:pair} of rows, and kept {rows:count}
        cures:
          - >-
            {if not-in}That is how Spark runs NOT IN over columns that may be null. Write NOT EXISTS, or a left
            anti join{site}; it gives the same rows where none of those columns is null.
          - >-
            Give the condition an equality{site}. For a range, add a bucket that both sides share, as in
            floor(a.x / w) == floor(b.low / w). For an OR in an inner join, join once on each key and take the
            union, without the pairs that match twice.
  - name: missed-broadcast
    title: Shuffle
    means: A large side of a join was shuffled to meet a small one.
    thresholds: {smallMiB: 64, ratio: 20, rowMicros: 1, rddMiB: 32, rddRatio: 10, rddRowMicros: 9}
    checked: Spark, JoinSelectionHelper; a run, and again with the advice.
    trial: >-
      Shuffling, sorting and joining 20 million rows took 0.98 microseconds more for each than a
      broadcast. rowMicros allows that much for the write, and as much again for the read.
      For RDDs of three small fields that was 1.7, and rddRowMicros allows for rows five times as wide.
    cases:
      - name: shuffled
        basis: bound
        says: >-
          {query} shuffled {large:bytes} for its {operator}[ on {keys}], whose other side is only {small:bytes};
          most of that time is in stage {stageId}
        cures:
          - >-
            {if over}Set {set spark.sql.autoBroadcastJoinThreshold >= $threshold}[ and
            {set spark.sql.adaptive.autoBroadcastJoinThreshold >= $threshold}], or give the small side a hint, as
            in large.join(broadcast(small), ...){site}.
          - >-
            {if over}Set {set spark.sql.adaptive.autoBroadcastJoinThreshold >= $threshold}, or give the small side
            a hint, as in large.join(broadcast(small), ...){site}.
          - >-
            It is under the threshold already, but the planner could not tell its size beforehand. Give the small
            side a hint, as in large.join(broadcast(small), ...){site}.
      - name: rdd
        basis: bound
        says: '{stage} joins two RDDs by a shuffle of {large:bytes}, though the one from stage {smallStage} has only {smallRows:row} in {small:bytes}'
        cures: >-
          Broadcast that one, as in b = sc.broadcast(small.collectAsMap()), and look each key of the other up in b.value with
          flatMap. That keeps one value for each key, so group it first if its keys repeat; an outer join must keep the large side.
  - name: large-broadcast
    title: Broadcast
    means: The driver took long to build a large broadcast.
    thresholds: {sizeMiB: 512}
    checked: Spark, BroadcastExchangeExec.
    cases:
      - name: large
        basis: bound
        says: '{what} broadcast {bytes:bytes}, which the driver built and every executor held'
        cures: >-
          Select fewer columns on that side, or take out its broadcast hint[; if it has none, set
          {set spark.sql.autoBroadcastJoinThreshold <= $half}]. A shuffled join has its own cost.
  - name: small-files
    title: Tiny files
    means: A stage read or wrote very many small files.
    thresholds: {files: 200, sizeMiB: 4, fileMs: 150}
    checked: Runs of a read and of a write, and again with the advice.
    trial: >-
      Each of 1,450 needless files took 21 ms to write to a local disk. fileMs allows for an object
      store, on which it was not tried.
    cases:
      - name: read
        basis: bound
        says: stage {stageId} read {files:file} of {mean:bytes} on average[, from '{table}']
        cures:
          - '{if folders}{if fine}Its {folders:partition} hold a file or two each. Partition it by something coarser, for fewer and larger files.'
          - '{if iceberg}Compact it into about {fewer:larger file}: CALL system.rewrite_data_files on it.'
          - '{if delta}Compact it into about {fewer:larger file}: run OPTIMIZE on it.'
          - 'Compact it into about {fewer:larger file}: write it again after a repartition, and mend the job that writes it.'
      - name: written
        basis: bound
        says: the {tasks:task} of stage {stageId} wrote [{if uncounted}at least ]{files:file} of [{if uncounted}at most ]{mean:bytes} on average[, into {folders:partition} of the table]
        cures:
          - '{if folders}{if fine}The table is partitioned too finely for a repartition to help. Choose coarser columns in partitionBy{site}.'
          - >-
            {if delta-merge}{if folders}Each task of the MERGE writes to many partitions. To bring each partition's rows together first, set
            {set spark.databricks.delta.merge.repartitionBeforeWrite.enabled = true}.
          - >-
            {if delta-merge}Let Delta Lake shuffle the rows into large files first, which it can from version 3.1: set
            {set spark.databricks.delta.optimizeWrite.enabled = true}.
          - '{if delta-merge}Run OPTIMIZE on the table after the MERGE.'
          - >-
            {if iceberg-write}{if capped}Each task writes to many partitions. Give the table the property
            write.distribution-mode=hash, and write.merge.distribution-mode for a MERGE; or partition it by something coarser.
          - >-
            {if iceberg-write}Write it in about {fewer:task}. If the table is partitioned, give it the property
            write.distribution-mode=hash, which lets adaptive execution merge them; if not, add .repartition({fewer}) before the write{site}.
          - >-
            {if hudi-write}Hudi sizes its files only in an insert or an upsert, up to hoodie.parquet.small.file.limit, which must not be 0.
            For a bulk insert, give hoodie.bulkinsert.sort.mode the value GLOBAL_SORT, and hoodie.bulkinsert.shuffle.parallelism the value {fewer}.
          - >-
            {if folders}Each task writes to many partitions. Repartition by the same columns first, as in
            df.repartition("day").write.partitionBy("day"){site}.
          - Add .repartition({fewer}) before the write[{if capped}, and raise its maxRecordsPerFile]{site}.
  - name: no-pruning
    title: No pruning
    means: A scan read far more rows than the filter above it kept.
    thresholds: {keptShare: 0.05, rows: 100000}
    checked: A run, and again with a condition on the partition column.
    says: >-
      stage {stageId} read {rows:row}[ of '{table}'][ ({inputBytes:bytes})], and the filter {condition}
      kept {kept:percent} of them
    cases:
      - name: all-partitions
        basis: bound
        cures: >-
          All {folders:partition} were read, since no condition is on the partition column. Add one that picks the
          same rows{site}. If none can, partition the table by what this filter tests.
      - name: not-pushed
        basis: bound
        cures: >-
          The filter was not pushed into the scan, as happens when a function or a cast wraps the column. Compare
          the bare column{site}, and store the table partitioned or sorted by it.
      - name: pushed
        basis: bound
        cures: >-
          The filter was pushed down, but let the scan skip little. Store the table partitioned or sorted by that
          column, in a format such as Parquet that can skip the rest.
  - name: recompute
    title: Repeated
    means: A stage computed or read again what an earlier one had.
    thresholds: {cacheRowMicros: 0.27, cacheMiBPerSecond: 22}
    checked: Runs with no cache and with one that is evicted, and again with the advice.
    trial: >-
      Filling a cache took 0.27 microseconds for each of 40 million rows of two numbers, and 22 MiB of
      strings a second. That is taken off the saving.
    cases:
      - name: steps
        basis: bound
        says: >-
          stage {stageId} worked out again what {earlier} had, up to its {operator}[ of {calls}][ on {keys}][, and read
          {inputBytes:bytes} to do so]
        cures: >-
          Call .cache() on the DataFrame that [{if sameQuery}the query uses twice][{unless sameQuery}these actions share],
          after that step and before the first action{site}. Select only the columns that are used first.[{if large} It is
          large for this heap, so writing it to Parquet and reading that may be cheaper.][ {cure fill-first}]
      - name: loop
        basis: bound
        says: >-
          each round of a loop ran the earlier rounds again: {query} is round {rounds}, and its stage {stageId} worked
          out again what stage {first} had
        cures: At the end of each round, cut the plan with df = df.localCheckpoint(), or persist it and unpersist the round before{site}.
      - name: sampled
        basis: bound
        says: to sort, Spark first sampled the rows in stage {first}, so stage {stageId} worked them all out again
        cures: >-
          Keep the rows before the sort, as in df.localCheckpoint().orderBy(...){site}. If only each file need be in
          order, sortWithinPartitions takes no sample.
      - name: branches
        basis: bound
        says: stage {stageId} read the same {rows:row}[ of '{table}'] {scans} times, once for each branch of a union
        cures: Read it once, and choose among the branches with when(), or unpivot its columns with stack(){site}.
      - name: scan
        basis: bound
        says: stage {stageId} read again what stage {first} had[ from '{table}'][, which is {inputBytes:bytes}]
        cures:
          - >-
            {if large}That is too large to cache in memory. Get all the results in one pass, or persist only the
            rows and columns that are used{site}.[{if text-files} Or convert it to Parquet once, which is far cheaper to read.]
          - >-
            Get all the results in one pass; or select the columns that are used and call .cache() on that, before the
            first action{site}.[{if text-files} If other runs read it too, convert it to Parquet once.][ {cure fill-first}]
      - name: input
        basis: bound
        says: '{stage} read the same {inputBytes:bytes} as stage {first}, with just as many rows and tasks, and none of it was cached[; that reading is at most {reading:percent} of its time, and is all that is priced]'
        cures: >-
          Persist the data after the last step that they share, with only the columns that are used[{if large}. It is
          large for this heap, so use StorageLevel.DISK_ONLY, or write it to Parquet and read that].[ {cure fill-first}]
      - name: rdd
        basis: bound
        says: stage {stageId} started again from the same RDD as stage {first}[, with which it shares {shared} of its {rdds} steps], and none was cached[; it read {inputBytes:bytes} to do so]
        cures: >-
          Call [{unless large}.cache()][{if large}.persist(StorageLevel.MEMORY_AND_DISK)] on the last RDD that they share, before
          the first action. Only the steps up to that are saved[{if large}, and it is large for this heap, so keep only the fields
          that are used].[ {cure fill-first}]
      - name: cache
        basis: bound
        says: stage {stageId} computed again {share:percent} of what stage {first} had cached
        cures:
          - >-
            {if inMemory}It is kept in memory alone, so what does not fit is evicted. Use
            .persist(StorageLevel.MEMORY_AND_DISK), or cache fewer columns{site}.
          - >-
            It may be kept on disk, so it was not evicted: its executors were removed, or it was unpersisted too
            early. Keep them, or write it to a table.
  - name: lost-work
    title: Lost work
    means: Tasks failed, or were run again because their output was lost.
    checked: Runs with failing tasks and with a lost executor, and again without.
    cases:
      - name: executor
        basis: replayed
        says: >-
          [{if several}{lostExecutors} executors were][{unless several}executor {executor} was] lost[:
          {cause}][ ({message})]; {taskTime:ms} of task time was lost or run again, most in stage
          {stageId}
        cures: The executor's own log says why it ended.
      - name: attempts
        basis: replayed
        says: >-
          {taskTime:ms} of task time was lost or run again, most in stage {stageId}[, where
          {tasksFailed:attempt} failed][: {cause}][ ([{error}: ]{message})][{unless message} ({error})]
        cures:
          - '{if fetch}No executor was lost, so look for a long pause or a full disk on the one that held those shuffle files.'
          - >-
            {if passed}{if thrown}It passed on a later try, so it comes and goes. Catch it and retry that one call
            inside the task, which keeps the task's other rows.
          - Mend that error; the executors' logs have the whole of it.

  - name: python
    title: Python
    means: Most of the time of a stage was spent waiting for Python workers.
    thresholds: {share: 0.3}
    checked: A run with a Python function, and again with a built-in one.
    cases:
      - name: rows
        basis: bound
        says: >-
          the tasks of stage {stageId} spent {share:percent} of their time waiting for Python[, in
          {calls}][, over {rows:row}][ and {sent:bytes}]
        cures: >-
          It is called for one row at a time. Put built-in functions in its place{site}; a pandas_udf, which takes
          Arrow batches, saves only a part.
      - name: batches
        basis: bound
        says: >-
          the tasks of stage {stageId} spent {share:percent} of their time waiting for Python[, in
          {calls}][, over {rows:row}][ and {sent:bytes}]
        cures:
          - '{if fewRows}Each of its {tasks:task} calls Python for only a few rows. {cure fewer}'
          - >-
            It takes batches already. In the function, work on whole columns, and not with apply or a loop; or put
            built-in functions in its place{site}.
      - name: rdd
        basis: bound
        says: the tasks of {stage} spent {share:percent} of their time waiting for Python
        cures: RDD code sends every row through a Python worker. Write these steps with DataFrames and built-in functions{site}.
  - name: gc
    title: GC
    means: Garbage collection took much of a stage's task time.
    thresholds: {share: 0.15}
    checked: A run, and again with the advice.
    says: >-
      garbage collection took {share:percent} of the task time of {stage}[; the heap peaked at
      {peakHeap:bytes} of {heap:bytes}]
    cases:
      - name: full
        basis: bound
        cures:
          - '{unless peakHeap}{if hugeHeap}The log has no sample of the heap, which is large already. The executors'' GC log shows whether it was full.'
          - '[{unless peakHeap}The log has no sample of the heap, so see first in the executors'' GC log that it was full. ]{cure more-heap}'
      - name: has-room
        basis: bound
        cures: >-
          The heap has room, so more of it does not help. The tasks make many short-lived objects, or the JVM is
          still growing its heap: give it -Xms, and use built-in functions in place of UDFs and RDD code.
  - name: heap-full
    title: Heap full
    means: Tasks or executors failed for want of heap. Its cure is in catalog/failures.yaml.
    checked: Spark, the configuration guide.
  - name: spill
    title: Spill
    means: Tasks spilled to disk.
    thresholds: {sizeMiB: 50, mebibytesPerSecond: 20}
    checked: A run, and again with the advice; the plugin, RapidsConf.
    trial: >-
      One aggregate lost a second for each 20 MiB that it spilled from memory, and another for each
      270 MiB. mebibytesPerSecond is the slower.
    cases:
      - name: heap
        basis: bound
        says: >-
          {stage}, of {tasks:task}, spilled {disk:bytes} to disk[: a task spilled up to {excess:bytes} from memory,
          and held up to {held:bytes}]
        cures:
          - '{if offHeapFull}The off-heap pool was full while the heap had room: set {set spark.memory.offHeap.size >= x2}.'
          - >-
            {if readsFiles}{if repartitioning}It spills to make the program's own .repartition(). Take that out if you can{site}.
            Otherwise each task needs more memory. {cure more-heap}
          - >-
            {if forWrite}It sorts its rows before it writes them, as partitionBy does. A table that is not partitioned needs no
            sort{site}. If it must be, each task needs more memory. {cure more-heap}
          - '{if bySplits}{if cuttable}{cure more}'
          - '{if readsFiles}A repartition after the read would spill too, so give each task more memory. {cure more-heap}'
          - '{cure more}'
      - name: gpu
        basis: bound
        says: the {tasks:task} of {stage} spilled {disk:bytes} from the GPU to disk
        cures:
          - >-
            {if moreRoom}The heap plays no part in this. An executor had up to {onDisk:bytes} on disk, so give it that much more
            memory on the host: set [{set spark.rapids.memory.host.offHeapLimit.size >= $moreRoom}][{set
            spark.rapids.memory.host.spillStorageSize >= $moreRoom}][{if yarn} and {set
            spark.executor.memoryOverhead >= $roomOverhead}][{if kubernetes} and {set
            spark.executor.memoryOverhead >= $roomOverhead}], if the nodes have room for it.
          - >-
            The heap plays no part in this. Raise [{now spark.rapids.memory.host.offHeapLimit.size}][{now
            spark.rapids.memory.host.spillStorageSize}], with the executors' overhead, or make the tasks smaller.
            {cure more}
  - name: fetch-wait
    title: Fetch
    means: Tasks waited for shuffle blocks.
    thresholds: {share: 0.1}
    checked: Spark, ShuffleBlockFetcherIterator.
    cases:
      - name: waited
        basis: bound
        says: the tasks of {stage} waited {share:percent} of their time for {shuffleBytes:bytes} of shuffle blocks
        cures: >-
          The log cannot tell whether disks, the network or a paused executor were slow, so look at the executors
          that served this shuffle. Shuffling fewer columns helps with all three.
  - name: scheduler-delay
    title: Delay
    means: Much of the time of tasks was spent outside their executor.
    thresholds: {share: 0.25}
    checked: Spark, TaskResultGetter.
    cases:
      - name: results
        basis: bound
        says: the tasks of {stage} spent {share:percent} of their time outside their executors, and had results of up to {result:bytes}
        cures: The driver takes in those results on a few threads. Collect or broadcast less{site}.
      - name: outside
        basis: bound
        says: the tasks of {stage} spent {share:percent} of their time outside their executors
        cures: The log does not show why. Look in the driver's and the executors' logs at that time, for a pause or a library being loaded.
  - name: blocked
    title: Blocked
    means: Tasks used little CPU, and no known wait accounts for the rest.
    thresholds: {share: 0.6}
    checked: A run that waits for a service, and again with fewer calls.
    says: >-
      the tasks of {stage} used the CPU for {cpu:percent} of their time, and no wait that Spark times
      explains the rest
    cases:
      - name: database
        basis: bound
        says: ', while they read from a database'
        cures: Raise the option fetchsize, to 10000 say, and see that the database's query uses an index.
      - name: files
        basis: bound
        says: ', while they listed files or read their schema'
        cures: Give the reader a schema, or read tables that a catalog describes.
      - name: storage
        basis: bound
        says: '; they read and wrote {moved:bytes}'
        cures: >-
          Spark does not time the wait for storage, and a thread dump shows whether that is it. If so, read fewer
          columns or partitions, or use faster storage. If they wait for nothing, the machines have fewer cores
          free than Spark was told.
      - name: unknown
        basis: bound
        says: '[: {perRow:ms} for each row]'
        cures: >-
          A thread dump shows what they wait for. If it is a service or a database, ask for many rows at once, in
          mapPartitions{site}. If they wait for nothing, the machines have fewer cores free than Spark was told.

  - name: gpu-memory
    title: GPU memory
    means: Tasks retried, spilled or failed for want of GPU memory.
    thresholds: {retriesPerTask: 0.1, spillShare: 0.05}
    checked: The plugin, RapidsConf and GpuSemaphore. No run has confirmed it.
    cases:
      - name: short
        basis: bound
        says: >-
          GPU memory ran short in {stage}[; its tasks had {retries:retry}][, which redid {redone:ms} of work][;
          spilling took {spilling:ms}][; the pool is {poolShare:percent} of the card][; {gpuSlots}
          task slots share {permits:GPU permit}][; a
          task's footprint is {footprint:bytes} at p95][, in a pool of {pool:bytes}][{if footprint}, and up
          to {inUse:bytes} of the pool was in use]
        cures: ['{cure less-gpu-memory}[ {cure pinned-memory}]', 'Make the tasks smaller. {cure more}[ {cure pinned-memory}]']
  - name: gpu-wait
    title: GPU wait
    means: Tasks waited for their turn on the GPU.
    thresholds: {share: 0.25}
    checked: The plugin, GpuSemaphore. No run has confirmed it.
    cases:
      - name: waited
        basis: bound
        says: >-
          the tasks of {stage} spent {share:percent} of their time waiting for the GPU[; {gpuSlots} task
          slots share {permits:GPU permit}][; a task's footprint is {footprint:bytes} at p95][, in a
          pool of {pool:bytes}][{if footprint}, and up to {inUse:bytes} of the pool was in use]
        cures:
          - >-
            {if dynamic}This version of the plugin already lets in as many tasks as the GPU's memory can take, so
            only more GPUs save this time.
          - '{if short}GPU memory is short already, so no more tasks should share it. Only more GPUs save this time.'
          - >-
            No task ran short of GPU memory, so [{if permits}set
            {set spark.rapids.sql.concurrentGpuTasks >= $morePermits}][{unless permits}raise
            {now spark.rapids.sql.concurrentGpuTasks} by one], and watch for retries. If the GPU is busy already,
            only more GPUs save this time.
  - name: cpu-operators
    title: On the CPU
    means: Operators stayed on the CPU though the GPU plugin was on.
    checked: The plugin, RapidsConf. No run has confirmed it.
    cases:
      - name: stayed
        basis: bound
        says: >-
          {operators} stayed on the CPU in stage {stageId}[, because {reason}][; that forced {transfers}][, which
          took {moving:ms} of task time]
        cures:
          - '{if turnedOff}Take that setting out, unless it was turned off for the sake of the results.'
          - "{if object-operator}Write that step with Spark's own column functions, in place of a function on objects{site}."
          - "{if udf}Write the UDF with Spark's own column functions, or give it a RapidsUDF{site}."
          - "{if python-by-row}Write the UDF with Spark's own column functions, or as a pandas UDF{site}."
          - '{if reason}If it is read more than once, store it as Parquet first, which the GPU reads itself.'
          - The event log does not say why. The driver's log does, if spark.rapids.sql.explain is NOT_ON_GPU or ALL.
  - name: gpu-read
    title: Reading
    means: The GPU waited for its input to be read into buffers on the host.
    thresholds: {share: 0.3, ratio: 2, threadsPerSlot: 4}
    checked: The plugin, GpuMultiFileReader and RapidsConf. No run has confirmed it.
    says: >-
      the tasks of stage {stageId} spent {share:percent} of their time reading[ '{table}'] into buffers on the
      host[, and {decodingShare:percent} decoding it on the GPU]
    cases:
      - name: file-by-file
        basis: bound
        says: ; each read its {filesEach:file} one after another
        cures:
          - '{if orc}Let threads read them side by side: set {set spark.rapids.sql.format.orc.reader.type = AUTO}.'
          - 'Let threads read them side by side: set {set spark.rapids.sql.format.parquet.reader.type = AUTO}.'
      - name: queued
        basis: bound
        says: ; an executor's {executorSlots:task} had {filesEach:file} each, for {threads:thread}
        cures:
          - >-
            A faster GPU gains nothing here. Read more files at once: set
            {set spark.rapids.sql.multiThreadedRead.numThreads >= $moreThreads}. That takes more memory on the host, and
            gains nothing if the store or the network is at its limit.
          - A faster GPU gains nothing here. Give the plugin's reader more threads, or read fewer columns or partitions.
      - name: store
        basis: bound
        says: ''
        cures: >-
          A faster GPU gains nothing here, since reading sets the pace. Read fewer columns or partitions, or keep the
          data nearer to the executors.
  - name: gpu-shuffle
    title: Shuffle
    means: A GPU stage spent its time serialising, compressing and writing or reading a shuffle.
    thresholds: {share: 0.25, sizeMiB: 16}
    checked: The plugin, RapidsShuffleInternalManagerBase and RapidsConf. No run has confirmed it.
    says: the tasks of {stage} spent {share:percent} of their time on the host, on {moved:bytes} of shuffle
    cases:
      - name: one-thread
        basis: bound
        says: ', each in its one thread'
        cures:
          - >-
            {if manager}The plugin's own manager does that in many threads: give spark.shuffle.manager the value {manager}.
            Its jar must then be in Spark's jars folder or on spark.executor.extraClassPath, or no executor starts.
          - From version 23.02, the plugin's own shuffle manager does that in many threads. Or shuffle fewer rows and columns.
      - name: threaded
        basis: bound
        says: ''
        cures:
          - >-
            An executor's {executorSlots:task} have at most one thread each for it. For two each, set
            {set spark.rapids.shuffle.multiThreaded.writer.threads >= $moreWriters,
            spark.rapids.shuffle.multiThreaded.reader.threads >= $moreReaders}. That gains nothing if the disks are at their limit.
          - Shuffle fewer rows and columns, or give the executors faster local disks.
  - name: gpu-batches
    title: Small batches
    means: The GPU was given its work in small portions.
    thresholds: {share: 0.25, sizeMiB: 256, waves: 4, gpuMs: 200}
    checked: The plugin, GpuCoalesceBatches and RapidsConf; Spark, FilePartition. No run has confirmed it.
    says: the tasks of {stage} spent {share:percent} of their time in the GPU's kernels
    cases:
      - name: batches
        basis: bound
        says: ', and each cut its {each:bytes} into small batches'
        cures: >-
          No task ran short of GPU memory, so set {set spark.rapids.sql.batchSizeBytes >= $larger}, and watch for retries.
      - name: splits
        basis: bound
        says: ', only {gpuEach:ms} for each split, in {rounds:wave}'
        cures:
          - >-
            No task ran short of GPU memory. For splits {factor} times as large, which still leaves two waves, set
            {set spark.sql.files.maxPartitionBytes >= $larger}, and watch for retries.
          - Give each task more of the files.
  - name: stream-behind
    title: Behind
    means: A stream's batches keep growing, or its input outruns it.
    thresholds: {batches: 4, growth: 1.5, inputRatio: 1.1, backlog: 2}
    checked: A run whose rows cost too much, and again with cheaper ones.
    cases:
      - name: behind
        basis: bound
        says: >-
          {what} is falling behind: its batches grew from {early:ms} to {late:ms}, and of late {arriving:count} rows
          a second came in while {handled:count} were handled
        cures:
          - >-
            To keep up, {stage} needs {needed} tasks at once, where it has {tasks:task}[ and {slots:slot}]; or less
            work for each row.[{if lacksCores} Add the cores.][{if lacksTasks} {cure more}] A limit on the rows per
            trigger only moves the backlog to the source.
          - It needs {shortfall:times} the cores, or less work for each row.
      - name: backlog
        basis: measured
        says: >-
          {what} is behind by {backlog:row} in its source, and that backlog[{if grows} grows and] will never clear:
          of late {arriving:count} rows a second came in while {handled:count} were taken
        cures:
          - >-
            {if pauses}It pauses between batches of {each:row}, so raise the source's maxOffsetsPerTrigger to
            {cap:count}.[ To handle that many in time, it also needs {shortfall:times} the cores, with a task for
            each (minPartitions), or less work for each row.]
          - >-
            Its batches follow each other with no pause. It needs {shortfall:times} the cores, with a task for each
            (minPartitions), or less work for each row.
      - name: catching-up
        basis: measured
        says: >-
          {what} is behind by {backlog:row} in its source; at its late pace, that backlog clears in {clearsIn:ms}
        cures:
          - "{if pauses}It pauses between batches of {each:row}. To clear it sooner, raise the source's maxOffsetsPerTrigger."
          - To clear it sooner, give it more cores for that time.
      - name: delayed
        basis: measured
        says: >-
          the DStream is falling behind: of late a batch takes {late:ms} for an interval of {interval:ms}, and the
          last started {delay:ms} after it was due
        cures: >-
          It needs {shortfall:times} the cores, with a task for each, or less work in each batch. A longer interval
          helps only if a batch's time is mostly fixed, and backpressure only moves the backlog to the source.
  - name: stream-late
    title: Lost rows
    means: A stream dropped rows that came after its watermark had passed them.
    thresholds: {rows: 1}
    checked: A run with late rows, and again with a longer delay.
    cases:
      - name: dropped
        basis: measured
        says: >-
          {what} dropped {dropped:row} behind its watermark, in {batches:batch}[, of {rows:count} that it read]; they
          are in no result. An aggregate counts late rows of one key as one, so more may be lost
        cures: >-
          If they matter, lengthen the delay in withWatermark, which keeps more state. Those already dropped come
          back only by reading the source again.
  - name: stream-state
    title: State
    means: A stream's state only grows.
    thresholds: {batches: 10, growth: 2, rows: 100000}
    checked: Spark, the Structured Streaming guide on watermarks.
    says: >-
      the state of {what} only grows: from {early:count} to {late:row} ({bytes:bytes}) over
      {batches:batch}, and none was ever removed
    cases:
      - name: watermark
        basis: bound
        cures: >-
          It has a watermark, {lag:ms} behind, which frees a row only if the key holds its event-time column. Add
          that column to the key, or shorten the delay.
      - name: no-watermark
        basis: bound
        cures: >-
          It has no watermark, so it keeps every key until memory runs out. Add withWatermark, and put its column
          or a window on it in the key. That needs a new checkpoint, and drops rows that come too late.
  - name: stream-overhead
    title: Overhead
    means: A stream's batches are mostly commits, listing or planning.
    thresholds: {batches: 10, share: 0.5, leastShare: 0.2}
    checked: Spark, MicroBatchExecution and FileStreamSource.
    says: >-
      only {work:percent} of the batches' time of {what} is work on rows;
    cases:
      - name: listing
        basis: bound
        says: ' finding new input takes {each:ms} in each'
        cures:
          - '{if files}A file source lists its whole folder for each batch. Move files away with the option cleanSource, or lengthen the trigger.'
          - Each batch asks its source what is new. See why that is slow to answer, or lengthen the trigger.
      - name: checkpoint
        basis: bound
        says: ' writing its checkpoint takes {each:ms} in each'
        cures: Each batch writes its offsets and its commit to the checkpoint. Keep that on faster storage, or lengthen the trigger.
      - name: planning
        basis: bound
        says: ' planning takes {each:ms} in each'
        cures: Each batch is planned anew. Lengthen the trigger, so that fewer and larger batches pay for it.

  - name: idle
    title: Idle
    means: A session or a stream held its executors while it had nothing to run.
    thresholds: {leastSeconds: 5, leastShare: 0.25}
    checked: Spark, ExecutorMonitor.
    cases:
      - name: session
        basis: bound
        says: '[{if mostly}this session was idle, not slow][{unless mostly}the session was idle]: it ran no query or job for {idle:ms}[, of which {early:ms} were its start]'
        cures:
          - '{if local}In local mode that holds no cluster, so it needs no cure.'
          - '{if brief}No pause was longer than {longest:ms}, which is too short to let executors go and get them back. End the session when it is done with.'
          - '{if databricks}To hold less meanwhile, let the cluster scale down to few workers, or run this work on a job cluster.'
          - >-
            To hold less meanwhile, set {set spark.dynamicAllocation.enabled = true}.
          - >-
            To hold less meanwhile, set
            {set spark.dynamicAllocation.shuffleTracking.enabled = true, spark.dynamicAllocation.enabled = true}.
          - >-
            {now spark.dynamicAllocation.executorIdleTimeout} frees no executor that holds cached or shuffled
            data. Unpersist what is done with, or end the session.
          - End the session when it is done with.
      - name: stream
        basis: bound
        says: the stream had nothing to run for {idle:ms}, between its batches
        cures:
          - '{if local}In local mode that holds no cluster, so it needs no cure.'
          - See with evstat whatif whether a smaller cluster keeps up; or run it now and then, with an availableNow trigger.
  - name: idle-executors
    title: Idle cores
    means: Fewer executors would have taken hardly longer.
    thresholds: {idleShare: 0.4, slowerShare: 0.1, leastSeconds: 30}
    checked: Runs of three programs on four sizes of cluster.
    cases:
      - name: fewer
        basis: replayed
        says: >-
          only {used:percent} of the cores' time was used; [{if cured}with the cures above, ][{if unchanged}as long as
          the program stays as it is, ]the run takes
          [{slower:percent} longer][{unless slower}no longer] on [{if local}{cores:core} than on
          {hadCores}][{unless local}{executors:executor} than on {had}][; the GPUs were held for {idleGpus:ms} in
          all while no task ran]
        cures:
          - '{if local}Set {set spark.master = $master}.'
          - '{if databricks}Give the cluster at most {executors:worker}.'
          - Set {set spark.dynamicAllocation.maxExecutors <= $executors}.
          - Set {set spark.cores.max <= $cores}.
          - Set {set spark.executor.instances <= $executors}.
          - Give it {executors:executor}.
  - name: heap-unused
    title: Spare heap
    means: The executors used a small part of their heap.
    thresholds: {usedShare: 0.3, sizeGiB: 8, samples: 10, leastSeconds: 60, priceShare: 0.33}
    checked: Spark, the monitoring guide.
    trial: None. priceShare is the part of a node's price that is taken to be for its memory; give your own.
    cases:
      - name: spare
        basis: bound
        says: the heap peaked at {peakHeap:bytes} of {heap:bytes}, in {samples:sample}
        cures: 'Samples may miss the true peak, so leave twice that: set {set spark.executor.memory <= $enough}.'
