#include "rollup/costs/names.h"
#include "model/labels.h"
#include "rollup/study/patterns.h"

enum { MOST_OPERATORS_NAMED = 7, LABEL_BYTES = 70 };
/* In a task that has less time than this with no timer, its own setting up is worth naming. */
enum { BRIEF_TASK_MS = 100 };

#define PART_NAME(name, word, words) word,
#define PART_WORDS(name, word, words) words,
const char *const part_names[] = {COST_PARTS(PART_NAME)};
static const char *const part_words[] = {COST_PARTS(PART_WORDS)};

const char *
cost_id(struct page *p, const struct cost *c)
{
	const char *part = part_names[c->part];

	if (c->part < PART_STAGE)
		return SAY(p, "stage.%.*s.%zu", FMT(c->group->id), c->leaf);
	if (c->part <= PART_JOB)
		return SAY(p, "%s.%.*s", part, FMT(c->group->id));
	if (!c->parent->parent)
		return part;
	if (c->part == PART_GAP || (c->part == PART_DRIVER && c->parent->part == PART_START))
		part = SAY(p, "%s%s", part,
			   c->group  ? SAY(p, ".%s.%.*s", level_names[c->group->level],
					   FMT(c->group->id))
			   : c->next ? ".first"
				     : "");
	return SAY(p, "%s.%s", cost_id(p, c->parent), part);
}

const char *
say_action(struct page *p, const struct group *g)
{
	/* A notebook describes each job by the code of its cell, and its last stage has the call
	 * site. A DStream's description is a link. */
	struct str name =
		g->stages.n && (!g->name.n || str_starts(g->name, "Streaming job from <a ") ||
				str_has(g->name, "\\n"))
			? g->stages.at[g->stages.n - 1]->name
			: g->name;

	/* A listing's description goes on with its paths, in HTML. */
	if (str_after(name, ":<br/>").n)
		name.n -= str_after(name, ":<br/>").n + strlen(":<br/>");
	if (g->level == LEVEL_STREAM)
		return say_stream(p, g->id, g->name);
	if (g->level == LEVEL_SQL)
		return say_query(p, g->id, g->name);
	return SAY(p, name.n ? "job %.*s (%s)" : "job %.*s%s", FMT(g->id),
		   page_field(p, name, LABEL_BYTES));
}

const char *
say_stage(struct page *p, struct stage_view *v)
{
	struct str label =
		v->query && (v->top || !text_fits(v->study, v->stage->scopes, "rdd-scopes"))
			? stage_label(v->arena, &v->study->catalog->operators, v->stage,
				      view_work(v))
			: v->stage->name;

	return SAY(p, label.n ? "stage %.*s (%s)" : "stage %.*s%s", FMT(v->stage->id),
		   page_field(p, label, LABEL_BYTES));
}

/* The operators of one leaf, in the order in which rows pass through them. */
struct phrase {
	struct page *page;
	struct stage_view *view;
	struct map said;
	const char *text;
};

static void
add_words(struct phrase *ph, const char *words)
{
	if (!words || !*words || map_get(&ph->said, str_of(words)))
		return;
	*map_at(&ph->page->arena, &ph->said, str_of(words)) = ph;
	if (ph->said.n <= MOST_OPERATORS_NAMED)
		ph->text = SAY(ph->page, "%s%s%s", ph->text, *ph->text ? " + " : "", words);
}

static const char *
say_node(struct page *p, struct stage_view *v, const struct plan_node *n, bool alone)
{
	const struct yaml *pattern = pattern_with(v->study, n, "does");
	struct wording w = {p};

	if (!alone && yaml_items(pattern, "does").n && !yaml_items(pattern, "does").at->text.n)
		return "";
	tell_of_node(&w, v->study, n);
	TELL(&w, {"shuffles", SUM(v, sw_recordsWritten) + SUM(v, sw_bytesWritten)});

	const char *words = say_first(&w, pattern, "does");
	return words && (*words || !alone) ? words : fact_named(&w, S("operator"))->text;
}

/*
 * A stage runs its own part of the plan, and that beneath any cache that it has to fill. An
 * aggregate's timer stops before it works out its results.
 */
static void
add_part(struct phrase *ph, const struct plan_node *top, const struct step *holder, int depth)
{
	enum { MOST_CACHES_DEEP = 8 };
	struct stage_view *v = ph->view;

	EACH (exchange, top->inputs)
		if (SUM(v, sr_recordsRead) + SUM(v, sr_totalBytesRead) > 0 && (*exchange)->parent &&
		    holder_of(v, (*exchange)->parent->top == top ? (*exchange)->node : top->node) ==
			    holder)
			add_words(ph, "reading a shuffle");
	for (size_t i = top->part.n; i--;) {
		const struct plan_node *n = top->part.at[i];

		if (str_is(n->type.name, "InMemoryTableScan") && n->children.n &&
		    depth < MOST_CACHES_DEEP && view_ran_part(v, n->children.at[0]))
			add_part(ph, n->children.at[0], holder, depth + 1);
		if (holder_of(v, n->node) == holder)
			add_words(ph, say_node(ph->page, v, n, false));
		else if (str_is(n->type.name, "Aggregate") && holder_of(v, n->node) &&
			 holder_of(v, n->node)->derived &&
			 (n == top || !n->parent ? NULL : holder_of(v, n->parent->node)) == holder)
			add_words(ph, SAY(ph->page, "the results of %s",
					  say_node(ph->page, v, n, true)));
	}
	if (top->parent && str_is(top->parent->type.name, "InMemoryTableScan") && !holder)
		add_words(ph, "filling the cache");
}

/* With no plan, the stage's scopes are its operators, or its RDDs' methods. */
static void
add_scopes(struct phrase *ph)
{
	struct stage_view *v = ph->view;

	if (SUM(v, sr_recordsRead) + SUM(v, sr_totalBytesRead) > 0)
		add_words(ph, "reading a shuffle");
	for (struct str rest = v->stage->scopes; rest.n;) {
		struct str scope = str_take(&rest, ',');

		if (!yaml_matches(known_entry(v->study->app->knowledge, PATTERNS, S("wrapper")),
				  "operator", operator_word(scope)))
			add_words(ph, page_field(ph->page, scope, LABEL_BYTES));
	}
	if (v->stage->lineage && v->stage->lineage->cached.n)
		add_words(ph, "filling or reading a cache");
}

static const char *
say_operators(struct page *p, struct stage_view *v, const struct leaf *leaf, bool folded)
{
	const struct step *step = leaf->step;
	struct phrase ph = {p, v, .text = ""};

	if (step && timed_part(v, step).n)
		return timed_part(v, step).p;
	if (step && !step->node)
		return step->name.n ? page_field(p, step->name, LABEL_BYTES)
				    : SAY(p, "the %s of an operator that no logged plan has",
					  page_field(p, step->timer, LABEL_BYTES));
	if (step && step->type.role == ROLE_EXCHANGE)
		return SAY(p, "%s, beyond fetching and writing its files",
			   page_field(p, step->name, LABEL_BYTES));
	if (step && step->derived && v->top)
		add_part(&ph, v->top, step, 0);
	if (step && !*ph.text)
		return say_node(p, v, &v->plan->nodes[step->node->id], true);
	if (!step && leaf->ms < BRIEF_TASK_MS * v->tasks)
		add_words(&ph, "setting up each task");
	else if (!step && v->top && is_gpu_operator(*v->top->node->name))
		add_words(&ph, "work that no timer covers");
	if (!step && v->top)
		add_part(&ph, v->top, NULL, 0);
	else if (!step)
		add_scopes(&ph);
	if (!step && SUM(v, output_bytesWritten) > 0 && !node_in_part(v->top, "Write"))
		add_words(&ph, "writing the output");
	if (ph.said.n > MOST_OPERATORS_NAMED)
		ph.text = SAY(p, "%s + %zu more", ph.text, ph.said.n - MOST_OPERATORS_NAMED);
	if (SUM(v, diskBytesSpilled) > 0 && !folded && *ph.text && step == spiller_of(v))
		ph.text = SAY(p, "%s, spilling %s to disk", ph.text,
			      say_bytes(p, SUM(v, diskBytesSpilled)));
	if (!step && !v->top && v->stage->name.n)
		return SAY(p, *ph.text ? "%s, for %s" : "%s%s", ph.text,
			   page_field(p, v->stage->name, LABEL_BYTES));
	return *ph.text ? ph.text : "task time that no timer covers";
}

static const char *
say_phase(struct page *p, const struct leaf *leaf)
{
	struct str table = short_table(step_table(leaf->step));

	return SAY(p,
		   leaf->part == PART_BUFFERING ? "reading %s and buffering it on the host"
						: "decoding %s on the GPU",
		   table.n ? page_field(p, table, LABEL_BYTES) : "the input");
}

static const char *
say_work(struct page *p, struct stage_view *v, const struct leaf *leaf, bool folded)
{
	const struct step *step = leaf->step;

	if (leaf->part == PART_BUFFERING || leaf->part == PART_DECODING)
		return say_phase(p, leaf);

	const char *words = say_operators(p, v, leaf, folded);
	if (leaf->part == PART_KERNEL)
		return SAY(p,
			   step->node && fits(v->study, &v->plan->nodes[step->node->id], "bridged")
				   ? "kernels, and expressions that stayed on the CPU: %s"
				   : "kernels: %s",
			   words);
	/* A task first takes the GPU where its rows arrive, and older plugins do not time that. */
	if (step && step->derived && str_is(step->name, "GpuShuffleCoalesce") &&
	    !(SUM(v, gpuSemaphoreWait) > 0))
		return SAY(p, "%s, with any wait for the GPU", words);
	if (leaf->part == PART_TRANSFER)
		return SAY(p, "copying between rows and columns: %s", words);
	return leaf->part == PART_SCAN &&
			       step->phase_ms[PHASE_BUFFERING] + step->phase_ms[PHASE_DECODING] > 0
		       ? SAY(p, "the rest of %s", words)
		       : words;
}

static const char *
say_leaf(struct page *p, struct stage_view *v, const struct cost *c)
{
	const struct plan_node *python = node_in_part(v->top, "Python");
	struct wording w = {p};

	if (c->part == PART_FEW_TASKS && v->stage->receives)
		return "waiting for the next batch, while only the receiver runs";
	if (c->part >= PART_PYTHON && v->stage->receives)
		return "the receiver, which holds a slot for as long as the stream runs";
	if (c->part == PART_FEW_TASKS)
		return SAY(p, "cores idle: %s for %s", say_count(p, v->tasks, "task"),
			   say_count(p, v->slots, "slot"));
	if (c->part == PART_SLOWEST && c->count == 1)
		return SAY(
			p, "%s: one took %s, and the others %s on average", part_words[c->part],
			say_ms(p, view_quantile(v, M_duration, QUANTILE_ONE)),
			say_ms(p, (SUM(v, duration) - view_quantile(v, M_duration, QUANTILE_ONE)) /
					  (double)MAX(view_stats(v, M_duration)->w.count - 1, 1)));
	if (c->part == PART_PYTHON && python)
		tell_of_node(&w, v->study, python);
	if (c->part == PART_PYTHON)
		return !python ? SAY(p, "waiting for Python%s: the RDD code of %s",
				     SUM(v, output_bytesWritten) > 0 ? ", or for the store" : "",
				     page_field(p, v->stage->name, LABEL_BYTES))
			       : SAY(p, "waiting for Python: %s%s%s",
				     fact_named(&w, S("calls"))->text,
				     *fact_named(&w, S("calls"))->text ? " in " : "",
				     fact_named(&w, S("operator"))->text);
	return say_work(p, v, &view_division(v)->leaves.at[c->leaf], c->count > 1);
}

static const char *
say_gap(struct page *p, const struct cost *c)
{
	if (!c->group)
		return c->next ? SAY(p, "before %s", say_action(p, c->next))
			       : "before any query or job";
	if (!c->next)
		return SAY(p, "after %s%s", say_action(p, c->group),
			   c->parent->part == PART_START ? "" : ", to the end");
	if (c->group == c->next)
		return SAY(p, "between the batches of %s", say_action(p, c->group->stream));
	return SAY(p, "%sbetween %s and %s %.*s",
		   c->count > 1
			   ? SAY(p, "%s like the one ", say_count(p, (double)c->count, "stretch"))
			   : "",
		   say_action(p, c->group), c->next->level == LEVEL_SQL ? "query" : "job",
		   FMT(c->next->id));
}

static const char *
say_folded(struct page *p, const struct cost *c, const char *noun, const char *first)
{
	return c->count > 1 ? SAY(p, "%s like %s", say_count(p, (double)c->count, noun), first)
			    : first;
}

static const char *
say_mishap(struct page *p, const struct group *stage)
{
	double failed = (double)stage->tasks[OUTCOME_FAILED];

	return stage->status == STATUS_FAILED ? ", failed"
	       : failed > 0            ? SAY(p, ", %s failed", say_count(p, failed, "attempt"))
	       : stage->attempts.n > 1 ? SAY(p, ", run %u times", stage->attempts.n)
				       : "";
}

const char *
say_cost(struct page *p, struct costs *t, const struct cost *c)
{
	const struct group *g = c->group;

	switch (c->part) {
	case PART_FEW_TASKS:
	case PART_SLOWEST:
	case PART_PYTHON:
	case PART_SCAN:
	case PART_BUFFERING:
	case PART_DECODING:
	case PART_KERNEL:
	case PART_TRANSFER:
	case PART_OPERATOR:
		return c->part == PART_SLOWEST && c->count > 1 ? part_words[c->part]
							       : say_leaf(p, costs_view(t, g), c);
	case PART_STAGE:
		return say_folded(p, c, "stage",
				  SAY(p, "%s, %s%s%s", say_stage(p, costs_view(t, g)),
				      say_count(p, costs_view(t, g)->tasks, "task"),
				      costs_view(t, g)->tasks > 1 && is_a_gang(t->study, g)
					      ? " that may wait for each other"
					      : "",
				      c->count > 1 ? "" : say_mishap(p, g)));
	case PART_QUERY:
	case PART_JOB:
		if (c->part == PART_QUERY && g->stream && c->count > 1)
			return SAY(p, "%s of %s", say_count(p, (double)c->count, "batch"),
				   say_action(p, g->stream));
		return say_folded(p, c, c->part == PART_JOB ? "job" : "query",
				  SAY(p, "%s%s", say_action(p, g), c->failed ? ", failed" : ""));
	case PART_GAP:
		return c->count > 1 && c->most_ms > c->ms / 2
			       ? SAY(p, "%s; the longest took %s", say_gap(p, c),
				     say_ms(p, c->most_ms))
			       : say_gap(p, c);
	case PART_DRIVER:
		return c->parent->part == PART_START
			       ? SAY(p, "the driver, in %s",
				     say_folded(p, c, "query", say_action(p, g)))
			       : part_words[c->part];
	case PART_OUTSIDE:
		return is_session(t->study->app) ? "the session ran no query or job"
						 : part_words[c->part];
	default:
		return part_words[c->part];
	}
}
