// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "trial.h"

static struct loopback loop;
static struct ibv_mr *mr;
static uint8_t *buffer;

static int connect_qps(struct trial *t)
{
	struct ibv_device_attr_ex device;

	connect_loopback(t, &loop, open_pd(t), NULL);
	if (!ibv_query_device_ex(loop.pd->context, NULL, &device) &&
	    !(device.odp_caps.general_caps & IBV_ODP_SUPPORT_IMPLICIT))
		skip(t, "needs implicit on-demand paging");
	buffer = map_untouched(t, MIB);
	return 0;
}

static int register_everything(struct trial *t)
{
	mr = ibv_reg_mr(loop.pd, NULL, SIZE_MAX,
			IBV_ACCESS_ON_DEMAND | IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);
	return !mr;
}

static int fault_in_child(struct trial *t)
{
	post_write(t, &loop, &(struct ibv_mr){ .addr = buffer, .rkey = mr->rkey }, 64, 1);
	completion_status(t, &loop, 2);
	return 0;
}

static int empty_child(struct trial *t)
{
	return madvise(buffer, MIB, MADV_DONTNEED);
}

static int prefetch(struct trial *t)
{
	struct ibv_sge range = { (uintptr_t)buffer, 64 * KIB, mr->lkey };

	return ibv_advise_mr(loop.pd, IBV_ADVISE_MR_ADVICE_PREFETCH, IBV_ADVISE_MR_FLAG_FLUSH,
			     &range, 1);
}

static int change_rights(struct trial *t)
{
	return ibv_rereg_mr(mr, IBV_REREG_MR_CHANGE_ACCESS, NULL, NULL, 0,
			    IBV_ACCESS_ON_DEMAND | IBV_ACCESS_LOCAL_WRITE);
}

static int deregister_region(struct trial *t)
{
	return ibv_dereg_mr(mr);
}

WORKLOAD(.summary = "An implicit on-demand region, whose children come and go",
	 .steps = { STEP(connect_qps), STEP(register_everything), STEP(fault_in_child),
		    STEP(empty_child), STEP(prefetch), STEP(change_rights),
		    STEP(deregister_region) });
