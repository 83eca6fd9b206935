// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Turning on one of a RoCE port's optional counters makes a flow counter in
 * firmware. If firmware refuses, mlx5_ib_modify_stat() returns the error, but
 * leaves its code where the counter's address belongs. The next reading of the
 * port's statistics follows it as a pointer, and so does an unbind.
 *
 * The simulated adapter has no RDMA flow tables, so the counter is not turned on
 * in the control either. The driver finds that out after it has made the counter.
 */
#include <stdio.h>

#include "firmware.h"
#include "trial.h"
#include "workload.h"

static void show_statistics_after(struct trial *t, const char *fault)
{
	char port[80];
	int lacks_them;

	snprintf(port, sizeof(port), "%s/1", trial_device(t));
	lacks_them = run_tool(t, "rdma", "statistic", "mode", "supported", "link", port);
	if (lacks_them == PROGRAM_NOT_FOUND)
		skip(t, "needs rdma (iproute2)");
	if (fault && !lacks_them)
		inject_fault(t, fault);
	run_tool(t, "rdma", "statistic", "set", "link", port, "optional-counters", "cc_rx_ce_pkts");

	begin_step(t, "rdma statistic show");
	end_step(t, run_tool(t, "rdma", "statistic", "show", "link", port) ? EIO : 0);
}

static void counter_refused(struct trial *t)
{
	show_statistics_after(t, "ALLOC_FLOW_COUNTER:status=0x8");
}

static void counter_made(struct trial *t)
{
	show_statistics_after(t, NULL);
}

const struct scenario scenario = {
	.summary = "Reading a port's statistics oopses after firmware refused an optional counter",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "rdma statistic show", .kernel_fault = "mlx5_fc_query+0x" },
	.trigger = counter_refused,
	.controls = { CONTROL(counter_made) },
	.known = {
		{ "linux<5.16", ABSENT, "it has no optional counters" },
		{ "linux>=5.16", REPRODUCED, "not fixed in Linux 7.3.8" },
	},
	.sim = "link=roce",
	.append = "oops=panic",
	.clean_up = restore_adapter,
};
