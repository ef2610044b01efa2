#!/usr/bin/env bats
# Streams: their records, their entry in the summary, their findings, and their comparison.
load common

stream() { { added h 0 1 && stream_event Started && cat; } | run_of "$1"; }
steady() { for ((n = 0; n < $1; n++)); do progress $n $((n * $2)) "$2" 100 "${3:+$(($3 * (n + 1)))}"; done | stream $(($1 * $2)); }
rules() { evstat --records - | cells rule --kind finding | sed -n '/^stream-/p'; }

@test "a stream's batches give its statistics, and values that cannot be give none" {
	{ progress 0 0 1000 10 && RATE='"NaN"' progress 1 1000 3000 -1 && progress 2 4000 2000 50; } | stream 6000 >log
	got=$(states log | rollup --by stream --metric batchTime --metric 'input*' | cells metricName,sampleCount,sum,p50,max | sort)
	equal "$got" $'batchTime,3,6000,2000,3000\ninputRate,2,,1,1\ninputRows,2,60,50,50'
	got=$(evparse log)
	lacks "$got" private
}

@test "a stream that died shows its exception, and one that was stopped is no failure" {
	{ progress 0 0 1000 10 && stream_event Terminated '"exception":"java.io.IOException: disk gone"'; } | stream 2000 >log
	got=$(evstat log)
	contains "$got" "The stream clicks" KafkaV2 "disk gone"
	{ progress 0 0 1000 10 && stream_event Terminated '"exception":null'; } | stream 2000 >log
	got=$(states log | rollup --by stream | cells status --kind stream)
	equal "$got" stopped
}

@test "batches that keep doubling are behind, and steady ones are not" {
	got=$(for n in {0..6}; do progress "$n" $((1000 * 2 ** n - 1000)) $((1000 * 2 ** n)) $((100 * 2 ** n)); done | stream 127000 | rules)
	equal "$got" stream-behind
	got=$(for n in {0..6}; do progress "$n" $((100000 * n)) $((1000 * 2 ** n)) $((100 * 2 ** n)); done | stream 700000 | rules)
	equal "$got" ""
	got=$(steady 12 5000 | rules)
	equal "$got" ""
}

@test "state that only grows is found from 100,000 rows" {
	got=$(steady 20 1000 5000 | rules)
	equal "$got" stream-state
	got=$(steady 20 1000 4999 | rules)
	equal "$got" ""
}

@test "commits are found from half of each batch, and cost all but the first batch's" {
	got=$(COMMIT=500 steady 21 1000 | evstat --records - | cells rule,costTime --kind finding | grep ^stream)
	equal "$got" stream-overhead,10000
	got=$(COMMIT=499 steady 21 1000 | rules)
	equal "$got" ""
}

@test "two runs are compared by batch, so more batches is no breach and slower ones are" {
	steady 10 1000 >short && steady 30 1000 >long && steady 5 2000 >slow
	ends 0 "evstat diff --fail-over wallTime=10% short long"
	ends 3 "evstat diff --fail-over wallTime=10% short slow" "past the limit"
}

@test "rows dropped behind the watermark are counted, and a longer delay ends that" {
	want=$(zstd -dc "$DATA/streams/late.zstd" | jq -s '[.[].progress.stateOperators[0].numRowsDroppedByWatermark // 0] | add')
	got=$(evstat --records "$DATA/streams/late.zstd" | cells rule,urgent,text)
	contains "$got" "stream-late,1," "dropped $want rows"
	got=$(evstat diff --records "$DATA"/streams/late{,-cured}.zstd | cells rule,verdict --kind outcome)
	equal "$got" stream-late,gone
}

@test "a DStream's jobs make batches, which are judged against its interval" {
	got=$(states "$DATA/streams/dstream.zstd" | rollup --by stream | cells streamId,interval --kind stream)
	equal "$got" dstream,1000
	got=$(evstat --records "$DATA/streams/dstream.zstd" | cells rule)
	equal "$got" stream-behind
	got=$(evstat --records "$DATA/streams/dstream-cured.zstd" | cells rule)
	equal "$got" ""
	got=$(evstat cost --width 200 "$DATA/streams/dstream.zstd")
	contains "$got" "the receiver, which holds a slot" "stages like stage 1"
}

# kafka_run MS BEHIND...: a batch of 1000 rows every 10 s from 4 partitions, each of them so far behind
kafka_run() {
	local batch=0 behind
	{
		stream_event Started
		for behind in "${@:2}"; do
			progress $batch $((batch * 10000)) "$1" 1000 |
				sed 's|"numInputRows"|"endOffset":"{\\"clicks\\":{\\"0\\":1,\\"1\\":2,\\"2\\":3,\\"3\\":4}}","metrics":{"avgOffsetsBehindLatest":"'"$behind"'"},&|'
			((++batch))
		done
	} | run_of 60000 >log
}

@test "a capped Kafka stream is judged by its source's backlog" {
	kafka_run 2000 500.0 1000.0 1500.0 2000.0 2500.0 3.0E3
	got=$(evstat --width 400 log)
	contains "$got" "behind by 12,000 rows" "grows and will never clear" "300 rows a second came in while 100 were taken" "maxOffsetsPerTrigger to 3,600"
	lacks "$got" "times the cores"
	kafka_run 10000 500 1000 1500 2000 2500 3000
	got=$(evstat --width 400 log)
	contains "$got" "no pause" "3.6 times the cores"
	kafka_run 2000 1500 1400 1300 1200 1100 1000
	got=$(evstat --width 400 log)
	contains "$got" "behind by 4,000 rows" "clears in 1.67 min"
	kafka_run 2000 0 10 0 20 0 30
	got=$(evstat --records log | cells rule)
	lacks "$got" stream-behind
}

@test "columns that a user added to an earlier release's batches are not taken for newer ones" {
	{ stream_event Started && progress 0 0 900 10; } | run_of 1000 | states |
		awk -F'\t' -v OFS='\t' '$1 == "begin" { NF = 10 } $1 == "batch" { NF = 25 } { print $0, 77, 77 }' >state
	got=$(rollup --by stream state | cells inputRows,backlog,droppedRows --kind stream)
	equal "$got" 10,,
}

@test "a trigger's interval is told only where the starts of the batches show it" {
	interval() { stream 100000 | states | rollup --by stream | cells interval --kind stream; }
	# Some triggers had no data, and one batch overran and was followed at once.
	got=$(n=0 && for at in 1234 5003 10001 20004 25000 30002 36600 40001; do progress $((n++)) $at $((at == 30002 ? 6598 : 900)) 9; done | interval)
	equal "$got" 5000
	got=$(for n in {0..7}; do progress "$n" $((5000 * n + 1234)) 900 9; done | interval)
	equal "$got" ""
	got=$(for n in {0..7}; do progress "$n" $((5000 * n)) 5000 9; done | interval)
	equal "$got" ""
	got=$(for n in {0..3}; do progress "$n" $((5000 * n)) 900 9; done | interval)
	equal "$got" ""
}

@test "a stretch of batches has their mean, the longest of them, and the time between their starts" {
	got=$(for n in {0..39}; do progress "$n" $((1000 * n)) $((n == 3 ? 900 : 100)) 9; done | stream 40000 | states | rollup --by stream |
		cells batches,batchTime,longest,period --kind streamslice | sed -n 1,2p)
	equal "$got" $'2,100,100,1000\n2,500,900,1000'
}
