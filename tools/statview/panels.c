/* panels.c - one stage: on the web page once it is chosen, or by itself. */
#include "statview/parts.h"

enum { MOST_FAILURE_GROUPS = 20, MOST_ATTEMPTS = 20, REASON_BYTES = 600 };

static void
show_outline(struct page *p, const struct subject *s, const struct item *stage)
{
	const struct item *query = query_of(s, stage);
	struct cell status = cell_status(p, stage);

	page_note(p, status.tone, "Status", "%.*s%s%s", FMT(status.text),
		  item_text(stage, GROUP_wallTime).n
			  ? SAY(p, "; %s%s", say_ms(p, item_number(stage, GROUP_wallTime)),
				stage->attempts.n > 1 ? " in all its attempts" : "")
			  : "",
		  query ? SAY(p, "; in %s", query_label(p, query->root)) : "");
	if (item_text(stage, GROUP_name).n)
		page_note(p, TONE_PLAIN, "Call site", "%s",
			  page_field(p, item_text(stage, GROUP_name), 200));
	if (summary_has(s, SUMMARY_workingTime) && !item_text(stage, GROUP_firstLaunch).n) {
		page_note(p, TONE_PLAIN, "Tasks", "none began");
		return;
	}

	const struct record *duration = item_row(stage, "duration");
	page_note(p, TONE_PLAIN, "Tasks", "%s ended%s%s",
		  say_count(p, item_number(stage, GROUP_numTasks), "attempt"),
		  item_number(stage, GROUP_unfinishedTasks) > 0
			  ? SAY(p, ", and %s did not",
				page_amount(p, item_number(stage, GROUP_unfinishedTasks), COUNTED))
			  : "",
		  rec_number(duration, ROW_sampleCount) > 1 && s->view == VIEW_SUMMARY
			  ? SAY(p, "; the slowest was task %s on %s, whose input was %s",
				page_field(p, rec_text(duration, ROW_maxTask), 20),
				page_field(p, rec_text(duration, ROW_maxTaskHost), 80),
				input_skew(p, s, stage))
			  : "");
}

static int
by_first_task(const void *left, const void *right)
{
	const struct record *a = (*(struct failure_group *const *)left)->first,
			    *b = (*(struct failure_group *const *)right)->first;
	int order = ORDER(rec_int(a, FAILURE_taskId), rec_int(b, FAILURE_taskId));

	return order ? order : by_line(&a, &b);
}

static void
show_failure_groups(struct page *p, const struct item *stage)
{
	VEC(struct failure_group *) all = {0};

	for (struct failure_group *m = stage->failure_groups; m; m = m->next)
		PUSH(&p->arena, all, m);
	SORT(all, by_first_task);
	for (size_t i = 0; i < MIN(all.n, MOST_FAILURE_GROUPS); i++) {
		const struct record *first = all.at[i]->first;
		bool killed = str_is(rec_text(first, FAILURE_outcome), "killed");

		page_note(p, killed ? TONE_WARN : TONE_BAD, killed ? "Killed" : "Failed",
			  "%s, which took %s, such as task %.*s: %s",
			  say_count(p, all.at[i]->attempts, "attempt"), say_ms(p, all.at[i]->ms),
			  FMT(rec_text(first, FAILURE_taskId)),
			  page_field(p, rec_text(first, FAILURE_description), REASON_BYTES));
	}
	if (all.n > MOST_FAILURE_GROUPS)
		page_note(p, TONE_FAINT, NULL, "and %zu more ways; failed_tasks.csv lists them",
			  all.n - MOST_FAILURE_GROUPS);
}

static void
show_attempts(struct page *p, const struct item *stage)
{
	for (size_t i = 0; i < MIN(stage->attempts.n, MOST_ATTEMPTS); i++) {
		const struct record *a = stage->attempts.at[i];
		struct str reason = rec_text(a, STAGE_reason);

		page_note(p, reason.n ? TONE_BAD : TONE_PLAIN,
			  SAY(p, "Attempt %.*s", FMT(rec_text(a, STAGE_attempt))), "%.*s%s%s%s",
			  FMT(rec_text(a, STAGE_status)),
			  rec_text(a, STAGE_startTime).n && rec_text(a, STAGE_endTime).n
				  ? SAY(p, " after %s",
					say_ms(p, rec_number(a, STAGE_endTime) -
							  rec_number(a, STAGE_startTime)))
				  : "",
			  reason.n ? ": " : "", page_field(p, reason, REASON_BYTES));
	}
	if (stage->attempts.n > MOST_ATTEMPTS)
		page_note(p, TONE_FAINT, NULL,
			  "and %zu more; failed_stages.csv lists those that failed",
			  stage->attempts.n - MOST_ATTEMPTS);
}

void
show_stage(struct page *p, const struct subject *s, const struct item *stage, bool on_a_page,
	   bool unfolded)
{
	show_outline(p, s, stage);
	show_attempts(p, stage);
	show_failure_groups(p, stage);
	show_close_up(p, s, stage, on_a_page, unfolded);
}

void
show_stage_details(struct page *p, const struct subject *s, bool unfolded)
{
	EACH (it, s->stages) {
		page_heading(p, stage_title(p, *it));
		show_stage(p, s, *it, false, unfolded);
	}
	if (!s->stages.n)
		page_note(p, TONE_WARN, NULL, "This application has no stage.");
}
