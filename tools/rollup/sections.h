/* sections.h - one application's records, in sections that can be written apart. */
#ifndef ROLLUP_SECTIONS_H
#define ROLLUP_SECTIONS_H
#include "model/work.h"
#include "rollup/rows.h"

/* What one thread writes with. */
struct answer {
	struct model *model;
	const struct request *request;
	struct out *out;
	struct out held; /* rows waiting to be sorted */
	struct rows rows;
	struct pooler pooler;
	struct works works;   /* of the stretch that is being written */
	struct arena scratch; /* for one group at a time */
	struct map families;  /* see families_of() */
	struct buf name;
	bool *matched; /* for each --metric, whether any row has */
	bool selects;  /* only some rows, and no facts about their groups */
};

static inline bool
wants(const struct answer *a, unsigned level)
{
	return a->request->levels >> level & 1;
}

/* In the order of the output. */
enum section {
	SECTION_HEAD,
	SECTION_STAGES,
	SECTION_JOBS,
	SECTION_QUERIES,
	SECTION_APP,
	SECTION_ACCUMULATORS,
	SECTION_OPERATORS,
	SECTION_REST,
	SECTION_TOPICS,
	SECTIONS
};

/* The groups that a section goes through; NULL if it is written whole, or has nothing to write. */
const struct groups *groups_of_section(const struct answer *a, const struct app *app,
				       enum section section);
/* Of its groups, those from `first` up to `end` are written. */
void write_section(struct answer *a, struct app *app, enum section section, size_t first,
		   size_t end);
void add_group(struct answer *a, const struct group *g, struct figures figures);

#endif
