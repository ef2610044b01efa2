/* buckets.c - S3, Google Cloud Storage and Azure, through rclone, which finds the user's login as
 * each cloud's own client does. */
#include "evfetch/answers.h"
#include "evfetch/stores.h"
#include <stdlib.h>
#include <unistd.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_$"
#define RCLONE(...) \
	((struct client){(const char *const[]){"rclone", "--retries=1", "--low-level-retries=3", \
					       __VA_ARGS__, NULL}, \
			 .install = "install it, as with apt install rclone"})

static bool
has_variable_like(const char *start)
{
	for (char **variable = environ; *variable; variable++)
		if (str_starts(str_of(*variable), start))
			return true;
	return false;
}

static bool
is_name(struct str name)
{
	return name.n && strspn(name.p, NAME_LETTERS) >= name.n && name.p[0] != '.';
}

/* Old releases of rclone do not read the variables in which AWS's own tools take an endpoint, and
 * fail if there is one for certificates. */
static const char *
prepare_s3(void)
{
	const char *endpoint = getenv("AWS_ENDPOINT_URL_S3") ? getenv("AWS_ENDPOINT_URL_S3")
							     : getenv("AWS_ENDPOINT_URL"),
		   *bundle = getenv("AWS_CA_BUNDLE");

	if (endpoint)
		setenv("RCLONE_S3_ENDPOINT", endpoint, false);
	if (bundle) {
		setenv("RCLONE_CA_CERT", bundle, false);
		unsetenv("AWS_CA_BUNDLE");
	}
	setenv("RCLONE_S3_PROVIDER", getenv("RCLONE_S3_ENDPOINT") ? "Other" : "AWS", false);
	setenv("RCLONE_S3_ENV_AUTH", "true", false);
	return "s3";
}

/* Here and for Azure, a user who has set any of rclone's variables has chosen another way to log
 * in. */
static const char *
prepare_gcs(void)
{
	if (!has_variable_like("RCLONE_GCS_"))
		setenv("RCLONE_GCS_ENV_AUTH", "true", false);
	return "gcs";
}

/* The host is ACCOUNT.dfs.core.windows.net, or has blob for dfs, or is in another of Azure's
 * clouds. */
static const char *
prepare_azure(struct arena *a, struct str host)
{
	struct str cloud = host, account = str_take(&cloud, '.');

	str_take(&cloud, '.');
	if (!is_name(host) || !cloud.n)
		return NULL;
	if (!has_variable_like("RCLONE_AZUREBLOB_"))
		setenv("RCLONE_AZUREBLOB_ENV_AUTH", "true", false);
	setenv("RCLONE_AZUREBLOB_ACCOUNT", arena_str(a, account).p, true);
	if (!str_is(cloud, "core.windows.net"))
		setenv("RCLONE_AZUREBLOB_ENDPOINT",
		       arena_printf(a, "https://%.*s.blob.%.*s", FMT(account), FMT(cloud)).p,
		       false);
	return "azureblob";
}

/* ":s3:bucket/path", which needs no remote in rclone's own file, and is never an option. NULL if it
 * names no bucket. */
static const char *
remote_of(struct arena *a, const char *address)
{
	struct address at = address_of(address);
	struct str host = at.authority,
		   bucket = at.store == STORE_AZURE ? str_take(&host, '@') : at.authority;
	const char *backend = at.store == STORE_S3    ? prepare_s3()
			      : at.store == STORE_GCS ? prepare_gcs()
						      : prepare_azure(a, host);

	return backend && is_name(bucket)
		       ? arena_printf(a, ":%s:%.*s%.*s", backend, FMT(bucket), FMT(at.path)).p
		       : NULL;
}

static const char *
say_form(const char *address)
{
	return address_of(address).store == STORE_AZURE
		       ? "an address in Azure has the form abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH"
		       : "this names no bucket";
}

/* With these flags one request lists a thousand objects, and none is asked about by itself. */
static const char *
ask(struct arena *a, const char *remote, const char *how, jv *answer)
{
	struct buf text = {0};
	const char *problem = list_by(
		a, RCLONE("lsjson", how, "--no-mimetype", "--use-server-modtime", remote), &text);

	*answer = answer_of(buf_str(&text));
	buf_free(&text);
	return problem || jv_is_valid(*answer) ? problem : "rclone's listing is no JSON";
}

static struct remote
file_of(struct arena *a, jv entry, const char *address)
{
	return (struct remote){address, integer_of(entry, "Size"),
			       time_written(text_of(a, entry, "ModTime").p, "%Y-%m-%dT%T")};
}

/* A bucket has no folders, so rclone calls whatever is not there an empty one. */
const char *
bucket_list(struct arena *a, const char *address, struct remotes *all)
{
	const char *remote = remote_of(a, address);
	jv answer = jv_null();

	if (!remote)
		return say_form(address);

	const char *problem =
		str_ends(str_of(address), "/") ? NULL : ask(a, remote, "--stat", &answer);
	bool is_file =
		!problem && jv_get_kind(answer) == JV_KIND_OBJECT && !is_true(answer, "IsDir");

	if (is_file)
		PUSH(a, *all, file_of(a, answer, address));
	jv_free(answer);
	if (problem || is_file)
		return problem;
	problem = ask(a, remote, "--recursive", &answer);
	for (int i = 0; !problem && i < length_of(answer); i++) {
		jv entry = jv_array_get(jv_copy(answer), i);

		if (!is_true(entry, "IsDir"))
			add_beneath(a, all, address, text_of(a, entry, "Path"),
				    file_of(a, entry, NULL));
		jv_free(entry);
	}
	problem =
		problem || length_of(answer) ? problem
		: strpbrk(address, "*?")
			? "the store has no such file or folder; patterns are not expanded, so name their folder"
			: "the store has no such file or folder";
	jv_free(answer);
	return problem;
}

const char *
bucket_fetch(struct arena *a, const char *address, struct download *d)
{
	const char *remote = remote_of(a, address),
		   *problem = remote ? copy_by(a, RCLONE("cat", remote), d) : say_form(address);
	struct remotes now = {0};

	/* rclone gives nothing, and no error, for a file that has gone since it was listed. */
	return problem || d->sent ? problem : bucket_list(a, address, &now);
}
