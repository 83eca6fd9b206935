// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A PD cannot be freed while a registration uses it. Programs seldom check the
 * result of a release, so the PD and the pinned pages stay until exit.
 */
#include "trial.h"

static void free_pd(struct trial *t, bool mr_first)
{
	struct ibv_pd *pd = open_pd(t);
	struct ibv_mr *mr = reg_mr(t, pd, map_filled(t, page_size(), 0), page_size());

	if (mr_first)
		must_succeed(t, ibv_dereg_mr(mr), "ibv_dereg_mr");
	begin_step(t, "ibv_dealloc_pd %s ibv_dereg_mr", mr_first ? "after" : "before");
	end_step(t, ibv_dealloc_pd(pd));
}

static void wrong_order(struct trial *t)
{
	free_pd(t, false);
}

static void right_order(struct trial *t)
{
	free_pd(t, true);
}

const struct scenario scenario = {
	.summary = "Freeing a PD before its registration fails with EBUSY",
	.needs = NEED_VERBS,
	.symptom = { .call = "ibv_dealloc_pd", .error = EBUSY },
	.trigger = wrong_order,
	.controls = { CONTROL(right_order) },
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
};
