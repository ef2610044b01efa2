/*
 * profiler.h - where the report files follow NVIDIA's profiler rather than exact arithmetic.
 *
 * Nothing but the table columns of a row, and a group's cpuRatio, depends on these rules.
 */
#ifndef MODEL_PROFILER_H
#define MODEL_PROFILER_H
#include "model/series.h"

/* A task metric's cells in the report files. */
struct table_cells {
	int128 total;
	int64_t max;
};

/* Nanoseconds are cut to whole ms for each stage attempt, and then added. */
int128 profiler_total(const struct series *s, int128 total);

/* Finds whether Photon ran the application. Its series must have been published. */
void profiler_note_photon(struct app *app);
/* In a Photon application, accumulables replace the cells of shuffle write time and peak memory. */
void profiler_follow_photon(const struct group *g, const struct metric *m,
			    struct table_cells *cells);

/* CPU time over run time, in hundredths of a percent and at most 100%. There must be run time. */
int128 profiler_cpu_ratio(struct table_cells cpu, struct table_cells run);

/* An accumulator's cells are in the log's own unit, in which an average is in tenths. */
unsigned profiler_places(const struct metric *m);

#endif
