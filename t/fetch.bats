#!/usr/bin/env bats
# Logs by their addresses, against mocks: the forms of an address, cuts, and credentials.
# shellcheck disable=SC2016,SC2154 # a $ in quotes is another program's, and bats sets $stderr
load common
load servers

# put NAME...: a whole log of each name
put() { for name; do sed "s/app-constructed-1/${name/+/_}/" "$HARD" >"logs/$name"; done; }
downloads() { awk '$2 ~ /logs$/ { print $2 }' requests | sed 's|.*applications/||; s|/logs||' | sort | xargs && : >requests; }
statuses() { helper column out/applications.csv app,status | sort | xargs; }

@test "whatever address is pasted names its application, or its attempt" {
	isolate && put app-1 app-2+1 app-2+2 && serve
	listed() { evfetch --list "$SERVER$1" | cells address | sed "s|$SERVER||; s|/api/v1/applications/|:|; s|/logs||" | xargs; }
	for pair in '=:app-1 :app-2/1 :app-2/2' '/?page=1&showIncomplete=true#top=:app-1 :app-2/1 :app-2/2' '/api/v1/applications/=:app-1 :app-2/1 :app-2/2' \
		/history/app-1/jobs/=:app-1 '/history/app-1/stages/stage/?id=3&attempt=0=:app-1' /history/app-2/1/SQL/execution/=:app-2/1 \
		'/history/app-2=:app-2/1 :app-2/2' /api/v1/applications/app-2/2/logs=:app-2/2 /api/v1/applications/app-1/jobs/7=:app-1 \
		/api/v1/ns/proxy/history/app-1/jobs/=/api/v1/ns/proxy:app-1 '/index.html=:app-1 :app-2/1 :app-2/2' '/api/v1=:app-1 :app-2/1 :app-2/2' \
		/gateway/history/history/app-1/=/gateway/history:app-1 '/history/spark3/=/history/spark3:app-1 /history/spark3:app-2/1 /history/spark3:app-2/2'; do
		got=$(listed "${pair%=*}")
		equal "${pair%=*}=$got" "$pair"
	done
	ends 1 "evstat $SERVER/history/app-9/jobs" "app-9/jobs: the History Server has no such application"
	ends 1 "evstat $SERVER/history/app-2/3/jobs" "no such attempt"
	ends 1 "evstat $SERVER/other" "no History Server answers"
}

@test "every command that takes a log takes an address, and a file: URI" {
	isolate && put app-1 app-2 && serve
	for command in "" plan cost whatif stage trace; do
		evstat $command logs/app-1 >expected 2>/dev/null || [ "$command" = plan ]
		evstat $command "$SERVER/history/app-1/jobs/" 2>/dev/null | cmp - expected
	done
	evstat diff logs/app-{1,2} >expected
	ends 0 "evstat diff $SERVER/history/app-1 file://$PWD/logs/app-2 | cmp - expected"
	evfetch "$SERVER/history/app-1" >saved.zip
	evparse logs/app-1 | grep ^task >expected
	ends 0 "evparse saved.zip | grep ^task | cmp - expected"
	ends 1 "evfetch $SERVER >saved" "this names 2 files"
}

@test "an update downloads only what is new, has changed, or is still running; and --since only what is recent" {
	isolate && put app-1 app-2 app-3 && head -n 20 logs/app-3 >logs/app-4.inprogress && sed -i s/app-3/app-4/ logs/app-4* && serve
	touch -d '2026-03-01 12:00 UTC' logs/app-1
	evstat report --update --since 2026-03-01T12:01 -o out "$SERVER" 2>/dev/null
	got=$(downloads)
	equal "$got" "app-2 app-3 app-4"
	put app-5 && touch -d '2026-06-01' logs/app-2
	evstat report --update -o out "$SERVER" 2>/dev/null
	got=$(downloads)
	equal "$got" "app-1 app-2 app-4 app-5"
	touch logs/app-3 && touch -d '49 hours ago' logs/app-{4*,5}
	ends 0 "evstat report --since 2d -o local logs && ls local"
	equal "$output" $'app-3\napplications.csv\nindex.html'
	ends 2 "evstat report --since 2026-02-30 -o out logs" "--since takes a date"
	ends 1 "evstat report --since 2999-01-01 -o none logs" "none of the 5 logs"
}

@test "a download that is cut, stalls or meets a busy server is tried again" {
	isolate && put app-1 && serve
	evstat logs/app-1 >expected
	for troubles in 'cut 503' 'short stall'; do
		echo "$troubles" >trouble
		ends 0 "EVSTAT_TIMEOUT=2 evstat $SERVER/history/app-1 | cmp - expected"
		got=$(downloads)
		equal "$got" "app-1 app-1 app-1"
	done
}

@test "a log that never comes whole is named, stops no other, and is asked for again by the next update" {
	isolate && put app-1 app-2 app-3 app-4 && serve
	echo short short short 403 half >trouble
	ends 1 "evstat report --update -j 1 -o out $SERVER" "app-1/logs: after 3 tries, its download was cut" "app-2/logs: the server forbids it (HTTP 403)" "app-3/logs: the server lists this application as finished"
	got=$(statuses)
	equal "$got" ",unreadable ,unreadable app-3,partial app-4,complete"
	: >requests
	ends 0 "evstat report --update -o out $SERVER"
	got="$(downloads); $(statuses)"
	equal "$got" "app-1 app-2 app-3; app-1,complete app-2,complete app-3,complete app-4,complete"
	for command in "" "report -o alone"; do
		echo half >trouble
		ends 1 "evstat $command $SERVER/history/app-1" "gave only a part of its log"
	done
}

@test "a login page is called one" {
	isolate && put app-1 && serve
	ends 1 "evstat $SERVER/login/history/app-1" "most likely a login page"
	echo login >trouble
	ends 1 "evstat $SERVER/history/app-1" "most likely a login page"
	ends 1 "evstat $SERVER/locked" "wants a login" "HTTP 401"
}

@test "credentials reach the server, and are in no message, file, command or argument" {
	isolate && put app-1 && serve
	mkdir spy && printf '#!/bin/sh\nps -eo args >>%s\nexec %s "$@"\n' "$PWD/arguments" "$(command -v curl)" >spy/curl && chmod +x spy/curl
	echo "${SERVER/\/\//\/\/me:s3cr@t%2Fx@}/locked/history/app-1?token=s3cr" >address
	run_all() {
		echo 403 >trouble
		xargs -a address evstat || true
		xargs -a address evstat --explain
		xargs -a address evstat --explain evparse
		xargs -a address evstat report --explain -o out
		xargs -a address evstat report -o out
		xargs -a address evparse
	}
	PATH=$PWD/spy:$PATH run_all >said 2>&1
	got=$(cut -d ' ' -f 3- requests | sort -u)
	other=$(printf me:s3cr@t/x | base64)
	equal "$got" "Basic $other"
	: >requests
	EVSTAT_HEADER=$'X-Token: s3cr"\\et\n' PATH=$PWD/spy:$PATH evstat report -o out2 "$SERVER/locked"
	echo "machine 127.0.0.1 login you password s3cr" >.netrc
	evstat "$SERVER/locked/history/app-1" >>said
	got=$(cut -d ' ' -f 3- requests | uniq)
	other=$(printf you:s3cr | base64)
	equal "$got" $'s3cr"\\et\n'"Basic $other"
	contains "$(cat arguments said)" "evfetch --list" "curl " "forbids it"
	ends 1 "grep -r s3cr arguments said out out2"
	ends 2 "evstat s3a://AKIA:s3cr/et@bucket/logs" "may hold no key"
	lacks "$stderr" s3cr
	for address in http://me@corp:s3cr/et@h/x 'http://me:p@s#s3cr@h' http://me:12/s3cr@h:1/x htp://me:s3cr@h ' http://me:s3cr@h'; do
		ends 2 "evstat --explain '$address'" address
		lacks "$output$stderr" s3cr
	done
	ends 2 "EVSTAT_HEADER=s3cr evfetch --list $SERVER" "must be a whole header"
	lacks "$stderr" s3cr
}

@test "a redirect is followed, and credentials go with it only within their own server" {
	isolate && put app-1 && serve && other=$PORT && serve
	printf 'default login you password netrc\n' >.netrc && echo 'header = "Authorization: curlrc"' >.curlrc
	export EVSTAT_HEADER='X-Token: token'
	ends 0 "evstat $SERVER/to/$other/history/app-1 >/dev/null"
	got=$(cut -d ' ' -f 1,3- requests | sort -u | sed "s/$PORT/named/; s/$other/other/" | sort | xargs)
	equal "$got" "named curlrc token other"
	ends 1 "evstat $SERVER/to/$other/locked/history/app-1" "it leads to http://127.0.0.1:$other/locked/" "do not follow a redirect"
	ends 0 "evstat $SERVER/to/$PORT/locked/history/app-1 >/dev/null"
}

@test "a certificate is checked" {
	isolate && put app-1
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert 2>/dev/null
	cat key cert >both && serve both
	ends 1 "evstat $SERVER/history/app-1" "certificate"
	ends 0 "CURL_CA_BUNDLE=cert evstat $SERVER/history/app-1 >/dev/null"
}

@test "a name from a listing is only a name" {
	isolate && put app-1 && cp logs/app-1 'logs/..%2F..%2Fother' && sed 's/app-1/..\/app-2/' logs/app-1 >'logs/-o $(x) [1-2]?' && serve
	ends 1 "evstat report -o out $SERVER" "it lists '../../other', which is left out"
	got="$(downloads); $(echo out/*/)"
	equal "$got" "-o%20%24%28x%29%20%5B1-2%5D%3F app-1; out/%2E.%2Fapp-2/ out/app-1/"
}

@test "an interrupt leaves no file and no process" {
	isolate && put app-1 && serve
	for command in "" "report -o out"; do
		echo stall >trouble && : >requests
		# shellcheck disable=SC2086 # its words
		LEFT_BEHIND=$PORT evstat $command "$SERVER/history/app-1" 3>&- &
		timeout 20 bash -c 'until grep -q logs requests; do sleep 0.05; done'
		grep -qsz "^LEFT_BEHIND=$PORT" /proc/[0-9]*/environ
		kill $! && { wait $! || true; }
		timeout 20 bash -c "while grep -qsz '^LEFT_BEHIND=$PORT' /proc/[0-9]*/environ; do sleep 0.05; done"
	done
	got=$(find tmp out -mindepth 1)
	equal "$got" ""
}

@test "a client that is missing is named, and local logs need none" {
	isolate
	for pair in http://127.0.0.1:9=curl s3a://b/x=rclone gs://b/x=rclone abfss://c@a.dfs.core.windows.net/x=rclone hdfs:///x=hdfs; do
		ends 1 "PATH=$BIN evstat ${pair%=*}" "this needs ${pair#*=}, which is not on PATH"
	done
	ends 0 "PATH=$BIN evstat '$SIM' >/dev/null"
	ends 2 "evstat report -o s3://b/out '$SIM'" "-o takes a folder on this machine"
}

# A mock of Hadoop's client, over ./logs. While ./trouble has lines, a file breaks off, and then has that line appended.
mock_hdfs() {
	cat >hdfs <<-'END'
		#!/bin/bash
		if [ "$2" = -ls ]; then
			find "logs/${4#hdfs:///}" -mindepth "$([ -d "logs/${4#hdfs:///}" ] && echo 1 || echo 0)" -printf '%M   3 spark domain users %s %TF %TH:%TM hdfs:///%p\n' | sed 's|///logs/*|///|'
		elif echo "$3" >>requests && [ -s trouble ]; then
			head -n 20 "logs/${3#hdfs:///}" | sed "$(head -n 1 trouble)" && sed -i 1d trouble && echo "cat: Could not obtain block" >&2 && exit 1
		else
			cat "logs/${3#hdfs:///}"
		fi
	END
	chmod +x hdfs && PATH=$PWD:$PATH
}

@test "a stream that broke off goes on where it stopped, unless the file has changed; and is never whole if it does not" {
	isolate && put app-1 && mock_hdfs
	evstat logs/app-1 >expected
	printf '%s\n' '11,$d' 'b' >trouble
	ends 0 "evstat hdfs:///app-1 | cmp - expected"
	echo 's/app-1/app-9/' >trouble
	ends 1 "evstat hdfs:///app-1" "it had changed by the next try"
	printf 'b\nb\nb\n' >trouble
	ends 1 "evstat report --update -o out hdfs:///" "after 3 tries, hdfs says: cat: Could not obtain block"
	got=$(statuses)
	equal "$got" app-1,partial
	ends 0 "evstat report --update -o out hdfs:///"
	got=$(statuses)
	equal "$got" app-1,complete
}

@test "HDFS lists an open file with a stale length, so that is read each time; and an archive needs no name" {
	isolate && put app-1 && mock_hdfs && cp -r "$ROLLING" logs/rolling && cp "$DATA/spark41-sql-default/download.zip" logs/plain
	cp "$(log_of spark35-inprogress-lz4)" logs/app-2.inprogress && touch logs/rolling/appstatus_x.inprogress
	evstat report --update -o out hdfs:/// 2>/dev/null
	evstat report -o local logs 2>/dev/null
	same_folders local out
	: >requests
	evstat report --update -o out hdfs:/// 2>/dev/null
	got=$(cut -d / -f 4 requests | sort -u | xargs)
	equal "$got" "app-2.inprogress rolling"
}
