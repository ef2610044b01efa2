# What the bats files share. Each test runs in a folder of its own, with our tools first on PATH.
# shellcheck shell=bash disable=SC2034
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
DATA=$ROOT/t/data
HARD=$DATA/hard-cases/log
SIM=$DATA/spark35-rapids-sim/local-1798198626018.zstd
FAILURES=$DATA/spark35-failures/local-1798198617524.zstd
ROLLING=$DATA/spark35-rolling/eventlog_v2_local-1798198636838
PLANTED=$DATA/planted
BIN=${EVSTAT_BUILD:-$ROOT/build}/bin
TAB=$'\t'
status='' output='' stderr=''

setup() {
	set -o pipefail
	PATH=$BIN:$PATH
	unset COLUMNS NO_COLOR
	# A sanitizer's finding must not pass for our own exit status 1.
	export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 TSAN_OPTIONS=exitcode=99
	cd "$BATS_TEST_TMPDIR" || return
}

helper() { python3 "$ROOT/t/helpers/$1.py" "${@:2}"; }
simulate() { python3 "$ROOT/t/bench/simulate.py" "$@"; }
log_of() { find "$DATA/$1" -mindepth 1 -maxdepth 1 \( -name 'local-*' -o -name 'app-*' -o -name 'eventlog*' -o -name log \); }
# The text of a log in zstd, rolling or not.
events_of() { find "$(log_of "$1")" -type f -name '*.zstd' | sort -V | xargs -d '\n' zstd -dc; }

states() { evparse "$@" | accumnorm | stagestat; }
# tables DIR: states on stdin to report files
tables() { rollup --by all | csvfmt --outdir "$1"; }
report() { states "${@:2}" | tables "$1"; }
# counterparts BEFORE AFTER: the records of a comparison of two logs, with their plans
counterparts() {
	states "$1" | tee before.state | rollup --by cost,finding,plan >before.costs
	states "$2" | tee after.state | rollup --by cost,finding,plan >after.costs
	statdiff {before,after}.state {before,after}.costs
}
# cells COLUMN,...: rows on stdin to CSV lines without the header
cells() { csvfmt --columns "$@" | tail -n +2; }

# try 'PIPELINE': runs it under pipefail, and keeps $status, $output and $stderr
try() {
	status=0
	(eval "$1") >stdout.txt 2>stderr.txt || status=$?
	output=$(cat stdout.txt) stderr=$(cat stderr.txt)
}

# Give these variables: `equal "$(tool)"` would lose the exit status, and t/lint refuses it.
equal() {
	[[ $1 == "$2" ]] || { printf 'got:\n%s\nexpected:\n%s\n' "$1" "$2" && false; }
}

contains() {
	local part
	for part in "${@:2}"; do
		[[ $1 == *"$part"* ]] || { printf 'no "%s" in:\n%s\n' "$part" "$1" && return 1; }
	done
}

lacks() {
	local part
	for part in "${@:2}"; do
		[[ $1 != *"$part"* ]] || { printf '"%s" is in:\n%s\n' "$part" "$1" && return 1; }
	done
}

# ends STATUS 'PIPELINE' [MESSAGE...]: with no message, stderr must be empty
ends() {
	try "$2"
	equal "exit $status" "exit $1" || { tail -n 40 stdout.txt stderr.txt && return 1; }
	if (($# > 2)); then contains "$stderr" "${@:3}"; else equal "$stderr" ""; fi
}

# same_tables EXPECTED_DIR OUT_DIR: the one application in OUT_DIR has those tables
same_tables() { helper tables "$1" "$2"/*/; }
# As same_tables, for the tables that format 1 was released with.
same_metrics() { rm -rf released && mkdir released && cp "$1"/*_level_* released && same_tables released "$2"; }

# Small logs. log_with wraps the events on stdin in a whole application, one job of stages 0 to 9.
log_with() {
	echo '{"Event":"SparkListenerApplicationStart","App ID":"'"${1:-app}"'","Timestamp":0}'
	echo '{"Event":"SparkListenerJobStart","Job ID":0,"Stage IDs":[0,1,2,3,4,5,6,7,8,9]}'
	cat
	echo '{"Event":"SparkListenerApplicationEnd","Timestamp":100000}'
}

# task ID MS [ACCUMULABLES]; $STAGE, $AT, $HOST, $REASON, $WHY, $INFO, $METRICS and $PEAKS change the rest
task() {
	printf '{"Event":"SparkListenerTaskEnd","Stage ID":%d,"Task End Reason":{"Reason":"%s"%s},' "${STAGE:-0}" "${REASON:-Success}" "${WHY:+,$WHY}"
	printf '"Task Info":{"Task ID":%d,"Launch Time":%d,"Finish Time":%d,"Executor ID":"%s","Host":"%s",%s' \
		"$1" "${AT:-1}" $(($2 + ${AT:-1})) "${HOST:-h}" "${HOST:-h}" "${INFO:-}"
	printf '"Accumulables":[%s]},%s"Task Metrics":{%s}}\n' "${3:-}" "${PEAKS:+\"Task Executor Metrics\":{$PEAKS\},}" "${METRICS:-}"
}

# update ID NAME TEXT [MORE_MEMBERS]
update() { printf '{"ID":%d,"Name":"%s","Update":"%s","Value":"0"%s}' "$1" "$2" "$3" "${4:-}"; }

SQL='{"Event":"org.apache.spark.sql.execution.ui.SparkListener'
# node NAME METRICS [CHILDREN], and metric ID NAME TYPE: the parts of a plan
node() { printf '{"nodeName":"%s","children":[%s],"metrics":[%s]}' "$1" "${3:-}" "$2"; }
metric() { printf '{"accumulatorId":%d,"name":"%s","metricType":"%s"}' "$@"; }

# Logs with times, in ms. run_of END wraps the events on stdin in an application from 0 to END.
event() { printf '{"Event":"SparkListener%s",%s}\n' "$1" "$2"; }
run_of() {
	event ApplicationStart '"App ID":"app","App Name":"'"${NAME:-etl}"'","Timestamp":0'
	event EnvironmentUpdate '"Spark Properties":{"spark.master":"yarn"'"${SETTINGS:+,$SETTINGS}"'}'
	cat
	[ -z "${1:-}" ] || event ApplicationEnd '"Timestamp":'"$1"
}

# added EXECUTOR TIME CORES [MORE_INFO], and removed EXECUTOR TIME REASON
added() { event ExecutorAdded '"Executor ID":"'"$1"'","Timestamp":'"$2"',"Executor Info":{"Host":"'"$1"'","Total Cores":'"$3${4:+,$4}}"; }
removed() { event ExecutorRemoved '"Executor ID":"'"$1"'","Timestamp":'"$2"',"Removed Reason":"'"$3"'"'; }

# job ID START END: one whose only stage has its id; END may be empty. $QUERY is its query.
job() {
	event JobStart '"Job ID":'"$1"',"Submission Time":'"$2"',"Stage IDs":['"$1"'],"Properties":{'"${QUERY:+\"spark.sql.execution.id\":\"$QUERY\"}}"
	[ -z "$3" ] || event JobEnd '"Job ID":'"$1"',"Completion Time":'"$3"',"Job Result":{"Result":"JobSucceeded"}'
}

# stage ID TASKS START [END [MORE_INFO]]
stage() {
	local info='"Stage Info":{"Stage ID":'"$1"',"Number of Tasks":'"$2"',"Submission Time":'"$3"
	event StageSubmitted "$info}"
	[ -z "${4:-}" ] || event StageCompleted "$info"',"Completion Time":'"$4${5:+,$5}}"
}

# query ID ROOT START END DESCRIPTION [ERROR]
query() {
	printf '%sSQLExecutionStart","executionId":%d,"rootExecutionId":%d,"time":%d,"description":"%s"}\n' "$SQL" "$1" "$2" "$3" "$5"
	printf '%sSQLExecutionEnd","executionId":%d,"time":%d,"errorMessage":"%s"}\n' "$SQL" "$1" "$4" "${6:-}"
}

# began ID LAUNCH: a task's start
began() { event TaskStart '"Stage ID":'"${STAGE:-0}"',"Task Info":{"Task ID":'"$1"',"Launch Time":'"$2"',"Executor ID":"'"${HOST:-h}"'","Host":"'"${HOST:-h}"'"}'; }

# whole_stage ID START TASK_MS...: a job of one stage, whose tasks all start at once and only compute
whole_stage() {
	local id=$1 start=$2 longest=0 n=0 ms
	for ms in "${@:3}"; do
		STAGE=$id AT=$start METRICS='"Executor Run Time":'$ms',"Executor CPU Time":'${ms}000000 task $((id * 1000 + n++)) "$ms"
		((ms < longest)) || longest=$ms
	done
	job "$id" "$start" $((start + longest)) && stage "$id" $n "$start" $((start + longest))
}

# Two queries that start together on one core. The second waits 10 s for it, and takes 5 s.
queued_run() {
	{
		added h 0 1 && query 0 0 0 10000 first && query 1 1 0 15000 second && QUERY=0 whole_stage 0 0 10000
		QUERY=1 job 1 0 15000 && stage 1 1 0 15000 && STAGE=1 AT=10000 task 1000 5000
	} | run_of 15000
}

STREAM='{"Event":"org.apache.spark.sql.streaming.StreamingQueryListener'\$Query
# stream_event Started|Terminated [MORE_MEMBERS]
stream_event() { printf '%s%sEvent","id":"s1","runId":"r1","name":"clicks"%s}\n' "$STREAM" "$1" "${2:+,$2}"; }
# progress BATCH START MS ROWS [STATE_ROWS]; $COMMIT of its ms are the commit, and $RATE is its input rate
progress() {
	printf '%sProgressEvent","progress":{"id":"s1","runId":"r1","name":"clicks","timestamp":"1970-01-01T00:%02d:%02d.%03dZ","batchId":%d,' \
		"$STREAM" $(($2 / 60000)) $(($2 / 1000 % 60)) $(($2 % 1000)) "$1"
	printf '"durationMs":{"triggerExecution":%d,"addBatch":%d,"commitOffsets":%d},"observedMetrics":{"own":"private"},' "$3" $(($3 - ${COMMIT:-0})) "${COMMIT:-0}"
	printf '"stateOperators":[%s],"sink":{"description":"noop"},' "${5:+{\"numRowsTotal\":$5,\"memoryUsedBytes\":1024\}}"
	printf '"sources":[{"description":"KafkaV2[Subscribe[clicks]]","numInputRows":%d,"inputRowsPerSecond":%s}]}}\n' "$4" "${RATE:-1}"
}
