#include "state/state.h"
#include <math.h>

SAME_FIELD(STATE_covers, TALLY_covers);
SAME_FIELD(STATE_covers, LEDGER_covers);
SAME_FIELD(STATE_covers, BUSY_covers);
SAME_FIELD(STATE_records, TALLY_records);

bool
covers_agree(struct state_reader *r, enum covers covers)
{
	if (r->covers_known && covers != r->covers) {
		reader_fatal(
			r->in,
			"states that cover '%s' tasks cannot be mixed with those that cover '%s'; make them all with the same stagestat --tasks",
			covers_names[covers], covers_names[r->covers]);
		return false;
	}
	r->covers_known = true;
	r->covers = covers;
	return true;
}

/* Counts towards the limit that keeps all sums inside their types. */
static bool
count_fits(struct state_reader *r, int64_t count)
{
	if (count < 0 || count >= WELFORD_MAX_COUNT - r->samples)
		return false;
	r->samples += count;
	return true;
}

bool
state_read_head(struct state_reader *r, const struct record *rec, unsigned count_field)
{
	struct str word = rec_text(rec, STATE_covers);
	int covers = str_is(word, "all") ? COVERS_ALL : str_index(word, covers_names);

	if (covers < 0 || !count_fits(r, rec_int(rec, count_field))) {
		reader_fault(
			r->in,
			"damaged record: its covers or its %s column is impossible; make it again from the log",
			kinds[rec->kind].columns[count_field].name);
		return false;
	}
	return covers_agree(r, (enum covers)covers);
}

/* Returns the end of a number of the list that ends at `end`, or NULL if there is none at p. */
HOT const char *
read_run_number(const char *p, const char *end, int64_t *number)
{
	size_t n = digit_run(p);
	const char *stop = p + n;

	if (LIKELY(n && ((*stop == ',') | (*stop == '*') | (stop == end)))) {
		*number = digit_run_value(p, n);
		return stop;
	}
	while (stop < end && *stop != ',' && *stop != '*')
		stop++;
	return parse_int(str_span(p, stop), number) ? stop : NULL;
}

/* "value" or "value*count", ascending and separated by commas. */
static bool
read_runs(struct str text, struct run *runs, struct stats *s)
{
	int64_t left = s->w.count;

	s->runs = runs;
	for (const char *p = text.p, *end = p + text.n; p < end; s->run_count++) {
		int64_t numbers[2] = {0, 1};

		if (!(p = read_run_number(p, end, &numbers[0])) ||
		    (*p++ == '*' && (!(p = read_run_number(p, end, &numbers[1])) || *p++ == '*')))
			return false;
		if (s->run_count == SKETCH_MOST_RUNS || numbers[1] < 1 || numbers[1] > left ||
		    (s->run_count && numbers[0] <= runs[s->run_count - 1].value))
			return false;
		runs[s->run_count] = (struct run){numbers[0], numbers[1]};
		left -= numbers[1];
	}
	return !left;
}

/* Takes 13 hexadecimal digits. */
static bool
read_fraction(const char *p, uint64_t *bits)
{
	bool sound = true;

	for (const char *end = p + 13; p < end; p++) {
		sound &= is_digit(*p) | (*p >= 'a' && *p <= 'f');
		*bits = *bits << 4 | (uint64_t)((*p & 15) + 9 * (*p >> 6));
	}
	return sound;
}

static bool
read_m2(struct str text, double *m2)
{
	enum { EXPONENT_AT = sizeof("0x1.0123456789abcp") - 1 };
	uint64_t bits = 1;
	int64_t exponent;
	char *end = NULL;

	if (str_is(text, "0"))
		return true;
	/* As stagestat writes it. */
	if (text.n > EXPONENT_AT && str_starts(text, "0x1.") && text.p[EXPONENT_AT - 1] == 'p' &&
	    read_fraction(text.p + 4, &bits) && field_int(str_from(text, EXPONENT_AT), &exponent) &&
	    exponent > -200 && exponent < 200) {
		*m2 = ldexp((double)bits, (int)exponent - 52);
		return true;
	}
	if (text.n && is_digit(text.p[0]))
		*m2 = strtod(text.p, &end);
	return end == text.p + text.n && *m2 < 0x1p200;
}

static bool
read_total(struct str text, int128 *total)
{
	int64_t small;

	if (!field_int(text, &small))
		return parse_int128(text, total);
	*total = small;
	return true;
}

/* False if the field is neither empty, which gives NONE, nor an integer. */
HOT bool
optional_int(const struct record *rec, unsigned field, int64_t *value)
{
	*value = NONE;
	return !rec_text(rec, field).n || field_int(rec_text(rec, field), value);
}

static bool
read_stats(struct state_reader *r, const struct record *rec, struct stats *s)
{
	int64_t task;

	if (!field_int(rec_text(rec, STATE_count), &s->w.count) ||
	    !optional_int(rec, STATE_maxTask, &task))
		return false;
	if (!s->w.count)
		return rec_flaw(rec) < 0;
	s->largest = (struct origin){task == NONE ? NO_TASK : task,
				     state_intern(r, rec_text(rec, STATE_maxExecutor))};
	return count_fits(r, s->w.count) && read_total(rec_text(rec, STATE_total), &s->w.total) &&
	       field_int(rec_text(rec, STATE_min), &s->min) &&
	       field_int(rec_text(rec, STATE_max), &s->max) &&
	       s->w.total >= (int128)s->min * (s->w.count - 1) + s->max &&
	       s->w.total <= (int128)s->max * (s->w.count - 1) + s->min && s->min <= s->max &&
	       read_m2(rec_text(rec, STATE_m2), &s->w.m2) &&
	       read_runs(rec_text(rec, STATE_samples), r->runs, s);
}

/* Most lines are states, so each number is read once, and checked as it is read. */
bool
state_read(struct state_reader *r, const struct record *rec, struct registry *metrics,
	   struct state *s)
{
	struct str completion = rec_text(rec, STATE_completion);
	struct buf why = {0};
	int64_t unused;

	*s = (struct state){.executor = state_intern(r, rec_text(rec, STATE_executor)),
			    .has_completion = completion.n};
	if (!field_int(rec_text(rec, STATE_format), &unused) ||
	    !field_int(rec_text(rec, STATE_stageId), &s->stage) ||
	    !field_int(rec_text(rec, STATE_attempt), &s->attempt) ||
	    !field_int(rec_text(rec, STATE_records), &s->records) ||
	    !optional_int(rec, STATE_accumulatorId, &s->id) ||
	    !field_int(rec_text(rec, STATE_scale), &unused) ||
	    (completion.n && !field_int(completion, &s->completion))) {
		reader_check(r->in, rec);
		return false;
	}
	if (!state_read_head(r, rec, STATE_records))
		return false;
	s->metric = registry_of_text(r->arena, metrics,
				     rec_span(rec, STATE_source, STATE_aggregation), &why);
	if (!s->metric) {
		reader_fatal(r->in, "%s", buf_cstr(&why));
		buf_free(&why);
		return false;
	}
	if (read_stats(r, rec, &s->stats))
		return true;
	if (reader_check(r->in, rec))
		reader_fault(
			r->in,
			"damaged state of '%.*s': its count, total, min, max, m2 and samples do not fit together; make it again from the log",
			BRIEF(s->metric->m.name));
	return false;
}

bool
tally_read(struct state_reader *r, const struct record *rec, struct tally *t)
{
	int outcome = outcome_named(rec_text(rec, TALLY_outcome));

	if (!state_read_head(r, rec, STATE_records))
		return false;
	*t = (struct tally){
		.attempt = rec_int(rec, TALLY_attempt),
		.count = rec_int(rec, TALLY_records),
		.executor = state_intern(r, rec_text(rec, TALLY_executor)),
		.host = state_intern(r, rec_text(rec, TALLY_host)),
		.reason = state_intern(r, rec_text(rec, TALLY_reason)),
		.exception = state_intern(r, rec_text(rec, TALLY_exception)),
		.outcome = (enum outcome)MAX(outcome, 0),
		.speculative = rec_int(rec, TALLY_speculative) != 0,
	};
	if (outcome >= 0 && parse_int128(rec_text(rec, TALLY_duration), &t->duration_ms) &&
	    t->duration_ms <= (int128)INT64_MAX * t->count &&
	    t->duration_ms >= (int128)INT64_MIN * t->count)
		return true;
	reader_fault(
		r->in,
		"damaged tally: its outcome or its duration is impossible; make it again from the log");
	return false;
}

struct tally_detail *
tally_detail_read(const struct record *rec, struct tally_detail *to)
{
	for (unsigned i = TALLY_firstLaunch; i < TALLY_FIELDS; i++) {
		int64_t value = rec_int(rec, i);

		to->of[i - TALLY_firstLaunch] = value < 0 ? NONE : value;
	}
	return rec_text(rec, TALLY_retries).n ? to : NULL;
}

bool
task_counts_read(struct state_reader *r, const struct record *rec, struct task_counts *l)
{
	for (unsigned field = LEDGER_tasks; field <= LEDGER_omittedRecords; field++)
		if (!state_read_head(r, rec, field))
			return false;
	l->tasks += rec_int(rec, LEDGER_tasks);
	l->samples += rec_int(rec, LEDGER_samples);
	l->omitted_tasks += rec_int(rec, LEDGER_omittedTasks);
	l->omitted_records += rec_int(rec, LEDGER_omittedRecords);
	l->slowest += MAX(MIN(rec_int(rec, LEDGER_slowest), INT32_MAX),
			  rec_text(rec, LEDGER_slowest).n ? INT32_MIN : 0);
	return true;
}

void
tally_detail_add(struct tally_detail *to, const struct tally_detail *more)
{
	if ((uint64_t)DETAIL(more, firstLaunch) < (uint64_t)DETAIL(to, firstLaunch))
		DETAIL(to, firstLaunch) = DETAIL(more, firstLaunch);
	DETAIL(to, longest) = MAX(DETAIL(to, longest), DETAIL(more, longest));
	for (size_t i = TALLY_retries - TALLY_firstLaunch; i < COUNT(to->of); i++)
		if (more->of[i] >= 0 &&
		    __builtin_add_overflow(MAX(to->of[i], 0), more->of[i], &to->of[i]))
			to->of[i] = INT64_MAX;
}
