// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdio.h>

#include "descriptor.h"
#include "trial.h"

static char port[80];

/* The driver refuses one that firmware's flow tables cannot count. */
static int enable_optional_counter(struct trial *t)
{
	snprintf(port, sizeof(port), "%s/1", trial_device(t));
	run_tool(t, "rdma", "statistic", "set", "link", port, "optional-counters", "cc_rx_ce_pkts");
	return 0;
}

static int show_port_counters(struct trial *t)
{
	return run_tool(t, "rdma", "statistic", "show", "link", port);
}

static int disable_optional_counters(struct trial *t)
{
	return run_tool(t, "rdma", "statistic", "unset", "link", port, "optional-counters");
}

WORKLOAD(.summary = "The optional counters of a RoCE port",
	 .steps = { STEP(enable_optional_counter), STEP(show_port_counters),
		    STEP(disable_optional_counters) },
	 .sim = "link=roce");
