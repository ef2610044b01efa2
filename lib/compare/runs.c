#include "compare/compare.h"

void
costed_run_add(struct costed_run *run, struct arena *a, struct reader *in, const struct record *rec)
{
	if (rec->kind == KIND_COST)
		PUSH(a, run->costs, rec_keep_first(a, rec, COST_part + 1));
	else if (rec->kind == KIND_FINDING)
		PUSH(a, run->findings, rec_keep(a, rec));
	else if (rec->kind == KIND_SUMMARY && run->summary)
		reader_fault(in, "the summary of %.*s is given twice; give it once",
			     FMT(rec_text(rec, FIELD_app)));
	else if (rec->kind == KIND_SUMMARY)
		run->summary = rec_keep(a, rec);
}

const char *const side_names[] = {"before", "after", NULL};

double
median_value(double *values, size_t count)
{
	sort_elements(values, count, sizeof(*values), by_amount);
	return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : 0;
}

bool
have_costs(struct costed_runs runs)
{
	EACH (run, runs)
		if (!(*run)->costs.n || !rec_text((*run)->summary, SUMMARY_workingTime).n)
			return false;
	return runs.n;
}
