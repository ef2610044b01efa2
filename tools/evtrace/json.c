#include "evtrace/json.h"
#include "evtrace/lanes.h"
#include <inttypes.h>

enum { US_IN_MS = 1000, NS_PLACES = 6, MOST_NAME_BYTES = 100 };

struct tracer {
	struct out *out;
	struct buf *to, name;
	size_t pid;
	bool begun;
};

/* A field that becomes an argument. A time is always in ms, and a metric that is 0 is left out. */
struct argument {
	unsigned field;
	const char *name;
};

static const struct argument of_attempt[] = {{TASK_stageId},     {TASK_attempt, "stageAttempt"},
					     {TASK_taskId},      {TASK_index},
					     {TASK_taskAttempt}, {0}};
static const struct argument of_task[] = {{TASK_outcome},
					  {TASK_speculative},
					  {TASK_reason},
					  {TASK_exception},
					  {TASK_executorRunTime},
					  {TASK_executorCPUTime},
					  {TASK_executorDeserializeTime},
					  {TASK_schedulerDelay},
					  {TASK_jvmGCTime},
					  {TASK_sr_fetchWaitTime},
					  {TASK_sw_writeTime},
					  {TASK_input_bytesRead},
					  {TASK_input_recordsRead},
					  {TASK_sr_totalBytesRead},
					  {TASK_sw_bytesWritten},
					  {TASK_output_bytesWritten},
					  {TASK_memoryBytesSpilled},
					  {TASK_diskBytesSpilled},
					  {TASK_peakExecutionMemory},
					  {0}};

static const struct {
	const char *noun, *title;
	unsigned description;
	struct argument opening[5], closing[3];
} tracks[TRACKS] = {
	{"query",
	 "queries",
	 QUERY_description,
	 {{QUERY_sqlId}, {QUERY_rootId}, {QUERY_description}},
	 {{QUERY_status, "outcome"}, {QUERY_reason}}},
	{"job",
	 "jobs",
	 JOB_description,
	 {{JOB_jobId}, {JOB_sqlId}, {JOB_stageIds}, {JOB_description}},
	 {{JOB_status, "outcome"}, {JOB_reason}}},
	{"stage",
	 "stages",
	 STAGE_name,
	 {{STAGE_stageId}, {STAGE_attempt}, {STAGE_declaredTasks}, {STAGE_name}},
	 {{STAGE_status, "outcome"}, {STAGE_reason}}},
};

static void
put_member(struct tracer *t, const char *name)
{
	buf_add(t->to, t->to->p[t->to->n - 1] == '{' ? S("\"") : S(",\""));
	buf_add(t->to, str_of(name));
	buf_add(t->to, S("\":"));
}

static void
put_amount(struct tracer *t, const char *name, int128 value, unsigned places)
{
	put_member(t, name);
	buf_upto(t->to, put_fixed(buf_room(t->to, FIXED_TEXT_MAX), value, places));
}

/* Its name is in t->name. */
static void
open_event(struct tracer *t, const char *phase, size_t tid)
{
	out_added(t->out, 0);
	buf_add(t->to, t->begun ? S(",\n{\"ph\":\"") : S("\n{\"ph\":\""));
	buf_add(t->to, str_of(phase));
	buf_add(t->to, S("\",\"name\":"));
	put_json_text(t->to, buf_str(&t->name));
	put_amount(t, "pid", t->pid, 0);
	put_amount(t, "tid", tid, 0);
	t->name.n = 0;
	t->begun = true;
}

/* Names a "process" or a "thread", and keeps it in its place among the others. */
static void
put_label(struct tracer *t, const char *what, size_t tid, struct buf *label)
{
	buf_printf(&t->name, "%s_name", what);
	open_event(t, "M", tid);
	buf_add(t->to, S(",\"args\":{\"name\":"));
	put_json_text(t->to, buf_str(label));
	buf_add(t->to, S("}}"));
	buf_printf(&t->name, "%s_sort_index", what);
	open_event(t, "M", tid);
	buf_printf(t->to, ",\"args\":{\"sort_index\":%zu}}", tid ? tid : t->pid);
	buf_free(label);
}

static void
put_lanes(struct tracer *t, const char *title, size_t first_tid, size_t lanes)
{
	for (size_t lane = 0; lane < lanes; lane++) {
		struct buf label = {0};

		buf_printf(&label, "%s %zu", title, lane + 1);
		put_label(t, "thread", first_tid + lane, &label);
	}
}

static void
open_complete_event(struct tracer *t, const struct event *e, const char *category, size_t first_tid)
{
	open_event(t, "X", first_tid + e->lane);
	put_member(t, "cat");
	put_json_text(t->to, str_of(category));
	put_amount(t, "ts", (int128)e->start * US_IN_MS, 0);
	put_amount(t, "dur", (int128)(e->end - e->start) * US_IN_MS, 0);
	buf_add(t->to, S(",\"args\":{"));
	if (!e->closing)
		buf_add(t->to, S("\"outcome\":\"unfinished\""));
}

static void
put_arguments(struct tracer *t, const struct record *rec, const struct argument *arguments)
{
	for (const struct argument *a = arguments; rec && a->field; a++) {
		const struct column *column = &kinds[rec->kind].columns[a->field];
		const char *name = a->name ? a->name : column->name;
		bool in_ns = rec->kind == KIND_TASK &&
			     (a->field == TASK_executorCPUTime || a->field == TASK_sw_writeTime);

		if (!rec_text(rec, a->field).n ||
		    (arguments == of_task && str_is(rec_text(rec, a->field), "0")))
			continue;
		if (column->type != COLUMN_T) {
			put_amount(t, name, rec_int(rec, a->field), in_ns ? NS_PLACES : 0);
			continue;
		}
		put_member(t, name);
		put_json_text(t->to, rec_text(rec, a->field));
	}
}

/* The plugin's values are given as it wrote them. */
static void
put_gpu_values(struct tracer *t, struct records updates)
{
	SORT(updates, by_line);
	EACH (update, updates) {
		buf_char(t->to, ',');
		put_json_text(t->to, rec_text(*update, UPDATE_metricName));
		buf_char(t->to, ':');
		put_json_text(t->to, rec_text(*update, UPDATE_value));
	}
}

/* A viewer colours by name, so a stage's tasks share theirs. */
static void
put_task(struct tracer *t, const struct event *e)
{
	const struct record *rec = e->closing ? e->closing : e->opening;
	struct str outcome = e->closing ? rec_text(rec, TASK_outcome) : S("unfinished");

	buf_add(&t->name, S("stage "));
	buf_add(&t->name, rec_text(rec, TASK_stageId));
	if (!str_is(outcome, "ok"))
		buf_printf(&t->name, " (%.*s)", FMT(outcome));
	open_complete_event(t, e, e->closing ? "task" : "unfinished", 1);
	put_arguments(t, rec, of_attempt);
	put_arguments(t, e->closing, of_task);
	if (e->gpu)
		put_gpu_values(t, *e->gpu);
	buf_add(t->to, S("}}"));
}

static size_t
put_track(struct tracer *t, enum track track, struct events events, size_t first_tid)
{
	size_t lanes = assign_lanes(events);

	put_lanes(t, tracks[track].title, first_tid, lanes);
	EACH (it, events) {
		const struct record *opening = (*it)->opening ? (*it)->opening : (*it)->closing;
		struct str description = rec_text(opening, tracks[track].description);
		size_t n = MIN(description.n, MOST_NAME_BYTES);

		while (n && n < description.n &&
		       ((description.p[n] & 0xc0) == 0x80 || description.p[n - 1] == '\\'))
			n--;
		buf_printf(&t->name, "%s %" PRId64 "%s%.*s", tracks[track].noun, (*it)->id,
			   n ? ": " : "", (int)n, description.p);
		open_complete_event(t, *it, tracks[track].noun, first_tid);
		put_arguments(t, opening, tracks[track].opening);
		put_arguments(t, (*it)->closing, tracks[track].closing);
		buf_add(t->to, S("}}"));
	}
	return lanes;
}

/* An edge is twice its time, and one more if it is a start. */
static void
put_counter(struct tracer *t, const struct traced_app *app)
{
	struct arena scratch = {0};
	VEC(int64_t) edges = {0};
	int64_t running = 0;

	EACH (on, app->executors) {
		EACH (e, (*on)->tasks) {
			PUSH(&scratch, edges, 2 * (*e)->start + 1);
			PUSH(&scratch, edges, 2 * (*e)->end);
		}
	}
	SORT(edges, by_integer);
	for (size_t i = 0; i < edges.n; i++) {
		running += edges.at[i] % 2 ? 1 : -1;
		if (i + 1 < edges.n && edges.at[i + 1] / 2 == edges.at[i] / 2)
			continue;
		buf_add(&t->name, S("running tasks"));
		open_event(t, "C", 0);
		put_amount(t, "ts", (int128)(edges.at[i] / 2) * US_IN_MS, 0);
		buf_printf(t->to, ",\"args\":{\"tasks\":%" PRId64 "}}", running);
	}
	arena_free(&scratch);
}

static int
by_executor(const void *a, const void *b)
{
	return str_cmp_natural((*(struct executor *const *)a)->id,
			       (*(struct executor *const *)b)->id);
}

static void
put_app(struct tracer *t, struct traced_app *app, bool among_others)
{
	struct buf label = {0};
	size_t tid = 1;

	t->pid++;
	buf_printf(&label, app->name.n ? "%.*s (%.*s)" : "%.*s%.*s", FMT(app->name), FMT(app->app));
	if (app->problems.n)
		buf_printf(&label, ", partial: %.*s", FMT(app->problems));
	put_label(t, "process", 0, &label);
	for (enum track track = 0; track < TRACKS; track++)
		tid += put_track(t, track, app->tracks[track], tid);
	put_counter(t, app);
	SORT(app->executors, by_executor);
	EACH (on, app->executors) {
		t->pid++;
		buf_printf(&label, "executor %.*s%s%.*s", FMT((*on)->id),
			   (*on)->host.n ? " on " : "", FMT((*on)->host));
		if (among_others)
			buf_printf(&label, " (%.*s)", FMT(app->app));
		put_label(t, "process", 0, &label);
		put_lanes(t, "lane", 1, assign_lanes((*on)->tasks));
		EACH (e, (*on)->tasks)
			put_task(t, *e);
	}
}

void
write_trace(struct out *o, struct trace *t)
{
	struct tracer tracer = {o, &o->text};

	buf_add(&o->text, S("{\"displayTimeUnit\":\"ms\",\"traceEvents\":["));
	EACH (app, t->apps)
		put_app(&tracer, *app, t->apps.n > 1);
	buf_add(&o->text, S("\n]}\n"));
	buf_free(&tracer.name);
}
