// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A release build of libfabric closes a verbs domain whose cache still has an
 * entry in use, and the pages stay pinned for the life of the process.
 */
#include "fabric.h"
#include "trial.h"

#define LENGTH (256 * KIB)

static void close_with_mr(struct trial *t, bool close_mr)
{
	struct fabric fabric;
	struct fid_mr *mr;
	int err;

	use_monitor(t);
	open_domain(t, &fabric, fabric_hints(t, "verbs", FI_EP_MSG));
	mr = fabric_reg(t, &fabric, map_filled(t, LENGTH, 0), LENGTH);
	if (close_mr)
		must_succeed(t, fi_close(&mr->fid), "fi_close(mr)");

	begin_step(t, "fi_close(domain)");
	err = fi_close(&fabric.domain->fid);
	end_step(t, 0);
	if (pinned_bytes(t) >= LENGTH)
		observed(t, "returned %d, and %s stay pinned", err,
			 format_size(pinned_bytes(t)).text);
}

static void mr_open(struct trial *t)
{
	close_with_mr(t, false);
}

static void mr_closed(struct trial *t)
{
	close_with_mr(t, true);
}

const struct scenario scenario = {
	.summary = "Closing a libfabric domain with a cache entry in use leaves it pinned",
	.needs = NEED_VERBS | NEED_RDMA_CM,
	.symptom = { .call = "fi_close(domain)", .observation = "memory is still pinned" },
	.trigger = mr_open,
	.controls = { CONTROL(mr_closed) },
	.variants = CACHE_MONITORS,
	.known = { { "libfabric-build=release", REPRODUCED, NULL } },
};
