/* wording.c - a priced finding in words: the facts that any cure may use, and its case. */
#include "base/diag.h"
#include "rollup/advice/review.h"

#define ADAPTIVE "spark.sql.adaptive."

struct stage_view *
view_of(struct review *r, const struct group *stage)
{
	struct stage_view *v = NEW(&r->page.arena, struct stage_view);

	view_open(v, r->study, &r->page.arena, stage);
	view_open_plan(v);
	return v;
}

double
whole_waves(const struct stage_view *v, double tasks)
{
	return ceil(fmax(tasks, 1) / fmax(v->slots, 1)) * fmax(v->slots, 1);
}

double
tasks_needed(const struct finding *f, const struct stage_view *v)
{
	double bytes = SUM(v, sr_totalBytesRead) + SUM(v, input_bytesRead);

	if (SUM(v, diskBytesSpilled) > 0 || SUM(v, duration) >= 100 * limit(f, "taskMs") * v->tasks)
		return v->tasks;
	return whole_waves(v, fmax(bytes / (limit(f, "partitionMiB") * MIB), 2 * v->slots));
}

/* " (see collect at job.py:12)"; empty if the log names only a line of the runtime's own. */
static const char *
say_call_site(struct finding *f, const struct stage_view *v)
{
	for (size_t i = 0; v->query && i < 2; i++) {
		struct str site = i ? v->stage->name : v->query->name;

		if (names_a_line(v->study, site))
			return SAY(f->words.page, " (see %s)", page_field(f->words.page, site, 80));
	}
	return "";
}

/* How many more tasks the run's other stages would get from the settings that give this one its
 * own. */
static double
tasks_elsewhere(const struct finding *f, const struct stage_view *v, double piece)
{
	double others = fmax(f->review->shuffle_stages - (double)f->claims.n, 0);

	if (!view_reads_a_shuffle(v))
		return fmax(WHOLE(f, input_bytesRead) -
				    SUM(v, input_bytesRead) * (double)f->claims.n,
			    0) /
		       piece;
	if (!view_is_adaptive(v))
		return others * (f->wanted - v->tasks);
	return fmin((WHOLE(f, sr_totalBytesRead) - SUM(v, sr_totalBytesRead)) / piece,
		    others * fmax(f->wanted, view_amount(v, "spark.sql.shuffle.partitions")));
}

/* Adaptive execution aims at max(min(total / cores, advisory size), least size). */
static void
tell_of_tasks(struct finding *f, struct stage_view *v)
{
	const struct plan_node *source = f->by.node;
	double bytes = view_reads_a_shuffle(v)                 ? SUM(v, sr_totalBytesRead)
		       : plan_amount(source, VOLUME_BYTES) > 0 ? plan_amount(source, VOLUME_BYTES)
							       : SUM(v, input_bytesRead),
	       piece = fmax(bytes / f->wanted, 1),
	       enough = fmax(f->wanted, f->review->partitions_needed);
	double least = say_setting(f, S(ADAPTIVE "coalescePartitions.minPartitionSize"))
			       ? view_amount(v, ADAPTIVE "coalescePartitions.minPartitionSize")
			       : 0,
	       aim = view_amount(v, ADAPTIVE "advisoryPartitionSizeInBytes"),
	       files = plan_amount(source, VOLUME_FILES);
	bool by_cores = piece < least && f->wanted <= v->slots &&
			view_amount(v, ADAPTIVE "coalescePartitions.parallelismFirst") > 0;

	/* A columnar file is split only between row groups. */
	TELL(&f->words, {"wanted", f->wanted}, {"waves", v->slots > 0 ? f->wanted / v->slots : 0},
	     {"piece", piece}, {"leastPiece", piece < least ? piece / 2 : 0},
	     {"aimedPiece", by_cores ? 0 : piece},
	     {"fewKeys",
	      is_decided_by(f->by, "adaptive-merge") && bytes / v->tasks > 4 * fmax(aim, least)},
	     {"cuttable",
	      f->wanted < v->tasks
		      ? files > 0 && 2 * files <= v->tasks
		      : piece >= MIB && (files == 0 || fits(v->study, source, "text-files") ||
					 fmax(files, bytes / (limit(f, "partitionMiB") * MIB)) >=
						 0.75 * f->wanted)},
	     {"byDefault",
	      is_decided_by(f->by, "rdd-shuffle") || is_decided_by(f->by, "range") ||
		      (is_decided_by(f->by, "file-splits") &&
		       piece < view_amount(v, "spark.sql.files.maxPartitionBytes") &&
		       bytes / v->tasks < view_amount(v, "spark.sql.files.maxPartitionBytes"))},
	     {"enough", 2 * enough <= v->tasks ? enough : 0});
	f->for_one_query =
		f->wanted < v->tasks
			? view_reads_a_shuffle(v) && 2 * enough > v->tasks
			: !f->urgent &&
				  tasks_elsewhere(f, v, piece) * limit(f, "taskMs") /
						  (double)MAX(f->review->app->accounts.peak_cores,
							      1) >
					  f->ms / 4;
}

static void
tell_of_stage(struct finding *f, struct stage_view *v)
{
	struct page *p = f->words.page;

	f->job = f->job ? f->job : v->job;
	f->place = f->place ? f->place : v->stage;
	f->wanted = f->wanted > 0 ? f->wanted : whole_waves(v, 2 * v->tasks);
	f->by = partitioning_of(v);
	tell_of_partitioning(&f->words, v, f->by);
	tell_of_tasks(f, v);
	tell_of_gpu(f, v);
	TELL(&f->words, {"stage", .text = say_stage(p, v)},
	     {"stageId", .text = arena_str(&p->arena, v->stage->id).p},
	     {"query", .text = v->query ? say_action(p, v->query) : ""},
	     {"site", .text = say_call_site(f, v)}, {"slots", v->slots},
	     {"longest", view_quantile(v, M_duration, QUANTILE_ONE)},
	     {"median", view_quantile(v, M_duration, P50)}, {"inputBytes", SUM(v, input_bytesRead)},
	     {"sql", v->query != NULL}, {"stream", view_is_streaming(v)},
	     {"adaptive", view_is_adaptive(v)}, {"autoShuffle", view_shuffle_is_automatic(v)},
	     {"tasksFailed", (double)v->stage->tasks[OUTCOME_FAILED]});
}

/* MLlib's own lines are Scala in any program, so one sign of Python decides. */
static bool
is_in_python(const struct review *r)
{
	enum { MOST_LOOKED_AT = 50 };

	for (size_t i = 0; i < MIN(r->app->stages.all.n, MOST_LOOKED_AT); i++)
		if (text_fits(r->study, r->app->stages.all.at[i]->name, "python-call"))
			return true;
	for (size_t i = 0; i < MIN(r->app->queries.all.n, MOST_LOOKED_AT); i++)
		if (text_fits(r->study, r->app->queries.all.at[i]->name, "python-call"))
			return true;
	return false;
}

static void
tell_of_cluster(struct finding *f, int64_t profile)
{
	const struct app *app = f->review->app;
	double heap = memory_of(app, profile).heap,
	       cores = setting_amount(app, NULL, "spark.executor.cores"),
	       cpus = setting_amount(app, NULL, "spark.task.cpus");

	TELL(&f->words, {manager_names[manager_of(app)], 1}, {"gpu", uses_the_gpu_plugin(app)},
	     {"site", .text = ""}, {"otherHosts", (double)MAX(app->hosts.all.n, 1) - 1},
	     {"pyspark", is_in_python(f->review)}, {"heap", heap},
	     {"peakHeap", f->review->peak_heap}, {"container", container_limit(f)},
	     {"moreHeap", ceil(fmax(heap, 0.5 * GIB) * fmax(f->heap_factor, 2) / GIB) * GIB +
				  (heap > 0 ? 0 : GIB)},
	     {"moreOverhead", ceil(2 * overhead_of(f) / GIB) * GIB},
	     {"fewerCores", f->review->has_a_gang ? 0 : floor(cores / cpus / 2) * cpus},
	     {"profile", profile && rec_number(profile_of(app, profile), PROFILE_memory) > 0
				 ? (double)profile
				 : 0});
}

static const char *
say_advice(struct wording *w, struct slot slot)
{
	struct finding *f = (struct finding *)w;

	if (slot.kind != SLOT_CURE)
		return (slot.kind == SLOT_SET ? say_assignments : say_setting)(f, slot.text);
	if (str_is(slot.text, "more") || str_is(slot.text, "fewer")) {
		/* Its words are about the node that decided the stage's tasks, whatever the rule's
		 * is. */
		size_t facts = w->facts.n;
		const char *key = str_is(slot.text, "more") ? "more" : "fewer";

		if (f->by.node)
			tell_of_node(w, f->review->study, f->by.node);

		const char *text = say_first(w, f->by.pattern, key);
		if (!text && f->by.pattern)
			text = say_first(
				w, known_entry(f->review->app->knowledge, PATTERNS, S("unknown")),
				key);
		w->facts.n = facts;
		return text;
	}
	return say_first(w, known_entry(f->review->app->knowledge, CURES, slot.text), "cures");
}

static const struct yaml *
case_named(const struct finding *f, const char *name)
{
	const struct rule_catalog *rules = &f->review->study->catalog->rules;
	const struct finding_rule *tried[] = {f->rule, rule_named(rules, S("failed")),
					      rule_named(rules, S("lost-work"))};

	for (size_t i = 0; i < COUNT(tried); i++) {
		struct yaml_items cases = yaml_items(tried[i]->entry, "cases");

		EACH (it, cases)
			if (str_is(yaml_text(it, "name"), name))
				return it;
	}
	die(EXIT_USAGE,
	    "catalog/findings.yaml: the rule '%.*s' has no case '%s'; add it, and build again",
	    FMT(f->rule->name), name);
}

static const char *
say_other_stages(const struct finding *f)
{
	struct buf ids = {0};

	for (size_t i = 1; i < f->claims.n; i++)
		if (f->claims.at[i].stage && f->claims.at[i].wall_ms >= f->claims.at->wall_ms / 100)
			buf_printf(&ids, "%.*s,", FMT(f->claims.at[i].stage->id));

	const char *text = ids.n ? SAY(f->words.page, "; likewise %s",
				       say_list(f->words.page, "stage", buf_str(&ids)))
				 : "";
	buf_free(&ids);
	return text;
}

/* The rule's own facts are told again last, so that they replace the common ones. */
void
report(struct finding *f, const char *name, struct stage_view *v)
{
	struct review *r = f->review;
	struct wording *w = &f->words;
	const struct yaml *words = case_named(f, name);
	size_t own = w->facts.n;
	double amount = 0, most = 0;

	f->stage = v ? v->stage : NULL;
	f->node = w->node;
	EACH (c, f->claims) {
		amount += c->amount;
		most = fmax(most, c->amount);
	}
	TELL(w, {"places", (double)f->claims.n}, {"amount", amount}, {"most", most},
	     {"taskTime", f->task_ms});
	tell_of_cluster(f, v ? v->stage->profile : 0);
	if (v)
		tell_of_stage(f, v);
	for (size_t i = 0; i < own; i++)
		TELL(w, w->facts.at[i]);
	w->advise = say_advice;
	f->entry = f->entry || !v ? f->entry : effect_behind(f, v);
	TELL(w, {"cause", .text = say_first(w, f->entry, "cause")});

	const struct yaml *culprit = f->culprit ? case_named(f, f->culprit) : NULL;
	const char *general = say_first(w, f->rule->entry, "says"),
		   *text = say_first(w, yaml_member(f->entry, "says") ? f->entry : words, "says"),
		   *blame = say_first(w, culprit, "says");
	f->text = SAY(w->page, "%s%s%s%s", general ? general : "", text ? text : "",
		      blame ? blame : "", say_other_stages(f));
	f->advice = say_first(w, culprit, "cures");
	f->advice = f->advice ? f->advice : say_first(w, f->entry, "cures");
	f->advice = f->advice ? f->advice : say_first(w, words, "cures");
	f->title = yaml_text(f->entry, "title").n ? yaml_text(f->entry, "title") : f->rule->title;
	f->basis = str_is(yaml_text(words, "basis"), "replayed") && !r->replay
			   ? S("bound")
			   : yaml_text(words, "basis");
	f->place = f->place ? f->place : &r->app->whole;
	EACH (s, w->advised)
		if (s->number != 0)
			*map_at(&r->page.arena, &r->advised, str_of(s->name)) = (void *)s->text;
	PUSH(&r->page.arena, r->findings, f);
}
