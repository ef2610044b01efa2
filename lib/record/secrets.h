/* secrets.h - masking passwords and keys in a log's free text. It is a best effort. */
#ifndef RECORD_SECRETS_H
#define RECORD_SECRETS_H
#include "base/arena.h"

/* Masks the escaped text from offset `start` to the end of the buffer. False if it had no secret.
 */
bool mask_secrets(struct buf *text, size_t start);
/* Raw text as a field, masked. */
struct str masked_field(struct arena *a, struct str raw);
/* Whether a setting of this name may hold one. */
bool is_secret_key(struct str key);

#endif
