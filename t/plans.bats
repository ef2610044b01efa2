#!/usr/bin/env bats
# evstat plan and evstat stage.
load common
load plans

@test "the operators and rows of every plan are those of a separate reading of the log" {
	for log in "$PLANTED"/[!r]*/*.zstd "$(log_of spark35-sql-zstd)" "$(log_of spark35-cluster-spill)"; do
		states "$log" | rollup --by plan >rows
		zstd -dc "$log" | helper plans rows
	done
}

@test "a plan names its keys, and what adaptive execution did" {
	got=$(evstat plan --width 200 "$PLANTED/json-again/run.zstd")
	contains "$got" "Plan of query 2" "Exchange to 200 by" "merged into 1 partition" "Scan json" 5,000,000
}

@test "a plan of 2,000 operators is folded, and --all draws each" {
	scans=$(for n in {1..2000}; do node "Scan t$n" "" && echo; done | paste -sd,)
	{ printf '%sSQLExecutionStart","executionId":0,"time":0,"sparkPlanInfo":%s}\n' "$SQL" "$(node Union "" "$scans")" && QUERY=0 whole_stage 0 0 5; } | run_of 5 >log
	got=$(evstat plan log | wc -l)
	((got < 200))
	got=$(evstat plan --all log | grep -c Scan)
	equal "$got" 2000
}

@test "a stage has Spark's quartiles, its slowest tasks and its executors" {
	{ added h 0 8 && whole_stage 3 0 100 200 300 400 500 600 700 8000; } | run_of 8000 >log
	evstat stage 3 --records log >rows
	got=$(cells metricName,min,p25,p50,p75,max --kind quartiles <rows | grep ^duration)
	equal "$got" duration,100,300,500,700,8000
	got=$(cells taskId,duration --kind slowtask <rows | paste -sd ' ')
	equal "$got" "3007,8000 3006,700 3005,600"
	got=$(cells executor,numTasks,taskTime --kind placement <rows)
	equal "$got" h,8,10800
}

@test "a stage waits for the one that ran, not for its skipped stand-in, and says why it has its tasks" {
	got=$(evstat stage --width 200 2 "$PLANTED/two-parts/run.zstd")
	contains "$got" "waits for stage 0" "repartition(2)"
}

@test "a state gives what its log gives, and --explain is the pipeline" {
	cp "$PLANTED/or-join/run.zstd" log && states log >state
	for command in plan stage whatif; do
		evstat $command log >expected
		ends 0 "evstat $command state | cmp - expected"
		ends 0 "evstat --explain $command log | bash | cmp - expected"
	done
}

@test "an id that does not exist lists those that do, and an older state says what it lacks" {
	{ whole_stage 3 0 5 && whole_stage 7 5 5; } | run_of 10 >log
	ends 1 "evstat stage 4 log" "3, 7"
	zstd -qdc "$DATA/format-2/spark41-failures/stagestat.zst" >old
	got=$(evstat stage --width 300 old && evstat plan --width 300 old)
	contains "$got" "earlier release"
}

@test "the summary's own rows give the summary of all rows" {
	simulate --stages 600 --tasks 3 --plan-metrics 4 >many
	for log in many "$FAILURES" "$SIM" "$PLANTED/json-again/run.zstd"; do
		states "$log" | rollup --by all | statview >expected
		ends 0 "evstat '$log' | cmp - expected"
	done
}

@test "a join's rows in count a reused exchange, whatever else rollup is asked for" {
	rows() { metric "$1" "number of output rows" sum; }
	exchange=$(node Exchange "$(metric 3 "data size" size)" "$(node Range "$(rows 2)")")
	{
		echo "${SQL}SQLExecutionStart\",\"executionId\":0,\"sparkPlanInfo\":$(node SortMergeJoin "$(rows 1)" "$exchange,$(node ReusedExchange "" "$exchange")")}"
		QUERY=0 job 0 0 9 && QUERY=0 job 1 0 9
		task 0 5 "$(update 2 "number of output rows" 70)" && STAGE=1 task 1 5 "$(update 1 "number of output rows" 900)"
	} | run_of 9 | states >state
	for by in operator operator,app all; do
		got=$(rollup --by $by state | cells nodeName,rows,rowsIn --kind operator)
		contains "$got" SortMergeJoin,900,140
	done
}

@test "a join's condition and a scan's filters are given whole with --all, and masked" {
	many=$(printf 'IsNotNull(column%d), ' {1..200})
	left=$(step 'Scan parquet t' "FileScan parquet t[k#1,a#3,day#5] Format: Parquet, PartitionFilters: [isnotnull(day#5)], PushedFilters: [${many}EqualTo(a,LEAK)], ReadSchema: struct<k:int,a:string>" '')
	right=$(step Range 'Project [k#2, b#4, j#6]' '')
	join=$(step SortMergeJoin 'SortMergeJoin [k#1, day#5], [k#2, j#6], LeftOuter, ((a#3 < b#4) AND NOT (b#4 = LEAK))' '' "$left,$right")
	plan 0 "$(step GpuBroadcastNestedLoopJoin 'GpuBroadcastNestedLoopJoin Inner, GpuBuildRight, (k#1 > 7), [loreId=3]' '' "$join")" >plans
	on_ten_cores </dev/null
	got=$(evstat plan --all log | tr -s ' \n' ' ')
	contains "$got" "[0] GpuBroadcastNestedLoopJoin, condition: (k > 7) " "condition: k = k AND day = j AND ((a < b) AND NOT (b = ***)) " \
		"[2] Scan t, partition filters: isnotnull(day) " "IsNotNull(column199), IsNotNull(column200), EqualTo(a,***)"
	lacks "$got" LEAK
	got=$(evstat plan --width 200 log)
	contains "$got" "LeftOuter, where ((a < b)" "--all gives conditions"
	lacks "$got" column200
}

@test "a finding names its query, stage and operator, and the page gets their plan however cheap they are" {
	got=$(evstat --records "$PLANTED/or-join/run.zstd" | cells rule,sqlId,stageId,nodeId --kind finding)
	other=$(zstd -dc "$PLANTED/or-join/run.zstd" | jq -rs 'map(select(.executionId == 1 and .sparkPlanInfo)) | last |
		[.sparkPlanInfo | recurse(.children[]).nodeName | select(test("InputAdapter|QueryStage") | not)] | index("BroadcastNestedLoopJoin")')
	equal "$got" "nested-loop,1,1,$other"
	simulate --stages 600 --tasks 3 --plan-metrics 4 | states | rollup --by all >rows
	got=$(cells sqlId,stageId --kind finding <rows | sed -n 1p)
	other=$(awk -F '\t' -v named="$got" '$1 == "plannode" { plans[$3] } $1 == "outline" { stages[$3] }
		END { split(named, id, ","); print id[1] in plans, id[2] in stages, length(plans) < 60 }' rows)
	equal "$other" "1 1 1"
}

@test "a comparison pairs the operators of two plans, and tells those that only one has" {
	join() { step "$1" "$1 [k#1], [k#2], Inner" "" "$2,$3"; }
	shuffled() { step Exchange "Exchange hashpartitioning(k#1, 200), ENSURE_REQUIREMENTS" "" "$1"; }
	a=$(scan 'Scan parquet ' /a "") b=$(scan 'Scan parquet ' /b "")
	plan 0 "$(join SortMergeJoin "$(shuffled "$a")" "$(shuffled "$b")")" >plans && in_query 0 900 | finish >before
	plan 0 "$(join BroadcastHashJoin "$(node BroadcastExchange "" "$a")" "$(shuffled "$b")")" >plans && in_query 0 900 | finish >after
	got=$(counterparts before after | cells side,nodeId,verdict,otherNodeId --kind counterpart | xargs)
	equal "$got" "before,0,changed,0 before,1,gone, before,2,same,2 before,3,same,3 before,4,same,4 after,0,changed,0 after,1,new, after,2,same,2 after,3,same,3 after,4,same,4"
}

@test "an operator is the same whatever is timed with it, and has changed if adaptive execution did otherwise" {
	got=$(counterparts "$PLANTED"/no-codegen/{run,cured}.zstd | cells verdict,nodeName --kind counterpart | grep -v '^same' | cut -d ' ' -f 1 | sort -u)
	equal "$got" $'new,ColumnarToRow\nnew,WholeStageCodegen'
	reads() { counterparts "$PLANTED/$1"/{run,cured}.zstd | cells verdict,nodeName --kind counterpart | grep Read | sort -u | xargs; }
	got=$(reads json-again) other=$(reads sessions-again)
	equal "$got; $other" "same,AQEShuffleRead; changed,AQEShuffleRead same,AQEShuffleRead"
}

@test "Photon's operators under a shuffle's map stage are in that stage" {
	plan 0 "$(node PhotonShuffleExchangeSource '' "$(node PhotonShuffleMapStage "$(metric 1 'stage duration' timing)" \
		"$(node PhotonShuffleExchangeSink '' "$(scan 'PhotonScan parquet ' /t "$(rows 2)")")")")" >plans
	got=$(in_query 7 900 1=800 2=5 | finish | evstat plan --records - | cells stageIds --kind plannode | xargs)
	equal "$got" "7 7 7 7"
}
