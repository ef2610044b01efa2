#include "evparse/log.h"
#include "base/diag.h"
#include "evparse/fields.h"
#include "record/revisions.h"
#include <inttypes.h>

enum { MOST_HELD_BYTES = 1 << 20 };

static const struct piece empty_piece = {.part = NONE, .first_task = NONE};

void
log_init(struct spark_log *log)
{
	log->held = log->head = (struct out){.in_memory = true, .no_headers = true};
	log->piece = empty_piece;
}

static void
write_last_end(struct spark_log *log)
{
	if (log->last_end.n)
		out_expect(&log->out, KIND_END);
	buf_add(&log->out.text, buf_str(&log->last_end));
	log->last_end.n = 0;
}

void
log_finish(struct spark_log *log)
{
	write_last_end(log);
	buf_free(&log->held.text);
	buf_free(&log->last_end);
	buf_free(&log->scratch);
	buf_free(&log->job_settings);
	arena_free(&log->rdds.arena);
	starts_free(&log->starts);
	buf_free(&log->head.text);
	for (size_t i = 0; i < COUNT(log->spelled); i++)
		buf_free(&log->spelled[i]);
	log_forget(log);
	arena_free(&log->names);
	arena_free(&log->app_names.arena);
	json_free(&log->json);
	accumulables_free(&log->accumulables);
	expressions_free(&log->expressions);
}

/* A file's name joins id and attempt with an underscore, which only YARN's ids let us undo. */
static struct str
without_attempt(struct str app)
{
	struct str rest = app;
	int64_t number;

	if (str_drop_prefix(&rest, "application_") && parse_int(str_take(&rest, '_'), &number) &&
	    parse_int(str_take(&rest, '_'), &number) && parse_int(rest, &number))
		app.n -= rest.n + 1;
	return app;
}

/* A log that neither starts its application nor has it in its name is known by its first event. */
static struct str
context_of(struct spark_log *log, const struct app_start *start)
{
	if (start || log->identity.context.n || log->file->part != NONE || !log->json.line.n)
		return log->identity.context;
	return arena_printf(&log->names, "%016" PRIx64, hash_str(log->json.line, 0));
}

static struct signature
signature_of(struct spark_log *log, const struct app_start *start)
{
	struct signature s = {.context = signature_of_context(log->identity.context)};
	struct buf name = {0};

	if (start) {
		put_free_text(&name, start->name);
		s.start = signature_of_start(start->time, buf_str(&name));
		buf_free(&name);
	}
	return s;
}

static void
choose_identity(struct spark_log *log, const struct app_start *start)
{
	struct buf app = {0};

	if (start)
		token_put(&app, start->id);

	size_t id_length = app.n;
	if (id_length && start->attempt.type > JSON_NULL && start->attempt.text.n) {
		buf_char(&app, '_');
		token_put(&app, start->attempt);
	}
	if (!app.n || (log->forced_app.n && !str_eq(log->forced_app, buf_str(&app)))) {
		app.n = 0;
		escape_field(&app, log->forced_app.n ? log->forced_app : log->file->fallback);
		id_length = without_attempt(buf_str(&app)).n;
	}
	log->identity.context = context_of(log, start);
	log->identity.app = log->forced_app.n ? arena_str(&log->names, buf_str(&app))
					      : app_names_choose(&log->app_names, buf_str(&app),
								 signature_of(log, start));
	log->identity.id = (struct str){log->identity.app.p, id_length};
	buf_free(&app);
}

static void
release_held(struct spark_log *log)
{
	for (struct str rest = buf_str(&log->held.text); rest.n;) {
		struct str line = str_take(&rest, '\n');

		out_begin(&log->out, kind_named(str_take(&line, '\t')), log->identity.app);
		buf_add(&log->out.text, line);
		out_end(&log->out);
	}
	log->held.text.n = 0;
}

void
log_begin_piece(struct spark_log *log, const struct app_start *start)
{
	struct out *o = &log->out;

	if (log->piece.begun)
		return;
	if (!log->identity.app.n)
		choose_identity(log, start);
	log->piece.begun = true;
	log->pieces++;
	out_begin(o, KIND_BEGIN, log->identity.app);
	out_int(o, RECORD_FORMAT);
	out_masked(o, log->file->name);
	out_text(o, log->identity.id);
	out_text(o, log->piece.spark_version);
	out_word(o, log->expressions.filters.n ? "where" : "");
	out_masked(o, log->expressions.filters);
	out_text(o, log->identity.context);
	out_word(o, EDITION_WORDS);
	out_end(o);
	write_last_end(log);
	o->written = (struct record_counts){0};
	release_held(log);
}

int64_t
log_place_of_piece(const struct spark_log *log)
{
	enum { DATE_DIGITS = 12 };
	struct str name = log->file->fallback;
	int64_t minute = 0;
	size_t digits = 0;

	/* The first part has Spark's version, or Databricks' header with no rollover before it. */
	if (!log->file->in_series || log->piece.has_start || log->piece.part == 1 ||
	    (log->piece.part == NONE && log->piece.spark_version.n))
		return log->piece.part;
	/* Databricks' parts are eventlog-YYYY-MM-DD--HH-MM, and then eventlog. */
	for (size_t i = 0; i < name.n && digits < DATE_DIGITS; i++) {
		minute = is_digit(name.p[i]) ? 10 * minute + (name.p[i] - '0') : minute;
		digits += is_digit(name.p[i]);
	}
	return FIRST_DATED_PART + (digits ? minute : (int64_t)power_of_ten(DATE_DIGITS));
}

/* Empties the sets, of which there is one for each outcome. */
static void
out_ended_tasks(struct out *o, struct idset *by_outcome)
{
	struct ended_tasks ended = {0};

	for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
		idset_list(&by_outcome[outcome], &ended, outcome);
		idset_free(&by_outcome[outcome]);
	}
	out_blank(o, 1);
	ended_print(&o->text, &ended);
}

/*
 * The end record waits for the next piece's begin. Were it written first, evparse could be
 * killed between the two, and half of its logs would pass for all of them.
 */
void
log_end_piece(struct spark_log *log)
{
	const struct piece *p = &log->piece;

	log_must_begin(log);
	diag_more(p->repeated, log->file->name.p, "task ends came again");
	plans_write_all(&log->plans, &log->out, log->identity.app, log_place_of_piece(log));

	struct out end = {.text = log->last_end, .in_memory = true, .no_headers = true};
	bool compact = log->file->compact;
	/* Only a log's first part starts the application: this name just looks like a part's. */
	int64_t part = p->has_start && p->part > 1 && !compact && !log->cut.count ? NONE : p->part;

	out_begin(&end, KIND_END, log->identity.app);
	out_masked(&end, log->file->name);
	out_int(&end, log->out.written.records);
	out_fixed(&end, p->lines, 0);
	out_fixed(&end, p->damaged, 0);
	out_int(&end, p->cut);
	out_int(&end, compact ? 1 : part);
	out_int(&end, part);
	out_int(&end, compact);
	out_int(&end, p->has_start);
	out_int(&end, p->has_end);
	out_int(&end, p->first_task);
	out_fixed(&end, p->repeated, 0);
	out_later_records(&end, &log->out.written);
	out_int(&end, p->doubled);
	out_ended_tasks(&end, log->ended_in_part);
	out_fixed(&end, p->untimed, 0);
	out_fixed_if(&end, log->cut.count, log->cut.count, 0);
	out_end(&end);
	log->last_end = end.text;
	log->piece = empty_piece;
}

void
log_forget(struct spark_log *log)
{
	log->identity = (struct identity){0};
	for (size_t i = 0; i < OUTCOMES; i++)
		idset_free(&log->ended_tasks[i]);
	idset_free(&log->ended_jobs);
	idset_free(&log->ended_queries);
	plans_free(&log->plans);
	accumulables_retyped(&log->accumulables, INT64_MIN);
}

uint64_t
log_line(struct spark_log *log, uint64_t line)
{
	if (log->cut.from && !log->lines_before_cut)
		log->lines_before_cut = cut_lines_before(&log->cut, log->cut_fd);
	return log->lines_before_cut + line;
}

bool
log_task_is_repeated(struct spark_log *log, int64_t task, enum outcome outcome)
{
	if (idset_add(&log->ended_tasks[outcome], task)) {
		if (log->file->part != NONE || log->file->in_series)
			idset_add(&log->ended_in_part[outcome], task);
		return false;
	}
	if (diag_first_few(&log->piece.repeated))
		fault("%s:%" PRIu64 ": the end of task %" PRId64
		      " is given twice, and is counted once",
		      log->file->name.p, log_line(log, log->line), task);
	return true;
}

void
log_note_end(struct spark_log *log, struct idset *ended, const char *noun, int64_t id)
{
	if (idset_add(ended, id) || log->piece.doubled)
		return;
	log->piece.doubled = true;
	fault("%s:%" PRIu64 ": the end of %s %" PRId64
	      " is given twice, so a part of this log is; join each part once",
	      log->file->name.p, log_line(log, log->line), noun, id);
}

struct out *
log_record(struct spark_log *log, enum kind kind)
{
	log_must_begin(log);
	out_begin(&log->out, kind, log->identity.app);
	return &log->out;
}

struct out *
log_head(struct spark_log *log, enum kind kind)
{
	log_must_begin(log);
	log->head.text.n = 0;
	out_begin(&log->head, kind, log->identity.app);
	return &log->head;
}

struct out *
log_early_record(struct spark_log *log, enum kind kind)
{
	if (log->identity.app.n || log->held.text.n > MOST_HELD_BYTES)
		return log_record(log, kind);
	out_begin(&log->held, kind, S(""));
	return &log->held;
}
