#include "rollup/answer.h"
#include "record/brackets.h"
#include "report/summary.h"
#include "rollup/parallel.h"
#include "rollup/sections.h"
#include "rollup/shares.h"
#include "rollup/study/measures.h"
#include "rollup/topics.h"

#define FLEET S(FLEET_NAME)

static void
add_fleet(struct answer *a)
{
	struct group fleet = {.level = LEVEL_FLEET,
			      .id = S("fleet"),
			      .start = NONE,
			      .end = NONE,
			      .wall_ms = NONE,
			      .time = no_time_shares};

	EACH (app, a->model->apps) {
		EACH (stage, (*app)->stages.all)
			PUSH(&a->model->arena, fleet.stages, *stage);
		for (size_t i = 0; i < COUNT(fleet.tasks); i++)
			fleet.tasks[i] += (*app)->whole.tasks[i];
		fleet.speculative += (*app)->whole.speculative;
	}
	add_group(a, &fleet, figures_of(&a->pooler, &a->scratch, &fleet));
}

static bool
fleet_agrees(struct model *m)
{
	struct registry all = {&m->glossary};

	EACH (app, m->apps) {
		if (!metrics_agree(&all, *app))
			return false;
		EACH (k, (*app)->metrics.all)
			if (metric_is_named(&(*k)->m))
				registry_of_text(&m->arena, &all, (*k)->text, NULL);
	}
	return true;
}

static bool
can_answer(const struct answer *a)
{
	EACH (it, a->model->apps) {
		const struct app *app = *it;

		if (!has_what_is_asked(app, a->request))
			return false;
		if (app->pooled && (wants(a, LEVEL_EXECUTOR) || wants(a, LEVEL_HOST))) {
			fault("%.*s: these states pool all executors; for rows by executor or host, make them with stagestat --per executor",
			      FMT(app->name));
			return false;
		}
		if (app->filtered && app->stages.all.n && !app->jobs.all.n &&
		    (a->request->levels == 1U << LEVEL_JOB ||
		     a->request->levels == 1U << LEVEL_SQL))
			warning("%.*s: no stage belongs to a job or query; let the 'job' records through the filter",
				FMT(app->name));
	}
	return !wants(a, LEVEL_FLEET) || fleet_agrees(a->model);
}

struct ranked {
	const struct record *row;
	struct str key;
	enum column_type type;
	int direction;
	size_t place;
};

/* Blanks come last, and ties stay in their natural order. */
static int
by_key(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;
	int order = !a->key.n || !b->key.n ? ORDER(!a->key.n, !b->key.n)
					   : a->direction * field_cmp(a->key, b->key, a->type);

	return order ? order : ORDER(a->place, b->place);
}

/* Writes the held rows in order, and adds each to its application's count. */
static void
release_sorted(struct answer *a, const struct map *counts)
{
	const struct request *r = a->request;
	enum column_type type =
		r->sort_field < ROW_FIELDS ? kinds[KIND_ROW].columns[r->sort_field].type : COLUMN_N;
	VEC(struct ranked) rows = {0};
	struct reader in;
	struct record rec;

	reader_open_memory(&in, buf_str(&a->held.text), "", NULL);
	while (reader_next(&in, &rec)) {
		const struct record *row = rec_keep(&a->scratch, &rec);

		PUSH(&a->scratch, rows,
		     ((struct ranked){row, rec_text(row, r->sort_field), type,
				      (type == COLUMN_T) != r->reverse ? 1 : -1, rows.n}));
	}
	reader_close(&in);
	SORT(rows, by_key);
	for (size_t i = 0; i < rows.n && (!r->top || i < (size_t)r->top); i++) {
		out_copy(a->out, rows.at[i].row);
		counts_add(map_get(counts, rec_text(rows.at[i].row, ROW_app)), KIND_ROW, 1);
	}
}

static void
open_report(struct answer *a, struct str app, unsigned levels)
{
	const char *comma = "";

	out_begin(a->out, KIND_REPORT, app);
	out_blank(a->out, 1);
	for (unsigned level = 0; level < TOPIC_END; level++) {
		if (levels >> level & 1) {
			buf_printf(&a->out->text, "%s%s", comma,
				   level < LEVEL_COUNT ? level_names[level]
						       : topic_names[level - LEVEL_COUNT]);
			comma = ",";
		}
	}
	out_int(a->out, a->selects);
	out_word(a->out, EDITION_WORDS);
	out_end(a->out);
}

/* A small application is one stretch of the output. A large one is a stretch for each section, or
 * each so many of its groups. */
enum { GROUPS_IN_A_STRETCH = 256 };

struct stretch {
	size_t app, first;
	enum section section; /* SECTIONS for them all */
};

struct stretches {
	VEC(struct stretch) all;
	struct answer *writers;
	struct record_counts *written; /* of each application */
};

static void
list_stretches(struct answer *a, struct stretches *s, size_t place)
{
	struct app *app = a->model->apps.at[place];
	struct arena *arena = &a->model->arena;

	if (wants(a, LEVEL_EXECUTOR) || wants(a, LEVEL_HOST))
		share_series(a->model, app);
	if (MAX(app->stages.all.n, app->queries.all.n) <= GROUPS_IN_A_STRETCH) {
		PUSH(arena, s->all, ((struct stretch){place, 0, SECTIONS}));
		return;
	}
	for (enum section section = 0; section < SECTIONS; section++) {
		const struct groups *groups = groups_of_section(a, app, section);

		for (size_t first = 0; !first || (groups && first < groups->all.n);
		     first += GROUPS_IN_A_STRETCH)
			PUSH(arena, s->all, ((struct stretch){place, first, section}));
	}
}

static void
write_stretch(void *stretches, size_t writer, size_t number, struct out *o)
{
	const struct stretches *s = stretches;
	const struct stretch *own = &s->all.at[number];
	struct answer *a = &s->writers[writer];
	struct app *app = a->model->apps.at[own->app];

	a->out = o;
	a->works = (struct works){a->request->operators};
	a->rows.out = a->request->sort_field ? &a->held : o;
	if (own->section < SECTIONS)
		write_section(a, app, own->section, own->first, own->first + GROUPS_IN_A_STRETCH);
	for (enum section section = 0; own->section == SECTIONS && section < SECTIONS; section++)
		write_section(a, app, section, 0, SIZE_MAX);
	arena_free(&a->works.arena);
}

static void
count_stretch(void *stretches, size_t number, const struct record_counts *written)
{
	const struct stretches *s = stretches;
	struct record_counts *to = &s->written[s->all.at[number].app];

	to->records += written->records;
	for (size_t kind = 0; kind < KIND_UNKNOWN; kind++)
		to->later[kind] += written->later[kind];
}

static void
open_writer(struct answer *a, const struct answer *like)
{
	*a = (struct answer){like->model,
			     like->request,
			     like->out,
			     .held.in_memory = true,
			     .pooler.keep_zero = like->request->keep_zero,
			     .families = like->families,
			     .matched = like->matched,
			     .selects = like->selects};
	rows_open(&a->rows, like->request->sort_field ? &a->held : a->out, like->request);
}

static void
close_writer(struct answer *a)
{
	out_free(&a->held);
	rows_free(&a->rows);
	pooler_free(&a->pooler);
	arena_free(&a->scratch);
	buf_free(&a->name);
}

/* A stretch is held in memory until its turn, and with so many metrics one group's rows are large.
 */
static bool
has_large_groups(const struct model *m)
{
	enum { MANY_METRICS = 2048 };

	EACH (app, m->apps)
		if ((*app)->metrics.all.n > MANY_METRICS)
			return true;
	return false;
}

/* Rows that are chosen or sorted are few, and go through one writer. */
static void
write_apps(struct answer *a, struct record_counts *written)
{
	struct stretches s = {.writers = a, .written = written};

	for (size_t i = 0; i < a->model->apps.n; i++)
		list_stretches(a, &s, i);
	if (a->selects || a->request->sort_field || s.all.n == 1 || has_large_groups(a->model)) {
		for (size_t i = 0; i < s.all.n; i++) {
			a->out->written = (struct record_counts){0};
			write_stretch(&s, 0, i, a->out);
			count_stretch(&s, i, &a->out->written);
		}
		return;
	}
	s.writers = NEW_ARRAY(&a->model->arena, struct answer, MOST_WRITERS);
	for (size_t i = 0; i < MOST_WRITERS; i++)
		open_writer(&s.writers[i], a);
	write_in_parallel(&(struct parallel){s.all.n,
					     s.all.at[s.all.n - 1].section == SECTION_TOPICS,
					     write_stretch, count_stretch, &s},
			  a->out);
	for (size_t i = 0; i < MOST_WRITERS; i++)
		close_writer(&s.writers[i]);
}

/* Every report is opened before any is done, so that a reader can tell if we die between two. */
static void
write_answer(struct answer *a)
{
	struct model *m = a->model;
	size_t n = m->apps.n + wants(a, LEVEL_FLEET);
	struct str *names = NEW_ARRAY(&m->arena, struct str, n);
	struct record_counts *written = NEW_ARRAY(&m->arena, struct record_counts, n);
	struct map counts = {0};

	for (size_t i = 0; i < n; i++) {
		names[i] = i < m->apps.n ? m->apps.at[i]->name : FLEET;
		if (!map_get(&counts, names[i]))
			*map_at(&m->arena, &counts, names[i]) = &written[i];
		open_report(a, names[i],
			    a->request->levels &
				    (i < m->apps.n ? ~(1U << LEVEL_FLEET) : 1U << LEVEL_FLEET));
	}
	write_apps(a, written);
	if (wants(a, LEVEL_FLEET)) {
		a->out->written = (struct record_counts){0};
		add_fleet(a);
		written[n - 1] = a->out->written;
	}
	if (a->request->sort_field)
		release_sorted(a, &counts);
	EACH (loss, m->losses)
		if (loss->source.n)
			out_no_summary(a->out, S(""), "unreadable", loss->message, loss->source);
	buf_add(&a->out->text, buf_str(&m->unknown.text));
	for (size_t i = 0; i < n; i++)
		bracket_close(a->out, names[i], written[i]);
}

bool
write_report(struct model *m, const struct request *r, struct out *o)
{
	struct answer a,
		wanted = {m, r, o, .matched = NEW_ARRAY(&m->arena, bool, r->metric_patterns.n),
			  .selects = r->metric_patterns.n || r->families || r->top};

	if (!can_answer(&wanted))
		return false;
	name_measures(&m->glossary);
	if (wants(&wanted, TOPIC_FORECAST))
		wanted.families = families_of(&m->arena, r->catalog, m);
	open_writer(&a, &wanted);
	write_answer(&a);
	EACH (pattern, r->metric_patterns)
		if (!a.matched[pattern - r->metric_patterns.at])
			warning("--metric '%s' matches no row; without it, the same --by shows the names that there are",
				*pattern);
	close_writer(&a);
	return true;
}
