#include "base/process.h"
#include "base/diag.h"
#include "base/io.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

const char *
tool_path(struct arena *a, const char *tool)
{
	char self[PATH_MAX];
	ssize_t n = readlink("/proc/self/exe", self, sizeof(self));

	if (n <= 0)
		die(EXIT_FAULT, "cannot tell which folder this program is in: /proc/self/exe: %s",
		    strerror(errno));
	n -= (ssize_t)str_after_last((struct str){self, (size_t)n}, '/').n;
	return arena_printf(a, "%.*s%s", (int)n, self, tool).p;
}

pid_t
fork_with(int input, int output, int errors)
{
	pid_t parent = getpid(), pid = fork();

	if (pid < 0)
		die(EXIT_FAULT, "cannot start a process: %s", strerror(errno));
	if (pid)
		return pid;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(EXIT_FAULT);
	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(errors, STDERR_FILENO);
	return 0;
}

int
wait_for_end(pid_t pid)
{
	int how = 0;

	while (waitpid(pid, &how, 0) < 0)
		if (errno != EINTR)
			die(EXIT_FAULT, "cannot tell how a process ended: %s", strerror(errno));
	return how;
}

void
make_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC))
		die(EXIT_FAULT, "cannot make a pipe: %s", strerror(errno));
}

int
make_memory_file(struct str bytes)
{
	int fd = memfd_create("evstat", MFD_CLOEXEC);

	if (fd < 0 || !write_all(fd, bytes) || lseek(fd, 0, SEEK_SET) ||
	    fcntl(fd, F_SETFL, O_APPEND))
		die(EXIT_FAULT, "cannot make a file in memory: %s", strerror(errno));
	return fd;
}

void
take_memory_file(int fd, struct buf *to)
{
	enum { AT_A_TIME = 1 << 16 };

	lseek(fd, 0, SEEK_SET);
	for (ssize_t n; (n = read_some(fd, buf_room(to, AT_A_TIME), AT_A_TIME)) > 0;)
		to->n += (size_t)n;
	close(fd);
}
