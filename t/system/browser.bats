#!/usr/bin/env bats
# What holds for every web page: its tables, the keyboard, paper, colours, size, and text as text.
load ../common
load browser

simulated() { simulate --stages "$1" --tasks 5 --plan-metrics 10 | evstat --html - >page.html; }

@test "headings sort by value, and a query or a stage narrows the tables of its parts" {
	simulated 12
	got=$(browse 'page.html#view=stages' "const h = shown('[data-role=stages] th').first(); await h.click(); const down = await column('stages', 0);
		await h.click(); return [down.slice(0, 3), (await column('stages', 0)).slice(0, 3)]")
	equal "$got" "11,10,9 0,1,2"
	got=$(browse 'page.html#view=queries' "await page.click('[data-role=queries] tr[data-g=\"1\"] td:nth-child(3)'); const stages = (await column('stages', 0)).sort();
		const operators = (await column('operators', 0)).length; await page.click('[data-role=stages] tr[data-s=\"6\"] a');
		return [stages, operators, await column('operators', 3), fragment()]")
	equal "$got" "4,5,6,7 8 6,6 stage=6"
}

@test "a stage's panel has its own figures, and Back and a link that was sent work" {
	{
		job 0 0 9000 && job 1 0 9000 && stage 0 2 0 9000 && stage 1 1 0 9000
		task 1 8000 "$(update 1 gpuSemaphoreWait 00:00:06.145),$(update 2 gpuSpillToHostTime 00:00:02.025)"
		REASON=ExceptionFailure WHY='"Class Name":"a.Boom","Description":"no room"' task 2 500
		STAGE=1 task 3 7000 "$(update 3 gpuSemaphoreWait 00:00:01.000)"
	} | run_of 10000 | evstat --html - >page.html
	got=$(browse 'page.html#view=timeline' "await page.click('.attempt[href\$=\"stage=0\"]'); return await text('article')")
	contains "$got" "Stage 0" "gpuSemaphoreWait" "6.15 s" "s spilling to the host" "1 attempt, which took 500 ms, such as task 2: a.Boom: no room"
	lacks "$got" "7.15 s"
	everywhere 'page.html#query=0&stage=1' "const title = async () => (await text('h2')).slice(0, 7), seen = [await title()];
		await go('Stages'); await page.click('[data-role=stages] [data-s=\"0\"] a'); seen.push(await title());
		await page.goBack(); seen.push(await text('[aria-current]')); await page.goBack(); return [...seen, await title()]" "Stage 1 Stage 0 Stages Stage 1"
}

@test "Back returns to the place where the reader was" {
	simulated 40
	everywhere 'page.html#view=stages' "const link = shown('[data-role=stages] tbody tr').last().locator('a').first(); await link.scrollIntoViewIfNeeded();
		const before = await page.evaluate(() => scrollY); await link.click(); const top = await inView('.panel h2'); await page.goBack();
		return [before > 300, top, await page.evaluate(() => scrollY) === before]" "true true true"
}

@test "the keyboard reaches rows, chooses, and keeps its place after Show all" {
	simulated 50
	got=$(browse 'page.html#view=stages' "const focus = () => page.evaluate(() => { const e = document.activeElement; return e.closest('tr')?.rowIndex ?? e.className; });
		await page.focus('[data-role=stages] th:last-child button'); for (let n = 0; n < 3; n++) await page.keyboard.press('Tab');
		const id = (await column('stages', 0))[1], seen = [await focus()]; await page.keyboard.press('Enter'); seen.push(await focus(), fragment() === 'stage=' + id);
		await page.goBack(); await shown('button').filter({ hasText: 'Show all' }).focus(); await page.keyboard.press('Enter');
		return [...seen, await focus(), (await column('stages', 0)).length]")
	equal "$got" "2 view panel true 31 50"
}

@test "dragging over text chooses nothing, and the search finds rows that were not shown" {
	for id in {0..49}; do query "$id" "$id" 0 $((9000 - id)) "load table_$id"; done | run_of 9000 | evstat --html - >page.html
	got=$(browse 'page.html#view=queries' "const box = await shown('[data-role=queries] tbody .e').first().boundingBox();
		await page.mouse.move(box.x + 12, box.y + 14); await page.mouse.down(); await page.mouse.move(box.x + 60, box.y + 14, { steps: 4 }); await page.mouse.up();
		const seen = [await page.evaluate(() => getSelection().isCollapsed), fragment(), (await column('queries', 0)).length];
		await page.locator('#find').pressSequentially('TABLE_49 load'); await page.reload(); return [...seen, await column('queries', 0)]")
	equal "$got" "false view=queries 30 49"
	got=$(browse 'page.html#find=table_48' "return await column('queries', 0)")
	equal "$got" 48
}

@test "a partial log's banner stays in view, and does not hide what is chosen" {
	simulate --stages 40 --tasks 5 --plan-metrics 10 | head -n -1 | evstat --html - >page.html 2>/dev/null
	everywhere 'page.html#view=stages' "await shown('[data-role=stages] tbody tr').last().locator('a').first().click();
		const seen = [await inView('[role=alert]'), await inView('.panel h2')]; await go('Overview');
		return [...seen, (await text('[role=alert]')).slice(0, 19), await text('.tile .amount')]" "true true This log is partial No end logged"
}

@test "a query with no task does not top the list, and spill is said to be to disk" {
	{ query 0 0 0 50000 "no task" && query 1 1 50000 50001 "one task" && QUERY=1 job 0 50000 50001 && AT=50000 METRICS='"Disk Bytes Spilled":9' task 0 1; } |
		run_of 60000 | evstat --html - >page.html
	everywhere 'page.html#view=queries' "return [await column('queries', 0), /disk/.test(await page.textContent('[data-role=stages] thead'))]" "1,0 true"
}

@test "paper has every tab and its pictures, in dark ink even from the dark scheme" {
	for id in {0..56}; do job "$id" 0 9000 && stage "$id" 1 0 9000 && STAGE=$id METRICS='"Disk Bytes Spilled":777' task "$id" 5000; done |
		run_of 9000 | evstat --html - >page.html
	got=$(browse page.html "await page.pdf({ path: 'page.pdf', preferCSSPageSize: true }); await page.emulateMedia({ media: 'print' });
		return await page.evaluate(() => [getComputedStyle(document.body).color, getComputedStyle(document.querySelector('.bar')).printColorAdjust])" '{"colorScheme":"dark"}')
	equal "$got" "rgb(29, 36, 48) exact"
	got=$(pdftotext -layout page.pdf - | grep -c '^\s*[0-9]* .* ok .* 777 B$')
	equal "$got" 57
	got=$(pdftotext page.pdf -)
	contains "$got" Outcome "cores busy" "Distributions over all tasks"
}

@test "paper says what is left out or filtered, and has an open plan whole" {
	simulated 500
	browse 'page.html#view=stages' "await page.pdf({ path: 'all.pdf' }); await page.fill('#find', '49'); await page.pdf({ path: 'some.pdf' })"
	got=$(pdftotext all.pdf -)
	contains "$got" "400 more of its 500 rows are left out"
	lacks "$got" filtered
	got=$(pdftotext some.pdf -)
	contains "$got" 'filtered by the search "49"'
	evstat --html "$PLANTED/or-join/cured.zstd" >page.html
	browse 'page.html#query=2' "await page.pdf({ path: 'plan.pdf', preferCSSPageSize: true })"
	got=$(pdftotext plan.pdf -)
	contains "$got" OverwriteByExpression "(0, 9000, step=1"
	lacks "$got" Outcome
}

@test "no tab needs scrolling sideways, and a phone has the other columns one tap away" {
	evstat --html "$FAILURES" >page.html
	everywhere page.html "const wide = [], look = async () => { if (await page.evaluate(() => [document.documentElement, ...document.querySelectorAll('.table')]
			.some((e) => e.scrollWidth > e.clientWidth))) wide.push(fragment()); };
		for (const tab of await shown('nav a').all()) { await tab.click(); await look(); }
		await page.goto(page.url().replace(/#.*/, '#stage=5')); await look(); return [await shown('nav a').count(), wide.length, ...wide]" "10 0"
	got=$(browse 'page.html#view=stages' "const heads = () => texts('[data-role=stages] th'), few = await heads(); await go('All columns');
		return [few, (await heads()).length]" "{$PHONE}")
	equal "$got" "stage,status,wall share,task time,what it does 13"
}

@test "the scheme follows the system, and a choice of it outlasts a reload" {
	evstat --html "$SIM" >page.html
	got=$(browse page.html "const ink = () => page.evaluate(() => getComputedStyle(document.body).color); const before = await ink();
		await page.click('.scheme'); await page.reload(); return [before, await ink()]" '{"colorScheme":"dark"}')
	equal "$got" "rgb(225, 230, 238) rgb(29, 36, 48)"
}

@test "without scripts a page has its figures, a tree that opens, its findings and its tables" {
	evstat --html "$PLANTED/aqe-spill/run.zstd" >page.html
	got=$(browse page.html "const closed = await shown('.branch').count(); await shown('details:not([open]) > .branch').first().click();
		return [await shown('.branch').count() > closed, await text('article')]" '{"javaScriptEnabled":false}')
	contains "$got" "true " Succeeded "Where the 1.21 min of wall time went" "spark.sql.shuffle.partitions=38" "Stages that take the time" "This picture needs JavaScript"
}

@test "a page of 5,000 stages lays out few rows, and has them all" {
	simulated 5000
	(($(wc -c <page.html) < 10000000))
	got=$(browse 'page.html#view=timeline' "const drawn = await shown('.attempt').count() + (await page.getAttribute('.crowd', 'd')).split('M').length - 1;
		const few = await page.locator('tr').count() < 300; await go('Stages'); await shown('[data-role=stages] th').first().click();
		const last = (await column('stages', 0))[0]; await shown('[data-role=stages] tbody a').first().click();
		return [few, drawn, last, (await text('.panel h2')).slice(0, 10)]")
	equal "$got" "true 5000 4999 Stage 4999"
}

@test "a page of several logs has an index, and a link stays within its own log" {
	evstat --html "$SIM" "$FAILURES" >page.html
	got=$(browse page.html "await page.click('.index a >> nth=1'); await go('Stages'); await shown('[data-role=stages] tbody a').first().click(); await page.reload();
		return [await page.title(), await page.locator('.index a').count(), await texts('h1'), await shown('.panel').count()]")
	equal "$got" "2 reports 2 sample-rapids-sim 1"
}

@test "names from the log stay text, in later rows, panels and pictures too" {
	trap='</script><!--<script><img src=x onerror=\"window.hit=1\">\t\n'\'
	for id in {0..49}; do
		printf '%sSQLExecutionStart","executionId":%d,"time":0,"description":"%s","sparkPlanInfo":%s}\n' "$SQL" "$id" "$trap" "$(node "$trap" "")"
		QUERY=$id job "$id" 0 9000 && stage "$id" 1 0 9000 '"Stage Name":"'"$trap"'"' && STAGE=$id HOST=$trap task "$id" 5
	done | NAME=$trap run_of 9000 | evstat --html - >page.html
	got=$(browse 'page.html#view=queries&find=onerror' "await go('Show all 50 rows'); await page.click('[data-role=queries] [data-g=\"49\"] a');
		const seen = [await text('.panel h2'), await text('.operator b')]; await go('Timeline'); await page.hover('.attempt >> nth=-1'); seen.push(await text('.readout'));
		return [seen.map((words) => words.includes('<script><img')), await page.locator('img').count(), await page.evaluate(() => !window.hit)]")
	equal "$got" "true,true,true 0 true"
}

@test "speedscope loads a trace, and the folded stacks" {
	evstat trace "$FAILURES" >trace.json
	evstat --folded "$FAILURES" >stacks.txt
	cp -r "$NODE_PATH/speedscope/dist/release" speedscope
	load_into() {
		browse speedscope/index.html "await page.setInputFiles('#file', '$1'); await page.waitForFunction(() => document.title.includes('$1'));
			const first = await page.innerText('body'); await page.keyboard.press('3'); await page.getByText('Symbol Name').waitFor();
			return [first, await page.innerText('body')].join().replace(/\s+/g, ' ')"
	}
	got=$(load_into trace.json)
	contains "$got" "queries 1" "query "
	got=$(load_into stacks.txt)
	other=$(awk '/;unattributed [0-9]+$/ { ms += $NF } END { printf "%d,%03d", ms / 1000, ms % 1000 }' stacks.txt)
	contains "$got" "Symbol Name $other " HashAggregate
}
