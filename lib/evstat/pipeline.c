#include "evstat/pipeline.h"
#include "base/diag.h"
#include "base/io.h"
#include "base/utf8.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct child {
	pid_t pid;
	const char *tool;
	bool may_be_damaged;
};

struct running {
	struct arena arena;
	VEC(struct child) children;
};

struct command *
pipeline_add(struct arena *a, struct pipeline *p, const char *const *words, struct words more)
{
	struct command c = {0};

	for (; *words; words++)
		PUSH(a, c.words, *words);
	EACH (word, more)
		PUSH(a, c.words, *word);
	PUSH(a, p->commands, c);
	return &p->commands.at[p->commands.n - 1];
}

void
put_quoted(struct buf *to, const char *word)
{
	static const char safe[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=%@:,./";
	struct buf shown = {0};

	if (*word && !word[strspn(word, safe)]) {
		buf_add(to, str_of(word));
		return;
	}
	utf8_printable(&shown, str_of(word));

	/* What could drive a terminal is spelled in octal, in bash's $'...'. */
	bool plain = str_is(buf_str(&shown), word);
	buf_add(to, plain ? S("'") : S("$'"));
	for (; *word; word++) {
		if (plain)
			buf_add(to, *word == '\'' ? S("'\\''") : (struct str){word, 1});
		else
			buf_printf(to, *word == ' ' || strchr(safe, *word) ? "%c" : "\\%03o",
				   (unsigned char)*word);
	}
	buf_char(to, '\'');
	buf_free(&shown);
}

static void
put_pipeline(struct buf *to, const struct pipeline *p)
{
	EACH (c, p->commands) {
		EACH (word, c->words) {
			buf_add(to, word > c->words.at   ? S(" ")
				    : c > p->commands.at ? S(" | ")
							 : S(""));
			put_quoted(to, *word);
		}
		for (size_t i = 0; i < COUNT(c->inputs) && c->inputs[i]; i++) {
			buf_add(to, S(" <("));
			put_pipeline(to, c->inputs[i]);
			buf_char(to, ')');
		}
	}
	if (p->output) {
		buf_add(to, S(" > "));
		put_quoted(to, p->output);
	}
}

void
pipeline_explain(const struct pipeline *p)
{
	struct buf line = {0};

	put_pipeline(&line, p);
	buf_char(&line, '\n');
	write_stdout(buf_str(&line));
	buf_free(&line);
}

void
exec_tool(char *const *words)
{
	char self[PATH_MAX];
	ssize_t n = readlink("/proc/self/exe", self, sizeof(self));
	struct buf path = {0};

	if (n <= 0)
		die(EXIT_FAULT, "cannot tell which folder this program is in: /proc/self/exe: %s",
		    strerror(errno));
	buf_printf(&path, "%.*s%s",
		   (int)((size_t)n - str_after_last((struct str){self, (size_t)n}, '/').n), self,
		   words[0]);
	execv(buf_cstr(&path), words);
	die(EXIT_FAULT, "%s: %s; install evstat again", path.p, strerror(errno));
}

static void
make_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC))
		die(EXIT_FAULT, "cannot make a pipe: %s", strerror(errno));
}

static void start_pipeline(struct running *r, const struct pipeline *p, int output);

static pid_t
start_command(struct running *r, const struct command *c, int input, int output)
{
	struct words words = {0};
	int operands[COUNT(c->inputs)], ends[2];
	size_t count = 0;

	EACH (word, c->words)
		PUSH(&r->arena, words, *word);
	for (; count < COUNT(c->inputs) && c->inputs[count]; count++) {
		make_pipe(ends);
		start_pipeline(r, c->inputs[count], ends[1]);
		close(ends[1]);
		operands[count] = ends[0];
		PUSH(&r->arena, words, arena_printf(&r->arena, "/dev/fd/%d", ends[0]).p);
	}
	PUSH(&r->arena, words, NULL);

	pid_t pid = fork();
	if (pid < 0)
		die(EXIT_FAULT, "cannot start %s: %s", c->words.at[0], strerror(errno));
	for (size_t i = 0; i < count; i++)
		(void)(pid ? close(operands[i]) : fcntl(operands[i], F_SETFD, 0));
	if (pid)
		return pid;
	prctl(PR_SET_PDEATHSIG, SIGKILL); /* no work goes on after evstat has been killed */
	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	exec_tool((char *const *)words.at);
}

static void
start_pipeline(struct running *r, const struct pipeline *p, int output)
{
	int input = STDIN_FILENO;

	EACH (c, p->commands) {
		int ends[2] = {STDIN_FILENO, output};
		bool last = c == p->commands.at + p->commands.n - 1;

		if (!last)
			make_pipe(ends);

		pid_t pid = start_command(r, c, input, ends[1]);
		PUSH(&r->arena, r->children,
		     ((struct child){pid, c->words.at[0], p->may_be_damaged}));
		if (input != STDIN_FILENO)
			close(input);
		if (!last)
			close(ends[1]);
		input = ends[0];
	}
}

int
graver_status(int a, int b)
{
	return a == EXIT_USAGE || b == EXIT_USAGE ? EXIT_USAGE : MAX(a, b);
}

static int
wait_for(const struct child *child)
{
	int how = 0;

	while (waitpid(child->pid, &how, 0) < 0)
		if (errno != EINTR)
			die(EXIT_FAULT, "cannot tell how %s ended: %s", child->tool,
			    strerror(errno));
	if (WIFEXITED(how) && WEXITSTATUS(how) <= EXIT_OVER_LIMIT)
		return child->may_be_damaged && WEXITSTATUS(how) == EXIT_FAULT ? EXIT_DONE
									       : WEXITSTATUS(how);
	if (WIFSIGNALED(how) &&
	    WTERMSIG(how) == SIGPIPE) /* its reader left, and has said why if need be */
		return EXIT_DONE;
	warning("%s died: %s", child->tool,
		WIFSIGNALED(how) ? strsignal(WTERMSIG(how)) : "it could not be run");
	return EXIT_FAULT;
}

int
pipeline_run(const struct pipeline *p)
{
	struct running r = {0};
	int output = p->output ? open(p->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
			       : STDOUT_FILENO;
	int status = EXIT_DONE;

	if (output < 0) {
		warning("%s: cannot write: %s", p->output, strerror(errno));
		return EXIT_FAULT;
	}
	start_pipeline(&r, p, output);
	if (p->output)
		close(output);
	EACH (child, r.children)
		status = graver_status(status, wait_for(child));
	arena_free(&r.arena);
	return status;
}
