#include "base/uuid.h"
#include <ctype.h>

#define SHAPE "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

/* Spark Connect cuts a long description short, and ends it with "...". */
size_t
uuid_length(struct str text)
{
	size_t n = 0;

	while (n < text.n && SHAPE[n] &&
	       (SHAPE[n] == '-' ? text.p[n] == '-' : isxdigit((unsigned char)text.p[n])))
		n++;
	return !SHAPE[n] || (n > 8 && (n == text.n || str_is(str_from(text, n), "..."))) ? n : 0;
}

struct str
without_uuids(struct arena *a, struct str text)
{
	char *copy = arena_alloc(a, text.n + 1), *to = copy;

	while (text.n) {
		size_t n = uuid_length(text);

		*to++ = (char)(n ? '#' : text.p[0]);
		text = str_from(text, MAX(n, 1));
	}
	return str_span(copy, to);
}
