#include "csvfmt/listing.h"
#include "base/cli.h"
#include "catalog/catalog.h"
#include "csvfmt/cells.h"
#include "page/page.h"
#include "record/brackets.h"

/* This many records of one kind, and of no other, settle which kind the stream is. */
enum { ENOUGH_OF_ONE_KIND = 10000 };

#define PRETTY_ROW_COLUMNS \
	"app,level,sqlId,id,nodeName,metricName,numTasks,sampleCount,sum,min,p50,p95,p99,max,avg,stddev,cv,maxOverMean,maxTask,maxTaskHost"

struct listed {
	struct str name;
	unsigned field;
	bool is_text;
};

struct listing {
	const struct listing_options *options;
	struct reader *in;
	struct out out;
	struct arena arena;
	struct str kind_name; /* empty until it is settled */
	enum kind kind;
	struct str quantiles;
	VEC(struct listed) columns;
	VEC(struct record *) held; /* until the kind is settled, or for the aligned table */
	struct map seen;
	VEC(struct str) kinds_seen;
};

static void
add_column(struct listing *l, struct str name, unsigned field, bool is_text)
{
	PUSH(&l->arena, l->columns, ((struct listed){name, field, is_text}));
}

static void
choose_columns(struct listing *l, struct str wanted)
{
	const struct listed *all = l->columns.at;
	size_t count = l->columns.n;

	memset(&l->columns, 0, sizeof(l->columns));
	while (wanted.n) {
		struct str name = str_take(&wanted, ',');
		size_t i = 0;

		while (i < count && !str_eq(all[i].name, name))
			i++;
		if (i == count)
			cli_refuse(
				"--columns: '%.*s' records have no column '%.*s'; evstat-records(5) lists them",
				FMT(l->kind_name), BRIEF(name));
		PUSH(&l->arena, l->columns, all[i]);
	}
}

/* `first` is NULL if there is no record to list. */
static void
start(struct listing *l, const struct record *first)
{
	unsigned fields = l->kind != KIND_UNKNOWN ? kinds[l->kind].fields
			  : first                 ? first->fields
						  : 2;

	add_column(l, S("app"), FIELD_app, true);
	for (unsigned i = FIELD_app + 1; i < fields - (l->kind == KIND_ROW); i++) {
		if (l->kind == KIND_UNKNOWN)
			add_column(l, arena_printf(&l->arena, "field%u", i + 1), i, true);
		else
			add_column(l, str_of(kinds[l->kind].columns[i].name), i,
				   kinds[l->kind].columns[i].type == COLUMN_T);
	}
	if (first && l->kind == KIND_ROW)
		l->quantiles = arena_str(&l->arena, rec_text(first, ROW_quantiles));
	for (struct str rest = l->quantiles; rest.n;)
		add_column(l, str_take(&rest, ','), fields++, false);
	if (l->options->columns.n)
		choose_columns(l, l->options->columns);
	else if (l->options->style == STYLE_PRETTY && l->kind == KIND_ROW)
		choose_columns(
			l, arena_printf(&l->arena, PRETTY_ROW_COLUMNS ",%.*s", FMT(l->quantiles)));
	if (l->options->style != STYLE_CSV)
		return;
	EACH (c, l->columns) {
		put_csv_text(&l->out.text, c->name, l->options->guard_text);
		buf_char(&l->out.text, ',');
	}
	l->out.text.p[l->out.text.n - 1] = '\n';
}

static struct str
cell_of(const struct record *rec, const struct listed *c)
{
	return c->field < rec->fields ? rec_text(rec, c->field) : S("");
}

static void
put_record(struct listing *l, const struct record *rec)
{
	struct buf *to = &l->out.text;
	bool json = l->options->style == STYLE_JSON;

	if (!json && !l->options->columns.n && !l->quantiles.n && l->columns.n < rec->fields &&
	    put_plain_csv_fields(to, rec_span(rec, FIELD_app, (unsigned)l->columns.n))) {
		out_end(&l->out);
		return;
	}
	EACH (c, l->columns) {
		struct str cell = cell_of(rec, c);

		buf_add(to, c > l->columns.at ? S(",") : json ? S("{") : S(""));
		if (json) {
			put_json_text(to, c->name);
			buf_char(to, ':');
		}
		if (json && !cell.n)
			buf_add(to, S("null"));
		else if (!c->is_text && rec_is_number(cell))
			buf_add(to, cell);
		else if (json)
			put_json_text(to, cell);
		else
			put_csv_text(to, cell, l->options->guard_text);
	}
	buf_add(to, json ? S("}") : S(""));
	out_end(&l->out);
}

static void
list(struct listing *l, const struct record *rec)
{
	if (!str_eq(rec_text(rec, FIELD_kind), l->kind_name))
		return;
	if (!l->columns.n)
		start(l, rec);
	if (l->kind == KIND_ROW && !str_eq(rec_text(rec, ROW_quantiles), l->quantiles))
		reader_fatal(
			l->in,
			"these rows were made with different --quantiles, and cannot share a header");
	else if (l->options->style == STYLE_PRETTY)
		PUSH(&l->arena, l->held, rec_keep(&l->arena, rec));
	else
		put_record(l, rec);
}

static void
settle(struct listing *l, struct str kind_name)
{
	struct record **held = l->held.at;
	size_t count = l->held.n;

	l->kind_name = arena_str(&l->arena, kind_name);
	l->kind = kind_named(kind_name);
	memset(&l->held, 0, sizeof(l->held));
	for (size_t i = 0; i < count; i++)
		list(l, held[i]);
}

static enum kind
main_kind_of(struct str by)
{
	return str_is(by, "sets")       ? KIND_CONTRAST
	       : str_is(by, "diff")     ? KIND_CHANGE
	       : str_is(by, "finding")  ? KIND_FINDING
	       : str_is(by, "cost")     ? KIND_COST
	       : str_is(by, "forecast") ? KIND_FORECAST
	       : str_is(by, "plan")     ? KIND_PLANNODE
	       : str_is(by, "detail")   ? KIND_QUARTILES
	       : str_is(by, "trend")    ? KIND_RUN
	       : str_is(by, "table")    ? KIND_TABLE
					: KIND_ROW;
}

static void
take(struct listing *l, const struct record *rec)
{
	struct str name = rec_text(rec, FIELD_kind);
	bool is_bracket = rec->kind != KIND_UNKNOWN && kinds[rec->kind].writer == BY_BRACKET;

	if (!is_bracket && !(l->columns.n && str_eq(name, l->kind_name)) &&
	    !map_get(&l->seen, name)) {
		*map_at(&l->arena, &l->seen, name) = l;
		PUSH(&l->arena, l->kinds_seen, arena_str(&l->arena, name));
	}
	if (!l->kind_name.n && (rec->kind == KIND_ROW || rec->kind == KIND_CHANGE ||
				rec->kind == KIND_TASK || rec->kind == KIND_STATE))
		settle(l, name);
	else if (!l->kind_name.n && rec->kind == KIND_REPORT)
		settle(l, kinds[main_kind_of(rec_text(rec, REPORT_by))].name);
	else if (!l->kind_name.n && l->held.n >= ENOUGH_OF_ONE_KIND && l->kinds_seen.n == 1)
		settle(l, l->kinds_seen.at[0]);
	if (l->kind_name.n)
		list(l, rec);
	else if (!is_bracket)
		PUSH(&l->arena, l->held, rec_keep(&l->arena, rec));
}

/* Rows come with facts about their groups as a matter of course. Any other mixture is remarked on.
 */
static void
remark_on_kinds(struct listing *l)
{
	struct buf others = {0};

	EACH (name, l->kinds_seen)
		if (!str_eq(*name, l->kind_name))
			buf_printf(&others, "%s%.*s", others.n ? ", " : "", FMT(*name));
	if (!l->kind_name.n && others.n)
		fault("%s: a table holds one kind of record, and here are %s; choose with --kind",
		      l->in->name, buf_cstr(&others));
	else if (others.n && l->kind != KIND_ROW && l->kind != KIND_CHANGE &&
		 l->kind != KIND_TABLE && l->kind != KIND_RUN)
		warning("%s: listed the '%.*s' records; --kind chooses among the others: %s",
			l->in->name, FMT(l->kind_name), buf_cstr(&others));
	buf_free(&others);
}

/* A cell of the aligned table, in human units where its column has one. */
static struct cell
pretty_cell(struct page *p, const struct record *rec, const struct listed *c)
{
	static const char *const in_unit[] = {
		"sum",      "max",       "avg",      "min",       "stddev",   "p50",
		"p95",      "p99",       "before",   "after",     "change",   "beforeAvg",
		"afterAvg", "beforeP95", "afterP95", "beforeMax", "afterMax", NULL};
	static const char *const in_ms[] = {
		"wallTime",     "taskTime",       "span",           "startupTime", "workingTime",
		"waitingTime",  "driverTime",     "unstaffedTime",  "wallShare",   "idleCoreTime",
		"coreTimeHeld", "coreTimeUsed",   "gpuTimeHeld",    "gpuTimeUsed", "gpuTimeIdle",
		"costTime",     "lostTime",       "ownTime",        "waitTime",    "median",
		"medianSpan",   "medianTaskTime", "medianCoreTime", NULL};
	struct str text = cell_of(rec, c);

	if (c->is_text || !rec_is_number(text))
		return cell_field(p, text);
	if ((rec->kind == KIND_ROW && c->field >= ROW_FIELDS) ||
	    ((rec->kind == KIND_ROW || rec->kind == KIND_CHANGE) &&
	     str_index(c->name, in_unit) >= 0))
		return cell_amount(p, rec_number(rec, c->field),
				   rec_text(rec, rec->kind == KIND_ROW ? ROW_unit : CHANGE_unit));

	if (str_is(c->name, "bytes") || str_is(c->name, "medianInput") ||
	    (rec->kind == KIND_RUN && c->field == RUN_input_bytesRead))
		return cell_amount(p, rec_number(rec, c->field), S("bytes"));
	if (str_index(c->name, in_ms) >= 0)
		return cell_amount(p, rec_number(rec, c->field), S("ms"));

	const struct entry *e =
		rec->kind == KIND_TASK || rec->kind == KIND_FAILURE || rec->kind == KIND_RUNNING
			? catalog_task_metric(catalog_builtin(), c->name)
			: NULL;
	if (!e)
		return cell_field(p, text);
	return cell_amount(p, rec_number(rec, c->field) / (e->metric.unit == UNIT_NS ? 1e6 : 1),
			   str_of(metric_shown_unit(&e->metric)));
}

/* Leaves out the columns that say nothing, unless they were asked for. */
static bool
says_something(const struct listing *l, const struct listed *c)
{
	bool blank = true, constant = true,
	     repeats_id = l->kind == KIND_ROW && c->field == ROW_sqlId;

	EACH (rec, l->held) {
		blank &= !cell_of(*rec, c).n;
		constant &= str_eq(cell_of(*rec, c), cell_of(l->held.at[0], c));
		repeats_id = repeats_id && !str_is(rec_text(*rec, ROW_level), "operator");
	}
	return l->options->columns.n || !l->held.n ||
	       !(blank || repeats_id || (constant && c->field == FIELD_app));
}

static void
put_pretty(struct listing *l)
{
	struct page page = {0};

	struct table *t = page_table(&page);
	VEC(const struct listed *) shown = {0};

	EACH (c, l->columns) {
		if (says_something(l, c)) {
			PUSH(&l->arena, shown, c);
			table_column(&page, t, arena_str(&l->arena, c->name).p,
				     c->is_text ? 0 : COLUMN_RIGHT);
		}
	}
	EACH (rec, l->held)
		EACH (c, shown)
			table_add(&page, t, pretty_cell(&page, *rec, *c));
	render_text(&l->out.text, &page, &(struct terminal){.width = SIZE_MAX});

	arena_free(&page.arena);
}

void
write_listing(struct reader *in, const struct listing_options *options)
{
	struct listing l = {.options = options, .in = in};
	struct brackets brackets = {0};
	struct record rec;

	if (options->kind.n)
		settle(&l, options->kind);
	while (reader_next_sound(in, &rec)) {
		if (rec.kind != KIND_UNKNOWN)
			brackets_note(&brackets, &rec);
		take(&l, &rec);
		if (in->next == in->end) /* the input may be live */
			out_flush(&l.out);
	}
	if (!l.kind_name.n && l.kinds_seen.n == 1)
		settle(&l, l.kinds_seen.at[0]);
	if (!options->kind.n)
		remark_on_kinds(&l);
	else if (l.kind == KIND_UNKNOWN && !l.columns.n)
		cli_refuse("--kind: there is no kind '%.*s'; evstat-records(5) lists them",
			   BRIEF(options->kind));
	if (!in->fatal && brackets_closed(&brackets, in) && l.kind_name.n && !l.columns.n)
		start(&l, NULL);
	if (options->style == STYLE_PRETTY && l.columns.n)
		put_pretty(&l);
	out_free(&l.out);
	arena_free(&brackets.arena);
	arena_free(&l.arena);
}
