// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "trial.h"

static uint64_t length = 64 * KIB;
static uint64_t rights = MR_READ_WRITE | IBV_ACCESS_RELAXED_ORDERING;
static struct loopback loop;
static struct ibv_mr *mr;

static int connect_qps(struct trial *t)
{
	connect_loopback(t, &loop, open_pd(t), NULL);
	return 0;
}

static int create_key(struct trial *t)
{
	mr = ibv_reg_mr_iova2(loop.pd, map_filled(t, MIB, 0), length, 0, rights);
	return !mr;
}

static int replace_key(struct trial *t)
{
	return ibv_rereg_mr(mr, IBV_REREG_MR_CHANGE_TRANSLATION | IBV_REREG_MR_CHANGE_PD,
			    alloc_pd(t, loop.pd->context), map_filled(t, MIB, 0), MIB, 0);
}

static int destroy_plain_key(struct trial *t)
{
	return ibv_dereg_mr(mr);
}

WORKLOAD(.summary = "Regions on a virtual function whose keys the driver cannot load by UMR",
	 .steps = { STEP(connect_qps), STEP(create_key), STEP(replace_key),
		    STEP(destroy_plain_key) },
	 .values = { SIZE(length), COUNT(rights) }, .sim = "function=vf,mkey_cache=off");
