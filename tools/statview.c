/* statview - the rows of rollup --by all, or statdiff's records, in; a summary for people out. */
#include "base/cli.h"
#include "base/io.h"
#include "statview/subject.h"

static const struct cli cli = {
	.tool = "statview",
	.example = "evparse LOG | accumnorm | stagestat | rollup --by all | statview",
	.help = "usage: statview [--html] [--width COLUMNS] [FILE...]\n"
		"Show where an application's time went, or what statdiff found, in human units.\n\n"
		"  --html           one self-contained web page, with every query, stage and operator\n"
		"  --width COLUMNS  fit this width, not the terminal's\n"
		"  --help, --version\n\n"
		"Example: rollup --by all state.tsv | statview --html > report.html\n",
	.options = (const struct option[]){{"html", no_argument, NULL, 'H'},
					   {"width", required_argument, NULL, 'w'},
					   CLI_COMMON_OPTIONS},
};

int
main(int argc, char **argv)
{
	struct terminal terminal = terminal_of_stdout();
	struct subjects subjects = {0};
	struct page page = {0};
	struct buf text = {0};
	struct reader in;
	bool html = false;

	cli_start(&cli);
	for (int code; (code = cli_option(&cli, argc, argv)) != -1;) {
		if (code == 'H')
			html = true;
		else
			terminal.width = (size_t)cli_number("--width", optarg, 20, 10000);
	}
	reader_open(&in, cli_inputs(&cli, argc, argv), cli.example, NULL);
	if (subjects_read(&subjects, &in, html)) {
		if (subjects.unread.n)
			page_title(&page, S("Some input is in none of these numbers"));
		EACH (it, subjects.unread)
			page_note(&page, TONE_BAD, "Not read", "%s",
				  page_field(&page, rec_text(*it, SUMMARY_problems), 400));
		EACH (s, subjects.all)
			((*s)->is_diff ? show_diff : show_summary)(&page, *s, html);
		if (html)
			render_html(&text, &page);
		else
			render_text(&text, &page, &terminal);
		write_stdout(buf_str(&text));
	}
	reader_close(&in);
	buf_free(&text);
	arena_free(&page.arena);
	arena_free(&subjects.arena);
	return cli_finish();
}
