#include "input/address.h"
#include "base/diag.h"
#include <stdlib.h>

/* Lines of an origin, a tab and a login. The environment, unlike arguments, is closed to other
 * users. */
#define LOGINS "EVSTAT_LOGINS"

static enum store
store_of(struct str scheme)
{
	static const struct {
		const char *scheme;
		enum store store;
	} schemes[] = {{"http", STORE_HISTORY}, {"https", STORE_HISTORY}, {"s3", STORE_S3},
		       {"s3a", STORE_S3},       {"s3n", STORE_S3},        {"gs", STORE_GCS},
		       {"abfs", STORE_AZURE},   {"abfss", STORE_AZURE},   {"wasb", STORE_AZURE},
		       {"wasbs", STORE_AZURE},  {"hdfs", STORE_HDFS},     {"viewfs", STORE_HDFS},
		       {"webhdfs", STORE_HDFS}, {"swebhdfs", STORE_HDFS}};

	for (size_t i = 0; i < COUNT(schemes); i++)
		if (is_word(scheme, schemes[i].scheme))
			return schemes[i].store;
	return STORE_NONE;
}

struct address
address_of(const char *text)
{
	struct str rest = str_of(text);
	struct address a = {store_of(str_take(&rest, ':'))};

	/* Hadoop also takes hdfs:/path. */
	if (!a.store || !str_starts(rest, a.store == STORE_HDFS ? "/" : "//"))
		return (struct address){STORE_NONE};
	a.authority = (struct str){rest.p, 0};
	if (str_drop_prefix(&rest, "//"))
		a.authority = (struct str){rest.p,
					   strcspn(rest.p, a.store == STORE_HISTORY ? "/?#" : "/")};
	a.path = str_from(rest, a.authority.n);
	a.origin = str_span(text, a.path.p);
	return a;
}

static const char *
local_path(const char *text)
{
	struct str path = str_of(text);

	if (!str_drop_prefix(&path, "file:") || !str_starts(path, "/"))
		return text;
	return str_starts(path, "///") ? path.p + 2 : str_starts(path, "//") ? text : path.p;
}

/* As with a slip in its scheme, or a blank before it. */
static bool
is_mistyped_with_login(const char *text)
{
	const char *rest = text + strspn(text, " abcdefghijklmnopqrstuvwxyz3");

	return str_starts(str_of(rest), ":/") && strchr(rest, '@') && strchr(rest + 1, ':');
}

const char *
address_cleaned(struct arena *a, char *text)
{
	struct address given = address_of(text);

	if (!given.store && local_path(text) == text && is_mistyped_with_login(text))
		die(EXIT_USAGE, "an address with a login must start with http:// or https://");
	if (!given.store)
		return local_path(text);

	const char *sign = memrchr(given.authority.p, '@', given.authority.n);
	struct str scheme = str_span(text, given.authority.p),
		   login = sign ? str_span(given.authority.p, sign) : S("");
	/* A password that was not encoded may hold a slash, and so seem to end the host. */
	bool may_go_on = strchr(given.path.p, '@') && str_has(given.authority, ":");

	/* Azure has its container there, and HDFS a port. */
	if (given.store != STORE_HISTORY &&
	    (str_has(login, ":") || (may_go_on && given.store != STORE_HDFS)))
		die(EXIT_USAGE,
		    "%.*s...%s: an address of a store may hold no key; log in with its client, as evfetch(1) says",
		    FMT(scheme), strrchr(text, '@'));
	if (given.store != STORE_HISTORY)
		return text;
	if (may_go_on || (sign && strchr(given.path.p, '@')))
		die(EXIT_USAGE,
		    "it is not clear where this address's host is; in a password write / as %%2F, ? as %%3F and # as %%23, and in a path write @ as %%40");

	const char *rest = sign ? sign + 1 : given.authority.p,
		   *cleaned =
			   arena_printf(a, "%.*s%.*s", FMT(scheme), (int)strcspn(rest, "?#"), rest)
				   .p;
	if (sign)
		setenv(LOGINS,
		       arena_printf(a, "%.*s\t%.*s\n%s", FMT(address_of(cleaned).origin),
				    FMT(login), getenv(LOGINS) ? getenv(LOGINS) : "")
			       .p,
		       true);
	memset(text + scheme.n, '*', strlen(text) - scheme.n);
	return cleaned;
}

struct str
address_login(struct str origin)
{
	for (struct str rest = str_of(getenv(LOGINS)); rest.n;) {
		struct str login = str_take(&rest, '\n');

		if (str_eq(str_take(&login, '\t'), origin))
			return login;
	}
	return S("");
}
