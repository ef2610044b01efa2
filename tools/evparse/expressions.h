/* expressions.h - the user's jq programs, for evparse --where and --define. */
#ifndef EVPARSE_EXPRESSIONS_H
#define EVPARSE_EXPRESSIONS_H
#include "evparse/reach.h"

struct expression {
	struct jq_state *program;
	struct str name;  /* escaped; empty in a --where */
	struct buf value; /* a --define's result for the current event; empty for no sample */
	uint64_t failures;
};

/* All zeroes has none, and costs nothing. */
struct expressions {
	struct arena arena;
	VEC(struct expression) all;
	struct reach event;
	uint64_t replaced_fields;   /* of a task record, by a --define of the same name */
	struct str filters;         /* the text of every --where */
	VEC(struct str) complaints; /* of the programs that first failed on the latest event */
};

/* These end the program, with EXIT_USAGE, on a bad argument. */
void expressions_add_where(struct expressions *e, const char *program);
void expressions_add_define(struct expressions *e, const char *name_and_program);

/* Runs the filters on a task event, and with `define` the rest. Returns whether to keep it. */
bool expressions_run(struct expressions *e, struct str event, bool define);
void expressions_free(struct expressions *e);

#endif
