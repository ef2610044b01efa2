/* settings.h - the settings that bear on performance. The list is fixed, so no secret gets out. */
#ifndef CATALOG_SETTINGS_H
#define CATALOG_SETTINGS_H
#include "base/str.h"

/* No properties of Spark's: evparse makes one of them from the tags of a cluster. */
#define DATABRICKS_CLUSTER "databricks.cluster"
#define DATABRICKS_JOB "databricks.job"

/* The format that first recorded this setting; 0 if it is not on the list. */
int setting_since(struct str name);

#endif
