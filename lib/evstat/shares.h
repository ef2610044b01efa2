/* shares.h - a log's states dealt out by application, since an archive may hold several. */
#ifndef EVSTAT_SHARES_H
#define EVSTAT_SHARES_H
#include "record/namesakes.h"
#include "record/writer.h"

/* One application's records from one log. */
struct share {
	struct str app;       /* its name in the reports */
	struct str logged_as; /* its name in the records, before it was told from a namesake */
	const char *path;     /* of its state */
	size_t log;
	bool alone; /* the log has no other records */
	struct signature signature;
	int64_t sound_lines, damaged; /* as its end records count them */
	bool ended, cut;
	const struct share *better; /* another log has a better copy of the application */
};

/* Set `arena` and `folder`, and leave the rest zero. */
struct shares {
	struct arena *arena;
	const char *folder; /* for their states */
	VEC(struct share *) all;
	struct namesakes namesakes;
	struct out unread; /* a summary record for each input that could not be read */
	uint64_t strays;
	struct str first_stray;
};

/*
 * Deals out a file of states. Sets `*accounted` if it had a share, a stray or an unread input.
 * Returns false, after saying why, if a share could not be written.
 */
bool shares_deal(struct shares *s, const char *path, size_t log, bool *accounted);

/* Whether `a` is the better copy: a whole log before any other, and else the one with more. */
bool share_is_better(const struct share *a, const struct share *b);

#endif
