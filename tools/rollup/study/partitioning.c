#include "rollup/study/partitioning.h"

static struct partitioning
named(const struct stage_view *v, const char *pattern, const struct plan_node *n)
{
	return (struct partitioning){
		known_entry(v->study->app->knowledge, PATTERNS, str_of(pattern)), n};
}

static double
partitions_of(const struct plan_node *n)
{
	return value_number(plan_fact(n, NODE_partitions), 0);
}

/* A node that asks for another number of partitions than the stage had did not decide it. */
static struct partitioning
by_pattern(const struct stage_view *v, const struct plan_node *n)
{
	bool agrees = n && (partitions_of(n) == 0 || partitions_of(n) == v->tasks);

	return (struct partitioning){agrees ? pattern_with(v->study, n, "why") : NULL, n};
}

static const struct plan_node *
larger(const struct plan_node *a, const struct plan_node *b)
{
	return !a || plan_amount(b, VOLUME_BYTES) > plan_amount(a, VOLUME_BYTES) ? b : a;
}

static struct partitioning
of_shuffle(const struct stage_view *v)
{
	const struct plan_node *exchange = NULL;
	double set = view_amount(
		v, setting_that_counts(v->study->app, v->job, "spark.sql.shuffle.partitions"));

	for (size_t i = 0; v->top && i < v->top->inputs.n; i++)
		exchange = larger(exchange, v->top->inputs.at[i]);
	if (by_pattern(v, exchange).pattern)
		return by_pattern(v, exchange);

	double asked = partitions_of(exchange) > 0 ? partitions_of(exchange) : set;
	return named(v,
		     !v->query || (v->stage->lineage &&
				   text_fits(v->study, v->stage->lineage->rdd_names, "rdd-shuffle"))
			     ? "rdd-shuffle"
		     : v->tasks < asked && node_that_fits(v->study, v->top, "merged-read")
			     ? "adaptive-merge"
		     : v->tasks == asked && (asked == set || view_shuffle_is_automatic(v))
			     ? "shuffle-setting"
			     : "unknown",
		     exchange);
}

/* Spark cuts any file that it can into a piece for each core, down to its cost of opening one. */
static bool
is_uncut(const struct stage_view *v)
{
	return v->tasks < v->slots &&
	       SUM(v, input_bytesRead) >
		       4 * view_amount(v, "spark.sql.files.openCostInBytes") * v->tasks;
}

static struct partitioning
of_scan(const struct stage_view *v, const struct plan_node *source)
{
	double files = 0;

	EACH (n, v->top->part)
		files += (*n)->type.role == ROLE_SCAN ? plan_amount(*n, VOLUME_FILES) : 0;

	bool few_files = v->tasks <= MAX(files, 1);

	if (by_pattern(v, source).pattern)
		return by_pattern(v, source);
	if (few_files && fits(v->study, source, "text-files") &&
	    (is_uncut(v) || fits(v->study, source, "compressed-whole")))
		return named(v, "whole-files", source);
	return named(v,
		     plan_amount(source, VOLUME_FILES) > 0 || plan_fact(source, NODE_location).n
			     ? "file-splits"
			     : "unknown",
		     source);
}

struct partitioning
partitioning_of(const struct stage_view *v)
{
	const struct plan_node *source = NULL;
	struct partitioning fixed = {0};
	bool shuffled = view_reads_a_shuffle(v);

	if (is_a_gang(v->study, v->stage))
		return named(v, "gang", NULL);
	/* Without the plans' text, a repartition looks like any other exchange. */
	if (v->study->app->edition < EDITION_OF_PLANS)
		return named(v, "unknown", NULL);
	for (size_t i = 0; v->top && i < v->top->part.n; i++) {
		const struct plan_node *n = v->top->part.at[i];

		if (n->type.role == ROLE_SCAN || !n->children.n ||
		    str_is(n->type.name, "InMemoryTableScan"))
			source = n->reused ? source : larger(source, n);
		else if (!fixed.pattern && n->type.role != ROLE_EXCHANGE)
			fixed = by_pattern(v, n);
	}
	if (fixed.pattern)
		return fixed;
	if (v->job && text_fits(v->study, v->job->name, "listing"))
		return named(v, "listing", NULL);
	if (str_lists(v->stage->scopes, S("coalesce")) &&
	    !(v->stage->lineage && v->stage->lineage->cached.n))
		return named(v, "coalesce", NULL);
	if (shuffled || (v->top && v->top->inputs.n && !source))
		return of_shuffle(v);
	if (source)
		return of_scan(v, source);
	if (v->top || !v->stage->lineage || v->stage->lineage->cached.n)
		return named(v, "unknown", NULL);
	return named(v,
		     text_fits(v->study, v->stage->scopes, "hadoop-splits") ? "hadoop-splits"
		     : text_fits(v->study, v->stage->scopes, "text-scopes") && is_uncut(v)
			     ? "whole-files"
			     : "unknown",
		     NULL);
}

bool
is_decided_by(struct partitioning by, const char *pattern)
{
	return str_is(yaml_text(by.pattern, "name"), pattern);
}

void
tell_of_partitioning(struct wording *w, const struct stage_view *v, struct partitioning by)
{
	if (by.node)
		tell_of_node(w, v->study, by.node);
	TELL(w, {"tasks", v->tasks}, {"partitions", partitions_of(by.node)},
	     {"shuffleBytes", SUM(v, sr_totalBytesRead)},
	     {"window", node_in_part(v->top, "Window") != NULL});

	const char *why = say_first(w, by.pattern, "why");
	TELL(w, {"why", .text = why ? why : ""});
}

bool
infers_a_schema(const struct stage_view *v)
{
	return !v->query && SUM(v, input_bytesRead) > 0 && !view_reads_a_shuffle(v) &&
	       SUM(v, output_bytesWritten) + SUM(v, sw_bytesWritten) <= 0 &&
	       text_fits(v->study, v->stage->name, "inference") &&
	       (!str_starts(v->stage->name, "load") ||
		text_fits(v->study, v->stage->scopes, "text-scopes"));
}
