#include "record/sniff.h"
#include "record/schema.h"
#include <ctype.h>

/* Someone's own table may start with a word such as "stage" too, but has titles where numbers
 * belong. */
static bool
has_a_title(enum kind kind, struct str fields)
{
	for (unsigned i = FIELD_app; fields.n && i < kinds[kind].first_width; i++) {
		struct str field = str_take(&fields, '\t');

		if (kinds[kind].columns[i].type == COLUMN_R)
			return field.n && isalpha((unsigned char)field.p[0]);
	}
	return false;
}

bool
looks_like_records(struct str head)
{
	str_drop_prefix(&head, "\xef\xbb\xbf");
	while (head.n) {
		struct str line = str_take(&head, '\n');
		bool comment = str_drop_prefix(&line, "#");
		enum kind kind =
			str_has(line, "\t") ? kind_named(str_take(&line, '\t')) : KIND_UNKNOWN;

		if (kind != KIND_UNKNOWN)
			return comment || !has_a_title(kind, line);
		if (!comment && !str_is_blank(line))
			return false;
	}
	return false;
}

bool
looks_encoded(struct str head, const char **form, const char **cure)
{
	static const char *const forms[][3] = {
		{"\x1f\x8b", "gzip", "zcat FILE"},
		{"\x28\xb5\x2f\xfd", "zstd", "zstd -dc FILE"},
		{"\x04\x22\x4d\x18", "lz4", "lz4 -dc FILE"},
		{"\xfd"
		 "7zXZ",
		 "xz", "xz -dc FILE"},
		{"BZh9", "bzip2", "bzcat FILE"},
		{"PK\x03\x04", "zip", "unzip -p FILE"},
		{"\xff\xfe", "UTF-16", "iconv -f UTF-16 -t UTF-8 FILE"},
		{"\xfe\xff", "UTF-16", "iconv -f UTF-16 -t UTF-8 FILE"},
	};

	for (size_t i = 0; i < COUNT(forms); i++) {
		if (str_starts(head, forms[i][0])) {
			*form = forms[i][1];
			*cure = forms[i][2];
			return true;
		}
	}
	return false;
}
