// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * mlx5_ib makes the completions of the management QP in software, with memory
 * that it allocates in an interrupt. If there is none, generate_completions()
 * warns and drops the completion. The MAD layer then waits for that send for
 * ever, so that its sender cannot exit, and the driver cannot be unbound.
 */
#include "trial.h"
#include "workload.h"

static void query_port(struct trial *t, bool lacks_memory)
{
	if (run_tool(t, "perfquery", "1") == PROGRAM_NOT_FOUND)
		skip(t, "needs perfquery (infiniband-diags)");
	if (lacks_memory)
		fail_allocations_in(t, "mlx5_ib_generate_wc", 0);
	begin_step(t, "perfquery, which sends one datagram");
	run_tool(t, "perfquery", "1");
	end_allocation_fault(t);
	end_step(t, 0);
}

static void without_memory(struct trial *t)
{
	query_port(t, true);
}

static void with_memory(struct trial *t)
{
	query_port(t, false);
}

const struct scenario scenario = {
	.summary = "A sender of management datagrams hangs if memory runs out for a completion",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL | NEED_DESTRUCTIVE,
	.symptom = { .call = "perfquery", .hang = true, .hang_seconds = 20, .unkillable = true },
	.trigger = without_memory,
	.controls = { CONTROL(with_memory) },
	.known = { { "linux>=6.12", REPRODUCED, "not fixed in Linux 7.3.8" } },
	.intended_warnings = { "generate_completions" },
	.seconds = 60,
};
