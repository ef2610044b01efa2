/* writer.h - records out, to standard output or to memory. */
#ifndef RECORD_WRITER_H
#define RECORD_WRITER_H
#include "base/pages.h"
#include "record/counts.h"
#include "record/record.h"

/* All zeroes writes to standard output, and ends the program if that fails. */
struct out {
	struct buf text;
	bool in_memory;               /* keep everything in `text` */
	bool no_headers;              /* write no comments that name the columns */
	bool named[KIND_UNKNOWN + 1]; /* the kinds that need none any more */
	enum kind kind;               /* of the records being added */
	struct record_counts written;
	struct outlet outlet;
};

enum { OUT_FLUSH_BYTES = 120 << 10 };

void out_flush(struct out *o);
void out_free(struct out *o);
void out_name_columns(struct out *o, enum kind kind);

/* For callers that add whole records to o->text themselves: before them, and after them. */
static inline void
out_expect(struct out *o, enum kind kind)
{
	o->kind = kind;
	if (UNLIKELY(!o->named[kind] && !o->no_headers))
		out_name_columns(o, kind);
}

static inline void
out_added(struct out *o, uint64_t records)
{
	counts_add(&o->written, o->kind, (int64_t)records);
	if (UNLIKELY(o->text.n >= OUT_FLUSH_BYTES))
		out_flush(o);
}

/* A record is out_begin(), one call for each column, and out_end(). */
void out_begin(struct out *o, enum kind kind, struct str app);

/* Each put_ function writes columns, each after its tab, where there is room, and returns their
 * end. */
HOT char *
put_text_column(char *to, struct str escaped)
{
	*to = '\t';
	return str_copy(to + 1, escaped);
}

HOT char *
put_blanks(char *to, size_t columns)
{
	return (char *)memset(to, '\t', columns) + columns;
}

/* Text that is escaped already, as a field that was read is. */
static inline void
out_text(struct out *o, struct str escaped)
{
	buf_upto(&o->text, put_text_column(buf_room(&o->text, 1 + escaped.n), escaped));
}

static inline void
out_word(struct out *o, const char *word)
{
	out_text(o, str_of(word));
}

/* Text that is not escaped yet. */
void out_raw(struct out *o, struct str bytes);

/* The same, for free text: any secret in it is masked. */
void out_masked(struct out *o, struct str bytes);

static inline void
out_blank(struct out *o, unsigned columns)
{
	buf_upto(&o->text, put_blanks(buf_room(&o->text, columns), columns));
}

/* value / 10^places. */
HOT char *
put_column(char *to, int128 value, unsigned places)
{
	*to++ = '\t';
	*to = (char)('0' + (value & 15));
	return (uint128)value < (places ? 1U : 10U) ? to + 1
	       : !places                            ? put_int(to, value)
	       : places == 2                        ? put_hundredths(to, value)
						    : put_fixed(to, value, places);
}

/* value / 10^places, or a blank. */
HOT void
out_fixed_if(struct out *o, bool known, int128 value, unsigned places)
{
	char *p = buf_room(&o->text, 1 + FIXED_TEXT_MAX);

	*p = '\t';
	buf_upto(&o->text, known ? put_column(p, value, places) : p + 1);
}

HOT void
out_fixed(struct out *o, int128 value, unsigned places)
{
	out_fixed_if(o, true, value, places);
}

/* NONE is left blank. */
HOT void
out_int(struct out *o, int64_t value)
{
	out_fixed_if(o, value != NONE, value, 0);
}

/* Several escaped texts at once. Each that is not empty must have SLACK after it. */
void out_fields(struct out *o, const struct str *fields, size_t n);
/* The laterRecords column of a closing bracket. */
void out_later_records(struct out *o, const struct record_counts *c);

void out_end(struct out *o);

/* A fault record of this tool. `unread` is the input, if none of it could be read. */
void out_fault(struct out *o, struct str app, bool fatal, struct str message, struct str unread);

/* Passes a record on unchanged. */
void out_copy(struct out *o, const struct record *r);

#endif
