/* forecast.h - what the same job would take on other numbers of cores. rollup(1) has the method. */
#ifndef ROLLUP_FORECAST_FORECAST_H
#define ROLLUP_FORECAST_FORECAST_H
#include "rollup/forecast/families.h"

/* What was asked. With no size, they go from a quarter to four times the run's own. */
struct questions {
	VEC(int64_t) cores, executors;
	double deadline_ms; /* 0 for none */
};

/* On average; in local mode 1, since any number of cores can be had. */
double cores_per_executor(const struct app *app);
/* Whether a size can be counted in executors. */
bool has_like_executors(const struct app *app);

/* The sizes on which the job can run as it did, and why no others. A reason is NULL if it has no
 * limit. */
struct limits {
	double least_cores, most_cores, step;
	const char *below, *above,
		*between; /* the last is of a size that is no multiple of `step` */
};

struct page;
struct limits limits_of(struct page *p, struct study *s);
/* NULL if that size can be forecast. */
const char *obstacle_to(const struct limits *l, double cores);

struct estimate {
	double cores, span_ms, low_ms, high_ms;
	const struct replay *from; /* the run that was replayed */
};

/* The fewest cores, in whole executors, that the job can run on and for which `span_of` gives at
 * most `most_ms`. With none up to `most_cores`, NAN. */
double fewest_cores(const struct limits *l, double each, double most_cores, double most_ms,
		    double (*span_of)(void *context, double cores), void *context);

/* One run, or a family's. */
struct forecaster {
	struct arena arena;
	struct study *study;             /* of the run whose records they are */
	const struct recurrence *family; /* NULL for that run alone */
	struct study **studies;          /* of its runs, as they are needed */
};

/* Only a forecaster with no family may be asked by several threads at once. */
struct estimate estimate_at(struct forecaster *f, double cores);
void forecaster_close(struct forecaster *f);

/* `family` is the run's, or NULL. `few_sizes` leaves out two of the usual ones. */
void write_forecasts(struct out *o, struct study *s, const struct recurrence *family,
		     const struct questions *asked, bool few_sizes);

#endif
