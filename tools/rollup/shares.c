#include "rollup/shares.h"

/* A completion value covers the whole stage, so executors and hosts get samples only. */
static void
share_out(struct model *m, struct app *app, const struct series *whole)
{
	for (size_t i = 0; i < whole->count; i++) {
		const struct series *part = series_part(whole, i);

		if (!part->per_executor || !part->has_samples)
			continue;

		struct state state = series_state(part, 0);
		struct group *places[] = {
			group_named(m, app, LEVEL_EXECUTOR, *state.executor),
			group_named(m, app, LEVEL_HOST, host_of(app, *state.executor))};

		if (part->total != state.stats.w.total || part->all_zero != whole->all_zero) {
			struct series *copy =
				memcpy(NEW(&m->arena, struct series), part, sizeof(*part));

			copy->total = state.stats.w.total;
			copy->all_zero = whole->all_zero;
			part = copy;
		}
		for (size_t p = 0; p < COUNT(places); p++)
			PUSH(&m->arena, places[p]->shares, part);
	}
}

void
share_series(struct model *m, struct app *app)
{
	EACH (stage, app->stages.all)
		EACH (s, (*stage)->series)
			if (metric_is_named(&s->metric->m))
				share_out(m, app, s);
}
