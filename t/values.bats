#!/usr/bin/env bats
load common

DECIMAL=gpuOnGpuTasksWaitingGPUAvgCount

# stored NAME TEXT [MEMBERS]: what accumnorm stores for one update
stored() { task 1 5 "$(update 1 "$@")" | evparse | accumnorm | awk -F'\t' '$1 == "sample" { print $11 }'; }

@test "each value form is stored as stated" {
	while IFS='|' read -r name text expected; do
		ends 0 "stored $name '$text'"
		equal "$text: $output" "$text: $expected"
	done <<-END
		n|1773|1773
		n|9007199254740993|9007199254740993
		n|9223372036854775807|9223372036854775807
		n|-9223372036854775808|-9223372036854775808
		n|-1|-1
		gpuTime|00:00:01.773|1773
		gpuTime|00:00:01,773|1773
		gpuTime|101:02:03.004|363723004
		gpuTime|00:00:60.000|60000
		gpuMaxTaskFootprint|3.28GB (3526702303 bytes)|3526702303
		gpuMaxTaskFootprint|3,28GB (3526702303 bytes)|3526702303
		gpuMaxTaskFootprint|1.00B (1 bytes)|1
		$DECIMAL|0|0
		$DECIMAL|4|4000
		$DECIMAL|2.5|2500
		$DECIMAL|1.0E-3|1
		$DECIMAL|0.0005|1
		$DECIMAL|0.00049999|0
		$DECIMAL|1.5E10|15000000000000
		$DECIMAL|9223372036854775.807|9223372036854775807
	END
}

@test "a refused form gives no sample, never a zero, and a warning" {
	while IFS='|' read -r name text cause; do
		ends 0 "stored $name '$text'" "'$name'" "$cause"
		equal "$text: $output" "$text: "
	done <<-END
		$DECIMAL|NaN|not an integer
		$DECIMAL|Infinity|not an integer
		$DECIMAL|3d|not an integer
		$DECIMAL|0x1p3|not an integer
		$DECIMAL|.5|not an integer
		n||not an integer
		n|[1, 2]|a list
		n|2.0|valueForm: decimal
		n|9223372036854775808|overflows
		n|-9223372036854775809|overflows
		$DECIMAL|9223372036854775.808|overflows
		$DECIMAL|9223372036854776|overflows
		gpuTime|00:61:00.000|not an integer
		gpuTime|9999999999999:00:00.000|overflows
		gpuMaxTaskFootprint|3.28GB|not an integer
	END
}

@test "refusals are counted under one warning, and leave the statistics alone" {
	for text in NaN 7 NaN NaN; do task $((++id)) 5 "$(update 1 gpuTime $text),$(update 2 lost NaN)"; done | log_with >log
	ends 0 "states log | rollup --family gpu,user | cells metricName,sum,min,sampleCount,numTasks" "'gpuTime' has 3 unreadable values, such as 'NaN' in app,"
	equal "$output" gpuTime,7,7,1,4
	equal "$(wc -l <stderr.txt)" 2
}

@test "an unset plan metric and Spark's own lists are passed over quietly" {
	for value in -1 -1234567; do
		ends 0 "stored time $value ',\"Metadata\":\"sql\"'"
		equal "$output" ""
	done
	ends 0 "stored 'Collected metrics' '[empty row]'"
	equal "$output" ""
	ends 0 "task 1 5 '{\"ID\":1,\"Name\":\"internal.metrics.updatedBlockStatuses\",\"Update\":[{\"a\":1}]}' | evparse | accumnorm"
}

@test "totals do not overflow" {
	for id in 1 2 3; do task $id 5 "$(update 1 n 9223372036854775807)"; done | log_with >log
	got=$(states log | rollup --metric n | cells sum,avg,stddev)
	equal "$got" 27670116110564327421,9223372036854775807,0
}

@test "an undeclared GPU metric is only labelled by its name" {
	task 1 5 "$(update 1 gpuOddBytes 00:00:00.002),$(update 2 perfio.xWait 3),$(update 3 gpuThings 4)" | log_with >log
	got=$(states log | rollup --family gpu,perfio | cells metricName,unit,sum)
	equal "$got" $'gpuOddBytes,bytes,2\ngpuThings,count,4\nperfio.xWait,ms,3'
}

@test "a YAML edit alone gives a metric its unit, scale and aggregation" {
	evparse "$HARD" | accumnorm --catalog "$DATA/catalog-1.yaml" | stagestat >state
	grep -q "rows seen${TAB}${TAB}bytes${TAB}100${TAB}gpu${TAB}max" state
	tables out <state
	contains "$(cat out/*/gpu_app*.csv)" ",rows seen,bytes,,7,6,6,5," ",gpuQueueTime,ms,,45,23.5,10,7,"
	got=$(rollup --by app --metric resultSize state | cells sum,max)
	equal "$got" ,2885
}

@test "the catalog declares the plugin's 31 metrics, and the two that it has dropped" {
	got=$(accumnorm --list | awk -F'\t' '$5 == "gpu" || $5 == "perfio"' | wc -l)
	equal "$got" 33
}

@test "--explain shows the rule and what is stored" {
	got=$(accumnorm --explain $DECIMAL 2.5)
	contains "$got" "a decimal, times the scale" "stored:      2500" "2.5 count"
	got=$(accumnorm --explain other -7)
	contains "$got" "declared:    no" "stored:      -7"
	got=$(accumnorm --explain other 0.5)
	contains "$got" "no sample" "valueForm: decimal"
}

@test "a bad catalog gets its file, line and remedy" {
	while IFS='|' read -r yaml line remedy; do
		printf '%b\n' "$yaml" >bad.yaml
		ends 2 "accumnorm --catalog bad.yaml --list" "bad.yaml:$line:" "$remedy"
	done <<-'END'
		metrics:\n- name: a\n  units: ms|3|use one of name, family
		metrics:\n- name: a\n  unit: furlongs|3|use one of count, ms, ns, bytes
		metrics:\n- {name: a, unit: ms, aggregation: sum}\n- {name: a, unit: ms, aggregation: sum}|3|first used on line 2
		metrics:\n- {name: a, unit: ms, aggregation: sum, valueForm: decimal}|2|storageScale: 1000
		metrics:\n- {name: a, unit: ms, aggregation: sum, valueForm: decimal, storageScale: 50}|2|power of ten
		metrics:\n- {name: a, unit: ms, aggregation: sum, storageScale: 10}|2|storageScale of 1
		metrics:\n- {name: a, unit: ms}|2|has no aggregation
		metrics:\n- {name: duration, unit: bytes, aggregation: sum}|2|as an integer in ms
		metrics:\n- name: a\n  name: b|3|given twice
		metrics: &a [*a]|1|aliases
		metrics:\n\t- name: a|2|not valid YAML
		version: 2\nmetrics: []|1|format '2'
		|1|empty
	END
	ends 2 "accumnorm --catalog none.yaml --list" "none.yaml" "No such file"
}

@test "states that disagree are refused by name" {
	evparse "$HARD" >records
	split -n r/2 records
	{ accumnorm xaa | stagestat && accumnorm --catalog "$DATA/catalog-1.yaml" xab | stagestat; } >state
	ends 1 "rollup state" "disagree on its"
	ends 1 "stagestat state | rollup" "stagestat: state:" "disagree on its"
	{ accumnorm xaa | stagestat && accumnorm xab | stagestat --tasks succeeded; } >state
	ends 1 "rollup state" "'succeeded'" "'all'"
}

@test "applications that give one name different meanings each keep their own, and make no fleet" {
	for app in a b c; do
		{ task 1 5 "$(update 1 'rows seen' 3)" && task 2 5 "$(update 1 'rows seen' 4)"; } | log_with "$app" >log
		evparse log >"$app"
	done
	{ accumnorm a && accumnorm --catalog "$DATA/catalog-1.yaml" b && accumnorm c; } | stagestat >state
	got=$(rollup --metric 'rows seen' state | cells app,unit,sum,max | xargs)
	equal "$got" "a,count,7,4 b,bytes,,4 c,count,7,4"
	ends 1 "rollup --by fleet state" "b: the states of 'rows seen' disagree on its unit"
	got=$(awk -F'\t' '$2 != "b"' state | rollup --by fleet --metric 'rows seen' | cells sum)
	equal "$got" 14
}

@test "a summary's totals are the task metrics', whatever a program calls its accumulators" {
	for stage in 0 1; do
		STAGE=$stage METRICS='"JVM GC Time":7' task "$stage" 50 "$(update 1 jvmGCTime 900),$(update 2 gpuSemaphoreWait 00:00:00.000)"
	done | log_with | states - >state
	got=$(rollup state | cells taskTime,jvmGCTime,gpuSemaphoreWait --kind summary)
	equal "$got" 100,14,
	got=$(rollup --keep-zero state | cells gpuSemaphoreWait --kind summary)
	equal "$got" 0
}

@test "Spark 1's peak memory is the task metric, and a user's accumulator of that name is not" {
	for peak in 1000 3000; do task $peak 5 "$(update 1 peakExecutionMemory $peak ',"Internal":true')"; done | log_with >log
	got=$(states log | rollup --metric 'peak*' | cells source,unit,sum,max)
	equal "$got" taskModel,bytes,,3000
	got=$(sed 's/"Internal":true/"Internal":false/' log | states | rollup --metric 'peak*' | cells source,unit,sum)
	equal "$got" accumulable,count,4000
}
