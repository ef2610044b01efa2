/* Any bytes as a file that evparse is given, zip and tar above all. Its records must be sound. */
#include "base/io.h"
#include "evparse/reading.h"
#include "fuzz.h"
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct spark_log *log = calloc(1, sizeof(*log));
	struct logfiles files = {0};
	int fd = memfd_create("fuzz", 0);
	char path[64];

	REQUIRE(fd >= 0 && write_all(fd, (struct str){(const char *)data, size}));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	scan_choose(NULL);
	logfiles_add(&files, str_of(path), size % 2 ? S("eventlog") : S("logs.zip"), size, 0,
		     false);
	logfiles_arrange(&files);
	log_init(log);
	log->out.in_memory = true;
	read_logs(log, &files);
	log_finish(log);
	close(fd);
	require_sound_records(buf_str(&log->out.text));
	buf_free(&log->out.text);
	logfiles_free(&files);
	free(log);
	return 0;
}
