/*
 * census.h - how many records lie between two brackets, to tell a whole stream from any other.
 *
 * The kinds of format 1 share one count. Each later kind has its own, so that a reader can leave
 * out those that it does not know.
 */
#ifndef RECORD_CENSUS_H
#define RECORD_CENSUS_H
#include "record/schema.h"

/* All zeroes is empty. */
struct census {
	int64_t records; /* of the kinds of format 1 */
	int64_t later[KIND_UNKNOWN];
};

static inline void
census_add(struct census *c, enum kind kind, int64_t count)
{
	if (kind != KIND_UNKNOWN && kinds[kind].writer != BY_BRACKET)
		*(kinds[kind].since == 1 ? &c->records : &c->later[kind]) += count;
}

/* Appends the text of a laterRecords column: "kind=count", joined by commas. */
void census_print(struct buf *to, const struct census *c);
/* Adds the two columns of a closing bracket. False if they are impossible. */
bool census_read(struct census *c, int64_t records, struct str later);

/* A count in which two censuses differ. */
struct miscount {
	const char *kind; /* "records", or the name of a later kind */
	int64_t seen, written;
};

/* A surplus if there is one, else a shortfall, else two counts that are equal. */
struct miscount census_compare(const struct census *seen, const struct census *written);

#endif
