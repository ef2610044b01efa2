#!/usr/bin/env bats
load common

TOOLS=(evparse accumnorm stagestat rollup csvfmt statview statdiff evstat)

@test "every tool has help, a version and a page that covers its options" {
	for tool in "${TOOLS[@]}"; do
		ends 0 "$tool --help"
		mapfile -t options < <(grep -v ^Example <<<"$output" | grep -o -- '--[a-z][a-z-]*' | grep -vx -e --help -e --version | sort -u)
		for option in "${options[@]}"; do
			grep -q -- "-${option#--}" "$ROOT/man/$tool.1" || equal "$tool.1 lacks $option" ""
		done
		[[ $($tool --version) == "$tool (evstat) "[0-9]* ]]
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
	equal "$(evstat --explain --tasks failed log)" "evparse log | accumnorm | stagestat --tasks failed | rollup --by all | statview"
	equal "$(bash -c "$(evstat --explain "it's a log")")" "$(evstat "it's a log")"
	equal "$(bash -c "$(evstat --explain diff "it's a log" "$DATA/state-1.tsv")")" "$(evstat diff "it's a log" "$HARD")"
	bash -c "$(evstat --explain report -o out "$HARD")"
	same_tables "$DATA/hard-cases/expected" out
}

@test "evstat finds its own tools, whatever is on PATH" {
	mkdir other && printf '#!/bin/sh\nexit 9\n' >other/rollup && chmod +x other/rollup
	ln -s "$BIN/evstat" other/evstat
	contains "$(PATH=$PWD/other evstat "$HARD")" "Log        complete"
	contains "$(PATH=$PWD/other evstat rollup --version)" "rollup (evstat)"
}

@test "report gives each application its files, and a bad log costs only itself" {
	mkdir logs
	cp -r "$HARD" "$SIM" "$ROLLING" "$DATA/spark41-sql-default/download.zip" logs
	echo junk >logs/junk
	head -n 20 "$HARD" >logs/a-short-copy
	ends 1 "evstat report -j 3 -o out logs nowhere" "logs/junk: not an event log" "nowhere: No such file" "logs/a-short-copy: the same application"
	equal "$(cut -d, -f1,4 out/applications.csv | sort | xargs)" \
		",unreadable ,unreadable app,status app-constructed-1,complete app-constructed-1,duplicate local-1798198596193,complete local-1798198626018,complete local-1798198636838,complete"
	helper tables "$DATA/hard-cases/expected" out/app-constructed-1
	helper tables "$DATA/spark35-rolling/expected" out/local-1798198636838
	contains "$(grep ^app-constructed-1,app out/applications.csv)" ",33,1,0,16456,"
	tables again <out/local-1798198626018/state.tsv
	same_tables "$DATA/spark35-rapids-sim/expected" again
	grep -q '^<!DOCTYPE html>' out/local-1798198596193/report.html
	equal "$(find out -name '.*')" ""
}

@test "a bad catalog stops a report before it writes anything" {
	echo 'metrics: 3' >bad.yaml
	ends 2 "evstat report --catalog bad.yaml -o out '$HARD' '$SIM'" bad.yaml:1
	equal "$(ls -A out)" ""
}

@test "the examples of the README and of every page run as shown" {
	cp "$SIM" sample.zstd
	cp "$FAILURES" failures.zstd
	for document in "$ROOT/README.md" "$ROOT"/man/*; do helper examples "$document"; done
}

@test "the records page lists every kind with its columns" {
	page=$(tr '\n' ' ' <"$ROOT/man/evstat-records.5")
	evparse "$SIM" | tee raw | accumnorm | tee samples | stagestat | tee state | rollup --by all >rows
	states "$FAILURES" >other
	statdiff --fail-over wallTime=1 state other >changes 2>/dev/null || [ $? = 3 ]
	while read -r -a header; do
		contains "$page" ".It Sy ${header[0]#\#} " "${header[@]:2}"
	done < <(grep -h '^#' raw samples state rows changes | sort -u)
}
