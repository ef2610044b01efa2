/* shares.h - the series of each executor and host. */
#ifndef ROLLUP_SHARES_H
#define ROLLUP_SHARES_H
#include "model/model.h"

/* Gives executors and hosts their series. Only their rows need it. */
void share_series(struct model *m, struct app *app);

#endif
