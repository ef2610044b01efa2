/* stages.c - shows every stage to the rules, and makes one finding of each thing that they see. */
#include "rollup/advice/review.h"

/* No cure can take anything to speak of from a stage with less task time. */
#define LEAST_STAGE_MS 100.0

static const struct {
	const char *rule;
	diagnosis *sees;
	enum standing standing;
} diagnoses[] = {
	{"extra-action", sees_extra_action, NEEDLESS},
	{"inference", sees_inference, NEEDLESS},
	{"setting", sees_effect, FIRST},
	{"recompute", sees_recompute, FIRST},
	{"pattern", sees_effect, FIRST},
	{"unused-cache", sees_unused_cache, FIRST},
	{"needless-shuffle", sees_needless_shuffle, FIRST},
	{"reparsing", sees_reparsing, FIRST},
	{"distinct-counts", sees_distinct_counts, FIRST},
	{"regrouping", sees_regrouping, FIRST},
	{"sort-aggregate", sees_sort_aggregate, FIRST},
	{"driver-rows", sees_rows_from_driver, FIRST},
	{"locality", sees_locality, ONE_OF},
	{"slow-host", sees_slow_host, ONE_OF},
	{"skew", sees_skew, ONE_OF},
	{"straggler", sees_straggler, ONE_OF},
	{"in-turn", sees_turns, ONE_OF},
	{"few-tasks", sees_few_tasks, ONE_OF},
	{"last-wave", sees_last_wave, ONE_OF},
	{"tiny-tasks", sees_tiny_tasks, ALSO},
	{"task-cpus", sees_spare_cpus, ALSO},
	{"task-cpus", sees_reserved_gpus, ALSO},
	{"exploding-join", sees_exploding_join, ALSO},
	{"nested-loop", sees_nested_loop, ALSO},
	{"missed-broadcast", sees_missed_broadcast, ALSO},
	{"missed-broadcast", sees_rdd_join, ALSO},
	{"small-files", sees_small_files_read, ALSO},
	{"small-files", sees_small_files_written, ALSO},
	{"no-pruning", sees_no_pruning, ALSO},
	{"gpu-memory", sees_gpu_memory, ALSO},
	{"gpu-wait", sees_gpu_wait, ALSO},
	{"cpu-operators", sees_cpu_operators, ALSO},
	{"gpu-read", sees_slow_buffering, ALSO},
	{"gpu-shuffle", sees_slow_gpu_shuffle, ALSO},
	{"gpu-batches", sees_small_batches, ALSO},
	{"gc", sees_gc, ALSO},
	{"spill", sees_spill, ALSO},
	{"fetch-wait", sees_fetch_wait, ALSO},
	{"scheduler-delay", sees_delay, ALSO},
	{"lost-work", sees_loss, FIRST},
	{"heap-full", sees_loss, FIRST},
	{"gpu-memory", sees_loss, FIRST},
	{"setting", sees_one_thread, LEFTOVER},
	{"python", sees_python, LEFTOVER},
	{"blocked", sees_blocked, LEFTOVER},
};

static double
peak(struct stage_view *v, enum measure m, double so_far)
{
	return v->m.sum[m] > 0 ? fmax(so_far, view_quantile(v, m, QUANTILE_ONE)) : so_far;
}

void
survey_stages(struct review *r)
{
	const struct finding any = {.review = r, .rule = r->study->catalog->rules.all.at};
	struct arena scratch = {0};
	struct stage_view v;

	EACH (stage, r->app->stages.all) {
		view_open(&v, r->study, &scratch, *stage);
		for (size_t i = 0; i < MEASURE_COUNT; i++)
			r->whole.sum[i] += v.m.sum[i];
		r->has_a_gang |= is_a_gang(r->study, *stage);
		r->peak_heap = peak(&v, M_peakJVMHeapMemory, r->peak_heap);
		r->peak_off_heap = peak(&v, M_peakOffHeapUnifiedMemory, r->peak_off_heap);
		r->peak_device = peak(&v, M_gpuMaxDeviceMemoryBytes, r->peak_device);
		if (SUM(&v, peakJVMHeapMemory) > 0)
			r->heap_samples += (double)view_stats(&v, M_peakJVMHeapMemory)->w.count;
		if (v.query && SUM(&v, sr_totalBytesRead) > 0) {
			r->shuffle_stages++;
			r->partitions_needed =
				fmax(r->partitions_needed, fmin(tasks_needed(&any, &v), v.tasks));
		}
		if (arena_is_worth_freeing(&scratch))
			arena_free(&scratch);
	}
	arena_free(&scratch);
}

struct search {
	struct finding *probes[COUNT(diagnoses)]; /* NULL if its rule is off */
	VEC(struct finding *) found;
	struct map by_sort;
};

static void
note(struct review *r, struct search *s, size_t number, const char *name, const struct claim *c)
{
	const intptr_t key[] = {(intptr_t)number, (intptr_t)hash_str(str_of(name), 0),
				(intptr_t)c->sort};
	struct finding **f = (struct finding **)map_at(
		&r->page.arena, &s->by_sort, (struct str){(const char *)key, sizeof(key)});

	if (!*f) {
		*f = suspect(r, diagnoses[number].rule);
		(*f)->diagnosis = diagnoses[number].sees;
		(*f)->name = name;
		(*f)->standing = diagnoses[number].standing;
		PUSH(&r->page.arena, s->found, *f);
	}
	(*f)->executors_ready |= c->keeps_executors;
	PUSH(&r->page.arena, (*f)->claims, *c);
}

static void
look_at(struct review *r, struct search *s, struct stage_view *v)
{
	bool placed = false;

	view_open_plan(v);
	for (size_t i = 0; i < COUNT(diagnoses); i++) {
		struct claim c = {v->stage};
		const char *name = !s->probes[i] || (placed && diagnoses[i].standing == ONE_OF)
					   ? NULL
					   : diagnoses[i].sees(s->probes[i], v, &c);

		if (!name)
			continue;
		placed |= diagnoses[i].standing == ONE_OF;
		estimate(r, v, &c);
		note(r, s, i, name, &c);
		if (diagnoses[i].standing == NEEDLESS)
			return;
	}
}

void
review_stages(struct review *r)
{
	struct search s = {0};
	struct arena scratch = {0};
	struct stage_view v;

	r->sameness = sameness_of(r->study, &r->page.arena);
	survey_caches(r);
	survey_turns(r, suspect(r, "in-turn"));
	for (size_t i = 0; i < COUNT(diagnoses); i++)
		if ((s.probes[i] = suspect(r, diagnoses[i].rule)))
			s.probes[i]->telling = false;
	EACH (stage, r->app->stages.all) {
		int128 task_ms = 0;

		EACH (attempt, (*stage)->attempts)
			task_ms += attempt->sampled_ms;
		if (to_double(task_ms) < LEAST_STAGE_MS || (*stage)->receives ||
		    is_closed(r->tree->of_stage[(*stage)->place]))
			continue;
		view_open(&v, r->study, &scratch, *stage);
		if (SUM(&v, duration) > 0 && view_stats(&v, M_duration)->w.count)
			look_at(r, &s, &v);
		if (arena_is_worth_freeing(&scratch))
			arena_free(&scratch);
	}
	arena_free(&scratch);
	price_stages(r, s.found.at, s.found.n);
}
