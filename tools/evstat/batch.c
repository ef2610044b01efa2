#include "evstat/batch.h"
#include "base/cli.h"
#include "evstat/workspace.h"
#include "input/address.h"

/* They mostly wait, so there may be more of them than cores. */
enum { DOWNLOADS_AT_ONCE = 8 };

static int
write_reports(void *context, const char *work)
{
	struct batch *b = context;
	const char *dir = b->recipe->dir;

	b->shares.work = b->work = work;
	folders_lock(b->arena, dir);
	if (!outdir_may_replace(dir, INDEX_FILE, S(PAGE_OPENING)) +
	    !outdir_may_replace(dir, LIST_FILE, S(LIST_OPENING)))
		return EXIT_FAULT;
	folders_list(&b->folders, b->arena, dir);
	b->shares.earlier = &b->folders;
	if (b->recipe->update)
		find_current_logs(b);
	run_workers(b, true);
	if (!must_stop(b))
		write_index(b);
	if (b->out_of_room)
		fault("%s is full, so the other reports are not written", dir);
	return graver_status(b->status, diag_status());
}

/* A report's folder is named by its application, so the logs have to be read even for this. */
static int
explain_reports(void *context, const char *work)
{
	struct batch *b = context;

	b->shares.work = b->work = work;
	run_workers(b, false);
	if (b->shares.all.n && !must_stop(b))
		explain_batch(b);
	return graver_status(b->status, diag_status());
}

int
run_report(struct recipe *r, struct words paths)
{
	struct batch b = {.recipe = r,
			  .arena = &r->arena,
			  .shares.arena = &r->arena,
			  .failures.in_memory = true};
	const char *scratch = getenv("TMPDIR");
	int status = EXIT_DONE;

	if (!r->dir || !*r->dir)
		cli_refuse("report needs -o DIR");
	if (r->explain && r->update)
		cli_refuse("--explain shows a full report; leave out --update");
	if (is_address(r->dir))
		cli_refuse(
			"-o takes a folder on this machine; evstat-spark(7) writes reports to a store");
	find_logs(&b, paths);
	EACH (log, b.logs)
		r->jobs = log->remote && !r->jobs_given ? MAX(r->jobs, DOWNLOADS_AT_ONCE) : r->jobs;
	if (r->explain)
		status = in_workspace(scratch && *scratch ? scratch : "/tmp", explain_reports, &b);
	else if (b.logs.n || b.failures.text.n || r->update)
		status = in_workspace(r->dir, write_reports, &b);
	out_free(&b.failures);
	return graver_status(status, diag_status());
}
