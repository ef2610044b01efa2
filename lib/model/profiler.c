#include "model/profiler.h"
#include "model/series.h"

#define PHOTON_WRITE "(part of shuffle file write)"
#define PHOTON_PEAK "peak memory usage"

enum { NS_IN_MS = 1000000 };

/* A series has its states in the order of their attempts. */
int128
profiler_total(const struct series *s)
{
	int128 ms = 0, ns = 0;

	if (s->metric->m.source != SOURCE_TASK)
		return 0;
	if (s->metric->m.unit != UNIT_NS)
		return s->total;
	for (size_t i = 0; i < s->count; i++) {
		ns += series_part(s, i)->total;
		if (i + 1 == s->count ||
		    series_state(s, i + 1).attempt != series_state(s, i).attempt) {
			ms += fits_int64(ns) ? (int64_t)ns / NS_IN_MS : ns / NS_IN_MS;
			ns = 0;
		}
	}
	return ms;
}

void
profiler_note_photon(struct app *app)
{
	bool named = false;

	EACH (k, app->metrics.all)
		named |= str_ends((*k)->m.name, PHOTON_WRITE);
	if (!named)
		return;
	EACH (it, app->stages.all) {
		struct group *stage = *it;
		int128 write_ns = 0;

		EACH (s, stage->series) {
			if (s->id == NONE)
				continue;
			if (str_ends(s->metric->m.name, PHOTON_WRITE)) {
				app->photon = true;
				write_ns += s->total;
			} else if (str_is(s->metric->m.name, PHOTON_PEAK)) {
				int64_t peak = series_max(s);

				stage->photon_peak = MAX(stage->photon_peak, peak);
			}
		}
		stage->photon_write_ms = write_ns / NS_IN_MS;
	}
}

void
profiler_follow_photon(const struct group *g, const struct metric *m, struct table_cells *cells)
{
	if (!g->stages.n || m->source != SOURCE_TASK)
		return;
	if (str_is(m->name, "sw_writeTime")) {
		cells->total = 0;
		EACH (stage, g->stages)
			cells->total += (*stage)->photon_write_ms;
	} else if (str_is(m->name, "peakExecutionMemory")) {
		cells->max = 0;
		EACH (stage, g->stages)
			cells->max = MAX(cells->max, (*stage)->photon_peak);
	}
}

int128
profiler_cpu_ratio(struct table_cells cpu, struct table_cells run)
{
	return MIN(fixed_ratio(cpu.total, run.total, 4), 10000);
}

unsigned
profiler_places(const struct metric *m)
{
	return m->places - (m->places && str_is(m->type, "average"));
}
