#include "input/fetching.h"
#include "base/diag.h"
#include "base/process.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

struct fetching
fetching_start(const char *address, bool listing, int output)
{
	struct fetching f = {address, .messages = make_memory_file(S(""))};

	if ((f.pid = fork_with(STDIN_FILENO, output, f.messages)))
		return f;

	const char *path = tool_path(&(struct arena){0}, "evfetch");
	execl(path, "evfetch", listing ? "--list" : "--listed", address, (char *)NULL);
	diag_tool = "evfetch";
	warning("%s: %s; install evstat again", path, strerror(errno));
	_exit(EXIT_FAULT);
}

bool
fetching_goes_on(const struct fetching *f, int ms)
{
	siginfo_t ended = {0};

	poll(NULL, 0, ms);
	return !waitid(P_PID, (id_t)f->pid, &ended, WEXITED | WNOHANG | WNOWAIT) && !ended.si_pid;
}

struct str
fetching_finish(struct arena *a, struct fetching *f)
{
	int how = wait_for_end(f->pid);
	struct buf said = {0}, problems = {0};

	take_memory_file(f->messages, &said);
	for (struct str rest = how ? buf_str(&said) : S(""); rest.n;) {
		struct str line = str_take(&rest, '\n');

		str_drop_prefix(&line, "evfetch: ");
		if (str_drop_prefix(&line, f->address))
			str_drop_prefix(&line, ": ");
		buf_printf(&problems, "%s%.*s", problems.n ? "\n" : "", FMT(line));
	}
	if (how && !problems.n)
		buf_printf(&problems, "evfetch died: %s",
			   WIFSIGNALED(how) ? strsignal(WTERMSIG(how)) : "it did not say why");

	struct str kept = arena_str(a, buf_str(&problems));
	buf_free(&said);
	buf_free(&problems);
	return kept;
}

void
fetching_abandon(struct fetching *f)
{
	kill(f->pid, SIGKILL);
	wait_for_end(f->pid);
	close(f->messages);
}
