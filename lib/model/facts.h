/* facts.h - records into the model. The result does not depend on their order. */
#ifndef MODEL_FACTS_H
#define MODEL_FACTS_H
#include "model/model.h"

void model_read(struct model *m, struct reader *in);

#endif
