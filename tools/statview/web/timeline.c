/* timeline.c - the web page's picture of the run: its cores, the parts of its span, and its stages.
 */
#include "statview/web/web.h"

struct axis {
	double start, end;
};

/* The span; or without accounts, from the first time that is known to the last. */
static struct axis
axis_of(const struct subject *s)
{
	struct axis axis = {summary_number(s, SUMMARY_spanStart),
			    summary_number(s, SUMMARY_spanEnd)};

	if (!summary_has(s, SUMMARY_spanStart)) {
		axis = (struct axis){0x1p63, 0};
		for (size_t i = 0; i <= s->stages.n; i++) {
			const struct item *it = i < s->stages.n ? s->stages.at[i] : s->apps.at[0];

			if (!item_text(it, GROUP_startTime).n)
				continue;
			axis.start = MIN(axis.start, item_number(it, GROUP_startTime));
			axis.end = MAX(axis.end, MAX(item_number(it, GROUP_startTime),
						     item_number(it, GROUP_endTime)));
		}
	}
	return axis;
}

/* The four parts of the span each have a share of a stretch. */
static void
add_stretches(struct page *p, struct table *t, const struct subject *s, struct axis axis)
{
	EACH (it, s->slices) {
		double from = rec_number(*it, SLICE_startTime),
		       ms = MAX(rec_number(*it, SLICE_endTime) - from, 1);

		TABLE_ROW(p, t, cell_number(from - axis.start), cell_number(from + ms - axis.start),
			  cell_number(rec_number(*it, SLICE_coreTimeHeld) / ms),
			  cell_number(rec_number(*it, SLICE_coreTimeUsed) / ms),
			  cell_number(rec_number(*it, SLICE_startupTime) / ms),
			  cell_number(rec_number(*it, SLICE_workingTime) / ms),
			  cell_number(rec_number(*it, SLICE_waitingTime) / ms),
			  cell_number(rec_number(*it, SLICE_driverTime) / ms), NO_CELL, NO_CELL,
			  NO_CELL, NO_CELL);
	}
}

/* `attempt` is a stage record, or NULL for a stage's only attempt. */
static void
add_attempt(struct page *p, struct table *t, struct axis axis, const struct item *stage,
	    const struct record *attempt)
{
	const struct record *facts = attempt ? attempt : stage->facts;
	unsigned start = attempt ? STAGE_startTime : GROUP_startTime, end = start + 1;
	struct str status = rec_text(facts, attempt ? STAGE_status : GROUP_status),
		   id = item_text(stage, GROUP_id);
	bool ended = rec_text(facts, end).n, began = item_text(stage, GROUP_firstLaunch).n ||
						     item_number(stage, GROUP_numTasks) > 0;
	double from = rec_number(facts, start), upto = ended ? rec_number(facts, end) : axis.end;

	if (!rec_text(facts, start).n || !table_has_room(t))
		return;

	struct str hint = arena_printf(
		&p->arena, "stage %.*s%s, %s %s%s: %s", FMT(id),
		attempt && stage->attempts.n > 1
			? SAY(p, ", attempt %.*s", FMT(rec_text(attempt, STAGE_attempt)))
			: "",
		ended ? SAY(p, "%.*s after", FMT(status)) : "not ended after",
		say_ms(p, upto - from), began ? "" : ", no task began",
		page_field(p, stage_name(stage), 120));
	const char *state = !began ? "unbegun"
			    : str_is(item_text(stage, GROUP_status), "ended")
				    ? "unended" /* its stream was stopped */
			    : str_is(status, "failed") ? "failed"
			    : !ended                   ? "unended"
			    : stage->critical_ms > 0   ? "critical"
						       : "other";

	TABLE_ROW(p, t, cell_number(from - axis.start), cell_number(upto - axis.start), NO_CELL,
		  NO_CELL, NO_CELL, NO_CELL, NO_CELL, NO_CELL, cell_text(state, TONE_PLAIN),
		  (struct cell){hint}, (struct cell){id}, cell_link("", link_to(p, "stage", id)));
}

void
draw_timeline(struct page *p, const struct subject *s)
{
	struct items stages = items_ranked(&p->arena, s->stages, wall_share, NULL, SIZE_MAX);
	struct axis axis = axis_of(s);

	if (axis.end <= axis.start)
		return;

	struct table *t = PICTURE(p, "timeline", "from", "upto", "held", "busy", "start", "working",
				  "waiting", "driver", "state", "hint", "stage", "link");
	picture_option(p, t, "span", SAY(p, "%.0f", axis.end - axis.start));
	t->elsewhere = "what evstat trace LOG writes";
	add_stretches(p, t, s, axis);
	EACH (it, stages) {
		SORT((*it)->attempts, by_line);
		EACH (attempt, (*it)->attempts)
			add_attempt(p, t, axis, *it, *attempt);
		if (!(*it)->attempts.n)
			add_attempt(p, t, axis, *it, NULL);
	}
}
