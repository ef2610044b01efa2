#include "state/packed.h"

enum { HAS_EXECUTOR = 1, HAS_COMPLETION = 2, HAS_SAMPLES = 4, VARIES = 8 };
enum { MOST_NUMBER_BYTES = 10, MOST_HEAD_BYTES = 160, CHUNK_BYTES = 4096 };

HOT unsigned char *
put(unsigned char *to, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*to++ = (unsigned char)(value | 0x80);
	*to++ = (unsigned char)value;
	return to;
}

HOT uint64_t
take(const unsigned char **from)
{
	uint64_t value = 0;

	if (**from < 0x80)
		return *(*from)++;
	for (unsigned shift = 0;; shift += 7) {
		value |= (uint64_t)(**from & 0x7f) << shift;
		if (*(*from)++ < 0x80)
			return value;
	}
}

/* An executor is kept as its place among the packer's, from 1. */
static unsigned char *
put_executor(unsigned char *to, struct packer *p, struct arena *a, const struct str *name)
{
	if (!name)
		return put(to, 0);

	size_t *place = map_get_id(&p->places, (intptr_t)name);
	if (!place) {
		PUSH(a, p->executors, name);
		place = *map_at_id(a, &p->places, (intptr_t)name) = NEW(a, size_t);
		*place = p->executors.n;
	}
	return put(to, *place);
}

HOT const struct str *
take_executor(const unsigned char **from, const struct packer *p)
{
	size_t place = take(from);

	return place && p ? p->executors.at[place - 1] : NULL;
}

static unsigned char *
put_spread(unsigned char *to, const struct stats *s)
{
	uint128 above_min = (uint128)(s->w.total - (int128)s->min * s->w.count);
	uint64_t last = 0;

	to = put(to, (uint64_t)s->max - (uint64_t)s->min);
	to = put(put(to, (uint64_t)above_min), (uint64_t)(above_min >> 64));
	to = put(mempcpy(to, &s->w.m2, sizeof(double)), s->run_count);
	for (const struct run *run = s->runs; run < s->runs + s->run_count; run++) {
		to = put(put(to, (uint64_t)run->value - last), (uint64_t)run->count);
		last = (uint64_t)run->value;
	}
	return to;
}

const unsigned char *
state_pack(struct packer *p, struct arena *a, const struct state *s)
{
	const struct stats *stats = &s->stats;
	size_t most = MOST_HEAD_BYTES + stats->run_count * 2 * MOST_NUMBER_BYTES;
	bool varies = stats->w.count && (stats->min != stats->max || stats->w.m2 != 0);

	if (p->left < most)
		p->next = arena_alloc(a, p->left = MAX(8 * most, CHUNK_BYTES));

	unsigned char *start = p->next, *to = put(start + 1, (uint64_t)s->attempt);
	*start = (s->executor && s->executor->n ? HAS_EXECUTOR : 0) |
		 (s->has_completion ? HAS_COMPLETION : 0) | (stats->w.count ? HAS_SAMPLES : 0) |
		 (varies ? VARIES : 0);
	if (*start & HAS_EXECUTOR)
		to = put_executor(to, p, a, s->executor);
	if (s->has_completion)
		to = put(to, (uint64_t)s->completion);
	if (stats->w.count) {
		to = put(put(to, (uint64_t)stats->w.count), (uint64_t)stats->min);
		to = put(put_executor(to, p, a, stats->largest.executor),
			 (uint64_t)stats->largest.task);
	}
	if (varies)
		to = put_spread(to, stats);
	p->left -= (size_t)(to - start);
	p->next = to;
	return start;
}

static void
take_spread(const unsigned char *from, struct stats *s, struct run *runs)
{
	uint64_t value = 0;

	s->max = (int64_t)((uint64_t)s->min + take(&from));
	s->w.total += take(&from);
	s->w.total += (int128)take(&from) << 64;
	memcpy(&s->w.m2, from, sizeof(double));
	from += sizeof(double);
	s->run_count = runs ? take(&from) : 0;
	for (size_t i = 0; i < s->run_count; i++) {
		value += take(&from);
		runs[i] = (struct run){(int64_t)value, (int64_t)take(&from)};
	}
}

/* The part of a packed state that follows its attempt, executor and completion value. */
HOT void
take_stats(const struct packer *p, unsigned flags, const unsigned char *from, struct stats *s,
	   struct run *runs)
{
	*s = (struct stats){.runs = runs};
	if (!(flags & HAS_SAMPLES))
		return;
	s->w.count = (int64_t)take(&from);
	s->min = s->max = (int64_t)take(&from);
	s->w.total = (int128)s->min * s->w.count;
	s->largest.executor = take_executor(&from, p);
	s->largest.task = (int64_t)take(&from);
	if (flags & VARIES)
		take_spread(from, s, runs);
	else if (runs)
		runs[s->run_count++] = (struct run){s->min, s->w.count};
}

void
state_unpack(const struct packer *p, const unsigned char *packed, struct state *s)
{
	static const struct str pooled;
	const unsigned char *from = packed + 1;

	s->attempt = (int64_t)take(&from);
	s->executor = *packed & HAS_EXECUTOR ? take_executor(&from, p) : &pooled;
	s->has_completion = *packed & HAS_COMPLETION;
	s->completion = s->has_completion ? (int64_t)take(&from) : 0;
	take_stats(p, *packed, from, &s->stats, NULL);
}

void
stats_unpack(const struct packer *p, const unsigned char *packed, struct stats *s, struct run *runs)
{
	const unsigned char *from = packed + 1;

	take(&from);
	if (*packed & HAS_EXECUTOR)
		take(&from);
	if (*packed & HAS_COMPLETION)
		take(&from);
	take_stats(p, *packed, from, s, runs);
}
