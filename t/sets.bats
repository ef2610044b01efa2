#!/usr/bin/env bats
# Many runs against many.
load common

# runs DIR SECONDS...: a log of each length
runs() {
	mkdir "$1"
	for ((n = 2; n <= $#; n++)); do
		{ added h 0 1 && whole_stage 0 0 "${!n}000"; } | run_of "${!n}000" | sed "s/\"App ID\":\"app\"/\"App ID\":\"$1-$n\"/" >"$1/app-$n"
	done
}
wall() { evstat diff --records old --vs new | awk -F'\t' -v OFS=, '$1 == "contrast" && $3 == "app" && $6 == "wallTime" { print $11 + 0, $12 + 0, $13 + 0, $17, $18 }'; }

@test "the gate fails on a change that is both past the limit and beyond the noise" {
	runs old 100 101 102 103 104 105 && runs new 120 121 122 123 124 125
	got=$(wall)
	equal "$got" 102500,122500,1500,more,
	ends 3 "evstat diff --fail-over wallTime=10% old --vs new" "past the limit"
	ends 0 "evstat diff --fail-over wallTime=25% old --vs new"
}

@test "medians that differ within the noise are no change" {
	runs old 80 90 100 110 150 160 && runs new 85 95 130 140 155 165
	ends 0 "evstat diff --fail-over wallTime=10% old --vs new"
	contains "$output" "no change shown"
}

@test "too few runs say how many are needed, and one against one that it cannot see noise" {
	runs old 100 101 102 && runs new 200 201 202
	ends 1 "evstat diff --fail-over wallTime=10% old --vs new" "wallTime=10% cannot be judged" "needs 4 on each side"
	ends 1 "evstat diff --fail-over wallTime=10% new --vs old" "needs 4 on each side"
	ends 3 "evstat diff --fail-over wallTime=150s old --vs new" "past the limit"
	ends 0 "evstat diff old/app-2 new/app-2"
	contains "$output" "cannot tell a change from noise"
}

@test "a second rule needs more runs, and one run against forty can show nothing" {
	# 2 of the 70 ways to deal 8 runs are this extreme: below 0.05, and above the 0.025 of two rules.
	runs old 100 101 102 103 && runs new 900 901 902 903
	ends 3 "evstat diff --fail-over wallTime=10% old --vs new" "past the limit"
	ends 1 "evstat diff --fail-over wallTime=10% --fail-over duration=10% old --vs new" "needs 5 on each side"
	runs many {101..140}
	ends 1 "evstat diff --fail-over wallTime=10% many --vs new/app-2" "cannot be judged"
}

@test "a rule that meets no query is not passed" {
	runs old 100 && runs new 900
	ends 1 "evstat diff --by sql --fail-over wallTime=10% old new" "use --by app"
	runs more 100 101 102 103 104
	ends 1 "evstat diff --by sql --fail-over wallTime=10% more --vs more" "use --by app"
}

crash() { sed -i 's/"JobSucceeded"/"JobFailed","Exception":{"Message":"boom"}/' "$@"; }

@test "a run that crashed early is named first, is in no median, and is never faster" {
	runs old 100 101 102 103 104 && runs new 1 2 3 100 105 && crash new/app-[234]
	got=$(wall)
	equal "$got" 102000,102500,1000,tooFew,5
	for form in "" --html; do
		ends 0 "evstat diff $form old --vs new"
		[[ $output == *"3 of the 5 runs after had a failure"*boom*Answer* ]]
		ends 0 "evstat diff $form old/app-2 new/app-2"
		[[ $output == *"the run after had a failure"*boom*Answer*"99% shorter"* ]]
		lacks "$output" faster
		lacks "${output#*</style>}" good
	done
}

@test "one failure that no earlier run had closes the gate, and a rare one that both sides have does not" {
	runs old 100 101 102 103 104 105 && runs new 100 101 102 103 104 105 && crash new/app-2
	ends 3 "evstat diff --fail-over wallTime=10% old --vs new" "newly fails, in 1 of 6 runs"
	crash old/app-3
	ends 0 "evstat diff --fail-over wallTime=10% old --vs new"
}

@test "partial logs among the runs are named before the answer" {
	runs old 100 101 102 103 && runs new 10 11 12 13 && sed -i '$ d' new/*
	ends 0 "evstat diff old --vs new" ApplicationEnd
	[[ $output == *"4 of the 4 runs after left a partial log"*Answer* ]]
	lacks "$output" faster
}

@test "the rank test's p is that of counting every split of the runs, with ties too" {
	helper sets ranks
}

@test "one build against itself seldom fails the gate, on simulated sets of 100 queries" {
	helper sets alarms $((${SANITIZED:-0} ? 4 : 40))
}

@test "a run that ended with its job or its query unfinished has failed, and is not faster" {
	runs old 100 101 102 103 104 105 && runs new 50 51 52 53 54 55
	sed -i /JobEnd/d new/*
	for sides in 'old --vs new' 'old/app-2 new/app-2'; do
		ends 3 "evstat diff --width 200 --fail-over wallTime=10% $sides" "newly fails"
		contains "$output" "job 0 failed: it had not finished when the application ended"
		lacks "$output" "% faster"
	done
	runs left 50 51 52 53 54 55
	for log in left/*; do query 0 0 0 9 q | sed -n 1p >>"$log"; done
	ends 3 "evstat diff --fail-over wallTime=10% old --vs left" "newly fails"
}

@test "each run has its own measurement, and one that failed is marked and in no median" {
	runs old 100 101 && runs new 50 7 52
	sed -i /JobEnd/d new/app-3
	got=$(evstat diff --records old --vs new | cells metricName,side,value,failed,leftOut --kind measurement | sed -n 's/^wallTime,//p' | xargs)
	equal "$got" "before,100000,0,0 before,101000,0,0 after,50000,0,0 after,7000,1,1 after,52000,0,0"
}
