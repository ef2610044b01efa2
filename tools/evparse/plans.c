#include "evparse/plans.h"
#include "evparse/fields.h"
#include "evparse/naming.h"
#include "evparse/node_facts.h"
#include "record/revisions.h"

/* Where a JSON value stands among its query's texts. */
struct kept_text {
	size_t at, n;
};

struct shown_node {
	int64_t parent, place, reused, children;
	const struct str *name, *table;
	struct kept_text text, metadata;
	bool extra;      /* the UI does not draw it */
	int64_t codegen; /* the WholeStageCodegen whose box the UI draws it in, or NONE */
};

struct declared {
	int64_t id, node, sequence; /* `sequence` is that of the last plan that had it */
	const struct str *node_name, *name, *type;
};

struct query_plan {
	int64_t id, sequence;
	int64_t plans; /* that came since it was last written */
	bool ended, listed;
	struct arena arena;
	VEC(struct shown_node) nodes;
	struct buf texts; /* of those; most plans are replaced, so they are read only at the end */
	VEC(struct declared *) metrics;
	struct idmap by_id;
};

/* One that the UI draws only once, or takes for another because its text is the same. */
struct hidden_tree {
	const struct plan_node *root;
	int64_t parent, place;
};

/* One pass over one tree. */
struct numbering {
	struct plans *plans;
	struct query_plan *query;
	int64_t lowest_new_id;
	struct map exchanges; /* that the UI draws, by their identity */
	struct map
		reusable; /* the ids of exchanges and subqueries, by that and their accumulators */
	VEC(struct hidden_tree) hidden;
	bool extra; /* the UI's nodes have been numbered */
};

static void
read_metric_list(struct plans *p, struct json *j, struct plan_node *node)
{
	JSON_KEYS(keys, "accumulatorId", "name", "metricType");

	node->metrics.n = 0;
	for (size_t i = 0; json_element(j, i); i++) {
		struct token t[3] = {0};

		json_members(j, &keys, t);

		struct plan_metric metric = {token_int(j, t[0]), t[1], t[2]};
		if (metric.id != NONE)
			PUSH(&p->event, node->metrics, metric);
	}
}

static struct plan_node *
read_node(struct plans *p, struct json *j, int depth)
{
	enum { NAME, DESCRIPTION, CHILDREN, METRICS, METADATA };
	JSON_KEYS(keys, "nodeName", "simpleString", "children", "metrics", "metadata");
	struct plan_node *node = NEW(&p->event, struct plan_node);
	struct json_walk w = json_object(&keys);
	struct token description = {0}, metadata = {0};

	if (depth > JSON_MOST_DEPTH / 2)
		json_fail(j, "nested deeper than the limit of 10000 levels");
	for (int key; (key = json_member(j, &w)) != JSON_END;) {
		if (key == NAME) {
			node->name = json_value(j);
		} else if (key == DESCRIPTION) {
			description = json_value(j);
		} else if (key == METADATA) {
			metadata = json_value(j);
		} else if (key == METRICS) {
			read_metric_list(p, j, node);
		} else if (key == CHILDREN) {
			for (size_t i = 0; json_element(j, i); i++) {
				struct plan_node *child = read_node(p, j, depth + 1);

				PUSH(&p->event, node->children, child);
			}
		} else {
			json_value(j);
		}
	}
	if (!j->error)
		node->table = table_of_node(node->name, description,
					    metadata.text.n > 2 ? member_of(metadata, "Location")
								: (struct token){0});
	node->text = description;
	node->metadata = metadata;
	node->identity = hash_str(description.text, hash_str(node->name.text, 0));
	EACH (metric, node->metrics)
		node->accumulators += hash_id(metric->id);
	EACH (child, node->children) {
		node->identity =
			hash_str((struct str){(char *)&(*child)->identity, sizeof(uint64_t)},
				 node->identity);
		node->accumulators += (*child)->accumulators;
	}
	return node;
}

struct plan_node *
plan_read_tree(struct plans *p, struct json *j)
{
	arena_free(&p->event);
	return read_node(p, j, 1);
}

struct plan_node *
plan_read_metrics(struct plans *p, struct json *j)
{
	arena_free(&p->event);

	struct plan_node *node = NEW(&p->event, struct plan_node);
	read_metric_list(p, j, node);
	return node;
}

/* A plan repeats a few names many times, so each is decoded and masked once. */
static const struct str *
field_of(struct plans *p, enum plan_field field, struct token t)
{
	struct str **kept = (struct str **)map_at(&p->arena, &p->fields[field],
						  t.type > JSON_NULL ? t.text : S(""));

	if (!*kept) {
		p->scratch.n = 0;
		(field == PLAN_NAME     ? put_free_text
		 : field == PLAN_METRIC ? put_metric_name
					: token_put)(&p->scratch, t);
		*(*kept = NEW(&p->arena, struct str)) = arena_str(&p->arena, buf_str(&p->scratch));
	}
	return *kept;
}

static void
declare_metrics(struct numbering *n, const struct plan_node *node, const struct str *node_name,
		int64_t node_id)
{
	struct query_plan *q = n->query;

	EACH (m, node->metrics) {
		void **slot = idmap_at(&q->arena, &q->by_id, m->id);
		struct declared *d = *slot;

		if (!d) {
			d = *slot = NEW(&q->arena, struct declared);
			*d = (struct declared){m->id,
					       NONE,
					       q->sequence,
					       node_name,
					       field_of(n->plans, PLAN_METRIC, m->name),
					       field_of(n->plans, PLAN_TYPE, m->type)};
			PUSH(&q->arena, q->metrics, d);
			*idmap_at(&n->plans->arena, &n->plans->types, m->id) = (void *)d->type;
			n->lowest_new_id = MIN(n->lowest_new_id, m->id);
		}
		/* An accumulator that several nodes share belongs to the first. */
		if (node_name->n && (d->sequence != q->sequence || d->node == NONE)) {
			d->sequence = q->sequence;
			d->node = node_id;
			d->node_name = node_name;
		}
	}
}

static bool
is_drawn(const struct numbering *n, const struct plan_node *node)
{
	return map_get_id(&n->exchanges, (int64_t)node->identity);
}

static struct kept_text
keep_text(struct query_plan *q, struct str text)
{
	buf_add(&q->texts, text);
	buf_char(&q->texts, '\n');
	return (struct kept_text){q->texts.n - text.n - 1, text.n};
}

static bool
is_reusable(struct str name)
{
	return str_has(name, "Exchange") || str_has(name, "Subquery");
}

static bool
is_wrapper(const struct plan_node *node, struct str name)
{
	static const char *const wrappers[] = {"InputAdapter",
					       "ReusedSubquery",
					       "BroadcastQueryStage",
					       "ShuffleQueryStage",
					       "TableCacheQueryStage",
					       "ResultQueryStage",
					       NULL};

	return node->children.n && str_index(name, wrappers) >= 0;
}

static bool
is_codegen(struct str name)
{
	return str_starts(name, "WholeStageCodegen");
}

static int64_t
reuse_key(const struct plan_node *node)
{
	return (int64_t)(node->identity + node->accumulators);
}

static int64_t
take_place(struct numbering *n, int64_t parent)
{
	return parent == NONE ? 0 : n->query->nodes.at[parent].children++;
}

static int64_t
add_node(struct numbering *n, const struct plan_node *node, const struct str *name, int64_t parent,
	 int64_t place)
{
	struct query_plan *q = n->query;
	int64_t id = (int64_t)q->nodes.n;
	struct shown_node shown = {parent,
				   place,
				   NONE,
				   0,
				   name,
				   node->table.text.n ? field_of(n->plans, PLAN_NAME, node->table)
						      : NULL,
				   .extra = n->extra};

	shown.text = keep_text(q, node->text.type == JSON_STRING ? node->text.text : S(""));
	shown.metadata =
		keep_text(q, node->metadata.type == JSON_OBJECT ? node->metadata.text : S(""));
	PUSH(&q->arena, q->nodes, shown);
	if (str_is(*name, "Subquery") || str_has(*name, "Exchange"))
		*map_at_id(&n->plans->event, &n->exchanges, (int64_t)node->identity) = n;
	if (is_reusable(*name)) {
		int64_t **first =
			(int64_t **)map_at_id(&n->plans->event, &n->reusable, reuse_key(node));

		if (!*first)
			*(*first = NEW(&n->plans->event, int64_t)) = id;
	}
	return id;
}

/* The rules are those of Spark's SparkPlanGraph, so that the ids are the UI's. */
static bool
is_hidden(const struct numbering *n, const struct plan_node *node, struct str name)
{
	if (str_is(name, "Subquery"))
		return is_drawn(n, node);
	return node->children.n && is_drawn(n, node->children.at[0]) &&
	       (str_is(name, "ReusedExchange") || str_is(name, "BroadcastQueryStage") ||
		str_is(name, "ShuffleQueryStage"));
}

/* A copy is a reuse if it has the same accumulators too. A wrapper has none of its own. */
static bool
add_reuse(struct numbering *n, const struct plan_node *node, struct str name, int64_t parent,
	  int64_t place)
{
	const int64_t *first = is_reusable(name) && !str_starts(name, "Reused")
				       ? map_get_id(&n->reusable, reuse_key(node))
				       : NULL;

	if (first)
		PUSH(&n->query->arena, n->query->nodes,
		     ((struct shown_node){parent, place, *first, 0, n->query->nodes.at[*first].name,
					  .extra = true, .codegen = NONE}));
	return first;
}

/* `place` is NONE for the parent's next. `codegen` is the box that is open, or NONE. */
static void
number(struct numbering *n, const struct plan_node *node, int64_t parent, int64_t place,
       int64_t codegen)
{
	const struct str *name = field_of(n->plans, PLAN_NAME, node->name);
	bool passed_over = is_wrapper(node, *name) ||
			   (n->extra && node->children.n && str_is(*name, "ReusedExchange"));
	int64_t id = NONE;

	if (!n->extra && is_hidden(n, node, *name)) {
		PUSH(&n->plans->event, n->hidden,
		     ((struct hidden_tree){node, parent, take_place(n, parent)}));
		return;
	}
	if (passed_over ? !str_is(*name, "ReusedSubquery")
			: str_is(*name, "Subquery") || is_codegen(*name))
		codegen = NONE;
	if (!passed_over) {
		place = place == NONE ? take_place(n, parent) : place;
		if (n->extra && add_reuse(n, node, *name, parent, place))
			return;

		/* The UI draws some reused subqueries twice. */
		const int64_t *first =
			is_reusable(*name) ? map_get_id(&n->reusable, reuse_key(node)) : NULL;
		id = add_node(n, node, name, parent, place);
		n->query->nodes.at[id].reused = first && node->accumulators ? *first : NONE;
		n->query->nodes.at[id].codegen = n->extra ? NONE : codegen;
	}
	declare_metrics(n, node, name, id);
	EACH (child, node->children)
		number(n, *child, passed_over ? parent : id, passed_over ? place : NONE,
		       is_codegen(*name) ? id : codegen);
}

static void
number_tree(struct numbering *n, const struct plan_node *root)
{
	n->query->sequence++;
	n->query->plans++;
	n->query->nodes.n = n->query->texts.n = 0;
	number(n, root, NONE, NONE, NONE);
	n->extra = true;
	EACH (tree, n->hidden)
		number(n, tree->root, tree->parent, tree->place, NONE);
}

static struct query_plan *
query_plan(struct plans *p, int64_t id)
{
	void **slot = map_at_id(&p->arena, &p->queries, id);

	if (!*slot) {
		*slot = NEW(&p->arena, struct query_plan);
		((struct query_plan *)*slot)->id = id;
	}
	return *slot;
}

int64_t
plans_declare(struct plans *p, int64_t query, const struct plan_node *root, bool is_tree)
{
	static const struct str no_name;
	struct numbering n = {
		.plans = p, .query = query_plan(p, query), .lowest_new_id = INT64_MAX};

	if (!n.query->listed)
		PUSH(&p->arena, p->unwritten, n.query);
	n.query->listed = true;
	if (is_tree)
		number_tree(&n, root);
	else
		declare_metrics(&n, root, &no_name, NONE);
	arena_free(&p->event);
	return n.lowest_new_id;
}

struct str
plans_type_of(const struct plans *p, int64_t id)
{
	const struct str *type = idmap_get(&p->types, id);

	return type ? *type : S("");
}

static void
out_text_and_facts(struct out *o, const struct query_plan *q, const struct shown_node *node,
		   const struct plan_columns *columns)
{
	struct str text = {q->texts.p + node->text.at, node->text.n};
	struct node_facts facts = facts_of_node(
		*node->name, text,
		(struct token){{q->texts.p + node->metadata.at, node->metadata.n}, JSON_OBJECT});

	out_node_text(o, text, NODE_text, columns);
	for (unsigned i = 0; i < COUNT(facts.of); i++)
		out_node_text(o, facts.of[i], NODE_form + i, columns);
	out_node_marks(o, text);
	out_int(o, node->codegen);
	out_int(o, node == q->nodes.at ? q->plans : NONE);
}

static void
write_query(struct query_plan *q, struct out *o, struct str app, int64_t part)
{
	int64_t base = revision_in_part(part, q->ended);
	struct plan_columns columns = {0};

	for (struct str rest = buf_str(&q->texts); rest.n;)
		plan_columns_add(&columns, str_take(&rest, '\n'));
	EACH (node, q->nodes) {
		out_begin(o, KIND_NODE, app);
		out_int(o, q->id);
		out_int(o, base + q->sequence);
		out_int(o, node - q->nodes.at);
		out_int(o, node->parent);
		out_text(o, *node->name);
		out_text(o, node->table ? *node->table : S(""));
		out_int(o, node->place);
		out_int(o, node->extra);
		out_int(o, node->reused);
		out_text_and_facts(o, q, node, &columns);
		out_end(o);
	}
	EACH (it, q->metrics) {
		const struct declared *d = *it;

		out_begin(o, KIND_DECLARE, app);
		out_int(o, q->id);
		out_int(o, base + d->sequence);
		out_int(o, d->sequence == q->sequence ? d->node : NONE);
		out_text(o, *d->node_name);
		out_int(o, d->id);
		out_text(o, *d->name);
		out_text(o, *d->type);
		out_end(o);
	}
	arena_free(&columns.arena);
	arena_free(&q->arena);
	buf_free(&q->texts);
	*q = (struct query_plan){
		.id = q->id, .sequence = q->sequence, .ended = q->ended, .listed = q->listed};
}

void
plans_write_ended(struct plans *p, int64_t query, struct out *o, struct str app, int64_t part)
{
	struct query_plan *q = query_plan(p, query);

	q->ended = true;
	write_query(q, o, app, part);
}

void
plans_write_all(struct plans *p, struct out *o, struct str app, int64_t part)
{
	EACH (q, p->unwritten) {
		write_query(*q, o, app, part);
		(*q)->listed = false;
	}
	p->unwritten.n = 0;
}

void
plans_free(struct plans *p)
{
	EACH (q, p->unwritten) {
		arena_free(&(*q)->arena);
		buf_free(&(*q)->texts);
	}
	arena_free(&p->arena);
	arena_free(&p->event);
	buf_free(&p->scratch);
	*p = (struct plans){0};
}
