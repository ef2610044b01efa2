/* Any text as records, through every tool that reads them, each fed by the one before. */
#include "accumnorm/normalise.h"
#include "csvfmt/listing.h"
#include "evtrace/json.h"
#include "fuzz.h"
#include "model/load.h"
#include "rollup/answer.h"
#include "stagestat/stream.h"
#include "statdiff/changes.h"
#include "stattrend/trends.h"
#include "statview/html/html.h"
#include "statview/parts.h"
#include "statview/web/web.h"

static struct buf
accumnorm(struct str text)
{

	struct out out = {.in_memory = true};
	struct reader in;

	reader_open_memory(&in, text, "", &out);
	normalise(catalog_builtin(), &in);
	reader_close(&in);
	return out.text;
}

static struct buf
stagestat(struct str text)
{
	struct out out = {.in_memory = true};
	struct reader in;

	reader_open_memory(&in, text, "", &out);
	fold_stream(&in, (struct fold_options){.per_executor = text.n % 2});
	reader_close(&in);
	return out.text;
}

static const struct catalog *
catalog(void)
{
	static struct catalog builtin;

	if (!builtin.operators.timers.n) {
		catalog_add_builtin_operators(&builtin);
		rules_add_builtin(&builtin.rules, &builtin.arena);
	}
	return &builtin;
}

static void
statdiff(const struct model *m, struct out *out)
{
	struct comparison c = {.operators = &catalog()->operators};

	if (compare_runs(&c, m->apps.at[0], m->apps.at[m->apps.n - 1]))
		write_changes(out, &c);
	comparison_free(&c);
}

static struct buf
rollup(struct str text)
{
	struct out out = {.in_memory = true}, changes = {.in_memory = true};
	struct reader in;
	struct model m;

	reader_open_memory(&in, text, "", NULL);
	if (model_load(&m, &in, NULL, true)) {
		write_report(&m,
			     &(struct request){.levels = m.apps.at[0]->pooled
								 ? ALL_LEVELS
								 : (1U << LEVEL_COUNT) - 1,
					       .catalog = catalog(),
					       .operators = &catalog()->operators},
			     &out);
		statdiff(&m, &changes);
	}
	reader_close(&in);
	model_free(&m);
	out_free(&changes);
	return out.text;
}

static struct buf
stattrend(struct str text)
{
	struct out out = {.in_memory = true};
	struct fleet fleet = {0};
	struct reader in;

	reader_open_memory(&in, text, "", NULL);
	if (fleet_read(&fleet, &in))
		write_trends(&out, &fleet);
	reader_close(&in);
	arena_free(&fleet.arena);
	return out.text;
}

static void
evtrace(struct str text)
{
	struct out out = {.in_memory = true};
	struct trace trace = {0};
	struct reader in;

	reader_open_memory(&in, text, "", NULL);
	if (trace_read(&trace, &in))
		write_trace(&out, &trace);
	reader_close(&in);
	out_free(&out);
	arena_free(&trace.arena);
}

static void
show(struct str text)
{
	struct subjects subjects = {0};
	struct page page = {.web = text.n % 2};
	struct buf shown = {0};
	struct reader in;

	reader_open_memory(&in, text, "", NULL);
	if (subjects_read(&subjects, &in, true)) {
		EACH (s, subjects.all) {
			if ((*s)->view == VIEW_SUMMARY)
				(page.web ? show_run_page : show_summary)(&page, *s);
			else if ((*s)->view == VIEW_DIFF)
				(page.web ? show_diff_page : show_diff)(&page, *s);
			else
				show_topic(&page, *s, text.n / 2 % 2);
		}
	}
	if (subjects.has_trends)
		(page.web ? show_fleet_page : show_trends)(&page, &subjects);
	reader_close(&in);
	if (page.web)
		render_html(&shown, &page);
	else
		render_text(&shown, &page, &(struct terminal){.width = 20 + text.n % 100});
	REQUIRE(!str_has(buf_str(&shown), "\033"));
	reader_open_memory(&in, text, "", NULL);
	write_listing(&in, &(struct listing_options){.style = (enum listing_style)(text.n % 3)});
	reader_close(&in);
	buf_free(&shown);
	arena_free(&page.arena);
	arena_free(&subjects.arena);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct str text = {(const char *)data, size};
	struct buf samples = with_both_scanners(accumnorm, text),
		   states = with_both_scanners(stagestat, buf_str(&samples));
	struct buf rows = rollup(buf_str(&states)),
		   trends = stattrend(rows.n ? buf_str(&rows) : text);

	show(rows.n ? buf_str(&rows) : text);
	show(buf_str(&trends));
	evtrace(text);
	buf_free(&trends);
	buf_free(&samples);
	buf_free(&states);
	buf_free(&rows);
	return 0;
}
