/*
 * reach.h - the parts of an event that jq programs can look at, so that libjq is given only those.
 *
 * Nearly all of a task's event is its accumulables, which few programs read and which libjq parses
 * slowly. A program's text is followed as far as it is paths, pipes, operators, if, select, map and
 * first. Any other function is given all of its input, and any other syntax the whole event.
 */
#ifndef EVPARSE_REACH_H
#define EVPARSE_REACH_H
#include "base/arena.h"

/* What is needed of one value. All zeroes is nothing but its type. */
struct reach {
	bool whole;
	struct reach *members;  /* those that are asked for by name; a list, through `next` */
	struct reach *elements; /* set if it is iterated */
	struct reach *next;
	const char *name;
};

/*
 * Adds what a program can reach, which libjq must have compiled. Of a condition's results only
 * the truth is needed.
 */
void reach_add(struct reach *event, struct arena *a, const char *program, bool is_condition);

#endif
