/* answers.h - the members of a JSON answer. Each function borrows its value, which may be of any
 * kind. */
#ifndef EVFETCH_ANSWERS_H
#define EVFETCH_ANSWERS_H
#include "base/arena.h"
#include <jv.h>

/* Invalid if it is no JSON. The caller frees this and the next. */
jv answer_of(struct str text);
jv member_named(jv object, const char *name);
/* Empty, NONE or false if it has no such member. */
struct str text_of(struct arena *a, jv object, const char *name);
int64_t integer_of(jv object, const char *name);
bool is_true(jv object, const char *name);
/* 0 unless it is an array. */
int length_of(jv array);

#endif
