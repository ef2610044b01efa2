#!/usr/bin/env bats
# Each rule, on a small log in which its price can be worked out by hand.
load common

priced() { evstat --records log 2>/dev/null | cells rule,level,id,costTime --kind finding; }
# said RULE: its text and its advice
said() { evstat --records log 2>/dev/null | awk -F'\t' -v rule="$1" '$1 == "finding" && $3 == rule { print $7, $8 }'; }
# tasks COUNT MS [ACCUMULABLES]: side by side
tasks() { for ((n = 0; n < $1; n++)); do task $((${STAGE:-0} * 1000 + n)) "${@:2}"; done; }
# busy_run MS: the tasks on stdin in a run of that length, on 10 cores
busy_run() { { added h 0 10 && job 0 0 "$1" && cat; } | run_of "$1"; }

@test "a healthy run has no findings, and a partial one is never said to have none" {
	AT=0 tasks 10 60000 | busy_run 60000 >log
	got=$(evstat log)
	contains "$got" "None: "
	got=$(evstat "$(log_of spark35-sql-zstd)")
	contains "$got" "None: "
	got=$(head -n -1 log | evstat - 2>/dev/null)
	lacks "$got" "None"
	contains "$got" "do not show the whole run"
}

@test "a long start, a wait and the driver's own time are ranked by their cost" {
	{
		added h 15000 10 && query 0 0 20000 100000 "save it" && QUERY=0 job 0 20000 70000
		AT=45000 tasks 10 25000
	} | run_of 100000 >log
	got=$(priced | grep -v idle-executors)
	equal "$got" $'driver,sql,0,30000\nwaiting,job,0,25000\nstart,app,app,20000'
	got=$(said waiting && said driver && said start)
	contains "$got" "though 1 executor had registered" "alone in query 0 (save it)" "the first executor came after 15 s"
}

@test "a wait with no executor says so, and whether one was lost" {
	{ job 0 0 60000 && added h 20000 10 && AT=20000 tasks 10 40000; } |
		SETTINGS='"spark.dynamicAllocation.enabled":"true"' run_of 60000 >log
	got=$(said waiting)
	contains "$got" "for 20 s of it with no executor" "minExecutors (now the default, 0)"
	{ added a 0 1 && removed a 1 "Command exited with code 1"; } >>log
	got=$(said waiting)
	contains "$got" "lost executors to be replaced"
}

@test "a default is not claimed for a log whose settings were lost" {
	{ added h 0 10 && job 0 0 10000 && AT=0 tasks 10 10000; } | NAME="Spark shell" run_of 100000 | grep -v Environment >log
	got=$(said idle)
	contains "$got" spark.dynamicAllocation.enabled
	lacks "$got" default
}

@test "a shell that waits for its user is idle, not slow" {
	{ added h 0 10 && job 0 30000 40000 && AT=30000 tasks 10 10000; } | NAME="Spark shell" run_of 100000 >log
	got=$(priced)
	equal "$got" idle,app,app,90000
	got=$(said idle)
	contains "$got" "idle, not slow" "1 min, after job 0"
}

@test "two tasks on ten cores cost four fifths of their time" {
	{ stage 0 2 0 20000 && AT=0 METRICS='"Executor Run Time":20000' tasks 2 20000; } | busy_run 20000 >log
	got=$(priced)
	equal "$got" few-tasks,stage,0,16000
}

@test "thousands of tiny tasks are found, with the setting that made them" {
	query 0 0 0 6000 q >events
	QUERY=0 job 0 0 6000 >>events
	for id in {0..1199}; do
		AT=$((id / 10)) && AT=$((AT * 50)) METRICS='"Shuffle Read Metrics":{"Local Bytes Read":9}' task "$id" 50
	done | cat events - | SETTINGS='"spark.sql.shuffle.partitions":"1200"' run_of 6000 >log
	got=$(priced)
	equal "$got" tiny-tasks,stage,0,6000
	got=$(said tiny-tasks)
	contains "$got" "1,200 tasks" "Lower spark.sql.shuffle.partitions (now 1200)"
}

@test "scheduler delay, GC and fetch wait cost their part of the stage's wall time" {
	AT=0 METRICS='"Executor Run Time":12000,"JVM GC Time":6000,"Shuffle Read Metrics":{"Fetch Wait Time":3000}' tasks 10 20000 | busy_run 20000 >log
	got=$(priced)
	equal "$got" $'scheduler-delay,stage,0,8000\ngc,stage,0,6000\nfetch-wait,stage,0,3000'
}

@test "a threshold holds at its very value" {
	AT=0 METRICS='"Executor Run Time":20000,"JVM GC Time":2000' tasks 10 20000 | busy_run 20000 >log
	got=$(priced)
	equal "$got" gc,stage,0,2000
	sed -i 's/GC Time":2000/GC Time":1999/' log
	got=$(evstat log)
	contains "$got" "None: "
}

@test "executors and GPUs that are held idle are priced as the whole cluster's time" {
	{
		added g 0 30 '"Resources":{"gpu":{"addresses":["0"]}}'
		AT=0 tasks 10 100000
	} | busy_run 101000 >log
	got=$(priced)
	equal "$got" idle-executors,app,app,76000
	got=$(said idle-executors)
	contains "$got" "only 25% of the cores' time" "GPUs were held for 1 s in all while no task ran" "10 cores were busy"
}

@test "a heap that is nearly full, or mostly unused, is found against its setting" {
	AT=0 PEAKS='"JVMHeapMemory":2147483648' tasks 10 9000 | SETTINGS='"spark.executor.memory":"16g"' busy_run 9000 >log
	got=$(said heap-unused)
	contains "$got" "2 GiB of 16 GiB, in 10 samples" "spark.executor.memory (now 16g)"
	sed -i s/16g/2100m/ log
	got=$(priced)
	equal "$got" heap-full,app,app,0
}

@test "a straggler is found with its host and its input" {
	{
		METRICS='"Input Metrics":{"Bytes Read":100}' tasks 9 1000
		HOST=slow METRICS='"Input Metrics":{"Bytes Read":800}' task 10 60000
	} | log_with >log
	got=$(priced && said skew)
	contains "$got" skew,stage,0,59000 "in stage 0, task 10 on slow took 1 min against a median of 1 s; its input: skewed 8.0x"
}

@test "a host is slow against its peers on the same stages, not for running the long stage" {
	for id in {1..10}; do
		HOST=a task "$id" 1000 && HOST=b task $((id + 10)) 3000 && STAGE=1 HOST=c task $((id + 20)) 90000
	done | log_with >log
	got=$(said slow-host)
	contains "$got" "b took 3.0 times as long as its peers on the same stages: 30 s for 10 tasks, against 10 s"
	lacks "$got" "c took"
}

@test "spill and lost work are found with their evidence" {
	for id in {1..10}; do
		REASON=$( ((id > 2)) || echo TaskKilled) METRICS='"Disk Bytes Spilled":107374183' task "$id" 10000
	done | log_with >log
	got=$(said spill && said lost-work)
	contains "$got" "1 GiB went to disk" "failed and killed attempts took 20%"
}

gpu_run() {
	SETTINGS='"spark.executor.cores":"10","spark.rapids.sql.concurrentGpuTasks":"2",'"$1" busy_run 20000 >log
}

@test "a wait for the GPU invites more concurrency only while memory is not short" {
	waits="$(update 1 gpuSemaphoreWait 00:00:10.000),$(update 3 gpuMaxTaskFootprint 2147483648)"
	AT=0 tasks 10 20000 "$waits" | gpu_run '"spark.rapids.memory.gpu.allocSize":"7g"'
	got=$(priced && said gpu-wait)
	contains "$got" gpu-wait,app,app,10000 "50% of its task time" "10 task slots share 2 GPU permits" \
		"3 tasks of the p95 footprint, 2 GiB, fit in the pool of 7 GiB" "raise spark.rapids.sql.concurrentGpuTasks (now 2) by one"
	AT=0 tasks 10 20000 "$waits,$(update 2 gpuRetryCount 2),$(update 4 gpuRetryComputationTime 00:00:05.000)" |
		gpu_run '"spark.rapids.memory.gpu.allocFraction":"0.1"'
	got=$(priced)
	equal "$got" gpu-memory,stage,0,5000
	got=$(said gpu-memory)
	contains "$got" "20 retries redid 50 s of work" "overlap the 1.67 min that tasks waited" "the pool is 10% of the card" \
		"Raise spark.rapids.memory.gpu.allocFraction (now 0.1)" "Do not raise spark.rapids.sql.concurrentGpuTasks"
}

@test "without accounts, a finding is priced in task time" {
	AT=0 METRICS='"Executor Run Time":20000,"JVM GC Time":6000' tasks 10 20000 | busy_run 20000 >log
	got=$(evstat --records --tasks succeeded log 2>/dev/null | cells rule,costOf,costTime --kind finding)
	equal "$got" gc,task,60000
}
