#include "statview/words.h"
#include "model/labels.h"
#include <math.h>

const char *
query_name(struct page *p, const struct item *query, size_t most)
{
	return say_description(p, item_text(query, GROUP_name), most);
}

const char *
query_label(struct page *p, const struct item *query)
{
	return say_query(p, item_text(query, GROUP_id), item_text(query, GROUP_name));
}

struct cell
cell_of_row(struct page *p, const struct record *row, unsigned field)
{
	return row && rec_text(row, field).n
		       ? cell_amount(p, rec_number(row, field), rec_text(row, ROW_unit))
		       : cell_text("", TONE_PLAIN);
}

const char *
step_name(struct page *p, const struct record *step, bool with_fused)
{
	struct str name = rec_text(step, OPERATOR_nodeName),
		   table = short_table(rec_text(step, OPERATOR_table));

	if (!name.n)
		return SAY(p, "unnamed, with %s %.*s",
			   page_field(p, rec_text(step, OPERATOR_timer), 80),
			   FMT(rec_text(step, OPERATOR_accumulatorId)));
	str_drop_prefix(&name, "Execute ");

	struct str fused = with_fused ? rec_text(step, OPERATOR_fused) : S("");
	/* Generated code is known by what is in it. */
	if (fused.n && str_starts(name, "WholeStageCodegen"))
		name = str_take(&fused, ',');

	const char *text = SAY(p, "%s%s%s", page_field(p, str_take(&name, ' '), 80),
			       table.n ? " " : "", page_field(p, table, 80));
	while (fused.n && strlen(text) < 400)
		text = SAY(p, "%s + %s", text, page_field(p, str_take(&fused, ','), 80));
	return text;
}

struct str
stage_name(const struct item *stage)
{
	return item_text(stage, item_text(stage, GROUP_label).n && item_text(stage, GROUP_sqlIds).n
					? GROUP_label
					: GROUP_name);
}

struct cell
cell_box(struct page *p, const struct record *row)
{
	static const unsigned fields[] = {ROW_min, ROW_p50, ROW_p95, ROW_max};
	struct cell c = {
		.shape = SHAPE_BOX, .has_key = true, .key = rec_number(row, ROW_maxOverMean)};
	const char *texts[COUNT(fields)];

	/* A few samples have no distribution to draw. */
	if (rec_number(row, ROW_max) <= 0 || rec_number(row, ROW_sampleCount) < 4)
		return cell_text("", TONE_PLAIN);
	for (size_t i = 0; i < COUNT(fields); i++) {
		c.at[i] = (float)(rec_number(row, fields[i]) / rec_number(row, ROW_max));
		texts[i] = cell_of_row(p, row, fields[i]).text.p;
	}
	c.text = arena_printf(&p->arena, "min %s, p50 %s, p95 %s, max %s", texts[0], texts[1],
			      texts[2], texts[3]);
	return c;
}

/* How many times a typical task's the largest is; 0 if nothing was read. A median of few may be the
 * largest. */
static double
unevenness(const struct record *read)
{
	double count = rec_number(read, ROW_sampleCount), most = rec_number(read, ROW_max);

	return most / fmax(count > 1 && count < 5 ? (rec_number(read, ROW_sum) - most) / (count - 1)
						  : rec_number(read, ROW_p50),
			   1e-9);
}

static bool
has_skew_finding(const struct subject *s, const struct item *stage)
{
	EACH (f, s->findings)
		if (str_is(rec_text(*f, FINDING_rule), "skew") &&
		    str_eq(rec_text(*f, FINDING_id), item_text(stage, GROUP_id)))
			return true;
	return false;
}

const char *
input_skew(struct page *p, const struct subject *s, const struct item *stage)
{
	bool shuffled = item_sum(stage, "sr_totalBytesRead") > item_sum(stage, "input_bytesRead");
	const struct record *duration = item_row(stage, "duration"),
			    *bytes = item_row(stage,
					      shuffled ? "sr_totalBytesRead" : "input_bytesRead"),
			    *rows = item_row(stage,
					     shuffled ? "sr_recordsRead" : "input_recordsRead");
	/* Rows that are alike compress so well that their bytes hide a skew. */
	const struct record *read = unevenness(bytes) < 2 && unevenness(rows) >= 2 ? rows : bytes;

	if (!duration || !read || unevenness(read) <= 0)
		return "none";
	/* One side of a join may be skewed while the sum of both is not. */
	if (unevenness(read) < 2)
		return has_skew_finding(s, stage) ? "skewed"
		       : shuffled && str_has(item_text(stage, GROUP_label), "Join")
			       ? "even in total"
			       : "even";
	if (!str_eq(rec_text(read, ROW_maxTask), rec_text(duration, ROW_maxTask)))
		return "not the largest";
	return unevenness(read) < 1e9 ? arena_printf(&p->arena, "skewed %.1fx", unevenness(read)).p
				      : "skewed";
}

struct cell
cell_status(struct page *p, const struct item *it)
{
	struct str status = item_text(it, GROUP_status);
	double lost = item_number(it, GROUP_failedTasks) + item_number(it, GROUP_resubmittedTasks);
	const char *word = str_is(status, "succeeded") ? "ok" : page_field(p, status, 20);

	if (lost > 0 && !it->root)
		word = SAY(p, "%s, %s lost", word, page_amount(p, lost, COUNTED));
	return cell_text(word, item_failed(it) ? TONE_BAD : lost > 0 ? TONE_WARN : TONE_PLAIN);
}

bool
is_rest(const struct record *step)
{
	return !rec_text(step, OPERATOR_timer).n && rec_text(step, OPERATOR_ownTime).n;
}

struct str
root_id(const struct subject *s, struct str query)
{
	const struct item *it = subject_item(s, "sql", query);

	return it ? item_text(it->root, GROUP_id) : query;
}

struct str
root_ids(struct page *p, const struct subject *s, const struct item *stage)
{
	struct str ids = item_text(stage, GROUP_sqlIds), list = root_id(s, str_take(&ids, ','));

	while (ids.n && list.n < 200)
		list = arena_printf(&p->arena, "%.*s,%s", FMT(list),
				    page_field(p, root_id(s, str_take(&ids, ',')), 20));
	return list;
}

struct cell
cell_if_known(struct page *p, const struct record *rec, unsigned field, struct str unit)
{
	return rec_text(rec, field).n ? cell_amount(p, rec_number(rec, field), unit)
				      : cell_text("", TONE_PLAIN);
}

const char *
say_hours(struct page *p, double ms)
{
	double hours = ms / 3.6e6;

	return SAY(p, "%.*f", hours < 0.01 ? 4 : hours < 1 ? 3 : hours < 100 ? 1 : 0, hours);
}

const char *
say_priced_at(struct page *p, double ms, struct str basis, struct str cost_of)
{
	return SAY(p, "%s%s%s",
		   str_is(basis, "bound")      ? "up to "
		   : str_is(basis, "measured") ? ""
					       : "about ",
		   say_ms(p, ms),
		   str_is(cost_of, "cluster") ? " of the whole cluster"
		   : str_is(cost_of, "task")  ? " of task time"
					      : "");
}

const char *
say_signed_ms(struct page *p, double ms)
{
	return SAY(p, "%s%s", ms > 0 ? "+" : "", say_ms(p, ms));
}

const char *
stage_title(struct page *p, const struct item *stage)
{
	return SAY(p, "Stage %.*s: %s", FMT(item_text(stage, GROUP_id)),
		   page_field(p, stage_name(stage), 200));
}
