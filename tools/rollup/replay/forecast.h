/* forecast.h - what the same run would take on other numbers of cores. */
#ifndef ROLLUP_REPLAY_FORECAST_H
#define ROLLUP_REPLAY_FORECAST_H
#include "rollup/replay/critical.h"

/* Sizes of cluster that were asked for. With none, they go from a quarter to four times the run's
 * own. */
struct sizes {
	VEC(int64_t) cores, executors;
};

struct trial {
	double cores, span_ms;
};

/* Whether the run can be replayed, and comes out near enough to its true span to go by. */
bool can_forecast(const struct replay *r);
/* On average; in local mode 1, since any number of cores can be had. */
double cores_per_executor(const struct app *app);
/* The fewest cores, in whole executors, on which the scenario takes no longer than that. */
struct trial smallest_cluster(const struct replay *r, struct scenario s, double most_ms);

/* `r` is NULL if the accounts are not whole. `curve_only` leaves out the searches for the least
 * time and cores. */
void write_forecasts(struct out *o, const struct app *app, const struct replay *r,
		     const struct sizes *sizes, bool curve_only);

#endif
