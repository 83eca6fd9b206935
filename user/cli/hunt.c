// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "user/hunt/hunt.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

#include "user/cli/cli.h"
#include "user/hunt/intended.h"
#include "user/hunt/workloads.h"
#include "user/lib/util/alloc.h"
#include "user/lib/util/message.h"
#include "user/lib/util/number.h"
#include "vm/host/debian_kernels.h"
#include "vm/host/kernel.h"

static const struct command hunt_command;

#define MAX_MINUTES 525600
#define MAX_JOBS 1024
#define MAX_SHARDS 100000
#define MAX_REPLAYS 100

enum {
	OPTION_OUT = 1,
	OPTION_RESUME,
	OPTION_MINUTES,
	OPTION_TRIALS,
	OPTION_SEED,
	OPTION_JOBS,
	OPTION_SHARD,
	OPTION_FAULTS,
	OPTION_ONLY,
	OPTION_REPLAYS,
	OPTION_INTENDED,
	OPTION_VERSIONS,
	OPTION_LIST,
};

struct arguments {
	struct hunt_request request;
	bool lists, all_versions;
};

static const enum exit_status exit_statuses[] = {
	[HUNT_FOUND_NOTHING] = EXIT_AS_EXPECTED,     [HUNT_FOUND] = EXIT_UNEXPECTED,
	[HUNT_NO_TRIALS] = EXIT_ALL_SKIPPED,	     [HUNT_WRONG_USAGE] = EXIT_USAGE,
	[HUNT_NO_ENVIRONMENT] = EXIT_NO_ENVIRONMENT,
};

static int parse_from_zero(const char *text, unsigned int largest, unsigned int *number)
{
	*number = 0;
	return strcmp(text, "0") ? parse_count(text, largest, number) : 0;
}

static int take_number(const char *option, const char *text, unsigned int smallest,
		       unsigned int largest, unsigned int *number)
{
	if (parse_from_zero(text, largest, number) || *number < smallest)
		return fail(-EINVAL, "--%s '%s' is not a number from %u to %u", option, text,
			    smallest, largest);
	return 0;
}

static int take_minutes(struct hunt_plan *plan, const char *text)
{
	char *end;

	plan->minutes = strtod(text, &end);
	if (*end || !(plan->minutes > 0 && plan->minutes <= MAX_MINUTES))
		return fail(-EINVAL, "--minutes '%s' is not a number above 0 and up to %d", text,
			    MAX_MINUTES);
	return 0;
}

/* A Slurm array counts from 0 or from 1, as its user likes. */
static int take_shard(struct hunt_plan *plan, const char *text)
{
	__autofree char *copy = copy_string(text);
	char *count = copy;
	const char *index = strsep(&count, "/");

	if (!count || parse_count(count, MAX_SHARDS, &plan->shards) ||
	    parse_from_zero(index, plan->shards, &plan->shard))
		return fail(-EINVAL, "--shard '%s' is not I/N with I from 1 to N, such as 2/8",
			    text);
	plan->shard %= plan->shards;
	return 0;
}

static int take_kinds(struct hunt_plan *plan, const char *list)
{
	__autofree char *copy = copy_string(list);

	plan->kinds = 0;
	for (char *rest = copy, *name; (name = strsep(&rest, ","));) {
		if (!strcmp(name, "pair"))
			plan->kinds |= 1U << KIND_PAIR;
		else if (find_fault_kind(name) != KIND_COUNT)
			plan->kinds |= 1U << find_fault_kind(name);
		else if (strcmp(name, "none") != 0)
			return fail(
				-EINVAL,
				"unknown kind of fault '%s'; 'mlx5repro hunt --help' lists them",
				name);
	}
	return 0;
}

static int take_versions(struct arguments *arguments, const char *list)
{
	__autofree char *copy = copy_string(list);

	for (char *rest = copy, *name; (name = strsep(&rest, ","));) {
		if (!strcmp(name, "all"))
			arguments->all_versions = true;
		else if (kernel_check(name))
			return -EINVAL;
		else
			strings_add(&arguments->request.plan->versions, name);
	}
	return 0;
}

static int take_option(void *context, int option, const char *value)
{
	struct arguments *arguments = context;
	struct hunt_request *request = &arguments->request;
	struct hunt_plan *plan = request->plan;

	if (option == OPTION_SEED || option == OPTION_SHARD || option == OPTION_FAULTS)
		request->given |= GAVE_SEARCH;
	switch (option) {
	case OPTION_OUT:
		return take_out_option(&request->out, value);
	case OPTION_MINUTES:
		request->given |= GAVE_MINUTES;
		return take_minutes(plan, value);
	case OPTION_TRIALS:
		request->given |= GAVE_TRIALS;
		return take_number("trials", value, 1, INT_MAX, &plan->max_trials);
	case OPTION_REPLAYS:
		request->given |= GAVE_REPLAYS;
		return take_number("replays", value, 0, MAX_REPLAYS, &plan->replays);
	case OPTION_SEED:
		return take_number("seed", value, 0, UINT_MAX, &plan->seed);
	case OPTION_JOBS:
		return take_number("jobs", value, 1, MAX_JOBS, &request->jobs);
	case OPTION_SHARD:
		return take_shard(plan, value);
	case OPTION_FAULTS:
		return take_kinds(plan, value);
	case OPTION_ONLY:
		strings_add(&plan->only, value);
		return 0;
	case OPTION_INTENDED:
		return read_intended(value, &plan->intended);
	case OPTION_VERSIONS:
		return take_versions(arguments, value);
	default:
		arguments->lists |= option == OPTION_LIST;
		request->resume |= option == OPTION_RESUME;
		return 0;
	}
}

static int list_workloads(void)
{
	struct workloads workloads;
	int err = workloads_load(&workloads);

	for (size_t i = 0; i < workloads.count; i++)
		if (strcmp(workloads.all[i].name, COMMAND_WORKLOAD) != 0)
			printf("%-14s %s\n", workloads.all[i].name, workloads.all[i].summary);
	workloads_free(&workloads);
	return err ? EXIT_NO_ENVIRONMENT : EXIT_SUCCESS;
}

static int check_request(const struct hunt_request *request)
{
	const struct environment *env = &request->plan->env;

	if (env->target != TARGET_SIM)
		return fail(
			-EINVAL,
			"a hunt needs the simulated adapter, so leave out --target %s; 'mlx5repro sweep' works there",
			target_name(env->target));
	if (env->nodes > 1 || env->gdb || env->module_injects)
		return fail(
			-EINVAL,
			"a hunt has one node and the model's faults; give --nodes, --gdb or --injector to a finding's replay");
	if (request->resume && !request->out)
		return fail(-EINVAL, "--resume needs the hunt's folder; name it with --out");
	return 0;
}

/* As many guests as there are processors that we may use, and memory for. */
static unsigned int default_jobs(const struct environment *env)
{
	uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	uint64_t jobs = 1, room = memory / env->memory / 2;
	cpu_set_t allowed;

	if (!sched_getaffinity(0, sizeof(allowed), &allowed))
		jobs = CPU_COUNT(&allowed) / env->cpus;
	return (jobs < room ? jobs : room) ?: 1;
}

static int hunt_with(struct arguments *arguments, int argc, char **argv)
{
	struct hunt_request *request = &arguments->request;
	struct hunt_plan *plan = request->plan;
	int own = 1, first;

	while (own < argc && strcmp(argv[own], "--") != 0)
		own++;
	if (own < argc)
		strings_extend(&plan->command, argv + own + 1);
	first = read_options(&hunt_command, own, argv,
			     &(struct option_reader){ take_option, arguments, &plan->env });
	if (first < 0 || check_request(request))
		return EXIT_USAGE;
	if (arguments->lists)
		return list_workloads();
	for (int i = first; i < own; i++)
		strings_add(&plan->workloads, argv[i]);
	for_each_string(setting, &plan->env.settings)
		if (!after_prefix(setting, "timeout-scale="))
			request->given |= GAVE_SEARCH;
	if (plan->workloads.count || plan->command.count)
		request->given |= GAVE_SEARCH;
	request->jobs = request->jobs ?: default_jobs(&plan->env);
	plan->folder = getcwd(NULL, 0);
	if (!plan->folder) {
		inform_errno("cannot name the working folder");
		return EXIT_NO_ENVIRONMENT;
	}
	if (arguments->all_versions && list_debian_kernels(&plan->versions))
		return EXIT_NO_ENVIRONMENT;
	return exit_statuses[run_hunt(request)];
}

static int hunt_main(int argc, char **argv)
{
	struct hunt_plan plan;
	int status;

	hunt_plan_init(&plan);
	status = hunt_with(&(struct arguments){ .request.plan = &plan }, argc, argv);
	hunt_plan_free(&plan);
	return status;
}

static const struct command hunt_command = {
	.name = "hunt",
	.summary = "Search the error paths of mlx5 and the RDMA core for bugs",
	.usage = "[ENV] [OPTION...] [WORKLOAD...] [-- COMMAND...]",
	.details =
		"Workloads run on the simulated adapter, with a fault at each of their steps in\n"
		"turn. Each finding is cut down, replayed, and written as a scenario. A WORKLOAD\n"
		"may be a glob. With none, all are hunted, or else just your COMMAND.\n"
		"\nOptions:\n"
		"  --list               only name the workloads\n"
		"  --minutes N          how long to search (default 10); replays come after that\n"
		"  --trials N           end the search after N trials\n"
		"  --faults KIND,...    only these: value, fail, persist, timeout, fatal, event,\n"
		"                       kill, remove, alloc, pair; or none\n"
		"  --only PATTERN       only trials whose name has this, such as a command, a step\n"
		"                       or a function that allocates; may be repeated\n"
		"  --seed N             chooses the order of the trials (default 1)\n"
		"  --jobs N             guests at a time (default: one for each processor)\n"
		"  --shard I/N          make only the I'th of N parts of the trials\n"
		"  --replays N          for each finding (default 3); 0 also leaves it uncut\n"
		"  --intended FILE      more reports that the driver gives on purpose\n"
		"  --versions LIST      try each finding on these kernels, such as 6.1,6.12.118,\n"
		"                       or on all that Debian has\n"
		"  --out DIR            where results go (default: a new folder under results/)\n"
		"  --resume             go on with the hunt in DIR\n"
		"\nExit status: 0 nothing found, 1 a finding that is not intended, 2 wrong usage or\n"
		"a command that fails with no fault, 3 the environment could not be made, 4 no\n"
		"workload could run.\n",
	.example = "mlx5repro hunt --kernel 7.3 --minutes 60",
	.options =
		(const struct option[]){
			{ "list", no_argument, NULL, OPTION_LIST },
			{ "minutes", required_argument, NULL, OPTION_MINUTES },
			{ "trials", required_argument, NULL, OPTION_TRIALS },
			{ "faults", required_argument, NULL, OPTION_FAULTS },
			{ "only", required_argument, NULL, OPTION_ONLY },
			{ "seed", required_argument, NULL, OPTION_SEED },
			{ "jobs", required_argument, NULL, OPTION_JOBS },
			{ "shard", required_argument, NULL, OPTION_SHARD },
			{ "replays", required_argument, NULL, OPTION_REPLAYS },
			{ "intended", required_argument, NULL, OPTION_INTENDED },
			{ "versions", required_argument, NULL, OPTION_VERSIONS },
			{ "out", required_argument, NULL, OPTION_OUT },
			{ "resume", no_argument, NULL, OPTION_RESUME },
			{},
		},
	.takes_environment = true,
	.main = hunt_main,
};
REGISTER_COMMAND(hunt_command);
