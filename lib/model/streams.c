#include "model/streams.h"
#include "page/phrases.h"
#include <math.h>

double
median_of_batches(const struct record *const *batches, size_t count, unsigned field)
{
	struct arena scratch = {0};
	VEC(double) values = {0};

	for (size_t i = 0; i < count; i++)
		if (rec_text(batches[i], field).n)
			PUSH(&scratch, values, rec_number(batches[i], field));
	SORT(values, by_amount);

	double median = values.n ? values.at[values.n / 2] : NAN;
	arena_free(&scratch);
	return median;
}

/* The batch and streamevent records both start with the stream, its run, its name and a time. */
static int
by_time(const void *left, const void *right)
{
	const struct record *a = *(const struct record *const *)left,
			    *b = *(const struct record *const *)right;
	int order = ORDER((uint64_t)rec_int(a, BATCH_time), (uint64_t)rec_int(b, BATCH_time));

	return order ? order : by_line(left, right);
}

static struct group *
stream_named(struct model *m, struct app *app, struct str id, struct str name)
{
	struct group *stream = group_named(m, app, LEVEL_STREAM, id);

	stream->name = stream->name.n ? stream->name : name;
	return stream;
}

/* An end has no time, so the ends come after all the starts. Only that of the last run says how the
 * stream stands. */
static void
take_events(struct model *m, struct app *app)
{
	struct map last_runs = {0};

	SORT(app->stream_events, by_time);
	EACH (it, app->stream_events) {
		struct group *stream = stream_named(m, app, rec_text(*it, STREAMEVENT_streamId),
						    rec_text(*it, STREAMEVENT_name));
		const struct record **last =
			(const struct record **)map_at_id(&m->arena, &last_runs, (intptr_t)stream);
		struct str status = rec_text(*it, STREAMEVENT_status);

		if (str_is(status, "started")) {
			*last = *it;
			stream->runs++;
			stream->started = true;
			stream->status = STATUS_RUNNING;
			stream->start = stream->start == NONE ? rec_int(*it, STREAMEVENT_time)
							      : stream->start;
			continue;
		}
		if (!*last ||
		    str_eq(rec_text(*last, STREAMEVENT_runId), rec_text(*it, STREAMEVENT_runId)))
			stream->status =
				MAX(stream->status,
				    str_is(status, "failed") ? STATUS_FAILED : STATUS_ENDED);
		if (str_is(status, "failed") &&
		    (!stream->reason.n || stream->status == STATUS_FAILED))
			stream->reason = rec_text(*it, STREAMEVENT_reason);
	}
}

/* An idle stream reports progress too, with no rows, and under the id of the batch that is yet to
 * come. */
static void
take_batches(struct model *m, struct app *app)
{
	SORT(app->batches, by_time);
	EACH (it, app->batches) {
		struct group *stream = stream_named(m, app, rec_text(*it, BATCH_streamId),
						    rec_text(*it, BATCH_name));

		if (rec_text(*it, BATCH_addBatchTime).n || rec_number(*it, BATCH_inputRows) > 0)
			PUSH(&m->arena, stream->batches, *it);
		stream->start = stream->start == NONE ? rec_int(*it, BATCH_time) : stream->start;
		if (rec_int(*it, BATCH_time) != NONE)
			stream->end = clamp_time(rec_int(*it, BATCH_time)) +
				      clamp_time(whole_ms(rec_number(*it, BATCH_batchTime)));
	}
}

static void
take_query(struct model *m, struct group *query)
{
	const struct group *root = root_of(query);
	struct str id = query->jobs.n ? query->jobs.at[0]->stream_id : S("");

	if (str_is(id, DSTREAM))
		return;
	id = id.n ? id : stream_id_in(query->name);
	query->stream = root->stream ? root->stream
			: id.n       ? stream_named(m, query->app, id, stream_name_in(query->name))
				     : NULL;
	if (!query->stream)
		return;

	struct group *stream = query->stream;
	/* A batch may be several queries, of one description. */
	if (!stream->last_batch ||
	    (describes_a_batch(query->name) && !str_eq(stream->last_batch->name, query->name))) {
		stream->last_batch = query;
		stream->batch_count++;
	}
	PUSH(&m->arena, stream->queries, query);
	EACH (stage, query->stages)
		if ((*stage)->queries.at[0] == query)
			PUSH(&m->arena, stream->stages, *stage);
}

/* stop() interrupts the batch that is running, which Spark logs as a failure. */
static void
forgive_the_stop(const struct group *stream)
{
	EACH (query, stream->queries) {
		if (stream->status != STATUS_ENDED || (*query)->number < stream->last_batch->number)
			continue;
		call_ended(*query);
		EACH (job, (*query)->jobs)
			call_ended(*job);
		EACH (stage, (*query)->stages)
			call_ended(*stage);
	}
}

static int
by_start(const void *left, const void *right)
{
	const struct group *a = *(struct group *const *)left, *b = *(struct group *const *)right;

	return a->start != b->start ? ORDER((uint64_t)a->start, (uint64_t)b->start)
				    : str_cmp(a->id, b->id);
}

/* Where compaction has dropped the progress events, its queries' times stand in. */
static int64_t
median_batch_ms(struct model *m, const struct group *stream)
{
	double ms = median_of_batches(stream->batches.at, stream->batches.n, BATCH_batchTime);
	VEC(double) times = {0};

	if (!isnan(ms))
		return whole_ms(ms);
	EACH (query, stream->queries)
		if ((*query)->status == STATUS_SUCCEEDED && (*query)->wall_ms != NONE &&
		    ((*query)->root_id == NONE || (*query)->root_id == (*query)->number))
			PUSH(&m->arena, times, (double)(*query)->wall_ms);
	SORT(times, by_amount);
	return times.n ? whole_ms(times.at[times.n / 2]) : NONE;
}

void
link_streams(struct model *m, struct app *app)
{
	take_events(m, app);
	link_dstream(m, app);
	take_batches(m, app);
	EACH (query, app->queries.all)
		take_query(m, *query);
	SORT(app->streams.all, by_start);
	EACH (it, app->streams.all) {
		struct group *stream = *it;

		forgive_the_stop(stream);
		stream->batch_count =
			stream->batches.n ? (int64_t)stream->batches.n : stream->batch_count;
		stream->wall_ms = median_batch_ms(m, stream);
		EACH (stage, stream->stages)
			for (size_t i = 0; i < OUTCOMES; i++)
				stream->tasks[i] += (*stage)->tasks[i];
	}
}
