// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "trial.h"

#define RELAXED (MR_READ_WRITE | IBV_ACCESS_RELAXED_ORDERING)

static uint64_t length = 8 * KIB;
static struct loopback loop;
static struct ibv_mr *first, *second;
static uint8_t *buffer;

static int connect_qps(struct trial *t)
{
	connect_loopback(t, &loop, open_pd(t), NULL);
	buffer = map_filled(t, MIB, 0);
	return 0;
}

/* Up to Linux 7.0, the driver has no pool for such keys until the first is given back. */
static int register_relaxed(struct trial *t)
{
	first = first ?: ibv_reg_mr(loop.pd, buffer, length, RELAXED);
	second = first ? ibv_reg_mr(loop.pd, buffer, length, RELAXED) : NULL;
	return !second;
}

static int write_relaxed(struct trial *t)
{
	post_write(t, &loop, first, 64, 1);
	await_completion(t, &loop);
	return 0;
}

static int return_relaxed(struct trial *t)
{
	return ibv_dereg_mr(first);
}

static int make_strict(struct trial *t)
{
	return ibv_rereg_mr(second, IBV_REREG_MR_CHANGE_ACCESS, NULL, NULL, 0, MR_READ_WRITE);
}

static int reuse_relaxed(struct trial *t)
{
	return !ibv_reg_mr(loop.pd, buffer, length, RELAXED);
}

WORKLOAD(.summary = "Regions with relaxed ordering, whose keys cannot serve any other",
	 .steps = { STEP(connect_qps), STEP(register_relaxed), STEP(write_relaxed),
		    STEP(return_relaxed), STEP(make_strict), STEP(reuse_relaxed) },
	 .values = { SIZE(length) }, .sim = "relaxed_ordering=on");
