#include "evstat/shares.h"
#include "base/io.h"
#include "evstat/recipes.h"
#include "input/address.h"
#include "mask/secrets.h"
#include "record/reader.h"
#include "report/summary.h"
#include <errno.h>
#include <stdio.h>

/* The dealing of one file. */
struct dealing {
	struct shares *shares;
	struct origin from;
	struct map by_app;
	VEC(struct share *) made;
	bool has_others; /* records that belong to no share */
	bool has_unread;
};

static struct share *
share_for(struct dealing *d, struct str app)
{
	struct shares *all = d->shares;
	void **slot = map_at(all->arena, &d->by_app, app);

	if (!*slot) {
		struct share *s = *slot = NEW(all->arena, struct share);

		s->logged_as = arena_str(all->arena, app);
		s->path = arena_printf(all->arena, "%s/state-%zu", all->work, all->all.n).p;
		s->from = d->from;
		PUSH(all->arena, all->all, s);
		PUSH(all->arena, d->made, s);
	}
	return *slot;
}

static int64_t
count_in(const struct record *end, unsigned field)
{
	return MIN(MAX(rec_int(end, field), 0), INT32_MAX);
}

static void
note(struct share *s, const struct record *rec)
{
	s->bytes += rec->line.n;
	if (rec->kind == KIND_BEGIN) {
		s->edition = MAX(
			(int)count_in(rec, BEGIN_format),
			edition_named(rec_text(rec, BEGIN_edition), rec_text(rec, BEGIN_release)));
		if (!s->signature.context)
			s->signature.context = signature_of_context(rec_text(rec, BEGIN_context));
	} else if (rec->kind == KIND_APPLICATION &&
		   str_is(rec_text(rec, APPLICATION_status), "started")) {
		s->signature.start = signature_of_start(rec_int(rec, APPLICATION_time),
							rec_text(rec, APPLICATION_name));
	} else if (rec->kind == KIND_END) {
		int64_t damaged = count_in(rec, END_damaged) + count_in(rec, END_repeated) +
				  count_in(rec, END_doubled);

		s->sound_lines += count_in(rec, END_lines) - damaged - count_in(rec, END_cut);
		s->damaged += damaged;
		s->cut |= count_in(rec, END_cut) || count_in(rec, END_compacted);
		s->last_part = MAX(s->last_part, count_in(rec, END_lastPart));
		s->ended |= count_in(rec, END_hasEnd) > 0;
	}
}

static bool
is_of_no_application(const struct record *rec)
{
	return rec->kind == KIND_STRAY ||
	       (rec->kind == KIND_FAULT && rec_text(rec, FAULT_source).n);
}

/* The record may be another program's, which does not mask. */
static void
note_unread(struct dealing *d, const struct record *fault_record)
{
	struct out *o = &d->shares->unread;
	struct buf fields[2] = {0};

	for (unsigned i = 0; i < COUNT(fields); i++) {
		buf_add(&fields[i], rec_text(fault_record, i ? FAULT_source : FAULT_message));
		mask_secrets(&fields[i], 0);
	}
	out_no_summary(o, S(""), "unreadable", buf_str(&fields[0]), buf_str(&fields[1]));
	buf_free(&fields[0]);
	buf_free(&fields[1]);
	d->has_unread = true;
}

struct str
take_alike(struct reader *in, const struct record *last)
{
	struct str head = {last->line.p, last->ends[FIELD_app] + 1},
		   rest = str_span(in->next, in->end);
	const char *start = in->next;
	uint64_t count = 0;

	if (last->kind != KIND_STATE && last->kind != KIND_DECLARE)
		return S("");
	for (; rest.n > head.n && !memcmp(rest.p, head.p, head.n); count++)
		str_take(&rest, '\n');
	reader_skip(in, rest.p, count);
	return str_span(start, rest.p);
}

static void
survey(struct dealing *d, char *const *paths)
{
	struct shares *all = d->shares;
	struct share *s = NULL;
	struct reader in;
	struct record rec;

	reader_open(&in, paths, "", NULL);
	while (reader_next(&in, &rec)) {
		d->has_others |= is_of_no_application(&rec);
		if (rec.kind == KIND_STRAY && !all->strays++)
			all->first_stray = arena_str(all->arena, rec_text(&rec, STRAY_path));
		if (rec.kind == KIND_FAULT && is_of_no_application(&rec))
			note_unread(d, &rec);
		if (rec.kind == KIND_STRAY || rec.kind == KIND_FAULT)
			continue;
		if (!s || !str_eq(s->logged_as, rec_text(&rec, FIELD_app)))
			s = share_for(d, rec_text(&rec, FIELD_app));
		note(s, &rec);
		s->bytes += take_alike(&in, &rec).n;
	}
	reader_close(&in);
}

static bool
flush_to(const char *path, struct out *pending)
{
	bool written = append_file(path, buf_str(&pending->text));

	if (!written)
		fault("%s: cannot write: %s", path, strerror(errno));
	pending->text.n = 0;
	return written;
}

static void
copy_as(struct out *o, const struct share *s, const struct record *rec)
{
	out_expect(o, rec->kind);
	buf_add(&o->text, rec_text(rec, FIELD_kind));
	out_text(o, s->app);
	buf_add(&o->text, str_from(rec->line, rec->ends[FIELD_app]));
	out_end(o);
}

static bool
split(struct dealing *d, char *const *paths)
{
	struct out *outs = NEW_ARRAY(d->shares->arena, struct out, d->made.n);
	struct map out_of = {0};
	struct reader in;
	struct record rec;
	struct share *const *made = d->made.at;
	size_t count = d->made.n;
	bool written = true;

	if (!count)
		return true;
	for (size_t i = 0; i < count; i++) {
		outs[i].in_memory = true;
		*map_at(d->shares->arena, &out_of, made[i]->logged_as) = &outs[i];
	}
	reader_open(&in, paths, "", NULL);
	while (written && reader_next(&in, &rec)) {
		const struct out *own = map_get(&out_of, rec_text(&rec, FIELD_app));

		/* A lost record whose application is not known may have been any one's. */
		for (size_t i = own ? (size_t)(own - outs) : 0, end = own ? i + 1 : count;
		     i < end && !is_of_no_application(&rec); i++) {
			copy_as(&outs[i], made[i], &rec);
			if (outs[i].text.n >= OUT_FLUSH_BYTES)
				written = flush_to(made[i]->path, &outs[i]);
		}
	}
	reader_close(&in);
	for (size_t i = 0; i < count; i++) {
		written = written && flush_to(made[i]->path, &outs[i]);
		out_free(&outs[i]);
	}
	return written;
}

static bool
is_whole(const struct share *s)
{
	return s->signature.start && s->ended && !s->damaged && !s->cut;
}

/* A whole log before any other, and else the one with more. */
static bool
is_better(const struct share *a, const struct share *b)
{
	if (is_whole(a) != is_whole(b))
		return is_whole(a);
	return a->sound_lines != b->sound_lines ? a->sound_lines > b->sound_lines
						: a->damaged < b->damaged;
}

bool
share_is_found_state(const struct share *s)
{
	return s->from.found && is_saved_state(s->from.source);
}

/* A log that was compacted meanwhile has fewer lines, and is the later one all the same. */
static bool
goes_further(const struct share *a, const struct share *b)
{
	return a->ended > b->ended || (a->ended == b->ended && a->last_part > b->last_part);
}

/* A stray copy of a log must not cost the log its report, even if it lacks only its middle; nor may
 * a compaction. An earlier release's state knows less. */
static bool
beats(const struct share *s, const struct share *best)
{
	if (!best->from.source)
		return (is_whole(s) &&
			(!is_whole(best) ||
			 (s->edition >= best->edition && s->sound_lines >= best->sound_lines))) ||
		       (!is_whole(best) && (!is_better(best, s) || goes_further(s, best)));
	return is_better(s, best) ||
	       (!is_better(best, s) && share_is_found_state(best) && !share_is_found_state(s));
}

/* Lets the earlier report of this name, if there is one, keep its name and stand as a copy. */
static struct share *
recall(struct shares *all, struct str app)
{
	const struct folder *f = all->earlier ? map_get(&all->earlier->by_app, app) : NULL;
	struct reader in;
	struct record rec;

	if (!f || !f->state || map_get(&all->best, app))
		return map_get(&all->best, app);

	struct share *s = NEW(all->arena, struct share);
	*s = (struct share){f->app, f->app, f->state, {f->current_log}, .earlier = true};
	reader_open(&in, (char *const[]){(char *)f->state, NULL}, "", NULL);
	while (reader_next(&in, &rec))
		note(s, &rec);
	reader_close(&in);
	app_names_choose(&all->app_names, app, s->signature);
	PUSH(all->arena, all->all, s);
	return *map_at(all->arena, &all->best, app) = s;
}

static void
name_and_weigh(struct shares *all, struct share *s)
{
	recall(all, s->logged_as);
	s->app = app_names_choose(&all->app_names, s->logged_as, s->signature);

	struct share *best = recall(all, s->app);
	if (best && !beats(s, best))
		return;
	s->wanted = true;
	s->waits = best && !best->earlier;
	if (best)
		best->wanted = false;
	*map_at(all->arena, &all->best, s->app) = s;
}

/* A History Server that fails to read a log ends its zip as if that were whole. */
static bool
may_be_cut(const struct share *s)
{
	enum store store = address_of(s->from.source).store;

	return store && (s->damaged || (store == STORE_HISTORY && !s->ended));
}

bool
shares_deal(struct shares *s, const char *path, struct origin from, bool *accounted)
{
	char *paths[] = {(char *)path, NULL};
	struct dealing d = {.shares = s, .from = from};

	s->unread.in_memory = true;
	survey(&d, paths);
	*accounted = d.made.n || d.has_others;
	EACH (it, d.made) {
		name_and_weigh(s, *it);
		(*it)->mark = (struct mark){d.has_unread || may_be_cut(*it) ? NO_STAMP : from.stamp,
					    d.made.n};
		(*it)->alone =
			d.made.n == 1 && !d.has_others && str_eq((*it)->app, (*it)->logged_as);
	}
	if (d.made.n == 1 && d.made.at[0]->alone) {
		d.made.at[0]->path = path;
		return true;
	}

	bool written = split(&d, paths);
	remove(path);
	return written;
}

void
shares_add_unfinished(struct shares *s, bool updating)
{
	if (!s->earlier)
		return;
	EACH (f, s->earlier->all) {
		struct share *best = (updating ? (*f)->whole : (*f)->summary.n > 0)
					     ? NULL
					     : recall(s, (*f)->app);

		if (best && best->earlier)
			best->wanted = best->waits = true;
	}
}
