/*
 * predict.h - inline vector steps for the paths that predict a line from the ones before it.
 *
 * A function that uses them is marked PREDICTS, and is called only if scan.predicts. Each may
 * touch up to SLACK bytes past the text that it is given.
 */
#ifndef BASE_PREDICT_H
#define BASE_PREDICT_H
#include "base/scan.h"

#if defined(__x86_64__)
#include <immintrin.h>
#define PREDICTS __attribute__((target("avx2,bmi,popcnt")))

PREDICTS HOT uint64_t
equal_bytes(const char *a, const char *b)
{
	return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(
		_mm256_loadu_si256((const void *)a), _mm256_loadu_si256((const void *)b)));
}

/* As same_wide(). */
PREDICTS HOT bool
predicted(const char *p, struct str known)
{
	for (size_t at = 0;; at += 64) {
		size_t same = _tzcnt_u64(~(equal_bytes(p + at, known.p + at) |
					   equal_bytes(p + at + 32, known.p + at + 32) << 32));

		if (LIKELY(at + same >= known.n))
			return true;
		if (same < 64)
			return false;
	}
}

/* As digit_run(). */
PREDICTS HOT size_t
digits_at(const char *p)
{
	__m128i shifted = _mm_add_epi8(_mm_loadu_si128((const void *)p), _mm_set1_epi8(0x80 - '0'));

	return _tzcnt_u32(
		~(unsigned)_mm_movemask_epi8(_mm_cmplt_epi8(shifted, _mm_set1_epi8(-0x80 + 10))));
}

/* As digit_run_value(). */
PREDICTS HOT int64_t
digits_value(const char *p, size_t n)
{
	static const signed char to_the_right[32] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
						     -1, -1, -1, -1, -1, 0,  1,  2,  3,  4,  5,
						     6,  7,  8,  9,  10, 11, 12, 13, 14, 15};
	__m128i v = _mm_sub_epi8(_mm_loadu_si128((const void *)p), _mm_set1_epi8('0'));

	v = _mm_shuffle_epi8(v, _mm_loadu_si128((const void *)(to_the_right + n)));
	v = _mm_madd_epi16(_mm_maddubs_epi16(v, _mm_set1_epi16(0x010a)),
			   _mm_set1_epi32(0x00010064));
	v = _mm_madd_epi16(_mm_packus_epi32(v, v), _mm_set1_epi32(0x00012710));

	uint64_t halves = (uint64_t)_mm_cvtsi128_si64(v);
	return (int64_t)((halves & 0xffffffffU) * 100000000 + (halves >> 32));
}

/* As copy_wide(). */
PREDICTS HOT char *
copy_predicted(char *to, const char *from, size_t n)
{
	size_t at = 0;

	do {
		_mm256_storeu_si256((void *)(to + at),
				    _mm256_loadu_si256((const void *)(from + at)));
		_mm256_storeu_si256((void *)(to + at + 32),
				    _mm256_loadu_si256((const void *)(from + at + 32)));
	} while ((at += 64) < n);
	return to + n;
}

#else /* the compiler makes vector code of these where the processor always has it */
#define PREDICTS
#define predicted same_wide
#define digits_at digit_run
#define digits_value digit_run_value
#define copy_predicted copy_wide
#endif

/*
 * Reads an integer of up to 16 digits, or a string of printable ASCII with no escape, into
 * `text`. Returns its end, or NULL for anything else. The caller checks what follows it.
 */
PREDICTS HOT const char *
plain_json_value(const char *p, struct str *text)
{
	if (*p != '"') {
		*text = (struct str){p, digits_at(p)};
		return LIKELY((text->n != 0) & ((text->n == 1) | (*p != '0'))) ? p + text->n : NULL;
	}

	const char *start = ++p;
	for (p += digits_at(p); UNLIKELY(*p != '"'); p++)
		if (*p < ' ' || *p > '~' || *p == '\\')
			return NULL;
	*text = str_span(start, p);
	return p + 1;
}

#endif
