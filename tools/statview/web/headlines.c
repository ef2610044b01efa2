/* headlines.c - the first things to know of a run: how it ended, its time, its cost and what to
 * change.
 */
#include "statview/parts.h"
#include "statview/web/web.h"

/* "2 queries and 1 job", of the queries with that status and the jobs outside any; or NULL. */
static const char *
say_those(struct page *p, const struct subject *s, const char *status)
{
	double queries = 0, jobs = 0;

	EACH (root, s->roots) {
		bool any = false;

		EACH (it, (*root)->family)
			any |= str_is(item_text(*it, GROUP_status), status);
		queries += any;
	}
	/* Before Spark 3.4 a query's end does not say that it failed. */
	EACH (it, s->jobs)
		jobs += str_is(item_text(*it, GROUP_status), status) &&
			(queries == 0 || !item_text(*it, GROUP_sqlIds).n);
	return queries + jobs == 0
		       ? NULL
		       : SAY(p, "%s%s%s", queries > 0 ? say_count(p, queries, "query") : "",
			     queries > 0 && jobs > 0 ? " and " : "",
			     jobs > 0 ? say_count(p, jobs, "job") : "");
}

static const char *
say_what_failed(struct page *p, const struct subject *s)
{
	const char *failed = say_those(p, s, "failed"),
		   *open = summary_has(s, SUMMARY_wallTime) ? say_those(p, s, "running") : NULL;

	if (item_failed(s->apps.at[0]))
		return "Failed";
	EACH (it, s->streams)
		if (str_is(rec_text(*it, STREAM_status), "failed"))
			return "A stream failed";
	return failed                  ? SAY(p, "%s failed", failed)
	       : open && !s->streams.n ? SAY(p, "%s never ended", open)
				       : NULL;
}

/* Before Spark 4 a log does not say how the driver's own code ended. */
static void
show_outcome(struct page *p, const struct subject *s)
{
	const char *failed = say_what_failed(p, s);
	double attempts = summary_number(s, SUMMARY_failedTasks),
	       executors = summary_number(s, SUMMARY_lostExecutors);
	bool whole = str_is(rec_text(s->summary, SUMMARY_status), "complete"),
	     ended = summary_has(s, SUMMARY_wallTime);
	struct card c = {failed                               ? TONE_BAD
			 : !whole || attempts + executors > 0 ? TONE_WARN
			 : s->jobs.n                          ? TONE_GOOD
							      : TONE_PLAIN,
			 .title = "Outcome",
			 failed             ? failed
			 : !ended && !whole ? "No end logged"
			 : !whole           ? "Not all known"
			 : s->jobs.n        ? "Succeeded"
					    : "Ran no job"};

	c.text =
		attempts + executors > 0
			? SAY(p, "%s%s%s.",
			      attempts > 0
				      ? SAY(p, "%s failed", say_count(p, attempts, "task attempt"))
				      : "",
			      attempts > 0 && executors > 0 ? "; " : "",
			      executors > 0 ? SAY(p, "%s lost", say_count(p, executors, "executor"))
					    : "")
		: failed ? ""
		: whole  ? "The log shows no failure."
			 : "No failure in these records.";
	links_add(p, &c.links, failed || attempts + executors > 0 ? "See why" : "See more",
		  "#view=failures");
	page_card(p, BLOCK_TILE, c);
}

static void
show_wall_time(struct page *p, const struct subject *s)
{
	double span =
		summary_number(s, summary_has(s, SUMMARY_span) ? SUMMARY_span : SUMMARY_wallTime);
	struct card c = {
		.title = "Wall time",
		!summary_has(s, SUMMARY_span) && !summary_has(s, SUMMARY_wallTime)
			? "Not known"
			: SAY(p, "%s%s", summary_has(s, SUMMARY_wallTime) ? "" : "At least ",
			      say_ms(p, span)),
		summary_has(s, SUMMARY_workingTime)
			? SAY(p, "Tasks ran for %s of it.",
			      page_percent(p, summary_number(s, SUMMARY_workingTime), span))
			: "These records cannot divide it."};

	page_card(p, BLOCK_TILE, c);
}

void
show_held(struct page *p, const char *noun, double held_ms, const char *text)
{
	if (held_ms > 0)
		page_card(p, BLOCK_TILE,
			  (struct card){.title = SAY(p, "Cost in %s-hours", noun),
					say_hours(p, held_ms),
					text});
}

static void
show_cost(struct page *p, const struct subject *s)
{
	double cores = summary_number(s, SUMMARY_coreTimeHeld),
	       gpus = summary_number(s, SUMMARY_gpuTimeHeld);

	show_held(p, "core", cores,
		  SAY(p, "Up to %s%s.", say_count(p, summary_number(s, SUMMARY_peakCores), "core"),
		      summary_has(s, SUMMARY_coreTimeUsed)
			      ? SAY(p, ", %s used",
				    page_percent(p, summary_number(s, SUMMARY_coreTimeUsed), cores))
			      : ""));
	show_held(p, "GPU", gpus,
		  SAY(p, "Up to %s%s.", say_count(p, summary_number(s, SUMMARY_peakGpus), "GPU"),
		      summary_has(s, SUMMARY_gpuTimeIdle)
			      ? SAY(p, ", %s idle",
				    page_percent(p, summary_number(s, SUMMARY_gpuTimeIdle), gpus))
			      : ""));
}

static void
show_first_change(struct page *p, const struct subject *s, const struct evidence *e)
{
	if (!s->findings.n) {
		page_card(p, BLOCK_TILE,
			  (struct card){.title = "To change",
					"Nothing found",
					"No cause that evstat knows."});
		return;
	}

	const struct record *f = s->findings.at[0];
	struct card *c = page_card(p, BLOCK_TILE,
				   (struct card){.title = "To change first",
						 title_of(p, f),
						 SAY(p, "%s.", say_saving(p, s, f))});
	links_add(p, &c->links, "The cure", e->anchors[0]);
}

void
show_headlines(struct page *p, const struct subject *s, const struct evidence *e)
{
	show_outcome(p, s);
	show_wall_time(p, s);
	show_cost(p, s);
	show_first_change(p, s, e);
}
