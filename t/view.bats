#!/usr/bin/env bats
load common

@test "the summary says what failed, and whether the log is whole" {
	got=$(evstat --width 300 "$FAILURES")
	contains "$got" "Log        complete" "Failed     query" "Job aborted due to stage failure"
	got=$(evstat "$(log_of spark35-inprogress-zstd)" 2>/dev/null)
	contains "$got" "Log        partial"
}

@test "a child query goes under its root, as one line and one failure" {
	{
		query 4 4 0 9000 saveAsTable "disk full" && query 5 4 100 8000 "the write" "disk full"
		QUERY=5 job 0 200 7000 && AT=1000 task 1 5000
	} | run_of 10000 >log
	got=$(evstat log)
	contains "$got" "1 query" "query 4 (saveAsTable): disk full" "#####.....  50%"
	lacks "$got" "the write"
}

@test "a batch with no progress event is still counted under its stream" {
	{ query 0 0 0 900 'clicks\nid = 1f-2\nrunId = 3e-4\nbatch = 17' && QUERY=0 job 0 0 900 && task 1 500; } | run_of 1000 >log
	got=$(evstat log)
	contains "$got" "The stream clicks: 1 batch"
}

@test "the first line says Photon, or how many GPUs" {
	gpus='"Resources":{"gpu":{"addresses":["0","1"]}}'
	{ added a 0 1 "$gpus" && added b 0 1 "$gpus"; } | SETTINGS='"spark.plugins":"com.nvidia.spark.SQLPlugin"' run_of 100 >log
	got=$(evstat log | sed -n 1p)
	equal "$got" "etl (app), on 4 GPUs"
	added a 0 1 | SETTINGS='"spark.databricks.clusterUsageTags.sparkVersion":"13.3.x-photon-scala2.12"' run_of 100 >log
	got=$(evstat log | sed -n 1p)
	equal "$got" "etl (app), on Photon"
}

@test "the summary fits two screens of 40 lines, however much went on" {
	simulate --stages 200 --tasks 5 >log
	for log in log "$SIM" "$FAILURES" "$(log_of spark35-executor-loss)"; do
		count=$(evstat "$log" | wc -l)
		((count <= 80))
	done
}

@test "a stage that only waited is shown as such" {
	echo '{"Event":"SparkListenerStageCompleted","Stage Info":{"Stage ID":3,"Submission Time":1,"Completion Time":90001,"Failure Reason":"cancelled"}}' | log_with >log
	got=$(evstat --html log)
	contains "$got" "1.5 min" "none began"
}

@test "it fits the terminal, is coloured only there, and honours NO_COLOR" {
	export LC_ALL=C.UTF-8 TERM=xterm
	for width in 30 60 80 132; do
		NO_COLOR=1 helper terminal $width "evstat '$SIM'" >screen
		(($(wc -L <screen) <= width && $(wc -L <screen) > width / 2))
		lacks "$(cat screen)" $'\e'
	done
	got=$(helper terminal 80 "evstat '$SIM'")
	contains "$got" $'\e[1m' █
	evstat "$SIM" >piped
	contains "$(cat piped)" "Wall time: "
	got=$(LC_ALL=C tr -d '\n -~' <piped)
	equal "$got" ""
}

@test "a log's control characters reach neither the terminal nor the page" {
	task 1 5 "$(update 1 'x\u001b[2J' NaN)" | log_with 'a\u001b]0;t\u0007\u009b<script>' >log
	evstat log >shown 2>&1
	evstat --html log >page 2>/dev/null
	{ states log | rollup | csvfmt --pretty --columns app; } >>shown 2>&1
	contains "$(cat shown)" 'a?]0;t??<script>' 'x?[2J'
	lacks "$(cat shown page)" $'\e'
	contains "$(cat page)" '&#60;script&#62;'
	lacks "$(cat page)" '://'
}

@test "statview needs all the rows" {
	ends 1 "rollup '$DATA/state-1.tsv' | statview" "--by all"
	ends 1 "statview '$DATA/state-1.tsv'" "not been through rollup"
}

@test "evparse shows progress on a terminal, and only there" {
	slowly="{ head -n 9 '$HARD'; sleep 2; tail -n +10 '$HARD'; } | evparse >/dev/null"
	got=$(TERM=xterm helper terminal 80 "$slowly")
	contains "$got" "iB/s"
	ends 0 "$slowly"
}

@test "a page stays under 10 MB, and says what it leaves out" {
	long=$(printf 'x%.0s' {1..1500})
	python3 -c 'import sys
for i in range(20000): print(sys.argv[1].replace("7777", str(i)))' "$(query 7777 7777 0 9 "$long")" | run_of 10 | evstat --html - >page
	(($(wc -c <page) < 10000000 && $(wc -c <page) > 5000000))
	grep -q 'only the first [0-9,]* of 20,000 rows. All are in sql_level_aggregated_task_metrics.csv' page
	states "$FAILURES" >state
	for id in {1..120}; do sed "s/local-1798198617524/app-$id/" state; done | evstat --html - >page
	(($(wc -c <page) < 10000000))
	got=$(grep -c -e '<article' -e 'only the first [0-9]* of 120 reports' page)
	((got > 60))
}

@test "a page of more reports than fit has the first ones, and counts them all" {
	states "$FAILURES" >state
	for id in {1000..1499}; do sed "s/local-1798198617524/app-$id/" state; done | rollup --by all | statview --html >page
	(($(wc -c <page) < 10000000 && $(wc -c <page) > 8000000))
	shown=$(grep -o '<article id=' page | wc -l)
	grep -q "only the first $shown of 500 reports" page
	grep -q "app-$((999 + shown));" page
	got=$(<page)
	[[ $got != *"app-$((1000 + shown));"* ]]
}
