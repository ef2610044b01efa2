#include "model/peaks.h"
#include "catalog/catalog.h"
#include "model/series.h"

static bool
add_peak(struct model *m, struct group *stage, const struct record *rec, unsigned field,
	 const struct str *executor)
{
	struct metric metric = catalog_builtin_task_metric(kinds[KIND_PEAK].columns[field].name);
	struct state s = state_of_one(rec_int(rec, field));
	struct buf why = {0};

	s.metric = registry_of_metric(&m->arena, &stage->app->metrics, &metric, &why);
	s.executor = executor;
	s.attempt = rec_int(rec, PEAK_attempt);
	if (s.metric)
		stage_add_state(m, stage, &s);
	else
		fault("%.*s: %s", FMT(stage->app->name), buf_cstr(&why));
	buf_free(&why);
	return s.metric;
}

bool
add_stage_peaks(struct model *m, struct app *app)
{
	/* They cover a whole stage, as completion values do. */
	if (app->filtered)
		return true;
	SORT(app->peaks, by_line);
	EACH (it, app->peaks) {
		struct group *stage = idmap_get(&app->stages.by_number, rec_int(*it, PEAK_stageId));
		/* The driver has these too, but is among the executors only in local mode. */
		const struct group *executor =
			map_get(&app->executors.by_id, rec_text(*it, PEAK_executor));

		for (unsigned field = PEAK_peakJVMHeapMemory;
		     stage && executor && field <= PEAK_peakResidentMemory; field++)
			if (rec_int(*it, field) != NONE &&
			    !add_peak(m, stage, *it, field, &executor->id))
				return false;
	}
	return true;
}
