/* peaks.h - the memory peaks of StageExecutorMetrics, as more samples of the tasks' own. */
#ifndef MODEL_PEAKS_H
#define MODEL_PEAKS_H
#include "model/model.h"

/* Call once the application has been judged. False, after saying why, on a conflict. */
bool add_stage_peaks(struct model *m, struct app *app);

#endif
