#include "evfetch/client.h"
#include "base/cli.h"
#include "base/io.h"
#include "base/process.h"
#include "mask/secrets.h"
#include "record/record.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_INSTALLED = 127, TRIES = 3, USUAL_TIMEOUT_S = 120, MOST_QUOTED = 300 };

static int
timeout_s(void)
{
	const char *given = getenv("EVSTAT_TIMEOUT");

	return given && *given ? (int)cli_number("EVSTAT_TIMEOUT", given, 1, 86400)
			       : USUAL_TIMEOUT_S;
}

static void
relay(const struct client *c, int from, struct ending *e)
{
	static char block[1 << 17];

	for (int ms = 1000 * timeout_s();;) {
		int ready = poll(&(struct pollfd){from, POLLIN}, 1, ms);
		ssize_t n = ready > 0 ? read_some(from, block, sizeof(block)) : 0;

		if (ready < 0 && errno == EINTR)
			continue;
		e->stalled = !ready;
		if (n <= 0)
			return;
		e->bytes += (uint64_t)n;
		c->take(c->context, (struct str){block, (size_t)n});
	}
}

struct ending
client_run(struct arena *a, const struct client *c)
{
	int input = make_memory_file(c->input), errors = make_memory_file(S("")), ends[2];
	struct ending e = {0};
	struct buf said = {0};

	make_pipe(ends);
	widen_pipe(ends[0]);

	pid_t pid = fork_with(input, ends[1], errors);
	if (!pid) {
		execvp(c->words[0], (char *const *)c->words);
		_exit(NOT_INSTALLED);
	}
	close(input);
	close(ends[1]);
	relay(c, ends[0], &e);
	if (e.stalled)
		kill(pid, SIGKILL);
	close(ends[0]);

	int how = wait_for_end(pid);
	take_memory_file(errors, &said);
	e.status = WIFEXITED(how) ? WEXITSTATUS(how) : -1;
	e.said = arena_keep(a, &said);
	return e;
}

void
take_into_buffer(void *buffer, struct str bytes)
{
	buf_add(buffer, bytes);
}

/* rclone's last message starts with the date and a level, and may have several lines. The frames of
 * a Java stack trace start with a tab. */
static struct str
last_words(struct str said)
{
	enum { DATE_BYTES = sizeof("2026/12/01 08:00:00") };
	struct str last = {0};

	for (bool dated = false; said.n;) {
		struct str line = str_take(&said, '\n');

		if (line.n > DATE_BYTES && is_digit(line.p[0]) && line.p[4] == '/') {
			dated = true;
			last = str_from(line, DATE_BYTES);
			str_drop_prefix(&last, "NOTICE: ");
		} else if (line.n && line.p[0] != '\t') {
			last = dated ? str_span(last.p, line.p + line.n) : line;
		}
	}
	return last;
}

const char *
say_ending(struct arena *a, const struct client *c, struct ending e)
{
	struct str last = last_words(e.said);
	struct buf words = {0};

	if (e.stalled)
		return arena_printf(a, "nothing came for %d s; EVSTAT_TIMEOUT sets that limit",
				    timeout_s())
			.p;
	if (e.status == NOT_INSTALLED && !last.n)
		return arena_printf(a, "this needs %s, which is not on PATH; %s", c->words[0],
				    c->install)
			.p;
	if (!last.n)
		return arena_printf(a, "%s failed, and did not say why", c->words[0]).p;
	str_drop_prefix(&last, "curl: ");
	unescape_field(&words, masked_field(a, last));

	for (size_t i = 0; i < words.n; i++)
		words.p[i] = (char)(words.p[i] == '\n' || words.p[i] == '\t' ? ' ' : words.p[i]);
	/* The cause is mostly at the end. */
	struct str kept = str_from(buf_str(&words), words.n - MIN(words.n, MOST_QUOTED));
	const char *text = arena_printf(a, "%s says: %s%.*s", c->words[0],
					kept.n < words.n ? "..." : "", FMT(kept))
				   .p;
	buf_free(&words);
	return text;
}

const char *
with_retries(struct arena *a, struct problem (*try)(struct arena *, void *), void *context)
{
	for (unsigned tries = 1;; tries++) {
		struct problem p = try(a, context);

		if (!p.text || !p.passing)
			return p.text;
		if (tries == TRIES)
			return arena_printf(a, "after %d tries, %s", TRIES, p.text).p;
		sleep(tries);
	}
}
