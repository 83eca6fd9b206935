// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * When a command times out, mlx5_core keeps its slot for firmware, but cmd_exec()
 * gives its mailboxes back to their DMA pool. If firmware completes the command
 * after all, its reply lands on the pool's list of free blocks. A later command
 * follows that list, and oopses in dma_pool_alloc().
 */
#include "firmware.h"
#include "trial.h"
#include "unload.h"

#define LATER_QUERIES 8

static int query_port(struct ibv_context *context)
{
	return ibv_query_port(context, 1, &(struct ibv_port_attr){});
}

static void query_after_late_reply(struct trial *t, bool has_mailbox)
{
	struct ibv_context *context = open_device(t);
	int err;

	/* A protection domain's number fits in the command's own slot. */
	inject_fault(t, has_mailbox ? "ACCESS_REG:hang=1" : "ALLOC_PD:hang=1");
	err = has_mailbox ? query_port(context) : ibv_alloc_pd(context) ? 0 : errno;
	if (err != ETIMEDOUT)
		broken(t, "the command did not time out");

	begin_step(t, "ibv_query_port after a late reply");
	tell_adapter(t, "complete");
	for (int i = 0; i < LATER_QUERIES; i++)
		err = query_port(context);
	end_step(t, err);
}

static void reply_in_mailbox(struct trial *t)
{
	query_after_late_reply(t, true);
}

static void reply_in_slot(struct trial *t)
{
	query_after_late_reply(t, false);
}

const struct scenario scenario = {
	.summary = "A reply that comes after its time-out overwrites mailboxes that are free",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "ibv_query_port", .kernel_fault = "dma_pool_alloc+0x" },
	.trigger = reply_in_mailbox,
	.controls = { CONTROL(reply_in_slot) },
	.known = {
		{ "linux<6.2", ABSENT, "the reply lands there too, but the pools keep no pointer in a block" },
		{ "linux>=6.12", REPRODUCED, "not fixed in Linux 7.3.8" },
	},
	.sim = "cmd_timeout_ms=3000,mkey_cache=off",
	.append = "oops=panic",
	/* Linux 5.10 ignores the shorter time-out. */
	.seconds = 120,
	.clean_up = power_cycle_adapter,
};
