#include "rollup/findings/findings.h"
#include "rollup/findings/review.h"
#include "rollup/replay/forecast.h"

const struct finding_rule *
rule_in_force(const struct review *r, const char *name)
{
	const struct finding_rule *rule = rule_named(&r->study->catalog->rules, str_of(name));

	return rule && !rule->off ? rule : NULL;
}

bool
is_worth_saying(const struct review *r, const struct finding_rule *rule, double ms)
{
	return rule && ms >= 1 && ms >= 1000 * limit(r, rule, "leastSeconds") &&
	       ms >= limit(r, rule, "leastShare") * r->span_ms;
}

void
report(struct review *r, struct finding f)
{
	PUSH(&r->page.arena, r->findings, f);
}

bool
has_reported(const struct review *r, const char *rule)
{
	EACH (f, r->findings)
		if (str_is(f->rule->name, rule))
			return true;
	return false;
}

static int
by_cost(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	return a->of != b->of   ? ORDER(a->of, b->of)
	       : a->ms != b->ms ? ORDER(b->ms, a->ms)
				: strcmp(a->text, b->text);
}

static void
write_finding(struct out *o, const struct app *app, const struct finding *f)
{
	static const char *const cost_names[] = {"wall", "task", "cluster"};

	out_begin(o, KIND_FINDING, app->name);
	out_text(o, f->rule->name);
	out_word(o, level_names[f->place->level]);
	out_text(o, f->place->id);
	out_fixed(o, whole_ms(f->ms), 0);
	out_raw(o, str_of(f->text));
	out_raw(o, str_of(f->advice));
	out_word(o, cost_names[f->of]);
	out_fixed_if(o, f->task_ms >= 1, whole_ms(f->task_ms), 0);
	out_raw(o, f->rule->title);
	out_word(o, f->settings ? f->settings : "");
	out_end(o);
}

void
write_findings(struct out *o, struct study *study)
{
	const struct app *app = study->app;
	const struct replay *replay = study_replay(study);
	struct review r = {study, app, replay && can_forecast(replay) ? replay : NULL,
			   .cured = {1}};

	r.span_ms =
		(double)MAX(app->accounts.start == NONE ? app->whole.wall_ms
							: app->accounts.end - app->accounts.start,
			    0);
	r.cured_ms = r.replay ? r.replay->replayed_ms : r.span_ms;
	r.explained_ms = NEW_ARRAY(&r.page.arena, double, app->queries.all.n);
	r.in_a_loop = NEW_ARRAY(&r.page.arena, bool, app->queries.all.n);
	if (app->accounts.whole)
		review_planning(&r);
	review_ramp_up(&r);
	review_stages(&r);
	review_broadcasts(&r);
	review_streams(&r);
	if (app->accounts.whole) {
		review_waiting(&r);
		review_driver(&r);
	}

	review_cluster(&r);
	SORT(r.findings, by_cost);
	EACH (f, r.findings)
		write_finding(o, app, f);
	arena_free(&r.page.arena);
}
