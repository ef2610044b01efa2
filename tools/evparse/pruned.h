/* pruned.h - an event as a value of libjq's, less the parts that no program can reach. */
#ifndef EVPARSE_PRUNED_H
#define EVPARSE_PRUNED_H
#include "evparse/reach.h"
#include <jv.h>

/*
 * The line is sound, and as json_start() wants it. With EVSTAT_SCANNER=portable nothing is left
 * out: this is then jv_parse().
 */
jv parse_pruned(const struct reach *event, struct str line);

#endif
