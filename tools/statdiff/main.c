/* statdiff - two saved states in; records of what changed out, and a verdict for CI. */
#include "base/cli.h"
#include "model/load.h"
#include "record/brackets.h"
#include "statdiff/changes.h"
#include "statdiff/costs.h"
#include "statdiff/gate.h"
#include "statdiff/sets.h"
#include <signal.h>

static const struct cli cli = {
	.tool = "statdiff",
	.example = "evparse LOG | accumnorm | stagestat > state.tsv; statdiff before.tsv after.tsv",
	.help = "usage: statdiff [--fail-over METRIC[:sum|max|p95]=LIMIT]... [--by app|sql]\n"
		"                [--allow-partial] [--sets | --pair ID=ID...] [--catalog FILE]...\n"
		"                BEFORE AFTER [BEFORE_COSTS AFTER_COSTS]\n"
		"Compare two of stagestat's saved states, query by query and stage by stage.\n"
		"Given what rollup --by cost,finding,plan makes of each, compare those too.\n\n"
		"  --fail-over RULE  exit 3 past this limit, or if a query newly fails or is missing.\n"
		"                    LIMIT is a growth (10%, +30s) or an amount not to exceed (2GiB)\n"
		"  --by app|sql      hold the application (the default) or each query to the limits\n"
		"  --allow-partial   judge logs that are partial, or filtered differently\n"
		"  --sets            each state holds several runs; tell what changed beyond their noise\n"
		"  --pair ID=ID      compare this query of the first run with that of the second\n"
		"  --catalog FILE    more declared metrics, timers and operators\n"
		"  --help, --version\n\n"
		"Example: statdiff --fail-over wallTime=10% before.tsv after.tsv | statview\n",
	.options = (const struct option[]){{"fail-over", required_argument, NULL, 'f'},
					   {"by", required_argument, NULL, 'b'},
					   {"allow-partial", no_argument, NULL, 'p'},
					   {"sets", no_argument, NULL, 's'},
					   {"pair", required_argument, NULL, 'm'},
					   {"catalog", required_argument, NULL, 'c'},
					   CLI_COMMON_OPTIONS},
};

/* The application of a saved state, or the soundest of several; NULL, after saying why, if it has
 * more than it may. */
static const struct app *
load(struct model *m, char *path, const struct knowledge *k, bool sets)
{
	char *paths[] = {path, NULL};
	struct reader in;

	reader_open(&in, paths, cli.example, NULL);

	bool loaded = model_load(m, &in, k, false);
	reader_close(&in);
	if (loaded && m->apps.n > 1 && !sets)
		fault("%s holds %zu applications, and a comparison takes one on each side; for several, use evstat diff OLD... --vs NEW..., or statdiff --sets",
		      path, m->apps.n);
	return loaded && (sets || m->apps.n == 1) ? soundest_run(m) : NULL;
}

static void
add_pair(struct comparison *c, const char *option)
{
	struct str after = str_of(option), before = str_take(&after, '=');
	struct hand_pair pair;

	if (!parse_int(before, &pair.ids[BEFORE]) || !parse_int(after, &pair.ids[AFTER]))
		cli_refuse("--pair takes the ids of two queries, such as 3=5, not '%s'", option);
	PUSH(&c->arena, c->by_hand, pair);
}

static bool
can_judge_all(const struct model *models)
{
	bool can = true;

	for (size_t i = 0; i < MAX(models[BEFORE].apps.n, models[AFTER].apps.n) && can; i++)
		can = gate_can_judge(models[BEFORE].apps.at[i % models[BEFORE].apps.n],
				     models[AFTER].apps.at[i % models[AFTER].apps.n]);
	return can;
}

static int
report(struct comparison *c, const struct model *models, struct gate *gate, bool allow_partial,
       char **cost_paths)
{
	const struct app *after = c->app.groups[AFTER]->app;
	bool judged = gate->rules.n && (allow_partial || can_judge_all(models)),
	     many = models[BEFORE].apps.n + models[AFTER].apps.n > SIDES, passed;
	/* The verdict must outlive a reader that leaves early, as head does. */
	struct out out = {.outlet.outlives_reader = true};
	struct costed_runs costs[SIDES] = {0};
	struct plans plans[SIDES] = {0};

	for (enum side side = BEFORE; *cost_paths && side < SIDES; side++) {
		plans[side] = plans_wanted(c, side);
		costs[side] = read_costs(&c->arena, cost_paths[side], &models[side],
					 many ? usual_failures(models) : SIZE_MAX, &plans[side]);
	}
	signal(SIGPIPE, SIG_IGN);
	bracket_open(&out, after->name, many ? "sets" : "diff");
	write_mishaps(&out, after->name, models, many);
	if (many) {
		passed = compare_sets(&out, c, models, gate, judged);
	} else {
		passed = !judged || gate_passes(gate, c, &out);
		write_changes(&out, c);
	}
	write_shifts(&out, after->name, costs);
	write_outcomes(&out, after->name, costs);
	write_counterparts(&out, c, plans);
	bracket_close(&out, after->name, out.written);
	out_free(&out);
	return passed ? cli_finish() : EXIT_OVER_LIMIT;
}

int
main(int argc, char **argv)
{
	struct catalog catalog = {0};
	struct comparison comparison = {.operators = &catalog.operators};
	struct gate gate = {0};
	struct model models[SIDES];
	bool allow_partial = false, sets = false;
	int status = EXIT_FAULT;

	cli_start(&cli);
	catalog_add_builtin(&catalog);
	catalog_add_builtin_operators(&catalog);
	for (int code; (code = cli_option(&cli, argc, argv)) != -1;) {
		if (code == 'f')
			gate_add_rule(&gate, optarg);
		else if (code == 'b')
			gate.by_query = cli_choice("--by", str_of(optarg),
						   (const char *const[]){"app", "sql", NULL});
		else if (code == 'm')
			add_pair(&comparison, optarg);
		else if (code == 's')
			sets = true;
		else if (code == 'c')
			catalog_add_file(&catalog, optarg);
		else
			allow_partial = true;
	}
	if (sets && comparison.by_hand.n)
		cli_refuse("--pair is for one run against one, since ids differ from run to run");
	if (argc - optind != SIDES && argc - optind != 2 * SIDES)
		cli_refuse("two saved states are needed; usage: statdiff BEFORE AFTER");

	const struct app *before = load(&models[BEFORE], argv[optind], &catalog.knowledge, sets),
			 *after = load(&models[AFTER], argv[optind + 1], &catalog.knowledge, sets);
	if (before && after && models[BEFORE].covers != models[AFTER].covers) {
		fault("one state covers '%s' tasks and the other '%s'; make both with the same stagestat --tasks",
		      covers_names[models[BEFORE].covers], covers_names[models[AFTER].covers]);
	} else if (before && after && compare_runs(&comparison, before, after)) {
		gate_resolve(&gate, &catalog, &comparison);
		status = report(&comparison, models, &gate, allow_partial, argv + optind + SIDES);
	}
	model_free(&models[BEFORE]);
	model_free(&models[AFTER]);
	comparison_free(&comparison);
	arena_free(&gate.arena);
	catalog_free(&catalog);
	return status;
}
