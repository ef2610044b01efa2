#include "statdiff/costs.h"
#include "record/brackets.h"
#include "statdiff/mishaps.h"

struct costed_runs
read_costs(struct arena *a, char *path, const struct model *side, size_t most_failures,
	   struct plans *plans)
{
	struct costed_runs runs = {0};
	struct brackets apps = {0};
	struct reader in;
	struct record rec;

	reader_open(&in, (char *const[]){path, NULL}, "rollup --by cost,finding STATE > COSTS",
		    NULL);
	while (reader_next_sound(&in, &rec)) {
		struct bracket *b = rec.kind == KIND_UNKNOWN ? NULL : brackets_note(&apps, &rec);

		if (b && kinds[rec.kind].writer < BY_ROLLUP)
			reader_misplaced(&in, &rec, BY_ROLLUP);
		else if (b && rec.kind == KIND_PLANNODE)
			plans_add(plans, a, &rec);
		else if (b)
			costed_run_add(b->owner = b->owner ? b->owner : NEW(a, struct costed_run),
				       a, &in, &rec);
	}

	bool whole = apps.all.n && !in.faults && brackets_closed(&apps, &in);
	for (size_t i = 0; whole && i < side->apps.n; i++) {
		const struct bracket *b = map_get(&apps.by_app, side->apps.at[i]->name);
		const struct costed_run *run = b ? b->owner : NULL;

		if (!(whole = run && run->summary))
			fault("%s has no costs of %.*s; use: %s", path, FMT(side->apps.at[i]->name),
			      in.usage);
		else if (failures_of(side->apps.at[i]) <= most_failures)
			PUSH(a, runs, run);
	}
	reader_close(&in);
	arena_free(&apps.arena);
	return whole ? runs : (struct costed_runs){0};
}
