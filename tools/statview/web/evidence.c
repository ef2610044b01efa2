/* evidence.c - findings as cards, each with the way to its stage, its operator and its cost; and
 * the ways back. */
#include "statview/parts.h"
#include "statview/web/web.h"

static const char *
link_to_plan(struct page *p, const struct subject *s, struct str query)
{
	const struct item *it = subject_item(s, "sql", query);

	return it && it->close_up.n ? link_to(p, "query", item_text(it->root, GROUP_id)) : NULL;
}

const char *
link_to_operator(struct page *p, const struct subject *s, struct str query, struct str node)
{
	const char *plan = node.n ? link_to_plan(p, s, query) : NULL;

	return plan ? link_with(p, plan, "node",
				arena_printf(&p->arena, "%.*s.%.*s", FMT(query), FMT(node)))
		    : NULL;
}

const char *
link_to_stage_in_plan(struct page *p, const struct subject *s, struct str query, struct str stage)
{
	const struct item *it = subject_item(s, "sql", query);

	for (size_t i = 0; it && i < it->close_up.n; i++)
		if (str_lists(rec_text(it->close_up.at[i], PLANNODE_stageIds), stage))
			return link_with(p, link_to_plan(p, s, query), "mark", stage);
	return NULL;
}

static const char *
link_if(struct page *p, const char *what, struct str id)
{
	return id.n ? link_to(p, what, id) : NULL;
}

/* A finding of a user's own, or of an earlier release, has only its place. */
static struct str
id_of(const struct record *f, unsigned field, const char *level)
{
	return !rec_text(f, field).n && str_is(rec_text(f, FINDING_level), level)
		       ? rec_text(f, FINDING_id)
		       : rec_text(f, field);
}

static struct links
links_of(struct page *p, const struct subject *s, const struct record *f)
{
	struct str stage = id_of(f, FINDING_stageId, "stage"),
		   query = id_of(f, FINDING_sqlId, "sql");
	struct links links = {0};

	links_add(p, &links, SAY(p, "Stage %.*s", FMT(stage)), link_if(p, "stage", stage));
	links_add(p, &links, "Its place in the plan",
		  link_to_operator(p, s, query, rec_text(f, FINDING_nodeId)));
	links_add(p, &links, SAY(p, "Query %s", page_field(p, root_id(s, query), 20)),
		  link_if(p, "query", root_id(s, query)));
	links_add(p, &links, "Its branch of the time",
		  link_if(p, "cost", rec_text(f, FINDING_costId)));
	if (str_is(rec_text(f, FINDING_level), "stream"))
		links_add(p, &links, "The stream's charts", "#view=streams");
	if (str_is(rec_text(f, FINDING_level), "executor") ||
	    str_is(rec_text(f, FINDING_level), "host"))
		links_add(p, &links, "The executors", "#view=executors");
	if (str_is(rec_text(f, FINDING_level), "app"))
		links_add(p, &links, "The timeline", "#view=timeline");
	return links;
}

/* The first finding of a rule goes by the rule's name, by which a fleet's page can lead to it. */
struct evidence *
evidence_of(struct page *p, const struct subject *s)
{
	struct evidence *e = NEW(&p->arena, struct evidence);
	struct map rules = {0};

	e->anchors = NEW_ARRAY(&p->arena, const char *, s->findings.n);
	for (size_t i = 0; i < s->findings.n; i++) {
		const struct record *f = s->findings.at[i];
		void **seen = map_at_borrowed(&p->arena, &rules, rec_text(f, FINDING_rule));
		struct links links = links_of(p, s, f);

		e->anchors[i] = link_to(p, "finding", rec_text(f, FINDING_rule));
		e->anchors[i] = *seen ? SAY(p, "%s.%zu", e->anchors[i], i + 1) : e->anchors[i];
		*seen = e;
		EACH (l, links) {
			struct links **back = (struct links **)map_at_borrowed(
				&p->arena, &e->findings, str_of(l->href));

			*back = *back ? *back : NEW(&p->arena, struct links);
			links_add(p, *back, SAY(p, "Finding: %s", title_of(p, f)), e->anchors[i]);
		}
	}
	EACH (c, s->costs) {
		bool of_stage = str_is(rec_text(*c, COST_part), "stage");

		if (of_stage || str_is(rec_text(*c, COST_part), "sql"))
			*map_at_borrowed(&p->arena, &e->costs,
					 str_of(link_to(p, of_stage ? "stage" : "query",
							rec_text(*c, of_stage ? COST_stageId
									      : COST_sqlId)))) =
				(void *)*c;
	}
	return e;
}

struct links
findings_at(const struct evidence *e, const char *href)
{
	const struct links *found = href ? map_get(&e->findings, str_of(href)) : NULL;

	return found ? *found : (struct links){0};
}

struct links
leads_from(struct page *p, const struct evidence *e, const char *href)
{
	const struct record *cost = map_get(&e->costs, str_of(href));
	struct links findings = findings_at(e, href), all = {0};

	EACH (l, findings)
		links_add(p, &all, l->text, l->href);
	links_add(p, &all, "Its branch of the time",
		  cost ? link_to(p, "cost", rec_text(cost, COST_id)) : NULL);
	return all;
}

static void
show_copy(struct page *p, const struct subject *s)
{
	struct buf conf = {0}, flags = {0};

	write_flags(&flags, s);
	if (flags.n > 1) {
		write_conf(&conf, s);
		page_card(p, BLOCK_COPY,
			  (struct card){.title = "The advised settings",
					.text = arena_str(&p->arena, buf_str(&conf)).p,
					.code = arena_str(&p->arena, buf_str(&flags)).p});
	}
	buf_free(&conf);
	buf_free(&flags);
}

void
show_finding_cards(struct page *p, const struct subject *s, const struct evidence *e)
{
	bool waiting = true;

	page_heading(p, "What to change, by the time that each cure saves");
	show_copy(p, s);
	for (size_t i = 0; i < s->findings.n; i++) {
		const struct record *f = s->findings.at[i];

		if (waiting && !costs_waiting(s, f)) {
			page_heading(p, "What costs cores, but no waiting");
			waiting = false;
		}
		page_card(p, BLOCK_CARD,
			  (struct card){rec_int(f, FINDING_urgent) == 1 ? TONE_BAD : TONE_WARN,
					e->anchors[i], title_of(p, f), say_saving(p, s, f),
					SAY(p, "%s.",
					    page_field(p, rec_text(f, FINDING_text), MOST_TEXT)),
					page_field(p, rec_text(f, FINDING_advice), MOST_TEXT),
					page_field(p, rec_text(f, FINDING_settings), MOST_TEXT),
					links_of(p, s, f)});
	}
	show_findings_caveats(p, s);
}
