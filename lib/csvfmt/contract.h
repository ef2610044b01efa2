/* contract.h - catalog/reports.yaml in memory: the report files and their columns. */
#ifndef CSVFMT_CONTRACT_H
#define CSVFMT_CONTRACT_H
#include "record/record.h"

enum cell_type { CELL_INTEGER, CELL_NUMBER, CELL_DECIMAL, CELL_TEXT };
enum { MOST_SORT_KEYS = 3, FROM_APP_ID = -1 };

struct report_column {
	struct str name, fallback;
	struct str metric; /* the task metric whose row holds the cell; empty for the table's own
			      record */
	int field;         /* or FROM_APP_ID */
	enum cell_type type;
};

struct sort_key {
	size_t column;
	bool descending;
};

struct report_table {
	struct str name, level;
	enum kind each; /* KIND_ROW or KIND_GROUP */
	VEC(struct str) families;
	VEC(unsigned) required;
	VEC(struct sort_key) order;
	VEC(struct report_column) columns;
};

struct contract {
	struct arena arena;
	VEC(struct report_table) tables;
};

/* Reads the built-in contract. Ends the program, with EXIT_USAGE, if it is bad. */
void contract_load(struct contract *c);

#endif
