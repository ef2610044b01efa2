#!/usr/bin/env bats
# Runs of the RAPIDS plugin: where their time went, what stayed on the CPU, and the advice. All are constructed.
load common
load findings
load plans

MIB=1048576
timer() { metric "$1" "$2" timing; }
leaves() { evstat cost --records --stage 0 log | awk -F'\t' '$1 == "cost" && $4 != "" && $8 != "" { print $7 "=" $8 }' | sort | paste -sd ' '; }
# gpu_scan [FORMAT]: its timers are 1 to 4, its files 5 and its bytes 6
gpu_scan() {
	step "GpuScan ${1:-parquet} " "GpuFileGpuScan [k#1] Batched: true, Format: ${1:-Parquet}, Location: InMemoryFileIndex(1 paths)[gs://b/sales], ReadSchema: struct<k:int>" \
		"$(timer 1 'scan time'),$(timer 2 'buffer time'),$(timer 3 'filter time'),$(timer 4 'GPU decode time'),$(metric 5 'number of files read' sum),$(metric 6 'size of files read' size)"
}
gpu_sum() { step GpuHashAggregate 'GpuHashAggregate(keys=[k#1], functions=[partial_gpusum(v#2)])' "$(timer 7 'op time')" "$1"; }
# on_a_gpu VERSION [SETTINGS]: as on_ten_cores
on_a_gpu() { { rapids_build "$1" && cat; } | SETTINGS=$PLUGIN${2:+,$2} on_ten_cores; }
# with UPDATES: gives each task on stdin these too
with() { sed "s/\"Accumulables\":\[/&$1,/"; }
scoped() { sed 's/"Stage Info":{/&"RDD Info":['"$(for name; do printf '{"RDD ID":%d,"Scope":"{\\\\"id\\\\":\\\\"1\\\\",\\\\"name\\\\":\\\\"%s\\\\"}"}\n' $((++id)) "$name"; done | paste -sd,)"'],/'; }

@test "a GPU stage's time is parted into buffering, decoding, the semaphore, kernels and copies" {
	lasts 50000
	plan 0 "$(node GpuColumnarToRow "$(timer 8 'op time')" "$(gpu_sum "$(gpu_scan)")")" >plans
	# The scan's 40 s hold its two phases and the 8 s of the wait, which leaves 3 of the task's 50 with no timer.
	wide 0 0 50000 1=40000 2=25000 3=5000 4=2000 7=6000 8=1000 | with "$(update 20 gpuSemaphoreWait 00:00:08.000)" | on_a_gpu 25.02.0
	got=$(leaves)
	equal "$got" "buffering=300000 decoding=20000 kernel=60000 operator=30000 semaphore=80000 transfer=10000"
	got=$(evstat stage --width 200 log | tr -s ' ')
	contains "$got" "5 min ######.... 60% reading sales and buffering it on the host" "4% decoding sales on the GPU" \
		"kernels: GpuHashAggregate of sum by k" "gpuSemaphoreWait 10 8 s 8 s 8 s"
}

@test "a scan with no timer of its own took at least its phases, and so did an old plugin's join" {
	lasts 50000
	plan 0 "$(gpu_scan)" >plans
	wide 0 0 50000 2=20000 4=5000 | on_a_gpu 25.02.0
	got=$(leaves)
	equal "$got" "buffering=200000 decoding=50000 operator=250000"
	side=$(node GpuShuffleCoalesce "$(timer 1 'total time')")
	join=$(node GpuShuffledHashJoin "$(timer 2 'total time'),$(timer 3 'join time')" "$side")
	plan 0 "$(node GpuProject "$(timer 4 'total time')" "$join")" >plans
	wide 0 0 50000 1=30000 2=30000 3=4000 4=700 | on_a_gpu 0.5.0
	got=$(evstat plan --records log | cells nodeName,ownTime --kind plannode | paste -sd ' ')
	equal "$got" "GpuProject,7000 GpuShuffledHashJoin,40000 GpuShuffleCoalesce,300000"
}

@test "a query whose GPU plan was never logged is drawn from its stages, and not as running on the CPU" {
	lasts 50000
	first=$(step AdaptiveSparkPlan 'AdaptiveSparkPlan isFinalPlan=false' '' "$(node HashAggregate "$(rows 30)" "$(node Filter "$(rows 31)" "$(node Range "$(rows 32)")")")")
	{
		plan 0 "$first" | sed -n 1p
		printf '%sSQLAdaptiveSQLMetricUpdates","executionId":0,"sqlPlanMetrics":[%s]}\n' "$SQL" "$(timer 1 'scan time'),$(timer 2 'buffer time'),$(timer 7 'op time')"
		plan 0 "$first" | sed -n 2p
	} >plans
	for stages in "0" "0 1"; do
		for id in $stages; do wide "$id" $((id * 25000)) 25000 1=20000 2=15000 7=5000; done | scoped 'GpuScan parquet' GpuHashAggregate | on_a_gpu 25.02.0
		got=$(evstat plan --records log | cells nodeName,ownTime,drawn --kind plannode | paste -sd ' ')
		equal "$got" "AdaptiveSparkPlan,,planned HashAggregate,,planned Filter,,planned Range,,planned GpuHashAggregate,,stage GpuScan parquet,$((200000 * (${#stages} + 1) / 2)),stage"
		got=$(evstat plan log)
		contains "$got" "3 operators as first planned" "GpuHashAggregate (as its stages ran it)"
		got=$(evstat log)
		lacks "$got" "on the CPU"
	done
	got=$(leaves)
	equal "$got" "buffering=150000 kernel=50000 scan=50000"
}

@test "the operators left on the CPU are listed and priced with the copies that they forced" {
	cpu_filter_run
	costs cpu-operators,stage,0,41000
	says cpu-operators "Filter stayed on the CPU in stage 0; that forced GpuColumnarToRow, which took 1 min" "does not say why"
	got=$(evstat cost --records log | cells operators,taskTime,transfers,transferTime,reason,stages --kind fallback)
	equal "$got" Filter,350000,GpuColumnarToRow,60000,,1
	got=$(evstat --width 200 log | tr -s ' ')
	contains "$got" "5.83 min Filter, in stage 0; that forced GpuColumnarToRow, at 1 min more"
	for settings in '' "$PLUGIN"',"spark.rapids.sql.mode":"explainonly"' "$PLUGIN"',"spark.rapids.sql.enabled":"false"'; do
		SETTINGS=$settings cpu_filter_run
		got=$(evstat log)
		lacks "$got" "on the CPU"
	done
}

@test "a reason for staying on the CPU is given only where a switch or the operator shows it" {
	cpu_filter_run '(UDF(k#1) > 1)'
	says cpu-operators "because Filter calls a UDF" RapidsUDF
	SETTINGS=$PLUGIN',"spark.rapids.sql.exec.FilterExec":"false"' cpu_filter_run '(UDF(k#1) > 1)'
	says cpu-operators "because spark.rapids.sql.exec.FilterExec is false" "Take that setting out"
	SETTINGS=$PLUGIN',"spark.rapids.sql.expression.RLike":"false"' cpu_filter_run 'RLIKE(k#1, a)'
	says cpu-operators "because spark.rapids.sql.expression.RLike is false"
	SETTINGS=$PLUGIN',"spark.rapids.sql.expression.RLike":"false","spark.rapids.sql.exec.FilterExec":"true"' cpu_filter_run 'isnotnull(k#1)'
	says cpu-operators "does not say why"
}

@test "a wait for buffers gets more threads only if files queued for them" {
	lasts 50000
	reading() { { wide 0 0 50000 1=45000 2="$1" 4="$2" && by_driver "[5,$3],[6,$(($3 * 64 * MIB))]"; } | on_a_gpu "${VERSION:-25.02.0}" "${4:-}"; }
	plan 0 "$(gpu_scan)" >plans
	reading 15000 7500 30
	costs gpu-read,stage,0,15000
	says gpu-read "30% of their time reading 'sales'" "15% decoding" "10 tasks had 3 files each, for 20 threads"
	advises "spark.rapids.sql.multiThreadedRead.numThreads 30"
	reading 15000 100 900
	advises "spark.rapids.sql.multiThreadedRead.numThreads 40"
	reading 15000 100 29
	advises
	says gpu-read "reading sets the pace"
	VERSION=22.06.0 reading 15000 100 30
	advises
	reading 15000 100 20 '"spark.rapids.sql.format.parquet.reader.type":"PERFILE"'
	advises "spark.rapids.sql.format.parquet.reader.type AUTO"
	reading 14999 100 30
	costs
	reading 15000 7501 30
	costs
	plan 0 "$(gpu_scan CSV)" >plans
	reading 15000 100 30
	advises
}

@test "the plugin's version is that of its own event, or else of its jar" {
	version() { states log | rollup --by app | awk -F'\t' '$3 == "rapids.version" { print $4 }'; }
	jar='"spark.jars":"/j/rapids-4-spark-tools_2.12-26.1.0.jar,/j/rapids-4-spark_2.12-23.10.0-cuda11.jar"'
	SETTINGS=$PLUGIN,$jar run_of 9 </dev/null >log
	got=$(version)
	equal "$got" 23.10.0
	rapids_build 23.08.1 | SETTINGS=$PLUGIN,$jar run_of 9 >log
	got=$(version)
	equal "$got" 23.08.1
	SETTINGS=$jar run_of 9 </dev/null >log
	got=$(version)
	equal "$got" ""
}

@test "a slow shuffle gets the plugin's manager, or two of its threads for each task" {
	lasts 50000
	plan 0 "$(step GpuColumnarExchange 'GpuColumnarExchange gpuhashpartitioning(k#1, 10)' "$(timer 9 'rs. shuffle write time')" "$(gpu_scan)")" >plans
	shuffling() {
		MORE='"Shuffle Write Metrics":{"Shuffle Bytes Written":'$2'}' wide 0 0 50000 1=1000 9="$1" | scoped GpuColumnarExchange | on_a_gpu 25.02.0 "${3:-}"
		sed -i '1i{"Event":"SparkListenerLogStart","Spark Version":"3.5.1"}' log
	}
	shuffling 12500 $((16 * MIB))
	costs gpu-shuffle,stage,0,12500
	says gpu-shuffle "25% of their time" com.nvidia.spark.rapids.spark351.RapidsShuffleManager extraClassPath
	advises
	own='"spark.shuffle.manager":"com.nvidia.spark.rapids.spark351.RapidsShuffleManager"'
	threads=spark.rapids.shuffle.multiThreaded.writer.threads
	shuffling 12500 $((16 * MIB)) "$own,\"$threads\":\"10\""
	advises "$threads 20"
	shuffling 12500 $((16 * MIB)) "$own,\"$threads\":\"11\""
	advises
	shuffling 12500 $((16 * MIB)) "$own,\"$threads\":\"10\",\"spark.rapids.shuffle.mode\":\"UCX\""
	advises
	shuffling 12499 $((16 * MIB))
	costs
	shuffling 12500 $((16 * MIB - 1))
	costs
}

@test "small batches are enlarged only while the GPU's memory has never run short" {
	lasts 50000
	plan 0 "$(gpu_sum "$(gpu_scan)")" >plans
	batches() { MORE=$(reads $(($2 * MIB))) wide 0 0 50000 1=100 7="$3" | with "$(update 20 gpuRetryCount "${4:-0}")" | on_a_gpu 25.02.0 '"spark.rapids.sql.batchSizeBytes":"'"$1"'"'; }
	batches 64m 256 20000
	costs gpu-batches,stage,0,15000
	advises "spark.rapids.sql.batchSizeBytes 256m"
	batches 64m 9000 20000
	advises "spark.rapids.sql.batchSizeBytes 1g"
	batches 64m 127 20000
	costs
	batches 256m 9000 20000
	costs
	batches 64m 256 12499
	costs
	batches 64m 256 20000 1
	costs
}

@test "many waves of splits that each give the GPU little are made larger" {
	splits() {
		lasts $(($1 * 600))
		plan 0 "$(gpu_sum "$(gpu_scan)")" >plans
		given=$(values 1=10 7="$2")
		{
			QUERY=0 job 0 0 "$UNTIL" && stage 0 $(($1 * 10)) 0 "$UNTIL" && by_driver "[5,$1],[6,$(($1 * 1280 * MIB))]"
			for ((wave = 0; wave < $1; wave++)); do FIRST=$((wave * 10)) AT=$((wave * 600)) MORE=$(reads $((128 * MIB))) tasks 10 600 "$given"; done
		} | on_a_gpu 25.02.0
	}
	splits 20 200
	# Eight times the size is the most that stays within 1 GiB, and saves at most 7/8 of 20 times 200 ms.
	costs gpu-batches,stage,0,3500
	advises "spark.sql.files.maxPartitionBytes 1g"
	splits 20 201
	costs
}

@test "a GPU short of memory gets the first cure that its version has, and pinned memory for its spills" {
	lasts 50000
	: >plans
	short() { wide 0 0 50000 | sed "s/\"Accumulables\":\[/&$(update 1 gpuRetryComputationTime 00:00:20.000),$2/" | on_a_gpu "$1" "${3:-}"; }
	retry=$(update 2 gpuRetryCount 1) split=$(update 2 gpuSplitAndRetryCount 1)
	short 23.06.0 "$retry"
	advises "spark.rapids.sql.concurrentGpuTasks 1"
	short 23.04.0 "$split"
	advises "spark.rapids.sql.batchSizeBytes 512m"
	short 25.10.0 "$split,$(update 3 gpuMaxConcurrentGpuTasks 6)"
	advises "spark.rapids.sql.maxConcurrentGpuTasks 3"
	short 25.08.0 "$split,$(update 3 gpuMaxConcurrentGpuTasks 6)"
	advises "spark.rapids.sql.batchSizeBytes 512m"
	short 25.08.0 "$retry"
	says gpu-memory "Make the tasks smaller"
	spilt="$split,$(update 4 gpuSpillToHostTime 00:00:01.000),$(update 5 gpuMaxHostMemoryBytes $((3000 * MIB)))"
	short 25.08.0 "$spilt" '"spark.executor.memoryOverhead":"2g"'
	advises "spark.rapids.sql.batchSizeBytes 512m, spark.rapids.memory.pinnedPool.size 4g, spark.executor.memoryOverhead 6g"
	short 25.08.0 "$spilt" '"spark.rapids.memory.pinnedPool.size":"1g"'
	advises "spark.rapids.sql.batchSizeBytes 512m"
}

@test "what the GPU spilled to disk is given that much more room on the host" {
	lasts 50000
	: >plans
	to_disk="$(update 1 gpuSpillToDiskBytes $((900 * MIB))),$(update 2 gpuMaxDiskMemoryBytes $((5000 * MIB)))"
	wide 0 0 50000 | sed "s/\"Accumulables\":\[/&$to_disk/" | on_a_gpu 25.02.0 '"spark.rapids.memory.host.spillStorageSize":"2g","spark.executor.memoryOverhead":"3g"'
	advises "spark.rapids.memory.host.spillStorageSize 8g, spark.executor.memoryOverhead 9g"
}

@test "GPU time is given as held and as used, for a run and for a fleet" {
	{ added h 0 4 '"Resources":{"gpu":{"addresses":["0","1"]}}' && whole_stage 0 0 30000 30000; } | SETTINGS=$PLUGIN',"spark.task.resource.gpu.amount":"0.5"' run_of 60000 >log
	got=$(evstat --width 200 log)
	contains "$got" "up to 2, held for 2 min in all and reserved by tasks for 30 s (25%); no task ran for 50% of it"
	sed 's/"App ID":"app"/"App ID":"other"/' log >second
	evstat report -o out log second
	got=$(evstat trend out | tr -s ' ')
	contains "$got" "Cores held for 8 min in all and used for 2 min" "GPUs held for 4 min in all and reserved by tasks for 1 min"
}
