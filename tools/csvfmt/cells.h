/* cells.h - a record's field as a CSV cell. */
#ifndef CSVFMT_CELLS_H
#define CSVFMT_CELLS_H
#include "base/str.h"

/* How a report file spells a field; catalog/reports.yaml describes each. */
enum cell_type {
	CELL_INTEGER,
	CELL_NUMBER,
	CELL_DECIMAL,
	CELL_SECONDS,
	CELL_TEXT,
	CELL_CAPITALS,
	CELL_LIST,
	CELL_BOOLEAN,
	CELL_DURATION
};
extern const char *const cell_type_names[];

void put_csv_cell(struct buf *to, struct str field, enum cell_type type, bool guard);

/* RFC 4180. With `guard`, text that a spreadsheet would run as a formula gets a leading quote. */
void put_csv_text(struct buf *to, struct str field, bool guard);
/* Several at once, which follow a tab. False, with nothing put, if one may need quotes or a guard.
 */
bool put_plain_csv_fields(struct buf *to, struct str fields);

#endif
