#include "evfetch/download.h"
#include "base/diag.h"
#include "base/io.h"
#include "input/progress.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

void
download_open(struct download *d)
{
	struct stat info;
	bool is_file = !fstat(STDOUT_FILENO, &info) && S_ISREG(info.st_mode);

	*d = (struct download){is_file ? info.st_size : -1,
			       .of_sent = must_have(XXH3_createState()),
			       must_have(XXH3_createState())};
	XXH3_64bits_reset(d->of_sent);
}

void
download_restart(struct download *d)
{
	if (d->start >= 0 && d->sent) {
		if (ftruncate(STDOUT_FILENO, d->start) ||
		    lseek(STDOUT_FILENO, d->start, SEEK_SET) < 0)
			die(EXIT_FAULT, "cannot write its output anew: %s", strerror(errno));
		d->sent = 0;
		XXH3_64bits_reset(d->of_sent);
	}
	d->taken = 0;
	XXH3_64bits_reset(d->of_taken);
}

/* What a pipe's reader already has is passed over, if its hash shows it to be the same. */
void
download_take(void *download, struct str bytes)
{
	struct download *d = download;
	struct str again = {bytes.p, MIN(bytes.n, d->sent - MIN(d->taken, d->sent))},
		   fresh = str_from(bytes, again.n);

	XXH3_64bits_update(d->of_taken, again.p, again.n);
	d->differs |= again.n && d->taken + again.n == d->sent &&
		      XXH3_64bits_digest(d->of_taken) != XXH3_64bits_digest(d->of_sent);
	d->taken += bytes.n;
	if (d->differs)
		return;
	write_stdout(fresh);
	XXH3_64bits_update(d->of_sent, fresh.p, fresh.n);
	d->sent += fresh.n;
	progress_add(fresh.n);
	progress_show();
}

const char *
download_flaw(const struct download *d)
{
	return d->differs || d->taken < d->sent
		       ? "its download was cut, and it had changed by the next try"
		       : NULL;
}

void
download_close(struct download *d)
{
	XXH3_freeState(d->of_sent);
	XXH3_freeState(d->of_taken);
}
