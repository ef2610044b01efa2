/*
 * batch.h - evstat report: many logs side by side.
 *
 * Each log becomes a state, in a hidden folder of DIR. The states are dealt out by application in
 * the order of their logs, and each application gets its files as soon as it has been dealt.
 */
#ifndef EVSTAT_BATCH_H
#define EVSTAT_BATCH_H
#include "base/diag.h"
#include "evstat/folders.h"
#include "evstat/recipes.h"
#include "evstat/shares.h"

/* Small logs, and small states, go through one pipeline together, to save starting programs. */
enum { MOST_IN_A_BUNDLE = 100, MOST_BUNDLED_BYTES = 48 << 20 };

struct log {
	struct words files;
	uint64_t bytes;
	bool found;   /* in a folder */
	bool is_file; /* or several; not a pipe */
	bool remote;
	int64_t changed_ms; /* of its latest file; INT64_MAX if that is not known */
	uint64_t listed; /* a hash of what a store says of its files; NO_STAMP if that cannot show a
			    change */
	uint64_t stamp;
	enum { LOG_WAITS, LOG_CURRENT, LOG_IN_HAND, LOG_READ } step;
};

struct batch {
	struct recipe *recipe;
	struct arena *arena;
	const char *work;
	VEC(struct log) logs;
	struct folders folders; /* what DIR held at the start */
	struct shares shares;
	struct out failures; /* a summary record for each input that gave no application */
	size_t lanes;        /* for the parts of one log */
	int status;
	bool out_of_room;
};

/* The places of some logs, or of some shares. */
struct bundle {
	size_t at[MOST_IN_A_BUNDLE], n;
};

static inline const char *
work_file(const struct batch *b, const char *what, size_t number)
{
	return arena_printf(b->arena, "%s/%s-%zu", b->work, what, number).p;
}

static inline bool
must_stop(const struct batch *b)
{
	return b->status == EXIT_USAGE || b->out_of_room;
}

/* sources.c: fills in b->logs; and finds those whose reports are current. */
void find_logs(struct batch *b, struct words paths);
void find_current_logs(struct batch *b);

/* bundles.c: each runs in a process of its own, and returns its exit status. */
/* Saves each log's states as work_file("log"). */
int read_bundle(struct batch *b, const struct bundle *logs);
/* Writes each share's files. Its state is moved to them last, which stands for success. */
int report_bundle(struct batch *b, const struct bundle *shares);

/* workers.c: reads and deals every log, and with `reporting` writes the reports. */
void run_workers(struct batch *b, bool reporting);

/* index.c: a line of applications.csv for an input that gave no report; and the two lists. */
void note_failure(struct batch *b, const char *problem, const char *source);
void write_index(struct batch *b);

/* script.c: prints a script that writes the same files. */
void explain_batch(struct batch *b);

/* Runs or explains it, and returns its exit status. */
int run_report(struct recipe *r, struct words paths);

#endif
