#!/usr/bin/env bats
load ../common

# spark-submit is the one on PATH, or else conda-forge's, fetched into build/spark.
setup_file() {
	local prefix=${SPARK_PREFIX:-$ROOT/build/spark}
	command -v spark-submit >/dev/null && return
	if [ ! -x "$prefix/bin/spark-submit" ]; then
		command -v micromamba >/dev/null || { echo "put spark-submit or micromamba on PATH" && false; }
		micromamba create -y -q -p "$prefix" -c conda-forge pyspark 'openjdk=17'
	fi
	export PATH=$prefix/bin:$PATH PYSPARK_PYTHON=$prefix/bin/python
	[ ! -d "$prefix/lib/jvm" ] || export JAVA_HOME=$prefix/lib/jvm
}

@test "a cluster gives the local run's tables, though a task fails and a log is bad" {
	mkdir -p logs/db
	cp -r "$SIM" "$FAILURES" "$ROLLING" "$DATA/spark41-sql-default/download.zip" "$(log_of spark35-inprogress-lz4)" logs
	head -n 20 "$HARD" | gzip >logs/db/eventlog-2024-01-09--23-00.gz
	tail -n +21 "$HARD" >logs/db/eventlog
	seq 300000 | tee logs/notes >"logs/app-1 bad one"
	mkdir logs/emr && zstd -dc "$(log_of spark35-sql-zstd)" >plain
	split -n l/3 --numeric-suffixes=0 -a 1 --additional-suffix=_x plain logs/emr/events_
	sed '/ApplicationStart/s/"Timestamp":1/"Timestamp":2/' plain >logs/namesake
	ends 1 "evstat report -o local logs" "not an event log"

	SPARK_HOME=${SPARK_HOME:-$(python3 -c 'import pyspark; print(pyspark.__path__[0])')}
	export SPARK_HOME SPARK_LOCAL_IP=127.0.0.1 SPARK_SCALA_VERSION=2.13 FAILED_ONCE=$PWD/failed-once
	archives=("$ROOT"/build/evstat-*-"$(uname -m)".tar.gz)
	ends 0 "spark-submit --master 'local-cluster[2,1,1024]' --conf spark.ui.enabled=false --conf spark.log.level=WARN \
		--conf spark.driver.host=127.0.0.1 --archives '${archives[-1]}#evstat' --py-files '$ROOT/tools/evstat_spark.py' \
		'$ROOT/t/system/flaky_spark.py' -o 'file:$PWD/cluster' 'file:$PWD/logs' 2>&1"
	contains "$output" "made to fail once" "app-1 bad one: not an event log" "passed over 1 "

	got=$(ls cluster)
	other=$(ls local)
	equal "$got" "$other"
	got=$(find local -name state.tsv | wc -l)
	equal "$got" 8
	for folder in local/*/; do
		got=$(ls -A "cluster/${folder#local/}")
		other=$(ls -A "$folder")
		equal "$got" "$other"
		for table in "$folder"*.csv; do cmp "$table" "cluster/${table#local/}"; done
	done
	totals() { helper column "$1/applications.csv" "$(head -n 1 local/applications.csv | sed 's/,problems//; s/,source//')" | sort; }
	got=$(totals cluster)
	other=$(totals local)
	equal "$got" "$other"
}
