#!/usr/bin/env bats
# What each stage does: tables, labels, own times, stacks, and their comparison across engines.
load common
load plans

own_times() { states log | rollup --by operator "${@:2}" | cells "$1" --kind operator; }

cpu_plan() {
	join=$(node SortMergeJoin "$(metric 4 'number of output rows' sum)" "$(scan 'Scan parquet ' "$1" "$(metric 5 'scan time' timing)")")
	code=$(node 'WholeStageCodegen (1)' "$(metric 2 duration timing)" "$(node HashAggregate "$(metric 3 'time in aggregation build' timing)" "$join")")
	plan 0 "$(node Exchange "$(metric 1 'shuffle write time' nsTiming)" "$code")" "${2:-}"
}

gpu_plan() {
	join=$(node GpuShuffledHashJoin "$(metric 2 'op time' nsTiming),$(metric 3 'stream time' nsTiming)" "$(scan 'GpuScan parquet ' "$1" "$(metric 4 'scan time' timing),$(metric 5 'buffer time' nsTiming)")")
	plan "${QUERY:-0}" "$(node GpuHashAggregate "$(metric 1 'op time' nsTiming),$(metric 6 'novel time' timing)" "$join")" "${2:-}"
}

@test "an inclusive timer gives up its children's time, and the rest is unattributed" {
	cpu_plan s3://b/orders >plans
	in_query 0 1000 1=50000000 2=900 3=800 4=7 5=300 | finish >log
	got=$(own_times nodeName,ownTime,fused,scaled)
	equal "$got" 'Scan parquet ,300,,0
SortMergeJoin,,,0
HashAggregate,500,SortMergeJoin,0
WholeStageCodegen (1),100,,0
Exchange,50,,0
unattributed,50,,0'
	got=$(states log | rollup | cells label --kind group)
	equal "$got" "Scan orders > SortMergeJoin > HashAggregate"
}

@test "timers that come to more than the task time are cut, and none is negative" {
	cpu_plan /t >plans
	in_query 0 1000 2=100 3=5000 5=600 | finish >log
	got=$(own_times nodeName,ownTime,scaled | grep -v ,,)
	equal "$got" $'Scan parquet ,600,1\nHashAggregate,400,1'
	in_query 0 1000 1=1000000000 5=3000 | finish >log
	got=$(own_times nodeName,ownTime | grep -v ',$')
	equal "$got" $'Scan parquet ,750\nExchange,250'
}

@test "only the outermost generated code counts, since those beside each other run at once" {
	sides="$(node 'WholeStageCodegen (1)' "$(metric 2 duration timing)"),$(node 'WholeStageCodegen (2)' "$(metric 3 duration timing)")"
	plan 0 "$(node 'WholeStageCodegen (3)' "$(metric 1 duration timing)" "$(node SortMergeJoin '' "$sides")")" >plans
	in_query 0 1000 1=900 2=880 3=870 | finish >log
	got=$(evstat --folded log)
	equal "$got" $'app;query 0 (q);stage 0;SortMergeJoin 900\napp;query 0 (q);stage 0;unattributed 100'
}

@test "a wait for a child is not added, and an unknown timer only once a catalog declares it" {
	gpu_plan /t >plans
	in_query 0 1000 1=10000000 2=20000000 3=700000000 4=600 5=900000000 6=90 | finish >log
	got=$(own_times type,ownTime,unknownTimers)
	equal "$got" $'Scan,600,\nShuffledJoin,20,\nAggregate,10,novel time\nunattributed,370,'
	echo 'timers: [{name: novel time, kind: wait}]' >own.yaml
	got=$(own_times type,ownTime,waitTime --catalog own.yaml | grep Aggregate)
	equal "$got" Aggregate,90,90
	got=$(evstat --catalog own.yaml --folded log)
	contains "$got" "GpuHashAggregate 90"
	ends 0 "evstat --catalog <(cat own.yaml) --folded log"
	equal "$output" "$got"
	ends 0 "evstat diff --catalog <(cat own.yaml) log log && evstat report --catalog <(cat own.yaml) -o out log"
}

@test "a bad timer or operator is refused with its line" {
	printf 'timers:\n- {name: a, kind: own}\n- {name: b, kind: mine}\n' >own.yaml
	ends 2 "rollup --catalog own.yaml /dev/null" own.yaml:3 mine
	printf 'operators:\n- {name: a, role: join}\n- {name: b, role: main, aliases: [a]}\n' >own.yaml
	ends 2 "accumnorm --catalog own.yaml /dev/null" own.yaml:3 "duplicate name 'a'"
	printf 'operators:\n- {name: a}\n' >own.yaml
	ends 2 "rollup --catalog own.yaml /dev/null" own.yaml:2 role
}

@test "the timers of an unlogged plan are named by the stage's scopes, and never merged" {
	printf '%sSQLAdaptiveSQLMetricUpdates","executionId":0,"sqlPlanMetrics":[%s]}\n' "$SQL" \
		"$(metric 1 'op time' timing),$(metric 2 'op time' timing),$(metric 3 'scan time' timing)" >plans
	{
		event StageSubmitted '"Stage Info":{"Stage ID":0,"RDD Info":[{"RDD ID":9,"Scope":"{\"id\":\"1\",\"name\":\"GpuHashAggregate\"}"},{"RDD ID":2,"Scope":"{\"id\":\"2\",\"name\":\"GpuScan parquet \"}"}]}'
		in_query 0 1000 1=100 2=200 3=300
	} | finish >log
	got=$(own_times nodeName,accumulatorId,ownTime)
	equal "$got" $',1,100\n,2,200\nGpuScan parquet,3,300\nunattributed,,400'
	got=$(states log | rollup | cells label --kind group)
	equal "$got" "Scan > HashAggregate"
}

@test "a table is named by its node, its location or its description, and never by a cut path" {
	described() { node "$1" '' | sed 's|^{|{"simpleString":"'"$2"'",|'; }
	plan 0 "$(node Union '' "$(scan 'Scan parquet db.t' /a ''),$(scan 'Scan orc ' 's3://u:pw@b/x, s3://b/y' ''),$(
		described 'GpuScan csv ' 'GpuFileGpuScan csv [a#1] Location: InMemoryFileIndex[/c], PushedFilters: []'),$(
		described 'Scan csv ' 'FileScan csv [a#1] Location: InMemoryFileIndex[/cut/sho..., PushedFilters: []'),$(
		described 'Execute InsertIntoHadoopFsRelationCommand' 'Execute InsertIntoHadoopFsRelationCommand file:/out, false'),$(
		node 'Scan ExistingRDD' '')")" | run_of 1 >log
	got=$(evparse log | cells nodeId,table --kind node)
	equal "$got" $'0,\n1,db.t\n2,s3://u:***@b/x\n3,/c\n4,\n5,file:/out\n6,'
}

@test "--by table gives what Spark's UI shows for the scan and the write" {
	ui() { jq -r --arg node "$1" --arg name "$2" '.[].nodes[] | select(.nodeName | startswith($node)).metrics[] | select(.name == $name).value | gsub(",";"")' "$DATA/spark35-sql-zstd/sql.json"; }
	want="write,$(ui Execute 'number of output rows'),$(ui Execute 'number of written files')"$'\n'"read,$(ui Scan 'number of output rows'),$(ui Scan 'number of files read')"
	got=$(states "$(log_of spark35-sql-zstd)" | rollup --by table | cells table,access,rows,files | grep /orders, | cut -d, -f2- | sort -r)
	equal "$got" "$want"
	ends 2 "rollup --by table --top 3 /dev/null" "no rows to choose"
}

@test "the stacks of every sample log add up to its tasks' durations" {
	for expected in "$DATA"/*/expected/stage_level_aggregated_task_metrics.csv; do
		want=$(python3 -c 'import csv, sys; print(sum(int(r["duration_sum"]) for r in csv.DictReader(sys.stdin)))' <"$expected")
		got=$(evstat --folded "$(log_of "$(basename "${expected%/expected/*}")")" | awk -F';' 'NF != 4 { exit 1 } { sub(/.* /, ""); all += $0 } END { print all }')
		equal "$got" "$want"
	done
}

@test "a log's text cannot add a frame or a stack" {
	gpu_plan '/a;b' 'x;y\n\u001bz 5' >plans
	in_query 0 1000 4=1000 | finish >log
	got=$(evstat --folded log)
	equal "$got" 'app;query 0 (x,y??z 5);stage 0;GpuScan a,b 1000'
}

two_engines() {
	cpu_plan /old/orders "$1" >plans && in_query 0 1000 3=800 4=7 5=300 | finish | states >cpu
	QUERY=4 gpu_plan "$3" "$2" >plans && QUERY=4 in_query 7 400 1=10000000 2=40000000 4=150 | finish | states >gpu
}
pairs() { statdiff "$@" cpu gpu | cells level,beforeId,afterId,pairedBy --kind pair | grep -v ^app; }

@test "a query pairs by its plan and tables, and its operators are compared across engines" {
	two_engines here there s3://new/orders
	got=$(pairs)
	equal "$got" $'sql,0,4,plan\nstage,0,7,tables'
	got=$(statdiff cpu gpu | cells level,name,metricName,before,after | grep -E '^(operator|span)')
	equal "$got" 'span,,startupTime,0,0
span,,workingTime,1000,400
span,,waitingTime,0,0
span,,driverTime,99000,99600
operator,ShuffledJoin + Aggregate,ownTime,500,50
operator,Scan orders,ownTime,300,150
operator,unattributed,ownTime,200,200'
	got=$(evstat diff cpu gpu)
	contains "$got" "10.0x faster" "2.5x faster  tables"
	got=$(evstat diff --html cpu gpu)
	contains "$got" "The metrics that changed in each stage"
}

@test "other tables are no pair, unless by hand; and then their stages are none" {
	two_engines here there /returns
	got=$(pairs)
	equal "$got" $'sql,0,,\nsql,,4,\nstage,0,,\nstage,,7,'
	got=$(pairs --pair 0=4)
	equal "$got" $'sql,0,4,hand\nstage,0,,\nstage,,7,'
	ends 1 "evstat diff --pair 0=5 cpu gpu" "query 5 is not in the second run"
	ends 1 "statdiff --pair 0=4 --pair 0=4 cpu gpu" "paired twice"
	ends 2 "statdiff --pair 4 cpu gpu" "such as 3=5"
}

@test "two stages that do the same work pair by their places in the plan, whichever ran first" {
	side() { scan 'Scan parquet ' /t "$(metric "$1" 'scan time' timing)"; }
	plan 0 "$(node Union "" "$(side 1),$(side 2)")" >plans
	{ in_query 0 1000 1=500 && in_query 1 1000 2=500; } | finish | states >cpu
	{ in_query 0 1000 2=500 && in_query 1 1000 1=500; } | finish | states >gpu
	got=$(pairs | grep ^stage | sort)
	equal "$got" $'stage,0,1,operators\nstage,1,0,operators'
}

@test "the page lists a node's metrics by their ids, and counts those that it has no room for" {
	# Each takes 42 bytes with its separator, so the 48th passes the 2,000 that a cell may have.
	metrics=$(for id in {199..100}; do metric "$id" "a metric with a rather long name $id" sum && echo; done | paste -sd,)
	plan 0 "$(node Wide "$metrics,$(metric 1 'scan time' timing),$(metric 2 'number of output rows' sum)")" >plans
	in_query 0 1000 1=0 2=7 {100..199}=50 | finish >log
	got=$(evstat --html log | grep 'long name 100: 50;')
	contains "$got" ">7<" ">a metric with a rather long name 100: 50; a metric" "name 147: 50; and 52 more<"
}
