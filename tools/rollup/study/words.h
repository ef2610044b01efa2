/* words.h - a catalog's sentences, filled in with the facts of one run. */
#ifndef ROLLUP_STUDY_WORDS_H
#define ROLLUP_STUDY_WORDS_H
#include "knowledge/document.h"
#include "knowledge/wording.h"
#include "page/phrases.h"

struct node;

/* A number, or else a text. A number that is not known is NAN. */
struct fact {
	const char *name;
	double number;
	const char *text;
};

struct wording {
	struct page *page;
	VEC(struct fact) facts;
	/* Fills the slots that name a setting or a cure; NULL if it cannot. It may be NULL itself.
	 */
	const char *(*advise)(struct wording *w, struct slot slot);
	/* The settings that the words so far advise: a name, and its value as text. */
	VEC(struct fact) advised;
	const struct node *node; /* the operator that was last told of; may be NULL */
};

/* A later fact replaces an earlier one of its name. */
#define TELL(w, ...) tell(w, (struct fact[]){__VA_ARGS__, {0}})
void tell(struct wording *w, const struct fact *facts);
/* NULL if it has not been told. */
const struct fact *fact_named(const struct wording *w, struct str name);

/* The first of an entry's sentences under that key that can be filled in; NULL if none can. */
const char *say_first(struct wording *w, const struct yaml *entry, const char *key);

#endif
