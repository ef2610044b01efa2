/* topics.h - what rollup works out from a whole application: costs, findings, forecasts, plans
 * and details. */
#ifndef ROLLUP_TOPICS_H
#define ROLLUP_TOPICS_H
#include "model/work.h"
#include "rollup/request.h"

/* Whether the application has the query and the stage that were asked for; says which it has if
 * not. */
bool has_what_is_asked(const struct app *app, const struct request *r);

/* The query and the stage that --sql and --stage name. */
struct choice choice_of(const struct app *app, const struct request *r);

struct chosen {
	const struct group **at;
	size_t n, cap;
};

/* The queries whose plans, or the stages whose details, are asked for by name. */
struct chosen chosen_groups(struct arena *a, const struct app *app, const struct request *r,
			    enum topic topic);
/* `with_all` adds those that --by all gives. */
void write_topics(struct out *o, struct works *works, const struct app *app,
		  const struct recurrence *family, const struct request *r, bool with_all);

#endif
