#include "rollup/study/measures.h"
#include "model/series.h"

#define MEASURE_NAME(name) #name,

struct measure_index
measure_index_of(struct arena *a, const struct app *app)
{
	static const char *const names[] = {MEASURES(MEASURE_NAME) NULL};
	struct measure_index index = {0};

	EACH (k, app->metrics.all) {
		const struct metric *m = &(*k)->m;
		int measure = m->source == SOURCE_TASK || metric_is_gpu(m)
				      ? str_index(m->name, names)
				      : -1;

		while (measure >= 0 && index.by_rank.n <= (*k)->rank)
			PUSH(a, index.by_rank, MEASURE_COUNT);
		if (measure >= 0)
			index.by_rank.at[(*k)->rank] = (unsigned char)measure;
	}
	return index;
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
measure_stage(const struct measure_index *index, const struct group *stage, struct measures *m)
{
	*m = (struct measures){0};
	EACH_SERIES (s, stage) {
		size_t rank = s->metric->rank,
		       at = rank < index->by_rank.n ? index->by_rank.at[rank] : MEASURE_COUNT;

		if (at == MEASURE_COUNT || s->metric->m.type.n)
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
