/* statview - the rows of rollup --by all, or statdiff's records, in; a summary for people out. */
#include "base/cli.h"
#include "base/io.h"
#include "statview/parts.h"

static const struct cli cli = {
	.tool = "statview",
	.example = "evparse LOG | accumnorm | stagestat | rollup --by all | statview",
	.help = "usage: statview [--html | --records | --folded] [--width COLUMNS] [FILE...]\n"
		"Show where an application's time went, or what statdiff found, in human units.\n\n"
		"  --html           one self-contained web page, with every query, stage and operator\n"
		"  --records        the findings as records, for scripts\n"
		"  --folded         the task time as stacks, for FlameGraph or speedscope\n"
		"  --width COLUMNS  fit this width, not the terminal's\n"
		"  --help, --version\n\n"
		"Example: rollup --by all state.tsv | statview --html > report.html\n",
	.options = (const struct option[]){{"html", no_argument, NULL, 'H'},
					   {"records", no_argument, NULL, 'r'},
					   {"folded", no_argument, NULL, 'f'},
					   {"width", required_argument, NULL, 'w'},
					   CLI_COMMON_OPTIONS},
};

static void
show(const struct subjects *subjects, bool html, const struct terminal *terminal, struct buf *text)
{
	struct page page = {0};

	if (subjects->unread.n)
		page_title(&page, S("Some input is in none of these numbers"));
	EACH (it, subjects->unread)
		page_note(&page, TONE_BAD, "Not read", "%s",
			  page_field(&page, rec_text(*it, SUMMARY_problems), 400));
	EACH (s, subjects->all)
		((*s)->is_diff ? show_diff : show_summary)(&page, *s, html);
	if (html)
		render_html(text, &page);
	else
		render_text(text, &page, terminal);
	arena_free(&page.arena);
}

/* Bracketed as any report is, so that an application with no finding is not taken for a failure. */
static void
list(const struct subjects *subjects, struct out *o)
{
	EACH (s, subjects->all)
		bracket_open(o, (*s)->app, "finding");
	EACH (s, subjects->all) {
		o->written = (struct census){0};
		write_findings(o, *s);
		bracket_close(o, (*s)->app, o->written);
	}
}

int
main(int argc, char **argv)
{
	struct terminal terminal = terminal_of_stdout();
	struct subjects subjects = {0};
	struct out out = {0};
	struct reader in;
	int form = 0;

	cli_start(&cli);
	for (int code; (code = cli_option(&cli, argc, argv)) != -1;) {
		if (code == 'w')
			terminal.width = (size_t)cli_number("--width", optarg, 20, 10000);
		else if (form && form != code)
			cli_refuse("choose one of --html, --records and --folded");
		else
			form = code;
	}
	reader_open(&in, cli_inputs(&cli, argc, argv), cli.example, NULL);
	if (subjects_read(&subjects, &in, form == 'H')) {
		EACH (s, subjects.all)
			if ((*s)->is_diff && (form == 'r' || form == 'f'))
				cli_refuse(
					"--records and --folded are for the rows of rollup, not for a comparison");
		if (form == 'r')
			list(&subjects, &out);
		else if (form == 'f')
			EACH (s, subjects.all)
				write_stacks(&out.text, *s);
		else
			show(&subjects, form == 'H', &terminal, &out.text);
	}
	reader_close(&in);
	out_free(&out);
	arena_free(&subjects.arena);
	return cli_finish();
}
