/* whatif.c - the run on other numbers of cores, and its critical path. */
#include "statview/parts.h"
#include "statview/web/web.h"

enum { MOST_QUEUED = 3, MOST_ON_THE_PATH = 4 };

const struct record *
answer_to(const struct subject *s, const char *question)
{
	EACH (it, s->forecasts)
		if (str_is(rec_text(*it, FORECAST_question), question))
			return *it;
	return NULL;
}

/* Against the replay of the run as it was, so that the replay's own error is not taken for a
 * change. */
static const char *
say_change(struct page *p, const struct record *f)
{
	double span = rec_number(f, FORECAST_span), was = rec_number(f, FORECAST_replayedSpan);

	if (was <= 0 || span == was)
		return "as it was";
	if (span > 2 * was)
		return SAY(p, "%.1f times as long", span / was);
	return span > was ? SAY(p, "%s longer", page_percent(p, span - was, was))
			  : SAY(p, "%s shorter", page_percent(p, was - span, was));
}

static const char *
say_held(struct page *p, const struct record *f, unsigned field)
{
	return rec_text(f, field).n ? say_hours(p, rec_number(f, field)) : "";
}

const char *
say_range(struct page *p, const struct record *f)
{
	return rec_text(f, FORECAST_spanLow).n
		       ? SAY(p, "%s to %s", say_ms(p, rec_number(f, FORECAST_spanLow)),
			     say_ms(p, rec_number(f, FORECAST_spanHigh)))
		       : "";
}

static void
show_sizes(struct page *p, const struct subject *s)
{
	struct table *t = PAGE_TABLE(
		p, {"cores", COLUMN_RIGHT}, {"executors", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"wall time", COLUMN_RIGHT}, {"its range", COLUMN_RIGHT}, {"", COLUMN_ELASTIC},
		{"core-hours", COLUMN_RIGHT}, {"GPU-hours", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"", COLUMN_OPTIONAL});
	const char *said = "";
	double longest = 0;

	EACH (it, s->forecasts)
		if (str_is(rec_text(*it, FORECAST_question), "size"))
			longest = MAX(longest, rec_number(*it, FORECAST_span));
	EACH (it, s->forecasts) {
		if (!str_is(rec_text(*it, FORECAST_question), "size"))
			continue;

		bool runs = rec_text(*it, FORECAST_span).n;
		struct cell bar = runs ? cell_share(p, rec_number(*it, FORECAST_span), longest)
				       : cell_text("", TONE_PLAIN);

		bar.text = S("");
		TABLE_ROW(p, t, cell_if_known(p, *it, FORECAST_cores, COUNTED),
			  cell_if_known(p, *it, FORECAST_executors, COUNTED),
			  cell_if_known(p, *it, FORECAST_span, MS),
			  cell_text(say_range(p, *it), TONE_FAINT),
			  runs ? cell_text(say_change(p, *it), TONE_PLAIN)
			       : cell_text("no forecast", TONE_WARN),
			  cell_text(say_held(p, *it, FORECAST_coreTimeHeld), TONE_PLAIN),
			  cell_text(say_held(p, *it, FORECAST_gpuTimeHeld), TONE_PLAIN), bar);
	}
	EACH (it, s->forecasts) {
		const char *why = page_field(p, rec_text(*it, FORECAST_limit), 600);

		if (str_is(rec_text(*it, FORECAST_question), "size") && *why &&
		    strcmp(why, said) != 0)
			page_note(p, TONE_WARN, "Why none", "There is no forecast where %s.",
				  said = why);
	}
}

/* "4 executors (16 cores)" */
const char *
say_size(struct page *p, const struct record *f)
{
	const char *cores = say_count(p, rec_number(f, FORECAST_cores), "core");

	return rec_text(f, FORECAST_executors).n
		       ? SAY(p, "%s (%s)",
			     say_count(p, rec_number(f, FORECAST_executors), "executor"), cores)
		       : cores;
}

static const char *
say_price(struct page *p, const struct record *f)
{
	struct str setting = rec_text(f, FORECAST_setting);

	return SAY(p, "That takes %s (%s), for %s core-hours%s%s%s.",
		   say_ms(p, rec_number(f, FORECAST_span)), say_range(p, f),
		   say_held(p, f, FORECAST_coreTimeHeld),
		   rec_text(f, FORECAST_gpuTimeHeld).n
			   ? SAY(p, " and %s GPU-hours", say_held(p, f, FORECAST_gpuTimeHeld))
			   : "",
		   setting.n ? ": set " : "", page_field(p, setting, 300));
}

static void
show_deadline(struct page *p, const struct subject *s, const struct record *f)
{
	const struct record *safe = answer_to(s, "safe");
	const char *deadline = say_ms(p, rec_number(f, FORECAST_deadline));

	if (!rec_text(f, FORECAST_cores).n)
		page_note(p, TONE_BAD, "Deadline",
			  "No size of cluster is forecast to take %s or less%s%s.", deadline,
			  rec_text(f, FORECAST_limit).n ? ", since " : "",
			  page_field(p, rec_text(f, FORECAST_limit), 600));
	else
		page_note(p, TONE_GOOD, "Deadline", "The smallest size for %s is %s. %s%s",
			  deadline, say_size(p, f), say_price(p, f),
			  !safe ? " The top of the range misses it, even with twice as many."
			  : rec_number(safe, FORECAST_cores) > rec_number(f, FORECAST_cores)
				  ? SAY(p, " For the whole range to meet it, take %s.",
					say_size(p, safe))
				  : "");
}

static void
show_answers(struct page *p, const struct subject *s)
{
	const struct record *enough = answer_to(s, "enough"), *smallest = answer_to(s, "smallest"),
			    *room = answer_to(s, "room");

	if (!smallest)
		return;

	struct str why = rec_text(smallest, FORECAST_limit);
	const char *no_fewer =
		why.n ? SAY(p, " It can have no fewer, since %s.", page_field(p, why, 600)) : "";

	page_heading(p, rec_text(smallest, FORECAST_executors).n ? "How many executors it needs"
								 : "How many cores it needs");
	if (answer_to(s, "deadline"))
		show_deadline(p, s, answer_to(s, "deadline"));
	if (enough)
		page_note(p, TONE_PLAIN, "Enough", "Past %s, %s. %s", say_size(p, enough),
			  rec_text(enough, FORECAST_limit).n
				  ? page_field(p, rec_text(enough, FORECAST_limit), 600)
				  : "twice as many would save less than a tenth of the time",
			  say_price(p, enough));
	if (enough && rec_number(smallest, FORECAST_cores) == rec_number(enough, FORECAST_cores))
		page_note(p, TONE_PLAIN, "Smallest",
			  "That is also the smallest size within 10%% of today's time.%s",
			  no_fewer);
	else if (rec_number(smallest, FORECAST_cores) < summary_number(s, SUMMARY_peakCores))
		page_note(p, TONE_PLAIN, "Smallest",
			  "The smallest size within 10%% of today's time is %s. %s%s",
			  say_size(p, smallest), say_price(p, smallest), no_fewer);
	else
		page_note(
			p, TONE_PLAIN, "Smallest",
			"No size below today's %s is within 10%% of its time, which costs %s core-hours%s.%s",
			say_size(p, smallest), say_held(p, smallest, FORECAST_coreTimeHeld),
			rec_text(smallest, FORECAST_gpuTimeHeld).n
				? SAY(p, " and %s GPU-hours",
				      say_held(p, smallest, FORECAST_gpuTimeHeld))
				: "",
			no_fewer);
	if (room && MAX(rec_number(enough, FORECAST_cores),
			rec_number(answer_to(s, "deadline"), FORECAST_cores)) >
			    summary_number(s, SUMMARY_peakCores))
		page_note(
			p, TONE_WARN, "Room",
			"The run never had more than %s, though %s. See first whether the cluster or its queue has room for more.",
			say_count(p, summary_number(s, SUMMARY_peakCores), "core"),
			page_field(p, rec_text(room, FORECAST_limit), 200));
}

struct on_path {
	struct str stage;
	double ms;
};

static int
by_time(const void *left, const void *right)
{
	const struct on_path *a = *(struct on_path *const *)left,
			     *b = *(struct on_path *const *)right;

	return a->ms != b->ms ? ORDER(b->ms, a->ms) : str_cmp_natural(a->stage, b->stage);
}

static void
show_critical_path(struct page *p, const struct subject *s)
{
	static const char *const parts[] = {"start", "waiting", "driver", "stage", NULL};
	VEC(struct on_path *) stages = {0};
	struct map by_id = {0};
	double ms[COUNT(parts)] = {0};
	const char *list = "";

	EACH (it, s->critical) {
		struct str id = rec_text(*it, CRITICAL_stageId);
		struct on_path **stage =
			id.n ? (struct on_path **)map_at_borrowed(&p->arena, &by_id, id) : NULL;

		ms[str_index(rec_text(*it, CRITICAL_part), parts) + 1] +=
			rec_number(*it, CRITICAL_time);
		if (stage && !*stage)
			PUSH(&p->arena, stages, *stage = NEW(&p->arena, struct on_path));
		if (stage)
			**stage =
				(struct on_path){id, (*stage)->ms + rec_number(*it, CRITICAL_time)};
	}
	SORT(stages, by_time);
	for (size_t i = 0; i < MIN(stages.n, MOST_ON_THE_PATH); i++)
		list = SAY(p, "%s%s stage %.*s (%s)", list,
			   i                             ? ","
			   : stages.n > MOST_ON_THE_PATH ? ", most of all"
							 : ":",
			   FMT(stages.at[i]->stage), say_ms(p, stages.at[i]->ms));
	if (s->critical.n)
		page_note(
			p, TONE_PLAIN, "Critical",
			"The path that set the wall time has %s of start, %s of the driver, %s of waiting for a first task, and %s in %s%s.",
			say_ms(p, ms[1]), say_ms(p, ms[3]), say_ms(p, ms[2]), say_ms(p, ms[4]),
			say_count(p, (double)stages.n, "stage"), list);
}

static int
by_queued_time(const void *a, const void *b)
{
	int order = ORDER(rec_int(*(const struct record *const *)b, QUEUED_time),
			  rec_int(*(const struct record *const *)a, QUEUED_time));

	return order ? order : by_line(a, b);
}

static const char *
say_owner(struct page *p, const struct record *queued, unsigned query, unsigned stage)
{
	return SAY(p, "stage %.*s%s%.*s", FMT(rec_text(queued, stage)),
		   rec_text(queued, query).n ? " of query " : "", FMT(rec_text(queued, query)));
}

void
show_queued(struct page *p, const struct subject *s)
{
	SORT(s->queued, by_queued_time);
	for (size_t i = 0;
	     i < MIN(s->queued.n, MOST_QUEUED) &&
	     20 * rec_number(s->queued.at[i], QUEUED_time) >= summary_number(s, SUMMARY_span);
	     i++)
		page_note(p, TONE_PLAIN, "Queued", "%s waited %s for a slot, behind %s",
			  say_owner(p, s->queued.at[i], QUEUED_sqlId, QUEUED_stageId),
			  say_ms(p, rec_number(s->queued.at[i], QUEUED_time)),
			  say_owner(p, s->queued.at[i], QUEUED_behindSqlId, QUEUED_behindStageId));
}

bool
is_in_anothers_forecast(const struct subject *s)
{
	return answer_to(s, "joined");
}

void
show_forecasts(struct page *p, const struct subject *s)
{
	const struct record *none = answer_to(s, "none"), *least = answer_to(s, "least"),
			    *learnt = answer_to(s, "learnt");

	if (!s->forecasts.n)
		return;
	show_answers(p, s);
	page_heading(p, none ? "On other numbers of cores"
			     : SAY(p, "On other numbers of cores (it took %s on %s)",
				   say_ms(p, summary_number(s, SUMMARY_span)),
				   say_count(p, summary_number(s, SUMMARY_peakCores), "core")));
	if (none || rec_text(s->forecasts.at[0], FORECAST_caveat).n)
		page_note(p, TONE_WARN, none ? "None" : "Take care", "%s.",
			  page_field(p, rec_text(s->forecasts.at[0], FORECAST_caveat), 600));
	if (!none && p->web)
		draw_forecast(p, s);
	if (!none)
		show_sizes(p, s);
	if (least)
		page_note(p, TONE_PLAIN, "At least",
			  "No cluster could take much less than %s. That is set by %s.",
			  say_ms(p, rec_number(least, FORECAST_span)),
			  page_field(p, rec_text(least, FORECAST_limit), 600));
	if (learnt)
		page_note(p, TONE_PLAIN, "Learnt", "These come from %s.",
			  page_field(p, rec_text(learnt, FORECAST_limit), 600));
	show_critical_path(p, s);
	if (s->view == VIEW_FORECAST)
		show_queued(p, s);
	if (!none)
		page_note(
			p, TONE_FAINT, NULL,
			"This assumes the same input and executors of the same shape, and %s. A range allows for chance, for the distance from a size that ran, and for disks and a network that may not grow with the cluster.",
			learnt ? "that the stages' work goes on changing as it did"
			       : "as many tasks, of which only the warm-up and the wait for shuffle blocks change");
}
