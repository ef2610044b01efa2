#include "evfetch/web.h"
#include "base/diag.h"
#include "input/address.h"
#include <ctype.h>
#include <stdlib.h>

enum { MOST_REDIRECTS = 5, UNAUTHORISED = 401, FORBIDDEN = 403 };

/* What curl writes on its standard error when it is done. */
#define MARK "\nevfetch-answer "

enum login { NO_LOGIN, USUAL_LOGIN, KERBEROS };

static void
put_option(struct buf *to, const char *name, struct str value)
{
	buf_printf(to, "%s = \"", name);
	for (size_t i = 0; i < value.n; i++) {
		buf_add(to, value.p[i] == '"' || value.p[i] == '\\' ? S("\\") : S(""));
		buf_add(to, value.p[i] == '\n' ? S("\\n") : (struct str){value.p + i, 1});
	}
	buf_add(to, S("\"\n"));
}

static struct str
decoded(struct arena *a, struct str text)
{
	char *bytes = NEW_ARRAY(a, char, text.n + 1);
	size_t n = 0;

	for (size_t i = 0; i < text.n; i++, n++) {
		bytes[n] = text.p[i];
		if (text.p[i] == '%' && i + 2 < text.n && isxdigit((unsigned char)text.p[i + 1]) &&
		    isxdigit((unsigned char)text.p[i + 2])) {
			bytes[n] = (char)strtol((char[]){text.p[i + 1], text.p[i + 2], '\0'}, NULL,
						16);
			i += 2;
		}
	}
	return (struct str){bytes, n};
}

static void
put_headers(struct buf *to)
{
	for (struct str rest = str_of(getenv("EVSTAT_HEADER")); rest.n;) {
		struct str header = str_take(&rest, '\n'), value = header,
			   name = str_take(&value, ':');

		str_drop_suffix(&header, "\r");
		/* curl would take a line that starts with @ for a file's name. */
		if (header.n && (!value.n || str_has(name, " ") || str_starts(name, "@")))
			die(EXIT_USAGE,
			    "each line of EVSTAT_HEADER must be a whole header, such as 'Authorization: Bearer TOKEN'");
		if (header.n)
			put_option(to, "header", header);
	}
}

/* curl reads all this from its standard input, since anyone can see a program's arguments. */
static struct str
options_for(struct arena *a, const char *url, enum login login)
{
	struct str user = address_login(address_of(url).origin);
	struct buf text = {0};

	put_option(&text, "url", str_of(url));
	put_option(&text, "write-out", S("%{stderr}" MARK "%{http_code} %{redirect_url}"));
	buf_add(&text,
		S("silent\nshow-error\nfail\ngloboff\nno-buffer\nno-location\nproto = \"=http,https\"\nconnect-timeout = 30\n"));
	if (login != NO_LOGIN)
		put_headers(&text);
	if (login == KERBEROS)
		buf_add(&text, S("negotiate\nuser = \":\"\n"));
	else if (login == USUAL_LOGIN && user.n)
		put_option(&text, "user",
			   arena_printf(a, "%.*s%s", FMT(decoded(a, user)),
					str_has(user, ":") ? "" : ":"));
	else if (login == USUAL_LOGIN)
		buf_add(&text, S("netrc-optional\n"));
	return arena_keep(a, &text);
}

static bool
is_passing(int http_status, struct ending e)
{
	/* No connection, an answer that broke off, or a timeout; see curl(1). */
	static const int passing[] = {7, 16, 18, 28, 35, 52, 55, 56, 92};

	for (size_t i = 0; i < COUNT(passing); i++)
		if (e.status == passing[i])
			return true;
	return e.stalled || http_status == 408 || http_status == 429 ||
	       (http_status >= 500 && http_status != 501);
}

/* `next` gets the address that it redirects to, if it does. */
static struct answer
request(struct arena *a, struct client curl, const char *url, enum login login, const char **next)
{
	/* The user's .curlrc may hold credentials too. */
	const char *const words[] = {"curl", login == NO_LOGIN ? "--disable" : "--silent",
				     "--config", "-", NULL};

	curl.words = words;
	curl.input = options_for(a, url, login);

	struct ending e = client_run(a, &curl);
	struct str rest = str_after(e.said, MARK),
		   said = {e.said.p, rest.n ? e.said.n - rest.n - strlen(MARK) : e.said.n};
	struct answer answer = {.status =
					rest.n ? (int)strtol(str_take(&rest, ' ').p, NULL, 10) : 0};

	*next = rest.n && answer.status / 100 == 3 && !e.status ? arena_str(a, rest).p : NULL;
	/* Its first line has the cause, and any others only advice. */
	e.said = str_take(&said, '\n');
	answer.problem.passing = is_passing(answer.status, e);
	if (answer.status >= 300 && !*next)
		answer.problem.text =
			arena_printf(a, "the server answered HTTP %d", answer.status).p;
	else if (e.status || e.stalled)
		answer.problem.text = say_ending(a, &curl, e);
	return answer;
}

/* With no login and no query, either of which may be a secret. */
static const char *
plain(struct arena *a, const char *url)
{
	struct address at = address_of(url);

	return !at.store ? "an address that is not of the web"
			 : arena_printf(a, "%.*s%.*s%.*s", FMT(str_span(url, at.authority.p)),
					FMT(str_after_last(at.authority, '@')),
					(int)strcspn(at.path.p, "?#;"), at.path.p)
				   .p;
}

struct answer
web_get(struct arena *a, const char *url, void (*restart)(void *), void (*take)(void *, struct str),
	void *context)
{
	struct client curl = {.install = "install it, as with apt install curl", take, context};
	struct str home = address_of(url).origin;
	const char *elsewhere = NULL;

	for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
		bool at_home = str_eq(address_of(plain(a, url)).origin, home);
		const char *next;

		restart(context);

		struct answer answer =
			request(a, curl, url, at_home ? USUAL_LOGIN : NO_LOGIN, &next);
		if (answer.status == UNAUTHORISED && at_home) {
			restart(context);
			answer = request(a, curl, url, KERBEROS, &next);
			answer.status = answer.status ? answer.status : UNAUTHORISED;
		}
		if (answer.status == UNAUTHORISED || answer.status == FORBIDDEN)
			answer.problem = (struct problem){
				arena_printf(
					a, "the server %s (HTTP %d); %s",
					answer.status == FORBIDDEN
						? "forbids it"
						: "wants a login that it accepts",
					answer.status,
					at_home ? "log in by ~/.netrc, EVSTAT_HEADER or kinit"
						: "credentials do not follow a redirect to another host, so name that one")
					.p};
		answer.elsewhere = elsewhere;
		if (!next)
			return answer;
		elsewhere = plain(a, url = next);
		if (address_of(url).store != STORE_HISTORY)
			break;
	}
	return (struct answer){{"its redirects lead to no answer"}, .elsewhere = elsewhere};
}
