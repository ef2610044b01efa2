/* Random jq programs give the same results, and the same errors, of a pruned event as of a whole
 * one. */
#include "documents.h"
#include "evparse/pruned.h"
#include <jq.h>

/* libjq is slow to compile, so each batch of programs is compiled as one. */
enum { BATCHES = 12, PROGRAMS = 150, EVENTS = 25 };

/* In a form, P stands for any program, T for one that binds tightly, and K for a step of a path. */
static const char *const steps[] = {
	".a",  ".b",  ".\"c d\"", "[\"c d\"]", "[ \"a\" ]", "[]",    "[]?",  ".a?",
	" .b", "[0]", "[1:]",     ".a",        "[\"b\"]",   "[.b?]", ".and", "[\"\\u0061\"]"};
static const char *const terms[] = {
	".aK",       ".bK",         ".aKK",   ".[\"c d\"]K", ".\"c d\"",   ".a",
	".b",        ".[]?",        ".",      "(P)K",        "(P)",        "[P]",
	"select(P)", "select(P)K",  "map(P)", "first(P)",    "first(P)K",  "1.5e-1",
	"\"a\"",     "\"|\\\"]\"",  "null",   "true",        "empty",      "[]",
	"length",    "keys",        "not",    "tojson",      "has(\"a\")", "any(.[]?; P)",
	"{a}",       "\"\\(P)\"",   "[..]",   "path(.a)",    "del(.b)",    "to_entries",
	"@json",     "limit(1; P)", "error"};
static const char *const programs[] = {"T",
				       "T",
				       "T",
				       "T | P",
				       "T | P",
				       "T|T|T",
				       "T == T",
				       ".a | map(T?)",
				       ".b | map(.)",
				       "T, T | T",
				       "T // T",
				       "T and T",
				       "T + T",
				       "-T",
				       "T as $x | P",
				       "T as $x | T | [$x]",
				       "1, T as $x | T",
				       "if P then P else P end",
				       "if T then T elif T then T else T end | T",
				       "try T catch 1",
				       ".a |= T",
				       ".b = T | T",
				       "reduce T as $x (0; $x)",
				       "def select(f): .b; select(T) | T",
				       "T # | .a\n | T"};

static void
add_form(struct buf *to, const char *form, int depth)
{
	for (const char *p = form; *p; p++) {
		if (*p == 'P')
			add_form(to, depth > 0 ? PICK(programs) : "T", depth - 1);
		else if (*p == 'T')
			add_form(to,
				 terms[random_below(depth < 0         ? 7
						    : random_below(2) ? 17
								      : COUNT(terms))],
				 depth - 1);
		else if (*p == 'K')
			add_form(to, PICK(steps), depth);
		else
			buf_char(to, *p);
	}
}

static void
add_event(struct buf *to, int depth, bool is_object)
{
	static const char *const keys[] = {"a",       "a",   "b",     "c d",
					   "\\u0061", "and", "other", "a\\u0000"};

	buf_char(to, is_object ? '{' : '[');
	for (size_t n = random_below(7); n--; buf_add(to, n ? S(",") : S(""))) {
		if (is_object)
			buf_printf(to, "\"%s\":", PICK(keys));
		add_space(to);
		if (depth && random_below(4))
			add_event(to, depth - 1, random_below(4));
		else
			add_value(to, 1);
	}
	buf_char(to, is_object ? '}' : ']');
}

/* The text of all that the program of this number yields. Consumes `event`. */
static jv
results(jq_state *jq, int number, jv event)
{
	jq_start(jq, JV_ARRAY(jv_number(number), event), 0);

	jv all = jq_next(jq);
	CHECK(jv_is_valid(all));
	return jv_dump_string(all, 0);
}

/* Returns how many of the events were pruned. */
static int
check_program(jq_state *jq, int number, const struct reach *reach, const char *program)
{
	struct buf text = {0};
	int pruned = 0;

	for (int i = 0; i < EVENTS; i++, text.n = 0) {
		add_event(&text, 2, true);

		jv part = parse_pruned(reach, as_line(&text)),
		   whole = jv_parse_sized(text.p, (int)text.n);
		pruned += !jv_equal(jv_copy(part), jv_copy(whole));
		if (!jv_equal(results(jq, number, part), results(jq, number, whole))) {
			fprintf(stderr, "%s\ndiffers on %s\n", program, buf_cstr(&text));
			exit(1);
		}
	}
	buf_free(&text);
	return pruned;
}

static int
check_batch(void)
{
	struct arena a = {0};
	struct reach reaches[PROGRAMS] = {0};
	const char *texts[PROGRAMS];
	struct buf all = {0}, one = {0};
	jq_state *jq = jq_init();
	int pruned = 0;

	buf_add(&all, S(".[0] as $n | .[1] | [try (if false then 0 "));
	for (int i = 0; i < PROGRAMS; i++, one.n = 0) {
		add_form(&one, "P", 1 + i % 3);
		texts[i] = arena_str(&a, buf_str(&one)).p;
		reach_add(&reaches[i], &a, texts[i], i % 2);
		buf_printf(&all, "elif $n == %d then (%s)%s ", i, texts[i], i % 2 ? " | not" : "");
	}
	buf_add(&all, S("else 0 end) catch [\"error\", .]]"));
	CHECK(jq_compile(jq, buf_cstr(&all)));
	for (int i = 0; i < PROGRAMS; i++)
		pruned += check_program(jq, i, &reaches[i], texts[i]);
	jq_teardown(&jq);
	buf_free(&all);
	buf_free(&one);
	arena_free(&a);
	return pruned;
}

int
main(void)
{
	int pruned = 0;

	scan_choose(NULL);
	for (int i = 0; i < BATCHES; i++)
		pruned += check_batch();
	/* Or else giving up on every program would pass. */
	CHECK(!scan.predicts || pruned > BATCHES * PROGRAMS * EVENTS / 8);
	return 0;
}
