/* statview - the rows of rollup --by all, or statdiff's or stattrend's records, in; a summary for
 * people out. */
#include "base/cli.h"
#include "base/io.h"
#include "report/outdir.h"
#include "statview/html/html.h"
#include "statview/parts.h"
#include "statview/web/web.h"
#include <errno.h>

static const struct cli cli = {
	.tool = "statview",
	.example = "evparse LOG | accumnorm | stagestat | rollup --by all | statview",
	.help = "usage: statview [--html | --outdir DIR | --records | --conf | --flags | --folded]\n"
		"                [--all] [--indexed] [--reports DIR]... [--width COLUMNS] [FILE...]\n"
		"Show where an application's time went, or what statdiff or stattrend found, in human units.\n\n"
		"  --html           one self-contained web page, with every query, stage and operator\n"
		"  --outdir DIR     write each application's page and summary to DIR/APPLICATION/\n"
		"  --indexed        with --outdir, link each page back to DIR/index.html;\n"
		"                   with --reports, this page is DIR/index.html\n"
		"  --reports DIR    with trends, a folder that holds the runs' reports, for links and commands\n"
		"  --records        the findings as records, for scripts\n"
		"  --conf           their settings, in the form of spark-defaults.conf\n"
		"  --flags          their settings, as flags for spark-submit\n"
		"  --all            every cost, every operator of a plan, and every executor of a stage\n"
		"  --folded         the task time as stacks, for FlameGraph or speedscope\n"
		"  --width COLUMNS  fit this width, not the terminal's\n"
		"  --help, --version\n\n"
		"Example: rollup --by all state.tsv | statview --html > report.html\n",
	.options = (const struct option[]){{"html", no_argument, NULL, 'H'},
					   {"outdir", required_argument, NULL, 'o'},
					   {"records", no_argument, NULL, 'r'},
					   {"conf", no_argument, NULL, 'c'},
					   {"flags", no_argument, NULL, 'g'},
					   {"indexed", no_argument, NULL, 'i'},
					   {"reports", required_argument, NULL, 'p'},
					   {"all", no_argument, NULL, 'a'},
					   {"folded", no_argument, NULL, 'f'},
					   {"width", required_argument, NULL, 'w'},
					   CLI_COMMON_OPTIONS},
};

static void
show(struct subjects *subjects, bool html, bool unfolded, const struct terminal *terminal,
     struct buf *text)
{
	struct page page = {.web = html};
	size_t least_bytes = 0, weighed = 0;

	if (subjects->has_trends) {
		(html ? show_fleet_page : show_trends)(&page, subjects);
	} else if (subjects->unread.n) {
		page_mark(&page, BLOCK_TITLE, S("Some input is in none of these numbers"));
		show_unread(&page, subjects);
	}
	EACH (s, subjects->all) {
		if ((*s)->view == VIEW_FORECAST && is_in_anothers_forecast(*s))
			continue;
		if (page.left_out || (html && weighed < page.blocks.n &&
				      page_is_full(&page, weighed, &least_bytes))) {
			page.left_out++;
			continue;
		}
		weighed = page.blocks.n;
		if ((*s)->view == VIEW_SUMMARY)
			(html ? show_run_page : show_summary)(&page, *s);
		else if ((*s)->view == VIEW_DIFF)
			(html ? show_diff_page : show_diff)(&page, *s);
		else
			show_topic(&page, *s, unfolded);
	}
	if (html)
		render_html(text, &page);
	else
		render_text(text, &page, terminal);
	arena_free(&page.arena);
}

/* Returns false if the disk is full, and so nothing more is worth trying. */
static bool
publish(const struct subject *s, const char *dir, bool indexed)
{
	struct out summary = {.in_memory = true};
	struct page page = {.web = true, .index = indexed ? "../" INDEX_FILE : NULL};
	struct buf html = {0};

	show_run_page(&page, s);
	render_html(&html, &page);
	out_copy(&summary, s->summary);
	write_finding_records(&summary, s);
	/* A trend asks only of the large branches. */
	EACH (cost, s->costs)
		if (50 * rec_number(*cost, COST_time) >= summary_number(s, SUMMARY_span))
			out_copy(&summary, *cost);

	struct report_file files[] = {{PAGE_FILE, S(PAGE_OPENING), buf_str(&html)},
				      {SUMMARY_FILE, S(SUMMARY_OPENING), buf_str(&summary.text)}};
	bool room = outdir_publish(outdir_path(&page.arena, dir, s->app).p, files, COUNT(files)) ||
		    (errno != ENOSPC && errno != EDQUOT);

	out_free(&summary);
	buf_free(&html);
	arena_free(&page.arena);
	return room;
}

/* Bracketed as any report is, so that an application with no finding is not taken for a failure. */
static void
list(const struct subjects *subjects, struct out *o)
{
	EACH (s, subjects->all)
		bracket_open(o, (*s)->app, "finding");
	EACH (s, subjects->all) {
		o->written = (struct record_counts){0};
		write_finding_records(o, *s);
		bracket_close(o, (*s)->app, o->written);
	}
}

/* Each form but the page needs records of its own sort. */
static void
check_form(const struct subjects *subjects, int form)
{
	bool of_summaries = !subjects->has_trends, of_findings = of_summaries;

	EACH (s, subjects->all) {
		of_summaries &= (*s)->view == VIEW_SUMMARY;
		of_findings &= (*s)->view <= VIEW_FINDINGS;
	}
	if (form && form != 'H' && !(strchr("rcg", form) ? of_findings : of_summaries))
		cli_refuse(
			"--outdir, --records, --conf, --flags and --folded are for the rows of rollup --by all, not for a comparison or trends");
	if ((form == 'c' || form == 'g') && subjects->all.n > 1)
		cli_refuse("%s gives the settings for one application, and these are %zu",
			   form == 'c' ? "--conf" : "--flags", subjects->all.n);
}

int
main(int argc, char **argv)
{
	struct terminal terminal = terminal_of_stdout();
	struct subjects subjects = {0};
	struct out out = {0};
	const char *dir = NULL;
	struct reader in;
	bool unfolded = false;
	int form = 0;

	cli_start(&cli);
	for (int code; (code = cli_option(&cli, argc, argv)) != -1;) {
		if (code == 'w')
			terminal.width = (size_t)cli_number("--width", optarg, 20, 10000);
		else if (code == 'i')
			subjects.indexed = true;
		else if (code == 'p')
			PUSH(&subjects.arena, subjects.reports, optarg);
		else if (code == 'a')
			unfolded = true;
		else if (form && form != code)
			cli_refuse(
				"choose one of --html, --outdir, --records, --conf, --flags and --folded");
		else
			form = code;
		dir = code == 'o' ? optarg : dir;
	}
	if (subjects.indexed && !dir && subjects.reports.n != 1)
		cli_refuse("--indexed is for --outdir, or for one --reports");
	if (dir && !*dir)
		cli_refuse("--outdir takes a folder's name");
	reader_open(&in, cli_inputs(&cli, argc, argv), cli.example, NULL);
	if (subjects_read(&subjects, &in, form == 'H' || dir)) {
		check_form(&subjects, form);
		if (form == 'r')
			list(&subjects, &out);
		else if (form == 'f' || form == 'c' || form == 'g')
			EACH (s, subjects.all)
				(form == 'f'   ? write_stacks
				 : form == 'c' ? write_conf
					       : write_flags)(&out.text, *s);
		else if (!dir)
			show(&subjects, form == 'H', unfolded, &terminal, &out.text);
		for (size_t i = 0; dir && i < subjects.all.n &&
				   publish(subjects.all.at[i], dir, subjects.indexed);)
			i++;
	}
	reader_close(&in);
	out_free(&out);
	arena_free(&subjects.arena);
	return cli_finish();
}
