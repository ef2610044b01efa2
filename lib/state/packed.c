#include "state/packed.h"

HOT unsigned char *
put(unsigned char *to, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*to++ = (unsigned char)(value | 0x80);
	*to++ = (unsigned char)value;
	return to;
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
	size_t place = packed_number(from);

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

struct str
head_pack(unsigned char *room, unsigned flags, struct packed_head h)
{
	unsigned char *to = put(room + 2, h.metric);

	room[0] = (unsigned char)flags;
	room[1] = 0;
	if (flags & PACKED_ID)
		to = put(to, (uint64_t)h.id);
	return str_span((char *)room, (char *)put(to, (size_t)(h.end - h.body)));
}

HOT unsigned
flags_of(const struct state *s)
{
	const struct stats *stats = &s->stats;
	unsigned flags = (s->id != NONE ? PACKED_ID : 0) | (s->attempt ? PACKED_ATTEMPT : 0) |
			 (s->executor && s->executor->n ? PACKED_EXECUTOR : 0) |
			 (s->has_completion ? PACKED_COMPLETION : 0);

	if (!stats->w.count)
		return flags;
	return flags | PACKED_SAMPLES | (stats->w.count != 1 ? PACKED_SEVERAL : 0) |
	       (stats->min ? PACKED_NONZERO : 0) |
	       (stats->min != stats->max || stats->w.m2 != 0 ? PACKED_VARIES : 0);
}

struct str
state_pack(struct packer *p, struct arena *a, const struct state *s)
{
	const struct stats *stats = &s->stats;
	size_t most = MOST_HEAD_BYTES + (12 + 2 * stats->run_count) * MOST_NUMBER_BYTES;
	unsigned flags = flags_of(s);

	if (p->room_bytes < most)
		p->room = arena_alloc(a, p->room_bytes = 2 * most);

	unsigned char room[MOST_HEAD_BYTES], *body = p->room + MOST_HEAD_BYTES, *end = body;
	if (flags & PACKED_ATTEMPT)
		end = put(end, (uint64_t)s->attempt);
	if (flags & PACKED_EXECUTOR)
		end = put_executor(end, p, a, s->executor);
	if (flags & PACKED_COMPLETION)
		end = put(end, (uint64_t)s->completion);
	if (flags & PACKED_SEVERAL)
		end = put(end, (uint64_t)stats->w.count);
	if (flags & PACKED_NONZERO)
		end = put(end, (uint64_t)stats->min);
	if (flags & PACKED_SAMPLES)
		end = put(put_executor(end, p, a, stats->largest.executor),
			  (uint64_t)stats->largest.task);
	if (flags & PACKED_VARIES)
		end = put_spread(end, stats);

	struct str head =
		head_pack(room, flags, (struct packed_head){s->metric->number, s->id, body, end});
	return str_span(memcpy(body - head.n, head.p, head.n), (char *)end);
}

HOT void
take_spread(const unsigned char *from, struct stats *s, struct run *runs)
{
	uint64_t value = 0;

	s->max = (int64_t)((uint64_t)s->min + packed_number(&from));
	s->w.total += packed_number(&from);
	s->w.total += (int128)packed_number(&from) << 64;
	memcpy(&s->w.m2, from, sizeof(double));
	from += sizeof(double);
	s->run_count = runs ? packed_number(&from) : 0;
	for (size_t i = 0; i < s->run_count; i++) {
		value += packed_number(&from);
		runs[i] = (struct run){(int64_t)value, (int64_t)packed_number(&from)};
	}
}

/* The part of a packed state that follows its attempt, executor and completion value. */
HOT void
take_stats(const struct packer *p, unsigned flags, const unsigned char *from, struct stats *s,
	   struct run *runs)
{
	*s = (struct stats){.runs = runs};
	if (!(flags & PACKED_SAMPLES))
		return;
	s->w.count = flags & PACKED_SEVERAL ? (int64_t)packed_number(&from) : 1;
	s->min = s->max = flags & PACKED_NONZERO ? (int64_t)packed_number(&from) : 0;
	s->w.total = (int128)s->min * s->w.count;
	s->largest.executor = take_executor(&from, p);
	s->largest.task = (int64_t)packed_number(&from);
	if (flags & PACKED_VARIES)
		take_spread(from, s, runs);
	else if (runs)
		runs[s->run_count++] = (struct run){s->min, s->w.count};
}

void
state_unpack(const struct packer *p, const unsigned char *packed, struct state *s)
{
	static const struct str pooled;
	struct packed_head head = packed_head(packed);
	const unsigned char *from = head.body;

	s->id = head.id;
	s->attempt = *packed & PACKED_ATTEMPT ? (int64_t)packed_number(&from) : 0;
	s->executor = *packed & PACKED_EXECUTOR ? take_executor(&from, p) : &pooled;
	s->has_completion = *packed & PACKED_COMPLETION;
	s->completion = s->has_completion ? (int64_t)packed_number(&from) : 0;
	take_stats(p, *packed, from, &s->stats, NULL);
}

HOT const unsigned char *
where_stats_are(const unsigned char *packed)
{
	const unsigned char *from = packed_head(packed).body;

	if (*packed & PACKED_ATTEMPT)
		packed_number(&from);
	if (*packed & PACKED_EXECUTOR)
		packed_number(&from);
	if (*packed & PACKED_COMPLETION)
		packed_number(&from);
	return from;
}

void
stats_unpack(const struct packer *p, const unsigned char *packed, struct stats *s, struct run *runs)
{
	take_stats(p, *packed, where_stats_are(packed), s, runs);
}

int128
packed_total(const unsigned char *packed)
{
	struct stats s;

	take_stats(NULL, *packed, where_stats_are(packed), &s, NULL);
	return s.w.total;
}
