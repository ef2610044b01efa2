#include "catalog/normalise.h"
#include "base/predict.h"
#include "catalog/value.h"
#include <inttypes.h>

enum { RECENT_IDS = 4096 };

/* One name and metricType, as updates give them. */
struct rule {
	struct metric metric;
	struct str key;     /* "name\ttype\t" */
	struct str meaning; /* "\tunit\tscale\tfamily\taggregation\n" */
	bool plain;         /* its digits are stored as they stand, under the same name */
};

struct refusal {
	struct str name, place, value;
	enum value_form form;
	uint64_t count;
};

struct normaliser {
	const struct catalog *catalog;
	struct reader *in;
	struct out *out;
	struct arena arena;
	struct map rules, refusals;
	VEC(struct refusal *) refused;
	struct buf declared; /* what the user's catalogs change about the task metrics */
	struct buf task;     /* how the current task's updates start: up to their outcome */
	const struct rule *recent[RECENT_IDS]; /* by accumulator id: a guess, always checked */
};

static const struct rule *
rule_for(struct normaliser *n, const struct record *rec)
{
	struct str key = rec_span(rec, UPDATE_metricName, UPDATE_metricType);

	key.n++;

	void **slot = map_at(&n->arena, &n->rules, key);
	if (*slot)
		return *slot;

	struct rule *rule = *slot = NEW(&n->arena, struct rule);
	struct str rest = rule->key = arena_str(&n->arena, key);
	struct str name = str_take(&rest, '\t'), type = str_take(&rest, '\t');
	const struct entry *entry = catalog_describe(n->catalog, name, type, &rule->metric);
	struct buf meaning = {0};

	metric_print(&meaning, &rule->metric, '\t');
	rule->meaning = arena_printf(&n->arena, "\t%s\n", buf_cstr(&meaning));
	rule->plain = !entry || (!entry->metric.places && str_eq(name, rule->metric.name));
	buf_free(&meaning);
	return rule;
}

static void
note_refusal(struct normaliser *n, struct str name, struct str value, enum value_form form)
{
	void **slot = map_at(&n->arena, &n->refusals, name);
	struct refusal *r = *slot;

	if (!r) {
		r = *slot = NEW(&n->arena, struct refusal);
		*r = (struct refusal){
			name, arena_printf(&n->arena, "%s:%" PRIu64, n->in->name, n->in->line),
			arena_printf(&n->arena, "%.*s", BRIEF(value)), form, 0};
		PUSH(&n->arena, n->refused, r);
	}
	r->count++;
}

static void
convert(struct normaliser *n, const struct record *rec)
{
	const struct rule *rule = rule_for(n, rec);
	struct str text = rec_text(rec, UPDATE_value);
	int64_t stored = 0, id;
	enum value_form form = value_read(&rule->metric, text, &stored);

	if (value_is_refused(form))
		note_refusal(n, rule->metric.name, text, form);
	out_begin(n->out, rec->kind == KIND_UPDATE ? KIND_SAMPLE : KIND_TOTAL,
		  rec_span(rec, UPDATE_app, UPDATE_accumulatorId));
	out_text(n->out, rule->metric.name);
	out_text(n->out, rule->metric.type);
	out_fixed_if(n->out, value_is_sample(form), stored, 0);
	buf_add(&n->out->text, rule->meaning);
	out_added(n->out, 1);
	if (rule->plain && rec->kind == KIND_UPDATE &&
	    field_int(rec_text(rec, UPDATE_accumulatorId), &id))
		n->recent[(uint64_t)id % RECENT_IDS] = rule;
}

static void
remember_task(struct normaliser *n, struct str fields)
{
	n->task.n = 0;
	buf_add(&n->task, S("update\t"));
	buf_add(&n->task, fields);
	buf_char(&n->task, '\t');
}

/*
 * Converts the update at `line` if it is of the current task, of an accumulator seen lately,
 * and plain digits: it needs no splitting and no arithmetic. Returns the next line, or NULL.
 */
PREDICTS HOT const char *
convert_predicted(struct normaliser *n, const char *line, struct str task)
{
	if (!predicted(line, task))
		return NULL;

	const char *p = line + task.n;
	size_t digits = digits_at(p);
	const struct rule *rule = n->recent[(uint64_t)digits_value(p, digits) % RECENT_IDS];

	if (p[digits] != '\t' || !rule || !predicted(p + digits + 1, rule->key))
		return NULL;
	p += digits + 1 + rule->key.n;
	digits = digits_at(p);
	if (p[digits] != '\n' || !digits || ((p[0] == '0') & (digits > 1)))
		return NULL;

	size_t length = (size_t)(p - line) + digits;
	char *to = buf_room(&n->out->text, length + rule->meaning.n);

	copy_predicted(to, line, length);
	memcpy(to, "sample", strlen("sample"));
	buf_upto(&n->out->text, copy_wide(to + length, rule->meaning.p, rule->meaning.n));
	out_added(n->out, 1);
	return line + length + 1;
}

/* An accumulator is recent only once it has had a sample, and so the columns have been named. */
PREDICTS static void
convert_predicted_run(struct normaliser *n)
{
	const struct str task = buf_str(&n->task);
	struct reader *in = n->in;

	for (const char *next; in->next < in->end && (next = convert_predicted(n, in->next, task));)
		reader_skip(in, next);
}

static void
pass_task(struct normaliser *n, const struct record *rec)
{
	if (!n->declared.n) {
		out_copy(n->out, rec);
		return;
	}
	out_begin(n->out, KIND_TASK, rec_span(rec, TASK_app, TASK_declared - 1));
	out_text(n->out, buf_str(&n->declared));
	buf_add(&n->out->text, str_from(rec->line, rec->ends[TASK_declared]));
	out_end(n->out);
}

/* A task record stands alone too, so it carries any change that a catalog makes to its metrics. */
static void
list_declared(struct normaliser *n)
{
	EACH (it, n->catalog->entries) {
		const struct entry *e = *it, *now = catalog_task_metric(n->catalog, e->metric.name);

		if (e->replaced && e->metric.source == SOURCE_TASK && now &&
		    str_eq(e->file, n->catalog->entries.at[0]->file)) {
			buf_printf(&n->declared, "%s%.*s=", n->declared.n ? ";" : "",
				   FMT(e->metric.name));
			metric_print(&n->declared, &now->metric, ',');
		}
	}
}

void
normalise(const struct catalog *catalog, struct reader *in)
{
	struct normaliser n = {.catalog = catalog, .in = in, .out = in->out};
	struct record rec;

	list_declared(&n);
	while (reader_next(in, &rec)) {
		if (rec.kind == KIND_UPDATE || rec.kind == KIND_COMPLETION)
			convert(&n, &rec);
		else if (rec.kind == KIND_TASK)
			pass_task(&n, &rec);
		else
			out_copy(n.out, &rec);
		if (scan.predicts && (rec.kind == KIND_TASK || rec.kind == KIND_UPDATE)) {
			remember_task(&n, rec_span(&rec, UPDATE_app, UPDATE_outcome));
			convert_predicted_run(&n);
		}
	}
	EACH (it, n.refused) {
		const struct refusal *r = *it;

		warning("%s: '%.*s' has %" PRIu64
			" unreadable value%s, such as '%s', left out of its statistics: %s",
			r->place.p, BRIEF(r->name), r->count, r->count == 1 ? "" : "s", r->value.p,
			value_rule(r->form));
	}
	buf_free(&n.declared);
	buf_free(&n.task);
	arena_free(&n.arena);
}
