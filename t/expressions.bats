#!/usr/bin/env bats
load common

@test "--where keeps the tasks that jq would, and sums only their samples" {
	ends 0 "states --where '.[\"Stage ID\"] == 2' '$HARD' | rollup --by app --metric gpuTime | cells numTasks,sum"
	equal "$output" 2,30
}

@test "--define makes a metric of any field, as jq itself adds it up" {
	path='.["Task Metrics"]["Shuffle Read Metrics"]["Total Records Read"]'
	echo 'metrics: [{name: recordsIn, source: taskModel, unit: bytes, aggregation: sum}]' >own.yaml
	expected=$(zstd -dc "$FAILURES" | jq -rs "map(select(.Event == \"SparkListenerTaskEnd\") | $path | values) | \"bytes,\(add),\(length)\"")
	got=$(evparse --define "recordsIn=$path" "$FAILURES" | accumnorm --catalog own.yaml | stagestat |
		rollup --by app --metric recordsIn | cells unit,sum,sampleCount)
	equal "$got" "$expected"
}

@test "null is no sample, and a result past 2^53 is refused" {
	ends 0 "states --define x=null '$HARD' | rollup --metric x | cells sum" "--metric 'x' matches no row"
	equal "$output" ""
	ends 0 "evparse --define x=9007199254740991 '$HARD' | grep -c 'x..9007199254740991$'"
	ends 1 "evparse --define x=9007199254740993 '$HARD'" "log:6: --define x" "past 2^53" "33 tasks"
	lacks "$output" 900719925
}

@test "a bad jq program is wrong usage, and one that fails on a task is a fault" {
	ends 2 "evparse --where '.[' '$HARD'" "bad jq program"
	ends 2 "evparse --where 'import \"none\" as n; .' '$HARD'" "bad jq program"
	ends 2 "evparse --define nothing '$HARD'" "NAME=JQ"
	ends 2 "evparse --define duration=1 '$HARD'" "another name"
	ends 1 "evparse --where '.Event + 1' '$HARD'" "log:6: --where: jq:"
	ends 1 "evparse --define 'x=1,2' '$HARD'" "several results"
}

@test "a definition may not take the name of one of the log's accumulables" {
	ends 2 "evparse --define gpuTime=1 '$HARD'" "log:6:" "has an accumulable named 'gpuTime'"
	ends 2 "evparse --define 'rows seen=null' '$HARD'" "named 'rows seen'"
	ends 2 "evparse --define failedDuration=1 '$HARD'" "another name"
}

@test "jq's side channels do not crash it" {
	ends 0 "task 1 5 | evparse --where '.\"Stage ID\" | debug' | grep -c ^task" "debug: 0"
	for builtin in stderr input_filename input_line_number input inputs halt halt_error "\$__loc__" env; do
		try "task 1 5 | evparse --where '$builtin'"
		((status <= 1))
	done
}

@test "a program gives the same of a real log as when jq is given each whole event" {
	for program in '.["Task Info"].Host != "x"' '."Task Info"."Task ID" % 2 == 0' \
		'.["Task Info"].Accumulables[] | select(.Name == "internal.metrics.jvmGCTime") | .Update > 0'; do
		define='n=.["Task Info"].Accumulables | map(.ID) | add'
		evparse --where "def whole: .; $program" --define "$define" "$FAILURES" >expected
		ends 0 "grep -c ^task expected"
		evparse --where "$program" --define "$define" "$FAILURES" | grep -v '^begin' >got
		ends 0 "grep -v '^begin' expected | cmp - got"
	done
}
