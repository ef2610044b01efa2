/*
 * stencil.h - reads a line by comparing it with an earlier one, which the JSON reader has checked.
 *
 * Consecutive events differ in a few integers and strings. Those are the stencil's holes; all
 * the text between them must be the same, so a line that fits is as sound as the first was.
 * A value becomes a hole the first time that it is seen to differ.
 */
#ifndef JSON_STENCIL_H
#define JSON_STENCIL_H
#include "base/arena.h"

enum { STENCIL_MOST_BYTES = 8192, STENCIL_MOST_VALUES = 256 };

struct stencil_value {
	unsigned start, end; /* in the stencil's text, quotes included */
	struct str *target;  /* gets the value of each line */
	bool is_hole, is_gap;
};

/* Reads the gap's value at p, and returns its end; NULL if it cannot. */
typedef const char *stencil_gap_reader(void *context, const char *p);

/* All zeroes fits no line. */
struct stencil {
	char text[STENCIL_MOST_BYTES + SLACK];
	unsigned length, value_count, hole_count;
	struct stencil_value values[STENCIL_MOST_VALUES], holes[STENCIL_MOST_VALUES];
	struct str unused; /* the target of values that have none */
};

/*
 * Makes the stencil of a sound line. `gap` is a value of it that the caller will read itself,
 * or is empty. Each target that points at a value of the line is pointed at the stencil's
 * copy, and is kept up to date from then on. False if the line is too long, or a target that
 * is not empty is no plain value of it.
 */
bool stencil_cut(struct stencil *s, struct str line, struct str gap, struct str *const *targets,
		 size_t count);

/* Whether the line fits; if so the targets hold its values. Only if scan.predicts. */
bool stencil_fits(struct stencil *s, struct str line, stencil_gap_reader *read_gap, void *context);

#endif
