#include "rollup/forecast/families.h"
#include "model/labels.h"
#include "rollup/study/patterns.h"
#include "rollup/study/sameness.h"
#include <math.h>

/* Two runs are of one job if like stages have this share of the task time of each, and their inputs
 * are as close. */
#define ALIKE 0.9
/* Between sizes that are closer than this, chance hides a trend. */
#define APART 1.5

/* What it does to which tables. How it joins and shuffles may change with the cluster. */
static uint64_t
key_of_query(const struct study *s, const struct group *query)
{
	uint64_t sum = 0;

	EACH (node, query->nodes) {
		enum operator_role role =
			operator_type_of(&s->catalog->operators, *node->name).role;

		if (role <= ROLE_WRITE)
			sum += likeness(1, short_table(*node->table));
		else if (role <= ROLE_MINOR && role != ROLE_JOIN && !str_has(*node->name, "Sort"))
			sum += likeness(2, node_fact(node, NODE_text));
	}
	return sum;
}

static uint64_t
key_of_stage(const struct study *s, const struct group *stage, const uint64_t *of_queries)
{
	struct str site = stage->name;

	return likeness(hash_str(names_a_line(s, site) ? site : str_take(&site, ' '),
				 stage->queries.n ? of_queries[stage->queries.at[0]->place] : 0),
			stage->scopes);
}

static void
add_stage(struct arena *a, struct member *m, const struct group *stage, uint64_t key,
	  const struct measures *sums)
{
	struct like_stages **like = (struct like_stages **)map_at_id(a, &m->by_key, (int64_t)key);
	const double of[AMOUNTS] = {sums->sum[M_duration], (double)stage->tasks[OUTCOME_OK],
				    sums->sum[M_sr_fetchWaitTime], sums->sum[M_jvmGCTime],
				    sums->sum[M_executorDeserializeTime]};

	if (!*like) {
		*(*like = NEW(a, struct like_stages)) = (struct like_stages){key, stage};
		PUSH(a, m->all, *like);
	}
	for (size_t i = 0; i < AMOUNTS; i++)
		(*like)->of[i] += of[i];
	(*like)->longest = of[TASK_MS] > (*like)->longest_ms ? stage : (*like)->longest;
	(*like)->longest_ms = fmax((*like)->longest_ms, of[TASK_MS]);
	m->of_stage[stage->place] = *like;
	m->task_ms += of[TASK_MS];
	m->input += sums->sum[M_input_recordsRead] > 0 ? sums->sum[M_input_recordsRead]
						       : sums->sum[M_input_bytesRead];
}

bool
has_a_failed_job(const struct app *app)
{
	EACH (job, app->jobs.all)
		if ((*job)->status == STATUS_FAILED)
			return true;
	return false;
}

/* NULL if nothing can be learnt from the run. */
static struct member *
member_of(struct arena *a, const struct catalog *c, const struct app *app)
{
	const struct accounts *t = &app->accounts;
	struct member *m = NULL;
	struct works works = {&c->operators};
	struct study s;
	struct measures sums;

	study_open(&s, c, &works, app);
	if (!app->problems.n && app->whole.status != STATUS_FAILED && !has_a_failed_job(app) &&
	    study_replay(&s) && can_forecast(study_replay(&s))) {
		uint64_t *of_queries = NEW_ARRAY(&s.arena, uint64_t, app->queries.all.n);

		*(m = NEW(a, struct member)) = (struct member){
			app, (double)t->peak_cores, .no_task_ms = time_with_no_task(t),
			.of_stage = NEW_ARRAY(a, struct like_stages *, app->stages.all.n)};
		EACH (query, app->queries.all)
			of_queries[(*query)->place] = key_of_query(&s, *query);
		EACH (stage, app->stages.all) {
			measure_stage(*stage, &sums);
			add_stage(a, m, *stage, key_of_stage(&s, *stage, of_queries), &sums);
		}
	}
	study_close(&s);
	arena_free(&works.arena);
	return m;
}

static bool
is_mostly_like(const struct member *m, const struct member *other)
{
	double shared_ms = 0;

	EACH (like, m->all)
		shared_ms += map_get_id(&other->by_key, (int64_t)(*like)->key)
				     ? (*like)->of[TASK_MS]
				     : 0;
	return m->input >= ALIKE * other->input && shared_ms >= ALIKE * m->task_ms;
}

static int
by_size(const void *left, const void *right)
{
	const struct member *a = *(struct member *const *)left, *b = *(struct member *const *)right;

	return a->cores != b->cores ? ORDER(a->cores, b->cores)
				    : str_cmp(a->app->name, b->app->name);
}

struct namesakes {
	VEC(struct recurrence *) families;
};

static struct recurrence *
family_for(struct arena *a, struct map *by_name, const struct member *m)
{
	struct namesakes **n = (struct namesakes **)map_at_id(
		a, by_name,
		(int64_t)likeness((uint64_t)uses_the_gpu_plugin(m->app), m->app->whole.name));

	*n = *n ? *n : NEW(a, struct namesakes);
	EACH (f, (*n)->families)
		if (is_mostly_like(m, (*f)->runs.at[0]) && is_mostly_like((*f)->runs.at[0], m))
			return *f;
	PUSH(a, (*n)->families, NEW(a, struct recurrence));
	return (*n)->families.at[(*n)->families.n - 1];
}

struct map
families_of(struct arena *a, const struct catalog *c, const struct model *model)
{
	struct map by_name = {0}, by_app = {0};
	VEC(struct recurrence *) all = {0};

	for (size_t i = 0; model->apps.n > 1 && i < model->apps.n; i++) {
		struct member *m = member_of(a, c, model->apps.at[i]);
		struct recurrence *f = m ? family_for(a, &by_name, m) : NULL;

		if (!f)
			continue;
		if (!f->runs.n)
			PUSH(a, all, f);
		PUSH(a, f->runs, m);
		f->head = f->head && f->head->accounts.start > m->app->accounts.start ? f->head
										      : m->app;
	}
	EACH (f, all) {
		SORT((*f)->runs, by_size);
		for (size_t i = 0;
		     (*f)->runs.at[0]->cores < (*f)->runs.at[(*f)->runs.n - 1]->cores &&
		     i < (*f)->runs.n;
		     i++)
			*map_at_id(a, &by_app, (intptr_t)(*f)->runs.at[i]->app) = *f;
	}
	return by_app;
}

/* The logarithms of a size, and of its runs' mean amount. */
struct point {
	double x, y;
};

/* False once there is no further size that had such stages. */
static bool
take_point(const struct recurrence *f, size_t *next, uint64_t key, enum amount amount,
	   struct point *p)
{
	double count = 0, cores = 0;

	for (*p = (struct point){0};
	     *next < f->runs.n && (count == 0 || f->runs.at[*next]->cores == cores); ++*next) {
		const struct like_stages *like =
			map_get_id(&f->runs.at[*next]->by_key, (int64_t)key);

		if (like && like->of[amount] > 0) {
			p->x = log(cores = f->runs.at[*next]->cores);
			p->y += (log(like->of[amount]) - p->y) / ++count;
		}
	}
	return count > 0;
}

/*
 * Beyond the sizes that ran, the trend is that of the nearest ones that are far enough apart to
 * show one. There work is taken neither to shrink with more cores, nor to grow faster than they do.
 */
double
learnt_amount(const struct recurrence *f, uint64_t key, enum amount amount, double cores)
{
	struct point p, first = {NAN}, last = {NAN}, other = {NAN};
	double x = log(cores);

	for (size_t next = 0; take_point(f, &next, key, amount, &p); last = p) {
		if (last.x <= x && x <= p.x)
			return exp(last.y + (p.y - last.y) * (x - last.x) / (p.x - last.x));
		first = isnan(first.x) ? p : first;
	}
	if (!(first.x < last.x))
		return NAN;

	struct point end = x < first.x ? first : last;
	other = x < first.x ? last : first;
	for (size_t next = 0; take_point(f, &next, key, amount, &p);)
		if (fabs(p.x - end.x) >= log(APART) && fabs(p.x - end.x) < fabs(other.x - end.x))
			other = p;
	return exp(end.y + fmin(fmax((end.y - other.y) / (end.x - other.x), 0), 1) * (x - end.x));
}
