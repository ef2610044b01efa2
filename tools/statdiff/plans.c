#include "statdiff/plans.h"

/* How two operators may be known for one, from the surest way to the least. */
enum likeness { BY_TEXT, BY_TYPE_AND_TEXT, BY_CONDITION, BY_TYPE, LIKENESSES };

struct plan_member {
	const struct record *node;
	struct plan_member *parent, *other, *next_alike;
	struct str source;     /* the first operator beneath it that reads no other */
	uint64_t texts, types; /* hashes of the operators whose time it holds */
	enum likeness likeness;
};

struct operators {
	struct plan_member *at;
	size_t n;
};

struct plans
plans_wanted(const struct comparison *c, enum side side)
{
	struct plans p = {0};

	EACH (pair, c->queries)
		if (p.n < MOST_PLANS && is_paired(pair) && pair->groups[BEFORE]->nodes.n > 1 &&
		    pair->groups[AFTER]->nodes.n > 1)
			p.queries[p.n++] = pair->groups[side];
	return p;
}

void
plans_add(struct plans *p, struct arena *a, const struct record *node)
{
	for (size_t i = 0; i < p->n; i++)
		if (rec_int(node, PLANNODE_sqlId) == p->queries[i]->number &&
		    str_eq(rec_text(node, FIELD_app), p->queries[i]->app->name))
			PUSH(a, p->nodes[i], rec_keep(a, node));
}

static bool
is_generated_code(const struct plan_member *op)
{
	return str_starts(rec_text(op->node, PLANNODE_nodeName), "WholeStageCodegen");
}

/* Generated code has a number in its name, which says nothing. */
static struct str
name_of(const struct plan_member *op)
{
	struct str name = rec_text(op->node, PLANNODE_nodeName);

	return is_generated_code(op) ? str_take(&name, '(') : name;
}

static struct str
type_of(const struct comparison *c, const struct plan_member *op)
{
	return operator_type_of(c->operators, rec_text(op->node, PLANNODE_nodeName)).name;
}

/* A parent's record comes before its children's. */
static struct operators
operators_of(struct arena *a, const struct comparison *c, struct records nodes)
{
	struct operators all = {NEW_ARRAY(a, struct plan_member, nodes.n), nodes.n};
	struct map by_id = {0};

	for (size_t i = 0; i < all.n; i++) {
		struct plan_member *op = &all.at[i],
				   *timer = map_get(&by_id,
						    rec_text(nodes.at[i], PLANNODE_timedWith));

		*op = (struct plan_member){
			nodes.at[i], map_get(&by_id, rec_text(nodes.at[i], PLANNODE_parentId))};
		*map_at_borrowed(a, &by_id, rec_text(op->node, PLANNODE_nodeId)) = op;
		if (timer) {
			timer->texts =
				hash_str(rec_span(op->node, PLANNODE_nodeName, PLANNODE_detail),
					 timer->texts);
			timer->types = hash_str(type_of(c, op), timer->types);
		}
	}
	for (size_t i = all.n; i--;) {
		struct plan_member *op = &all.at[i];
		struct str detail = rec_text(op->node, PLANNODE_detail);

		op->source = op->source.p ? op->source : str_take(&detail, ',');
		if (op->parent)
			op->parent->source = op->source;
	}
	return all;
}

/* Empty if it cannot be known in that way. */
static struct str
key_of(struct arena *a, const struct comparison *c, const struct plan_member *op, enum likeness way,
       bool by_source)
{
	struct str text =
		rec_text(op->node, way == BY_CONDITION ? PLANNODE_condition : PLANNODE_detail);

	if (op->other || (way == BY_CONDITION && !text.n))
		return S("");
	return arena_printf(a, "%.*s\t%.*s\t%.*s\t%llx",
			    FMT(way == BY_TEXT        ? name_of(op)
				: way == BY_CONDITION ? rec_text(op->node, PLANNODE_role)
						      : type_of(c, op)),
			    FMT(way == BY_TYPE ? S("") : text), FMT(by_source ? op->source : S("")),
			    (unsigned long long)(!is_generated_code(op) ? 0
						 : way == BY_TEXT       ? op->texts
									: op->types));
}

/* Those with one key are paired in the order of their plans. */
static void
pair_alike(const struct comparison *c, const struct operators *sides, enum likeness way,
	   bool by_source)
{
	struct arena scratch = {0};
	struct map first = {0};

	for (size_t i = sides[BEFORE].n; i--;) {
		struct plan_member *op = &sides[BEFORE].at[i];
		struct str key = key_of(&scratch, c, op, way, by_source);
		void **slot = key.n ? map_at_borrowed(&scratch, &first, key) : NULL;

		if (slot) {
			op->next_alike = *slot;
			*slot = op;
		}
	}
	EACH (op, sides[AFTER]) {
		struct str key = key_of(&scratch, c, op, way, by_source);
		struct plan_member *other = key.n ? map_get(&first, key) : NULL;

		if (!other)
			continue;
		*map_at_borrowed(&scratch, &first, key) = other->next_alike;
		op->other = other;
		other->other = op;
		op->likeness = other->likeness = way;
	}
	arena_free(&scratch);
}

static void
write_side(struct out *o, const struct comparison *c, struct operators all, enum side side,
	   size_t place)
{
	EACH (op, all) {
		out_begin(o, KIND_COUNTERPART, c->app.groups[AFTER]->app->name);
		out_word(o, side_names[side]);
		out_int(o, (int64_t)place + 1);
		out_word(o, !op->other ? (side == BEFORE ? "gone" : "new")
			    : op->likeness == BY_TEXT &&
					    str_eq(rec_text(op->node, PLANNODE_adapted),
						   rec_text(op->other->node, PLANNODE_adapted))
				    ? "same"
				    : "changed");
		out_text(o, op->other ? rec_text(op->other->node, PLANNODE_nodeId) : S(""));
		/* A time that holds other operators on one side is not of the same work. */
		out_text(o, op->other && op->types == op->other->types
				    ? rec_text(op->other->node, PLANNODE_ownTime)
				    : S(""));
		out_text(o, rec_span(op->node, PLANNODE_sqlId, PLANNODE_FIELDS - 1));
		out_end(o);
	}
}

void
write_counterparts(struct out *o, const struct comparison *c, const struct plans *sides)
{
	for (size_t i = 0; i < sides[BEFORE].n; i++) {
		if (!sides[BEFORE].nodes[i].n || !sides[AFTER].nodes[i].n)
			continue;

		struct arena scratch = {0};
		struct operators all[SIDES] = {operators_of(&scratch, c, sides[BEFORE].nodes[i]),
					       operators_of(&scratch, c, sides[AFTER].nodes[i])};

		for (enum likeness way = BY_TEXT; way < LIKENESSES; way++) {
			pair_alike(c, all, way, true);
			if (way != BY_TYPE)
				pair_alike(c, all, way, false);
		}
		for (enum side side = BEFORE; side < SIDES; side++)
			write_side(o, c, all[side], side, i);
		arena_free(&scratch);
	}
}
