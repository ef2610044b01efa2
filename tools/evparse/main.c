/* evparse - Spark event logs in; records of tasks, accumulable updates and facts out. */
#include "base/cli.h"
#include "base/io.h"
#include "catalog/catalog.h"
#include "evparse/fields.h"
#include "evparse/reading.h"
#include "input/address.h"
#include "input/progress.h"
#include <unistd.h>

static const struct cli cli = {
	.tool = "evparse",
	.example = "evparse LOG | accumnorm | stagestat | rollup | csvfmt",
	.help = "usage: evparse [--app ID] [--name NAME] [--where JQ]... [--define NAME=JQ]... [LOG...]\n"
		"       evparse --list PATH...\n"
		"Turn Spark event logs into tab-separated records. A LOG is a file in any of Spark's\n"
		"codecs, a directory, a zip or tar, an address of evfetch(1), or - for standard input.\n\n"
		"  --where JQ        keep the task events for which this jq program is true\n"
		"  --define NAME=JQ  make a per-task metric from the task event\n"
		"  --app ID          name the application, whatever the log says\n"
		"  --name NAME       treat standard input as a file of this name\n"
		"  --piece I/N       read only the Ith of N pieces of one file; the states of all N merge\n"
		"  --keep-literals   keep the values in plans and statements, which are your data\n"
		"  --catalog FILE    more declared settings, whose values are then kept\n"
		"  --copy-records    pass on an input that holds records, such as a saved state\n"
		"  --skip-strays     write a record, not an error, for a file that is no log nor named like one\n"
		"  --list            say which files make up which log, and read none\n"
		"  --listed          each address is one that --list wrote, so it is not looked up first\n"
		"  --help, --version\n\n"
		"Example: evparse LOG | accumnorm | stagestat | rollup --by sql | csvfmt\n",
	.options = (const struct option[]){{"where", required_argument, NULL, 'w'},
					   {"define", required_argument, NULL, 'd'},
					   {"app", required_argument, NULL, 'a'},
					   {"name", required_argument, NULL, 'n'},
					   {"piece", required_argument, NULL, 'p'},
					   {"keep-literals", no_argument, NULL, 'k'},
					   {"catalog", required_argument, NULL, 'C'},
					   {"list", no_argument, NULL, 'l'},
					   {"listed", no_argument, NULL, 'L'},
					   {"copy-records", no_argument, NULL, 'c'},
					   {"skip-strays", no_argument, NULL, 's'},
					   CLI_COMMON_OPTIONS},
};

static void
list(const struct logfiles *files, struct out *o)
{
	EACH (f, files->files) {
		out_begin(o, KIND_LOGFILE, S(""));
		out_fixed(o, f->log + 1, 0);
		out_int(o, f->part);
		out_raw(o, f->path);
		out_end(o);
	}
}

static uint64_t
total_bytes(const struct logfiles *files)
{
	uint64_t total = 0;

	EACH (f, files->files)
		total += f->bytes;
	return total;
}

int
main(int argc, char **argv)
{
	static struct spark_log log;
	struct catalog catalog = {0};
	struct logfiles files = {0};
	struct str stdin_name = S("stdin");
	bool listing = false, listed = false;

	cli_start(&cli);
	for (int code; (code = cli_option(&cli, argc, argv)) != -1;) {
		if (code == 'w')
			expressions_add_where(&log.expressions, optarg);
		else if (code == 'd')
			expressions_add_define(&log.expressions, optarg);
		else if (code == 'l')
			listing = true;
		else if (code == 'L')
			listed = true;
		else if (code == 'k')
			keeps_literals = true;
		else if (code == 'C')
			catalog_add_file(&catalog, optarg);
		else if (code == 'c')
			log.copy_records = true;
		else if (code == 's')
			log.skip_strays = true;
		else if (code == 'p' && !cut_parse(&log.cut, str_of(optarg)))
			cli_refuse(
				"--piece takes a piece and their count, up to 1024, such as 2/4, not '%s'",
				optarg);
		else if (code == 'p')
			continue;
		else if (!*optarg)
			cli_refuse("--app and --name need a value that is not empty");
		else
			*(code == 'a' ? &log.forced_app : &stdin_name) = str_of(optarg);
	}
	for (char **path = cli_inputs(&cli, argc, argv); *path; path++) {
		const char *place = address_cleaned(&files.arena, *path);

		if (!strcmp(place, "-"))
			logfiles_add(&files, S("-"), stdin_name, 0, files.files.n, false);
		else if (listed && is_address(place))
			logfiles_add(&files, str_of(place), str_of(place), 0, files.files.n, false);
		else
			logfiles_find(&files, place);
	}
	logfiles_arrange(&files);
	EACH (f, files.files)
		f->found |= log.skip_strays;
	if (!files.files.n && !diag_status())
		fault("these are only side files, such as .crc and appstatus; name the log or its directory");

	if (log.cut.count &&
	    (files.files.n != 1 || files.files.at->part != NONE || files.files.at->in_series ||
	     is_address(files.files.at->path.p) || !log.forced_app.n))
		cli_refuse(
			"--piece takes one local file that is a whole log, and --app, since only the first piece names the application");
	widen_pipe(STDOUT_FILENO);
	log.knowledge = &catalog.knowledge;
	log_init(&log);
	progress_start(total_bytes(&files), false);
	if (listing)
		list(&files, &log.out);
	else if (log.cut.count)
		read_piece(&log, files.files.at);
	else
		read_logs(&log, &files);
	progress_finish();
	log_finish(&log);
	out_free(&log.out);
	logfiles_free(&files);
	catalog_free(&catalog);
	return cli_finish();
}
