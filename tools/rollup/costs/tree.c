#include "rollup/costs/tree.h"
#include "rollup/study/sameness.h"
#include <math.h>

/* Of the time in queries and jobs, so that a session's idle hours do not hide its work. */
#define LEAST_SHARE 0.002

static uint64_t
mixed(uint64_t a, uint64_t b)
{
	a = (a ^ b) * 0x9e3779b97f4a7c15U;
	return (a ^ a >> 29) + b;
}

/* The number of a call site's line counts. */
static uint64_t
likeness_of_name(uint64_t hash, struct str name)
{
	return str_has(name, " at ") ? hash_str(name, hash) : likeness(hash, name);
}

static struct cost *
child(struct costs *t, struct cost *parent, enum part part, uint64_t key, const struct group *group)
{
	struct arena *a = &t->study->arena;
	struct cost **c =
		(struct cost **)map_at_id(a, &t->by_key, (int64_t)mixed((uintptr_t)parent, key));

	if (!*c) {
		*(*c = NEW(a, struct cost)) = (struct cost){part, parent, .group = group};
		PUSH(a, parent->children, *c);
	}
	return *c;
}

struct cost *
cost_leaf(const struct costs *t, const struct cost *stage, uint64_t key)
{
	return map_get_id(&t->by_key, (int64_t)mixed((uintptr_t)stage, key));
}

struct cost *
cost_child(const struct costs *t, const struct cost *c, enum part part)
{
	return cost_leaf(t, c, part);
}

static void
add(struct cost *c, double ms, double task_ms)
{
	for (c->count++; c; c = c->parent) {
		c->ms += ms;
		c->task_ms += task_ms;
	}
}

/* Adds to a leaf in which no task ran as much as is left; NULL if that is nothing. */
static struct cost *
take(struct costs *t, struct cost *parent, enum part part, uint64_t key, const struct group *group,
     double *left, double ms)
{
	if (!((ms = fmin(ms, *left)) > 0))
		return NULL;

	struct cost *c = child(t, parent, part, key ? key : part, group);
	if (!c->count)
		PUSH(&t->study->arena, t->of_the_driver, c);
	add(c, ms, 0);
	c->most_in = ms > c->most_ms ? group : c->most_in;
	c->most_ms = fmax(c->most_ms, ms);
	*left -= ms;
	return c;
}

/* What the driver reports of its own time counts as far as no job was running. */
static void
add_driver(struct costs *t, struct cost *parent, const struct group *query)
{
	const struct accounts *a = &query->app->accounts;
	double left = (double)query->time.driver_ms, ms[VOLUME_KINDS + 1] = {0};

	for (size_t i = 0; left > 0 && i < query->driver_updates.n; i++) {
		const struct driver_update *update = &query->driver_updates.at[i];
		const struct declaration *d = declared_by(query, update->id);

		if (d)
			ms[volume_named(&t->study->catalog->operators, d->as->metric)] +=
				(double)update->value / (str_is(d->as->type, "nsTiming") ? 1e6 : 1);
	}
	take(t, parent, PART_COMMITTING, 0, query, &left, ms[VOLUME_COMMITTING]);
	if (t->timed && query->start > a->start + a->startup_ms)
		take(t, parent, PART_LISTING, 0, query, &left, ms[VOLUME_LISTING]);
	take(t, parent, PART_BROADCAST, 0, query, &left, ms[VOLUME_BUILDING]);
	take(t, parent, PART_DRIVER, 0, query, &left, left);
}

static bool
is_chosen(const struct group *query, const struct group *only)
{
	return !only || (query && (query == only || root_of(query) == only));
}

/* Returns each query's shape. A batch of a stream is like all its others, unless it failed. */
static uint64_t *
add_queries(struct costs *t, const struct group *only)
{
	const struct app *app = t->study->app;
	uint64_t *shapes = NEW_ARRAY(&t->scratch, uint64_t, app->queries.all.n),
		 *families = NEW_ARRAY(&t->scratch, uint64_t, app->queries.all.n);
	bool *failed = NEW_ARRAY(&t->scratch, bool, app->queries.all.n);

	EACH (it, app->queries.all) {
		const struct group *q = *it;

		EACH (node, q->nodes)
			shapes[q->place] = likeness(likeness(shapes[q->place], *node->name),
						    q->stream ? S("") : node_fact(node, NODE_text));
		families[root_of(q)->place] += shapes[q->place];
		failed[root_of(q)->place] |= q->status == STATUS_FAILED;
	}
	EACH (it, app->queries.all) {
		const struct group *top = only ? only : root_of(*it);
		uint64_t key = top->stream ? hash_str(top->stream->id, 0)
					   : likeness_of_name(families[top->place], top->name);

		if (!is_chosen(*it, only))
			continue;

		struct cost *c = t->of_query[(*it)->place] =
			child(t, &t->root, PART_QUERY,
			      mixed(key, failed[top->place] ? (uintptr_t)top : 1), top);
		c->count += *it == top;
		c->failed = failed[top->place];
		add_driver(t, c, *it);
	}
	return shapes;
}

/* An executor of another resource profile than its first stage's is of no use to a job. */
static double
unstaffed_ms(const struct group *job)
{
	int64_t staffed = job->time.first_launch;
	const struct group *first = NULL;

	if (job->app->profiles_by_id.n < 2 || job->start == NONE || staffed == NONE)
		return (double)job->time.unstaffed_ms;
	EACH (stage, job->stages)
		first = (*stage)->time.first_launch == staffed ? *stage : first;
	EACH (e, job->app->executors.all)
		if (first && (*e)->start != NONE && (*e)->executor_profile == first->profile &&
		    ((*e)->first_removal == NONE || (*e)->first_removal > job->start))
			staffed = MIN(staffed, (*e)->start);
	return fmax((double)job->time.unstaffed_ms,
		    first ? (double)staffed - (double)job->start : 0);
}

static void
add_jobs(struct costs *t, const struct group *only)
{
	EACH (it, t->study->app->jobs.all) {
		const struct group *job = *it, *query = job->queries.n ? job->queries.at[0] : NULL;
		double left = (double)job->time.waiting_ms;
		uint64_t key =
			likeness_of_name(job->status == STATUS_FAILED ? (uintptr_t)job : 2,
					 str_is(job->stream_id, DSTREAM) ? S("") : job->name);

		if (!is_chosen(query, only))
			continue;
		for (size_t i = 0; !query && i < job->stages.n; i++)
			key = hash_str(job->stages.at[i]->name, key);

		struct cost *c = t->of_job[job->place] =
			query ? t->of_query[query->place] : child(t, &t->root, PART_JOB, key, job);
		c->count += !query;
		c->failed |= !query && job->status == STATUS_FAILED;
		take(t, c, PART_UNSTAFFED, 0, job, &left, unstaffed_ms(job));
		take(t, c, PART_WAITING, 0, job, &left, left);
	}
}

/* Two stages of one query are never folded: the first with some scopes goes with other queries'
 * first. */
static void
add_stages(struct costs *t, const struct group *only, const uint64_t *shapes)
{
	struct map seen = {0};

	EACH (it, t->study->app->stages.all) {
		const struct group *stage = *it, *job = t->study->kin[stage->place].job,
				   *query = job && job->queries.n ? job->queries.at[0] : NULL;
		struct cost *parent = job && only != stage     ? t->of_job[job->place]
				      : !only || only == stage ? &t->root
							       : NULL;
		uint64_t key = hash_str(stage->dstream ? S("") : stage->scopes,
					hash_str(stage->name, query ? shapes[query->place] : 0));
		double task_ms = t->study->unfinished_ms[stage->place];

		if (!parent)
			continue;

		void **times =
			map_at_id(&t->scratch, &seen,
				  (int64_t)mixed(key, (uintptr_t)(query ? root_of(query) : job)));
		size_t *before = *times = *times ? *times : NEW(&t->scratch, size_t);
		struct cost *c = t->of_stage[stage->place] =
			child(t, parent, PART_STAGE, mixed(key, ++*before), stage);

		EACH (attempt, stage->attempts)
			task_ms += to_double(MAX(attempt->sampled_ms, 0));
		PUSH(&t->study->arena, c->stages, stage);
		add(c, (double)MAX(stage->time.wall_ms, 0), task_ms);
	}
}

static int
by_start(const void *left, const void *right)
{
	const struct group *a = *(const struct group *const *)left,
			   *b = *(const struct group *const *)right;

	return a->start != b->start   ? ORDER(a->start, b->start)
	       : a->level != b->level ? ORDER(b->level, a->level)
				      : ORDER(a->number, b->number);
}

static const struct cost *
node_of(const struct costs *t, const struct group *action)
{
	return !action                      ? NULL
	       : action->level == LEVEL_SQL ? t->of_query[action->place]
					    : t->of_job[action->place];
}

/* A stream says what its driver did around each batch. */
static void
divide_between_batches(struct costs *t, struct cost *gap)
{
	const struct group *stream = gap->group->stream;
	double left = gap->ms, listing = 0, writing = 0, planning = 0;
	size_t count = gap->count;

	EACH (batch, stream->batches) {
		listing += rec_number(*batch, BATCH_offsetTime) +
			   rec_number(*batch, BATCH_getBatchTime);
		writing += rec_number(*batch, BATCH_walCommitTime) +
			   rec_number(*batch, BATCH_commitTime);
		planning += rec_number(*batch, BATCH_planningTime);
	}

	/* The batches of several streams overlap, so their parts may come to more. */
	double share = fmin(left / (listing + writing + planning), 1);
	add(gap, -left, 0);
	take(t, gap, PART_LISTING, 0, stream, &left, share * listing);
	take(t, gap, PART_CHECKPOINT, 0, stream, &left, share * writing);
	take(t, gap, PART_PLANNING, 0, stream, &left, share * planning);
	take(t, gap, PART_TRIGGER, 0, stream, &left, left);
	gap->count = count;
}

static void
add_gap(struct costs *t, struct cost *parent, double *left, const struct group *before,
	const struct group *after, double ms)
{
	bool in_stream = before && after && before->level == LEVEL_SQL &&
			 after->level == LEVEL_SQL && before->stream && after->stream;
	struct cost *c = take(t, parent, PART_GAP,
			      mixed((uintptr_t)node_of(t, before) + 64,
				    in_stream ? 1 : (uintptr_t)node_of(t, after)),
			      before, left, ms);

	if (c && c->count == 1)
		c->next = in_stream ? before : after;
	if (c && after && after->level == LEVEL_SQL) {
		t->gap_before[after->place] = c;
		t->gap_ms[after->place] = ms;
	}
}

/* The start, and the time in which neither a query nor a job ran. */
static void
add_gaps(struct costs *t)
{
	const struct app *app = t->study->app;
	const struct accounts *a = &app->accounts;
	int64_t until = a->start, first_work = a->start + a->startup_ms;
	double starting = (double)a->startup_ms,
	       outside = (double)(a->end - first_work) - t->root.ms;
	struct cost *start = child(t, &t->root, PART_START, PART_START, NULL),
		    *driver = child(t, &t->root, PART_OUTSIDE, PART_OUTSIDE, NULL);
	VEC(const struct group *) actions = {0};
	const struct group *last = NULL;

	EACH (job, app->jobs.all)
		if ((*job)->start != NONE && !(*job)->queries.n)
			PUSH(&t->scratch, actions, *job);
	EACH (query, app->queries.all)
		if ((*query)->start != NONE)
			PUSH(&t->scratch, actions, *query);
	SORT(actions, by_start);
	EACH (it, actions) {
		struct interval life = life_in_span(*it);
		bool early = life.start <= first_work;

		add_gap(t, early ? start : driver, early ? &starting : &outside, last, *it,
			(double)(life.start - until));
		if (early)
			take(t, start, PART_DRIVER, (uintptr_t)node_of(t, *it), *it, &starting,
			     (double)(MIN(life.end, first_work) - MAX(life.start, until)));
		last = life.end >= until ? *it : last;
		until = MAX(until, life.end);
	}
	add_gap(t, start, &starting, last && until <= first_work ? last : NULL, NULL, starting);
	add_gap(t, driver, &outside, last, NULL, (double)(a->end - MAX(until, first_work)));
	take(t, &t->root, PART_UNKNOWN, 0, NULL, &outside, outside);
	EACH (gap, driver->children)
		if ((*gap)->group && (*gap)->group == (*gap)->next &&
		    (*gap)->group->stream->batches.n)
			divide_between_batches(t, *gap);
}

void
costs_open(struct costs *t, struct study *s, const struct group *only)
{
	const struct app *app = s->app;

	*t = (struct costs){s,
			    only,
			    .timed = app->accounts.whole,
			    .of_stage = NEW_ARRAY(&s->arena, struct cost *, app->stages.all.n),
			    .of_query = NEW_ARRAY(&s->arena, struct cost *, app->queries.all.n),
			    .of_job = NEW_ARRAY(&s->arena, struct cost *, app->jobs.all.n),
			    .gap_before = NEW_ARRAY(&s->arena, struct cost *, app->queries.all.n),
			    .gap_ms = NEW_ARRAY(&s->arena, double, app->queries.all.n)};

	const uint64_t *shapes =
		add_queries(t, only && only->level == LEVEL_STAGE ? &app->whole : only);
	add_jobs(t, only);
	add_stages(t, only, shapes);
	t->least = fmax(LEAST_SHARE * cost_size(t, &t->root), 1);
	if (t->timed && !only)
		add_gaps(t);
	arena_free(&t->scratch);
}

void
costs_close(struct costs *t)
{
	arena_free(&t->scratch);
}

static struct stage_view *
open_stage(struct costs *t, const struct group *stage)
{
	if (t->view.stage == stage)
		return &t->view;
	if (arena_is_worth_freeing(&t->scratch))
		arena_free(&t->scratch);
	view_open(&t->view, t->study, &t->scratch, stage);
	return &t->view;
}

struct stage_view *
costs_view(struct costs *t, const struct group *stage)
{
	view_open_plan(open_stage(t, stage));
	return &t->view;
}

void
cost_divide(struct costs *t, struct cost *c)
{
	if (c->children.n)
		return;
	EACH (stage, c->stages) {
		const struct division *d = view_division(open_stage(t, *stage));
		double rate = (double)MAX((*stage)->time.wall_ms, 0) / (d->task_ms + d->idle_ms);

		EACH (leaf, d->leaves) {
			struct cost *own = child(t, c, leaf->part, leaf->key, *stage);

			own->leaf = own->count++ ? own->leaf : (size_t)(leaf - d->leaves.at);
			own->ms += rate * leaf->ms;
			own->task_ms += leaf->part < PART_LOST ? 0 : leaf->ms;
		}
	}
}
