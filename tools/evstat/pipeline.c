#include "evstat/pipeline.h"
#include "base/diag.h"
#include "base/io.h"
#include "base/process.h"
#include "base/shell.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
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
	int errors; /* their standard error */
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
add_operands(struct arena *a, struct command *c, struct words paths)
{
	bool dashed = false;

	EACH (path, paths)
		dashed |= (*path)[0] == '-' && (*path)[1];
	if (dashed)
		PUSH(a, c->words, "--");
	EACH (path, paths)
		PUSH(a, c->words, *path);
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
	buf_add(to, p->dispensable ? S(" 2>/dev/null") : S(""));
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
	const char *path = tool_path(&(struct arena){0}, words[0]);

	execv(path, words);
	die(EXIT_FAULT, "%s: %s; install evstat again", path, strerror(errno));
}

static void start_pipeline(struct running *r, const struct pipeline *p, int output);

static pid_t
start_command(struct running *r, const struct command *c, int input, int output, bool quiet)
{
	struct words words = {0};
	int operands[COUNT(c->inputs)], ends[2];
	size_t count = 0;

	EACH (word, c->words)
		PUSH(&r->arena, words, *word);
	for (size_t i = 0; i < COUNT(c->inputs) && c->inputs[i]; i++) {
		if (!c->inputs[i]->commands.n) {
			PUSH(&r->arena, words, c->inputs[i]->input);
			continue;
		}
		make_pipe(ends);
		start_pipeline(r, c->inputs[i], ends[1]);
		close(ends[1]);
		operands[count++] = ends[0];
		PUSH(&r->arena, words, arena_printf(&r->arena, "/dev/fd/%d", ends[0]).p);
	}
	PUSH(&r->arena, words, NULL);

	int errors = quiet ? open("/dev/null", O_WRONLY | O_CLOEXEC) : r->errors;
	pid_t pid = fork_with(input, output, errors);

	if (quiet)
		close(errors);
	for (size_t i = 0; i < count; i++)
		(void)(pid ? close(operands[i]) : fcntl(operands[i], F_SETFD, 0));
	if (pid)
		return pid;
	exec_tool((char *const *)words.at);
}

static void
start_pipeline(struct running *r, const struct pipeline *p, int output)
{
	int input = p->input ? open(p->input, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;

	EACH (c, p->commands) {
		int ends[2] = {STDIN_FILENO, output};
		bool last = c == p->commands.at + p->commands.n - 1;

		if (!last)
			make_pipe(ends);

		pid_t pid = start_command(r, c, input, ends[1], p->dispensable);
		PUSH(&r->arena, r->children,
		     ((struct child){pid, c->words.at[0], p->may_be_damaged || p->dispensable}));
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
	int how = wait_for_end(child->pid);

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

static bool
start_to_output(struct running *r, const struct pipeline *p)
{
	int output = p->output ? open(p->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
			       : STDOUT_FILENO;

	if (output < 0) {
		warning("%s: cannot write: %s", p->output, strerror(errno));
		return false;
	}
	start_pipeline(r, p, output);
	if (p->output)
		close(output);
	return true;
}

const char *
file_in_memory(struct arena *a, struct str bytes, int *fd)
{
	*fd = make_memory_file(bytes);
	fcntl(*fd, F_SETFD, 0);
	return arena_printf(a, "/dev/fd/%d", *fd).p;
}

int
pipelines_run(const struct pipeline *pipelines, size_t count, struct buf *messages)
{
	struct running r = {.errors = messages ? make_memory_file(S("")) : STDERR_FILENO};
	int status = EXIT_DONE;

	for (size_t i = 0; i < count; i++)
		if (!start_to_output(&r, &pipelines[i]))
			status = EXIT_FAULT;
	EACH (child, r.children)
		status = graver_status(status, wait_for(child));
	if (messages)
		take_memory_file(r.errors, messages);
	arena_free(&r.arena);
	return status;
}
