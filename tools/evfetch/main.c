/* evfetch - an address in; its files as records, or the bytes of one, out. */
#include "base/cli.h"
#include "evfetch/stores.h"
#include "input/progress.h"
#include "record/writer.h"
#include <unistd.h>

static const struct cli cli = {
	.tool = "evfetch",
	.example = "evfetch --list http://history:18080",
	.help = "usage: evfetch --list ADDRESS...\n"
		"       evfetch [--listed] ADDRESS > FILE\n"
		"List or download the logs of a History Server, or of S3, GCS, Azure or HDFS.\n"
		"evparse and evstat take the same addresses, and run this for them.\n\n"
		"  --list    write a record for each file, or for each attempt of an application\n"
		"  --listed  the address is one that --list wrote, so it is not looked up first\n"
		"  --help, --version\n\n"
		"Example: evfetch --list s3://logs/spark | csvfmt --pretty\n",
	.options = (const struct option[]){{"list", no_argument, NULL, 'l'},
					   {"listed", no_argument, NULL, 'd'},
					   CLI_COMMON_OPTIONS},
};

static int
by_address(const void *a, const void *b)
{
	return strcmp(((const struct remote *)a)->address, ((const struct remote *)b)->address);
}

/* A listing that broke off gives nothing, since it may lack a part of any log. */
static struct remotes
list(struct arena *a, const char *address)
{
	enum store store = address_of(address).store;
	struct remotes all = {0};
	const char *problem = (store == STORE_HISTORY ? history_list
			       : store == STORE_HDFS  ? hdfs_list
						      : bucket_list)(a, address, &all);

	if (problem)
		fault("%s: %s", address, problem);
	all.n = problem ? 0 : all.n;
	SORT(all, by_address);
	return all;
}

static void
write_remotes(struct out *o, struct remotes all)
{
	EACH (r, all) {
		out_begin(o, KIND_REMOTE, S(""));
		out_raw(o, str_of(r->address));
		out_int(o, r->bytes);
		out_int(o, r->changed_ms);
		out_int(o, r->growing);
		out_int(o, r->found);
		out_end(o);
	}
}

static void
fetch(struct arena *a, struct remote file)
{
	enum store store = address_of(file.address).store;
	struct download d;

	download_open(&d);
	progress_start((uint64_t)MAX(file.bytes, 0), false);

	const char *problem = (store == STORE_HISTORY ? history_fetch
			       : store == STORE_HDFS  ? hdfs_fetch
						      : bucket_fetch)(a, file.address, &d);
	progress_finish();
	if (problem)
		fault("%s: %s", file.address, problem);
	download_close(&d);
}

static void
fetch_the_only_one(struct arena *a, const char *address)
{
	struct remotes all = list(a, address);

	if (all.n == 1)
		fetch(a, all.at[0]);
	else if (!diag_status())
		fault("%s: this names %zu files or attempts; evfetch --list gives the address of each",
		      address, all.n);
}

int
main(int argc, char **argv)
{
	struct arena arena = {0};
	struct out out = {0};
	int form = 0;

	cli_start(&cli);
	for (int code; (code = cli_option(&cli, argc, argv)) != -1;)
		form = code;
	if (optind == argc || (form != 'l' && argc - optind > 1))
		cli_refuse("usage: evfetch ADDRESS > FILE, or evfetch --list ADDRESS...");
	for (int i = optind; i < argc; i++) {
		const char *address = address_cleaned(&arena, argv[i]);

		if (!is_address(address))
			cli_refuse(
				"an address starts with http://, https://, s3://, gs://, abfss:// or hdfs://, or another of Spark's spellings");
		if (form == 'l')
			write_remotes(&out, list(&arena, address));
		else if (isatty(STDOUT_FILENO))
			cli_refuse("a log is not for a terminal; send it to a file or a pipe");
		else if (form)
			fetch(&arena, (struct remote){address, NONE});
		else
			fetch_the_only_one(&arena, address);
	}
	out_free(&out);
	arena_free(&arena);
	return cli_finish();
}
