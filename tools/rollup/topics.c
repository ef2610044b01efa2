#include "rollup/topics.h"
#include "rollup/advice/findings.h"
#include "rollup/costs/fallbacks.h"
#include "rollup/costs/records.h"
#include "rollup/detail.h"
#include "rollup/plan.h"

const char *const topic_names[] = {"finding",  "forecast", "plan", "detail",
				   "overview", "cost",     NULL};

/* How many of the costliest --by all has, for the web page. */
enum { PLANS_WITH_ALL = 50, DETAILS_WITH_ALL = 20, MOST_RANGES_LISTED = 20 };
/* Past so many operators, it has only the first few plans. */
enum { OPERATORS_WITH_ALL = 5000, FIRST_PLANS = 5 };

static bool
asks(const struct request *r, enum topic topic)
{
	return r->levels >> topic & 1;
}

static int128
cost_of(const struct group *g)
{
	int128 task_ms = 0;

	if (g->time.wall_ms != NONE)
		return g->time.wall_ms;
	EACH (stage, g->stages)
		EACH (a, (*stage)->attempts)
			task_ms += a->tallied_ms;
	return task_ms;
}

/* A query is of no use here without a plan. */
static struct chosen
costliest(struct arena *a, const struct groups *groups, size_t most, int128 least)
{
	struct chosen top = {NEW_ARRAY(a, const struct group *, most + 1)};

	EACH (it, groups->all) {
		size_t at = top.n;

		if (((*it)->level == LEVEL_SQL && !(*it)->nodes.n) || cost_of(*it) < least)
			continue;
		for (; at && cost_of(top.at[at - 1]) < cost_of(*it); at--)
			top.at[at] = top.at[at - 1];
		top.at[at] = *it;
		top.n = MIN(top.n + 1, most);
	}
	return top;
}

static const struct group *
group_asked(const struct groups *groups, int64_t id)
{
	struct arena scratch = {0};
	struct chosen top =
		id == THE_COSTLIEST ? costliest(&scratch, groups, 1, 0) : (struct chosen){0};
	const struct group *g = top.n     ? top.at[0]
				: id >= 0 ? idmap_get(&groups->by_number, id)
					  : NULL;

	arena_free(&scratch);
	return g;
}

struct choice
choice_of(const struct app *app, const struct request *r)
{
	return (struct choice){group_asked(&app->queries, r->query),
			       group_asked(&app->stages, r->stage)};
}

/* A query that is asked for by its id is the only one whose plan is given, and so is such a stage.
 */
struct chosen
chosen_groups(struct arena *a, const struct app *app, const struct request *r, enum topic topic)
{
	const struct groups *groups = topic == TOPIC_PLAN ? &app->queries : &app->stages;
	struct choice choice = choice_of(app, r);
	bool named = (topic == TOPIC_PLAN ? r->query : r->stage) != EVERY_ONE;
	struct chosen chosen = {0};

	for (size_t i = 0; asks(r, topic) && i < groups->all.n; i++)
		if (named ? groups->all.at[i] == (topic == TOPIC_PLAN ? choice.query : choice.stage)
			  : is_in_choice(choice, groups->all.at[i]))
			PUSH(a, chosen, groups->all.at[i]);
	return chosen;
}

static bool
has_group(const struct app *app, const struct groups *groups, int64_t id, const char *noun)
{
	struct buf list = {0};
	size_t first = 0;

	if (id < 0 || idmap_get(&groups->by_number, id))
		return true;
	for (size_t ranges = 0, last = 0; first < groups->all.n && ranges < MOST_RANGES_LISTED;
	     ranges++, first = ++last) {
		while (last + 1 < groups->all.n &&
		       groups->all.at[last + 1]->number - 1 == groups->all.at[last]->number)
			last++;
		buf_printf(&list, "%s%.*s", first ? ", " : "", FMT(groups->all.at[first]->id));
		if (last > first)
			buf_printf(&list, "-%.*s", FMT(groups->all.at[last]->id));
	}
	fault("%.*s: there is no %s %lld; it has %s%s", FMT(app->name), noun, (long long)id,
	      list.n ? buf_cstr(&list) : "none", first < groups->all.n ? " and more" : "");
	buf_free(&list);
	return false;
}

bool
has_what_is_asked(const struct app *app, const struct request *r)
{
	return has_group(app, &app->queries, r->query, "query") &&
	       has_group(app, &app->stages, r->stage, "stage");
}

static bool
is_among(struct chosen chosen, const struct group *g)
{
	EACH (it, chosen)
		if (*it == g)
			return true;
	return false;
}

/* The costliest, and those that findings name. */
static struct chosen
chosen_for_the_page(struct study *study, const struct groups *groups, enum level level)
{
	struct chosen chosen = {0},
		      top = level == LEVEL_SQL
				    ? costliest(&study->arena, groups, PLANS_WITH_ALL, 0)
				    : costliest(&study->arena, groups, DETAILS_WITH_ALL,
						MAX(cost_of(&study->app->whole) / 100, 1));
	size_t operators = 0;

	EACH (it, top) {
		operators += level == LEVEL_SQL ? (*it)->nodes.n : 0;
		if (chosen.n < FIRST_PLANS || operators <= OPERATORS_WITH_ALL)
			PUSH(&study->arena, chosen, *it);
	}
	EACH (it, study->evidence)
		if ((*it)->level == level && (level != LEVEL_SQL || (*it)->nodes.n) &&
		    !is_among(chosen, *it))
			PUSH(&study->arena, chosen, *it);
	return chosen;
}

static void
write_chosen(struct out *o, struct study *study, const struct request *r, enum topic topic,
	     bool with_all)
{
	const struct app *app = study->app;
	const struct groups *groups = topic == TOPIC_PLAN ? &app->queries : &app->stages;
	struct chosen chosen = chosen_groups(&study->arena, app, r, topic);

	if (with_all && !asks(r, topic))
		chosen = chosen_for_the_page(study, groups,
					     topic == TOPIC_PLAN ? LEVEL_SQL : LEVEL_STAGE);
	else if (asks(r, TOPIC_OVERVIEW) && !asks(r, topic))
		chosen = costliest(&study->arena, groups, 1, MAX(cost_of(&app->whole) / 100, 1));
	EACH (it, chosen)
		(topic == TOPIC_PLAN ? write_plan : write_detail)(o, study, *it);
}

/* Findings are priced in the whole run, whatever part of it is asked for. */
static void
write_costs_and_findings(struct out *o, struct study *study, const struct request *r, bool both)
{
	struct choice choice = both ? (struct choice){0} : choice_of(study->app, r);
	const struct group *only = choice.stage ? choice.stage : choice.query;
	struct costs whole = {0}, part = {0};

	if (both || asks(r, TOPIC_FINDING) || (asks(r, TOPIC_COST) && !only))
		costs_open(&whole, study, NULL);
	if (both || asks(r, TOPIC_FINDING))
		write_findings(o, &whole, choice);
	bool of_part = only && (asks(r, TOPIC_COST) || (choice.stage && asks(r, TOPIC_DETAIL)));

	if (of_part)
		costs_open(&part, study, only);
	if (both || of_part || asks(r, TOPIC_COST))
		write_costs(o, only ? &part : &whole);
	if (both || (asks(r, TOPIC_COST) && !only))
		write_fallbacks(o, &whole);
	costs_close(&whole);
	costs_close(&part);
}

void
write_topics(struct out *o, struct works *works, const struct app *app,
	     const struct recurrence *family, const struct request *r, bool with_all)
{
	struct study study;

	if (!with_all && r->levels < 1U << TOPIC_FINDING)
		return;
	study_open(&study, r->catalog, works, app);
	write_costs_and_findings(o, &study, r, with_all || asks(r, TOPIC_OVERVIEW));
	if (with_all || asks(r, TOPIC_FORECAST))
		write_forecasts(o, &study, family, &r->questions, !asks(r, TOPIC_FORECAST));
	if ((with_all || asks(r, TOPIC_OVERVIEW) || asks(r, TOPIC_FORECAST)) && study_path(&study))
		write_critical_path(o, study.replay, study.path);
	write_chosen(o, &study, r, TOPIC_PLAN, with_all);
	write_chosen(o, &study, r, TOPIC_DETAIL, with_all);
	study_close(&study);
}
