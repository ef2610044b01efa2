/* judge.h - whether an application's records are whole, filtered, partial, or not to be used. */
#ifndef MODEL_JUDGE_H
#define MODEL_JUDGE_H
#include "model/model.h"

/* Returns false, after saying why, if they are not to be used. */
bool judge(struct model *m, struct app *app);

#endif
