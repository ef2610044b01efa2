#!/usr/bin/env bats
load ../common
load conda

setup_file() { use_spark; }
teardown() { [ -z "${server:-}" ] || kill "$server"; }

# submit MASTER OPTION... PROGRAM ARGUMENT...
submit() {
	local archives=("$ROOT"/build/evstat-*-"$(uname -m)".tar.gz)
	timeout 600 spark-submit --master "$1" --conf spark.ui.enabled=false --conf spark.log.level=WARN \
		--conf spark.driver.host=127.0.0.1 --conf spark.default.parallelism=1 --archives "${archives[-1]}#evstat" \
		--conf spark.hadoop.fs.strict.impl=StrictFileSystem --driver-class-path "$CLASSES" "${@:2}" 2>&1
}

same_reports() {
	local got other folder table
	got=$(ls "$2")
	other=$(ls "$1")
	equal "$got" "$other"
	for folder in "$1"/*/; do
		got=$(ls "$2/${folder#"$1"/}")
		other=$(ls "$folder")
		equal "$got" "$other"
		for table in "$folder"*.csv; do cmp "$table" "$2/${table#"$1"/}"; done
	done
	other=$(head -n 1 "$1/applications.csv" | sed 's/,problems//; s/,source//')
	got=$(helper column "$2/applications.csv" "$other" | sort)
	other=$(helper column "$1/applications.csv" "$other" | sort)
	equal "$got" "$other"
}

@test "a cluster gives the local run's files on a strict store, though tasks fail and logs are bad" {
	mkdir -p logs/db
	cp -r "$SIM" "$FAILURES" "$ROLLING" "$DATA/spark41-sql-default/download.zip" "$(log_of spark35-inprogress-lz4)" logs
	head -n 20 "$HARD" | gzip >logs/db/eventlog-2024-01-09--23-00.gz
	tail -n +21 "$HARD" >logs/db/eventlog
	seq 300000 | tee logs/notes logs/app-2-forbidden >"logs/app-1 bad one"
	mkdir logs/emr && zstd -dc "$(log_of spark35-sql-zstd)" >plain
	split -n l/3 --numeric-suffixes=0 -a 1 --additional-suffix=_x plain logs/emr/events_
	sed '/ApplicationStart/s/"Timestamp":1/"Timestamp":2/' plain >logs/same-id
	zstd -dc "$SIM" | sed -n 1,30p >logs/short-copy
	ends 1 "evstat report -o local logs" "not an event log"
	# An earlier run's files, of which one table is now stale, one edited, and one file the user's.
	cp -r local cluster
	for file in cluster/*/*.csv cluster/applications.csv; do echo old >>"$file"; done
	cp cluster/local-1798198626018/gpu_app_level_aggregated_task_metrics.csv cluster/local-1798198617524
	echo mine | tee {local,cluster}/local-1798198617524/mine.csv
	find cluster -type f -exec touch -d 2001-01-01 {} +
	edited=cluster/local-1798198626018/job_information
	echo "my note" >>$edited.csv

	export FAILED_ONCE=$PWD/failed-once
	ends 0 "submit 'local-cluster[2,1,1024]' --conf spark.executor.extraClassPath='$CLASSES' \
		--py-files '$ROOT/tools/spark/evstat_spark.py' '$ROOT/t/system/flaky_spark.py' -o 'strict:$PWD/cluster' 'strict:$PWD/logs'"
	contains "$output" "made to fail once" "app-1 bad one: not an event log" "passed over 1 " \
		"app-2-forbidden: java.io.IOException: 403 from the store" "the same application is in"
	grep -q "my note" $edited.edited-1.csv
	rm $edited.edited-1.csv
	same_reports local cluster
	got=$(find cluster -name state.tsv | wc -l)
	equal "$got" 8
	got=$(find cluster -name '.*')
	equal "$got" ""
	grep -q "403 from the store" cluster/index.html
}

@test "a file system that the executors cannot open fails the job, with its cause" {
	mkdir logs && cp "$SIM" logs/log
	ends 1 "submit 'local-cluster[1,1,1024]' --conf spark.task.maxFailures=1 '$ROOT/tools/spark/evstat_spark.py' -o 'strict:$PWD/out' 'strict:$PWD/logs'"
	contains "$output" "cannot open the file system of strict:$PWD/logs/log" "Class StrictFileSystem not found"
	lacks "$output" "str() failed"
}

@test "--update, over FTP, reads only what is new and lists all that the folder holds" {
	mkdir -p store/logs all
	/usr/bin/python3 "$ROOT/t/system/ftp_server.py" store port 3>&- &
	server=$!
	timeout 20 bash -c 'until [ -s port ]; do sleep 0.1; done'
	store=ftp://test:hunter2@127.0.0.1:$(cat port)
	night() {
		ends 0 "submit 'local[2]' --conf spark.hadoop.fs.ftp.data.connection.mode=PASSIVE_LOCAL_DATA_CONNECTION_MODE \
			--conf spark.hadoop.fs.ftp.transfer.mode=STREAM_TRANSFER_MODE '$ROOT/tools/spark/evstat_spark.py' --update -o $store/out $store/logs"
		lacks "$output" Traceback
	}
	cp "$SIM" "$FAILURES" all && cp "$HARD" all/growing
	cp "$SIM" "$FAILURES" store/logs && head -n 20 "$HARD" >store/logs/growing
	# A report that an earlier release left, whose log is gone.
	cp "$(log_of spark35-sql-zstd)" all/gone && evstat report -o store/out all/gone && rm store/out/*/summary.tsv
	night
	touch -d 2001-01-01 store/out/*/*
	rm "store/logs/${FAILURES##*/}" && cp "$HARD" store/logs/growing
	zstd -dc "$FAILURES" | sed '/ApplicationStart/s/"Timestamp":1/"Timestamp":2/' | tee all/same-id >store/logs/same-id
	night
	evstat report -o local all
	same_reports local store/out
	got=$(find store/out/{local-1798198626018,app-constructed-1} -name state.tsv -newermt 2002-01-01)
	equal "$got" store/out/app-constructed-1/state.tsv
	ends 1 "grep -rl hunter2 store/out"
}
