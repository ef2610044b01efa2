/* judge.h - whether an application's records are whole, filtered, partial, or not to be used. */
#ifndef MODEL_JUDGE_H
#define MODEL_JUDGE_H
#include "model/model.h"

/* Gives each fault record to its application; one that names none may concern any. Call it first.
 */
void judge_losses(struct model *m);
/* Returns false, after saying why, if they are not to be used. */
bool judge(struct model *m, struct app *app);

#endif
