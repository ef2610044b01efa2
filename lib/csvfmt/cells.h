/* cells.h - a record's field as a CSV cell or a JSON value. */
#ifndef CSVFMT_CELLS_H
#define CSVFMT_CELLS_H
#include "base/str.h"

/* RFC 4180. With `guard`, text that a spreadsheet would run as a formula gets a leading quote. */
void put_csv_text(struct buf *to, struct str field, bool guard);
void put_json_text(struct buf *to, struct str field);

#endif
