#!/usr/bin/env bats
load common

@test "a trace has every attempt, stage, job and query of the log, and no two overlap" {
	for name in spark35-failures spark35-executor-loss spark35-rolling spark35-rapids-sim; do
		events_of $name >events
		ends 0 "evstat trace '$(log_of $name)' >trace"
		helper trace events trace
	done
	got=$(jq -r '.traceEvents[] | select(.cat == "task" and .args.taskId == 1) | .args.gpuTime' trace)
	equal "$got" 00:00:11.224
}

@test "the order of the records does not matter, and awk narrows them" {
	evparse "$FAILURES" >raw
	evtrace raw >want
	shuf --random-source="$SIM" raw | evtrace | cmp - want
	got=$(awk -F'\t' '$1 != "task" || $3 == 5' raw | evtrace | jq -c '[.traceEvents[] | select(.cat == "task") | .args.stageId] | unique')
	equal "$got" "[5]"
}

@test "a task that never ends runs until its executor goes, or the log does" {
	{ added h 0 1 && added g 0 1 && stage 0 3 5 && began 1 10 && HOST=g began 2 20 && removed g 50 lost && AT=30 task 3 70; } | run_of >log
	got=$(evstat trace log | jq -c '[.traceEvents[] | select(.args.outcome == "unfinished") | [.cat, .ts, .dur]]')
	equal "$got" '[["stage",5000,95000],["unfinished",20000,30000],["unfinished",10000,90000]]'
}

@test "a partial log's trace says so, and a whole one's does not" {
	first='[.traceEvents[] | select(.name == "process_name")][0].args.name'
	task 1 5 | run_of 9 >log
	ends 0 "evstat trace log | jq -r '$first'"
	equal "$output" "etl (app)"
	task 1 5 | run_of >log
	ends 0 "evstat trace log | jq -r '$first'" "app: the trace is partial: the log has no ApplicationEnd"
	contains "$output" "etl (app), partial: the log has no ApplicationEnd"
	cp -r "$ROLLING" rolling && rm rolling/events_2_*
	ends 0 "evstat trace rolling | jq -r '$first'" "the trace is partial: part 2 is missing"
	contains "$output" "partial: part 2 is missing"
}

@test "a log that is given twice is not drawn twice" {
	ends 1 "evstat trace '$FAILURES' '$FAILURES'" "the same log or part is given twice"
	equal "$output" ""
	ends 1 "evparse '$FAILURES' >raw && evtrace raw raw" "the same log or part is given twice"
}

@test "a log's text stays text in a trace" {
	text='a\"b\\c\nd\u001b é'$(printf 'x%.0s' {1..87})'é\\\\\\.'
	query 0 0 1 2 "$text" | run_of 9 >log
	got=$(evstat trace log | jq -c '.traceEvents[] | select(.cat == "query") | .args.description')
	equal "$got" "\"$text\""
}

@test "a trace is not made of states, nor of records that were cut" {
	states "$HARD" >state
	ends 2 "evstat trace state" "trace needs the log"
	ends 1 "evtrace state" "no longer have single tasks"
	ends 1 "evparse '$HARD' | head -n 40 | evtrace" "begin and never end"
	equal "$output" ""
}
