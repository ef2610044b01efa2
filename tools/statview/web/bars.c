/* bars.c - trees that open branch by branch: a run's costs, and the change between two runs. */
#include "statview/answer.h"
#include "statview/web/web.h"
#include <math.h>

struct drawing {
	struct page *page;
	const struct subject *subject;
	const struct evidence *evidence;
	struct bars *bars;
	double whole;
};

static const char *
colour_of(const struct branch *b, const char *parents)
{
	static const char *const idle[] = {"few-tasks", "slowest",       "last-wave",
					   "pending",   "other-profile", "idle",
					   "waiting",   "unstaffed",     "trigger",
					   "semaphore", "fetch",         "delay",
					   NULL},
				 *const lost[] = {"lost", "unfinished", NULL},
				 *const groups[] = {"sql", "job", "stage", NULL};
	struct str part = rec_text(b->record, COST_part);

	return is_part(b, "others") || is_part(b, "unknown")      ? "rest"
	       : is_part(b, "start") || !strcmp(parents, "start") ? "start"
	       : str_index(part, idle) >= 0                       ? "waiting"
	       : str_index(part, lost) >= 0                       ? "failed"
	       : str_index(part, groups) >= 0                     ? "group"
	       : rec_text(b->record, COST_taskTime).n             ? "working"
								  : "driver";
}

/* A leaf of generated code, or of the time that no timer covers, is of several operators. */
static const char *
link_to_work(const struct drawing *d, const struct branch *b)
{
	static const char *const of_operators[] = {"operator", "scan",     "buffering", "decoding",
						   "kernel",   "transfer", "python",    NULL};
	struct str query = rec_text(b->record, COST_sqlId), node = rec_text(b->record, COST_nodeId);

	if (str_index(rec_text(b->record, COST_part), of_operators) < 0)
		return NULL;
	return node.n ? link_to_operator(d->page, d->subject, query, node)
		      : link_to_stage_in_plan(d->page, d->subject, query,
					      rec_text(b->record, COST_stageId));
}

static void
add_bar(const struct drawing *d, struct bar bar, double from, double ms)
{
	bar.from = from / d->whole;
	bar.upto = (from + ms) / d->whole;
	PUSH(&d->page->arena, *d->bars, bar);
}

static void add_branches(const struct drawing *d, const struct branch *parent, const char *colour,
			 unsigned depth, double from);

static void
add_branch(const struct drawing *d, const struct branch *b, const char *parents, unsigned depth,
	   double from)
{
	struct page *p = d->page;
	struct bar bar = {depth,
			  .colour = colour_of(b, parents),
			  link_to(p, "cost", rec_text(b->record, COST_id)),
			  page_field(p, rec_text(b->record, COST_what), WHAT_BYTES),
			  say_ms(p, b->ms),
			  page_percent(p, b->ms, d->whole)};
	struct links findings = findings_at(d->evidence, bar.anchor);

	links_add(p, &bar.links, "plan", link_to_work(d, b));
	EACH (l, findings)
		links_add(p, &bar.links, l->text, l->href);
	EACH (inner, b->inner)
		bar.open |= (*inner)->shown;
	add_bar(d, bar, from, b->ms);
	add_branches(d, b, bar.colour, depth + 1, from);
}

/* Beside branches that are shown from the start, the others wait under one line. */
static void
add_branches(const struct drawing *d, const struct branch *parent, const char *colour,
	     unsigned depth, double from)
{
	double rest = 0, parts = 0;
	size_t others = 0;

	if (depth > 2 * MOST_DEPTH)
		return;
	EACH (it, parent->inner) {
		if ((*it)->shown) {
			add_branch(d, *it, colour, depth, from);
			from += (*it)->ms;
			continue;
		}
		others++;
		rest += (*it)->ms;
		parts += is_part(*it, "others") ? rec_number((*it)->record, COST_count) : 1;
	}

	bool folded = others > 1 && others < parent->inner.n;
	if (folded)
		add_bar(d,
			(struct bar){depth, .colour = "rest",
				     .text = say_count(d->page, parts, "other part"),
				     say_ms(d->page, rest), page_percent(d->page, rest, d->whole)},
			from, rest);
	EACH (it, parent->inner) {
		if ((*it)->shown)
			continue;
		add_branch(d, *it, colour, depth + folded, from);
		from += (*it)->ms;
	}
}

void
draw_costs(struct page *p, const struct subject *s, enum extent extent, const struct evidence *e)
{
	struct branch *root = tree_of(p, s);

	if (!root->inner.n)
		return;
	choose_branches(root, s, extent);
	page_heading(p, SAY(p, "Where the %s of %s time went", say_ms(p, root->ms),
			    goes_by_wall_time(s) ? "wall" : "task"));
	add_branches(&(struct drawing){p, s, e, page_bars(p), root->ms}, root, "", 0, 0);
}

static const char *
link_to_stage_of(struct page *p, const char *page, struct str what)
{
	size_t digits = 0;

	if (!str_drop_prefix(&what, "stage "))
		return NULL;
	while (digits < what.n && is_digit(what.p[digits]))
		digits++;
	return digits ? link_with(p, page, "stage", (struct str){what.p, digits}) : NULL;
}

/* Each starts where the one before it ended. */
static void
add_shifts(const struct drawing *d, const struct record *parent, const char *page_after,
	   unsigned depth, double from)
{
	static const char *const colours[] = {
		[TONE_PLAIN] = "rest", [TONE_GOOD] = "gain", [TONE_BAD] = "loss"};
	const struct subject *s = d->subject;
	struct page *p = d->page;

	EACH (it, s->shifts) {
		if (!is_under(*it, parent) || depth == MOST_DEPTH)
			continue;

		bool rest = str_is(rec_text(*it, SHIFT_part), "rest");
		double change = rec_number(*it, SHIFT_change);
		struct bar bar = {
			depth, .colour = colours[rest ? TONE_PLAIN : tone_of_change(s, change)],
			.text = SAY(p, "%s%s",
				    say_branch(p, *it,
					       rec_number(total_among(s->shifts, "span"),
							  SHIFT_change) > 0,
					       true),
				    rest                                ? ""
				    : !rec_text(*it, SHIFT_afterWhat).n ? ": gone"
				    : rec_number(*it, SHIFT_before) == 0 &&
						    rec_text(*it, SHIFT_beforeWhat).n
					    ? ": in few of the runs before"
				    : !rec_text(*it, SHIFT_beforeWhat).n
					    ? ": new"
					    : SAY(p, ": from %s to %s",
						  say_ms(p, rec_number(*it, SHIFT_before)),
						  say_ms(p, rec_number(*it, SHIFT_after)))),
			say_signed_ms(p, change), .open = true};

		links_add(p, &bar.links, "Open this stage",
			  link_to_stage_of(p, page_after, rec_text(*it, SHIFT_afterWhat)));
		add_bar(d, bar, from, change);
		add_shifts(d, *it, page_after, depth + 1, from);
		from += change;
	}
}

void
draw_waterfall(struct page *p, const struct subject *s, const char *before, const char *after,
	       const char *page_after)
{
	const struct record *span = total_among(s->shifts, "span");

	if (!span)
		return;

	double from = rec_number(span, SHIFT_before), upto = rec_number(span, SHIFT_after),
	       least = 0, most = 1;
	page_heading(p, SAY(p, "From %s to %s, branch by branch, as the slower run names them",
			    say_ms(p, from), say_ms(p, upto)));

	struct drawing d = {p, s, .bars = page_bars(p), 1};
	add_bar(&d,
		(struct bar){.colour = has_failures(s, "before") ? "failed" : "group",
			     .text = before,
			     say_ms(p, from)},
		0, from);
	add_shifts(&d, span, page_after, 0, from);
	add_bar(&d,
		(struct bar){.colour = has_failures(s, "after") ? "failed" : "group",
			     .text = after,
			     say_ms(p, upto)},
		0, upto);
	/* On the way, a gain or a loss may pass either end. */
	EACH (b, *d.bars) {
		least = fmin(least, b->upto);
		most = fmax(most, b->upto);
	}
	EACH (b, *d.bars) {
		b->from = (b->from - least) / (most - least);
		b->upto = (b->upto - least) / (most - least);
	}
}
