#include "evparse/input/decoder.h"
#include "base/utf8.h"
#include <inttypes.h>

enum { INPUT_BYTES = 1 << 16, LONGEST_MAGIC = 8 };
/* What is read to tell the codec is copied once more by each layer, if there is none. */
enum { FIRST_BYTES = 1 << 12 };

/* Reads once more. */
static void
fetch(struct decoder *d, size_t most)
{
	if (d->used &&
	    d->used >= d->input.n - d->used) { /* so that moving costs no more than reading did */
		d->input.n -= d->used;
		memmove(d->input.p, d->input.p + d->used, d->input.n);
		d->used = 0;
	}

	size_t n = d->from->read(d->from, buf_room(&d->input, most), most);
	d->input.n += n;
	d->drained = !n;
}

struct str
decoder_peek(struct decoder *d, size_t wanted)
{
	while (d->input.n - d->used < wanted && !d->drained)
		fetch(d, d->last_codec || d->from->live ? INPUT_BYTES : FIRST_BYTES);
	return str_from(buf_str(&d->input), d->used);
}

void
decoder_use(struct decoder *d, size_t bytes)
{
	d->used += bytes;
	d->offset += bytes;
}

size_t
decoder_unfinished(struct decoder *d)
{
	d->source.trouble->unfinished = d->codec->name;
	decoder_use(d, d->input.n - d->used);
	d->codec = NULL;
	return 0;
}

static void
skip_to_magic(struct decoder *d, struct str magic)
{
	decoder_use(d, MIN(decoder_peek(d, 1).n, 1));
	for (;;) {
		struct str in = decoder_peek(d, magic.n);
		const char *found = in.n ? memmem(in.p, in.n, magic.p, magic.n) : NULL;

		decoder_use(d, found        ? (size_t)(found - in.p)
			       : d->drained ? in.n
					    : in.n - (magic.n - 1));
		if (found || d->drained)
			return;
	}
}

size_t
decoder_damaged(struct decoder *d, const char *why, size_t skip)
{
	trouble_note(d->source.trouble, "damaged %s data near byte %" PRIu64 ": %s", d->codec->name,
		     d->offset, why);
	d->ready = S("\0\n\0");
	if (skip) {
		decoder_use(d, skip);
	} else {
		skip_to_magic(d, d->codec->magic);
		d->codec = NULL;
	}
	return 0;
}

static size_t
plain_step(struct decoder *d, char *to, size_t most)
{
	d->ready = decoder_peek(d, 0);
	decoder_use(d, d->ready.n);
	if (d->ready.n)
		return 0;

	size_t n = d->drained ? 0 : d->from->read(d->from, to, most);
	if (!n) {
		d->drained = true;
		d->codec = NULL;
	}
	return n;
}

static uint32_t
utf16_unit(const char *p, bool big_endian)
{
	return (uint32_t)(unsigned char)p[!big_endian] << 8 | (unsigned char)p[big_endian];
}

/* Not iconv(3), whose modules the portable archive could not carry along. */
static size_t
utf16_step(struct decoder *d, bool big_endian)
{
	struct str in = decoder_peek(d, 2);

	if (in.n >= 2 && is_high_surrogate(utf16_unit(in.p, big_endian)))
		in = decoder_peek(d, 4);
	if (in.n == 1)
		return decoder_unfinished(d);
	if (!in.n)
		d->codec = NULL;

	char *start = buf_room(&d->block, 2 * in.n), *to = start;
	size_t at = 0;

	for (; at + 2 <= in.n; at += 2) {
		uint32_t point = utf16_unit(in.p + at, big_endian);

		if (is_high_surrogate(point) && at + 4 > in.n && at)
			break;
		if (is_high_surrogate(point) && at + 4 <= in.n &&
		    is_low_surrogate(utf16_unit(in.p + at + 2, big_endian))) {
			at += 2;
			point = join_surrogates(point, utf16_unit(in.p + at, big_endian));
		}
		to = utf8_put(to, point);
	}
	decoder_use(d, at);
	d->ready = str_span(start, to);
	return 0;
}

static size_t
utf16_any_step(struct decoder *d, char *to, size_t most)
{
	(void)to;
	(void)most;
	return utf16_step(d, d->codec->magic.p[0] == '\xfe' || !d->codec->magic.p[0]);
}

static const struct codec plain = {"plain", {0}, plain_step};
static const struct codec utf16[] = {
	{"UTF-16", {"\xff\xfe", 2}, utf16_any_step},
	{"UTF-16", {"\xfe\xff", 2}, utf16_any_step},
	{"UTF-16", {"{\0\"\0", 4}, utf16_any_step},
	{"UTF-16", {"\0{\0\"", 4}, utf16_any_step},
};

const struct codec *
codec_of(struct str bytes)
{
	static const struct codec *const all[] = {
		&zstd_frame, &gzip_member, &spark_lz4, &spark_snappy, &lz4_frame,
		&xz_stream,  &utf16[0],    &utf16[1],  &utf16[2],     &utf16[3]};

	for (size_t i = 0; i < COUNT(all); i++)
		if (str_eq((struct str){bytes.p, MIN(bytes.n, all[i]->magic.n)}, all[i]->magic))
			return all[i];
	if (bytes.n >= 8 && str_starts(bytes, "BZh") && str_starts(str_from(bytes, 4), "1AY&"))
		return &bzip2_stream;
	if (bytes.n >= 3 && str_starts(bytes, "ZV") && (unsigned char)bytes.p[2] <= 1)
		return &spark_lzf;
	if (bytes.n >= 4 && (bytes.p[0] & 0xf0) == 0x50 &&
	    str_starts(str_from(bytes, 1), "\x2a\x4d\x18"))
		return &zstd_frame; /* a skippable one */
	return NULL;
}

/* Zeros after a gzip stream fill a tape's or a store's last block. Anything after them is read. */
static void
skip_padding(struct decoder *d)
{
	for (struct str in; (in = decoder_peek(d, 1)).n && !in.p[0];) {
		size_t zeros = 1;

		while (zeros < in.n && !in.p[zeros])
			zeros++;
		decoder_use(d, zeros);
	}
}

static size_t
decoder_read(struct source *self, char *to, size_t most)
{
	struct decoder *d = (struct decoder *)self;

	while (!d->ready.n) {
		if (!d->codec) {
			if (d->last_codec == &gzip_member)
				skip_padding(d);

			struct str head = decoder_peek(d, LONGEST_MAGIC);

			if (!head.n)
				return 0;
			if (!d->offset)
				memcpy(d->magic, head.p, MIN(head.n, sizeof(d->magic)));
			if (!(d->codec = codec_of(head)))
				d->codec = &plain;
			d->last_codec = d->codec;
		}

		size_t n = d->codec->step(d, to, most);
		if (n)
			return n;
	}

	size_t n = MIN(d->ready.n, most);
	memcpy(to, d->ready.p, n);
	d->ready = str_from(d->ready, n);
	return n;
}

void
decoder_init(struct decoder *d, struct source *from)
{
	*d = (struct decoder){.source = {decoder_read, from->trouble, from->live}, .from = from};
}

void
decoder_free(struct decoder *d)
{
	stream_codecs_free(d);
	buf_free(&d->input);
	buf_free(&d->block);
}

struct source *
decoders_open(struct decoders *all, struct source *from)
{
	for (size_t i = 0; i < COUNT(all->layers); i++) {
		decoder_init(&all->layers[i], from);
		from = &all->layers[i].source;
	}
	return from;
}

void
decoders_close(struct decoders *all)
{
	for (size_t i = 0; i < COUNT(all->layers); i++)
		decoder_free(&all->layers[i]);
}
