/* metric.h - what a stored integer means: its unit, scale, family and aggregation. */
#ifndef CATALOG_METRIC_H
#define CATALOG_METRIC_H
#include "record/writer.h"

enum unit { UNIT_COUNT, UNIT_MS, UNIT_NS, UNIT_BYTES, UNIT_UNKNOWN };
enum family { FAMILY_GPU, FAMILY_PERFIO, FAMILY_SPARK, FAMILY_USER };
/* AGGREGATE_NONE is for plan metrics, such as averages, that have no meaningful total. */
enum aggregation { AGGREGATE_SUM, AGGREGATE_MAX, AGGREGATE_NONE };
enum metric_source { SOURCE_ACCUMULABLE, SOURCE_TASK, SOURCE_DEFINE };

/* NULL-terminated, in the order of the enumerators. */
extern const char *const unit_names[], *const family_names[], *const aggregation_names[],
								      *const source_names[];

enum { MOST_PLACES = 9 };

/* A plain value that borrows its texts, which are escaped as in a record. */
struct metric {
	struct str name;
	struct str type; /* a plan's metricType; "sql" if none is known yet; empty outside plans */
	enum metric_source source;
	enum unit unit;
	unsigned places; /* the scale is 10^places */
	enum family family;
	enum aggregation aggregation;
};

/* Makes `m` the plan metric of that type. A known type decides the unit, whatever it was. */
void metric_apply_type(struct metric *m, struct str type);

/* Fills in the meaning from four fields: unit, scale, family, aggregation. False if one is bad. */
bool metric_parse(struct metric *m, struct str fields, char separator);
void metric_print(struct buf *to, const struct metric *m, char separator);

/* Whether values of the two may be pooled. If not, appends how they differ to `why`. */
bool metric_agrees(const struct metric *a, const struct metric *b, struct buf *why);

/* Nanoseconds are shown as milliseconds; all else as it is stored, less its scale. */
static inline unsigned
metric_shown_places(const struct metric *m)
{
	return m->places + (m->unit == UNIT_NS ? 6 : 0);
}

static inline const char *
metric_shown_unit(const struct metric *m)
{
	return unit_names[m->unit == UNIT_NS ? UNIT_MS : m->unit];
}

static inline bool
metric_is_gpu(const struct metric *m)
{
	return m->family == FAMILY_GPU || m->family == FAMILY_PERFIO;
}

static inline bool
metric_is_internal(const struct metric *m)
{
	return m->source == SOURCE_ACCUMULABLE && str_starts(m->name, "internal.metrics.");
}

/* Whether it is pooled by name in the rows of stages, jobs and the like. */
static inline bool
metric_is_named(const struct metric *m)
{
	return !m->type.n && !metric_is_internal(m);
}

/* The order of rows: by name, then by source and type. */
int metric_cmp(const struct metric *a, const struct metric *b);

#endif
