/* pipeline.h - our own filters joined by pipes: to run, or to print as the shell would have it. */
#ifndef EVSTAT_PIPELINE_H
#define EVSTAT_PIPELINE_H
#include "base/process.h"

struct words {
	const char **at;
	size_t n, cap;
};

struct command {
	struct words words;
	struct pipeline *inputs[4]; /* each becomes one more operand, as <(...) does; or NULL */
};

/* All zeroes is empty. */
struct pipeline {
	VEC(struct command) commands;
	const char *
		input; /* a file for its first command to read; with none, the file is the result */
	const char *output;  /* a file; NULL for standard output */
	bool may_be_damaged; /* exit status 1 from its commands does not count */
	bool dispensable; /* the same, and what they say is left out, since another command will say
			     it */
};

/* Appends a tool with NULL-terminated words and then `more`. The result is valid until the next. */
struct command *pipeline_add(struct arena *a, struct pipeline *p, const char *const *words,
			     struct words more);
#define PIPE_TO(a, p, more, ...) pipeline_add(a, p, (const char *const[]){__VA_ARGS__, NULL}, more)

/* Appends operands, after a "--" if one could be taken for an option. */
void add_operands(struct arena *a, struct command *c, struct words paths);
/* The name under which the tools can open these bytes, for as long as `*fd` is open. */
const char *file_in_memory(struct arena *a, struct str bytes, int *fd);

/* Prints one line to standard output. */
void pipeline_explain(const struct pipeline *p);
/*
 * Runs them side by side, and returns the gravest exit status among their commands. What they say
 * on standard error is appended to `messages`, unless that is NULL.
 */
int pipelines_run(const struct pipeline *pipelines, size_t count, struct buf *messages);
/* Wrong usage, then a breach, then a fault, then none. */
int graver_status(int a, int b);

/* Becomes the tool words[0]. */
_Noreturn void exec_tool(char *const *words);

#endif
