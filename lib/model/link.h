/* link.h - who belongs to which job, query and host, and each group's times and outcome. */
#ifndef MODEL_LINK_H
#define MODEL_LINK_H
#include "model/model.h"

void link_groups(struct model *m, struct app *app);

#endif
