/* skew.c - a stage that waited for one task, and what that task was doing. */
#include "model/series.h"
#include "rollup/advice/review.h"

/* With few tasks a median says little: it may be the slowest itself. */
enum { ENOUGH_FOR_A_MEDIAN = 5 };

static double
typical(struct stage_view *v, enum measure m, double of_slowest)
{
	double count = (double)view_stats(v, M_duration)->w.count;

	return count >= ENOUGH_FOR_A_MEDIAN ? view_quantile(v, m, P50)
					    : fmax(v->m.sum[m] - of_slowest, 0) / (count - 1);
}

static const struct slow_task *
slowest_of(const struct stage_view *v)
{
	return v->stage->slowest && v->stage->slowest->n ? v->stage->slowest->at : NULL;
}

/* What the slowest task read. A state of an earlier release tells only if that was also the most.
 */
static double
read_by_slowest(struct stage_view *v, enum measure m)
{
	const struct slow_task *t = slowest_of(v);

	if (view_stats(v, m)->w.count &&
	    view_stats(v, m)->largest.task == view_stats(v, M_duration)->largest.task)
		return view_quantile(v, m, QUANTILE_ONE);
	return t ? fmin((double)MAX(m == M_sr_recordsRead || m == M_input_recordsRead
					    ? SLOW(t, recordsRead)
					    : SLOW(t, bytesRead),
				    0),
			view_quantile(v, m, QUANTILE_ONE))
		 : 0;
}

/* What the slowest task had more of than the others. */
struct excess {
	double own, usual;
	const char *verb, *noun;
};

static double
ratio_of(struct excess e)
{
	return e.own / fmax(e.usual, 1);
}

/* Adaptive execution evens out a join's bytes, so its skew may show only in one side's rows, or in
 * those that it makes. */
static struct excess
excess_in_a_join(struct stage_view *v, bool made)
{
	struct excess most = {0};
	double count = (double)view_stats(v, M_duration)->w.count;

	EACH_SERIES (s, v->stage) {
		const struct declaration *d =
			v->query && s->metric->m.type.n ? declared_in_plan(v->query, s->id) : NULL;
		struct figure f = {0};

		if (!d ||
		    (made ? v->plan->nodes[d->as->node].type.role != ROLE_JOIN ||
				     volume_named(&v->study->catalog->operators, d->as->metric) !=
					     VOLUME_ROWS
			  : !str_is(d->as->metric, "records read")) ||
		    series_max(s) == INT64_MIN)
			continue;
		figure_add(&v->study->pooler, v->arena, &f, s, 1);

		struct excess e = {(double)f.stats.max,
				   (series_amount(s) - (double)f.stats.max) / (count - 1),
				   made ? "made" : "read",
				   made ? " rows in a join" : " rows of one side of the join"};
		if (f.stats.largest.task == view_stats(v, M_duration)->largest.task &&
		    e.own >= (SUM(v, sr_recordsRead) + SUM(v, input_recordsRead)) / count / 4 &&
		    ratio_of(e) > ratio_of(most))
			most = e;
	}
	return most;
}

/* The first that explains most of the task's length, on a scale of ratios; or all zeroes. */
static struct excess
excess_of(struct stage_view *v, double time_ratio)
{
	enum measure rows = view_reads_a_shuffle(v) ? M_sr_recordsRead : M_input_recordsRead,
		     bytes = view_reads_a_shuffle(v) ? M_sr_totalBytesRead : M_input_bytesRead;
	struct excess all[] = {{read_by_slowest(v, rows),
				typical(v, rows, read_by_slowest(v, rows)), "read", " rows"},
			       {read_by_slowest(v, bytes),
				typical(v, bytes, read_by_slowest(v, bytes)), "read", ""},
			       excess_in_a_join(v, false),
			       excess_in_a_join(v, true)};

	for (size_t i = 0; i < COUNT(all); i++)
		if (ratio_of(all[i]) >= fmax(1.5, sqrt(time_ratio)))
			return all[i];
	return (struct excess){0};
}

/* Returns a typical task's time if the slowest took at least that many times as long; else NAN. */
static double
lag_of(struct finding *f, struct stage_view *v, double ratio)
{
	const struct stats *durations = view_stats(v, M_duration);
	double longest = view_quantile(v, M_duration, QUANTILE_ONE);

	/* Attempts that failed at once say nothing of what a task takes. */
	if (durations->w.count < 2 ||
	    v->stage->tasks[OUTCOME_FAILED] >= v->stage->tasks[OUTCOME_OK] ||
	    longest < 1000 * limit(f, "taskSeconds") ||
	    (slowest_of(v) && slowest_of(v)->outcome != OUTCOME_OK) || v->stage->attempts.n > 1)
		return NAN;

	double usual = typical(v, M_duration, longest);
	FACTS(f, {"task", (double)durations->largest.task}, {"usual", usual},
	      {"alone", durations->w.count == 2},
	      {"host",
	       .text = page_field(f->words.page,
				  durations->largest.executor
					  ? host_of(f->review->app, *durations->largest.executor)
					  : S(""),
				  80)});
	return longest >= ratio * usual ? usual : NAN;
}

/* The case of a straggler, if more than half of its excess is in one of its own timers. */
static const char *
timer_at_fault(const struct stage_view *v, double excess_ms)
{
	const struct slow_task *t = slowest_of(v);

	return !t                                                          ? NULL
	       : (double)SLOW(t, executorDeserializeTime) >= excess_ms / 2 ? "deserialising"
	       : (double)SLOW(t, schedulerDelay) >= excess_ms / 2          ? "delayed"
									   : NULL;
}

/* Adaptive execution splits a side that the join does not need whole, if it shuffled both itself.
 */
static bool
can_be_split(struct stage_view *v, const struct plan_node *join)
{
	const struct plan_node *sides[2] = {0};

	for (size_t i = 0; i < 2 && join->children.n == 2; i++)
		sides[i] = exchange_beneath(join->children.at[i]);
	return sides[0] && sides[1] && v->study->app->edition >= EDITION_OF_PLANS &&
	       !view_is_streaming(v) && !fits(v->study, sides[0], "by-the-program") &&
	       !fits(v->study, sides[1], "by-the-program") && !fits(v->study, join, "split-join") &&
	       fits(v->study, join,
		    plan_amount(sides[0], VOLUME_BYTES) >= plan_amount(sides[1], VOLUME_BYTES)
			    ? "streams-left"
			    : "streams-right");
}

static void
tell_of_join(struct finding *f, struct stage_view *v, const struct plan_node *join)
{
	double heavy = read_by_slowest(v, M_sr_totalBytesRead),
	       size = fmax(fmin(heavy / fmax(4 * v->slots, 8), 64 * MIB), MIB);
	bool needs_order = false;

	for (const struct plan_node *n = join->parent; n && n->top == join->top; n = n->parent)
		needs_order |= fits(v->study, n, "needs-partitioning") &&
			       !fits(v->study, n, "partial-aggregate");
	f->wanted = whole_waves(v, SUM(v, sr_totalBytesRead) / size);
	FACTS(f, {"splittable", can_be_split(v, join) && heavy >= 4 * MIB}, {"heavy", heavy},
	      {"force", needs_order},
	      {"repartitioned", fits(v->study, partitioning_of(v).node, "by-the-program")},
	      {"threshold",
	       view_amount(v, "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes") >
			       heavy / 2
		       ? size
		       : 0},
	      {"advisory", view_amount(v, "spark.sql.adaptive.advisoryPartitionSizeInBytes") >
					   fmax(heavy / fmax(v->slots, 4), size)
				   ? size
				   : 0});
}

const char *
sees_skew(struct finding *f, struct stage_view *v, struct claim *c)
{
	double usual = lag_of(f, v, limit(f, "ratio")),
	       longest = view_quantile(v, M_duration, QUANTILE_ONE);
	struct excess e = isnan(usual) || timer_at_fault(v, longest - usual)
				  ? (struct excess){0}
				  : excess_of(v, longest / fmax(usual, 1));

	if (!e.verb)
		return NULL;

	const struct plan_node *join = node_in_part(v->top, "ShuffledJoin");
	struct str unit = *e.noun ? COUNTED : BYTES;

	f->wanted = whole_waves(v, fmax((double)view_stats(v, M_duration)->w.count, v->slots));
	c->cure = (struct change){.tasks = (int64_t)f->wanted,
				  .each_ms = SUM(v, duration) / f->wanted};
	FACTS(f,
	      {"excess", .text = SAY(f->words.page, "%s %s%s, against %s", e.verb,
				     page_amount(f->words.page, e.own, unit), e.noun,
				     page_amount(f->words.page, round(e.usual), unit))},
	      {"repartitioned", fits(v->study, partitioning_of(v).node, "by-the-program") ||
					node_in_part(v->top, "Write")});
	if (!strcmp(e.verb, "made"))
		return "matches";
	if (!view_reads_a_shuffle(v)) {
		f->wanted = whole_waves(
			v, fmax(4 * fmin(SUM(v, input_bytesRead) /
						 fmax(read_by_slowest(v, M_input_bytesRead), 1),
					 v->tasks),
				2 * v->slots));
		return "input";
	}
	if (join && f->telling)
		tell_of_join(f, v, join);
	return join ? "join" : node_in_part(v->top, "Window") ? "window" : "shuffle";
}

/* A JVM loads its classes and compiles its code in the first tasks that it is given. */
static bool
warms_its_executor(struct review *r, const struct slow_task *t)
{
	for (size_t i = 0, n = r->first_launches.n ? 0 : r->app->stages.all.n; i < n; i++) {
		EACH (tally, r->app->stages.all.at[i]->tallies) {
			const int64_t **first = (const int64_t **)map_at_borrowed(
					      &r->page.arena, &r->first_launches, *tally->executor),
				      *own = tally->detail ? &DETAIL(tally->detail, firstLaunch)
							   : NULL;

			*first = own && *own != NONE && (!*first || *own < **first) ? own : *first;
		}
	}

	const int64_t *first = map_get(&r->first_launches, *t->executor);
	return first && (double)SLOW(t, launchTime) - (double)*first < 1000;
}

/* A state that kept no slowest task cannot show that its input was even. */
const char *
sees_straggler(struct finding *f, struct stage_view *v, struct claim *c)
{
	const struct slow_task *t = slowest_of(v);
	double ratio = rule_threshold(&v->study->catalog->rules,
				      rule_named(&v->study->catalog->rules, S("skew")),
				      "ratioOfEvenInput"),
	       usual = t ? lag_of(f, v, ratio) : NAN,
	       excess = view_quantile(v, M_duration, QUANTILE_ONE) - usual;

	if (!t || isnan(usual) || v->slots == 1 ||
	    (!timer_at_fault(v, excess) && excess_of(v, 1 + excess / fmax(usual, 1)).verb) ||
	    (excess < 1000 * limit(f, "warmUpSeconds") && warms_its_executor(f->review, t)))
		return NULL;
	/* Tasks vary by this much for no reason that could be cured. */
	c->cure.longest_ms = fmax(2 * usual, view_stats(v, M_duration)->w.count >= 100
						     ? view_quantile(v, M_duration, P95)
						     : 1);
	f->wanted = whole_waves(v, v->tasks);
	FACTS(f, {"shuffled", view_reads_a_shuffle(v)},
	      {"cached", v->stage->lineage && v->stage->lineage->cached.n});
	return timer_at_fault(v, excess)                         ? timer_at_fault(v, excess)
	       : (double)SLOW(t, jvmGCTime) >= excess / 2        ? "collecting"
	       : (double)SLOW(t, sr_fetchWaitTime) >= excess / 2 ? "fetching"
	       : (double)SLOW(t, executorCPUTime) / 1e6 - usual >= excess / 2 ? "computing"
									      : "unknown";
}
