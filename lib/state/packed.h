/* packed.h - states at rest, one after the other, each number in as few bytes as it needs. */
#ifndef STATE_PACKED_H
#define STATE_PACKED_H
#include "state/state.h"

/* It has the names of the executors that packed states refer to. All zeroes to start. */
struct packer {
	VEC(const struct str *) executors;
	struct map places;
	unsigned char *room; /* for the state that is being packed */
	size_t room_bytes;
};

/* A packed state starts with these flags, a byte that is its owner's, and its metric's number. */
enum {
	PACKED_ID = 1,
	PACKED_ATTEMPT = 2,
	PACKED_EXECUTOR = 4,
	PACKED_COMPLETION = 8,
	PACKED_SAMPLES = 16,
	PACKED_SEVERAL = 32,
	PACKED_NONZERO = 64,
	PACKED_VARIES = 128,
};
enum { MOST_NUMBER_BYTES = 10, MOST_HEAD_BYTES = 2 + 3 * MOST_NUMBER_BYTES };

/* What can be told of a packed state without unpacking it. */
struct packed_head {
	size_t metric; /* its place in the registry */
	int64_t id;
	const unsigned char *body, *end;
};

HOT uint64_t
packed_number(const unsigned char **from)
{
	uint64_t value = 0;

	if (LIKELY(**from < 0x80))
		return *(*from)++;
	for (unsigned shift = 0;; shift += 7) {
		value |= (uint64_t)(**from & 0x7f) << shift;
		if (*(*from)++ < 0x80)
			return value;
	}
}

HOT struct packed_head
packed_head(const unsigned char *packed)
{
	struct packed_head h = {.body = packed + 2};

	h.metric = packed_number(&h.body);
	h.id = *packed & PACKED_ID ? (int64_t)packed_number(&h.body) : NONE;

	size_t length = packed_number(&h.body);
	h.end = h.body + length;
	return h;
}

/* The result lasts until the next call. */
struct str state_pack(struct packer *p, struct arena *a, const struct state *s);
/* The bytes that go before its body, in `room`, which has MOST_HEAD_BYTES. */
struct str head_pack(unsigned char *room, unsigned flags, struct packed_head h);

/* Without its metric and its runs. `p` may be NULL if the state names no executor. */
void state_unpack(const struct packer *p, const unsigned char *packed, struct state *s);
/* Only its stats. Their runs go to `runs`, which is NULL or has room for SKETCH_MOST_RUNS. */
void stats_unpack(const struct packer *p, const unsigned char *packed, struct stats *s,
		  struct run *runs);
/* Only the total of its samples. */
int128 packed_total(const unsigned char *packed);

#endif
