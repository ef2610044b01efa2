/* task_reader.h - where each value of a task stands in its event. */
#ifndef EVPARSE_TASK_READER_H
#define EVPARSE_TASK_READER_H
#include "evparse/log.h"

/*
 * Reads the task event in log->json, and its list into log->accumulables. The result lasts
 * until the next event, and is NULL if the line is damaged.
 */
const struct task *task_read(struct spark_log *log);

#endif
