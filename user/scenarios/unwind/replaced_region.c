// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Where mlx5_ib cannot change a region in place, ibv_rereg_mr() makes a new one
 * and the core destroys the old. If firmware refuses that, rdma_assign_uobject()
 * means to keep the old region until the context closes. But it stays locked for
 * its destruction, and the close warns that somebody is still using it.
 */
#include "firmware.h"
#include "trial.h"

static void close_after_refusal(struct trial *t, bool replaces)
{
	struct ibv_pd *pd = open_pd(t);
	void *buffer = map_filled(t, 2 * page_size(), 0);
	struct ibv_mr *mr = reg_mr(t, pd, buffer, page_size());

	inject_fault(t, "DESTROY_MKEY:status=0x1");
	if (replaces)
		ibv_rereg_mr(mr, IBV_REREG_MR_CHANGE_TRANSLATION, NULL, buffer, 2 * page_size(), 0);
	else
		ibv_dereg_mr(mr);

	begin_step(t, "ibv_close_device after a refused %s", replaces ? "rereg" : "dereg");
	end_step(t, ibv_close_device(pd->context));
}

static void in_rereg(struct trial *t)
{
	close_after_refusal(t, true);
}

static void in_dereg(struct trial *t)
{
	close_after_refusal(t, false);
}

const struct scenario scenario = {
	.summary = "Closing a context warns after firmware kept the key that ibv_rereg_mr replaced",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "ibv_close_device", .kernel_fault = "__uverbs_cleanup_ufile+0x" },
	.trigger = in_rereg,
	.controls = { CONTROL(in_dereg) },
	.known = {
		{ "linux<5.11", ABSENT, "it changes every region in place" },
		{ "linux>=6.1", REPRODUCED, "not fixed in Linux 7.3.8" },
	},
	.sim = "mkey_cache=off",
	/* Linux 5.10 loses the region over the refusal, and the core then gives up on it. */
	.intended_warnings = { "uverbs_destroy_ufile_hw" },
	.strands_objects = true,
	.clean_up = restore_adapter,
};
