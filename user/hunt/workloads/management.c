// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdio.h>

#include "descriptor.h"
#include "trial.h"

static int ask(struct trial *t, const char *tool, const char *option, const char *target)
{
	int status = run_tool(t, tool, "-t", "200", option, target);

	if (status == PROGRAM_NOT_FOUND)
		skip(t, "needs %s (infiniband-diags)", tool);
	return status;
}

static int ask_subnet_agent(struct trial *t)
{
	return ask(t, "smpquery", "portinfo", "1");
}

static int ask_performance_agent(struct trial *t)
{
	return ask(t, "perfquery", "-x", "1");
}

static int describe_node(struct trial *t)
{
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), "/sys/class/infiniband/%s/node_desc", trial_device(t));
	file = fopen(path, "we");
	return !file || fputs("mlx5sim simulated adapter", file) < 0 || fclose(file);
}

WORKLOAD(.summary = "Management datagrams, from the tools of a fabric's administrator",
	 .steps = { STEP(ask_subnet_agent), STEP(ask_performance_agent), STEP(describe_node) });
