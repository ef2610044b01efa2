/* logfiles.h - which files make up which log, and in what order, from their names alone. */
#ifndef INPUT_LOGFILES_H
#define INPUT_LOGFILES_H
#include "base/arena.h"
#include <sys/types.h>

struct logfile {
	struct str path;    /* NUL-terminated; "-" is standard input */
	struct str name;    /* what to call it in messages and records */
	uint64_t bytes;     /* 0 if not known */
	size_t index;       /* its place as found, or in its archive */
	bool found;         /* in a directory or an archive; the user did not name it */
	int64_t changed_ms; /* when it was last written; NONE if that is not known */
	bool growing;       /* it is in a store, which cannot show that it has changed */

	/* Filled in by logfiles_arrange(). */
	size_t log;          /* shared by the parts of one log */
	bool leader;         /* the first of them, which names the application */
	int64_t part;        /* of a rolling log, or NONE */
	bool in_series;      /* it is one of a Databricks directory's files */
	bool compact;        /* it stands for all parts up to `part` */
	struct str fallback; /* the application's name, if the log has none */
};

/* A path that could not be listed. */
struct unlisted {
	struct str path, problem;
};

struct logfiles {
	struct arena arena;
	VEC(struct logfile) files;
	VEC(struct unlisted) unlisted;
	size_t logs;
	bool quiet;        /* another tool will list these again, and say what is wrong */
	bool may_be_empty; /* a directory with no file is then only worth a warning */
	bool has_output;   /* a folder that is not searched: ours for reports */
	dev_t output_device;
	ino_t output_inode;
};

struct logfile *logfiles_add(struct logfiles *l, struct str path, struct str name, uint64_t bytes,
			     size_t index, bool found);
/* Adds a file, or all the files beneath a directory or an address. Reports what cannot be listed.
 */
void logfiles_find(struct logfiles *l, const char *path);
/* Reports a path, and adds it to the unlisted. */
void logfiles_cannot_list(struct logfiles *l, const char *path, const char *problem);
/* Keeps logfiles_find() out of this folder, unless it is asked for that very one. */
void logfiles_avoid(struct logfiles *l, const char *folder);
/* Whether Spark or Databricks would give a log or a part this name. */
bool is_named_like_a_log(struct str path);
/* Drops side files and compacted parts, puts each log's parts in order, and names any gap. */
void logfiles_arrange(struct logfiles *l);
void logfiles_free(struct logfiles *l);

/* The one note about files that were passed over. It is a fault if there was nothing else. */
void note_strays(uint64_t count, struct str first, bool found_a_log);

#endif
