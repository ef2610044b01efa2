/* databricks.h - the name of a job on Databricks, where every application is "Databricks Shell". */
#ifndef EVPARSE_DATABRICKS_H
#define EVPARSE_DATABRICKS_H
#include "evparse/fields.h"

/* Appends it as a field, from an object of Spark properties; nothing if they do not say. */
void put_databricks_job(struct buf *to, struct token properties);

#endif
