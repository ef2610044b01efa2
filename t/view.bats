#!/usr/bin/env bats
load common

findings() { evstat --width 300 "$1" | sed -n '/^Findings/,/^$/p'; }

@test "the summary says what failed, and whether the log is whole" {
	got=$(evstat --width 300 "$FAILURES")
	contains "$got" "Log        complete" "Failed     query" "Job aborted due to stage failure"
	got=$(evstat "$(log_of spark35-inprogress-zstd)" 2>/dev/null)
	contains "$got" "Log        partial"
}

@test "a healthy run has no findings" {
	simulate --stages 8 --tasks 200 >log
	got=$(findings log)
	contains "$got" None
	got=$(findings "$(log_of spark35-sql-zstd)")
	contains "$got" None
}

@test "a straggler is found with its host and its input" {
	for id in {1..9}; do METRICS='"Input Metrics":{"Bytes Read":100}' task "$id" 1000; done >tasks
	HOST=slow METRICS='"Input Metrics":{"Bytes Read":800}' task 10 60000 | cat tasks - | log_with >log
	got=$(findings log)
	contains "$got" "in stage 0, task 10 on slow took 1 min against a median of 1 s; input: skewed 8.0x"
}

@test "a host is slow against its peers on the same stages, not for running the long stage" {
	for id in {1..10}; do
		HOST=a task "$id" 1000 && HOST=b task $((id + 10)) 3000 && STAGE=1 HOST=c task $((id + 20)) 90000
	done | log_with >log
	got=$(findings log)
	contains "$got" "b took 3.0 times as long as its peers on the same stages: 30 s for 10 tasks, against 10 s"
	got=$(findings log)
	lacks "$got" "c took"
}

@test "GPU waits, retries, spill, GC and lost work are found with their evidence" {
	gpu="$(update 1 gpuSemaphoreWait 00:00:05.000),$(update 2 gpuRetryCount 2),$(update 3 gpuMaxTaskFootprint 2147483648)"
	for id in {1..10}; do
		REASON=$( ((id > 2)) || echo TaskKilled) METRICS='"JVM GC Time":3000,"Disk Bytes Spilled":107374183' task "$id" 10000 "$gpu"
	done | log_with >log
	got=$(evstat --width 300 log)
	contains "$got" "spent 50% of its task time waiting for the GPU semaphore" "stage 0 (20 in 10 tasks)" \
		"garbage collection took 30%" "1 GiB went to disk" "failed and killed attempts took 20%" "task footprint p50 2 GiB, p95 2 GiB, max 2 GiB"
}

@test "a stage that only waited is shown as such" {
	echo '{"Event":"SparkListenerStageCompleted","Stage Info":{"Stage ID":3,"Submission Time":1,"Completion Time":90001,"Failure Reason":"cancelled"}}' | log_with >log
	got=$(evstat log)
	contains "$got" "1.5 min     waited  no finished task"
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
	contains "$(cat piped)" "Stages that take the time"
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
