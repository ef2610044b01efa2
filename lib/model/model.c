#include "model/model.h"
#include <inttypes.h>

const char *const level_names[] = {"stage",    "job",      "sql",  "app",   "accumulator",
				   "operator", "executor", "host", "fleet", NULL};
const char *const status_names[] = {"unknown", "running", "ended", "succeeded", "failed", NULL};

static struct groups *
groups_at(struct app *app, enum level level)
{
	return level == LEVEL_STAGE      ? &app->stages
	       : level == LEVEL_JOB      ? &app->jobs
	       : level == LEVEL_SQL      ? &app->queries
	       : level == LEVEL_EXECUTOR ? &app->executors
					 : &app->hosts;
}

static struct group *
new_group(struct model *m, struct app *app, enum level level, int64_t number, struct str id)
{
	struct group *g = NEW(&m->arena, struct group);

	g->level = level;
	g->app = app;
	g->number = number;
	g->id = id;
	g->start = g->end = g->wall_ms = NONE;
	if (level == LEVEL_JOB)
		g->query_id = NONE;
	PUSH(&m->arena, groups_at(app, level)->all, g);
	return g;
}

struct group *
group_numbered(struct model *m, struct app *app, enum level level, int64_t number)
{
	void **slot = map_at_id(&m->arena, &groups_at(app, level)->by_id, number);

	if (!*slot)
		*slot = new_group(m, app, level, number,
				  arena_printf(&m->arena, "%" PRId64, number));
	return *slot;
}

struct group *
group_named(struct model *m, struct app *app, enum level level, struct str id)
{
	void **slot = map_at(&m->arena, &groups_at(app, level)->by_id, id);

	if (!*slot)
		*slot = new_group(m, app, level, NONE, arena_str(&m->arena, id));
	return *slot;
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
	arena_free(&m->arena);
}

bool
metrics_agree(struct arena *a, struct registry *all, const struct app *app)
{
	struct buf why = {0};

	EACH (k, app->metrics.all) {
		if (metric_is_named(&(*k)->m) && !registry_of_text(a, all, (*k)->text, &why)) {
			fault("%.*s: %s", FMT(app->name), buf_cstr(&why));
			buf_free(&why);
			return false;
		}
	}
	return true;
}
