#!/usr/bin/env bats
# make check-threads runs these under TSan. evparse decodes a compressed log on a second thread once it
# has had 1 MiB, and applications are finished side by side once they have 500 stages among them.
load common

on_one_core() {
	taskset -c "$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')" "$@"
}

@test "the reading thread gives the records that one thread does, from a file or a pipe" {
	simulate --stages 10 --tasks 300 >log
	(($(wc -c <log) > 4000000))
	zstd -q log -o log.zst && gzip -k log
	EVSTAT_SCANNER=portable evparse <log >expected
	for file in log log.zst log.gz; do
		evparse <$file | cmp - expected
		dd bs=64K status=none <$file | evparse | cmp - expected
	done
}

@test "damage that the reading thread meets is reported" {
	simulate --stages 10 --tasks 300 | gzip >log.gz
	{ head -c -8 log.gz && printf 'badcrc!!'; } >bad.gz
	ends 1 "evparse bad.gz >records" "damaged gzip"
}

@test "the reading thread stops when a long file proves to be no log" {
	for _ in {1..200}; do printf '%020000d\n' 1; done | gzip >junk
	ends 1 "evparse junk" "not an event log"
}

@test "many applications' files, written on several threads, are each one's own" {
	states "$HARD" >state
	for id in {1..200}; do sed "s/app-constructed-1/app-$id/g" state; done | tables out
	got=$(cksum out/*/stage_level_all_metrics.csv | cut -d' ' -f1,2 | uniq -c | awk '{ print $1 }')
	equal "$got" 200
	tables one <state
	cmp {out/app-200,one/app-constructed-1}/stage_level_all_metrics.csv
}

@test "rollup's writers give the bytes that one core does, for one large application or many small" {
	simulate --stages 1200 --tasks 3 --plan-metrics 3 | states >large
	for id in {1..20}; do simulate --app "app-$id" | states; done >small
	for state in large small; do
		on_one_core rollup --by all $state >expected
		ends 0 "rollup --by all $state | cmp - expected"
	done
}

@test "applications that are finished side by side have their warnings in the order of their names" {
	simulate --app app-000 --stages 8 --tasks 3 | sed '$d' | states >one 2>/dev/null
	for id in {599..100}; do sed "s/app-000/app-$id/g" one; done >many
	on_one_core rollup --by all many >expected 2>/dev/null
	rollup --by all many >rows 2>warnings
	cmp rows expected
	printf 'app-%s: the numbers are partial\n' {100..599} >ordered
	grep -o 'app-[0-9]*: the numbers are partial' warnings | cmp - ordered
}
