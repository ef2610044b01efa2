#include "evstat/parts.h"
#include "base/io.h"
#include "input/address.h"
#include "record/ranges.h"
#include "record/reader.h"
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process that takes some of the parts in turn, and the files in memory that it fills. */
struct lane {
	pid_t pid;
	const char *states, *messages;
	int fds[2];
};

/*
 * One chain of filters keeps two cores busy by itself, unless it waits for jq. A piece must pay
 * for starting another.
 */
static size_t
piece_count(const struct recipe *r, const char *path, uint64_t bytes, size_t lanes)
{
	enum { LEAST_TEXT = 4 << 20, LEAST_COMPRESSED = 256 << 10 };
	char head[8] = {0};
	int fd = lanes >= (r->runs_jq ? 2 : 3) && bytes >= (uint64_t)2 * LEAST_COMPRESSED
			 ? open(path, O_RDONLY | O_CLOEXEC)
			 : -1;
	struct str start = {head, fd < 0 ? 0 : sizeof(head)};

	if (fd >= 0 && pread(fd, head, sizeof(head), 0) < 0)
		start.n = 0;

	if (fd >= 0)
		close(fd);
	if (str_starts(start, "{\""))
		return (size_t)MIN(bytes / LEAST_TEXT, lanes);
	return str_starts(start, "\x28\xb5\x2f\xfd") || str_starts(start, "LZ4Block")
		       ? (size_t)MIN(bytes / LEAST_COMPRESSED, lanes)
		       : 1;
}

bool
is_read_in_parts(const struct recipe *r, struct words files, uint64_t bytes, size_t lanes)
{
	if (files.n && is_address(files.at[0]))
		return false;
	return files.n > 1 ? bytes >= 1 << 20
			   : files.n && piece_count(r, files.at[0], bytes, lanes) > 1;
}

/* Only the first part names the application, and evparse says which in its first record. */
static const char *
app_of(struct recipe *r, const char *first_part, int errors)
{
	struct pipeline p = {0};
	struct command *evparse = PIPE_TO(&r->arena, &p, r->evparse, "evparse");
	struct buf app = {0};
	struct reader in;
	struct record rec;
	int ends[2];

	add_operands(&r->arena, evparse, (struct words){&first_part, 1, 1});
	PUSH(&r->arena, evparse->words, NULL);
	if (pipe2(ends, O_CLOEXEC))
		return NULL;

	pid_t pid = fork_with(STDIN_FILENO, ends[1], errors);
	if (!pid)
		exec_tool((char *const *)evparse->words.at);
	close(ends[1]);
	reader_open(&in,
		    (char *const[]){(char *)arena_printf(&r->arena, "/dev/fd/%d", ends[0]).p, NULL},
		    "", NULL);
	if (pid > 0 && reader_next(&in, &rec) && rec.kind == KIND_BEGIN)
		unescape_field(&app, rec_text(&rec, BEGIN_app));
	reader_close(&in);
	close(ends[0]);
	if (pid > 0 && !kill(pid, SIGKILL))
		waitpid(pid, NULL, 0);

	const char *name = app.n ? arena_str(&r->arena, buf_str(&app)).p : NULL;
	buf_free(&app);
	return name;
}

static int
read_parts(struct recipe *r, const char *app, const char *piece, const char **first,
	   const char **end)
{
	int status = EXIT_DONE;

	PUSH(&r->arena, r->evparse, "--app");
	PUSH(&r->arena, r->evparse, app);
	if (piece) {
		PUSH(&r->arena, r->evparse, "--piece");
		PUSH(&r->arena, r->evparse, piece);
	}
	for (const char **part = first; part < end && !status; part++)
		status = pipelines_run(states_of(r, (struct words){part, 1, 1}, false), 1, NULL);
	return status;
}

/* A file in memory, mapped; empty if it cannot be. */
static struct str
mapped(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	size_t bytes = (size_t)MAX(lseek(fd, 0, SEEK_END), 0);
	void *text = mmap(NULL, bytes, PROT_READ, MAP_SHARED | MAP_POPULATE, fd, 0);

	close(fd);
	return text == MAP_FAILED ? (struct str){0} : (struct str){text, bytes};
}

/* These are stagestat's own records, and the few that matter here need no reader. */
static bool
note_ends(struct ended_tasks *ended, const char *path)
{
	struct str states = mapped(path);

	for (struct str rest = states; rest.n;) {
		struct str line = str_take(&rest, '\n');

		if (!str_starts(line, "end\t"))
			continue;
		for (unsigned field = 0; field < END_endedTasks; field++)
			str_take(&line, '\t');
		ended_read(ended, str_take(&line, '\t'));
	}
	return !munmap((void *)states.p, states.n);
}

/* The later filters name a line of their own input, and count only what they have seen. */
static bool
is_all_from_evparse(struct str messages)
{
	while (messages.n)
		if (!str_starts(str_take(&messages, '\n'), "evparse: "))
			return false;
	return true;
}

/*
 * Passes on the lanes' messages. False if a task has ended in two of them, or if one chain would
 * have put the messages another way.
 */
static bool
accept_lanes(const struct lane *lanes, size_t count)
{
	struct ended_tasks ended = {0};
	struct buf text = {0};
	bool sound = true;

	for (const struct lane *l = lanes; l < lanes + count; l++)
		sound &= note_ends(&ended, l->states);
	sound &= ended_twice(&ended) == NONE;
	for (const struct lane *l = lanes; l < lanes + count && sound; l++) {
		size_t before = text.n;

		read_file(l->messages, &text, SIZE_MAX);
		sound = !before || text.n == before;
	}
	sound = sound && is_all_from_evparse(buf_str(&text));
	if (sound)
		diag_relay(buf_str(&text));
	buf_free(&text);
	return sound;
}

bool
join_states(struct words paths, const char *output)
{
	bool sound = paths.n;

	EACH (path, paths) {
		struct str states = mapped(*path);

		sound = sound && states.n && append_file(output, states);
		munmap((void *)states.p, states.n);
	}
	return sound;
}

struct words
read_in_parts(struct recipe *r, struct words files, uint64_t bytes, size_t lanes)
{
	enum { MOST_LANES = 128 };
	size_t count =
		MIN(files.n > 1 ? MIN(lanes, files.n) : piece_count(r, files.at[0], bytes, lanes),
		    MOST_LANES);
	struct lane *all = NEW_ARRAY(&r->arena, struct lane, count);
	struct words states = {0};
	int unheard, how = 0;

	file_in_memory(&r->arena, S(""), &unheard);

	const char *app = app_of(r, files.at[0], unheard);
	bool sound = app;

	close(unheard);
	for (size_t i = 0; i < count && app; i++) {
		all[i].states = file_in_memory(&r->arena, S(""), &all[i].fds[0]);
		all[i].messages = file_in_memory(&r->arena, S(""), &all[i].fds[1]);
		if ((all[i].pid = fork_with(STDIN_FILENO, all[i].fds[0], all[i].fds[1])))
			continue;
		/* A log that is still being written must be cut by one size in every piece. */
		_exit(files.n > 1 ? read_parts(r, app, NULL, files.at + files.n * i / count,
					       files.at + files.n * (i + 1) / count)
				  : read_parts(r, app,
					       arena_printf(&r->arena, "%zu/%zu:%llu", i + 1, count,
							    (unsigned long long)bytes)
						       .p,
					       files.at, files.at + 1));
	}
	for (size_t i = 0; i < count && app; i++)
		sound &= all[i].pid > 0 && waitpid(all[i].pid, &how, 0) > 0 && !how;
	sound = sound && accept_lanes(all, count);
	for (size_t i = 0; i < count && app; i++) {
		if (sound)
			PUSH(&r->arena, states, all[i].states);
		else
			close(all[i].fds[0]);
		close(all[i].fds[1]);
	}
	return states;
}
