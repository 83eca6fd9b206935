// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * mlx5_ib maps the pages of an on-demand region with a UMR, under the region's
 * umem_mutex. If that UMR fails, mlx5r_umr_recover() resets the UMR QP on the
 * spot, and ib_modify_qp() allocates with GFP_KERNEL. Reclaim may then invalidate
 * a page of the same region, which takes that mutex. Lockdep reports the cycle
 * once it has seen both a recovery and an invalidation.
 */
#include <sys/mman.h>

#include "firmware.h"
#include "trial.h"

static void invalidate_after_recovery(struct trial *t, unsigned int access)
{
	struct ibv_pd *pd = open_pd(t);
	void *buffer = map_filled(t, page_size(), 0);
	struct ibv_sge page = { .addr = (uintptr_t)buffer, .length = page_size() };
	struct ibv_mr *mr =
		ibv_reg_mr(pd, buffer, page_size(), MR_READ_WRITE | IBV_ACCESS_ON_DEMAND);

	must(t, mr, "registering on demand");
	page.lkey = mr->lkey;
	must_succeed(t,
		     ibv_advise_mr(pd, IBV_ADVISE_MR_ADVICE_PREFETCH_WRITE,
				   IBV_ADVISE_MR_FLAG_FLUSH, &page, 1),
		     "ibv_advise_mr");

	begin_step(t, "invalidating a page, and the failed UMR before it");
	inject_fault(t, "UMR_WQE:syndrome=0x6");
	ibv_reg_mr(pd, buffer, page_size(), MR_READ_WRITE | access);
	end_step(t, madvise(buffer, page_size(), MADV_DONTNEED) ? errno : 0);
}

static void for_on_demand_region(struct trial *t)
{
	invalidate_after_recovery(t, IBV_ACCESS_ON_DEMAND);
}

static void for_pinned_region(struct trial *t)
{
	invalidate_after_recovery(t, 0);
}

const struct scenario scenario = {
	.summary = "Recovering the UMR QP can deadlock with the reclaim of an on-demand page",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL | NEED_DESTRUCTIVE,
	.symptom = { .call = "invalidating",
		     .kernel_fault = "WARNING: possible circular locking dependency" },
	.trigger = for_on_demand_region,
	.controls = { CONTROL(for_pinned_region) },
	.known = { { "linux>=6.12", REPRODUCED, "not fixed in Linux 7.3.8" } },
	.intended_warnings = { "mlx5r_umr_post_send_wait" },
	.append = "mlx5_core.prof_sel=0",
	.seconds = 60,
};
