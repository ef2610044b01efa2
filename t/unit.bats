#!/usr/bin/env bats
load common

@test "fixed-point numbers print, parse and round exactly" { "$BIN/../unit/arithmetic"; }
@test "Welford, Chan and the quantiles hold against a sorted copy, in random trees" { "$BIN/../unit/statistics"; }
@test "searches and patterns agree with the C library" { "$BIN/../unit/texts"; }
@test "the vector scanner and its portable twin agree" { "$BIN/../unit/scanners"; }
@test "both scanners agree with libjq" { "$BIN/../unit/against_jq"; }

@test "jq programs give the same of an event that is pruned to what they can reach" {
	# libjq 1.6 leaks as it runs some of these programs, on whole events too.
	LSAN_OPTIONS=detect_leaks=0 "$BIN/../unit/reach"
}

@test "both scanners give the same bytes at every step, on real and on long logs" {
	simulate --stages 12 --tasks 300 --plan-metrics 40 | zstd >long.zst
	zstd -dc "$FAILURES" | jq -cS . >sorted
	for log in long.zst sorted "$HARD" "$SIM" "$(log_of spark35-accumulators)"; do
		for scanner in portable ""; do
			export EVSTAT_SCANNER=$scanner
			evparse "$log" | tee "1$scanner" | accumnorm | tee "2$scanner" | stagestat >"3$scanner"
		done
		for step in 1 2 3; do cmp "$step" "${step}portable"; done
	done
}

@test "an unknown scanner is wrong usage" {
	ends 2 "EVSTAT_SCANNER=mmx evparse '$HARD'" EVSTAT_SCANNER=mmx
}
