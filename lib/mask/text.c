#include "mask/text.h"
#include "base/map.h"
#include <strings.h>

size_t
after_spaces(struct str s, size_t at)
{
	while (space_at(s, at))
		at += space_at(s, at);
	return at;
}

size_t
after_digits(struct str s, size_t at)
{
	while (at < s.n && is_digit(s.p[at]))
		at++;
	return at;
}

bool
is_listed_word(struct str text, const char *list)
{
	for (struct str rest = str_of(list); rest.n && text.n;) {
		struct str word = str_take(&rest, ' ');

		if (word.n == text.n && !strncasecmp(word.p, text.p, text.n))
			return true;
	}
	return false;
}

size_t
mask_length(struct str text)
{
	size_t n = strlen(MASK);

	if (!str_starts(text, MASK))
		return 0;
	return is_among(text, n, "#") ? MIN(after_digits(text, n + 1), n + 4) : n;
}

bool
is_short_number(struct str word)
{
	size_t digits = 0, first = SIZE_MAX, last = 0, points = 0;

	if (!str_drop_suffix(&word, "L"))
		str_drop_suffix(&word, "BD");
	str_drop_prefix(&word, "-");
	for (size_t i = 0; i < word.n; i++) {
		if (!is_digit(word.p[i]) && (word.p[i] != '.' || points++))
			return false;
		digits += is_digit(word.p[i]);
		if (word.p[i] > '0') {
			first = MIN(first, digits);
			last = digits;
		}
	}
	return digits && (digits <= 4 || first == SIZE_MAX || last - first < 2);
}

bool
is_date(struct str text)
{
	static const char form[] = "0000-00-00 00:00:00.000000";

	for (size_t i = 0; i < text.n; i++)
		if (i == strlen(form) ||
		    (form[i] == '0' ? !is_digit(text.p[i])
				    : text.p[i] != form[i] && (form[i] != ' ' || text.p[i] != 'T')))
			return false;
	return text.n >= strlen("0000-00-00") && text.p[0] <= '2' && text.p[5] <= '1' &&
	       text.p[8] <= '3';
}

void
rewrite_as_secret(struct rewrite *r, size_t start, size_t end)
{
	buf_add(&r->copy, str_span(r->text.p + r->copied, r->text.p + start));
	buf_add(&r->copy, S(MASK));
	r->copied = end;
}

/*
 * The tag lets two literals differ. It is made of 8 bits of each word, and of nothing else, so a
 * literal that stands in many texts, alone or beside others, tells no more than once.
 */
void
rewrite_as_literal(struct rewrite *r, size_t start, size_t end)
{
	unsigned tag = 0;

	rewrite_as_secret(r, start, end);
	for (size_t next; start < end; start = next) {
		for (next = start + 1;
		     next < end && is_name_char(r->text.p[start]) && is_name_char(r->text.p[next]);)
			next++;
		tag = 31 * tag +
		      (unsigned)(hash_str(str_span(r->text.p + start, r->text.p + next), 0) >> 56);
	}
	buf_printf(&r->copy, "#%u", tag % 256);
}

bool
rewrite_finish(struct rewrite *r, struct buf *field)
{
	if (!r->copy.n)
		return false;
	buf_add(&r->copy, str_from(r->text, r->copied));
	field->n -= r->text.n;
	buf_add(field, buf_str(&r->copy));
	buf_free(&r->copy);
	return true;
}
