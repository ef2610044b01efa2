#include "rollup/shares.h"
#include "model/series.h"

/* A completion value covers the whole stage, so executors and hosts get samples only. */
static void
share_out(struct model *m, struct app *app, const struct series *whole)
{
	EACH_STATE (it, whole) {
		if (!(*it & PACKED_EXECUTOR) || !(*it & PACKED_SAMPLES))
			continue;

		struct state state = series_state(whole, it);
		struct group *places[] = {
			group_named(m, app, LEVEL_EXECUTOR, *state.executor),
			group_named(m, app, LEVEL_HOST, host_of(app, *state.executor))};
		struct series *part = NEW(&m->arena, struct series);

		*part = (struct series){whole->metric,       whole->stage,
					whole->id,           it,
					packed_head(it).end, .all_zero = whole->all_zero};
		for (size_t p = 0; p < COUNT(places); p++)
			PUSH(&m->arena, places[p]->shares, part);
	}
}

void
share_series(struct model *m, struct app *app)
{
	EACH (stage, app->stages.all)
		EACH_SERIES (s, *stage)
			if (metric_is_named(&s->metric->m))
				share_out(m, app, s);
}
