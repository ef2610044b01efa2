/* profile.c - the operators' own times: ranked, or as stacks for a flame graph. */
#include "statview/parts.h"
#include "statview/web/web.h"
#include <inttypes.h>

/* A GPU scan is where a task first asks for the GPU, and its timer runs on meanwhile. */
static const char *
say_waits(const struct subject *s, const struct record *step)
{
	const struct item *stage = subject_item(s, "stage", rec_text(step, OPERATOR_stageId));

	return stage && str_is(rec_text(step, OPERATOR_role), "scan") &&
			       str_starts(rec_text(step, OPERATOR_nodeName), "Gpu") &&
			       item_sum(stage, "gpuSemaphoreWait") >
				       rec_number(step, OPERATOR_ownTime) / 2
		       ? ", with GPU waits"
		       : "";
}

static struct table *
start_table(struct page *p, double attributed, double all)
{
	page_heading(p,
		     SAY(p, "Operators by their own time, which is known for %s of the task time",
			 page_percent(p, attributed, all)));

	struct table *t = PAGE_TABLE(
		p, {"stage", COLUMN_RIGHT}, {"query", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"operator", COLUMN_ELASTIC}, {"own time", COLUMN_RIGHT}, {"of task time", 0},
		{"rows out", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"size", COLUMN_RIGHT | COLUMN_OPTIONAL}, {"files", COLUMN_RIGHT | COLUMN_OPTIONAL},
		{"by the timer", COLUMN_ELASTIC | COLUMN_OPTIONAL},
		{"unknown timers, not added", COLUMN_ELASTIC | COLUMN_OPTIONAL});

	t->role = ROLE_OPERATORS;
	t->elsewhere = "what rollup --by operator writes";
	return t;
}

static double
own_time(const struct record *step)
{
	return field_number(rec_text(step, OPERATOR_ownTime));
}

void
show_own_times(struct page *p, const struct subject *s)
{
	double all = item_sum(s->apps.at[0], "duration"), attributed = 0;
	struct table *t = NULL;

	EACH (step, s->steps)
		attributed += is_rest(*step) ? 0 : own_time(*step);
	EACH (it, s->steps) {
		const struct record *step = *it;
		double ms = own_time(step);
		bool wanted = rec_text(step, OPERATOR_sqlId).n &&
			      (ms > 0 || rec_text(step, OPERATOR_unknownTimers).n);

		if (attributed <= 0 || !wanted)
			continue;
		t = t ? t : start_table(p, attributed, all);
		if (!table_has_room(t))
			continue;

		struct cell name =
			cell_text(SAY(p, "%s%s", step_name(p, step, true), say_waits(s, step)),
				  is_rest(step) ? TONE_FAINT : TONE_PLAIN);
		name.href = link_to_operator(p, s, rec_text(step, OPERATOR_sqlId),
					     rec_text(step, OPERATOR_nodeId));
		TABLE_ROW(
			p, t, cell_field(p, rec_text(step, OPERATOR_stageId)),
			cell_field(p, root_id(s, rec_text(step, OPERATOR_sqlId))), name,
			cell_if_known(p, step, OPERATOR_ownTime, MS), cell_share(p, ms, all),
			cell_if_known(p, step, OPERATOR_rows, COUNTED),
			cell_if_known(p, step, OPERATOR_bytes, BYTES),
			cell_if_known(p, step, OPERATOR_files, COUNTED),
			cell_text(SAY(p, "%s%s", page_field(p, rec_text(step, OPERATOR_timer), 80),
				      rec_number(step, OPERATOR_scaled) > 0 && !is_rest(step)
					      ? ", cut to fit the stage"
					      : ""),
				  TONE_FAINT),
			cell_text(page_field(p, rec_text(step, OPERATOR_unknownTimers), 2000),
				  TONE_FAINT));
		PUSH(&p->arena, t->links,
		     ((struct row_links){root_id(s, rec_text(step, OPERATOR_sqlId)),
					 rec_text(step, OPERATOR_stageId)}));
	}
}

/* A semicolon would start another frame, and a newline another stack. */
static void
put_frame(struct buf *to, const char *text, char end)
{
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		bool is_c1 = c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0;

		buf_char(to, (char)(*c == ';' ? ',' : *c < ' ' || *c == 0x7f || is_c1 ? '?' : *c));
		c += is_c1;
	}
	buf_char(to, end);
}

void
write_stacks(struct buf *to, const struct subject *s)
{
	struct page p = {0};

	EACH (step, s->steps) {
		const struct item *query = subject_item(s, "sql", rec_text(*step, OPERATOR_sqlId));

		if (rec_int(*step, OPERATOR_ownTime) <= 0)
			continue;
		put_frame(to, page_field(&p, s->app, 200), ';');
		put_frame(to, query ? query_label(&p, query->root) : "no query", ';');
		buf_printf(to, "stage %" PRId64 ";", rec_int(*step, OPERATOR_stageId));
		put_frame(to, step_name(&p, *step, true), ' ');
		buf_printf(to, "%" PRId64 "\n", rec_int(*step, OPERATOR_ownTime));
	}
	arena_free(&p.arena);
}
