#!/usr/bin/env bats
# The ways through the pages of a comparison and of a fleet, on a desk and on a phone.
load ../common
load browser

# seconds LOG: its wall time, as three digits
seconds() { zstd -dc "$1" | jq -rs 'map(select(.Event | test("Application")).Timestamp) | (max - min) / 1000 | if . < 10 then . * 100 | round / 100 else . * 10 | round / 10 end'; }
# Whether nothing on the page that is shown has the colour of a gain.
NO_GREEN="await shown(':is(.good, .gain)').count() === 0"

# Six nights of one real run. On the last, its join had no keys.
nights() {
	mkdir logs
	for n in 1 2 3 4 5 6; do
		zstd -dc "$PLANTED/or-join/$( ((n == 6)) && echo run || echo cured).zstd" | jq -c --argjson n $n '(.. | objects) |= with_entries(
			if (.key | test("^(Timestamp|time|(Submission|Completion|Launch|Finish) Time)$")) then .value += $n * 86400000 elif .key == "App ID" then .value = "app-\($n)" else . end)' >logs/app-$n
	done
	evstat report -o out logs
}

@test "a comparison opens with its verdict, and a waterfall goes from one wall time to the other" {
	evstat diff --html "$PLANTED"/or-join/{run,cured}.zstd >page.html
	before=$(seconds "$PLANTED/or-join/run.zstd") after=$(seconds "$PLANTED/or-join/cured.zstd")
	everywhere page.html "const ends = await shown(':is(.bars > .branch, .bars > details > .branch) i').evaluateAll((bars) => bars.map((i) => ['--a', '--b'].map((end) => parseFloat(i.style.getPropertyValue(end)))));
		const [[, start], ...steps] = ends, [, end] = steps.pop();
		return [/times as fast/.test(await text('.tile.good')), await inView('.tile'), ...(await texts('.tile .amount')).slice(1), steps[0].includes(start), steps.at(-1).includes(end),
			Math.abs(end / start - $after / $before) < 0.005]" "true true $before s $after s true true true"
}

@test "a comparison's plans mark the operators that changed, and each leads to the other side" {
	evstat diff --html "$PLANTED"/or-join/{run,cured}.zstd >page.html
	everywhere page.html "await go('Plans'); const side = (n, part) => shown('figure').nth(n).locator(part).allTextContents();
		const seen = [await side(0, '.gone b'), (await side(1, '.new b')).filter((name) => /Union|Join/.test(name))];
		await shown('figure').first().locator('.operator').filter({ hasText: '0, 9000' }).click(); await go('On the other side');
		return [...seen, await side(1, 'aside code')]" "BroadcastNestedLoopJoin Union,BroadcastHashJoin,BroadcastHashJoin (0, 9000, step=1, splits=1)"
}

@test "a run that failed is never green, however short" {
	evstat diff --html "$PLANTED/aqe-spill/run.zstd" "$FAILURES" >page.html
	everywhere page.html "const seen = [await text('.tile.bad .amount'), await shown('.branch i').last().getAttribute('class')];
		for (const tab of await shown('nav a').all()) { await tab.click(); if (!($NO_GREEN)) seen.push(fragment()); } return seen" "The run after had a failure failed"
}

@test "between sets each run is a dot, and one that failed is a cross" {
	evstat diff --html "$PLANTED"/{or-join,json-again,open-frame}/run.zstd --vs "$PLANTED"/{or-join,open-frame}/cured.zstd "$FAILURES" >page.html
	other=$(seconds "$PLANTED/or-join/run.zstd")
	everywhere page.html "const chart = shown('figure').first(), dot = chart.locator('.point[aria-label^=local-1798372244865]'); await dot.scrollIntoViewIfNeeded(); await dot.hover();
		return [await chart.locator('svg .dot').count(), await chart.locator('svg .cross').count(), await text('.readout'), $NO_GREEN]" "5 1 local-1798372244865: $other s true"
}

@test "in a comparison, a stage narrows the metrics, and units are not sorted together" {
	evstat diff --html <(simulate --stages 3 --tasks 5) <(simulate --stages 3 --tasks 6) >page.html
	got=$(browse 'page.html#view=stages' "await page.click('[data-role=stages] tr[data-s=\"1\"] a'); await page.click('[data-role=operators] th:has-text(\"change\")');
		const units = (await column('operators', 5)).map((words) => /B$/.test(words) ? 'bytes' : /(s|min|h)$/.test(words) ? 'time' : 'count');
		return [...new Set(await column('operators', 0)), units.filter((unit, i) => unit !== units[i - 1]), await column('stages', 0)]")
	equal "$got" "1 > 1 time,count,bytes 1 > 1"
}

@test "a fleet opens with what to fix first, which leads to that finding in its run, and back" {
	nights
	everywhere out/index.html "const top = await text('.finding h3'); await go('The finding in that run'); await page.waitForURL(/app-6.report.html/);
		const seen = [top === await text('.finding.target h3') + ': job', await inView('.finding.target h3')];
		await go('All the runs'); await page.waitForURL(/index.html/); return [...seen, await text('h1')]" "true true 6 runs of 1 job"
}

@test "a job's history is a chart whose points open their runs, by a click or by the keyboard" {
	nights
	everywhere 'out/index.html#view=jobs' "const run = async () => { await page.waitForURL(/report.html/); const id = page.url().split('/').at(-2); await page.goBack(); return id; };
		await page.click('[data-role=jobs] tbody a'); const seen = [await shown('svg .point').count(), await column('runs', 2)];
		await shown('svg .loss').click(); seen.push(await run()); await shown('figure svg').focus();
		for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
		seen.push(await run()); await go('Task time'); return [...seen, (await texts('.tick.y')).at(-1)]" "6 app-6,app-5,app-4,app-3,app-2,app-1 app-6 app-2 40 s"
}

@test "a slow run leads to its cause, down to the stage in its own page" {
	nights
	everywhere out/index.html "await go('See them'); await go('slower'); const why = await text('.panel');
		await go('Open this stage'); await page.waitForURL(/app-6.report.html/);
		return [/grew most is .*NestedLoopJoin.* is new.*Its latest usual runs.*This run/.test(why), /NestedLoopJoin/.test(await text('.panel h2'))]" "true true"
}

@test "a trend's links work from another folder and across folders, and a run with no page has none" {
	nights
	mkdir elsewhere "other #folder" && mv out/app-2 "other #folder" && rm out/app-3/report.html
	evstat trend --html out "other #folder" >elsewhere/trend.html
	everywhere 'elsewhere/trend.html#view=runs' "const titles = [];
		for (const link of await shown('[data-role=runs] a[href*=report]').all()) { await link.click(); await page.waitForURL(/report.html/); titles.push(await page.title()); await page.goBack(); }
		return [(await column('runs', 2)).length, ...titles]" "6 job (app-6) job (app-5) job (app-4) job (app-2) job (app-1)"
}

@test "10,000 simulated runs can be searched and sorted" {
	evstat report -o out "$PLANTED/or-join/run.zstd"
	awk -F '\t' -v OFS='\t' '$1 == "summary" { for (n = 0; n < 10000; n++) {
		$2 = $3 = "application_1700000000000_" n; $4 = $51 = "nightly-" sprintf("%c%c", 97 + n % 26, 97 + n % 7); $9 = 1700000000000 + n * 60000; $10 = $29 = 20000 + (n * 7919) % 10000; print } }' \
		OFMT=%.0f CONVFMT=%.0f out/*/summary.tsv | stattrend | statview --html >page.html
	everywhere 'page.html#view=runs' "await page.click('[data-role=runs] th:has-text(\"span\")'); const longest = (await column('runs', 2))[0];
		await page.fill('#find', '0000_9998'); return [longest, await column('runs', 2), await page.locator('.warn.aside').count()]" \
		"application_1700000000000_2321 application_1700000000000_9998 0"
}

@test "in a fleet and a comparison, the keyboard reaches everything, shows its focus and keeps it after a sort" {
	nights
	evstat diff --html "$PLANTED"/or-join/{run,cured}.zstd >diff.html
	for page in out/index.html 'out/index.html#view=runs' 'diff.html#view=plans'; do
		everywhere "$page" "const seen = new Set(), count = await shown(':is(a:not([tabindex]), button:enabled, input, summary, svg[tabindex])').count(); let unseen = 0;
			for (let n = 0; n < count + 9; n++) { await page.keyboard.press('Tab'); const [id, ring] = await page.evaluate(() => { const e = document.activeElement;
				return e.matches('a, button, input, summary, svg') ? [e.mark ??= Math.random(), getComputedStyle(e).outlineStyle] : []; }); if (id) seen.add(id); unseen += ring === 'none'; }
			return [seen.size >= count, unseen]" "true 0"
	done
	everywhere 'out/index.html#view=runs' "await shown('th button').first().focus(); await page.keyboard.press('Enter');
		return await page.evaluate(() => !!document.activeElement.closest('th[aria-sort]'))" true
}
