#!/usr/bin/env bats
# What the catalog declares of settings, failures and sessions, and what a user may add to it.
load common
load findings

# on MASTER [VERSION [COMMAND]]: ./log, as if it had run there
on() {
	sed -i 's|"spark.master":"[^"]*"|"spark.master":"'"$1"'"|; /LogStart/d; s|"System Properties":{[^}]*},||' log
	[ -z "${2:-}" ] || sed -i '1i{"Event":"SparkListenerLogStart","Spark Version":"'"$2"'"}' log
	[ -z "${3:-}" ] || sed -i 's|"Spark Properties"|"System Properties":{"sun.java.command":"org.apache.spark.deploy.SparkSubmit '"$3"'"},&|' log
}
collecting() { MORE='"JVM GC Time":12000' CPU=28000 tasks 10 40000 | busy_run 40000; }
idling() { { added h 0 10 && job 0 30000 40000 && AT=30000 tasks 10 10000; } | run_of 200000 >log; }
# lose REASON: an executor takes 20 s of work with it
lose() {
	{
		added a 0 1 && removed a 20000 "$1" && added b 0 1 && job 0 0 30000 && stage 0 1 0 30000
		HOST=a REASON=ExecutorLostFailure WHY='"Executor ID":"a","Exit Caused By App":true,"Loss Reason":"'"$1"'"' tasks 1 20000
		HOST=b FIRST=1 AT=20000 tasks 1 10000
	} | run_of 30000 >log
}
# abort CLASS MESSAGE: the run ends with a job whose task failed of that
abort() {
	local reason="Job aborted due to stage failure: Task 0 in stage 1.0 failed 4 times, most recent failure: Lost task 0.3 in stage 1.0 (TID 3) (h executor h): $1: $2"
	{
		added h 0 10 && whole_stage 0 0 50000 && job 1 50000 '' && stage 1 1 50000 51000 '"Failure Reason":"'"$reason"'"'
		STAGE=1 AT=50000 REASON=ExceptionFailure WHY='"Class Name":"'"$1"'","Description":"'"$2"'"' tasks 1 1000
		event JobEnd '"Job ID":1,"Completion Time":51000,"Job Result":{"Result":"JobFailed","Exception":{"Message":"'"$reason"'"}}'
	} | run_of 51000 >log
}
first() { evstat --records "$@" log | awk -F'\t' '$1 == "finding" && !n++ { print $3 ": " $7 ". " $8 }'; }

@test "the heap is raised where the tasks run, and no further than YARN's container" {
	SETTINGS='"spark.executor.memory":"4g","spark.executor.cores":"10"' collecting
	advises "spark.executor.memory 8g"
	on 'local[10]'
	advises "spark.driver.memory 2g"
	on yarn
	sed -i 's/"Spark Properties"/"Hadoop Properties":{"yarn.scheduler.maximum-allocation-mb":"6600"},&/' log
	got=$(evstat --conf log | sed -n 's/^spark.executor.memory \(.*\)m$/\1/p')
	((got > 5600 && got <= 6000))
	sed -i s/6600/4600/ log
	advises "spark.executor.cores 5"
}

@test "fewer cores are not advised for a run with a stage whose tasks must all run at once" {
	SETTINGS='"spark.executor.memory":"4g","spark.executor.cores":"10"' collecting
	sed 's/"Spark Properties"/"Hadoop Properties":{"yarn.scheduler.maximum-allocation-mb":"4600"},&/' log >plain
	for mark in '"RDD Info":[{"RDD ID":1,"Barrier":true}]' '"Stage Name":"foreachPartition at XGBoost.scala:565"'; do
		sed "/StageSubmitted/s/\"Number of Tasks\"/$mark,&/" plain >log
		got=$(first)
		contains "$got" "Have that raised"
		lacks "$got" spark.executor.cores
	done
	sed -i 's/XGBoost.scala/Export.scala/' log
	advises "spark.executor.cores 5"
}

@test "a stage that trains a model is not told to repartition, nor taken to wait for a service" {
	{ added h 0 16 && job 0 0 40000 && stage 0 4 0 40000 && CPU=1000 tasks 4 40000; } | run_of 40000 >log
	got=$(evstat --records log)
	contains "$got" ".repartition(16)" "A thread dump"
	sed -i '/StageSubmitted/s/"Number of Tasks"/"Stage Name":"foreachPartition at XGBoost.scala:565",&/' log
	got=$(evstat --records log)
	contains "$got" num_workers "Each task needs a slot of its own, and the cluster had 16."
	lacks "$got" .repartition "A thread dump"
	got=$(evstat cost --width 200 log)
	contains "$got" "4 tasks that may wait for each other"
}

@test "dynamic allocation is advised with what it needs on that version, and not where it cannot work" {
	NAME="Spark shell" idling
	on yarn 3.4.0
	says idle "set spark.dynamicAllocation.enabled to true"
	on yarn 3.3.2
	says idle "set spark.dynamicAllocation.shuffleTracking.enabled to true (now the default, false) and spark.dynamicAllocation.enabled to true"
	on yarn 2.4.8
	says idle "End the session"
	on 'local[2]' 3.4.0
	says idle "needs no cure"
}

@test "a value that would stop the application takes its bound with it" {
	{ for id in a b c h; do added $id 0 10; done && job 0 0 100000 && stage 0 10 0 100000 && tasks 10 100000; } |
		SETTINGS='"spark.dynamicAllocation.enabled":"true","spark.dynamicAllocation.minExecutors":"4"' run_of 100000 >log
	echo 'findings: [{name: few-tasks, enabled: false}]' >own.yaml
	got=$(said idle-executors --catalog own.yaml)
	contains "$got" "maxExecutors to 1 (not set) and spark.dynamicAllocation.minExecutors to 1 (now 4)"
}

@test "the setting that overrides another is the one advised" {
	few() { { added h 0 10 && query 0 0 0 20000 q && QUERY=0 job 0 0 20000 && stage 0 2 0 20000 && MORE='"Shuffle Read Metrics":{"Local Bytes Read":9000000000}' tasks 2 20000; } | run_of 20000 >log; }
	SETTINGS='"spark.sql.adaptive.coalescePartitions.initialPartitionNum":"2"' few
	advises "spark.sql.adaptive.coalescePartitions.initialPartitionNum 10"
	SETTINGS='"spark.sql.adaptive.coalescePartitions.initialPartitionNum":"2","spark.sql.shuffle.partitions":"2","spark.sql.adaptive.enabled":"false"' few
	advises "spark.sql.shuffle.partitions 10"
}

@test "it says when a flag or the program overrides a file, and --flags is for spark-submit" {
	SETTINGS='"spark.executor.memory":"4g"' collecting
	on yarn '' '--executor-memory 4g job.py'
	says gc "from the command line, which overrides a properties file"
	got=$(evstat --flags log)
	equal "$got" "--executor-memory 8g"
	on yarn '' '--conf spark.executor.memory=4g pyspark-shell'
	says gc "the program sets it to 4g, so change it there"
}

@test "a session is known by its main class, and by its name only if the log has no command" {
	while IFS='|' read -r name command expected; do
		NAME=$name idling
		on yarn '' "$command"
		got=$(evstat --records log | cells rule --kind finding | sed -n '/^idle$/p')
		equal "$name $command $got" "$name $command $expected"
	done <<-END
		etl|--class org.apache.spark.repl.Main spark-shell|idle
		Spark shell|--class com.acme.Etl etl.jar|
		SparkR||idle
		SparkRevenue||
		sql|--class org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver spark-internal|idle
		sql|--class org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver spark-internal -f a.sql|
	END
}

@test "an executor's loss is known by its exit code in its own place, or by the whole of a message" {
	while IFS='|' read -r reason expected; do
		lose "$reason"
		got=$(first)
		contains "$got" "$expected"
	done <<-'END'
		Container marked as failed: container_137_01 on host: h. Exit status: 1. Diagnostics: x|lost-work: executor a was lost (Container
		Container marked as failed: container_1_01 on host: h. Exit status: 137. Diagnostics: x|exit code 137 says only
		Command exited with code 52|heap-full:
		Command exited with code 520|lost-work: executor a was lost (Command
		Container killed by YARN for exceeding physical memory limits. 5 GB of 4 GB used.|set spark.executor.memoryOverhead to 1g
		The executor with id a exited with exit code 137.\n\t termination reason: OOMKilled|more memory than its container had
		Executor heartbeat timed out after 130000 ms|heard nothing from it
	END
}

@test "a failed run's first finding is why it failed, however little that cost" {
	while IFS='|' read -r class message expected; do
		abort "$class" "$message"
		got=$(first)
		contains "$got" "job 1 failed in stage 1" "$expected"
	done <<-'END'
		java.lang.OutOfMemoryError|Java heap space|Set spark.executor.memory to 2g
		java.lang.OutOfMemoryError|Metaspace|A larger heap would not help
		java.lang.IllegalStateException|Java heap space|mend that error
		java.lang.RuntimeException|the column No space left on device is missing|mend that error
		java.io.IOException|No space left on device|a disk was full
		org.apache.spark.SparkException|Kryo serialization failed: Buffer overflow. Available: 0, required: 9|buffer.max to 256m
	END
	SETTINGS='"spark.kryoserializer.buffer.max":"1g"' abort a.KryoException "Buffer overflow. Available: 0"
	advises "spark.kryoserializer.buffer.max 2047m"
}

@test "a user adds a failure, the setting that cures it and a kind of session, with no C" {
	cat >own.yaml <<-'END'
		settings:
		- {name: spark.acme.retries, type: number, default: 3, most: 10}
		- {name: spark.acme.queue}
		failures:
		- name: throttled
		  exception: com.acme.*Exception
		  message: Slow down*
		  cause: the store throttled {stage}
		  cures: "Set {set spark.acme.retries >= x2, spark.acme.queue = it's;quiet}."
		sessions:
		- {name: desk, program: com.acme.Desk}
	END
	SETTINGS='"spark.acme.retries":"6"' abort com.acme.StoreException "Slow down, please"
	got=$(first --catalog own.yaml)
	contains "$got" "the store throttled stage 1" "spark.acme.retries to 10 (now 6)"
	flags=$(evstat --flags --catalog own.yaml log)
	got=$(eval "printf '%s|' $flags")
	equal "$got" "--conf|spark.acme.retries=10|--conf|spark.acme.queue=it's;quiet|"
	states log >state
	got=$(evstat --flags --catalog own.yaml state)
	equal "$got" ""
	echo 'settings: [{name: mine, unkept: spark.acme.}]' >quiet.yaml
	got=$(evparse --catalog quiet.yaml log | grep spark.acme)
	equal "$got" "unkept${TAB}app${TAB}spark.acme.retries"
	idling && on yarn '' '--class com.acme.Desk desk.jar'
	got=$(first --catalog own.yaml)
	contains "$got" "idle: this session"
}

@test "a wrong entry is refused with its line and its cause" {
	while IFS='|' read -r chapter entry expected; do
		printf '%s:\n- %s\n' "$chapter" "$entry" >own.yaml
		for tool in evparse accumnorm rollup; do ends 2 "$tool --catalog own.yaml /dev/null" own.yaml:2 "$expected"; done
	done <<-'END'
		settings|{name: a, type: size}|size
		settings|{name: a, since: three}|plain number
		settings|{name: a, needs: spark.nope=true}|'spark.nope' is not declared
		settings|{name: a, type: number, most: ten}|'ten' as a value of the type number
		settings|{name: a, type: switch, default: yes}|true or false
		failures|{name: a, exitCode: 3, cures: '{set spark.task.cpus >= 2x}'}|'2x'
		failures|{name: a, message: "Slow\_down"}|no-break space
		failures|{name: a, cause: b}|needs an exception
		failures|{name: a, message: '[CAST_OVERFLOW]*'}|for a bracket
		patterns|{name: a, does: b}|needs an operator
		effects|{name: a, says: b, cures: c}|needs a setting, an operator
		effects|{name: a, operator: Scan, says: b}|needs cures
		effects|{name: a, operator: Scan, says: b, explains: gc, cures: c}|either says or explains
		effects|{name: a, setting: spark.task.cpus, explains: gc, cures: c}|the values that cost
		effects|{name: a, setting: spark.task.cpus, above: many, explains: gc, cures: c}|'many'
		effects|{name: a, setting: spark.serializer, above: 1, explains: gc, cures: c}|has a type
		effects|{name: a, setting: spark.task.cpus, above: 1, says: b, cures: c}|the costs that it raises
		effects|{name: a, operator: Scan, per: row, says: b, cures: c}|both per and micros
		effects|{name: a, operator: Scan, per: batch, micros: 1, says: b, cures: c}|give below
		patterns|{name: stage, operator: Scan}|is a fact's
		settings|{type: number}|no name
		failures|{name: a, exitcode: 3}|exitcode
		failures|{name: a, exitCode: 3, cures: 'Set {set spark.nope = 1}.'}|'spark.nope' is not declared
		failures|{name: a, exitCode: 3, cures: 'Set {set spark.task.cpus=1}.'}|with those spaces
		failures|{name: a, exitCode: 3, cause: 'in {stag}'}|no fact 'stag'
		failures|{name: a, exitCode: 3, cause: 'in [{stage}'}|in pairs
		cures|{name: a, cures: '{cure a}'}|may name another cure
		patterns|{name: a, operator: Scan, does: {form}}|quote one
	END
}

@test "a failure that the program outlived is ranked by its cost, and a failed job has no other finding" {
	{
		added h 0 10 && job 0 0 '' && event JobEnd '"Job ID":0,"Completion Time":100,"Job Result":{"Result":"JobFailed","Exception":{"Message":"boom"}}'
		whole_stage 1 200 500
	} | run_of 700 >log
	costs
	sed -i '/"Job ID":1/d' log
	got=$(first)
	contains "$got" "failed: job 0 failed (boom)"
	MORE='"JVM GC Time":900' abort a.Boom boom
	echo 'findings: [{name: all, thresholds: {leastSeconds: 0, leastShare: 0, leastRunSeconds: 0, leastTaskShare: 0}}]' >own.yaml
	got=$(evstat --records --catalog own.yaml log | cells id,rule --kind finding | grep ^1,)
	equal "$got" 1,failed
}

@test "failures that keep to one host are put down to it, if that is unlikely to be chance" {
	# flaky HOSTS FAILURES [SECOND_HOST]
	flaky() {
		local n
		{
			for ((n = 0; n < $1; n++)); do added "h$n" 0 10; done
			job 0 0 60000 && stage 0 20 0 60000
			for ((n = 0; n < $2; n++)); do
				INFO='"Index":'$n, HOST=h$((n ? 0 : ${3:-0})) FIRST=$n REASON=ExceptionFailure WHY='"Class Name":"java.io.IOException","Description":"bad"' tasks 1 30000
			done
			for n in {0..19}; do INFO='"Index":'$n, HOST=h$((n % $1)) AT=$((n < $2 ? 30000 : 0)) FIRST=$((n + 100)) tasks 1 30000; done
		} | run_of 60000 >log
		got=$(said lost-work)
		contains "$got" IOException
	}
	flaky 4 4
	contains "$got" "on h0, while tasks succeeded on 3 other hosts" excludeOnFailure
	flaky 4 3
	lacks "$got" "that host"
	flaky 4 5 1
	lacks "$got" "that host"
}

@test "a partition that runs out of memory on every try is blamed if it is the large one" {
	# tried BYTES CLASS MESSAGE
	tried() {
		shuffled() { echo '"Shuffle Read Metrics":{"Local Bytes Read":'"$1}"; }
		{
			added h 0 20 && job 0 0 60000 && stage 0 20 0 60000 && MORE=$(shuffled 1000000) tasks 19 5000
			for n in 0 1; do
				INFO='"Index":19,' AT=$((n * 25000)) FIRST=$((n + 19)) MORE=$(shuffled "$1") REASON=ExceptionFailure WHY='"Class Name":"'"$2"'","Description":"'"$3"'"' tasks 1 25000
			done
			INFO='"Index":19,' AT=50000 FIRST=21 MORE=$(shuffled "$1") tasks 1 10000
		} | run_of 60000 >log
		got=$(said heap-full && said lost-work)
		contains "$got" "$3"
	}
	tried 4000000 java.lang.OutOfMemoryError "Java heap space"
	contains "$got" "partition 19 failed 2 times" "make that partition smaller"
	tried 3999999 java.lang.OutOfMemoryError "Java heap space"
	contains "$got" spark.executor.memory
	lacks "$got" "partition 19"
	tried 4000000 java.lang.NumberFormatException "bad number"
	lacks "$got" "partition 19"
}

@test "a setting is held against the default of the run's own version, by its amount" {
	given='"spark.executor.memory":"1024m","spark.speculation":"FALSE","spark.speculation.multiplier":"3","spark.executor.cores":"4"'
	for version in 3.5.1 4.1.0; do
		{ event LogStart '"Spark Version":"'$version'"' && SETTINGS=$given run_of 9 </dev/null; } |
			states | rollup --by all | cells default,differs --kind default >>got
	done
	got=$(xargs <got)
	equal "$got" "1g,0 false,0 1.5,1 1g,0 false,0 3,0"
}
