/* sniff.h - what the first bytes of a file say about it, for a message or a choice of tool. */
#ifndef RECORD_SNIFF_H
#define RECORD_SNIFF_H
#include "base/str.h"

/* Whether the first line that is neither blank nor a comment is a record of a kind that we know. */
bool looks_like_records(struct str head);
/* If these bytes are packed or in UTF-16: what they are, and a command that undoes that. */
bool looks_encoded(struct str head, const char **form, const char **cure);

#endif
