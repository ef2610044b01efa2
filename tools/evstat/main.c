/* evstat - the filters, composed: a summary, a folder of reports, a comparison, trends or a trace.
 */
#include "base/cli.h"
#include "base/threads.h"
#include "evstat/batch.h"
#include "evstat/commands.h"
#include "input/address.h"
#include "stat/fixed.h"
#include <time.h>

static const struct cli cli = {
	.tool = "evstat",
	.example = "evstat LOG",
	.help = "usage: evstat [--html] LOG...                  where the time went\n"
		"       evstat --conf LOG                       the settings that its findings advise\n"
		"       evstat --flags LOG                      the same, as flags for spark-submit\n"
		"       evstat cost [--sql N | --stage N] LOG   the whole tree of where the time went\n"
		"       evstat plan [--sql N] [--all] LOG       a query's plan, with its rows and time\n"
		"       evstat stage [N] [--all] LOG            one stage: its tasks, the slowest, and its executors\n"
		"       evstat whatif [--deadline TIME] LOG...  how many executors it needs, and its time on others\n"
		"       evstat report [-j N] -o DIR PATH...     CSV files, a web page and a saved state for each\n"
		"       evstat diff [--fail-over RULE]... A B   what changed between two runs\n"
		"       evstat diff OLD... --vs NEW...          what changed beyond the noise, between many runs\n"
		"       evstat trend [--pattern REGEX]... DIR   recurring jobs: which got slower, and which waste most\n"
		"       evstat trace LOG > trace.json           every task, for Perfetto or Chrome\n"
		"       evstat TOOL ...                         one filter: evparse, accumnorm, stagestat, rollup,\n"
		"                                               csvfmt, statview, statdiff, stattrend, evtrace or evfetch\n"
		"A LOG is a Spark event log in any form, or a saved state. It may be the address of a History\n"
		"Server or of a page of one, or be in s3://, gs://, abfss:// or hdfs://.\n\n"
		"  --explain                          print the pipeline instead of running it\n"
		"  -o, --outdir DIR; -j, --jobs N     where reports go, and how many logs or parts to read at once\n"
		"  --update                           report only what is new\n"
		"  --since WHEN                       report only logs written since 2026-12-01, or in the last 7d\n"
		"  --app, --where, --define,\n"
		"  --keep-literals                    as for evparse\n"
		"  --catalog                          as for evparse, accumnorm, rollup and statdiff\n"
		"  --per, --tasks                     as for stagestat\n"
		"  --html, --records, --folded,\n"
		"  --conf, --flags, --all, --width    as for statview\n"
		"  --sql, --stage, --cores,\n"
		"  --executors, --deadline            as for rollup\n"
		"  --fail-over, --by, --pair,\n"
		"  --allow-partial                    as for statdiff\n"
		"  --pattern                          as for stattrend\n"
		"  --help, --version\n",
	.letters = "o:j:",
	.options = (const struct option[]){{"explain", no_argument, NULL, 'e'},
					   {"outdir", required_argument, NULL, 'o'},
					   {"jobs", required_argument, NULL, 'j'},
					   {"update", no_argument, NULL, 'u'},
					   {"since", required_argument, NULL, 'I'},
					   {"pattern", required_argument, NULL, 'P'},
					   {"app", required_argument, NULL, 'A'},
					   {"where", required_argument, NULL, 'W'},
					   {"define", required_argument, NULL, 'D'},
					   {"keep-literals", no_argument, NULL, 'K'},
					   {"catalog", required_argument, NULL, 'c'},
					   {"per", required_argument, NULL, 'p'},
					   {"tasks", required_argument, NULL, 't'},
					   {"html", no_argument, NULL, 'H'},
					   {"records", no_argument, NULL, 'R'},
					   {"folded", no_argument, NULL, 'F'},
					   {"conf", no_argument, NULL, 'N'},
					   {"flags", no_argument, NULL, 'G'},
					   {"stage", required_argument, NULL, 'S'},
					   {"all", no_argument, NULL, 'L'},
					   {"sql", required_argument, NULL, 'Q'},
					   {"cores", required_argument, NULL, 'C'},
					   {"executors", required_argument, NULL, 'E'},
					   {"deadline", required_argument, NULL, 'T'},
					   {"pair", required_argument, NULL, 'M'},
					   {"width", required_argument, NULL, 'w'},
					   {"fail-over", required_argument, NULL, 'f'},
					   {"by", required_argument, NULL, 'b'},
					   {"allow-partial", no_argument, NULL, 'a'},
					   CLI_COMMON_OPTIONS},
};

static const char *const tools[] = {"evparse", "accumnorm", "stagestat", "rollup",
				    "csvfmt",  "statview",  "statdiff",  "stattrend",
				    "evtrace", "evfetch",   NULL};

enum command_name { SUMMARY, REPORT, DIFF, TREND, TRACE, PLAN, STAGE, WHATIF, COST };
static const char *const commands[] = {"report", "diff",   "trend", "trace", "plan",
				       "stage",  "whatif", "cost",  NULL};

/* Hands an option on to the tool whose it is. */
static void
forward(struct recipe *r, int code)
{
	struct words *to = strchr("AWDK", code)      ? &r->evparse
			   : code == 'c'             ? &r->catalogs
			   : code == 'P'             ? &r->stattrend
			   : strchr("pt", code)      ? &r->stagestat
			   : strchr("HRFwNGL", code) ? &r->statview
			   : strchr("QSCET", code)   ? &r->rollup
						     : &r->statdiff;
	const struct option *option = cli.options;

	while (option->val != code)
		option++;
	PUSH(&r->arena, *to, arena_printf(&r->arena, "--%s", option->name).p);
	if (option->has_arg)
		PUSH(&r->arena, *to, optarg);
	r->allow_partial |= code == 'a';
	r->runs_jq |= code == 'W' || code == 'D';
	r->records |= code == 'R';
	r->conf |= code == 'N' || code == 'G';
	r->html |= code == 'H';
	r->folded |= code == 'F';
}

static struct words
words_of(struct arena *a, char **list)
{
	struct words words = {0};

	for (; *list; list++)
		PUSH(a, words, *list);
	return words;
}

static int64_t
time_meant(const char *text)
{
	static const char *const forms[] = {"%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M",
					    "%Y-%m-%dT%T", "%Y-%m-%d %T"};
	struct str count = str_of(text);
	int64_t hours = str_drop_suffix(&count, "d") ? 24 : str_drop_suffix(&count, "h"), n;

	if (hours && parse_int(count, &n) && n > 0 && n <= 10000)
		return 1000 * ((int64_t)time(NULL) - 3600 * hours * n);
	for (size_t i = 0; i < COUNT(forms); i++) {
		struct tm parts = {0};
		const char *rest = strptime(text, forms[i], &parts);
		int day = parts.tm_mday;

		/* timegm() would take February 30 for a day of March. */
		if (rest && (!*rest || !strcmp(rest, "Z")) && timegm(&parts) > 0 &&
		    parts.tm_mday == day)
			return 1000 * (int64_t)timegm(&parts);
	}
	cli_refuse(
		"--since takes a date in UTC, such as 2026-12-01 or 2026-12-01T08:00, or days or hours ago, such as 7d; not '%s'",
		text);
}

/* An option that would do nothing is refused. */
static void
check_options(const struct recipe *r, enum command_name command)
{
	if ((r->dir || r->update || r->since_ms) && command != REPORT)
		cli_refuse("%s is for evstat report", r->dir      ? "-o"
						      : r->update ? "--update"
								  : "--since");
	for (size_t i = 0; i < r->rollup.n; i += 2) {
		bool sql = !strcmp(r->rollup.at[i], "--sql"),
		     stage = !strcmp(r->rollup.at[i], "--stage");

		if (sql || stage ? command != COST && !(sql && command == PLAN) : command != WHATIF)
			cli_refuse("%s is for evstat %s", r->rollup.at[i],
				   sql     ? "plan and evstat cost"
				   : stage ? "cost"
					   : "whatif");
	}
	EACH (word, r->statview) {
		if (!strcmp(*word, "--all") && command != PLAN && command != STAGE &&
		    command != COST)
			cli_refuse("--all is for evstat plan, stage and cost");
		if (command >= PLAN && (!strcmp(*word, "--conf") || !strcmp(*word, "--flags") ||
					!strcmp(*word, "--folded")))
			cli_refuse("%s is not for evstat %s", *word, commands[command - 1]);
	}
	if ((r->statdiff.n || r->versus) && command != DIFF)
		cli_refuse("%s is for evstat diff", r->versus ? "--vs" : r->statdiff.at[0]);
	if (r->stattrend.n && command != TREND && command != REPORT)
		cli_refuse("%s is for evstat trend and evstat report", r->stattrend.at[0]);
	if (r->statview.n && command == REPORT)
		cli_refuse("%s is not for evstat report, which always writes report.html",
			   r->statview.at[0]);
	if ((r->statview.n || r->stagestat.n) && command == TRACE)
		cli_refuse("%s is not for evstat trace; choose tasks with --where",
			   (r->statview.n ? r->statview : r->stagestat).at[0]);
	if (r->catalogs.n && command == TRACE)
		cli_refuse(
			"--catalog is not for evstat trace, which gives values as they were logged");
	if ((r->evparse.n || r->stagestat.n) && command == TREND)
		cli_refuse("%s is not for evstat trend, which reads finished reports",
			   (r->evparse.n ? r->evparse : r->stagestat).at[0]);
}

static int
run(struct recipe *r, int argc, char **argv)
{
	static int (*const runners[])(struct recipe *, struct words) = {
		run_summary, run_report, run_diff,   run_trend, run_trace,
		run_plan,    run_stage,  run_whatif, run_cost};

	/* It must keep its place among the operands, which an option would not. */
	for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
		if (!strcmp(argv[i], "--vs"))
			r->versus = argv[i] += strlen("--");
	for (int code; (code = cli_option(&cli, argc, argv)) != -1;) {
		if (code == 'e')
			r->explain = true;
		else if (code == 'u')
			r->update = true;
		else if (code == 'o')
			r->dir = optarg;
		else if (code == 'j')
			r->jobs = (int)cli_number("-j", optarg, 1, 1024);
		else if (code == 'I')
			r->since_ms = time_meant(optarg);
		else
			forward(r, code);
		r->jobs_given |= code == 'j';
	}

	enum command_name command =
		(enum command_name)(1 + str_index(str_of(argv[optind]), commands));
	optind += command != SUMMARY;
	check_options(r, command);
	if (command == REPORT && optind == argc && !r->update)
		cli_refuse("report needs a log or a directory of logs");
	if (!prepare_catalogs(r))
		return EXIT_USAGE;
	return runners[command](r, words_of(&r->arena, command == SUMMARY || command == TRACE ||
								       command == PLAN ||
								       command >= WHATIF
							       ? cli_inputs(&cli, argc, argv)
							       : argv + optind));
}

int
main(int argc, char **argv)
{
	struct recipe r = {.jobs = (int)usable_cores()};
	int first = 1 + (argc > 1 && !strcmp(argv[1], "--explain")), status = EXIT_DONE;

	cli_start(&cli);
	for (int i = 1; i < argc; i++)
		argv[i] = (char *)address_cleaned(&r.arena, argv[i]);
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
