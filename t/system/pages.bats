#!/usr/bin/env bats
# The ways through the page of one run, on a desk and on a phone.
load ../common
load ../plans
load browser

SPILL=$PLANTED/aqe-spill/run.zstd
# raw LOG 'JQ': of all its events
raw() { zstd -dc "$1" | jq -rs "$2"; }

@test "the first screen says how a run ended, its time, its cost and what to change" {
	evstat --html "$SPILL" >page.html
	other=$(raw "$SPILL" 'map(select(.Event | test("Application|ExecutorAdded")).Timestamp) | [((max - min) / 600 | round / 100), ((max - .[0]) * 2 / 3600 | round / 1000)] | join(" min ")')
	everywhere page.html "return [...await texts('.tile .amount'), await inView('.tile:last-child'), await inView('.branch')]" "Succeeded ${other}0 Spill true true"
	evstat --html "$FAILURES" >page.html
	other=$(raw "$FAILURES" 'map(select((.Event | test("SQLExecutionEnd")) and .errorMessage != "")) | length')
	other+=" $(raw "$FAILURES" '[(map(select(.["Stage IDs"] and (.Properties["spark.sql.execution.id"] | not))["Job ID"])[]), (map(select(.["Job Result"].Result == "JobFailed")["Job ID"])[])] | length - (unique | length)')"
	everywhere page.html "const outcome = await text('.tile.bad .amount'); await go('See why');
		return [...outcome.match(/\d+/g), await text('[aria-current]'), await inView('.note.bad b')]" "$other Failures true"
	job 0 0 "" | run_of 9000 | evstat --html - >page.html
	got=$(browse page.html "return await text('.tile.bad .amount')")
	equal "$got" "1 job never ended"
}

@test "the tree of costs opens branch by branch, and its bars are as long as their shares" {
	evstat --html "$SPILL" >page.html
	everywhere page.html "const stage = shown('[data-at=\"#cost=stage.2\"]'), before = await shown('.branch').count();
		const drawn = await stage.locator('i').evaluate((i) => Math.round(100 * parseFloat(getComputedStyle(i, '::after').width) / i.offsetWidth));
		await shown('details:not([open]) > .branch b').first().click(); const opened = await shown('.branch').count() > before;
		await stage.focus(); await page.keyboard.press('Enter');
		return [Math.abs(drawn - parseInt(await stage.locator('small').innerText())) <= 1, opened, await shown('[data-at^=\"#cost=stage.2.\"]').count()]" "true true 0"
}

@test "a finding leads to its stage, its operator and its branch, and each leads back" {
	evstat --html "$PLANTED/or-join/run.zstd" >page.html
	everywhere page.html "const back = async () => { await go('Finding: '); return await inView('.finding.target h3'); }, seen = [];
		await go('Stage 1'); seen.push((await text('.panel h2')).slice(0, 7), await back());
		await go('Its place in the plan'); seen.push(await text('.operator[aria-pressed=true] b'), await inView('.operator[aria-pressed=true] b'));
		await shown('aside a').filter({ hasText: 'Finding' }).click(); seen.push(await inView('.finding.target h3'));
		await go('Its branch of the time'); return [...seen, /NestedLoopJoin/.test(await text('.branch.target')), await back()]" \
		"Stage 1 true BroadcastNestedLoopJoin true true true true"
}

@test "a plan's operators have their time and rows, their stages, and details on selection" {
	evstat --html "$PLANTED/or-join/cured.zstd" >page.html
	everywhere 'page.html#stage=0' "await go('Its operators in the plan'); const marked = await texts('.found b'), labels = await texts('.canvas text');
		const red = (name) => shown('.operator').filter({ hasText: name }).first().evaluate((e) => parseInt(e.style.getPropertyValue('--heat')));
		const widths = await page.locator('.edge').evaluateAll((edges) => edges.map((e) => parseFloat(getComputedStyle(e).strokeWidth)));
		const hotter = await red('a = b') > await red('a2 = b') && await red('a2 = b') > await red('Union');
		await shown('.operator').filter({ hasText: 'a2 = b' }).first().click(); await page.reload();
		return [marked, labels.includes('300,000 rows'), labels.includes('stage 0 \u2605'), Math.max(...widths) > Math.min(...widths), hotter,
			/Rows out 3,000 .*on the critical path.*a2 = b/.test(await text('aside'))]" "BroadcastExchange,Project,Range true true true true true"
}

# A union of 100 chains of 20 operators. One scan takes the time.
large_plan() {
	jq -cn '{nodeName: "Union", metrics: [], children: [range(100) as $n | reduce range(19) as $depth (
		{nodeName: "Scan parquet ", metadata: {Location: "InMemoryFileIndex(1 paths)[/table\($n)]"}, children: [],
			metrics: [{accumulatorId: ($n + 1), name: "scan time", metricType: "timing"}]};
		{nodeName: "Filter", metrics: [], children: [.]})]}' >tree
	printf '%sSQLExecutionStart","executionId":0,"time":0,"description":"q","sparkPlanInfo":%s}\n' "$SQL" "$(cat tree)" >plans
	in_query 0 90000 71=80000 5=100 | finish
}

@test "a plan of 2,000 operators opens at its costliest, with the rest folded, and can be searched" {
	large_plan | evstat --html - >page.html
	everywhere 'page.html#query=0' "const count = () => shown('.operator:not(.fold)').count();
		const folded = (await texts('.fold b')).reduce((sum, words) => sum + parseInt(words.replace(/\D/g, '')), 0), before = await count();
		await shown('.frame').scrollIntoViewIfNeeded();
		const seen = [before < 30, before + folded, await text('[aria-pressed=true]'), await inView('[aria-pressed=true]'), (await shown('[aria-pressed=true]').boundingBox()).width > 170];
		await shown('.fold').last().click(); seen.push(await count() > before + 9);
		await page.fill('figure input', 'table33'); seen.push(await text('aside code')); await go('Unfold all'); await go('Fit');
		return [...seen, await count()]" "true 2001 Scan table70 1.33 min; 89% true true true table33 2001"
}

@test "the timeline has each attempt's own time, and zooms by its buttons, the keys and a drag" {
	log=$(log_of spark35-executor-loss)
	evstat --html "$log" >page.html
	other=$(raw "$log" '[.[]["Stage Info"] | select(.["Stage ID"] == 3 and .["Completion Time"]) |
		(.["Completion Time"] - .["Submission Time"]) / 100 | round | tostring] | sort | join(" ")')
	everywhere 'page.html#view=timeline' "return await shown('.attempt[href\$=\"stage=3\"]').evaluateAll((bars) => bars.map((a) => a.ariaLabel.match(/after ([\d.]+) (m?)s/))
		.map((m) => Math.round(m[1] * (m[2] ? 0.01 : 10))).sort())" "$other"
	{ added h 0 1 && whole_stage 0 0 40000 && whole_stage 1 40000 20000 && whole_stage 2 60000 20000; } | run_of 80000 | evstat --html - >page.html
	everywhere 'page.html#view=timeline' "const bars = () => shown('.attempt').count(), seen = [(await texts('.tick.x')).includes('1 min')];
		await page.click('[title=\"Zoom in\"]'); seen.push(fragment()); await shown('figure > svg').focus(); await page.keyboard.press('+'); await page.keyboard.press('ArrowLeft');
		seen.push(fragment(), (await texts('.tick.x')).includes('30 s')); await go('The whole run');
		const box = await shown('.attempt[href\$=\"stage=2\"] rect').boundingBox();
		await page.mouse.move(box.x + 10, box.y + 5); await page.mouse.down(); await page.mouse.move(box.x + box.width - 10, box.y + 5, { steps: 3 }); await page.mouse.up();
		await page.reload(); seen.push(await bars()); await page.goBack(); return [...seen, await bars(), await text('[aria-current]')]" \
		"true view=timeline&from=20000&upto=60000 view=timeline&from=22000&upto=42000 true 1 3 Timeline"
}

@test "a stream's charts are large, and have the trigger's interval and the lag" {
	evstat --html "$DATA/streams/dstream.zstd" >page.html
	# shellcheck disable=SC2016 # the variable is jq's
	other=$(raw "$DATA/streams/dstream.zstd" 'map(select(.["Job Result"].Result == "JobSucceeded")["Job ID"]) as $done |
		[.[] | select(.Properties["spark.streaming.internal.batchTime"] and IN(.["Job ID"]; $done[])) |
		{due: .Properties["spark.streaming.internal.batchTime"] | tonumber, at: .["Submission Time"]} | select(.at)] | group_by(.due) | last | (map(.at) | min) - .[0].due | . / 10 | round / 100')
	everywhere page.html "await go(\"The stream's charts\"); const lag = shown('figure').filter({ hasText: 'Lag' }), box = await lag.locator('svg').boundingBox();
		await lag.locator('svg').focus(); await page.keyboard.press('End');
		const [rule, batch] = await Promise.all(['svg .rule', 'svg .point'].map(async (part) => (await page.locator(part).first().boundingBox()).y));
		return [await text('.legend span'), batch < rule, box.width > 300 && box.height > 200, (await lag.locator('.readout').innerText()).split(': ')[1]]" \
		"trigger interval, 1 s true true delay $other s"
}

@test "the forecast is a curve with its range, and has the size that ran and the answer on it" {
	evstat --html "$PLANTED/markets-in-turn/cured.zstd" >page.html
	ran=$(raw "$PLANTED/markets-in-turn/cured.zstd" '.[] | select(.Event == "SparkListenerExecutorAdded")["Executor Info"]["Total Cores"]')
	enough=$(evstat whatif --records "$PLANTED/markets-in-turn/cured.zstd" | awk -F '\t' '$3 == "enough" { print $4 }')
	everywhere page.html "await go('Cluster size'); const marks = await texts('.mark');
		return [...marks.slice(0, 2), await shown('svg .band').count(), (await text('.note')).includes('Past $enough cores'), await shown('table a').count()]" \
		"as it ran: $ran cores enough: $enough cores 1 true 0"
}

@test "the advised settings are copied or saved with one click" {
	evstat --html "$SPILL" >page.html
	flags=$(evstat --flags "$SPILL") conf=$(evstat --conf "$SPILL" | tail -n +3)
	everywhere page.html "await go('Copy as flags'); return [await page.evaluate(() => navigator.clipboard.readText()), await text('.copy [role=status]')]" "$flags Copied"
	everywhere page.html "await go('Copy for spark-defaults'); return (await page.evaluate(() => navigator.clipboard.readText())).trim()" "$conf"
	browse page.html "const saving = page.waitForEvent('download'); await go('Save as a file'); await (await saving).saveAs('saved.conf')"
	ends 0 "evstat --conf '$SPILL' | cmp - saved.conf"
}

@test "the run's settings have those that differ from their defaults first, and can be searched" {
	evstat --html "$SPILL" >page.html
	everywhere 'page.html#view=settings' "const names = () => texts('td:first-child'), seen = (await names()).slice(0, 2);
		await page.fill('#find', 'scheduler.mode'); return [...seen, await names(), await shown('tbody tr').textContent()]" \
		"spark.driver.memory spark.executor.metrics.pollingInterval spark.scheduler.mode spark.scheduler.modeFIFOFIFOthe default"
}

@test "a failure pairs each executor with its host, and what it names are links" {
	{ added a 0 1 && added b 0 1 && added h 0 10 && removed a 9 "exit code 137" && removed b 9 "exit code 137" && whole_stage 4 0 60000; } |
		sed 's/"Host":"\([ab]\)"/"Host":"host-\1"/' | run_of 60000 | evstat --html - >page.html
	everywhere 'page.html#view=failures' "const words = await text('.note'); await go('executor b');
		return [/executor a on host-a and executor b on host-b/.test(words), await text('[data-role=executors] .chosen td')]" "true b"
}

@test "every link of a real run's page leads to what it names" {
	for log in "$FAILURES" "$SIM" "$PLANTED/markets-in-turn/run.zstd" "$PLANTED/sessions-again/run.zstd"; do
		evstat --html "$log" >page.html
		got=$(browse page.html "return await page.evaluate(() => { const links = new Set(['#view=overview']), lost = [];
			for (const href of links) {
				location.hash = href; follow(false); const choice = chosen(), seen = (selector) => all(document, selector).some((e) => e.checkVisibility());
				for (const a of all(document, 'a[href^=\"#\"]')) if (!a.closest('aside')) links.add(a.getAttribute('href'));
				const [what, id] = [...choice][0], title = first(document, '.panel h2')?.textContent.toLowerCase() + ':';
				if (!(what === 'view' ? seen('[data-view=' + id + ']') : what === 'executor' ? seen('.chosen') : what in PANELS ? title.startsWith(what + ' ' + id + ':') : seen('.target')) ||
					((choice.has('node') || choice.has('mark')) && !seen('[data-wanted]'))) lost.push(href);
			}
			return [links.size > 30, ...lost]; })")
		equal "$got" true
	done
}

@test "a plan says so when a time is shared, and when most of the time is in no box" {
	plan 0 "$(node 'WholeStageCodegen (1)' "$(metric 1 duration timing)" "$(node Filter "$(metric 2 'number of output rows' sum)")")" >plans
	in_query 0 90000 1=30000 2=5 | finish | evstat --html - >page.html
	got=$(browse 'page.html#query=0' "return await text('.panel')")
	contains "$got" "hold only 30 s of its 1.5 min of task time, and the rest is in no box; stage 0 has 1 min" "Own time up to 30 s" "whatever takes the rows"
}
