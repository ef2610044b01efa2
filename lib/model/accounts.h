/* accounts.h - where the wall time and the cores went, as rollup(1) defines it. */
#ifndef MODEL_ACCOUNTS_H
#define MODEL_ACCOUNTS_H
#include "model/model.h"

/* Fills in app->accounts and each group's shares, as far as they can be known. Call it last. */
void settle_accounts(struct model *m, struct app *app);

#endif
