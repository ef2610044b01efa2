/* packed.h - a state at rest, each number in as few bytes as it needs. Its metric and its id are
 * not kept. */
#ifndef STATE_PACKED_H
#define STATE_PACKED_H
#include "state/state.h"

/* Where packed states are put, one after the other. All zeroes to start. */
struct packer {
	unsigned char *next;
	size_t left;
	VEC(const struct str *) executors;
	struct map places;
};

/* The result lasts as long as the arena. */
const unsigned char *state_pack(struct packer *p, struct arena *a, const struct state *s);
/* Without its runs. `p` may be NULL if the state names no executor. */
void state_unpack(const struct packer *p, const unsigned char *packed, struct state *s);
/* Only its stats. Their runs go to `runs`, which has room for SKETCH_MOST_RUNS. */
void stats_unpack(const struct packer *p, const unsigned char *packed, struct stats *s,
		  struct run *runs);

#endif
