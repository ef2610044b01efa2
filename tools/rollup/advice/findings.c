#include "rollup/advice/findings.h"
#include "rollup/advice/review.h"
#include "rollup/costs/records.h"

struct finding *
suspect(struct review *r, const char *name)
{
	const struct finding_rule *rule = rule_named(&r->study->catalog->rules, str_of(name));
	struct finding *f = rule->off ? NULL : NEW(&r->page.arena, struct finding);

	if (f)
		*f = (struct finding){{&r->page},
				      r,
				      rule,
				      .of = r->tree->timed ? COST_WALL : COST_TASKS,
				      .telling = true};
	return f;
}

bool
has_reported(const struct review *r, const char *rule)
{
	EACH (f, r->findings)
		if (str_is((*f)->rule->name, rule))
			return true;
	return false;
}

static int
by_cost(const void *left, const void *right)
{
	const struct finding *a = *(struct finding *const *)left,
			     *b = *(struct finding *const *)right;

	return a->urgent != b->urgent                      ? ORDER(b->urgent, a->urgent)
	       : a->urgent && (a->ms >= 1) != (b->ms >= 1) ? ORDER(a->ms, b->ms)
	       : a->of != b->of                            ? ORDER(a->of, b->of)
	       : a->ms != b->ms                            ? ORDER(b->ms, a->ms)
							   : strcmp(a->text, b->text);
}

static bool
is_about(const struct finding *f, struct choice choice)
{
	EACH (c, f->claims)
		if (c->stage ? is_in_choice(choice, c->stage)
			     : !choice.stage && c->node->part != PART_GAP &&
				       is_in_choice(choice, c->node->group))
			return true;
	return is_in_choice(choice, f->place) && (!choice.stage || f->place == choice.stage);
}

/* The leaf or the node of its costliest claim. */
static const struct cost *
footing(struct costs *tree, const struct finding *f)
{
	const struct claim *c = f->claims.at;
	struct cost *node = !f->claims.n ? NULL
			    : c->stage   ? tree->of_stage[c->stage->place]
					 : c->node;

	if (!node || !c->stage)
		return cost_shown(tree, node);
	cost_divide(tree, node);
	return cost_shown(tree, cost_leaf(tree, node, c->leaf_key)
					? cost_leaf(tree, node, c->leaf_key)
					: node);
}

/* Of operators that are timed as one, the one that does most by its nature: a scan or a join before
 * a projection. */
static const struct node *
main_node(const struct step *step)
{
	const struct step *best = step;

	EACH (fused, step->fused)
		best = (*fused)->node && (*fused)->type.role < best->type.role ? *fused : best;
	return best->node;
}

/* The one that its rule named; or one in its stage that sets the number of tasks; or that of the
 * leaf that it stands on; or its stage's costliest. */
static const struct node *
operator_of(struct costs *tree, const struct finding *f, const struct group *stage)
{
	struct stage_view *v = costs_view(tree, stage);
	const struct step *best = NULL;

	if (f->node && v->query && f->node->id < (int64_t)v->query->nodes.n &&
	    f->node == &v->query->nodes.at[f->node->id])
		return f->node;
	if (f->by.node && f->by.node->top == v->top && !is_source(f->by.node))
		return f->by.node->node;
	EACH (leaf, view_division(v)->leaves)
		if (leaf->step && leaf->step->node && f->claims.n && f->claims.at->stage == stage &&
		    leaf->key == f->claims.at->leaf_key)
			return main_node(leaf->step);
	EACH (step, view_work(v)->steps)
		if (step->node && (!best || step->own_ms > best->own_ms))
			best = step;
	return best ? main_node(best) : NULL;
}

/* The page must have the plan and the stage that a finding leads to. */
static void
out_evidence(struct out *o, struct review *r, const struct finding *f)
{
	const struct group *stage = f->place->level == LEVEL_STAGE ? f->place : f->stage;
	const struct group *query = f->place->level == LEVEL_SQL ? f->place
				    : stage                      ? costs_view(r->tree, stage)->query
								 : NULL;
	const struct node *node = stage && query && query == costs_view(r->tree, stage)->query
					  ? operator_of(r->tree, f, stage)
					  : NULL;

	out_int(o, query ? query->number : NONE);
	out_int(o, stage ? stage->number : NONE);
	out_int(o, node ? node->id : NONE);
	if (query)
		PUSH(&r->study->arena, r->study->evidence, query);
	if (stage)
		PUSH(&r->study->arena, r->study->evidence, stage);
}

static void
write_finding(struct out *o, struct review *r, const struct finding *f)
{
	static const char *const cost_names[] = {"wall", "task", "cluster"};
	const struct cost *node = footing(r->tree, f);

	out_begin(o, KIND_FINDING, r->app->name);
	out_text(o, f->rule->name);
	out_word(o, level_names[f->place->level]);
	out_text(o, f->place->id);
	out_fixed(o, (int64_t)(f->ms + 1e-6), 0);
	out_raw(o, str_of(f->text));
	out_raw(o, str_of(f->advice));
	out_word(o, cost_names[f->of]);
	out_fixed_if(o, f->task_ms >= 1, whole_ms(f->task_ms), 0);
	out_raw(o, f->title);
	out_blank(o, 1);
	EACH (s, f->words.advised)
		if (s->number != 0 && f->of != COST_CLUSTER)
			buf_printf(&o->text, "%s%s=%s", o->text.p[o->text.n - 1] == '\t' ? "" : " ",
				   s->name, s->text);
	out_text(o, f->basis);
	out_word(o, node ? cost_id(&r->page, node) : "");
	out_int(o, f->urgent);
	out_evidence(o, r, f);
	out_end(o);
}

/* A cause that takes a whole query comes before those inside it, and what only costs money last. */
void
write_findings(struct out *o, struct costs *tree, struct choice choice)
{
	const struct app *app = tree->study->app;
	const struct replay *replay = study_replay(tree->study);
	struct review r = {tree->study,
			   tree,
			   app,
			   replay && can_forecast(replay) ? replay : NULL,
			   .session = is_session(app),
			   .waited_ms = tree->root.ms,
			   .cured = {1}};

	EACH (top, tree->root.children)
		r.waited_ms -=
			r.session && ((*top)->part == PART_START || (*top)->part == PART_OUTSIDE)
				? (*top)->ms
				: 0;
	r.cured_ms = r.replay ? r.replay->replayed_ms : tree->root.ms;
	r.cured.changes = NEW_ARRAY(&r.page.arena, struct change, app->stages.all.n);
	r.ledgers = NEW_ARRAY(&r.page.arena, struct ledger *, app->stages.all.n);
	survey_stages(&r);
	survey_effects(&r);
	review_failures(&r, true);
	review_planning(&r);
	review_ramp_up(&r);
	review_stages(&r);
	review_driver(&r);
	review_streams(&r);
	review_failures(&r, false);
	price_unawaited(&r);
	review_cluster(&r);
	SORT(r.findings, by_cost);
	EACH (f, r.findings)
		if (is_about(*f, choice))
			write_finding(o, &r, *f);
	arena_free(&r.page.arena);
}
