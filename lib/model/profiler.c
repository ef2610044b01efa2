#include "model/profiler.h"

#define PHOTON_WRITE "(part of shuffle file write)"
#define PHOTON_PEAK "peak memory usage"

enum { NS_IN_MS = 1000000 };

static int128
whole_ms_of(int128 ns)
{
	return fits_int64(ns) ? (int64_t)ns / NS_IN_MS : ns / NS_IN_MS;
}

int128
profiler_total(const struct series *s, int128 total)
{
	int128 ms = 0, ns = 0;
	int64_t attempt = 0;

	if (s->metric->m.source != SOURCE_TASK)
		return 0;
	if (s->metric->m.unit != UNIT_NS)
		return total;
	EACH_STATE (it, s) {
		struct state state = series_state(s, it);

		if (state.attempt != attempt) {
			ms += whole_ms_of(ns);
			ns = 0;
		}
		attempt = state.attempt;
		ns += state.stats.w.total;
	}
	return ms + whole_ms_of(ns);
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

		EACH_SERIES (s, stage) {
			if (s->id == NONE)
				continue;
			if (str_ends(s->metric->m.name, PHOTON_WRITE)) {
				app->photon = true;
				write_ns += series_total(s);
			} else if (str_is(s->metric->m.name, PHOTON_PEAK)) {
				int64_t peak = series_max(s);

				stage->photon_peak = MAX(stage->photon_peak, peak);
			}
		}
		stage->photon_write_ms = (int64_t)MIN(write_ns / NS_IN_MS, INT64_MAX);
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
