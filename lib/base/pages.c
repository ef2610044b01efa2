#include "base/pages.h"
#include "base/arena.h"
#include "base/diag.h"
#include "base/io.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

enum { COPIED_BYTES = 1 << 20 };

static void
write_out(const struct outlet *o, struct str bytes)
{
	if (!write_all(STDOUT_FILENO, bytes) && !(o->outlives_reader && errno == EPIPE))
		die(EXIT_FAULT, "cannot write to standard output: %s", strerror(errno));
}

void
outlet_free(struct outlet *o)
{
	if (o->page)
		munmap(o->page, HUGE_PAGE_BYTES);
	o->page = NULL;
}

#ifdef SPLICE_F_GIFT
/* Returns what the pipe did not take. */
static struct str
give(struct str bytes)
{
	for (ssize_t n = 1; bytes.n && n > 0;) {
		n = vmsplice(STDOUT_FILENO, &(struct iovec){(void *)bytes.p, bytes.n}, 1, 0);
		bytes = str_from(bytes, (size_t)MAX(n, 0));
	}
	return bytes;
}

static long
faults_so_far(void)
{
	struct rusage usage = {0};

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_minflt;
}

/* In small pages this is slower than copying, so it stops if the system gives no huge ones. */
static void
turn_page(struct outlet *o, struct buf *text)
{
	bool had_page = o->page;

	buf_free(text);
	outlet_free(o);
	o->refused |= !had_page && fcntl(STDOUT_FILENO, F_GETPIPE_SZ) < 0;
	if (o->refused || !(o->page = huge_pages_new(HUGE_PAGE_BYTES)))
		return;

	long before = faults_so_far();
	o->page[0] = o->page[HUGE_PAGE_BYTES / 2] = o->page[HUGE_PAGE_BYTES - 1] = 1;
	o->refused = faults_so_far() - before >= 3;
	*text = (struct buf){.p = o->page, .cap = HUGE_PAGE_BYTES, .borrowed = true};
}

void
outlet_write(struct outlet *o, struct buf *text, size_t usual_bytes)
{
	struct str rest = text->borrowed ? give(buf_str(text)) : buf_str(text);

	o->refused |= text->borrowed && rest.n;
	write_out(o, rest);
	o->written += text->n;
	if (text->borrowed) {
		text->p += text->n;
		text->cap -= text->n;
	}
	text->n = 0;
	if (text->borrowed ? text->cap < usual_bytes + usual_bytes / 8
			   : !o->refused && o->written >= COPIED_BYTES)
		turn_page(o, text);
}
#else
void
outlet_write(struct outlet *o, struct buf *text, size_t usual_bytes)
{
	(void)usual_bytes;
	write_out(o, buf_str(text));
	text->n = 0;
}
#endif
