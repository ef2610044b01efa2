#include "rollup/study/measures.h"
#include "model/series.h"

#define MEASURE_NAME(name) #name,

void
name_measures(struct glossary *g)
{
	static const char *const names[] = {MEASURES(MEASURE_NAME) NULL};

	EACH (k, g->all) {
		const struct metric *m = &(*k)->m;

		(*k)->measure = !m->type.n && (m->source == SOURCE_TASK || metric_is_gpu(m))
					? str_index(m->name, names)
					: -1;
	}
}

double
series_amount(const struct series *s)
{
	int128 total = series_total(s);

	return total <= 0 ? 0
			  : to_double(total) /
				    to_double(power_of_ten(metric_shown_places(&s->metric->m)));
}

void
measure_stage(const struct group *stage, struct measures *m)
{
	*m = (struct measures){0};
	EACH_SERIES (s, stage) {
		int at = s->metric->measure;

		if (at < 0)
			continue;
		m->sum[at] += series_amount(s);
		m->series[at] = *s;
	}
}

double
gpu_spill_ms(const struct measures *m)
{
	return MAX(m->sum[M_gpuSpillToHostTime], m->sum[M_gpuSpillToDiskTime]) +
	       m->sum[M_gpuSpillBlockTime];
}
