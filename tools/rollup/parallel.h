/* parallel.h - stretches of the output, written side by side and passed on in order. */
#ifndef ROLLUP_PARALLEL_H
#define ROLLUP_PARALLEL_H
#include "base/threads.h"
#include "record/writer.h"

/* One reader takes what they all write, so more would only wait, and hold memory. */
enum { MOST_WRITERS = 6 };

struct parallel {
	size_t count;
	bool last_is_slow; /* and small, so it is begun first */
	/* Writes one stretch. `writer` is below MOST_WRITERS, and no two calls have the same at
	 * once. */
	void (*write)(void *context, size_t writer, size_t stretch, struct out *o);
	/* Is told of each stretch's records, in order. */
	void (*count_records)(void *context, size_t stretch, const struct record_counts *written);
	void *context;
};

/* The bytes are those that writing each in turn to `o` would give. */
void write_in_parallel(const struct parallel *work, struct out *o);

#endif
