#include "evparse/expressions.h"
#include "base/cli.h"
#include "evparse/pruned.h"
#include "record/record.h"
#include <inttypes.h>
#include <jq.h>
#include <math.h>
#include <stdio.h>

static void
note_error(void *context, jv message)
{
	struct buf *first = context;

	message = jq_format_error(message);
	if (!first->n && jv_get_kind(message) == JV_KIND_STRING) {
		struct str text = str_of(jv_string_value(message));

		str_drop_prefix(&text, "jq: ");
		str_drop_prefix(&text, "error: ");
		buf_add(first, text);
	}
	jv_free(message);
}

static jv
no_more_input(jq_state *jq, void *context)
{
	(void)jq;
	(void)context;
	return jv_invalid();
}

/* For jq's debug, which libjq 1.6 would crash on if it had nowhere to write. */
static void
show_debug(void *context, jv value)
{
	(void)context;
	value = jv_dump_string(value, 0);
	warning("debug: %s", jv_string_value(value));
	jv_free(value);
}

static jq_state *
compile(const char *option, const char *program)
{
	jq_state *jq = must_have(jq_init());
	struct buf error = {0};

	/* libjq would load ~/.jq, and a pipeline must mean the same for everyone. */
	unsetenv("HOME");
	/* Without these three, `import` aborts the process. */
	jq_set_attr(jq, jv_string("JQ_LIBRARY_PATH"), jv_array());
	jq_set_attr(jq, jv_string("JQ_ORIGIN"), jv_string("."));
	jq_set_attr(jq, jv_string("PROGRAM_ORIGIN"), jv_string("."));
	jq_set_input_cb(jq, no_more_input, NULL);
	jq_set_debug_cb(jq, show_debug, NULL);
	jq_set_error_cb(jq, note_error, &error);
	if (!program[strspn(program, " \t\n")])
		cli_refuse("%s needs a jq program", option);
	if (!jq_compile(jq, program))
		die(EXIT_USAGE, "%s: bad jq program: %s", option, buf_cstr(&error));
	jq_set_error_cb(jq, NULL, NULL);
	buf_free(&error);
	return jq;
}

void
expressions_add_where(struct expressions *e, const char *program)
{
	PUSH(&e->arena, e->all, ((struct expression){.program = compile("--where", program)}));
	reach_add(&e->event, &e->arena, program, true);
	e->filters = arena_printf(&e->arena, "%.*s%s(%s)", FMT(e->filters),
				  e->filters.n ? " and " : "", program);
}

void
expressions_add_define(struct expressions *e, const char *name_and_program)
{
	struct str program = str_of(name_and_program), name = str_take(&program, '=');
	struct buf field = {0};

	if (!name.n || !program.n || name.p[0] == '.' || program.p[0] == '=')
		cli_refuse("--define takes NAME=JQ, not '%s'", name_and_program);
	/* A script may have defined one before Spark's own was a task metric; its own then holds.
	 */
	if (is_later_task_metric(name))
		e->replaced_fields |= (uint64_t)1 << task_metric_named(name);
	else if (task_metric_named(name) >= 0)
		cli_refuse("--define: '%.*s' is one of Spark's task metrics; choose another name",
			   FMT(name));
	escape_field(&field, name);
	EACH (other, e->all)
		if (str_eq(other->name, buf_str(&field)))
			cli_refuse("--define: '%.*s' is defined twice", FMT(name));
	PUSH(&e->arena, e->all,
	     ((struct expression){.program = compile("--define", program.p),
				  .name = arena_str(&e->arena, buf_str(&field))}));
	reach_add(&e->event, &e->arena, program.p, false);
	buf_free(&field);
}

/* Consumes `value`. */
static void
put_json(struct buf *to, jv value)
{
	if (jv_get_kind(value) != JV_KIND_STRING)
		value = jv_dump_string(value, 0);
	escape_field(to, (struct str){jv_string_value(value),
				      (size_t)jv_string_length_bytes(jv_copy(value))});
	jv_free(value);
}

/* Consumes `result`. Anything but a number is left for accumnorm to read or to refuse. */
static void
take_sample(struct expression *x, jv result, struct buf *why)
{
	double number = jv_get_kind(result) == JV_KIND_NUMBER ? jv_number_value(result) : 0.5;

	if (isnan(number))
		buf_add(&x->value, S("NaN"));
	else if (fabs(number) >= 0x1p53) /* 2^53 itself may be 2^53 + 1, rounded */
		buf_printf(
			why,
			"the result %.17g is past 2^53, where jq's numbers are no longer exact; it is left out",
			number);
	else if (number == floor(number))
		buf_printf(&x->value, "%" PRId64, (int64_t)number);
	else if (jv_get_kind(result) != JV_KIND_NULL)
		put_json(&x->value, jv_copy(result));
	jv_free(result);
}

/* Consumes an invalid value, and appends its message if it has one. */
static void
take_error(jv invalid, struct buf *why)
{
	if (jv_invalid_has_msg(jv_copy(invalid))) {
		buf_add(why, S("jq: "));
		put_json(why, jv_invalid_get_msg(jv_copy(invalid)));
	}
	jv_free(invalid);
}

/* Returns whether any result was true. */
static bool
run(struct expression *x, jv event, struct buf *why)
{
	bool truth = false;
	jv result;

	jq_start(x->program, event, 0);
	for (int i = 0; jv_is_valid(result = jq_next(x->program)); i++) {
		truth |=
			jv_get_kind(result) != JV_KIND_NULL && jv_get_kind(result) != JV_KIND_FALSE;
		if (x->name.n && !i) {
			take_sample(x, result, why);
			continue;
		}
		jv_free(result);
		if (x->name.n)
			buf_add(why,
				S("it gives several results for one task; combine them, as in [...] | add"));
		if (x->name.n || truth)
			return truth;
	}
	take_error(result, why);
	return truth;
}

bool
expressions_run(struct expressions *e, struct str text, bool define)
{
	jv event = parse_pruned(&e->event, text);
	struct buf why = {0};
	bool keep = true;

	e->complaints.n = 0;
	/* The filters go first: a definition need only make sense for the tasks that are kept. */
	for (int defining = 0; defining <= define; defining++) {
		EACH (x, e->all) {
			if (!keep || defining != (x->name.n > 0))
				continue;
			why.n = x->value.n = 0;
			if (!jv_is_valid(event))
				take_error(jv_copy(event), &why);
			keep = (jv_is_valid(event) && run(x, jv_copy(event), &why)) || defining;
			if (why.n)
				x->value.n = 0;
			if (why.n && !x->failures++)
				PUSH(&e->arena, e->complaints,
				     arena_printf(&e->arena, "%s%.*s: %s",
						  defining ? "--define " : "--where", FMT(x->name),
						  buf_cstr(&why)));
		}
	}
	jv_free(event);
	buf_free(&why);
	return keep;
}

void
expressions_free(struct expressions *e)
{
	EACH (x, e->all) {
		if (x->failures > 1)
			warning("%s%.*s failed on %" PRIu64 " tasks in all",
				x->name.n ? "--define " : "--where", FMT(x->name), x->failures);
		jq_teardown(&x->program);
		buf_free(&x->value);
	}
	arena_free(&e->arena);
}
