/* embed.h - files that the Makefile builds into the programs. */
#ifndef BASE_EMBED_H
#define BASE_EMBED_H
#include "base/str.h"

extern const struct str embedded_metrics_yaml, embedded_operators_yaml, embedded_reports_yaml,
	embedded_page_css, embedded_page_js;

#endif
