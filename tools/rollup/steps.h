/* steps.h - the operator profile, and the tables that were read and written, as records.
 */
#ifndef ROLLUP_STEPS_H
#define ROLLUP_STEPS_H
#include "model/work.h"
#include "rollup/choice.h"

/* An operator record for each step of each stage, and for what the driver did alone. */
void write_steps(struct out *o, struct works *works, const struct app *app, struct choice choice);
/* A table record for each table and access, the costliest first. */
void write_table_uses(struct out *o, struct works *works, const struct app *app,
		      struct choice choice);

#endif
