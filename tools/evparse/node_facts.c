#include "evparse/node_facts.h"
#include "evparse/naming.h"
#include "mask/secrets.h"
#include "mask/text.h"

/* Takes the next list in square brackets, if it comes next. */
static bool
take_list(struct str *rest, struct str *list)
{
	str_drop_prefix(rest, ",");
	str_drop_prefix(rest, " ");
	if (!str_drop_prefix(rest, "["))
		return false;
	*list = str_take_enclosed(rest);
	return true;
}

/* The first of these that stands as a word of its own among the text's arguments. */
static struct str
known_word(struct str text, const char *const *words)
{
	while (text.n) {
		struct str word = str_take(&text, ' ');

		word = str_take(&word, ',');
		word = str_take(&word, '(');
		str_drop_prefix(&word, "Gpu");
		if (str_index(word, words) >= 0)
			return word;
	}
	return S("");
}

static void
read_exchange(struct node_facts *f, struct str text)
{
	static const char *const forms[][2] = {{"hashpartitioning(", "hash"},
					       {"rangepartitioning(", "range"},
					       {"RoundRobinPartitioning(", "roundrobin"},
					       {"roundrobinpartitioning(", "roundrobin"}};
	static const char *const origins[] = {"ENSURE_REQUIREMENTS",
					      "REPARTITION",
					      "REPARTITION_WITH_NUM",
					      "REPARTITION_BY_COL",
					      "REPARTITION_BY_NUM",
					      "REBALANCE_PARTITIONS_BY_NONE",
					      "REBALANCE_PARTITIONS_BY_COL",
					      "REQUIRED_BY_STATEFUL_OPERATOR",
					      NULL};

	for (size_t i = 0; i < COUNT(forms) && !FACT(f, form).n; i++) {
		struct str rest = str_after(text, forms[i][0]),
			   arguments = str_take_enclosed(&rest),
			   count = str_after_last(arguments, ' ');

		if (!arguments.n)
			continue;
		FACT(f, form) = str_of(forms[i][1]);
		if (parse_int(count, &(int64_t){0})) {
			FACT(f, partitions) = count;
			arguments.n -= count.n;
			str_drop_suffix(&arguments, ", ");
		}
		FACT(f, keys) = arguments;
		text = rest;
	}
	if (!FACT(f, form).n &&
	    (str_has(text, "SinglePartition") || str_has(text, "singlepartitioning"))) {
		FACT(f, form) = S("single");
		FACT(f, partitions) = S("1");
	}
	FACT(f, origin) = known_word(text, origins);
}

static void
read_join(struct node_facts *f, struct str arguments)
{
	static const char *const kinds_of_join[] = {
		"Inner",    "Cross",    "LeftOuter",  "RightOuter",    "FullOuter",
		"LeftSemi", "LeftAnti", "LeftSingle", "ExistenceJoin", NULL};
	static const char *const sides[] = {"BuildLeft", "BuildRight", NULL};

	if (take_list(&arguments, &FACT(f, keys)))
		take_list(&arguments, &FACT(f, otherKeys));

	struct str side = known_word(arguments, sides);
	FACT(f, form) = known_word(arguments, kinds_of_join);
	FACT(f, buildSide) = !side.n ? side : str_ends(side, "Left") ? S("left") : S("right");
	/* Beside its kind, its side, switches and lists, a join has only its condition. */
	while (arguments.n) {
		struct str one = str_take_item(&arguments);

		if (str_has(one, "#") && one.p[0] != '[' && !str_starts(one, "ExistenceJoin("))
			FACT(f, condition) = one;
	}
}

/* Its functions, its partition keys and its order. Spark leaves out a list that is empty. */
static void
read_window(struct node_facts *f, struct str name, struct str arguments)
{
	struct str list;

	if (!str_has(name, "GroupLimit") && !take_list(&arguments, &list))
		return;
	FACT(f, form) = S("single");
	if (take_list(&arguments, &list) && list.n && !str_has(list, "SC NULLS ")) {
		FACT(f, form) = S("hash");
		FACT(f, keys) = list;
	}
}

static struct str
scan_fact(struct str text, struct token metadata, const char *key, const char *label)
{
	struct token whole = metadata.text.n > 2 ? member_of(metadata, key) : (struct token){0};

	return whole.type == JSON_STRING ? whole.text : str_after(text, label);
}

/* In the text, a list that Spark has cut short lacks its last bracket. */
static struct str
list_at(struct str text)
{
	struct str list = {0};

	take_list(&text, &list);

	struct str rest = str_after(list, "..., ");
	return rest.n ? str_span(list.p, rest.p - 2) : list;
}

/* What is inside "struct<...>", which Spark may have cut short. */
static struct str
schema_at(struct str text)
{
	struct str schema = text;

	for (schema.n = 0; schema.n < text.n && !str_starts(str_from(text, schema.n), ", ") &&
			   !str_starts(str_from(text, schema.n), " RuntimeFilters: ");)
		schema.n++;
	str_drop_prefix(&schema, "struct<");
	str_drop_suffix(&schema, ">");
	return schema;
}

static void
read_scan(struct node_facts *f, struct str text, struct token metadata)
{
	struct str format = scan_fact(text, metadata, "Format", "Format: "),
		   location = scan_fact(text, metadata, "Location", "Location: "),
		   index = str_take(&(struct str){location.p, location.n}, '[');
	struct str filters = str_after(text, "[filters="),
		   groups = str_after(filters, ", groupedBy=");

	FACT(f, form) = str_take(&format, ',');
	FACT(f, location) = list_at(str_from(location, index.n));
	FACT(f, partitionFilters) =
		list_at(scan_fact(text, metadata, "PartitionFilters", "PartitionFilters: "));
	FACT(f, pushedFilters) =
		list_at(scan_fact(text, metadata, "PushedFilters", "PushedFilters: "));
	FACT(f, dataFilters) = list_at(scan_fact(text, metadata, "DataFilters", "DataFilters: "));
	FACT(f, runtimeFilters) = list_at(str_after(text, "RuntimeFilters: "));
	FACT(f, schema) = schema_at(scan_fact(text, metadata, "ReadSchema", "ReadSchema: "));
	FACT(f, fileIndex) = scan_fact(S(""), metadata, "Location", "Location: ");
	if (str_has(text, "SelectedBucketsCount: ") || str_has(text, "Bucketed: true") ||
	    str_has(metadata.text, "\"SelectedBucketsCount\":"))
		FACT(f, origin) = S("BUCKETS");
	if (str_has(index, "Delta") || str_has(index, "Tahoe")) {
		FACT(f, form) = S("Delta");
	} else if (str_has(text, "JDBCRelation(")) {
		struct str rest = str_after(text, "[numPartitions="), count = str_take(&rest, ']');

		FACT(f, form) = S("JDBC");
		FACT(f, partitions) = parse_int(count, &(int64_t){0}) ? count : S("");
	} else if (filters.n) {
		FACT(f, form) = S("Iceberg");
		FACT(f, pushedFilters) =
			groups.n ? str_span(filters.p, groups.p - strlen(", groupedBy="))
				 : str_take_enclosed(&filters);
	}
}

struct node_facts
facts_of_node(struct str name, struct str text, struct token metadata)
{
	struct node_facts f = {0};
	struct str arguments = text;

	str_take(&arguments, ' ');
	if (!arguments.n)
		return f;
	if (is_scan_name(name))
		read_scan(&f, text, metadata);
	else if (str_has(name, "Exchange") && !str_has(name, "Broadcast") &&
		 !str_has(name, "Reused"))
		read_exchange(&f, arguments);
	else if (str_has(name, "InsertIntoH"))
		read_insert(&f, name, arguments);
	else if (str_has(name, "CartesianProduct") || str_has(name, "Join"))
		read_join(&f, arguments);
	else if (str_has(name, "Window"))
		read_window(&f, name, arguments);
	else if (str_ends(name, "Coalesce") && parse_int(arguments, &(int64_t){0}))
		FACT(&f, partitions) = arguments;
	return f;
}

/* What lies past the limit is kept as one mask, so that two long texts still differ by it. */
static void
cut_at_a_word(struct buf *text, size_t start, size_t most)
{
	struct rewrite r = {str_from(buf_str(text), start)};
	const char *space = r.text.n > most ? memrchr(r.text.p, ' ', most) : NULL;

	if (r.text.n > most)
		rewrite_as_literal(&r, space ? (size_t)(space - r.text.p) + 1 : 0, r.text.n);
	if (rewrite_finish(&r, text))
		buf_add(text, S(" ..."));
}

/* Literals are masked in what is left of a text, as a reader that masks it again would see it. */
static void
put_node_text(struct buf *to, struct str text, unsigned field, const struct plan_columns *columns)
{
	enum { LONGEST_WORD = 64 };
	char padded[LONGEST_WORD + SLACK] = {0};
	size_t start = to->n;
	bool is_code = field == NODE_text || field == NODE_keys || field == NODE_otherKeys ||
		       (field >= NODE_partitionFilters && field <= NODE_outputColumns);
	size_t most = field >= NODE_partitionFilters ? MOST_CONDITION : MOST_NODE_TEXT;

	/* A word of ours lacks the room after it that scanning needs. */
	if (text.n <= LONGEST_WORD)
		text.p = memcpy(padded, text.p, text.n);
	if (!is_code || keeps_literals) {
		put_free_text(to, (struct token){text, JSON_STRING});
		cut_field(to, start, most);
		return;
	}
	token_put(to, (struct token){text, JSON_STRING});
	cut_at_a_word(to, start, most);
	mask_plan_text(to, start,
		       field == NODE_text            ? WHOLE_OPERATOR
		       : field == NODE_pushedFilters ? PUSHED_FILTERS
		       : field == NODE_outputColumns ? OUTPUT_COLUMNS
						     : EXPRESSIONS,
		       columns);
	mask_secrets(to, start);
}

void
out_node_text(struct out *o, struct str text, unsigned field, const struct plan_columns *columns)
{
	out_blank(o, 1);
	if (text.n)
		put_node_text(&o->text, text, field, columns);
}

void
out_node_marks(struct out *o, struct str text)
{
	static const char *const marks[][2] = {{"$Lambda$", "lambda"},
					       {"UDF", "UDF"},
					       {"current_timestamp(", "current_timestamp"},
					       {"to_timestamp(", "to_timestamp"},
					       {"hour(", "hour"},
					       {"minute(", "minute"},
					       {"second(", "second"}};
	size_t start = o->text.n + 1;

	out_blank(o, 1);
	for (size_t i = 0; i < COUNT(marks); i++)
		if (str_has(text, marks[i][0]) || (!i && str_ends(text, ".apply")))
			buf_printf(&o->text, "%s%s", o->text.n > start ? "," : "", marks[i][1]);
}
