#include "statview/verdicts.h"
#include "base/shell.h"
#include "report/outdir.h"
#include "statview/answer.h"
#include "statview/links.h"
#include <math.h>
#include <time.h>
#include <unistd.h>

const char *
say_time(struct page *p, const struct record *rec, unsigned field)
{
	time_t seconds = rec_int(rec, field) / 1000;
	char *text = NEW_ARRAY(&p->arena, char, 40);
	struct tm parts;

	if (rec_text(rec, field).n && gmtime_r(&seconds, &parts))
		strftime(text, 40, "%F %R", &parts);
	return text;
}

bool
is_worse(const struct record *run)
{
	return str_index(rec_text(run, RUN_verdict),
			 (const char *const[]){"slower", "costlier", "failed", NULL}) >= 0;
}

bool
is_marked(const struct record *run)
{
	return is_worse(run) || str_is(rec_text(run, RUN_verdict), "faster") ||
	       str_is(rec_text(run, RUN_verdict), "cheaper");
}

enum tone
tone_of(const struct record *run)
{
	return is_worse(run)                                    ? TONE_BAD
	       : rec_number(run, RUN_failedJobs) > 0            ? TONE_WARN
	       : is_marked(run)                                 ? TONE_GOOD
	       : !str_is(rec_text(run, RUN_status), "complete") ? TONE_FAINT
								: TONE_PLAIN;
}

static const char *
say_cause(struct page *p, const struct record *run)
{
	struct str cause = rec_text(run, RUN_cause);
	double ratio = rec_number(run, RUN_inputRatio);
	const char *how = rec_text(run, RUN_inputRatio).n ? SAY(p, " (%.1fx)", ratio) : "";
	const char *more = is_worse(run) != str_is(cause, "despiteInput") ? "more" : "less";

	if (str_is(cause, "sameInput"))
		return " on the same input";
	if (str_is(cause, "notInput"))
		return ", not from its input";
	if (str_is(cause, "partlyInput"))
		return SAY(p, ", only partly from %s input%s", more, how);
	if (cause.n)
		return SAY(p, ", %s %s input%s", str_is(cause, "input") ? "from" : "despite", more,
			   how);
	return ", with no input to compare";
}

static const char *
say_part(struct page *p, const struct record *run)
{
	static const char *const parts[] = {"startupTime", "workingTime", "waitingTime",
					    "driverTime", NULL};
	static const char *const words[] = {"at the start", "with tasks running",
					    "waiting for tasks", "in the driver"};
	int part = str_index(rec_text(run, RUN_part), parts);
	double ms = rec_number(run, RUN_partChange);

	return part < 0 ? ""
			: SAY(p, "; %s %s %s", say_ms(p, fabs(ms)), ms > 0 ? "more" : "less",
			      words[part]);
}

struct cell
cell_verdict(struct page *p, const struct record *run, bool with_cause)
{
	struct str verdict = rec_text(run, RUN_verdict), measure = rec_text(run, RUN_measure);
	double ratio = rec_number(run, RUN_ratio);
	const char *why = with_cause ? SAY(p, "%s%s", say_cause(p, run), say_part(p, run)) : "";
	const char *text = str_is(verdict, "tooFew") ? "too few runs" : page_field(p, verdict, 20);

	if (str_is(verdict, "session"))
		text = "a session, not judged";
	else if (str_is(verdict, "failed"))
		text = "failed early";
	else if (is_marked(run) && str_is(measure, "span") && ratio > 0)
		text = SAY(p, "%.1fx %s%s", ratio < 1 ? 1 / ratio : ratio, text, why);
	else if (is_marked(run))
		text = SAY(p, "%s%s%s",
			   ratio > 0       ? SAY(p, "%.1fx the ", ratio)
			   : is_worse(run) ? "far more "
					   : "far less ",
			   str_is(measure, "span")       ? "span"
			   : str_is(measure, "taskTime") ? "task time"
							 : "core time",
			   why);
	if (!str_is(verdict, "partial") && !str_is(rec_text(run, RUN_status), "complete"))
		text = SAY(p, "%s; %s", text, page_field(p, rec_text(run, RUN_status), 20));
	if (rec_number(run, RUN_failedJobs) > 0)
		text = SAY(p, "%s; %s", text,
			   say_count(p, rec_number(run, RUN_failedJobs), "failed job"));

	struct cell c = cell_text(text, tone_of(run));
	c.has_key = is_marked(run);
	c.key = ratio;
	return c;
}

/* Which of the folders has that file of a run's report; NULL if none has. */
static const char *
holder_of(struct page *p, const struct subjects *s, struct str app, const char *file)
{
	EACH (dir, s->reports)
		if (!access(SAY(p, "%s/%s", outdir_path(&p->arena, *dir, app).p, file), F_OK))
			return *dir;
	return NULL;
}

static const char *
folder_of_run(struct page *p, const struct subjects *s, struct str app)
{
	const char *dir = holder_of(p, s, app, "");

	return outdir_path(&p->arena,
			   s->indexed || !s->reports.n ? "."
			   : dir                       ? dir
						       : s->reports.at[0],
			   app)
		.p;
}

const char *
say_comparison(struct page *p, const struct subjects *s, const struct record *run)
{
	struct buf command = {0};

	if (!rec_text(run, RUN_usualRuns).n)
		return "";
	buf_add(&command, S("evstat diff "));
	for (struct str rest = rec_text(run, RUN_usualRuns); rest.n;) {
		put_quoted(&command, folder_of_run(p, s, str_take(&rest, ',')));
		buf_char(&command, ' ');
	}
	buf_add(&command, S("--vs "));
	put_quoted(&command, folder_of_run(p, s, rec_text(run, RUN_app)));
	return arena_keep(&p->arena, &command).p;
}

void
show_difference(struct page *p, const struct subjects *s, const struct record *run, bool labelled)
{
	const struct subject *d = map_get(&s->differences, rec_text(run, RUN_app));

	if (!d)
		return;
	show_largest_shift(p, d->shifts, 1, labelled ? "Why" : "");
	EACH (outcome, d->outcomes)
		show_new_finding(p, *outcome, labelled ? "New" : "");
}

/* A folder that cannot be seen from here may be one that the page's reader has. */
const char *
link_to_run(struct page *p, const struct subjects *s, struct str app)
{
	const char *dir = holder_of(p, s, app, PAGE_FILE),
		   *first = s->reports.n ? s->reports.at[0] : NULL;

	if (!dir && first && !access(first, F_OK))
		return NULL;
	dir = s->indexed ? NULL : dir ? dir : first;
	return link_to_file(p, arena_printf(&p->arena, "%s/" PAGE_FILE,
					    outdir_path(&p->arena, dir ? dir : "", app).p + !dir));
}

struct cell
cell_run(struct page *p, const struct subjects *s, struct str app)
{
	return cell_link(page_field(p, app, 200), p->web ? link_to_run(p, s, app) : NULL);
}
