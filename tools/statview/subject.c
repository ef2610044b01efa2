#include "statview/subject.h"

static const char *const levels[] = {"stage", "job", "sql", "app", "executor", "host", NULL};

static struct items *
items_at(struct subject *s, int level)
{
	struct items *const lists[] = {&s->stages, &s->jobs,      &s->queries,
				       &s->apps,   &s->executors, &s->hosts};

	return level < 0 ? NULL : lists[level];
}

static bool
says_nothing(const struct record *row)
{
	return str_is(rec_text(row, ROW_max), "0") && rec_text(row, ROW_sum).n <= 1 &&
	       rec_number(row, ROW_sum) == 0 && !str_is(rec_text(row, ROW_metricName), "duration");
}

/* Most rows are of no use to any view, and are neither checked nor kept. */
static bool
is_of_use(const struct subject *s, const struct items *list, const struct record *row)
{
	if (list == &s->jobs || list == &s->apps)
		return list == &s->apps;
	return !says_nothing(row) &&
	       (list != &s->queries || str_is(rec_text(row, ROW_metricName), "duration"));
}

static struct item *
item_at(struct arena *a, struct subject *s, int level, struct str id)
{
	int64_t number;
	void **slot = level < NUMBERED_LEVELS && parse_int(id, &number)
			      ? idmap_at(a, &s->items_by_number[level], number)
			      : map_at(a, &s->items_by_name[level], id);

	return *slot = *slot ? *slot : NEW(a, struct item);
}

/* Rows and groups have their level and id in the same fields. */
static void
add_to_item(struct arena *a, struct subject *s, struct reader *in, const struct record *rec)
{
	int level = str_index(rec_text(rec, ROW_level), levels);
	struct items *list = items_at(s, level);

	if (!list || (rec->kind == KIND_ROW && !(is_of_use(s, list, rec) && reader_check(in, rec))))
		return;

	struct item *it = item_at(a, s, level, rec_text(rec, ROW_id));
	if (rec->kind == KIND_ROW) {
		rows_keep(&it->rows, a, rec);
	} else if (!it->facts) {
		it->facts = rec_keep(a, rec);
		PUSH(a, *list, it);
	}
}

static struct records *
list_for(struct subject *s, enum kind kind)
{
	switch (kind) {
	case KIND_CAUSE:
		return &s->causes;
	case KIND_STREAM:
		return &s->streams;
	case KIND_STREAMSLICE:
		return &s->stream_slices;
	case KIND_REPLAN:
		return &s->replans;
	case KIND_MISHAP:
		return &s->mishaps;
	case KIND_SHIFT:
		return &s->shifts;
	case KIND_OUTCOME:
		return &s->outcomes;
	case KIND_CONTRAST:
		return &s->contrasts;
	case KIND_FINDING:
		return &s->findings;
	case KIND_COST:
		return &s->costs;
	case KIND_FALLBACK:
		return &s->fallbacks;
	case KIND_FORECAST:
		return &s->forecasts;
	case KIND_CRITICAL:
		return &s->critical;
	case KIND_QUEUED:
		return &s->queued;
	case KIND_OPERATOR:
		return &s->steps;
	case KIND_RUNNING:
		return &s->running;
	case KIND_SLICE:
		return &s->slices;
	case KIND_SETTING:
		return &s->settings;
	case KIND_CHANGE:
		return &s->changes;
	case KIND_PAIR:
		return &s->pairs;
	case KIND_CONFIG:
		return &s->configs;
	case KIND_DEFAULT:
		return &s->defaults;
	case KIND_COUNTERPART:
		return &s->counterparts;
	case KIND_MEASUREMENT:
		return &s->measurements;
	case KIND_BREACH:
		return &s->breaches;
	default:
		return NULL;
	}
}

static int
by_id(const void *a, const void *b)
{
	return str_cmp_natural(item_text(*(struct item *const *)a, GROUP_id),
			       item_text(*(struct item *const *)b, GROUP_id));
}

static int
by_app(const void *a, const void *b)
{
	return str_cmp((*(struct subject *const *)a)->app, (*(struct subject *const *)b)->app);
}

static int
by_rank(const void *a, const void *b)
{
	return ORDER(rec_int(*(const struct record *const *)a, CAUSE_rank),
		     rec_int(*(const struct record *const *)b, CAUSE_rank));
}

static int
by_start(const void *a, const void *b)
{
	return ORDER(rec_int(*(const struct record *const *)a, SLICE_startTime),
		     rec_int(*(const struct record *const *)b, SLICE_startTime));
}

/* What is urgent comes first, and what costs waiting before what costs only cores. A user's own
 * finding may not say which it does. */
static int
by_cost(const void *left, const void *right)
{
	static const char *const of_cores[] = {"task", "cluster", NULL};
	const struct record *a = *(const struct record *const *)left,
			    *b = *(const struct record *const *)right;
	int order = ORDER(rec_int(b, FINDING_urgent) == 1, rec_int(a, FINDING_urgent) == 1);

	/* What is urgent and costs no time loses data, or will. */
	if (!order && rec_int(a, FINDING_urgent) == 1)
		order = ORDER(rec_number(a, FINDING_costTime) > 0,
			      rec_number(b, FINDING_costTime) > 0);
	order = order ? order
		      : ORDER(str_index(rec_text(a, FINDING_costOf), of_cores),
			      str_index(rec_text(b, FINDING_costOf), of_cores));
	order = order ? order
		      : field_cmp(rec_text(b, FINDING_costTime), rec_text(a, FINDING_costTime),
				  COLUMN_N);
	return order ? order : by_line(left, right);
}

/* A stream that failed first, and then by the time of their batches. */
static int
by_interest(const void *left, const void *right)
{
	const struct record *a = *(const struct record *const *)left,
			    *b = *(const struct record *const *)right;
	int order = ORDER(!rec_text(a, STREAM_reason).n, !rec_text(b, STREAM_reason).n);

	order = order ? order
		      : field_cmp(rec_text(b, STREAM_batchTime), rec_text(a, STREAM_batchTime),
				  COLUMN_N);
	return order ? order : by_line(left, right);
}

static int
by_own_time(const void *a, const void *b)
{
	int order = ORDER(rec_int(*(const struct record *const *)b, OPERATOR_ownTime),
			  rec_int(*(const struct record *const *)a, OPERATOR_ownTime));

	return order ? order : by_line(a, b);
}

/* Two fields as a key, in `room`; a key too long for it is none that we look for. */
static struct str
key_of(char *room, size_t size, struct str first, struct str second)
{
	char *to = str_copy(room, (struct str){first.p, MIN(first.n, size / 2)});

	*to++ = '\t';
	return str_span(
		room,
		str_copy(to, (struct str){second.p, MIN(second.n, size - (size_t)(to - room))}));
}

const struct item *
subject_item(const struct subject *s, const char *level, struct str id)
{
	int at = str_index(str_of(level), levels);
	int64_t number;
	const struct item *it = at < 0 ? NULL
				: at < NUMBERED_LEVELS && parse_int(id, &number)
					? idmap_get(&s->items_by_number[at], number)
					: map_get(&s->items_by_name[at], id);

	return it && it->facts ? it : NULL;
}

const struct item *
query_of(const struct subject *s, const struct item *it)
{
	struct str ids = item_text(it, GROUP_sqlIds);

	return subject_item(s, "sql", str_take(&ids, ','));
}

struct str
subject_setting(const struct subject *s, const struct item *query, const char *name)
{
	char room[256];
	const struct record *setting =
		map_get(&s->settings_by_key, key_of(room, sizeof(room), str_of(name),
						    query ? item_text(query, GROUP_id) : S("")));

	return setting ? rec_text(setting, SETTING_value)
	       : query ? subject_setting(s, NULL, name)
		       : S("");
}

static void
find_families(struct arena *a, struct subject *s)
{
	EACH (it, s->queries) {
		struct item *root =
			(struct item *)subject_item(s, "sql", item_text(*it, GROUP_rootId));

		/* A root has the lower id, so it has been seen. */
		(*it)->root = root && root->root ? root->root : *it;
		if ((*it)->root == *it)
			PUSH(a, s->roots, *it);
		PUSH(a, (*it)->root->family, *it);
	}
}

/* The records may have come in any order. */
static void
put_in_order(struct arena *a, struct subject *s)
{
	char room[256];

	for (int level = 0; level < LEVELS; level++) {
		struct items *list = items_at(s, level);

		SORT(*list, by_id);
		EACH (it, *list)
			(*it)->place = (size_t)(it - list->at);
	}
	EACH (it, s->critical) {
		struct item *stage =
			(struct item *)subject_item(s, "stage", rec_text(*it, CRITICAL_stageId));

		if (stage)
			stage->critical_ms += rec_number(*it, CRITICAL_time);
	}
	SORT(s->findings, by_cost);
	SORT(s->streams, by_interest);
	SORT(s->causes, by_rank);
	SORT(s->slices, by_start);
	SORT(s->steps, by_own_time);
	SORT(s->settings, by_line);
	EACH (it, s->settings)
		*map_at(a, &s->settings_by_key,
			key_of(room, sizeof(room), rec_text(*it, SETTING_name),
			       rec_text(*it, SETTING_sqlId))) = (void *)*it;
	find_families(a, s);
}

/* Both kinds have the stage in the same field. */
static void
add_to_stage(struct arena *a, struct subject *s, const struct record *rec)
{
	char room[512];
	struct item *stage =
		item_at(a, s, str_index(S("stage"), levels), rec_text(rec, STAGE_stageId));

	if (rec->kind == KIND_STAGE) {
		PUSH(a, stage->attempts, rec_keep(a, rec));
		return;
	}

	void **slot = map_at(a, &s->failure_groups_by_key,
			     key_of(room, sizeof(room), rec_text(rec, FAILURE_stageId),
				    rec_span(rec, FAILURE_reason, FAILURE_exception)));
	struct failure_group *m = *slot;

	if (!m) {
		m = *slot = NEW(a, struct failure_group);
		m->next = stage->failure_groups;
		stage->failure_groups = m;
	}
	if (!m->first || rec_int(rec, FAILURE_taskId) < rec_int(m->first, FAILURE_taskId))
		m->first = rec_keep(a, rec);
	m->attempts++;
	m->ms += rec_number(rec, FAILURE_duration);
}

/* All these kinds have the id of their query or stage in the same field. */
static void
add_close_up(struct arena *a, struct subject *s, const struct record *rec)
{
	struct item *it =
		item_at(a, s, str_index(rec->kind == KIND_PLANNODE ? S("sql") : S("stage"), levels),
			rec_text(rec, OUTLINE_stageId));

	PUSH(a, it->close_up, rec_keep(a, rec));
}

static enum view
view_of(const struct bracket *b)
{
	static const char *const names[] = {"finding", "forecast", "plan", "detail",
					    "stream",  "cost",     NULL};

	return bracket_is_diff(b) ? VIEW_DIFF : (enum view)(str_index(b->by, names) + 1);
}

static void
add(struct arena *a, struct subject *s, struct reader *in, const struct record *rec, bool in_full)
{
	struct records *list = list_for(s, rec->kind);

	if (rec->kind == KIND_SUMMARY)
		s->summary = rec_keep(a, rec);
	else if (list)
		PUSH(a, *list, rec_keep(a, rec));
	else if (rec->kind == KIND_ROW && str_is(rec_text(rec, ROW_level), "operator")) {
		if (in_full && reader_check(in, rec))
			plan_metrics_add(&s->plan_metrics, a, rec);
	} else if (rec->kind == KIND_ROW || rec->kind == KIND_GROUP)
		add_to_item(a, s, in, rec);
	else if (rec->kind >= KIND_PLANNODE && rec->kind <= KIND_PLACEMENT)
		add_close_up(a, s, rec);
	else if (in_full && (rec->kind == KIND_STAGE || rec->kind == KIND_FAILURE))
		add_to_stage(a, s, rec);
}

static struct subject *
difference_of(struct subjects *s, struct str app)
{
	void **slot = map_at(&s->arena, &s->differences, app);

	return *slot = *slot ? *slot : NEW(&s->arena, struct subject);
}

bool
subjects_read(struct subjects *s, struct reader *in, bool in_full)
{
	struct brackets brackets = {0};
	struct record rec;

	while (reader_next(in, &rec)) {
		if (rec.kind == KIND_UNKNOWN || (rec.kind != KIND_ROW && !reader_check(in, &rec)))
			continue;

		struct bracket *b = brackets_note(&brackets, &rec);
		if (!b && rec.kind == KIND_SUMMARY)
			PUSH(&s->arena, s->unread, rec_keep(&s->arena, &rec));
		else if (rec.kind == KIND_TREND)
			PUSH(&s->arena, s->trends, rec_keep(&s->arena, &rec));
		else if (rec.kind == KIND_RUN)
			PUSH(&s->arena, s->runs, rec_keep(&s->arena, &rec));
		else if (rec.kind == KIND_PRIORITY)
			PUSH(&s->arena, s->priorities, rec_keep(&s->arena, &rec));
		else if (b && bracket_is_trend(b) &&
			 (rec.kind == KIND_SHIFT || rec.kind == KIND_OUTCOME))
			add(&s->arena, difference_of(s, b->app), in, &rec, false);
		else if (b && kinds[rec.kind].writer < BY_ROLLUP)
			reader_misplaced(in, &rec, BY_ROLLUP);
		else if (b && !bracket_is_trend(b))
			add(&s->arena,
			    b->owner = b->owner ? b->owner : NEW(&s->arena, struct subject), in,
			    &rec, in_full || view_of(b) == VIEW_STAGE);
	}

	bool whole = !in->faults && brackets_closed(&brackets, in);
	EACH (b, brackets.all) {
		struct subject *subject = (*b)->owner;

		whole = whole &&
			bracket_is_whole(*b, in,
					 view_of(*b) || (str_is((*b)->by, "overview") && !in_full));
		s->has_trends |= bracket_is_trend(*b);
		if (!whole || !subject ||
		    !(bracket_is_diff(*b) ||
		      (subject->summary && (subject->apps.n || view_of(*b)))))
			continue;
		subject->app = arena_str(&s->arena, (*b)->app);
		subject->view = view_of(*b);

		put_in_order(&s->arena, subject);
		PUSH(&s->arena, s->all, subject);
	}
	arena_free(&brackets.arena);
	SORT(s->all, by_app);
	if (whole && !s->all.n && !s->has_trends)
		fault("%s: no application's rows came; use: %s", in->name, in->usage);
	return whole && (s->all.n || s->has_trends);
}

double
family_number(const struct item *it, unsigned field)
{
	double total = it->family.n ? 0 : item_number(it, field);

	EACH (member, it->family)
		total += item_number(*member, field);
	return total;
}

double
family_sum(const struct item *it, const char *metric)
{
	double total = it->family.n ? 0 : item_sum(it, metric);

	EACH (member, it->family)
		total += item_sum(*member, metric);
	return total;
}

static int
by_weight(const void *left, const void *right)
{
	const struct item *a = *(struct item *const *)left, *b = *(struct item *const *)right;

	return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->place, b->place);
}

struct items
items_ranked(struct arena *a, struct items all,
	     double (*weigh)(const struct item *, const struct item *), const struct item *app,
	     size_t most)
{
	struct items ranked = {0};

	EACH (it, all)
		if (((*it)->weight = weigh(*it, app)) >= 0)
			PUSH(a, ranked, *it);
	SORT(ranked, by_weight);
	ranked.n = MIN(ranked.n, most);
	return ranked;
}

double
wall_share(const struct item *it, const struct item *app)
{
	(void)app;
	return family_number(it, GROUP_wallShare);
}
