#!/usr/bin/env bats
# Real servers and real clients, all on the loopback address. STORE_LOGS names a folder of other logs to use.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # each test has its own PATH and servers, and bats sets $stderr
load ../common
load ../servers
load conda

setup_file() {
	local system=$PATH
	use_spark
	conda_programs "$ROOT/build/stores" weed seaweedfs rclone
	# Debian's rclone comes first, as it is the older. The tests' helpers need the system's Python too.
	export PATH=$system:$PATH
}

free_ports() { python3 -c 'import socket, sys; print(*[s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(int(sys.argv[1]))]])' "$1"; }
# until_it 'COMMAND': for two minutes at most
until_it() { timeout 120 bash -c "until $1; do sleep 0.3; done >/dev/null 2>&1"; }

# Logs in every codec, rolling, compacted and in progress, as Spark leaves them in one folder.
gather_logs() {
	find "${STORE_LOGS:-$DATA}"/spark* -mindepth 1 -maxdepth 1 \( -name 'local-*' -o -name 'app-*' -o -name 'eventlog_v2*' \) |
		while read -r log; do [ -e "logs/${log##*/}" ] || cp -r "$log" logs; done
	evstat report -o disk logs 2>/dev/null
}

# with_spy CLIENT COMMAND...: runs it, and prints what the client was asked to download
with_spy() {
	mkdir -p spy && : >asked
	printf '#!/bin/bash\ngiven=$(cat)\necho "$* $given" >>%s\nexec %s "$@" <<<"$given"\n' "$PWD/asked" "$(command -v "$1")" >"spy/$1" && chmod +x "spy/$1"
	PATH=$PWD/spy:$PATH "${@:2}" 2>/dev/null
	sed -n 's|.*applications/\(.*\)/logs"|\1|p; s|.* cat :[a-z0-9]*:\([^ ]*\).*|\1|p' asked | sort
}

@test "a report through Spark's own History Server equals the one from disk, and an update downloads no finished log" {
	isolate && gather_logs
	read -r port < <(free_ports 1)
	SPARK_HISTORY_OPTS="-Dspark.history.fs.logDirectory=$PWD/logs -Dspark.history.ui.port=$port" SPARK_LOCAL_HOSTNAME=127.0.0.1 \
		"$SPARK_HOME/bin/spark-class" org.apache.spark.deploy.history.HistoryServer >server.log 2>&1 3>&- &
	servers+=($!)
	count=$(find disk -name state.tsv | wc -l)
	until_it "curl -sf http://127.0.0.1:$port/api/v1/applications | jq length | grep -qx $count"
	evstat report --update -o out "http://127.0.0.1:$port" 2>/dev/null
	same_folders disk out
	got=$(with_spy curl evstat report --update -o out "http://127.0.0.1:$port/")
	other=$(find logs -maxdepth 1 -name '*.inprogress' -printf '%f\n' | sed 's/\..*//' | sort)
	equal "$got" "$other"
	evstat "$FAILURES" >expected
	ends 0 "evstat 'http://127.0.0.1:$port/history/local-1798198617524/stages/stage/?id=1&attempt=0' | cmp - expected"
	ends 1 "evstat http://127.0.0.1:$port/history/app-404/jobs/" "has no such application"
}

serve_s3() {
	read -ra p < <(free_ports 8)
	echo '{"identities":[{"name":"test","credentials":[{"accessKey":"dummy","secretKey":"dummy-secret"}],"actions":["Admin","Read","List","Write"]}]}' >s3.json
	mkdir weed && weed server -dir weed -ip 127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB 64 -volume.max 50 -s3 -s3.config s3.json -s3.port.iceberg 0 \
		-master.port "${p[0]}" -master.port.grpc "${p[1]}" -volume.port "${p[2]}" -volume.port.grpc "${p[3]}" \
		-filer.port "${p[4]}" -filer.port.grpc "${p[5]}" -s3.port "${p[6]}" -s3.port.grpc "${p[7]}" >server.log 2>&1 3>&- &
	servers+=($!)
	export AWS_ENDPOINT_URL=http://127.0.0.1:${p[6]}
	STORE=":s3,provider=Other,env_auth,endpoint='$AWS_ENDPOINT_URL':logs"
	until_it "curl -s $AWS_ENDPOINT_URL" && rclone -q mkdir "$STORE"
}

@test "a report through S3 equals the one from disk, with an old rclone and a new, and an update downloads only what changed" {
	isolate && serve_s3
	mkdir 'logs/data bricks' && head -n 20 "$HARD" | gzip >'logs/data bricks/eventlog-2024-01-09--23-00.gz' && tail -n +21 "$HARD" >'logs/data bricks/eventlog'
	gather_logs
	# The logs come after a thousand other objects.
	mkdir logs/a && touch logs/a/appstatus_{1..1100} && rclone -q copy --transfers 16 logs "$STORE/spark"
	for client in /usr/bin "$ROOT/build/stores/bin"; do
		PATH=$BIN:$client:$PATH
		rm -rf out && evstat report --update -o out s3a://logs/spark 2>/dev/null
		same_folders disk out
		got=$(with_spy rclone evstat report --update -o out s3a://logs/spark/)
		equal "$got" ""
		evstat diff "$ROLLING" "$SIM" >expected
		ends 0 "AWS_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt evstat diff s3://logs/spark/${ROLLING##*/} s3n://logs/spark/${SIM##*/} | cmp - expected"
		ends 1 "evstat s3://logs/spark/missing" "no such file or folder"
		ends 1 "evparse --listed s3://logs/spark/events_2_gone" "no such file or folder"
		ends 1 "AWS_SECRET_ACCESS_KEY=wrong-secret evstat s3://logs/spark/" "rclone says"
		lacks "$stderr" wrong-secret
	done
	sed s/app-constructed-1/app-7/ "$HARD" >logs/app-7 && rclone -q copy logs/app-7 "$STORE/spark"
	got=$(with_spy rclone evstat report --update -o out s3a://logs/spark)
	equal "$got" logs/spark/app-7
}

@test "an object whose download is always cut is a failure, with an old rclone and a new" {
	isolate && cp "$HARD" logs/log && serve
	for client in /usr/bin "$ROOT/build/stores/bin"; do
		ends 1 "AWS_ENDPOINT_URL=$SERVER PATH=$BIN:$client:\$PATH evstat s3://bucket/log" "after 3 tries, rclone says"
		contains "$output" partial
	done
}

@test "Hadoop's own client lists and reads, though a name looks like a pattern" {
	isolate && mkdir 'logs/a [b] {c}*' && cp -r "$ROLLING" "$SIM" 'logs/a [b] {c}*'
	printf '#!/bin/sh\nshift\nexec java -cp "%s" org.apache.hadoop.fs.FsShell -D fs.hdfs.impl=LocalHdfs "$@"\n' "$PWD:$CLASSES:$SPARK_HOME/jars/*" >hdfs
	echo '<configuration/>' >core-site.xml && chmod +x hdfs && PATH=$PWD:$PATH
	evstat report -o disk logs
	ends 0 "evstat report -o out 'hdfs://$PWD/logs/a [b] {c}*/'"
	same_folders disk out
	ends 1 "evstat hdfs:$PWD/missing" "No such file or directory"
}
