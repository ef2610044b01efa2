/* evstat - the filters, composed: a summary, a folder of reports, or a comparison. */
#include "base/cli.h"
#include "evstat/batch.h"
#include "evstat/recipes.h"

static const struct cli cli = {
	.tool = "evstat",
	.example = "evstat LOG",
	.help = "usage: evstat [--html] LOG...                  where the time went\n"
		"       evstat report [-j N] -o DIR PATH...     CSV files, a web page and a saved state for each\n"
		"       evstat diff [--fail-over RULE]... A B   what changed between two runs\n"
		"       evstat TOOL ...                         one filter: evparse, accumnorm, stagestat,\n"
		"                                               rollup, csvfmt, statview or statdiff\n"
		"A LOG is a Spark event log in any form, or a saved state.\n\n"
		"  --explain                          print the pipeline instead of running it\n"
		"  -o, --outdir DIR; -j, --jobs N     where reports go, and how many logs to read at once\n"
		"  --app, --where, --define           as for evparse\n"
		"  --catalog                          as for accumnorm, rollup and statdiff\n"
		"  --per, --tasks                     as for stagestat\n"
		"  --html, --records, --folded,\n"
		"  --width                            as for statview\n"
		"  --fail-over, --by, --pair,\n"
		"  --allow-partial                    as for statdiff\n"
		"  --help, --version\n",
	.letters = "o:j:",
	.options = (const struct option[]){{"explain", no_argument, NULL, 'e'},
					   {"outdir", required_argument, NULL, 'o'},
					   {"jobs", required_argument, NULL, 'j'},
					   {"app", required_argument, NULL, 'A'},
					   {"where", required_argument, NULL, 'W'},
					   {"define", required_argument, NULL, 'D'},
					   {"catalog", required_argument, NULL, 'c'},
					   {"per", required_argument, NULL, 'p'},
					   {"tasks", required_argument, NULL, 't'},
					   {"html", no_argument, NULL, 'H'},
					   {"records", no_argument, NULL, 'R'},
					   {"folded", no_argument, NULL, 'F'},
					   {"pair", required_argument, NULL, 'M'},
					   {"width", required_argument, NULL, 'w'},
					   {"fail-over", required_argument, NULL, 'f'},
					   {"by", required_argument, NULL, 'b'},
					   {"allow-partial", no_argument, NULL, 'a'},
					   CLI_COMMON_OPTIONS},
};

static const char *const tools[] = {"evparse", "accumnorm", "stagestat", "rollup",
				    "csvfmt",  "statview",  "statdiff",  NULL};

/* Hands an option on to the tool whose it is. */
static void
forward(struct recipe *r, int code)
{
	struct words *to = strchr("AWD", code)    ? &r->evparse
			   : code == 'c'          ? &r->accumnorm
			   : strchr("pt", code)   ? &r->stagestat
			   : strchr("HRFw", code) ? &r->statview
						  : &r->statdiff;
	const struct option *option = cli.options;

	while (option->val != code)
		option++;
	PUSH(&r->arena, *to, arena_printf(&r->arena, "--%s", option->name).p);
	if (option->has_arg)
		PUSH(&r->arena, *to, optarg);
	r->allow_partial |= code == 'a';
}

static struct words
words_of(struct arena *a, char **list)
{
	struct words words = {0};

	for (; *list; list++)
		PUSH(a, words, *list);
	return words;
}

static int
run(struct recipe *r, int argc, char **argv)
{
	for (int code; (code = cli_option(&cli, argc, argv)) != -1;) {
		if (code == 'e')
			r->explain = true;
		else if (code == 'o')
			r->dir = optarg;
		else if (code == 'j')
			r->jobs = (int)cli_number("-j", optarg, 1, 1024);
		else
			forward(r, code);
	}

	bool report = str_is(str_of(argv[optind]), "report"),
	     diff = str_is(str_of(argv[optind]), "diff");
	if (report || diff)
		optind++;
	if (r->dir && !report)
		cli_refuse("-o is for evstat report");
	if (r->statdiff.n && !diff)
		cli_refuse("%s is for evstat diff", r->statdiff.at[0]);
	if (r->statview.n && report)
		cli_refuse("%s is not for evstat report, which always writes report.html",
			   r->statview.at[0]);
	if (report && optind == argc)
		cli_refuse("report needs a log or a directory of logs");
	keep_piped_catalogs(r);
	return (report ? run_report
		: diff ? run_diff
		       : run_summary)(
		r, words_of(&r->arena, diff ? argv + optind : cli_inputs(&cli, argc, argv)));
}

int
main(int argc, char **argv)
{
	struct recipe r = {.jobs = 1};
	int first = 1 + (argc > 1 && !strcmp(argv[1], "--explain")), status = EXIT_DONE;

	cli_start(&cli);
	if (first >= argc || str_index(str_of(argv[first]), tools) < 0) {
		status = run(&r, argc, argv);
	} else if (first == 1) {
		exec_tool(argv + 1);
	} else {
		struct pipeline p = {0};

		PIPE_TO(&r.arena, &p, words_of(&r.arena, argv + first + 1), argv[first]);
		pipeline_explain(&p);
	}
	arena_free(&r.arena);
	return status;
}
