/*
 * web.h - what only the web page has: its three layouts, its cards and its pictures.
 *
 * A picture is a table that a file of script/ draws. Every figure in it is worded here, so that a
 * script only places them.
 */
#ifndef STATVIEW_WEB_WEB_H
#define STATVIEW_WEB_WEB_H
#include "statview/links.h"
#include "statview/tree.h"
#include "statview/words.h"

void show_run_page(struct page *p, const struct subject *s);
void show_diff_page(struct page *p, const struct subject *s);
void show_fleet_page(struct page *p, struct subjects *s);

/* evidence.c: the ways between a run's findings and what they stand on. All zeroes has none. */
struct evidence {
	const char **anchors; /* of each finding */
	struct map
		findings; /* their links, by the href of a stage, a query, an operator or a cost */
	struct map costs; /* by its href, a stage's or a query's branch */
};

struct evidence *evidence_of(struct page *p, const struct subject *s);
/* The findings that lead to an href, which may be NULL. */
struct links findings_at(const struct evidence *e, const char *href);
/* Those, and the way to its branch of the time. */
struct links leads_from(struct page *p, const struct evidence *e, const char *href);
/* These are NULL unless the page has that query's plan, and it has that stage. */
const char *link_to_operator(struct page *p, const struct subject *s, struct str query,
			     struct str node);
const char *link_to_stage_in_plan(struct page *p, const struct subject *s, struct str query,
				  struct str stage);
void show_finding_cards(struct page *p, const struct subject *s, const struct evidence *e);

/* pictures.c: a picture with these columns; a number in it; and one of its script's options. */
#define PICTURE(p, name, ...) page_picture(p, name, (const char *const[]){__VA_ARGS__, NULL})
#define NO_CELL ((struct cell){.has_key = false})
struct table *page_picture(struct page *p, const char *name, const char *const *columns);
struct cell cell_number(double value);
void picture_option(struct page *p, struct table *t, const char *name, const char *value);

/* Something on a chart, as script/chart.js describes it. `low` and `high` are of a band. */
struct point {
	const char *shape, *series, *colour;
	double x, y, low, high;
	const char *hint, *label;
};

struct table *page_chart(struct page *p, const char *title, const char *x_unit, const char *y_unit);
void chart_add(struct page *p, struct table *chart, struct point point);

void draw_costs(struct page *p, const struct subject *s, enum extent extent,
		const struct evidence *e);
/* From the span before to that after. `page_after` leads to the stages of the run after; may be
 * NULL. */
void draw_waterfall(struct page *p, const struct subject *s, const char *before, const char *after,
		    const char *page_after);
void draw_plan(struct page *p, const struct subject *s, const struct item *query,
	       const struct evidence *e);
/* One side of a comparison, from its counterpart records. */
void draw_compared_plan(struct page *p, struct records counterparts, const char *title);
void draw_timeline(struct page *p, const struct subject *s);
void draw_stream(struct page *p, const struct record *stream, struct records slices);
void draw_forecast(struct page *p, const struct subject *s);
/* Each run of two sets as a dot, for one metric of a contrast's place. */
void draw_measurements(struct page *p, const struct subject *s, const struct record *contrast,
		       const char *title);

void show_headlines(struct page *p, const struct subject *s, const struct evidence *e);
/* A tile of the time for which cores or GPUs were held. Nothing, if they were not. */
void show_held(struct page *p, const char *noun, double held_ms, const char *text);
void show_settings(struct page *p, const struct subject *s);
void show_operators(struct page *p, const struct subject *s);
/* Of the application, or of one stage. */
void show_distributions(struct page *p, const struct item *it, bool in_panel);

#endif
