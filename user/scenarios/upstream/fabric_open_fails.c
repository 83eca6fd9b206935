// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * While it lists devices, libfabric's verbs provider queries each without
 * checking that it opened. One that does not, here because the job's cgroup
 * allows a single context and librdmacm has it, crashes fi_getinfo().
 */
#include "cgroup.h"
#include "fabric.h"
#include "trial.h"

static void get_info_under(struct trial *t, const char *limit)
{
	struct fi_info *info;
	int err;

	enter_rdma_cgroup(t, limit);
	setenv("FI_PROVIDER", "verbs", 1);
	begin_step(t, "fi_getinfo, rdma.max %s", limit);
	err = fi_getinfo(FABRIC_API, NULL, NULL, 0, NULL, &info);
	step_outcome(t, "returned %d", err);
	end_step(t, 0);
}

static void one_context(struct trial *t)
{
	get_info_under(t, "hca_handle=1");
}

static void no_limit(struct trial *t)
{
	get_info_under(t, "hca_handle=max");
}

const struct scenario scenario = {
	.summary = "fi_getinfo crashes when a device cannot be opened",
	.needs = NEED_VERBS | NEED_RDMA_CM | NEED_RDMA_CGROUP,
	.symptom = { .call = "fi_getinfo", .signal = SIGSEGV, .library = "libfabric" },
	.trigger = one_context,
	.controls = { CONTROL(no_limit) },
	.known = {
		{ "libfabric>=1.12", ABSENT, "fixed in libfabric 1.12" },
		{ "libfabric=1.11.0", REPRODUCED, "fixed in libfabric 1.12" },
	},
	.fixes = { "libfabric 60e814a4884c (\"prov/verbs: skip devices with NULL contexts\")" },
	.clean_up = remove_rdma_cgroup,
};
