/* facts.h - what rollup says of an application beside its groups and rows. */
#ifndef ROLLUP_FACTS_H
#define ROLLUP_FACTS_H
#include "model/model.h"

void write_app_settings(struct out *o, const struct app *app);
/* A default record for each value that a setting was given. */
void write_defaults(struct out *o, const struct app *app);
/* A running record for each task that is still open, with its duration so far. */
void write_unfinished(struct out *o, const struct app *app);
/* The time accounts again, stretch by stretch. */
void write_slices(struct out *o, const struct app *app);
/* The records that only the report files need: failure, stage, jobstage and resources. */
void write_table_facts(struct out *o, const struct app *app);
/* The first two of those kinds, of one stage. */
void write_stage_failures(struct out *o, const struct group *stage);

#endif
