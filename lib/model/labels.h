/* labels.h - stages and tables by what they do, in a few words. */
#ifndef MODEL_LABELS_H
#define MODEL_LABELS_H
#include "model/work.h"

/* "orders" for "s3://bucket/orders/day=1" or "`db`.`orders`". */
struct str short_table(struct str table);

/* An operator in a word: "Scan", "Write", or else its name without its engine. */
struct str step_word(struct operator_type type, struct str node_name);

/* "Scan orders > BroadcastHashJoin > HashAggregate"; empty if the log names no operator. */
struct str stage_label(struct arena *a, const struct operator_catalog *c, const struct group *stage,
		       const struct work *w);

#endif
