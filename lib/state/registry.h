/* registry.h - one copy of each metric's meaning, and in one application no two that disagree. */
#ifndef STATE_REGISTRY_H
#define STATE_REGISTRY_H
#include "base/idmap.h"
#include "catalog/metric.h"

struct known_metric {
	struct metric m;
	struct str text;                 /* a state's fields from `source` to `aggregation` */
	struct str key;                  /* of a sample: "name\ttype\t" */
	struct str meaning;              /* of a sample: "\tunit\tscale\tfamily\taggregation" */
	struct known_metric *next_guess; /* the one that last followed it */
	struct known_metric *namesake;   /* the next with its identity and another text */
	size_t number, identity; /* its place in the glossary, and that of its first namesake */
	size_t rank;             /* rollup's: its place in the order of names */
	int measure;             /* rollup's too; see name_measures() */
};

/* The metrics of any number of applications, which mostly have the same. All zeroes is empty. */
struct glossary {
	struct arena arena;
	struct map by_identity;
	struct known_metric *last; /* that was asked for */
	VEC(struct known_metric *) all;
};

/* Those of one application. All but `glossary` starts as zeroes. */
struct registry {
	struct glossary *glossary;
	struct idmap by_identity;
	VEC(const struct known_metric *) all;
};

/* The metric with the same source, name and type as `like`, or NULL. */
const struct known_metric *registry_same_name(const struct registry *r,
					      const struct known_metric *like);

/* Each returns NULL, with the cause appended to `why`, for a bad or a conflicting meaning. */
const struct known_metric *registry_of_text(struct arena *a, struct registry *r, struct str text,
					    struct buf *why);
const struct known_metric *registry_of_metric(struct arena *a, struct registry *r,
					      const struct metric *m, struct buf *why);
const struct known_metric *registry_of_sample(struct arena *a, struct registry *r,
					      const struct record *sample, struct buf *scratch,
					      struct buf *why);

#endif
