#!/usr/bin/env bats
load common

# query ID NAME MS [ERROR]: one stage of three tasks, of MS - 10, MS and MS + 10
query() {
	local sql='{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecution' step
	echo "${sql}Start\",\"executionId\":$1,\"description\":\"$2\",\"time\":0,\"modifiedConfigs\":{${CONFIG:-}}}"
	echo "{\"Event\":\"SparkListenerJobStart\",\"Job ID\":$(($1 + 1)),\"Stage IDs\":[$1],\"Properties\":{\"spark.sql.execution.id\":\"$1\"}}"
	for step in 0 1 2; do STAGE=$1 task $((3 * $1 + step)) $(($3 + 10 * step - 10)) "${UPDATES:-}"; done
	echo "${sql}End\",\"executionId\":$1,\"time\":$3,\"errorMessage\":\"${4:-}\"}"
}

save() { log_with "$1" | states >saved && mv saved "$1"; }

@test "queries pair by description and order, and rank by time gained or lost" {
	{ query 0 load 100 && query 1 join 1000 && query 2 load 200 && query 3 old 50; } | save a
	{ query 4 new 50 && query 5 load 130 && query 6 load 200 && CONFIG='"spark.sql.shuffle.partitions":"8"' query 7 join 600; } | save b
	statdiff a b >changes
	got=$(cells level,beforeId,afterId,metricName,before,after,change,percent,shift <changes | grep ^sql)
	equal "$got" \
		"sql,1,7,wallTime,1000,600,-400,-40,
sql,1,7,duration,3000,1800,-1200,-40,-40
sql,0,5,wallTime,100,130,30,30,
sql,0,5,duration,300,390,90,30,3
sql,2,6,wallTime,200,200,0,0,
sql,2,6,duration,600,600,0,0,0"
	got=$(cells level,beforeId,afterId --kind pair <changes)
	contains "$got" stage,1,7 $'sql,3,\n' sql,,4
	got=$(statview changes)
	contains "$got" "Gone       query 3 (old)" "New        query 4 (new)" "spark.sql.shuffle.partitions: (not set) > 8"
}

@test "a log against itself shows no change, and two runs of one job pair throughout" {
	got=$(evstat diff --fail-over wallTime=0% "$FAILURES" "$FAILURES")
	contains "$got" "no change" "0 left unpaired"
	evstat diff "$(log_of spark35-sql-lz4)" "$(log_of spark35-sql-lzf)" >shown
	contains "$(cat shown)" "0 left unpaired"
	lacks "$(cat shown)" "no change"
}

@test "the gate holds growths and amounts, at their exact edges" {
	{ query 0 q 1000 && query 1 r 1000; } | save a
	{ UPDATES=$(update 1 gpuMaxTaskFootprint 2147483648) query 0 q 1200 && query 1 r 1000; } | save b
	for rule in duration=10% duration=+600ms duration:max=1.21s gpuMaxTaskFootprint:p95=2GiB gpuRetryCount=0 wallTime=0% "wallTime=20% --by sql"; do
		ends 0 "statdiff --fail-over $rule a b"
	done
	for rule in duration=9.99% duration=+599ms duration:max=1209 gpuMaxTaskFootprint=2GB gpuMaxTaskFootprint=500% "wallTime=19% --by sql"; do
		ends 3 "statdiff --fail-over gpuTime=1% --fail-over $rule a b" "past the limit ${rule% --*}"
	done
	ends 3 "evstat diff --fail-over duration=1% a b" "past the limit"
}

@test "a query that newly fails or is missing fails the gate, however fast" {
	{ query 0 q 1000 && query 1 r 1000; } | save a
	{ query 0 q 100 && query 1 r 100 boom; } | save failing
	query 0 q 100 | save short
	ends 3 "statdiff --fail-over wallTime=10% a failing" "query 1 (r) newly fails"
	ends 3 "statdiff --fail-over wallTime=10% a short" "query 1 (r) is missing"
	ends 0 "statdiff --fail-over wallTime=10% failing failing"
	ends 0 "statdiff a short"
}

@test "a query that no longer finishes fails the gate" {
	query 0 q 1000 | save a
	query 0 q 100 | sed '$d' | save b
	ends 3 "statdiff --fail-over wallTime=10% a b" "query 0 (q) no longer finishes"
}

# planned NODE SCAN_STAGE REDUCE_STAGE: a query of two stages, whose operators are named after NODE
planned() {
	local sql=',"Metadata":"sql"' plan
	plan=$(node "${1}Reduce" "$(metric 1 rows sum)" "$(node "${1}Scan" "$(metric 2 rows sum)")")
	echo "${SQL}SQLExecutionStart\",\"executionId\":0,\"description\":\"q\",\"sparkPlanInfo\":$plan}"
	echo '{"Event":"SparkListenerJobStart","Job ID":1,"Stage IDs":[0,1],"Properties":{"spark.sql.execution.id":"0"}}'
	STAGE=$2 METRICS='"Input Metrics":{"Bytes Read":9},"Shuffle Write Metrics":{"Shuffle Bytes Written":5}' task 1 10 "$(update 2 rows 1 "$sql")"
	STAGE=$3 METRICS='"Shuffle Read Metrics":{"Local Bytes Read":5}' task 2 10 "$(update 1 rows 1 "$sql")"
}

@test "a CPU run's stages pair with a GPU run's by what they read and write" {
	planned Cpu 0 1 | save cpu
	planned Gpu 1 0 | save gpu
	got=$(statdiff cpu gpu | cells level,beforeId,afterId --kind pair | grep ^stage | sort | xargs)
	equal "$got" "stage,0,1 stage,1,0"
}

@test "a bad rule is wrong usage" {
	query 0 q 1000 | save a
	ends 2 "statdiff --fail-over gpuTyme=1% a a" gpuTyme
	ends 2 "statdiff --fail-over duration=2GiB a a" "measured in ms"
	ends 2 "statdiff --fail-over gpuMaxTaskFootprint:sum=1% a a" "has no sum"
	ends 2 "statdiff --fail-over duration a a" "METRIC["
	ends 2 "evstat diff --fail-over gpuTyme=1% a a" gpuTyme
}

@test "a partial log cannot be judged unless that is allowed" {
	head -n -1 "$HARD" >partial
	ends 1 "evstat diff --fail-over duration=1% '$HARD' partial" "cannot be judged"
	ends 0 "evstat diff --fail-over duration=1% --allow-partial '$HARD' partial" "no ApplicationEnd"
	ends 1 "evstat diff --fail-over duration=1% --allow-partial '$HARD' missing" "missing: No such file"
}

@test "a side that has lost records, or is filtered unlike the other, cannot be judged" {
	{ query 0 q 1000 && query 1 r 1000; } | log_with >log
	some='.["Task Info"]["Task ID"] > 0'
	states log >whole
	evparse log | awk '!/^task/ || ++n % 3' | accumnorm | tee samples | stagestat >thinned
	states --where "$some" log >where
	states --where true log >otherwise
	evparse log | accumnorm | stagestat --tasks=succeeded >succeeded
	stagestat --tasks succeeded samples >succeeded-thinned
	for sides in "whole thinned" "thinned whole" "thinned thinned" "succeeded succeeded-thinned"; do
		ends 1 "statdiff --fail-over duration=10% $sides" "records are lost"
		try "statdiff --allow-partial --fail-over duration=90% $sides"
		equal "$status" 0
	done
	for sides in "whole where" "where whole" "where otherwise"; do ends 1 "statdiff --fail-over duration=10% $sides" "filtered differently"; done
	for sides in "where where" "succeeded succeeded"; do
		ends 0 "statdiff --fail-over duration=0% $sides"
		ends 3 "statdiff --fail-over duration=1ms $sides" "past the limit"
	done
}

@test "the verdict comes through though SIGCHLD is ignored" {
	ends 3 "timeout 60 env --ignore-signal=CHLD evstat diff --fail-over duration=1 '$HARD' '$HARD'" "past the limit"
	ends 0 "timeout 60 env --ignore-signal=CHLD evstat report -o out '$HARD'"
}

@test "streaming batches and Spark Connect's queries pair, whatever their UUIDs" {
	run() {
		query 0 "id = $1-2222-3333-4444-555555555555 runId = $2-7777-8888-9999-000000000000 batch = $3" 100
		query 1 "id = $1-2222-3333-4444-555555555555 runId = $2-7777-8888-9999-000000000000 batch = $(($3 + 1))" 200
		query 2 "Spark Connect - session_id: $2-7777-8888-9999-000000000000 operation_id: $2-77..." 300
	}
	run 11111111 aaaaaaaa 0 | save first
	run 22222222 bbbbbbbb 0 | save afresh
	run 11111111 cccccccc 50 | save resumed
	for after in afresh resumed; do
		ends 0 "statdiff --by sql --fail-over wallTime=0% first $after | cells level,beforeId,afterId --kind pair | grep ^sql | xargs"
		equal "$output" "sql,0,0 sql,1,1 sql,2,2"
	done
}

# job ID END [FAILURE]: a job of query 0
job() {
	echo '{"Event":"SparkListenerJobStart","Job ID":'"$1"',"Properties":{"spark.sql.execution.id":"0"}}'
	echo '{"Event":"SparkListenerJobEnd","Job ID":'"$1"',"Completion Time":'"$2"',"Job Result":{'"${3:+\"Result\":\"JobFailed\",\"Exception\":{\"Message\":\"$3\"\}}"'}}'
}

@test "where Spark does not say how a query ended, a job that it went on without does not fail it" {
	silent() { query 0 q 100 | sed 's/,"errorMessage":""//'; }
	silent | save before
	{ silent && job 5 50 "Job 5 cancelled " && job 6 90; } | save went-on
	{ silent && job 5 40 && job 6 50 "Job 6 cancelled because SparkContext was shut down"; } | save cancelled
	{ silent && job 5 50 "Job aborted due to stage failure" && job 6 90; } | save aborted
	ends 0 "statdiff --fail-over wallTime=0% before went-on"
	for after in cancelled aborted; do ends 3 "statdiff --fail-over wallTime=0% before $after" "newly fails"; done
}
