/* summary.h - one application in one record. */
#ifndef ROLLUP_SUMMARY_H
#define ROLLUP_SUMMARY_H
#include "model/model.h"

void write_summary(struct out *o, const struct model *m, const struct app *app, bool keep_zero);

#endif
