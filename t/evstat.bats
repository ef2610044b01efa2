#!/usr/bin/env bats
load common
load plans

TOOLS=(evparse accumnorm stagestat rollup csvfmt statview statdiff stattrend evtrace evfetch evstat)

@test "every tool has help, a version and a page that covers its options" {
	for tool in "${TOOLS[@]}"; do
		ends 0 "$tool --help"
		mapfile -t options < <(grep -v ^Example <<<"$output" | grep -o -- '--[a-z][a-z-]*' | grep -vx -e --help -e --version | sort -u)
		for option in "${options[@]}"; do
			grep -q -- "-${option#--}" "$ROOT/man/$tool.1" || equal "$tool.1 lacks $option" ""
		done
		got=$($tool --version)
		[[ $got == "$tool (evstat) "[0-9]* ]]
		ends 2 "$tool --nonsense" "$tool: unknown option --nonsense"
	done
}

@test "on a terminal every tool gives a hint instead of waiting" {
	for tool in "${TOOLS[@]}"; do
		ends 2 "helper terminal 80 $tool"
		contains "$output" usage:
	done
}

@test "a tool that is given the wrong input names the one that is missing" {
	ends 1 "stagestat '$HARD'" "evparse is missing"
	ends 1 "accumnorm - <'$SIM'" "evparse is missing"
	ends 1 "evparse '$HARD' | stagestat | cat" "not been through accumnorm"
	ends 1 "evparse '$HARD' | accumnorm >samples; rollup samples" "not been through stagestat"
	ends 1 "evparse '$DATA/state-1.tsv'" "evstat's own records"
}

@test "--explain prints a pipeline that does what evstat does" {
	cp "$SIM" "it's a log"
	got=$(evstat --explain --tasks failed log)
	equal "$got" "evparse log | accumnorm | stagestat --tasks failed | rollup --by overview | statview"
	evstat "it's a log" >direct
	evstat --explain "it's a log" | bash -eo pipefail | cmp - direct
	evstat diff "it's a log" "$HARD" >direct
	evstat --explain diff "it's a log" "$HARD" | bash -eo pipefail | cmp - direct
}

@test "report --explain prints a script that writes what report does, where it does" {
	evstat report -o direct "$HARD" "$SIM" "$ROLLING"
	evstat --explain report -o "the out" "$HARD" "$SIM" "$ROLLING" >script
	[ ! -e "the out" ]
	mkdir elsewhere && cd elsewhere && bash -eo pipefail ../script
	got=$(ls -A)
	equal "$got" "the out"
	diff -r ../direct "the out"
}

@test "evstat finds its own tools, whatever is on PATH" {
	mkdir other && printf '#!/bin/sh\nexit 9\n' >other/rollup && chmod +x other/rollup
	ln -s "$BIN/evstat" other/evstat
	got=$(PATH=$PWD/other evstat "$HARD")
	contains "$got" "Log        complete"
	got=$(PATH=$PWD/other evstat rollup --version)
	contains "$got" "rollup (evstat)"
}

@test "report gives each application its files, and a bad log costs only itself" {
	mkdir logs
	cp -r "$HARD" "$SIM" "$ROLLING" "$DATA/spark41-sql-default/download.zip" logs
	echo junk >logs/app-1-junk
	head -n 20 "$HARD" >logs/a-short-copy
	ends 1 "evstat report -j 3 -o out logs nowhere" "logs/app-1-junk: not an event log" "nowhere: No such file" "logs/a-short-copy: the same application"
	got=$(cut -d, -f1,4 out/applications.csv | sort | xargs)
	equal "$got" \
		",unreadable ,unreadable app,status app-constructed-1,complete app-constructed-1,duplicate local-1798198596193,complete local-1798198626018,complete local-1798198636838,complete"
	helper tables "$DATA/hard-cases/expected" out/app-constructed-1
	helper tables "$DATA/spark35-rolling/expected" out/local-1798198636838
	got=$(helper column out/applications.csv app,status,numTasks,failedTasks,killedTasks,taskTime)
	contains "$got" app-constructed-1,complete,33,1,0,16456
	tables again <out/local-1798198626018/state.tsv
	same_tables "$DATA/spark35-rapids-sim/expected" again
	grep -q '^<!DOCTYPE html>' out/local-1798198596193/report.html
	got=$(find out -name '.*')
	equal "$got" ""
}

@test "a bad catalog stops a report before it writes anything" {
	echo 'metrics: 3' >bad.yaml
	ends 2 "evstat report --catalog bad.yaml -o out '$HARD' '$SIM'" bad.yaml:1
	[ ! -e out ]
	states "$HARD" >state
	ends 2 "evstat --catalog bad.yaml state" bad.yaml:1
	ends 2 "evstat diff --catalog bad.yaml '$HARD' '$SIM'" bad.yaml:1
	equal "$(wc -l <stderr.txt)" 1
	ends 2 "evstat trace --catalog bad.yaml '$HARD'" "--catalog is not for evstat trace"
	ends 2 "evstat --catalog missing.yaml state" "No such file"
}

@test "--explain spells a name's control characters, and the name still works" {
	cp "$HARD" $'a\e[2J\'b\n'
	evstat --explain $'a\e[2J\'b\n' >script
	lacks "$(cat script)" $'\e'
	got=$(bash -eo pipefail script)
	contains "$got" complete
}

@test "the examples of the README and of every page run as shown" {
	cp "$SIM" sample.zstd
	cp "$FAILURES" failures.zstd
	cp "$PLANTED/aqe-spill/run.zstd" spill.zstd
	cp "$PLANTED/aqe-spill/cured.zstd" .
	for document in "$ROOT/README.md" "$ROOT"/man/*; do helper examples "$document" duckdb; done
}

@test "the records page numbers every kind's fields" {
	evparse "$SIM" | tee raw | accumnorm | tee samples | stagestat | tee state | rollup --by all >rows
	sed 's/"spark.task.maxFailures":"[0-9]*"/"spark.task.maxFailures":"9"/' <(zstd -dc "$FAILURES") | states >other
	ends 3 "statdiff --fail-over wallTime=1 state other >changes" "past the limit"
	evparse --list "$SIM" >listed
	states "$(log_of spark35-sql-zstd)" | rollup --by table >>rows
	evparse --skip-strays "$ROOT/README.md" >>listed
	ends 1 "accumnorm missing >lost" missing
	{ began 1 0 && task 2 5 && event StageExecutorMetrics '"Executor ID":"h","Stage ID":0,"Executor Metrics":{"JVMHeapMemory":1}'; } >events_2_app
	evparse events_2_app >part
	added h 0 1 | run_of 100000 | evstat --records - >findings
	states "$PLANTED/aqe-spill/run.zstd" | rollup --by finding | stattrend >trends
	{ stream_event Started && progress 0 0 900 10; } | run_of 1000 | states | tee -a part | rollup --by all >>rows
	states "$(log_of spark35-sql-zstd)" | rollup --by all >>rows
	cpu_filter_run && { rapids_build 25.02.0 && event BlockManagerRemoved '"Block Manager ID":{"Executor ID":"h"},"Timestamp":9'; } >>log
	states log | tee -a part | rollup --by all >>rows
	queued_run | evstat whatif --records - >>rows
	{ evstat diff --records "$PLANTED"/json-again/{run,cured}.zstd && counterparts "$PLANTED"/or-join/{run,cured}.zstd; } >>changes
	printf '#!/bin/sh\necho "-rw-r----- 3 spark hadoop 9 2026-12-01 08:15 hdfs:///log"\n' >hdfs && chmod +x hdfs
	PATH=$PWD:$PATH evfetch --list hdfs:///log >>listed
	evstat diff --records "$SIM" "$HARD" --vs "$FAILURES" >>changes
	helper fields "$ROOT/man/evstat-records.5" "$ROOT/lib/record/schema.h" raw samples state rows changes listed lost part findings trends
}

@test "a report's folder is a log to the summary and to diff" {
	evstat report -o out "$SIM"
	evstat "$SIM" >expected
	ends 0 "evstat out/local-*/ | cmp - expected"
	ends 0 "evstat diff out/local-* '$SIM'"
	contains "$output" "no change"
}
