/* Any bytes as a log: both scanners must write the same records, and every record must be sound. */
#include "evparse/reading.h"
#include "fuzz.h"

static struct buf
parse(struct str bytes)
{
	struct spark_log *log = calloc(1, sizeof(*log));
	struct logfile file = {.name = S("fuzz"), .fallback = S("fuzz"), .part = NONE};
	struct trouble trouble = {0};
	struct memory_source from = memory_source(bytes, SIZE_MAX, &trouble);

	log_init(log);
	log->out.in_memory = true;
	read_log_part(log, &file, &from.source, &(struct identity){0});
	log_finish(log);

	struct buf records = log->out.text;
	free(log);
	return records;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buf records = with_both_scanners(parse, (struct str){(const char *)data, size});

	require_sound_records(buf_str(&records));
	buf_free(&records);
	return 0;
}
