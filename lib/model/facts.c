#include "model/facts.h"
#include "model/series.h"
#include "record/app_names.h"
#include "record/revisions.h"

SAME_FIELD(JOB_status + 1, JOB_time);
SAME_FIELD(QUERY_status + 1, QUERY_time);
SAME_FIELD(EXECUTOR_status + 1, EXECUTOR_time);
SAME_FIELD(APPLICATION_status + 1, APPLICATION_time);

struct loader {
	struct model *model;
	struct arena *arena;
	struct app *app;     /* the current record's */
	struct group *group; /* the last that was asked for */
	struct state_reader saved;
	struct map declared, later_attempts;
	struct buf key;
};

static struct app *
app_named(struct model *m, struct str name)
{
	void **slot = map_at(&m->arena, &m->apps_by_name, name);
	struct app *app = *slot;

	if (!app) {
		app = *slot = NEW(&m->arena, struct app);
		app->name = arena_str(&m->arena, name);
		app->packer = &m->packer;
		app->metrics.glossary = &m->glossary;
		app->whole = (struct group){.level = LEVEL_APP,
					    .app = app,
					    .number = NONE,
					    .start = NONE,
					    .end = NONE,
					    .time = no_time_shares};
		PUSH(&m->arena, m->apps, app);
	}
	return app;
}

/* Of two texts, keeps the one that sorts first and is not empty. */
static void
keep_text(struct loader *l, struct str *kept, struct str text)
{
	if (text.n && (!kept->n || str_cmp(text, *kept) < 0))
		*kept = arena_str(l->arena, text);
}

/* The same for a text that many groups have. */
static void
keep_name(struct loader *l, struct str *kept, struct str text)
{
	if (text.n && (!kept->n || str_cmp(text, *kept) < 0))
		*kept = *state_intern(&l->saved, text);
}

static enum status
status_of(struct str word)
{
	int status = str_index(word, status_names);

	return str_is(word, "removed")   ? STATUS_ENDED
	       : status > STATUS_RUNNING ? (enum status)status
					 : STATUS_RUNNING;
}

/* For the kinds whose `status` column is followed by its `time`. */
static void
note_event(struct group *g, const struct record *rec, unsigned status_field)
{
	enum status status = status_of(rec_text(rec, status_field));
	int64_t *time = status == STATUS_RUNNING ? &g->start : &g->end;

	*time = MAX(*time, rec_int(rec, status_field + 1));
	g->started |= status == STATUS_RUNNING;
	g->status = MAX(g->status, status);
}

HOT struct group *
group_at(struct loader *l, enum level level, int64_t number)
{
	if (!l->group || l->group->number != number || l->group->level != level ||
	    l->group->app != l->app)
		l->group = group_numbered(l->model, l->app, level, number);
	return l->group;
}

static struct group *
group_of(struct loader *l, enum level level, const struct record *rec, unsigned field)
{
	return group_at(l, level, rec_int(rec, field));
}

static struct stage_attempt *
attempt_of(struct loader *l, struct group *stage, int64_t id)
{
	size_t n = stage->attempts.n;

	if (n && stage->attempts.at[n - 1].id == id)
		return &stage->attempts.at[n - 1];
	if (n && stage->attempts.at[0].id == id)
		return &stage->attempts.at[0];
	/* Most stages have one attempt, which needs no entry here. */
	if (n) {
		const int64_t key[] = {(intptr_t)stage, id};
		size_t **place = (size_t **)map_at(l->arena, &l->later_attempts,
						   (struct str){(const char *)key, sizeof(key)});

		if (*place)
			return &stage->attempts.at[**place];
		*(*place = NEW(l->arena, size_t)) = n;
	}
	PUSH(l->arena, stage->attempts,
	     ((struct stage_attempt){.id = id,
				     .start = NONE,
				     .end = NONE,
				     .declared_tasks = NONE,
				     .checks = NEW(&l->model->unlinked, struct attempt_checks)}));
	return &stage->attempts.at[stage->attempts.n - 1];
}

static void
add_lineage(struct loader *l, struct group *stage, const struct record *rec)
{
	struct lineage *to = stage->lineage =
		stage->lineage ? stage->lineage : NEW(l->arena, struct lineage);

	keep_text(l, &to->parent_ids, rec_text(rec, STAGE_parentIds));
	keep_text(l, &to->rdd_ids, rec_text(rec, STAGE_rddIds));
	keep_text(l, &to->input_ids, rec_text(rec, STAGE_inputRddIds));
	keep_text(l, &to->cached, rec_text(rec, STAGE_cachedRdds));
	keep_name(l, &to->rdd_names, rec_text(rec, STAGE_rddNames));
}

static void
add_stage(struct loader *l, const struct record *rec)
{
	struct group *stage = group_of(l, LEVEL_STAGE, rec, STAGE_stageId);
	struct stage_attempt *a = attempt_of(l, stage, rec_int(rec, STAGE_attempt));

	stage->started = true;
	stage->barrier |= rec_int(rec, STAGE_barrier) > 0;
	a->status = MAX(a->status, status_of(rec_text(rec, STAGE_status)));
	a->start = MAX(a->start, rec_int(rec, STAGE_startTime));
	a->end = MAX(a->end, rec_int(rec, STAGE_endTime));
	a->declared_tasks = MAX(a->declared_tasks, rec_int(rec, STAGE_declaredTasks));
	stage->profile = MAX(stage->profile, rec_int(rec, STAGE_profileId));
	keep_name(l, &stage->name, rec_text(rec, STAGE_name));
	keep_name(l, &stage->scopes, rec_text(rec, STAGE_scopes));
	keep_text(l, &a->reason, rec_text(rec, STAGE_reason));
	if (l->model->detailed && rec_text(rec, STAGE_parentIds).n + rec_text(rec, STAGE_rddIds).n)
		add_lineage(l, stage, rec);
}

static void
add_job(struct loader *l, const struct record *rec)
{
	struct group *job = group_of(l, LEVEL_JOB, rec, JOB_jobId);

	note_event(job, rec, JOB_status);
	job->query_id = MAX(job->query_id, rec_int(rec, JOB_sqlId));
	keep_text(l, &job->stage_ids, rec_text(rec, JOB_stageIds));
	keep_name(l, &job->name, rec_text(rec, JOB_description));
	keep_text(l, &job->reason, rec_text(rec, JOB_reason));
	keep_name(l, &job->settings_id, rec_text(rec, JOB_settingsId));
	keep_name(l, &job->pool, rec_text(rec, JOB_pool));
	keep_name(l, &job->stream_id, rec_text(rec, JOB_streamId));
	job->batch_id = MAX(job->batch_id, rec_int(rec, JOB_batchId));
}

static void
add_job_setting(struct loader *l, const struct record *rec)
{
	struct str key = arena_printf(l->arena, "%.*s\t%.*s", FMT(rec_text(rec, JOBSETTING_name)),
				      FMT(rec_text(rec, JOBSETTING_settingsId)));
	void **slot = map_at_borrowed(l->arena, &l->app->job_settings, key);

	*slot = *slot ? *slot : NEW(l->arena, struct setting);
	keep_text(l, &((struct setting *)*slot)->value, rec_text(rec, JOBSETTING_value));
}

static void
add_query(struct loader *l, const struct record *rec)
{
	struct group *query = group_of(l, LEVEL_SQL, rec, QUERY_sqlId);

	note_event(query, rec, QUERY_status);
	query->root_id = MAX(query->root_id, rec_int(rec, QUERY_rootId));
	keep_name(l, &query->name, rec_text(rec, QUERY_description));
	keep_text(l, &query->reason, rec_text(rec, QUERY_reason));
}

static void
add_executor(struct loader *l, const struct record *rec)
{
	struct group *executor =
		group_named(l->model, l->app, LEVEL_EXECUTOR, rec_text(rec, EXECUTOR_executor));
	int64_t time = rec_int(rec, EXECUTOR_time);

	/* An executor may be removed twice. The first is the true one; the profiler lists the last.
	 */
	if (str_is(rec_text(rec, EXECUTOR_status), "removed")) {
		if (time > executor->end)
			executor->reason = S("");
		if (time >= executor->end)
			keep_text(l, &executor->reason, rec_text(rec, EXECUTOR_reason));
		if ((uint64_t)time < (uint64_t)executor->first_removal) {
			executor->first_removal = time;
			executor->first_reason = S("");
		}
		if (time == executor->first_removal)
			keep_text(l, &executor->first_reason, rec_text(rec, EXECUTOR_reason));
	}
	note_event(executor, rec, EXECUTOR_status);
	keep_text(l, &executor->name, rec_text(rec, EXECUTOR_host));
	executor->cores = MAX(executor->cores, rec_int(rec, EXECUTOR_cores));
	executor->gpus = MAX(executor->gpus, rec_int(rec, EXECUTOR_gpus));
	executor->executor_profile =
		MAX(executor->executor_profile, rec_int(rec, EXECUTOR_profileId));
}

static void
add_application(struct loader *l, const struct record *rec)
{
	int64_t exit_code = rec_int(rec, APPLICATION_exitCode);

	note_event(&l->app->whole, rec, APPLICATION_status);
	keep_text(l, &l->app->whole.name, rec_text(rec, APPLICATION_name));
	keep_text(l, &l->app->user, rec_text(rec, APPLICATION_user));
	keep_text(l, &l->app->attempt_id, rec_text(rec, APPLICATION_attemptId));
	if (str_is(rec_text(rec, APPLICATION_status), "started")) {
		uint64_t signature = signature_of_start(rec_int(rec, APPLICATION_time),
							rec_text(rec, APPLICATION_name));

		l->app->started_twice |=
			l->app->start_signature && l->app->start_signature != signature;
		l->app->start_signature = signature;
	}
	if (exit_code != NONE && exit_code) {
		l->app->whole.status = STATUS_FAILED;
		l->app->whole.reason = arena_printf(l->arena, "exit code %.*s",
						    FMT(rec_text(rec, APPLICATION_exitCode)));
	}
}

static void
add_setting(struct loader *l, const struct record *rec)
{
	struct setting given = {rec_text(rec, SETTING_name), rec_text(rec, SETTING_value),
				rec_int(rec, SETTING_sqlId), rec_int(rec, SETTING_revision)};
	struct str key = arena_printf(l->arena, "%.*s\t%.*s", FMT(given.name),
				      FMT(rec_text(rec, SETTING_sqlId)));
	void **slot = map_at(l->arena, &l->app->settings_by_key, key);
	struct setting *s = *slot;

	if (!s) {
		s = *slot = NEW(l->arena, struct setting);
		PUSH(l->arena, l->app->settings, s);
	} else if (given.revision < s->revision ||
		   (given.revision == s->revision && str_cmp(given.value, s->value) <= 0)) {
		return;
	}
	*s = (struct setting){{key.p, given.name.n},
			      arena_str(l->arena, given.value),
			      given.query,
			      given.revision,
			      arena_str(l->arena, rec_text(rec, SETTING_origin))};
}

static void
add_node(struct loader *l, const struct record *rec)
{
	struct group *query = group_of(l, LEVEL_SQL, rec, NODE_sqlId);
	struct node node = {rec_int(rec, NODE_nodeId),
			    revision_order(rec_int(rec, NODE_revision)),
			    rec_int(rec, NODE_parentId),
			    rec_int(rec, NODE_reusedId),
			    state_intern(&l->saved, rec_text(rec, NODE_nodeName)),
			    state_intern(&l->saved, rec_text(rec, NODE_table))};

	node.extra = rec_int(rec, NODE_extra) > 0;
	if (l->model->detailed)
		node.facts = state_intern(&l->saved, rec_span(rec, NODE_place, NODE_codegenId));
	query->plans += MIN(MAX(rec_int(rec, NODE_plans), 0), REVISIONS_IN_PART);
	query->last_revision = MAX(query->last_revision, node.revision);
	PUSH(&l->model->unlinked, query->nodes, node);
}

static void
add_planned(struct loader *l, const struct record *rec)
{
	struct group *query = group_of(l, LEVEL_SQL, rec, PLANNED_sqlId);

	PUSH(l->arena, query->planned, rec_keep(l->arena, rec));
}

static const struct declared *
declared_in(struct loader *l, const struct record *rec)
{
	l->key.n = 0;
	buf_add(&l->key, rec_span(rec, DECLARE_revision, DECLARE_nodeName));
	buf_char(&l->key, '\t');
	buf_add(&l->key, rec_span(rec, DECLARE_metricName, DECLARE_metricType));

	struct declared **as =
		(struct declared **)map_at(&l->model->unlinked, &l->declared, buf_str(&l->key));
	if (!*as)
		*(*as = NEW(l->arena, struct declared)) = (struct declared){
			revision_order(rec_int(rec, DECLARE_revision)),
			rec_int(rec, DECLARE_nodeId),
			*state_intern(&l->saved, rec_text(rec, DECLARE_nodeName)),
			*state_intern(&l->saved, rec_text(rec, DECLARE_metricName)),
			*state_intern(&l->saved, rec_text(rec, DECLARE_metricType))};
	return *as;
}

static void
add_declaration(struct loader *l, const struct record *rec)
{
	struct group *query = group_of(l, LEVEL_SQL, rec, DECLARE_sqlId);
	struct declaration d = {rec_int(rec, DECLARE_accumulatorId), declared_in(l, rec)};

	PUSH(&l->model->unlinked, query->declarations, d);
}

static void
add_driver_update(struct loader *l, const struct record *rec)
{
	struct group *query = group_of(l, LEVEL_SQL, rec, DRIVER_sqlId);
	struct driver_update update = {rec_int(rec, DRIVER_accumulatorId),
				       rec_int(rec, DRIVER_value)};

	if (update.value < 0) /* unset */
		return;
	PUSH(l->arena, query->driver_updates, update);
	*idmap_at(&l->model->owners_arena, &l->app->owners, update.id) = l->app;
}

static void
add_state(struct loader *l, const struct record *rec)
{
	struct state read, *s = &read;

	if (!state_read(&l->saved, rec, &l->app->metrics, s))
		return;

	struct group *stage = group_at(l, LEVEL_STAGE, s->stage);

	stage_add_state(l->model, stage, s);
	l->app->seen.records += s->records;
	l->app->pooled |= s->stats.w.count && !s->executor->n;
	if (s->metric->m.source == SOURCE_TASK) {
		struct stage_attempt *a = attempt_of(l, stage, s->attempt);

		a->checks->samples += s->stats.w.count;
		a->sampled_ms += str_is(s->metric->m.name, "duration") ? s->stats.w.total : 0;
	}
}

static void
add_tally(struct loader *l, const struct record *rec)
{
	struct tally t;

	if (!tally_read(&l->saved, rec, &t))
		return;

	struct group *stage = group_of(l, LEVEL_STAGE, rec, TALLY_stageId);
	struct stage_attempt *a = attempt_of(l, stage, t.attempt);

	if (l->model->detailed)
		t.detail = tally_detail_read(rec, NEW(l->arena, struct tally_detail));
	PUSH(l->arena, stage->tallies, t);
	a->seen_tasks += t.count;
	a->checks->successes += t.outcome == OUTCOME_OK ? t.count : 0;
	a->tallied_ms += t.duration_ms;
	keep_text(l, &group_named(l->model, l->app, LEVEL_EXECUTOR, *t.executor)->name, *t.host);
	l->app->seen.records += t.count;
}

static void
add_task_counts(struct loader *l, const struct record *rec)
{
	struct task_counts *counts = &attempt_of(l, group_of(l, LEVEL_STAGE, rec, LEDGER_stageId),
						 rec_int(rec, LEDGER_attempt))
					      ->checks->counts;

	if (task_counts_read(&l->saved, rec, counts))
		l->app->seen.records += rec_int(rec, LEDGER_omittedRecords);
}

static void
add_slowest(struct loader *l, const struct record *rec)
{
	struct group *stage = group_of(l, LEVEL_STAGE, rec, SLOWEST_stageId);

	attempt_of(l, stage, rec_int(rec, SLOWEST_attempt))->checks->counts.slowest--;
	if (!l->model->detailed)
		return;

	struct slowest all;
	size_t had = all.n = stage->slowest ? stage->slowest->n : 0;

	if (had)
		memcpy(all.at, stage->slowest->at, had * sizeof(*all.at));
	slowest_read(&l->saved, rec, &all);
	/* Many stages have one task, and get room for no more. */
	if (had < 2 && all.n > had)
		stage->slowest =
			arena_alloc(l->arena, had ? sizeof(all) : offsetof(struct slowest, at[1]));
	if (all.n)
		memcpy(stage->slowest, &all,
		       offsetof(struct slowest, at) + all.n * sizeof(*all.at));
}

static void
add_busy(struct loader *l, const struct record *rec)
{
	struct group *stage = group_of(l, LEVEL_STAGE, rec, BUSY_stageId);

	busy_read(&l->saved, rec, &attempt_of(l, stage, rec_int(rec, BUSY_attempt))->busy,
		  l->arena);
}

/* For the kinds that mean something only once all the others have come. */
static void
keep_record(struct loader *l, const struct record *rec)
{
	struct app *app = l->app;
	struct records *list = rec->kind == KIND_FAILURE        ? &app->failures
			       : rec->kind == KIND_RUNNING      ? &app->running
			       : rec->kind == KIND_CARRIED      ? &app->carried
			       : rec->kind == KIND_PEAK         ? &app->peaks
			       : rec->kind == KIND_BATCH        ? &app->batches
			       : rec->kind == KIND_UNREGISTERED ? &app->unregistered
			       : rec->kind == KIND_UNKEPT       ? &app->unkept
			       : rec->kind == KIND_BUILD        ? &app->builds
			       : rec->kind == KIND_STREAMEVENT  ? &app->stream_events
								: &app->storage;

	PUSH(l->arena, *list, rec_keep(l->arena, rec));
}

static void
add_profile(struct loader *l, const struct record *rec)
{
	void **kept = map_at_id(l->arena, &l->app->profiles_by_id, rec_int(rec, PROFILE_profileId));

	if (!*kept || str_cmp(rec->line, ((const struct record *)*kept)->line) > 0)
		*kept = rec_keep(l->arena, rec);
}

static void
add_begin(struct loader *l, const struct record *rec)
{
	struct app *app = l->app;
	int64_t format = rec_int(rec, BEGIN_format);
	/* Format 1 says that there was a filter, and not which. */
	struct str where = rec_text(rec, format > 1 ? BEGIN_where : BEGIN_filter);

	app->thinned |= app->begun.n && !str_eq(where, app->where);
	app->format = app->begun.n ? MIN(app->format, format) : format;
	format = MAX(format,
		     edition_named(rec_text(rec, BEGIN_edition), rec_text(rec, BEGIN_release)));
	app->edition = app->begun.n ? MIN(app->edition, format) : format;
	PUSH(l->arena, app->begun, arena_str(l->arena, rec_text(rec, BEGIN_source)));
	keep_text(l, &app->source, rec_text(rec, BEGIN_source));
	keep_text(l, &app->whole.id, rec_text(rec, BEGIN_appId));
	keep_text(l, &app->spark_version, rec_text(rec, BEGIN_sparkVersion));
	keep_text(l, &app->where, where);
}

static void
add_end(struct loader *l, const struct record *rec)
{
	pieces_add(l->arena, &l->app->ends, rec);
	if (!counts_read(&l->app->written, rec_int(rec, END_records),
			 rec_text(rec, END_laterRecords)))
		reader_fault(
			l->saved.in,
			"damaged end record: its counts are impossible; make it again from the log");
}

static void
add_fault(struct loader *l, const struct record *rec)
{
	struct str tool = rec_text(rec, FAULT_tool), message = rec_text(rec, FAULT_message),
		   source = rec_text(rec, FAULT_source);

	if (rec_int(rec, FAULT_fatal)) {
		reader_fatal(l->saved.in,
			     "%.*s stopped before the end of its input, so there is no report",
			     FMT(tool));
		return;
	}
	PUSH(l->arena, l->model->losses,
	     ((struct loss){arena_str(l->arena, rec_text(rec, FAULT_app)),
			    source.n ? arena_str(l->arena, message)
				     : arena_printf(l->arena, "%.*s lost records (%.*s)", FMT(tool),
						    FMT(message)),
			    arena_str(l->arena, source)}));
}

void
model_read(struct model *m, struct reader *in)
{
	static void (*const adders[KIND_UNKNOWN])(struct loader *, const struct record *) = {
		[KIND_STATE] = add_state,
		[KIND_TALLY] = add_tally,
		[KIND_LEDGER] = add_task_counts,
		[KIND_BUSY] = add_busy,
		[KIND_PROFILE] = add_profile,
		[KIND_FAILURE] = keep_record,
		[KIND_RUNNING] = keep_record,
		[KIND_CARRIED] = keep_record,
		[KIND_PEAK] = keep_record,
		[KIND_STORAGE] = keep_record,
		[KIND_UNREGISTERED] = keep_record,
		[KIND_UNKEPT] = keep_record,
		[KIND_BUILD] = keep_record,
		[KIND_BATCH] = keep_record,
		[KIND_STREAMEVENT] = keep_record,
		[KIND_SLOWEST] = add_slowest,
		[KIND_JOBSETTING] = add_job_setting,
		[KIND_PLANNED] = add_planned,

		[KIND_STAGE] = add_stage,
		[KIND_JOB] = add_job,
		[KIND_QUERY] = add_query,
		[KIND_EXECUTOR] = add_executor,
		[KIND_APPLICATION] = add_application,
		[KIND_SETTING] = add_setting,
		[KIND_NODE] = add_node,
		[KIND_DECLARE] = add_declaration,
		[KIND_DRIVER] = add_driver_update,
		[KIND_BEGIN] = add_begin,
		[KIND_END] = add_end,
	};
	struct loader *l = must_have(calloc(1, sizeof(*l)));
	struct record rec;

	l->model = m;
	l->arena = l->saved.arena = &m->arena;
	l->saved.in = in;
	while (reader_next(in, &rec)) {
		if (rec.kind != KIND_STATE && !reader_check(in, &rec))
			continue;
		if (rec.kind == KIND_UNKNOWN) {
			out_copy(&m->unknown, &rec);
		} else if (rec.kind == KIND_FAULT) {
			add_fault(l, &rec);
		} else if (!adders[rec.kind]) {
			reader_misplaced(in, &rec, BY_STAGESTAT);
		} else {
			if (!l->app || !str_eq(l->app->name, rec_text(&rec, FIELD_app)))
				l->app = app_named(m, rec_text(&rec, FIELD_app));
			counts_add(&l->app->seen, rec.kind, kinds[rec.kind].writer == BY_FACT);
			adders[rec.kind](l, &rec);
		}
	}
	m->covers = l->saved.covers;
	buf_free(&l->key);
	free(l);
}
