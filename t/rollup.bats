#!/usr/bin/env bats
load common

@test "quantiles are Spark's, and the straggler is the lowest task of a tie" {
	for id in {1..100}; do HOST=h$((id % 3)) task "$id" $((id == 98 ? 100 : id)); done | log_with >log
	got=$(states log | rollup --by job --metric duration --quantiles 0,25,50,99.9 | cells p0,p25,p50,p95,p99,p99.9,maxTask,maxTaskStage,maxTaskExecutor)
	equal "$got" \
		1,26,51,96,100,100,98,0,h2
	ends 2 "rollup --quantiles 101" "from 0 to 100"
}

@test "a large stage's quantiles are within 1% of a sort" {
	simulate --stages 1 --tasks 2000 >log
	exact=$(jq '.["Task Metrics"]["Input Metrics"]["Bytes Read"] | values' log | sort -n | sed -n 1901p)
	got=$(states log | rollup --metric input_bytesRead | cells p95)
	((100 * got >= 99 * exact && 100 * got <= 101 * exact))
}

@test "executors and hosts get their own samples, and need --per executor" {
	evparse "$HARD" | accumnorm | stagestat --per executor >state
	expected=$(jq -rs 'map(.["Task Info"] | values) | group_by(.Host)[] |
		"\(.[0].Host),\(length),\(map(.["Finish Time"] - .["Launch Time"]) | add)"' "$HARD")
	got=$(rollup --by host --metric duration state | cells id,numTasks,sum)
	equal "$got" "$expected"
	got=$(rollup --by executor --metric duration state | cells id,numTasks,sum)
	equal "$got" "${expected//host-/}"
	tables out <state
	same_tables "$DATA/hard-cases/expected" out
	ends 1 "rollup --by host '$DATA/state-1.tsv'" "--per executor"
}

@test "failed, killed and speculative attempts are counted and timed" {
	{
		task 1 10
		INFO='"Speculative":true,' task 2 20
		REASON=FetchFailed task 3 300
		REASON=ExceptionFailure task 4 400
		REASON=TaskKilled INFO='"Speculative":true,' task 5 5000
		REASON=Resubmitted task 1 10
	} | log_with | evparse | accumnorm >samples
	got=$(stagestat samples | rollup --metric '*uration' | cells metricName,sampleCount,sum | xargs)
	equal "$got" \
		"duration,5,5730 failedDuration,2,700 killedDuration,1,5000 speculativeDuration,2,5020"
	got=$(stagestat --tasks succeeded samples | rollup --metric duration | cells numTasks,sum)
	equal "$got" 2,30
	got=$(stagestat --tasks failed samples | rollup --metric duration | cells numTasks,sum)
	equal "$got" 3,5700
}

@test "a job and an application count the attempts of all their stages" {
	{
		INFO='"Speculative":true,' task 1 10
		REASON=ExceptionFailure WHY='"Class Name":"Rare"' task 2 10
		STAGE=1 REASON=TaskKilled INFO='"Speculative":true,' task 3 10
		for id in 4 5; do STAGE=1 REASON=ExceptionFailure WHY='"Class Name":"Common"' task "$id" 10; done
	} | log_with | states - >state
	got=$(rollup --by job,app state | cells level,numTasks,failedTasks,killedTasks,speculativeTasks,exception --kind group | xargs)
	equal "$got" "job,5,3,1,2,Common app,5,3,1,2,Common"
}

@test "a GPU metric that is zero throughout a stage has a row only with --keep-zero" {
	got=$(rollup --metric gpuRetryCount "$DATA/state-1.tsv" | cells id | xargs)
	equal "$got" 0
	got=$(rollup --metric gpuRetryCount --keep-zero "$DATA/state-1.tsv" | cells id | xargs)
	equal "$got" "0 4"
}

@test "rows are chosen and sorted by name" {
	rows() { rollup --metric duration "$@" "$DATA/state-1.tsv" | cells id | xargs; }
	got=$(rows --top 3)
	equal "$got" "0 4 3"
	got=$(rows --sort max --top 2)
	equal "$got" "4 5"
	got=$(rows --sort min --reverse --top 2)
	equal "$got" "0 3"
	got=$(rows --sort stddev | cut -d' ' -f7)
	equal "$got" 1
	ends 2 "rollup --sort nothing" "no column 'nothing'"
	ends 2 "rollup --by planet" "--by takes"
}

@test "the fleet pools each metric over all applications" {
	task 1 10 | log_with one >a
	{ task 1 30 && task 2 20; } | log_with two >b
	got=$(states a b | rollup --by fleet --metric duration | cells numTasks,sum,p50,stddev,maxTaskApp)
	equal "$got" 3,60,20,10,two
}

@test "plans and operators agree with Spark's own UI" {
	for ui in "$DATA"/*/sql.json; do
		log=$(log_of "$(basename "$(dirname "$ui")")")
		evparse "$log" | csvfmt --kind node --json >nodes
		states "$log" | rollup --by sql,operator >rows
		csvfmt --json rows | grep '"level":"operator"' >operators
		csvfmt --kind group --json rows >groups
		helper spark_ui "$ui" nodes operators groups
	done
}

@test "a plan's type decides the unit wherever it comes, and no accumulator is lost or doubled" {
	sql=',"Metadata":"sql"'
	{
		echo '{"Event":"SparkListenerJobStart","Job ID":1,"Stage IDs":[0,1],"Properties":{"spark.sql.execution.id":"7"}}'
		echo "${SQL}SQLExecutionStart\",\"executionId\":7,\"sparkPlanInfo\":$(node Old "$(metric 1 'dropped time' size)")}"
		task 1 5 "$(update 1 'dropped time' 10 "$sql"),$(update 2 'shared bytes' 1500000 "$sql"),$(update 3 probes 15 "$sql"),$(update 4 late 3 "$sql")"
		shared=$(metric 2 'shared bytes' nsTiming)
		echo "${SQL}SQLAdaptiveExecutionUpdate\",\"executionId\":7,\"sparkPlanInfo\":$(node Top "$(metric 3 probes average)" \
			"$(node InputAdapter "" "$(node Left "$shared,$(metric 5 files sum)")"),$(node Right "$shared")")}"
		STAGE=1 task 2 5 "$(update 2 'shared bytes' 1000000 "$sql"),$(update 3 probes 20 "$sql")"
		echo "${SQL}SQLAdaptiveSQLMetricUpdates\",\"executionId\":7,\"sqlPlanMetrics\":[$(metric 4 late timing)]}"
		echo "${SQL}DriverAccumUpdates\",\"executionId\":7,\"accumUpdates\":[[5,4],[5,6]]}"
	} | log_with >log
	expected='0,Top,probes,count,,2,2
1,Left,shared bytes,ms,2.5,1.5,2
1,Left,files,count,10,6,2
,Old,dropped time,bytes,10,10,1
,,late,ms,3,3,1'
	columns=id,nodeName,metricName,unit,sum,max,sampleCount
	got=$(states log | rollup --by operator | cells $columns)
	equal "$got" "$expected"
	split -l 5 --numeric-suffixes=1 -a 1 --additional-suffix=_app log events_
	got=$(for part in events_*; do states "$part"; done | rollup --by operator | cells $columns)
	equal "$got" "$expected"
	report out log
	contains "$(cat out/app/sql_plan*)" '7,1,Left,2,shared bytes,1000000,1500000,1500000,2500000,nsTiming,"0,1"' '7,0,Top,3,probes,15,20,20,,average'
}

@test "a setting that may be secret is kept only as a digest" {
	echo '{"Event":"SparkListenerEnvironmentUpdate","Spark Properties":{"spark.executor.cores":"4","spark.hadoop.fs.s3a.secret.key":"hush"}}' | log_with >log
	got=$(evparse log | cells name,value --kind setting)
	[[ $got =~ ^spark.executor.cores,4.spark.hadoop.fs.s3a.secret.key,digest:[0-9a-f]{2}$ ]]
}

@test "jobs that each list all the earlier stages have the figures of just those" {
	for id in {0..5}; do
		event JobStart '"Job ID":'"$id"',"Stage IDs":['"$(seq -s, 0 "$id")"']'
		for n in {1..100}; do STAGE=$id task $((id * 100 + n)) $((id * 100 + n)) "$( ((id % 2)) && update "$id" "only$id" 2)"; done
	done | run_of 9000 >log
	# Job k has the durations 1 to 100(k + 1): their sum, and the sample deviation of 1..n, the root of n(n + 1)/12.
	got=$(states log | rollup --by job --metric duration | cells sum,max,min,stddev,maxTask | xargs)
	equal "$got" "5050,100,1,29.01,100 20100,200,1,57.88,200 45150,300,1,86.75,300 80200,400,1,115.61,400 125250,500,1,144.48,500 180300,600,1,173.35,600"
	got=$(states log | rollup --by job --metric 'only*' | cells id,metricName,sum | xargs)
	equal "$got" "1,only1,200 2,only1,200 3,only1,200 3,only3,200 4,only1,200 4,only3,200 5,only1,200 5,only3,200 5,only5,200"
	got=$(states log | rollup --by job --metric duration | cells p50,p95 | tail -n 1)
	other=$(states log | rollup --by app --metric duration | cells p50,p95)
	equal "$got" "$other"
}

@test "an application of very many stages has the figures of them all" {
	for n in {1..1200}; do STAGE=$n task "$n" "$n" "$([ "$n" != 700 ] || update 7 once 2)"; done | run_of 9000 >log
	# The durations are 1 to 1200, as above.
	got=$(states log | rollup --by app --metric duration --metric once | cells metricName,sum,min,max,stddev,maxTaskStage | xargs)
	equal "$got" "duration,720600,1,1200,346.55,1200 once,2,2,2,,700"
}
