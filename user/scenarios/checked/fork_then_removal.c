// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A fork copies a context's mappings of the adapter, and takes the context's
 * disassociation_lock for each while it holds mmap_lock. The removal of a device
 * takes the two locks the other way round. A fork during a removal can so deadlock,
 * which lockdep reports once it has seen each order. No fault is injected.
 *
 * Linux a44a3f175eae ("RDMA/uverbs: Fix mmap_lock/disassociation_lock circular
 * dependency") is the fix.
 */
#include "firmware.h"
#include "trial.h"
#include "unload.h"

static void remove_under_context(struct trial *t, bool has_forked)
{
	struct ibv_pd *pd = open_pd(t);

	create_qp(t, pd, create_cq(t, pd->context));
	if (has_forked)
		kill_child(t, start_holder(t, NULL, NULL));

	begin_step(t, "unbinding mlx5_core under a context");
	end_step(t, -unbind_mlx5_core());
}

static void after_fork(struct trial *t)
{
	remove_under_context(t, true);
}

static void without_fork(struct trial *t)
{
	remove_under_context(t, false);
}

const struct scenario scenario = {
	.summary = "A fork and the removal of a device take two locks in opposite orders",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL | NEED_DESTRUCTIVE,
	.symptom = { .call = "unbinding", .kernel_fault = "disassociation_lock" },
	.trigger = after_fork,
	.controls = { CONTROL(without_fork) },
	.known = {
		{ "linux>=7.3", ABSENT, "the lock is gone" },
		{ "linux=6.12", REPRODUCED, "not fixed in Linux 6.12.122" },
	},
	/* Filling the key cache after each bind would take such a kernel half a minute. */
	.append = "mlx5_core.prof_sel=0",
	.seconds = 120,
	.clean_up = power_cycle_adapter,
};
