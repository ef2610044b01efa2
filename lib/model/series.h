/* series.h - each stage's states as series, with the totals that are published for them. */
#ifndef MODEL_SERIES_H
#define MODEL_SERIES_H
#include "model/model.h"

/* The steps of making them, in order. False, after saying why, if states conflict. */
bool resolve_types(struct model *m, struct app *app);
void rank_metrics(struct model *m);
bool publish_series(struct model *m, struct app *app);

/* Its largest sample; INT64_MIN if it has none. */
int64_t series_max(const struct series *s);

#endif
