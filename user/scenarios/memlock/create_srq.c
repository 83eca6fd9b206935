// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * An mlx5 shared receive queue is pinned user memory, 32 bytes or more for
 * each entry, so the queue that is meant to save memory meets the limit first.
 */
#include "trial.h"

static void create_srq_under(struct trial *t, rlim_t memlock)
{
	struct ibv_pd *pd = open_pd(t);

	become_user(t, memlock);
	begin_step(t, "ibv_create_srq(depth=4096), %s", memlock_text());
	end_step_with(t, try_create_srq(pd, 4096));
}

static void low_limit(struct trial *t)
{
	create_srq_under(t, 64 * KIB);
}

static void higher_limit(struct trial *t)
{
	create_srq_under(t, 4 * MIB);
}

const struct scenario scenario = {
	.summary = "SRQ creation fails under a 64 KiB memlock limit",
	.needs = NEED_VERBS,
	.symptom = { .call = "ibv_create_srq", .error = ENOMEM },
	.trigger = low_limit,
	.controls = { CONTROL(higher_limit) },
	.known = { KNOWN_QUEUES_ARE_CHARGED },
};
