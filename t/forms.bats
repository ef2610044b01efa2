#!/usr/bin/env bats
load common

# reads_as CASE 'ARGUMENTS': quietly gives that case's tables
reads_as() {
	rm -rf out
	ends 0 "report out $2"
	same_tables "$DATA/$1/expected" out
}

@test "each codec is told by its bytes, from a file or a pipe" {
	for codec in lz4 lzf snappy zstd; do
		cp "$(log_of spark35-sql-$codec)" misnamed.gz
		reads_as spark35-sql-$codec misnamed.gz
		reads_as spark35-sql-$codec "- < <(dd bs=999 status=none <misnamed.gz)"
		gzip <misnamed.gz >twice
		reads_as spark35-sql-$codec twice
	done
}

@test "standard lz4 is read, and its checksum is checked" {
	lz4 -q <"$HARD" >log.lz4
	reads_as hard-cases log.lz4
	{ head -c -4 log.lz4 && printf 'bad!'; } >bad.lz4
	ends 1 "evparse bad.lz4" "damaged lz4"
}

@test "streams joined end to end are read, even of different codecs" {
	{ head -n 9 "$HARD" | gzip && sed -n 10,19p "$HARD" | zstd && sed -n 20,29p "$HARD" | gzip && tail -n +30 "$HARD"; } >joined
	reads_as hard-cases joined
	for codec in snappy lz4 lzf zstd; do cat "$(log_of spark35-sql-$codec)"; done >four
	ends 0 "report all four"
	for codec in snappy lz4 lzf zstd; do
		helper tables "$DATA/spark35-sql-$codec/expected" "all/$(basename "$(log_of spark35-sql-$codec)" .$codec)"
	done
	cat "$(log_of spark35-sql-snappy)" "$(log_of spark35-sql-snappy)" >doubled
	ends 1 "report out doubled" "given twice"
}

# Writes the hard cases as twelve rolling parts.
roll() {
	mkdir -p "$1"
	split -n l/12 --numeric-suffixes=1 "$HARD" part-
	for n in {1..12}; do zstd <"part-$(printf %02d "$n")" >"$1/events_${n}_app-constructed-1.zstd"; done
	touch "$1/appstatus_app-constructed-1" "$1/.DS_Store" "$1/.events_1.crc"
}

@test "rolling parts are read in the order of their numbers, and a gap is named" {
	roll eventlog_v2_x
	reads_as hard-cases eventlog_v2_x
	got=$(evparse eventlog_v2_x | cells firstPart --kind end | xargs)
	equal "$got" "$(seq 12 | xargs)"
	rm eventlog_v2_x/events_10_*
	ends 0 "report out eventlog_v2_x" "part 10 is missing before" "partial: part 10 is missing"
}

@test "parts that are summarised apart join into the whole" {
	for part in "$ROLLING"/events_*; do states "$part"; done | tables by-name
	same_tables "$DATA/spark35-rolling/expected" by-name
	for part in "$ROLLING"/events_*; do states --app local-1798198636838 <"$part"; done >state
	ends 0 "tables by-flag <state"
	same_tables "$DATA/spark35-rolling/expected" by-flag
}

@test "a compact file replaces the parts before it, and is partial" {
	cp -r "$(log_of spark41-rolling-compact)" dir
	echo garbage >dir/events_1_local-1798198627600.zstd
	echo garbage >dir/events_2_local-1798198627600.zstd
	ends 0 "report out dir" compacted
	same_tables "$DATA/spark41-rolling-compact/expected" out
}

@test "a Databricks directory is one log, and a lost rollover is noticed" {
	header() { echo '{"Event":"DBCEventLoggingListenerMetadata","Spark Version":"3.4.1","Rollover Number":'"$1"'}'; }
	mkdir db
	{ header 0 && sed -n 2,15p "$HARD"; } | gzip >db/eventlog-2024-01-09--23-00.gz
	{ header 1 && sed -n 16,30p "$HARD"; } | gzip >db/eventlog-2024-01-10--00-00.gz
	{ header 2 && tail -n +31 "$HARD"; } >db/eventlog
	reads_as hard-cases db
	rm db/eventlog-2024-01-10--00-00.gz
	ends 0 "report out db" "part 2 is missing"
}

@test "the History Server's download gives the tables of its log" {
	for name in spark35-sql-zstd spark41-sql-default; do reads_as $name "'$DATA/$name/download.zip'"; done
	reads_as spark35-sql-zstd "<'$DATA/spark35-sql-zstd/download.zip'"
	ends 1 "evparse < <(cat '$DATA/spark35-sql-zstd/download.zip')" "save it to a file"
	head -c 30000 "$DATA/spark35-sql-zstd/download.zip" >cut.zip
	ends 1 "report cut cut.zip" "cut.zip: cannot read this as a whole zip"
}

@test "an archive's entries may come in any order" {
	roll logs/eventlog_v2_x
	mkdir logs/__MACOSX && echo junk >logs/__MACOSX/thing
	find logs -type f | sort -r >list
	tar -czf backwards.tgz -T list
	tar -cf backwards.tar -T list
	zip -q backwards.zip -@ <list
	for archive in backwards.{tgz,tar,zip}; do reads_as hard-cases "$archive"; done
}

@test "many logs in one run: attempts stay apart" {
	mkdir logs
	for attempt in 1 2; do sed "s/\"App ID\"/\"App Attempt ID\":\"$attempt\",&/" "$HARD" >logs/log-$attempt; done
	ends 0 "report out logs"
	for attempt in 1 2; do helper tables "$DATA/hard-cases/expected" out/app-constructed-1_$attempt; done
}

@test "an old Spark's log, with no LogStart and no id, goes by its file's name" {
	{
		echo '{"Event":"SparkListenerApplicationStart","App Name":"old"}'
		echo '{"Event":"SomethingNew","x":[{"Event":1}]}'
		task 1 5 "$(update 1 internal.metrics.peakExecutionMemory 64),$(update 2 'time total (min, med, max)' 3)"
	} | gzip >old-run.gz
	got=$(states old-run.gz | rollup --metric 'peak*' --metric 'time*' | cells app,metricName,max)
	equal "$got" \
		$'old-run,peakExecutionMemory,64\nold-run,time,3'
	got=$(states <old-run.gz | rollup --top 1 | cells app)
	equal "$got" stdin
}

@test "logs that people have touched give the clean log's result" {
	{ printf '\xef\xbb\xbf' && cat "$HARD"; } >bom
	sed 's/$/\r/' "$HARD" >crlf
	sed 's/$/\n  \n/' "$HARD" >blank
	head -c -1 "$HARD" >unended
	jq -cS . "$HARD" >sorted
	python3 -c 'import json, sys; [print(json.dumps(json.loads(line))) for line in sys.stdin]' <"$HARD" >spaced
	iconv -f UTF-8 -t UTF-16 crlf >utf16
	{ printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE "$HARD"; } >utf16be
	sed 's/"ExceptionFailure"/&,"Stack Trace":"\xff\xc3("/' "$HARD" >invalid
	sed 's/"Event"/"\\u0045vent"/; s/"Stage ID"/"Stage\\u0020ID"/' "$HARD" >escaped
	for log in bom crlf blank unended sorted spaced utf16 utf16be invalid escaped; do reads_as hard-cases $log; done
}

@test "what is no event log gets its cause and its cure" {
	jq . "$HARD" >pretty
	jq -s . "$HARD" >array
	echo '25/01/01 10:00:00 INFO SparkContext: Running Spark version 3.5.5' >driver
	touch empty
	tr '\n' '\r' <"$HARD" >returns
	ends 1 "evparse returns" "bare return"
	ends 1 "evparse pretty" "jq -c . FILE"
	ends 1 "evparse array" "jq -c '.[]'"
	ends 1 "evparse driver" spark.eventLog.enabled
	ends 1 "evparse empty" "it is empty"
	ends 1 "evparse /dev/zero" binary
	ends 1 "evparse missing" "missing: No such file"
	ends 1 "evparse oss://bucket/log" "does not know this sort of address"
}

@test "a live log's records come as its lines do" {
	mkfifo in out
	evparse <in | accumnorm >out 3>&- &
	exec 7>in 8<out
	head -n 5 "$HARD" >&7
	for line in 6 7; do
		sed -n ${line}p "$HARD" >&7
		record=
		until [[ $record == sample*gpuNewWaitTime* ]]; do read -r -t 60 -u 8 record; done
	done
	exec 7>&-
	cat <&8 >/dev/null
}
