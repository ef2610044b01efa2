/* outdir.h - an application's report folder, whose files appear whole or not at all. */
#ifndef REPORT_OUTDIR_H
#define REPORT_OUTDIR_H
#include "base/arena.h"

/* What a folder has beside its tables. */
#define STATE_FILE "state.tsv"
#define PAGE_FILE "report.html"
#define SUMMARY_FILE "summary.tsv"
/* And what lies beside the folders. */
#define INDEX_FILE "index.html"
#define LIST_FILE "applications.csv"

/* How every release has started these files, which is how they are told from a user's own. */
#define PAGE_OPENING \
	"<!DOCTYPE html>\n<html lang=en><head><meta charset=utf-8>\n" \
	"<meta name=viewport content=\"width=device-width, initial-scale=1\">\n" \
	"<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
#define LIST_OPENING "app,appId,name,status,problems,covers,sparkVersion,"
#define STATE_OPENING "#begin\tapp\t"
#define SUMMARY_OPENING "#summary\tapp\t"

struct report_file {
	const char *name;
	struct str opening; /* for a table, its header */
	struct str bytes;   /* empty to remove the file */
};

/* DIR/application, with whatever could lead out of DIR, hide the folder or take a list's name, as
 * %XX. */
struct str outdir_path(struct arena *a, const char *dir, struct str escaped_app);

/* Whether a file is ours, or is not there. Says why not. */
bool outdir_may_replace(const char *folder, const char *name, struct str opening);

/* Replaces none of the files unless all are ours and could be written. Reports why not, and sets
 * errno. */
bool outdir_publish(const char *path, const struct report_file *files, size_t count);

#endif
