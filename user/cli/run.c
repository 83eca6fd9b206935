// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/runner/run.h"

#include <errno.h>
#include <string.h>

#include "common/message.h"
#include "common/number.h"
#include "user/cli/cli.h"

#define MOST_REPEATS 10000

/* As git bisect run reads them. */
enum {
	BISECT_SKIP = 125,
	BISECT_ABORT = 128
};

enum {
	OPTION_EXPECT = 1,
	OPTION_OUT,
	OPTION_REPEAT,
	OPTION_RESUME,
	OPTION_BISECT,
	OPTION_DESTRUCTIVE
};

struct arguments {
	struct run_request request;
	bool bisect;
};

static const struct {
	enum exit_status plain;
	int bisect;
} exit_statuses[] = {
	[RUN_AS_EXPECTED] = { EXIT_AS_EXPECTED, EXIT_AS_EXPECTED },
	[RUN_UNEXPECTED] = { EXIT_UNEXPECTED, EXIT_UNEXPECTED },
	[RUN_BROKEN] = { EXIT_UNEXPECTED, BISECT_SKIP },
	[RUN_ALL_SKIPPED] = { EXIT_ALL_SKIPPED, BISECT_SKIP },
	[RUN_WRONG_USAGE] = { EXIT_USAGE, BISECT_ABORT },
	[RUN_NO_ENVIRONMENT] = { EXIT_NO_ENVIRONMENT, BISECT_SKIP },
};

static int take_option(void *context, int option, const char *value)
{
	struct arguments *arguments = context;
	struct run_request *request = &arguments->request;
	struct plan *plan = request->plan;

	switch (option) {
	case OPTION_OUT:
		request->out = value;
		return *value ? 0 : fail(-EINVAL, "--out is empty; name a folder");
	case OPTION_RESUME:
		request->resume = true;
		return 0;
	case OPTION_BISECT:
		arguments->bisect = true;
		return 0;
	case OPTION_EXPECT:
		plan->expect = parse_verdict(value);
		if (plan->expect != REPRODUCED && plan->expect != ABSENT &&
		    strcmp(value, "known") != 0)
			return fail(-EINVAL, "--expect '%s' is not known, reproduced or absent",
				    value);
		break;
	case OPTION_REPEAT:
		if (parse_count(value, MOST_REPEATS, &plan->repeat))
			return fail(-EINVAL, "--repeat '%s' is not a number from 1 to %d", value,
				    MOST_REPEATS);
		break;
	case OPTION_DESTRUCTIVE:
		plan->destructive = true;
		break;
	}
	request->has_plan = true;
	return 0;
}

static enum run_outcome run_with(struct arguments *arguments, struct catalogue *catalogue, int argc,
				 char **argv)
{
	struct run_request *request = &arguments->request;
	struct plan *plan = request->plan;
	int first = read_options(&run_command, argc, argv,
				 &(struct option_reader){ take_option, arguments, &plan->env });

	if (first < 0)
		return RUN_WRONG_USAGE;
	if (arguments->bisect && plan->expect == UNKNOWN)
		return fail(
			RUN_WRONG_USAGE,
			"--bisect needs --expect absent (to find a regression) or --expect reproduced (to find a fix)");
	if (catalogue_load(catalogue))
		return RUN_NO_ENVIRONMENT;
	if (catalogue_select(catalogue, argv + first, &plan->scenarios))
		return RUN_WRONG_USAGE;
	request->has_plan |= first < argc || plan->env.settings.count;
	return run_plan(request);
}

static int run_main(int argc, char **argv)
{
	struct catalogue catalogue = {};
	struct plan plan;
	struct arguments arguments = { .request = { .plan = &plan, .catalogue = &catalogue } };
	enum run_outcome outcome;

	plan_init(&plan);
	outcome = run_with(&arguments, &catalogue, argc, argv);
	catalogue_free(&catalogue);
	plan_free(&plan);
	return arguments.bisect ? exit_statuses[outcome].bisect : (int)exit_statuses[outcome].plain;
}

const struct command run_command = {
	.name = "run",
	.summary = "Run scenarios, and give a verdict with evidence for each",
	.usage = "[ENV] [OPTION...] [PATTERN...]",
	.details =
		"A PATTERN is a glob over scenario names, or a family's name. The default is all.\n"
		"\nOptions:\n"
		"  --expect WHAT        known (the default), reproduced or absent\n"
		"  --out DIR            where results go; %h is the host's name\n"
		"                       (default: a new folder, linked as results/latest)\n"
		"  --repeat N           run each scenario N times\n"
		"  --resume             finish the run in DIR, or in results/latest\n"
		"  --bisect             exit as 'git bisect run' needs; give --expect too\n"
		"  --destructive        on the host, also run what may disturb others\n"
		"\nExit status: 0 all as expected, 1 something unexpected or broken, 2 wrong usage,\n"
		"3 the environment could not be made, 4 everything was skipped.\n",
	.example = "mlx5repro run --target rxe --kernel 6.1 memlock 'fork.child_*'",
	.options =
		(const struct option[]){
			{ "expect", required_argument, NULL, OPTION_EXPECT },
			{ "out", required_argument, NULL, OPTION_OUT },
			{ "repeat", required_argument, NULL, OPTION_REPEAT },
			{ "resume", no_argument, NULL, OPTION_RESUME },
			{ "bisect", no_argument, NULL, OPTION_BISECT },
			{ "destructive", no_argument, NULL, OPTION_DESTRUCTIVE },
			{},
		},
	.takes_environment = true,
	.main = run_main,
};
