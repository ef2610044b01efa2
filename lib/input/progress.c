#include "input/progress.h"
#include "base/diag.h"
#include "stat/units.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_AFTER_MS = 700, EVERY_MS = 200 };

static bool wanted;
static double total, started_ms, due_ms;
static _Atomic uint64_t bytes_read;

static double
now_ms(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return (double)t.tv_sec * 1e3 + (double)t.tv_nsec / 1e6;
}

void
progress_start(uint64_t total_bytes, bool silent)
{
	/* Records that go to the same terminal would be written over. */
	wanted = isatty(STDERR_FILENO) && (silent || !isatty(STDOUT_FILENO)) &&
		 !str_is(str_of(getenv("TERM")), "dumb");
	total = (double)total_bytes;
	started_ms = now_ms();
	due_ms = started_ms + FIRST_AFTER_MS;
}

void
progress_add(uint64_t bytes)
{
	bytes_read += bytes;
}

/* Ends the line with the time that is left, and shows it. */
static void
show(struct buf *text, double done, double per_ms)
{
	if (total >= done && per_ms > 0) {
		buf_add(text, S(", "));
		put_human(text, (total - done) / per_ms, S("ms"));
		buf_add(text, S(" left"));
	}
	/* The cursor goes back, so that another tool's message starts at the margin. */
	fprintf(stderr, "\r\033[K%s: %s\r", diag_tool, buf_cstr(text));
	buf_free(text);
	diag_progress_shown = true;
	due_ms = now_ms() + EVERY_MS;
}

void
progress_show(void)
{
	if (!wanted || now_ms() < due_ms)
		return;

	double done = (double)bytes_read, per_ms = done / (now_ms() - started_ms);
	struct buf text = {0};

	put_human(&text, done, S("bytes"));
	if (total >= done) {
		buf_add(&text, S(" of "));
		put_human(&text, total, S("bytes"));
	}
	buf_add(&text, S(", "));
	put_human(&text, per_ms * 1000, S("bytes"));
	buf_add(&text, S("/s"));
	show(&text, done, per_ms);
}

void
progress_show_logs(size_t done, size_t all)
{
	struct buf text = {0};

	if (!wanted || now_ms() < due_ms)
		return;
	buf_printf(&text, "%zu of %zu logs", done, all);
	show(&text, (double)bytes_read, (double)bytes_read / (now_ms() - started_ms));
}

void
progress_finish(void)
{
	if (diag_progress_shown)
		fputs("\r\033[K", stderr);
	diag_progress_shown = false;
}
