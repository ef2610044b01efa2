/* effects.c - costs that catalog/effects.yaml puts down to a setting, or to a node of a plan. */
#include "rollup/advice/review.h"
#include <ctype.h>

/* Only a value that was given counts, and only where Spark reads it. */
static bool
is_set_so(struct finding *f, struct stage_view *v, const struct yaml *effect)
{
	const struct app *app = v->study->app;
	struct str name = yaml_text(effect, "setting"),
		   value = setting_in_job(app, v->job, name.p, NULL);

	if (!value.n)
		return false;

	const struct yaml *setting = known_entry(app->knowledge, SETTINGS, name);
	double amount = amount_of(setting, value);
	char *lower = (char *)arena_str(v->arena, value).p;

	for (size_t i = 0; i < value.n; i++)
		lower[i] = (char)tolower((unsigned char)lower[i]);
	return setting_counts(f, v->job, setting) &&
	       (yaml_matches(effect, "is", str_of(lower)) ||
		(amount > 0 && amount < amount_of(setting, yaml_text(effect, "below"))) ||
		amount > amount_of(setting, yaml_text(effect, "above"))) &&
	       (!yaml_is_true(effect, "givesTasks") ||
		(2 * amount >= v->tasks && amount <= 2 * v->tasks));
}

/* Whether the effect holds in the stage. One that names no operator needs no node. */
static bool
holds(struct finding *f, struct stage_view *v, const struct yaml *effect,
      const struct plan_node **node)
{
	*node = NULL;
	return (!yaml_member(effect, "setting") || is_set_so(f, v, effect)) &&
	       (!(yaml_member(effect, "operator") || yaml_member(effect, "nodeName")) ||
		(*node = fitting_in(v->study, v->top, effect).largest));
}

/* Those that it took or those that it gave, whichever are more. */
static double
rows_through(const struct plan_node *n)
{
	return n && !is_source(n) ? fmax(plan_amount(n, VOLUME_ROWS), (double)n->volume->rows_in)
				  : plan_amount(n, VOLUME_ROWS);
}

static double
rows_of_operators(const struct stage_view *v)
{
	double rows = 0;

	for (size_t i = 0; v->top && i < v->top->part.n; i++)
		if (v->top->part.at[i]->type.role <= ROLE_MINOR)
			rows += rows_through(v->top->part.at[i]);
	return rows;
}

/* How often a node made a costly call that it had made already for that row. */
static double
repeated_calls(struct stage_view *v, const struct plan_node *n)
{
	struct calls calls = calls_in(v->arena, plan_fact(n, NODE_text));
	struct map seen = {0};
	double count = 0;

	EACH (call, calls) {
		if (!is_costly_call(v->study, call))
			continue;
		count += map_get(&seen, call->whole) != NULL;
		*map_at(v->arena, &seen, call->whole) = v;
	}
	return count * rows_through(n);
}

static double
units_in(struct stage_view *v, const struct yaml *effect, const struct plan_node *n)
{
	struct str unit = yaml_text(effect, "per");
	double rows = rows_through(n);

	if (str_is(unit, "batch"))
		return rows / fmax(view_amount(v, yaml_text(effect, "setting").p), 1);
	if (str_is(unit, "droppedRow"))
		return n && 2 * rows_kept(n) < rows ? rows - rows_kept(n) : 0;
	return str_is(unit, "row")            ? rows
	       : str_is(unit, "operatorRow")  ? rows_of_operators(v)
	       : str_is(unit, "repeatedCall") ? repeated_calls(v, n)
	       : str_is(unit, "task")         ? v->tasks
	       : str_is(unit, "inputByte")    ? SUM(v, input_bytesRead)
	       : str_is(unit, "outputByte")   ? SUM(v, output_bytesWritten)
	       : str_is(unit, "shuffleByte")  ? SUM(v, sw_bytesWritten)
					      : INFINITY;
}

/* The trials were of Spark's own engine. */
static bool
claim_effect(struct stage_view *v, struct claim *c, const struct yaml *effect,
	     const struct plan_node *n)
{
	if (yaml_member(effect, "per") &&
	    (uses_the_gpu_plugin(v->study->app) || uses_photon(v->study->app)))
		return false;
	for (enum part part = PART_LOST; part < PART_STAGE; part++)
		if (yaml_matches(effect, "raises", str_of(part_names[part])))
			claim_parts(c, v, UINT64_C(1) << part);
	if (n)
		claim_node(c, v, n);
	c->sort = effect;

	double units = units_in(v, effect, n);
	return !(1000 * claimed_ms(c, v) < units * yaml_number(effect, "leastMicros", 0)) &&
	       claim_share(c, v, 1, units * yaml_number(effect, "micros", 1) / 1000);
}

static bool
is_given_anywhere(const struct app *app, struct str name)
{
	EACH (s, app->settings)
		if (str_eq((*s)->name, name))
			return true;
	for (size_t i = 0; i < app->job_settings.cap; i++) {
		struct str key =
			app->job_settings.slots[i].key ? *app->job_settings.slots[i].key : S("");

		if (str_eq(str_take(&key, '\t'), name))
			return true;
	}
	return false;
}

void
survey_effects(struct review *r)
{
	EACH (it, known(r->app->knowledge, EFFECTS)->all)
		if (!yaml_member(*it, "setting") ||
		    is_given_anywhere(r->app, yaml_text(*it, "setting")))
			PUSH(&r->page.arena, r->effects, *it);
}

/* Of the effects that make a finding of this rule, the stage gets the costliest. */
const char *
sees_effect(struct finding *f, struct stage_view *v, struct claim *c)
{
	const struct plan_node *n, *best = NULL;
	bool of_settings = str_is(f->rule->name, "setting");

	EACH (it, f->review->effects) {
		struct claim own = {v->stage};

		if ((yaml_member(*it, "setting") != NULL) == of_settings &&
		    yaml_member(*it, "says") && holds(f, v, *it, &n) &&
		    claim_effect(v, &own, *it, n) &&
		    own.share * claimed_ms(&own, v) > c->share * claimed_ms(c, v)) {
			*c = own;
			best = n;
		}
	}
	if (best && f->telling)
		tell_of_node(&f->words, v->study, best);
	FACTS(f, {"outputBytes", SUM(v, output_bytesWritten)},
	      {"shuffledBytes", SUM(v, sw_bytesWritten)});
	return (f->entry = c->sort) ? "declared" : NULL;
}

const struct yaml *
effect_behind(struct finding *f, struct stage_view *v)
{
	const struct plan_node *n;

	EACH (it, f->review->effects)
		if (yaml_matches(*it, "explains", f->rule->name) && holds(f, v, *it, &n))
			return *it;
	return NULL;
}
