#!/usr/bin/env bats
load ../common

# browse PAGE 'JAVASCRIPT' [FLAG...]: the value of that function body, once the page has loaded
browse() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --user-data-dir="$PWD/profile" "${@:3}")
	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	{
		cat "$1"
		echo "<script>const all = (s) => [...document.querySelectorAll(s)];"
		echo "const column = (role, n) => [...all('[data-role=' + role + ']').pop().tBodies[0].rows].map((r) => r.cells[n].textContent);"
		echo "document.title = 'RESULT ' + (() => { $2 })();</script>"
	} >probed.html
	chromium "${flags[@]}" --dump-dom "file://$PWD/probed.html" 2>/dev/null | sed -n 's/.*<title>RESULT \(.*\)<\/title>.*/\1/p'
}

@test "headings sort by value, and a query narrows the stages and operators" {
	simulate --stages 12 --tasks 5 --plan-metrics 10 | evstat --html - >page
	got=$(browse page "const h = all('[data-role=stages] th')[0]; h.click(); const down = column('stages', 0); h.click();
		return down.slice(0, 3) + ' ' + column('stages', 0).slice(0, 3)")
	equal "$got" "11,10,9 0,1,2"
	got=$(browse page "all('[data-role=queries] tr[data-q=\"1\"]')[0].click(); const stages = column('stages', 0).sort();
		const operators = column('operators', 0).length; all('[data-role=stages] tr[data-s=\"6\"]')[0].click();
		return [stages, operators, column('operators', 3)].join(' ')")
	equal "$got" "4,5,6,7 8 6,6"
}

@test "in a comparison, a stage narrows the metrics that changed" {
	evstat diff --html <(simulate --stages 3 --tasks 5) <(simulate --stages 3 --tasks 6) >page
	got=$(browse page "const ids = () => [...new Set(column('operators', 0))].sort().join().replaceAll(' > ', '=');
		const first = ids(); all('[data-role=stages] tr[data-s=\"1\"]')[0].click(); return first + ' ' + ids()")
	equal "$got" "0=0,1=1,2=2 1=1"
}

@test "it has a light and a dark scheme" {
	evstat --html "$SIM" >page
	got=$(browse page "const back = () => getComputedStyle(document.body).backgroundColor; const first = back();
		all('#theme')[0].click(); return [first, back()].sort().join(' ')")
	equal "$got" "rgb(20, 24, 31) rgb(255, 255, 255)"
}

@test "2,000 stages are all on the timeline, and in the table on request" {
	simulate --stages 2000 --tasks 3 --plan-metrics 5 | evstat --html - >page
	got=$(browse page "const first = column('stages', 0).length; all('[data-role=stages]')[0].parentNode.nextSibling.lastChild.click();
		return [all('.timeline i').length, first, column('stages', 0).length]")
	equal "$got" 2000,200,2000
}

@test "names from the log stay text, and nothing is fetched" {
	sed 's|constructed cases|</script><img src=x onerror=\\"window.hit=1\\">|; s|"stage 3"|"\\"><img src=y>"|' "$HARD" | evstat --html - >page
	got=$(browse page "return [all('img').length, window.hit, column('queries', 1)[0].length, performance.getEntriesByType('resource').length]")
	equal "$got" 0,,43,0
}
