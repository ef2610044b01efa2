/* plans.c - a query's scans, writes, generated code, and what would keep it off the GPU. */
#include "catalog/operators.h"
#include "model/series.h"
#include "rollup/groups.h"
#include "rollup/profiler/tables.h"

/* How much of a node's text the profiler's two files have. */
enum { OBJECT_TEXT_BYTES = 100, WRITE_TEXT_BYTES = 500 };

struct node_class {
	bool reads, writes, takes_objects;
};

static const struct node_class *
class_of(struct node_classes *all, const struct knowledge *k, const struct node *node)
{
	struct node_class **c =
		(struct node_class **)map_at_id(&all->arena, &all->by_name, (intptr_t)node->name);

	if (!*c)
		*(*c = NEW(&all->arena, struct node_class)) = (struct node_class){
			yaml_matches(known_entry(k, PATTERNS, S("listed-source")), "nodeName",
				     *node->name),
			yaml_matches(known_entry(k, PATTERNS, S("listed-write")), "nodeName",
				     *node->name),
			yaml_matches(known_entry(k, PATTERNS, S("listed-objects")), "nodeName",
				     *node->name)};
	return *c;
}

static void
begin_node(struct out *o, enum kind kind, const struct group *query, const struct node *node)
{
	out_begin(o, kind, query->app->name);
	out_int(o, query->number);
	if (kind == KIND_SOURCE || kind == KIND_SINK)
		out_int(o, query->plans ? query->plans - 1 : NONE);
	out_int(o, node->id);
}

/* No escape and no character is cut in two. */
static void
out_start_of(struct out *o, struct str text, size_t most, const char *ending)
{
	size_t n = 0;

	for (size_t shown = 0; n < text.n && (shown < most || (text.p[n] & 0xc0) == 0x80); shown++)
		n += 1U + (text.p[n] == '\\');
	out_text(o, text.n > most ? (struct str){text.p, MIN(n, text.n)} : text);
	buf_add(&o->text, text.n > most ? str_of(ending) : S(""));
}

/* Of one node, in the order of a source's fields. */
struct readings {
	int128 of[SOURCE_location - SOURCE_bufferTime];
	bool known[SOURCE_location - SOURCE_bufferTime], in_ns[SOURCE_location - SOURCE_bufferTime];
};

static void
take_reading(struct readings *all, const struct group *query, int64_t id, int128 value,
	     bool by_driver)
{
	static const char *const names[] = {"buffer time", "scan time", "size of files read",
					    "GPU decode time", NULL};
	const struct declaration *d = declared_in_plan(query, id);

	if (!d)
		return;

	struct readings *r = &all[d->as->node];
	int at = str_is(d->as->metric, "cumulative time") ? 1 : str_index(d->as->metric, names);
	if (at < 0)
		return;
	r->of[at] = by_driver ? MAX(r->of[at], value) : r->of[at] + value;
	r->known[at] = true;
	r->in_ns[at] = str_is(d->as->type, "nsTiming");
}

static const struct readings *
readings_of(struct arena *a, const struct group *query)
{
	struct readings *all = NEW_ARRAY(a, struct readings, query->nodes.n);

	EACH (stage, query->stages)
		EACH_SERIES (series, *stage)
			if (series->metric->m.type.n)
				take_reading(all, query, series->id, series_total(series), false);
	EACH (update, query->driver_updates)
		take_reading(all, query, update->id, update->value, true);
	return all;
}

/* An empty list is an empty cell, so one that the plan does not give needs a word. */
static struct str
filters_of(const struct node *node, unsigned field, const char *label)
{
	struct str text = node_fact(node, NODE_text);

	return node_fact(node, field).n || str_has(text, label) || str_ends(text, " ...")
		       ? node_fact(node, field)
		       : S("unknown");
}

static void
write_source(struct out *o, struct arena *a, const struct group *query, const struct node *node,
	     const struct readings *r)
{
	struct str form = node_fact(node, NODE_form),
		   pushed = filters_of(node, NODE_pushedFilters, "PushedFilters: "),
		   paths = node_fact(node, NODE_location),
		   relation = str_after(*node->name, "JDBCRelation(");

	form = str_is(form, "Delta") ? S("Parquet") : form;
	begin_node(o, KIND_SOURCE, query, node);
	out_text(o, form.n && str_starts(*node->name, "Gpu") && !str_starts(form, "gpu")
			    ? arena_printf(a, "gpu%.*s", FMT(form))
			    : form);
	for (size_t i = 0; i < COUNT(r->of); i++)
		out_fixed_if(o, r->known[i], r->of[i] / (r->in_ns[i] ? 1000000 : 1), 0);
	relation.n -= MIN(str_after_last(relation, ')').n + 1, relation.n);
	out_text(o, node_fact(node, NODE_fileIndex).n ? node_fact(node, NODE_fileIndex)
		    : paths.n                         ? paths
		    : relation.n                      ? relation
						      : *node->table);
	out_text(o, str_has(node_fact(node, NODE_text), "RuntimeFilters: ")
			    ? arena_printf(a, "filters=[%.*s],runtimeFilters=[%.*s]", FMT(pushed),
					   FMT(node_fact(node, NODE_runtimeFilters)))
			    : pushed);
	out_text(o, node_fact(node, NODE_schema));
	out_text(o, filters_of(node, NODE_dataFilters, "DataFilters: "));
	out_text(o, filters_of(node, NODE_partitionFilters, "PartitionFilters: "));
	out_end(o);
}

/* It is `catalog`.`db`.`t`, or two lines of a table's description. */
static void
out_table_and_database(struct out *o, struct str name, bool is_insert)
{
	struct str names[2] = {str_after(name, "Table: "), name};

	names[1] = str_take(&names[1], '\\');
	while (str_drop_prefix(&name, "`")) {
		names[1] = names[0];
		names[0] = str_take(&name, '`');
		str_drop_prefix(&name, ".");
	}
	for (size_t i = 0; i < COUNT(names); i++)
		out_text(o, names[i].n || !is_insert ? names[i] : S("inapplicable"));
}

static void
write_sink(struct out *o, const struct group *query, const struct node *node)
{
	struct str codec = node_fact(node, NODE_codec);
	bool is_insert = node_fact(node, NODE_origin).n;

	begin_node(o, KIND_SINK, query, node);
	out_text(o, operator_name(*node->name));
	out_text(o, node_fact(node, NODE_form));
	out_text(o, is_insert && !node_fact(node, NODE_location).n
			    ? S("inapplicable")
			    : node_fact(node, NODE_location));
	out_table_and_database(o, node_fact(node, NODE_catalogTable), is_insert);
	out_blank(o, 1);
	for (struct str rest = node_fact(node, NODE_outputColumns); rest.n;
	     str_drop_prefix(&rest, " ")) {
		buf_add(&o->text, str_take(&rest, ','));
		buf_add(&o->text, rest.n ? S(";") : S(""));
	}
	out_text(o, node_fact(node, NODE_origin));
	out_text(o, node_fact(node, NODE_keys));
	out_text(o, is_word(codec, "none") ? S("uncompressed") : codec);
	out_start_of(o, node_fact(node, NODE_text), WRITE_TEXT_BYTES, "...");
	out_end(o);
}

static void
write_codegen(struct out *o, const struct group *query, const struct node *node)
{
	int64_t box = NONE;

	if (!parse_int(node_fact(node, NODE_codegenId), &box) || box < 0 || box >= node->id)
		return;
	begin_node(o, KIND_CODEGEN, query, &query->nodes.at[box]);
	out_text(o, *query->nodes.at[box].name);
	out_text(o, *node->name);
	out_int(o, node->id);
	out_end(o);
}

static bool
has_nested_types(struct str schema)
{
	size_t depth = 0;

	for (size_t i = 0; i < schema.n && depth < 2; i++)
		depth += (size_t)((schema.p[i] == '<') - (schema.p[i] == '>' && depth));
	return depth >= 2;
}

/* What keeps a query off the GPU in the profiler's eyes. Beside a function on objects, it lists
 * only the types. */
struct fitness {
	bool objects, nested;
	VEC(struct str) marks;
};

static void
add_marks(struct arena *a, struct fitness *f, struct str marks)
{
	while (marks.n) {
		struct str mark = str_take(&marks, ',');
		bool listed = false;

		EACH (it, f->marks)
			listed |= str_eq(*it, mark);
		if (!listed && f->marks.n < 16)
			PUSH(a, f->marks, mark);
	}
}

static void
write_fitness(struct out *o, const struct group *query, const struct fitness *f,
	      struct figures figures)
{
	const struct accounts *a = &query->app->accounts;

	out_begin(o, KIND_FITNESS, query->app->name);
	out_text(o, query->app->whole.id);
	out_int(o, query->root_id);
	out_int(o, query->number);
	out_int(o, query->wall_ms);
	out_int(o, f->objects);
	out_int(o, elapsed(a->start, a->end));
	out_blank(o, 1);
	for (size_t i = 0; !f->objects && i < f->marks.n; i++)
		buf_printf(&o->text, str_is(f->marks.at[i], "UDF") ? "%s%.*s" : "%sTIMEZONE %.*s()",
			   i ? ":" : "", FMT(f->marks.at[i]));
	if (f->nested)
		buf_printf(&o->text, "%sNESTED COMPLEX TYPE", !f->objects && f->marks.n ? ":" : "");
	out_cpu_ratio(o, figures);
	out_end(o);
}

void
write_plan_tables(struct out *o, struct node_classes *classes, const struct group *query,
		  struct figures figures)
{
	const struct readings *readings = NULL;
	struct fitness fitness = {0};
	struct arena scratch = {0};

	if (!query->started || query->app->edition < EDITION_OF_THESE_TABLES)
		return;

	/* Spark's UI draws some subqueries twice, but only the first reads anything. */
	bool *is_copy = NEW_ARRAY(&scratch, bool, query->nodes.n);
	for (const struct node *node = query->nodes.at; node < END_OF(query->nodes) && !node->extra;
	     node++) {
		const struct node_class *class = class_of(classes, query->app->knowledge, node);
		struct str marks = node_fact(node, NODE_marks);

		is_copy[node->id] =
			node->reused != NONE || (node->parent != NONE && is_copy[node->parent]);
		if (class->reads && !is_copy[node->id] &&
		    (node_fact(node, NODE_form).n || !str_starts(*node->name, "Scan"))) {
			readings = readings ? readings : readings_of(&scratch, query);
			write_source(o, &scratch, query, node, &readings[node->id]);
			fitness.nested |= has_nested_types(node_fact(node, NODE_schema));
		}
		if (class->writes)
			write_sink(o, query, node);
		write_codegen(o, query, node);
		add_marks(&scratch, &fitness, marks);
		if (!class->takes_objects && !str_starts(marks, "lambda"))
			continue;
		fitness.objects = true;
		begin_node(o, KIND_OBJECTNODE, query, node);
		out_text(o, *node->name);
		out_start_of(o, node_fact(node, NODE_text), OBJECT_TEXT_BYTES, "");
		out_end(o);
	}
	write_fitness(o, query, &fitness, figures);
	arena_free(&scratch);
}
