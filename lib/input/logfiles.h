/* logfiles.h - which files make up which log, and in what order, from their names alone. */
#ifndef INPUT_LOGFILES_H
#define INPUT_LOGFILES_H
#include "base/arena.h"

struct logfile {
	struct str path; /* NUL-terminated; "-" is standard input */
	struct str name; /* what to call it in messages and records */
	uint64_t bytes;  /* 0 if not known */
	size_t index;    /* its place as found, or in its archive */

	/* Filled in by logfiles_arrange(). */
	size_t log;          /* shared by the parts of one log */
	bool leader;         /* the first of them, which names the application */
	int64_t part;        /* of a rolling log, or NONE */
	bool compact;        /* it stands for parts 1 to `part` */
	struct str fallback; /* the application's name, if the log has none */
};

struct logfiles {
	struct arena arena;
	VEC(struct logfile) files;
	size_t logs;
};

void logfiles_add(struct logfiles *l, struct str path, struct str name, uint64_t bytes,
		  size_t index);
/* Adds a file, or all the files beneath a directory. Reports what cannot be listed. */
void logfiles_find(struct logfiles *l, const char *path);
/* Drops side files and compacted parts, puts each log's parts in order, and names any gap. */
void logfiles_arrange(struct logfiles *l);
void logfiles_free(struct logfiles *l);

#endif
