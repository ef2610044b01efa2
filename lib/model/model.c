#include "model/model.h"

const char *const level_names[] = {"stage",    "job",  "sql",   "app",   "accumulator", "operator",
				   "executor", "host", "fleet", "table", "stream",      NULL};
const char *const status_names[] = {"unknown", "running", "ended", "succeeded", "failed", NULL};

const struct time_shares no_time_shares = {NONE, NONE, NONE, NONE, NONE, NONE};

static struct groups *
groups_at(struct app *app, enum level level)
{
	return level == LEVEL_STAGE      ? &app->stages
	       : level == LEVEL_JOB      ? &app->jobs
	       : level == LEVEL_SQL      ? &app->queries
	       : level == LEVEL_STREAM   ? &app->streams
	       : level == LEVEL_EXECUTOR ? &app->executors
					 : &app->hosts;
}

#define ENDING_WITH(member) (offsetof(struct group, member) + sizeof(((struct group *)0)->member))

static struct group *
new_group(struct model *m, struct app *app, enum level level, int64_t number, struct str id)
{
	size_t size = level == LEVEL_JOB     ? ENDING_WITH(batch_id)
		      : level == LEVEL_SQL   ? ENDING_WITH(planned)
		      : level == LEVEL_STAGE ? ENDING_WITH(photon_peak)
					     : sizeof(struct group);
	struct group *g = arena_alloc(&m->arena, size + id.n + 1);

	g->level = level;
	g->app = app;
	g->number = number;
	g->id = str_span((char *)g + size, str_copy((char *)g + size, id));
	g->start = g->end = g->wall_ms = NONE;
	g->time = no_time_shares;
	if (level == LEVEL_JOB)
		g->query_id = g->batch_id = NONE;
	else if (level == LEVEL_SQL)
		g->root_id = NONE;
	else if (level == LEVEL_EXECUTOR)
		g->cores = g->gpus = g->first_removal = NONE;
	PUSH(&m->arena, groups_at(app, level)->all, g);
	return g;
}

struct group *
group_numbered(struct model *m, struct app *app, enum level level, int64_t number)
{
	void **slot = idmap_at(&m->arena, &groups_at(app, level)->by_number, number);
	char id[FIXED_TEXT_MAX];

	if (!*slot)
		*slot = new_group(m, app, level, number, str_span(id, put_int(id, number)));
	return *slot;
}

struct group *
group_named(struct model *m, struct app *app, enum level level, struct str id)
{
	void **slot = map_at(&m->arena, &groups_at(app, level)->by_id, id);

	if (!*slot)
		*slot = new_group(m, app, level, NONE, id);
	return *slot;
}

int
by_group_number(const void *a, const void *b)
{
	return ORDER((*(const struct group *const *)a)->number,
		     (*(const struct group *const *)b)->number);
}

static int
by_attempt_id(const void *id, const void *attempt)
{
	return ORDER(*(const int64_t *)id, ((const struct stage_attempt *)attempt)->id);
}

struct stage_attempt *
stage_attempt(const struct group *stage, int64_t id)
{
	if (!stage->attempts.n)
		return NULL;
	return bsearch(&id, stage->attempts.at, stage->attempts.n, sizeof(struct stage_attempt),
		       by_attempt_id);
}

static const struct setting *
keyed_setting(const struct map *settings, struct str first, struct str second)
{
	enum { LONGEST_PART = 120 };
	char key[2 * LONGEST_PART + 1],
		*end = str_copy(key, (struct str){first.p, MIN(first.n, LONGEST_PART)});

	*end++ = '\t';
	end = str_copy(end, (struct str){second.p, MIN(second.n, LONGEST_PART)});

	return map_get(settings, str_span(key, end));
}

static struct str
keyed(const struct map *settings, struct str first, struct str second)
{
	const struct setting *s = keyed_setting(settings, first, second);

	return s ? s->value : S("");
}

const struct setting *
setting_named(const struct app *app, const char *name)
{
	return keyed_setting(&app->settings_by_key, str_of(name), S(""));
}

struct str
setting_of(const struct app *app, const char *name)
{
	return keyed(&app->settings_by_key, str_of(name), S(""));
}

struct str
setting_in_job(const struct app *app, const struct group *job, const char *name, bool *own)
{
	struct str general = setting_of(app, name), value = {0};

	if (job && job->settings_id.n)
		value = keyed(&app->job_settings, str_of(name), job->settings_id);
	if (job && !value.n && job->queries.n)
		value = keyed(&app->settings_by_key, str_of(name), job->queries.at[0]->id);
	if (own)
		*own = value.n && !str_eq(value, general);
	return value.n ? value : general;
}

struct str
node_fact(const struct node *node, unsigned field)
{
	struct str rest = node && node->facts ? *node->facts : S(""), fact = {0};

	for (unsigned i = NODE_place; i <= field; i++)
		fact = str_take(&rest, '\t');
	return fact;
}

const struct record *
profile_of(const struct app *app, int64_t id)
{
	return map_get_id(&app->profiles_by_id, id);
}

const struct group *
root_of(const struct group *query)
{
	const struct group *root =
		query->root_id == query->number
			? NULL
			: idmap_get(&query->app->queries.by_number, query->root_id);

	return root ? root : query;
}

static int
by_declared_id(const void *id, const void *declaration)
{
	return ORDER(*(const int64_t *)id, ((const struct declaration *)declaration)->id);
}

const struct declaration *
declared_by(const struct group *query, int64_t id)
{
	if (!query->declarations.n)
		return NULL;
	return bsearch(&id, query->declarations.at, query->declarations.n,
		       sizeof(struct declaration), by_declared_id);
}

const struct declaration *
declared_in_plan(const struct group *query, int64_t id)
{
	const struct declaration *d = declared_by(query, id);

	return d && d->as->node >= 0 && d->as->node < (int64_t)query->nodes.n ? d : NULL;
}

struct str
declared_node_name(const struct app *app, const struct group *query, int64_t id)
{
	const struct declaration *d = query ? declared_by(query, id) : NULL;

	d = d ? d : idmap_get(&app->declared, id);
	return d ? d->as->node_name : S("");
}

int64_t
elapsed(int64_t start, int64_t end)
{
	return start == NONE || end == NONE || !fits_int64((int128)end - start) ? NONE
										: end - start;
}

struct str
host_of(const struct app *app, struct str executor)
{
	const struct group *g = map_get(&app->executors.by_id, executor);

	return g ? g->name : S("");
}

void
model_free(struct model *m)
{
	out_free(&m->unknown);
	arena_free(&m->unlinked);
	arena_free(&m->owners_arena);
	arena_free(&m->states_arena);
	arena_free(&m->glossary.arena);
	arena_free(&m->arena);
}

bool
metrics_agree(const struct registry *others, const struct app *app)
{
	struct buf why = {0};

	EACH (k, app->metrics.all) {
		const struct known_metric *other =
			metric_is_named(&(*k)->m) ? registry_same_name(others, *k) : NULL;

		if (other && !metric_agrees(&other->m, &(*k)->m, &why)) {
			fault("%.*s: %s", FMT(app->name), buf_cstr(&why));
			buf_free(&why);
			return false;
		}
	}
	return true;
}

/* What each task of a stage takes, in millionths: by its profile, or else by a setting; or NONE. */
static int64_t
task_amount(const struct group *stage, unsigned field, const char *setting)
{
	const struct record *profile = profile_of(stage->app, stage->profile);
	struct str text = profile && rec_text(profile, field).n ? rec_text(profile, field)
								: setting_of(stage->app, setting);
	int128 amount;

	return fixed_parse(text, (unsigned)places_of_scale(WHOLE_AMOUNT), &amount) <=
				       FIXED_ROUNDED &&
			       amount > 0 && amount <= (int128)MOST_UNITS * WHOLE_AMOUNT
		       ? (int64_t)amount
		       : NONE;
}

int64_t
task_cpus(const struct group *stage)
{
	int64_t amount = task_amount(stage, PROFILE_taskCpus, "spark.task.cpus");

	return amount == NONE ? WHOLE_AMOUNT : amount;
}

int64_t
task_gpus(const struct group *stage)
{
	return task_amount(stage, PROFILE_taskGpus, "spark.task.resource.gpu.amount");
}
