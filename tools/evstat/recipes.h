/* recipes.h - the user's options, and the filters that turn logs into states. */
#ifndef EVSTAT_RECIPES_H
#define EVSTAT_RECIPES_H
#include "evstat/pipeline.h"

/* The user's options, each with the tool that it is for. */
struct recipe {
	struct arena arena;
	struct words evparse, catalogs, stagestat, rollup, statdiff, stattrend, statview;
	bool explain, allow_partial, records, conf, html, folded, update;
	bool runs_jq; /* evparse has a --where or a --define */
	const char *dir;
	const char *versus; /* the operand that --vs has become, known by its address */
	int jobs;
	bool jobs_given;
	int64_t since_ms; /* 0 unless a report is only of the logs that were written since then */
};

/*
 * Several tools read each catalog, so one that comes through a pipe is copied for them, and one
 * that is bad is reported here, once. Returns whether they are all sound.
 */
bool prepare_catalogs(struct recipe *r);
/* Whether a file holds records, and so needs no evparse. */
bool is_saved_state(const char *path);
/* A pipeline that writes the states of these logs, or of these saved states. `found` in a folder,
 * they may be neither. */
struct pipeline *states_of(struct recipe *r, struct words paths, bool found);

#endif
