#include "rollup/rows.h"

HOT char *
put_columns(char *to, const struct out *spelled)
{
	return copy_wide(to, spelled->text.p, spelled->text.n);
}

/* The largest sample as it was spelled. With few samples, most columns repeat it. */
struct largest {
	int64_t value;
	unsigned places;
	struct str column;
};

HOT char *
put_sample(char *to, const struct largest *max, int64_t value, unsigned places)
{
	if (value == max->value && places == max->places)
		return str_copy(to, max->column);
	return put_column(to, value, places);
}

HOT char *
put_quantile(char *to, const struct figure *f, const struct largest *max, int64_t millionths,
	     unsigned places)
{
	if (!f->stats.w.count)
		return put_blanks(to, 1);
	return put_sample(to, max, stats_quantile(&f->stats, millionths), places);
}

/* stddev, cv and maxOverMean. */
static char *
put_spread(char *to, const struct figure *f, unsigned places)
{
	const struct welford *w = &f->stats.w;
	double stddev = 0;
	bool spread = welford_stddev(w, &stddev);

	to = spread ? put_column(to, fixed_hundredths(stddev / to_double(power_of_ten(places))), 2)
		    : put_blanks(to, 1);
	if (!w->total)
		return put_blanks(to, 2);
	to = spread ? put_column(to,
				 fixed_hundredths(stddev * (double)w->count / to_double(w->total)),
				 2)
		    : put_blanks(to, 1);
	return put_column(to, fixed_ratio((int128)f->stats.max * w->count, w->total, 2), 2);
}

/* From max to p99. In most rows all the samples are alike, and there is nothing to work out. */
HOT char *
put_statistics(char *to, const struct figure *f, struct largest *max)
{
	const struct stats *s = &f->stats;
	unsigned places = max->places;
	bool alike = s->min == s->max && s->w.m2 == 0, several = s->w.count > 1;

	if (!s->w.count)
		return str_copy(to, S("\t\t\t0\t\t\t\t\t\t\t"));
	if (alike && !s->max) {
		max->column = S("\t0");
		to = put_column(str_copy(to, S("\t0\t0")), s->w.count, 0);
		return several ? str_copy(to, S("\t0\t0\t\t\t0\t0\t0"))
			       : str_copy(to, S("\t0\t\t\t\t0\t0\t0"));
	}
	max->column = str_span(to, put_column(to, s->max, places));
	to += max->column.n;
	to = alike && places <= 2 ? str_copy(to, max->column) : put_column(to, figure_mean(f), 2);
	to = put_sample(put_column(to, s->w.count, 0), max, s->min, places);
	to = !alike    ? put_spread(to, f, places)
	     : several ? str_copy(to, S("\t0\t0\t1"))
		       : str_copy(to, S("\t\t\t1"));
	to = put_quantile(to, f, max, P50, places);
	to = put_quantile(to, f, max, P95, places);
	return put_quantile(to, f, max, P99, places);
}

/* The cells of the report files, which keep the profiler's units and rounding. */
HOT char *
put_table_cells(char *to, const struct rows *r, const struct figure *f, const struct largest *max)
{
	const struct metric *m = f->metric;

	if (!r->of_accumulator && (m->source != SOURCE_TASK || r->level > LEVEL_APP))
		return put_blanks(to, 4);
	if (!r->of_accumulator) {
		to = put_blanks(to, 2);
		to = m->unit == UNIT_NS ? put_blanks(to, 1) : put_column(to, f->table.max, 0);
		return put_column(to, f->table.total, 0);
	}

	unsigned places = profiler_places(m);

	if (f->stats.w.count) {
		to = put_quantile(put_sample(to, max, f->stats.min, places), f, max, P50, places);
		to = put_sample(to, max, f->stats.max, places);
	} else {
		to = put_blanks(to, 3);
	}
	if (m->aggregation == AGGREGATE_NONE && r->level != LEVEL_ACCUMULATOR)
		return put_blanks(to, 1);
	return put_column(to, m->aggregation == AGGREGATE_MAX ? f->stats.max : f->total, places);
}

static void
spell_straggler(struct rows *r, const struct figure *f)
{
	struct out *o = &r->straggler;

	r->stage = f->largest_in;
	r->task = f->stats.largest;
	o->text.n = 0;
	if (!r->stage || r->task.task == NO_TASK) {
		out_blank(o, ROW_family - ROW_maxTask);
		return;
	}
	out_int(o, r->task.task);
	out_text(o, r->stage->id);
	out_text(o, *r->task.executor);
	out_text(o, host_of(r->stage->app, *r->task.executor));
	out_text(o, r->level == LEVEL_FLEET ? r->stage->app->name : S(""));
}

void
rows_open(struct rows *r, struct out *o, const struct request *request)
{
	*r = (struct rows){o, request};
	for (enum unit unit = 0; unit < COUNT(r->units); unit++)
		r->units[unit] = str_of(metric_shown_unit(&(struct metric){.unit = unit}));
	for (size_t i = 0; i < COUNT(r->families); i++)
		r->families[i] = str_of(family_names[i]);
	for (size_t i = 0; i < COUNT(r->sources); i++)
		r->sources[i] = str_of(source_names[i]);
}

void
rows_move(struct rows *r, const struct row_place *place)
{
	if (place->level != r->level)
		r->straggler.text.n = 0;
	r->level = place->level;
	r->of_accumulator = place->accumulator != NONE;
	r->head.text.n = r->tail.text.n = 0;
	buf_add(&r->head.text, kinds[KIND_ROW].name);
	out_text(&r->head, place->app);
	out_word(&r->head, level_names[place->level]);
	out_text(&r->head, place->id);
	out_int(&r->head, place->tasks);
	out_int(&r->tail, place->query);
	out_text(&r->tail, place->stage_ids);
	out_text(&r->tail, place->node_name);
	out_int(&r->tail, place->accumulator);
}

void
rows_add(struct rows *r, const struct figure *f)
{
	const struct request *q = r->request;
	const struct metric *m = f->metric;
	struct largest max = {f->stats.max, metric_shown_places(m)};

	if (!r->straggler.text.n || f->largest_in != r->stage ||
	    f->stats.largest.task != r->task.task || f->stats.largest.executor != r->task.executor)
		spell_straggler(r, f);
	out_expect(r->out, KIND_ROW);

	size_t texts = r->head.text.n + r->straggler.text.n + r->tail.text.n + m->name.n +
		       m->type.n + q->quantile_names.n;
	char *to =
		buf_room(&r->out->text, texts + (ROW_FIELDS + q->quantile_count) * FIXED_TEXT_MAX);

	to = put_text_column(put_columns(to, &r->head), m->name);
	to = put_text_column(to, r->units[m->unit]);
	to = figure_has_sum(f) ? put_column(to, f->total, max.places) : put_blanks(to, 1);
	to = put_columns(put_statistics(to, f, &max), &r->straggler);
	to = put_text_column(to, r->families[m->family]);
	to = put_text_column(to, r->sources[m->source]);
	to = put_text_column(put_columns(to, &r->tail), m->type);
	to = put_text_column(put_table_cells(to, r, f, &max), q->quantile_names);
	for (size_t i = 0; i < q->quantile_count; i++)
		to = put_quantile(to, f, &max, q->quantiles[i], max.places);
	*to = '\n';
	buf_upto(&r->out->text, to + 1);
	out_added(r->out, 1);
}

void
rows_free(struct rows *r)
{
	buf_free(&r->head.text);
	buf_free(&r->tail.text);
	buf_free(&r->straggler.text);
}
