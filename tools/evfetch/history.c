/* history.c - Spark's History Server, whose REST API lists applications and gives each attempt's
 * logs as a zip. */
#include "base/diag.h"
#include "base/escape.h"
#include "evfetch/answers.h"
#include "evfetch/stores.h"
#include "evfetch/web.h"
#include "record/record.h"
#include <ctype.h>

#define API "/api/v1"
enum { NOT_FOUND = 404, ZIP_END_BYTES = 22, MOST_HELD = 1 << 16 };

/* What an address names. Its parts are still percent-encoded. */
struct place {
	struct str root;      /* of the server, with a proxy's prefix */
	struct str app, next; /* either may be empty; the second is an attempt, or a page */
};

static const char *
last_of(struct str text, const char *part)
{
	const char *last = NULL;

	for (struct str rest = text; str_has(rest, part);
	     rest = str_from(text, (size_t)(last + 1 - text.p)))
		last = memmem(rest.p, rest.n, part, strlen(part));
	return last;
}

/* A prefix may have /history/ or /api/v1 in it too, but every application's id has a number in it.
 */
static bool
starts_with_id(struct str rest)
{
	struct str name = str_take(&rest, '/');

	for (size_t i = 1; i < name.n; i++)
		if (is_digit(name.p[i]) && !isalpha((unsigned char)name.p[i - 1]))
			return true;
	return false;
}

static struct place
place_of(const char *address)
{
	struct str path = address_of(address).path, rest = {0};
	const char *api = last_of(path, API "/applications"), *page = last_of(path, "/history/");
	struct place p = {str_of(address)};

	if (api) {
		rest = str_of(api + strlen(API "/applications"));
		p.root = str_span(address, api);
		str_drop_prefix(&rest, "/");
	} else if (page && starts_with_id(str_of(page + strlen("/history/")))) {
		rest = str_of(page + strlen("/history/"));
		p.root = str_span(address, page);
	}
	str_drop_suffix(&p.root, "/");
	str_drop_suffix(&p.root, "/index.html");
	str_drop_suffix(&p.root, API "/version");
	if (!api)
		str_drop_suffix(&p.root, API);
	p.app = str_take(&rest, '/');
	p.next = str_take(&rest, '/');
	return p;
}

static const char *
say_redirect(struct arena *a, const char *problem, struct answer answer)
{
	return problem && answer.elsewhere
		       ? arena_printf(a, "it leads to %s, where %s", answer.elsewhere, problem).p
		       : problem;
}

static const char *
say_wrong_body(struct str body, const char *wanted)
{
	while (body.n && (unsigned char)body.p[0] <= ' ')
		body = str_from(body, 1);
	return str_starts(body, "<")
		       ? "a web page came, most likely a login page; give a token or a cookie in EVSTAT_HEADER, or a login in ~/.netrc. If none is needed, this is no page of a History Server"
		       : wanted;
}

struct asking {
	struct buf body; /* first, for take_into_buffer() */
	struct place place;
	jv answer;
};

static void
empty_buffer(void *buffer)
{
	((struct buf *)buffer)->n = 0;
}

static struct problem
try_asking(struct arena *a, void *asking)
{
	struct asking *q = asking;
	struct place p = q->place;
	struct answer answer = web_get(a,
				       arena_printf(a, "%.*s" API "/applications%s%.*s",
						    FMT(p.root), p.app.n ? "/" : "", FMT(p.app))
					       .p,
				       empty_buffer, take_into_buffer, &q->body);
	struct problem problem = answer.problem;

	jv_free(q->answer);
	q->answer = answer_of(problem.text ? S("") : buf_str(&q->body));
	if (answer.status == NOT_FOUND)
		problem.text =
			p.app.n ? "the History Server has no such application; it may not have found the log yet"
				: "no History Server answers at this address; for a file on the web, use: curl -f ADDRESS | evstat -";
	else if (!problem.text &&
		 jv_get_kind(q->answer) != (p.app.n ? JV_KIND_OBJECT : JV_KIND_ARRAY))
		problem = (struct problem){
			say_wrong_body(buf_str(&q->body),
				       "its answer is cut, or is not a History Server's"),
			str_starts(buf_str(&q->body), "[") || str_starts(buf_str(&q->body), "{")};
	problem.text = say_redirect(a, problem.text, answer);
	return problem;
}

/* An id from the server, as one name of a path; empty if it cannot be one. */
static struct str
name_of(struct arena *a, struct str id)
{
	struct buf text = {0};

	if (!str_is(id, ".") && !str_is(id, "..") && !str_has(id, "/"))
		put_url_part(&text, id);
	return arena_keep(a, &text);
}

static void
add_attempts(struct arena *a, struct remotes *all, const char *address, struct place p, jv app)
{
	struct str id = text_of(a, app, "id"), name = name_of(a, id);
	jv attempts = member_named(app, "attempts");
	/* Attempts are numbered, and a page's name is a word. */
	bool one = p.next.n && is_digit(p.next.p[0]);

	for (int i = length_of(attempts); i--;) {
		jv attempt = jv_array_get(jv_copy(attempts), i);
		struct str own = text_of(a, attempt, "attemptId"), own_name = name_of(a, own);
		bool ended = is_true(attempt, "completed");

		if (!name.n || (own.n && !own_name.n))
			fault("%s: it lists '%.*s', which is left out, since that is no application's id",
			      address, BRIEF(name.n ? own : id));
		else if (!one || str_eq(own_name, p.next))
			PUSH(a, *all,
			     ((struct remote){
				     arena_printf(a, "%.*s" API "/applications/%s%s%s/logs",
						  FMT(p.root), name.p, own.n ? "/" : "", own_name.p)
					     .p,
				     NONE,
				     time_written(
					     text_of(a, attempt, ended ? "endTime" : "lastUpdated")
						     .p,
					     "%Y-%m-%dT%T"),
				     !ended}));
		jv_free(attempt);
	}
	jv_free(attempts);
}

const char *
history_list(struct arena *a, const char *address, struct remotes *all)
{
	struct asking q = {.place = place_of(address), jv_null()};
	const char *problem = with_retries(a, try_asking, &q);

	if (!problem && q.place.app.n)
		add_attempts(a, all, address, q.place, q.answer);
	for (int i = 0; !problem && i < length_of(q.answer); i++) {
		jv app = jv_array_get(jv_copy(q.answer), i);

		add_attempts(a, all, address, q.place, app);
		jv_free(app);
	}
	jv_free(q.answer);
	buf_free(&q.body);
	return !problem && q.place.app.n && !all->n ? "the application has no such attempt"
						    : problem;
}

/* Nothing is passed on before it has proved to be a zip. */
struct zip {
	const char *url;
	struct download *download;
	struct buf held; /* its start; and once that is a zip's, its last bytes */
	bool is_zip;
};

static void
restart_zip(void *zip)
{
	struct zip *z = zip;

	z->held.n = 0;
	z->is_zip = false;
	download_restart(z->download);
}

static void
take_zip(void *zip, struct str bytes)
{
	struct zip *z = zip;

	if (!z->is_zip && z->held.n >= MOST_HELD)
		return;
	buf_add(&z->held, bytes);
	if (!z->is_zip && !str_starts(buf_str(&z->held), "PK"))
		return;
	download_take(z->download, z->is_zip ? bytes : buf_str(&z->held));
	z->is_zip = true;
	if (z->held.n > ZIP_END_BYTES) {
		memmove(z->held.p, z->held.p + z->held.n - ZIP_END_BYTES, ZIP_END_BYTES);
		z->held.n = ZIP_END_BYTES;
	}
}

/* A proxy may end an answer early as if it were whole, but a zip's last record shows that. */
static struct problem
try_zip(struct arena *a, void *zip)
{
	struct zip *z = zip;
	struct answer answer = web_get(a, z->url, restart_zip, take_zip, z);
	struct problem p = answer.problem;

	if (!p.text && !z->is_zip)
		p = (struct problem){
			say_wrong_body(buf_str(&z->held), "what came is no zip of logs"),
			!z->held.n};
	else if (!p.text &&
		 (z->held.n < ZIP_END_BYTES || !str_starts(buf_str(&z->held), "PK\x05\x06")))
		p = (struct problem){"its download was cut", true};
	else if (!p.text)
		p = (struct problem){download_flaw(z->download)};
	p.text = say_redirect(a, p.text, answer);
	return p;
}

const char *
history_fetch(struct arena *a, const char *address, struct download *d)
{
	struct zip z = {address, d};
	const char *problem = with_retries(a, try_zip, &z);

	buf_free(&z.held);
	return problem;
}
