/* findings.c - finding records, for people or as settings. */
#include "base/shell.h"
#include "base/utf8.h"
#include "knowledge/knowledge.h"
#include "statview/parts.h"
#include <ctype.h>

enum { TOP_FINDINGS = 5, TOP_AFTER_FAILURES = 3, COMMENT_WIDTH = 100 };

bool
costs_waiting(const struct subject *s, const struct record *f)
{
	struct str of = rec_text(f, FINDING_costOf);

	/* Without the accounts, task time is the only measure that there is. */
	return !str_is(of, "cluster") &&
	       !(str_is(of, "task") && summary_has(s, SUMMARY_workingTime));
}

const char *
say_saving(struct page *p, const struct subject *s, const struct record *f)
{
	struct str of = rec_text(f, FINDING_costOf);
	double ms = rec_number(f, FINDING_costTime),
	       whole_ms = summary_number(s, summary_has(s, SUMMARY_span) ? SUMMARY_span
									 : SUMMARY_wallTime);

	if (ms < 0.5)
		return rec_int(f, FINDING_urgent) == 1 ? "Urgent" : "No time of its own";

	const char *price = say_priced_at(p, ms, rec_text(f, FINDING_basis), of);
	price = SAY(p, "%c%s", toupper((unsigned char)*price), price + 1);
	return str_is(of, "task") || str_is(of, "cluster")
		       ? price
		       : SAY(p, "%s (%s)", price, page_percent(p, ms, whole_ms));
}

const char *
title_of(struct page *p, const struct record *f)
{
	return page_field(
		p, rec_text(f, rec_text(f, FINDING_title).n ? FINDING_title : FINDING_rule), 40);
}

static void
show_no_findings(struct page *p, const struct subject *s)
{
	if (!summary_has(s, SUMMARY_edition))
		page_note(
			p, TONE_WARN, NULL,
			"These rows are from an earlier release, which put no findings among them; run rollup again for those.");
	else if (!str_is(rec_text(s->summary, SUMMARY_status), "complete") ||
		 !summary_has(s, SUMMARY_workingTime) || s->running.n)
		page_note(
			p, TONE_WARN, NULL,
			"%sThese records show no cause that evstat knows, but they do not show the whole run.",
			say_largest_cost(p, s));
	else
		page_note(p, TONE_PLAIN, NULL,
			  "%sevstat knows no cheaper way to do what this run did%s.",
			  say_largest_cost(p, s),
			  s->causes.n ? ", and its failures cost too little for a finding" : "");
}

void
show_findings_caveats(struct page *p, const struct subject *s)
{
	if (!s->findings.n)
		show_no_findings(p, s);
	else if (summary_number(s, SUMMARY_edition) < EDITION_OF_PLANS)
		page_note(
			p, TONE_FAINT, NULL,
			"This state is from an earlier release, and lacks the plans' text and the stages' lineage; the log itself gives better findings.");
}

void
show_findings(struct page *p, const struct subject *s, bool in_full)
{
	size_t most = in_full       ? SIZE_MAX
		      : s->causes.n ? TOP_AFTER_FAILURES
				    : TOP_FINDINGS,
	       shown = 0;
	const char *more = "";
	bool waiting = true;

	page_heading(p, "Findings, by the time that each cure saves");
	EACH (it, s->findings) {
		const struct record *f = *it;

		if (waiting && !costs_waiting(s, f)) {
			page_heading(p, "Findings that cost cores, but no waiting");
			waiting = false;
			shown = in_full ? 0 : MIN(shown, most - 1);
		}
		if (shown++ >= most) {
			more = strlen(more) < 200
				       ? SAY(p, "%s%s%s", more, *more ? ", " : "", title_of(p, f))
				       : more;
			continue;
		}
		page_note(p, TONE_WARN, title_of(p, f), "%s: %s.", say_saving(p, s, f),
			  page_field(p, rec_text(f, FINDING_text), MOST_TEXT));
		if (rec_text(f, FINDING_advice).n)
			page_note(p, TONE_FAINT, "", "%s",
				  page_field(p, rec_text(f, FINDING_advice), MOST_TEXT));
	}
	if (*more)
		page_note(p, TONE_FAINT, NULL, "Smaller ones, which --html and --records give: %s.",
			  more);
	show_findings_caveats(p, s);
}

void
write_finding_records(struct out *o, const struct subject *s)
{
	EACH (f, s->findings)
		out_copy(o, *f);
}

/* The text cannot end the comment, since it has no control character left. */
static void
put_comment(struct buf *to, const char *text)
{
	struct buf safe = {0};
	size_t column = 0;

	utf8_printable(&safe, str_of(text));
	for (struct str rest = buf_str(&safe); rest.n;) {
		struct str word = str_take(&rest, ' ');

		if (column && column + word.n >= COMMENT_WIDTH) {
			buf_char(to, '\n');
			column = 0;
		}
		buf_printf(to, "%s %.*s", column ? "" : "#", FMT(word));
		column += word.n + 1 + !column;
	}
	buf_char(to, '\n');
	buf_free(&safe);
}

static bool
is_plain(struct str word)
{
	for (size_t i = 0; i < word.n; i++)
		if (!strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-[]*",
			    word.p[i]) ||
		    !word.p[i])
			return false;
	return word.n;
}

/* rollup gives no setting two values, but a user's own finding may. The costlier finding has its
 * way. */
static void
put_settings(struct buf *to, struct page *p, struct map *given, struct str settings)
{
	while (settings.n) {
		struct str value = str_take(&settings, ' '), name = str_take(&value, '=');
		void **had = map_at(&p->arena, given, name);

		if (!str_starts(name, "spark.") || !is_plain(name) || !is_plain(value))
			put_comment(to, SAY(p, "Left out, since it is no plain name=value: %s",
					    page_field(p, name, 200)));
		else if (*had)
			put_comment(to, SAY(p, "%.*s is set above.", FMT(name)));
		else
			buf_printf(to, "%.*s %.*s\n", FMT(name), FMT(value));
		*had = p;
	}
}

void
write_conf(struct buf *to, const struct subject *s)
{
	struct page page = {0}, *p = &page;
	struct map given = {0};

	/* It may be appended to a file whose last line has no end, or ends in a backslash. */
	buf_add(to, S("\n\n"));
	put_comment(to, SAY(p, "Settings for %s, to give to spark-submit with its present ones.",
			    page_field(p, s->app, 200)));
	if (!str_is(rec_text(s->summary, SUMMARY_status), "complete"))
		put_comment(
			to,
			"The log is partial or filtered, so they are from only a part of the run.");
	EACH (it, s->findings) {
		buf_char(to, '\n');
		put_comment(to, SAY(p, "%s. %s: %s.", title_of(p, *it), say_saving(p, s, *it),
				    page_field(p, rec_text(*it, FINDING_text), MOST_TEXT)));
		if (rec_text(*it, FINDING_advice).n)
			put_comment(to, page_field(p, rec_text(*it, FINDING_advice), MOST_TEXT));
		put_settings(to, p, &given, rec_text(*it, FINDING_settings));
	}
	if (!given.n) {
		buf_char(to, '\n');
		put_comment(
			to,
			s->findings.n
				? "No setting for the whole application would make this run faster."
				: "There is no finding, so evstat knows no setting that makes this run cheaper.");
	}
	arena_free(&page.arena);
}

/* spark-submit lets a flag of a setting's own win over --conf, so such a setting is given by that.
 */
void
write_flags(struct buf *to, const struct subject *s)
{
	struct page page = {0};
	struct map given = {0};

	EACH (it, s->findings) {
		for (struct str settings = rec_text(*it, FINDING_settings); settings.n;) {
			struct str whole = str_take(&settings, ' '), value = whole,
				   name = str_take(&value, '='),
				   flag = yaml_text(known_entry(NULL, SETTINGS, name), "flag");

			if (!str_starts(name, "spark.") || !is_plain(name) || !value.n ||
			    map_get(&given, name))
				continue;
			buf_printf(to, "%s%s ", given.n ? " " : "", flag.n ? flag.p : "--conf");
			put_quoted(to, page_field(&page, flag.n ? value : whole, SIZE_MAX));
			*map_at(&page.arena, &given, name) = to;
		}
	}
	buf_char(to, '\n');
	arena_free(&page.arena);
}
