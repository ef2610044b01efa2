#!/usr/bin/env bats
load common

@test "every sample log gives the independently calculated tables" {
	for expected in "$DATA"/*/expected; do
		name=$(basename "$(dirname "$expected")")
		report "$name" "$(log_of "$name")"
		same_tables "$expected" "$name"
	done
}

@test "every GPU accumulable with a non-zero value has a row" {
	states "$SIM" | rollup --family gpu,perfio | csvfmt >rows.csv
	helper truth "$DATA/spark35-rapids-sim/truth.tsv" rows.csv
}

@test "a CPU log writes no gpu file, and a rerun leaves no stale one" {
	report out --app same "$SIM"
	[ -s out/same/gpu_app_level_aggregated_task_metrics.csv ]
	touch out/same/notes.txt
	report out --app same "$FAILURES"
	got=$(find out/same -name 'gpu_*' -o -name '.*')
	equal "$got" ""
	[ -e out/same/notes.txt ]
}

@test "nanoseconds are added before they are cut, and cut for each attempt in the files" {
	for id in 1 2 3; do STAGE=$((id / 3)) METRICS='"Shuffle Write Metrics":{"Shuffle Write Time":900000}' task $id 5; done | log_with >log
	got=$(states log | rollup --by app --metric sw_writeTime | cells unit,sum,tableTotal)
	equal "$got" ms,2.7,1
}

@test "Photon's shuffle write time and peak memory come from its accumulables" {
	METRICS='"Peak Execution Memory":5,"Shuffle Write Metrics":{"Shuffle Write Time":99000000}' task 1 5 \
		"$(update 1 'a (part of shuffle file write)' 1600000),$(update 2 'b (part of shuffle file write)' 1600000),$(update 3 'peak memory usage' 77)" | log_with >log
	report out log
	got=$(tail -n 1 out/app/job_level*.csv | cut -d, -f20,32)
	equal "$got" 77,3
}

@test "shuf between any two tools leaves the report the same" {
	mix() { shuf --random-source="$SIM"; }
	for name in hard-cases spark35-rapids-sim spark35-failures; do
		report "$name-plain" "$(log_of $name)"
		evparse "$(log_of $name)" | mix | accumnorm | mix | stagestat | mix | rollup --by all | mix | csvfmt --outdir "$name"
		same_tables "$DATA/$name/expected" "$name"
		cmp "$name"/*/sql_plan*.csv "$name-plain"/*/sql_plan*.csv || [ $name = hard-cases ]
	done
}

@test "any split into shards leaves the report the same" {
	evparse "$SIM" >records
	for split in r/2 r/7 l/5; do
		split -n $split --filter='accumnorm | stagestat' records >shards
		tables joined <shards
		stagestat shards | tables merged
		same_tables "$DATA/spark35-rapids-sim/expected" joined
		same_tables "$DATA/spark35-rapids-sim/expected" merged
	done
}

@test "stages that stagestat has let go merge with their late tasks" {
	simulate --stages 300 --tasks 3 >log
	{ grep -v '"Index":0,' log && grep '"Index":0,' log; } >late
	let_go=$(states late | grep -c ^state)
	merged=$(states late | stagestat | grep -c ^state)
	((let_go > merged))
	report one log
	report two late
	same_tables one/* two
}

@test "awkward names are quoted, guarded against formulas, and kept in JSON" {
	task 1 5 "$(update 1 '=1+1' 1),$(update 2 'a,\"b\"\n\uD83D\uDE80\u005c' -2)" | log_with >log
	states log | rollup --family user >rows
	got=$(cells metricName,sum <rows)
	equal "$got" $'\'=1+1,1\n"a,""b""\n🚀\\",-2'
	got=$(cells metricName --raw-text <rows | sed -n 1p)
	equal "$got" =1+1
	got=$(csvfmt --json rows | jq -c '[.metricName, .sum, .stddev]')
	equal "$got" $'["=1+1",1,null]\n["a,\\"b\\"\\n🚀\\\\",-2,null]'
}

@test "an application id never leads out of the folder" {
	task 1 5 | log_with ../../x >log
	report a/b/out log
	got=$(find a -type f -printf '%h\n' | uniq)
	equal "$got" 'a/b/out/%2E.%2F..%2Fx'
}

@test "--outdir refuses rows that are not all of --by all" {
	states "$HARD" >state
	ends 1 "rollup --by stage state | csvfmt --outdir out" "--by all"
	ends 1 "rollup --by all --top 5 state | csvfmt --outdir out" "--by all"
	ends 1 "rollup --by all state | grep -v gpuTime | csvfmt --outdir out" "records came where"
	ends 1 "csvfmt --outdir out state" "not been through rollup"
	[ ! -e out ]
}

@test "--schema names every table and column" {
	report out "$SIM"
	schema=$(csvfmt --schema)
	for file in out/*/*.csv; do
		mapfile -t names < <(head -n 1 "$file" | tr , '\n' | sed 's/.*/name: &,/')
		got=$(basename "$file" .csv)
		contains "$schema" "$got" "${names[@]}"
	done
}

@test "csvfmt lists any one kind, and asks when there are several" {
	got=$(evparse "$HARD" | grep ^job | cells jobId,status)
	equal "$got" $'0,started\n1,started\n0,succeeded\n1,succeeded'
	ends 1 "evparse '$HARD' | grep -E '^(job|stage)' | csvfmt" "--kind"
	ends 0 "evparse '$HARD' | csvfmt | wc -l" "listed the 'task' records"
	equal "$output" 34
	ends 2 "states '$HARD' | rollup | csvfmt --columns nothing" "no column 'nothing'"
}

@test "--pretty aligns, in human units" {
	got=$(states "$HARD" | rollup --by app --metric 'gpu[MT]*' | csvfmt --pretty --columns metricName,sum,max)
	equal "$got" \
		"metricName                sum       max
gpuMaxTaskFootprint            6.69 GiB
gpuTime              3.07 min    27.4 s"
}

@test "a cell is quoted or guarded wherever in its line it lies" {
	for width in {0..40}; do
		pad=$(printf "%${width}s" "" | tr ' ' x)
		printf 'mine\tapp\t%s\t%s\tend\n' "$pad" a,b "$pad" =1 "$pad" a=1 >>records
		printf 'app,%s,%s,end\n' "$pad" '"a,b"' "$pad" "'=1" "$pad" a=1 >>expected
	done
	ends 0 "csvfmt records | tail -n +2 | cmp - expected"
}
