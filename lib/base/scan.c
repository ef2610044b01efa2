#include "base/scan.h"

static const char *
portable_string_stop(const char *p)
{
	while (*p != '"' && *p != '\\' && (unsigned char)*p >= ' ')
		p++;
	return p;
}

static unsigned
portable_split(const char *p, uint32_t *ends, unsigned most, size_t *length)
{
	unsigned n = 0;

	for (size_t i = 0;; i++) {
		if ((p[i] == '\t' || p[i] == '\n') && n < most)
			ends[n++] = (uint32_t)i;
		if (p[i] == '\n') {
			*length = i;
			return n;
		}
	}
}

#if defined(__x86_64__)
#include <immintrin.h>
#define VECTOR __attribute__((target("avx2,bmi,popcnt")))
#define VECTOR_NAME "avx2"
/* Its place. With no bit set, any number will do. */
#define LOWEST_BIT(bits) _tzcnt_u64(bits)

static bool
vector_supported(void)
{
	return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
}

VECTOR static const char *
vector_string_stop(const char *p)
{
	for (;; p += 32) {
		__m256i v = _mm256_loadu_si256((const void *)p);
		__m256i control = _mm256_cmpeq_epi8(_mm256_min_epu8(v, _mm256_set1_epi8(0x1f)), v);
		__m256i mark = _mm256_or_si256(_mm256_cmpeq_epi8(v, _mm256_set1_epi8('"')),
					       _mm256_cmpeq_epi8(v, _mm256_set1_epi8('\\')));
		unsigned found = (unsigned)_mm256_movemask_epi8(_mm256_or_si256(control, mark));

		if (found)
			return p + __builtin_ctz(found);
	}
}

/* A bit for each of the 64 bytes at p that equals c. */
VECTOR static inline uint64_t
places_of(const char *p, char c)
{
	__m256i wanted = _mm256_set1_epi8(c);
	uint64_t low = (uint32_t)_mm256_movemask_epi8(
		_mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)p), wanted));
	uint64_t high = (uint32_t)_mm256_movemask_epi8(
		_mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(p + 32)), wanted));

	return low | high << 32;
}

#elif defined(__aarch64__) && defined(__ARM_NEON) && __BYTE_ORDER == __LITTLE_ENDIAN
#include <arm_neon.h>
#define VECTOR
#define VECTOR_NAME "neon"
#define LOWEST_BIT(bits) __builtin_ctzll((bits) | 1ULL << 63)

static bool
vector_supported(void)
{
	return true;
}

static const char *
vector_string_stop(const char *p)
{
	for (;; p += 16) {
		uint8x16_t v = vld1q_u8((const uint8_t *)p);
		uint8x16_t hit = vorrq_u8(
			vorrq_u8(vceqq_u8(v, vdupq_n_u8('"')), vceqq_u8(v, vdupq_n_u8('\\'))),
			vcltq_u8(v, vdupq_n_u8(' ')));
		uint64_t nibbles = vget_lane_u64(
			vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(hit), 4)), 0);

		if (nibbles)
			return p + __builtin_ctzll(nibbles) / 4;
	}
}

/* A bit for each of the 64 bytes at p that equals c. */
static inline uint64_t
places_of(const char *p, char c)
{
	uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U)), bits[4];

	for (int i = 0; i < 4; i++)
		bits[i] = vandq_u8(
			vceqq_u8(vld1q_u8((const uint8_t *)p + 16 * i), vdupq_n_u8((uint8_t)c)),
			weights);

	uint8x16_t sum = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
	return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sum, sum)), 0);
}
#endif

#ifdef VECTOR_NAME
VECTOR static unsigned
vector_split(const char *p, uint32_t *ends, unsigned most, size_t *length)
{
	unsigned n = 0;

	for (size_t at = 0;; at += 64) {
		uint64_t newlines = places_of(p + at, '\n');
		uint64_t stops = (places_of(p + at, '\t') | newlines) & (newlines ^ (newlines - 1));
		unsigned found = (unsigned)__builtin_popcountll(stops);

		/* Eight at a time, needed or not: a loop over each would be mispredicted. */
		for (uint32_t *to = ends + n; stops; to += 8) {
#pragma GCC unroll 8
			for (unsigned i = 0; i < 8; i++, stops &= stops - 1)
				to[i] = (uint32_t)at + (uint32_t)LOWEST_BIT(stops);
		}
		n = MIN(n + found, most);
		if (newlines) {
			*length = at + (size_t)__builtin_ctzll(newlines);
			return n;
		}
	}
}
#endif

#define PORTABLE \
	{ \
		"portable", false, portable_string_stop, portable_split \
	}

struct scanner scan = PORTABLE;

bool
scan_choose(const char *name)
{
#ifdef VECTOR_NAME
	if (vector_supported() && (!name || !strcmp(name, VECTOR_NAME))) {
		scan = (struct scanner){VECTOR_NAME, true, vector_string_stop, vector_split};
		return true;
	}
#endif
	scan = (struct scanner)PORTABLE;
	return !name || !strcmp(name, scan.name);
}
