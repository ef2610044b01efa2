# Bash completion for evstat and its filters. Options are taken from each tool's --help.
# shellcheck shell=bash

_evstat() {
	local tools="evparse accumnorm stagestat rollup csvfmt statview statdiff stattrend evtrace evfetch"
	local current=${COMP_WORDS[COMP_CWORD]} command=("$1") words=

	if [[ ${1##*/} == evstat && $COMP_CWORD -gt 1 && " $tools " == *" ${COMP_WORDS[1]} "* ]]; then
		command+=("${COMP_WORDS[1]}")
	fi
	case ${COMP_WORDS[COMP_CWORD - 1]} in
	--by)
		words="app sql"
		[[ ${command[*]} != *rollup ]] || words+=" stage job accumulator operator executor host fleet table stream cost finding forecast plan detail overview all"
		;;
	--family) words="gpu perfio spark user" ;;
	--tasks) words="all succeeded failed" ;;
	--per) words="stage executor" ;;
	--sort) words="sum max avg min stddev cv maxOverMean p50 p95 p99 sampleCount numTasks" ;;
	--metric | --fail-over) words=$(evstat accumnorm --list | sed '/^#/d; /^internal\./d; s/\t.*//') ;;
	*)
		if [[ $current == -* ]]; then
			words=$("${command[@]}" --help | grep -oE -- '(^ +|\[|[,|] )--[a-z-]+' | grep -o -- '--.*')
		elif [[ ${1##*/} == evstat && $COMP_CWORD == 1 ]]; then
			mapfile -t COMPREPLY < <(compgen -W "cost plan stage whatif report diff trend trace $tools" -f -- "$current")
			return
		fi
		;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -o filenames -F _evstat evstat evparse accumnorm stagestat rollup csvfmt statview statdiff stattrend evtrace evfetch
