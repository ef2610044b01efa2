/* pipeline.h - our own filters joined by pipes: to run, or to print as the shell would have it. */
#ifndef EVSTAT_PIPELINE_H
#define EVSTAT_PIPELINE_H
#include "base/arena.h"

struct words {
	const char **at;
	size_t n, cap;
};

struct command {
	struct words words;
	struct pipeline *inputs[2]; /* each becomes one more operand, as <(...) does; or NULL */
};

/* All zeroes is empty. */
struct pipeline {
	VEC(struct command) commands;
	const char *output;  /* a file; NULL for standard output */
	bool may_be_damaged; /* exit status 1 from its commands does not count */
};

/* Appends a tool with NULL-terminated words and then `more`. The result is valid until the next. */
struct command *pipeline_add(struct arena *a, struct pipeline *p, const char *const *words,
			     struct words more);
#define PIPE_TO(a, p, more, ...) pipeline_add(a, p, (const char *const[]){__VA_ARGS__, NULL}, more)

/* Appends a word as the shell would read it. */
void put_quoted(struct buf *to, const char *word);
/* Prints one line to standard output. */
void pipeline_explain(const struct pipeline *p);
/* Returns the gravest exit status among its commands. */
int pipeline_run(const struct pipeline *p);
/* Wrong usage, then a breach, then a fault, then none. */
int graver_status(int a, int b);

/* Becomes the tool words[0], from the folder that this program is in and never from PATH. */
_Noreturn void exec_tool(char *const *words);

#endif
