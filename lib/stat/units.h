/* units.h - finished numbers in the units that people read and type. */
#ifndef STAT_UNITS_H
#define STAT_UNITS_H
#include "stat/fixed.h"

/* Appends a value in ms, bytes or any other unit for display: "1.5 s", "2.25 GiB", "12,345". */
void put_human(struct buf *to, double value, struct str unit);

/*
 * Reads an amount such as "2GiB", "90s" or "12" into units of 10^-places of `unit`, rounded down.
 * False if it is no number, or its suffix is not one of that unit's.
 */
bool parse_amount(struct str text, struct str unit, unsigned places, int128 *value);

#endif
