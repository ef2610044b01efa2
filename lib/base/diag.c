#include "base/diag.h"
#include "base/utf8.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { REPEATS_SHOWN = 5 };

bool diag_progress_shown;
_Thread_local struct buf *diag_held;
static _Atomic enum exit_status status_so_far;

static void PRINTF(1, 0) say(const char *format, va_list args)
{
	struct buf raw = {0}, shown = {0};

	buf_vprintf(&raw, format, args);
	utf8_printable(&shown, buf_str(&raw));
	if (diag_held)
		buf_printf(diag_held, "%s: %s\n", diag_tool, buf_cstr(&shown));
	else
		fprintf(stderr, "%s%s: %s\n", diag_progress_shown ? "\r\033[K" : "", diag_tool,
			buf_cstr(&shown));
	if (diag_progress_shown)
		diag_progress_shown = false;
	buf_free(&raw);
	buf_free(&shown);
}

void
warning(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
}

void
fault(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	status_so_far = EXIT_FAULT;
}

void
die(enum exit_status status, const char *format, ...)
{
	va_list args;

	diag_held = NULL;
	va_start(args, format);
	say(format, args);
	va_end(args);
	/* Not exit(): other threads may be running. */
	_exit((int)status);
}

bool
diag_first_few(uint64_t *count)
{
	return ++*count <= REPEATS_SHOWN;
}

void
diag_more(uint64_t count, const char *place, const char *what)
{
	if (count > REPEATS_SHOWN)
		warning("%s: %" PRIu64 " more %s, %" PRIu64 " in all", place, count - REPEATS_SHOWN,
			what, count);
}

int
diag_status(void)
{
	return (int)status_so_far;
}

void
diag_relay(struct str messages)
{
	if (diag_held)
		buf_add(diag_held, messages);
	else if (messages.n)
		fprintf(stderr, "%s%.*s", isatty(STDERR_FILENO) ? "\r\033[K" : "", FMT(messages));
}
