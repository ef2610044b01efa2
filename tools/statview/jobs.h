/* jobs.h - stattrend's runs by their jobs, and the tables that a terminal and the web page share.
 */
#ifndef STATVIEW_JOBS_H
#define STATVIEW_JOBS_H
#include "statview/verdicts.h"

#define WHAT_A_JOB_IS \
	"A job is the runs whose names differ only in dates, counters and ids, shown as #. Times are UTC."

enum { SPARKED_MEASURES = RUN_input_bytesRead - RUN_span + 1 };
extern const char *const measure_titles[SPARKED_MEASURES];

struct recurring {
	const struct record *trend;
	struct records runs; /* in time order */
};

struct jobs {
	struct recurring *at; /* by rank */
	size_t n, cap;
};

/* It leaves the subjects' runs with the latest first, and their priorities by rank. */
struct jobs jobs_of(struct page *p, struct subjects *s);
/* A job's rank changes from night to night, and a link to it should not. */
struct str job_key(struct page *p, struct str job);
/* Of all the jobs. */
double total_of_jobs(const struct subjects *s, unsigned field);

struct cell cell_measure(struct page *p, const struct record *run, unsigned measure);
/* The latest runs, from zero to the largest. */
struct cell cell_spark(struct page *p, const struct recurring *job, unsigned measure);
void show_fleet_title(struct page *p, const struct subjects *s, struct jobs jobs);
/* By the idle time of their GPUs, if any has some, and then of their cores. */
void show_rankings(struct page *p, struct jobs jobs);
void note_none_marked(struct page *p, const struct subjects *s);

/* priorities.c. "1.2 core-hours"; "in 3 of its 9 runs"; what to fix in each job; and the causes
 * across them. */
const char *say_hours_lost(struct page *p, const struct record *priority);
const char *say_frequency(struct page *p, const struct record *priority);
void show_priorities(struct page *p, const struct subjects *s);
void show_causes_across_jobs(struct page *p, const struct subjects *s, size_t most);

#endif
