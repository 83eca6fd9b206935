// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The first fi_getinfo() makes trial CQs and QPs to learn the device's limits.
 * The verbs provider does not check its second CQ, and creates a QP on NULL. So
 * a program can crash before it has opened anything. Found by sweeping fi_info.
 */
#include "fabric.h"
#include "firmware.h"
#include "trial.h"

static void ask_for_providers(struct trial *t)
{
	struct fi_info *hints = fabric_hints(t, "verbs", FI_EP_MSG), *info;
	int err;

	begin_step(t, "fi_getinfo");
	err = fi_getinfo(FI_VERSION(1, 5), NULL, NULL, 0, hints, &info);
	if (err)
		step_outcome(t, "returned %s", error_name(-err));
	end_step(t, 0);
}

static void second_cq_refused(struct trial *t)
{
	inject_fault(t, "create_cq:errno=ENOMEM,nth=2");
	ask_for_providers(t);
}

static void first_cq_refused(struct trial *t)
{
	inject_fault(t, "create_cq:errno=ENOMEM,nth=1");
	ask_for_providers(t);
}

static void no_fault(struct trial *t)
{
	ask_for_providers(t);
}

const struct scenario scenario = {
	.summary = "fi_getinfo crashes when the second CQ that it tries is refused",
	.needs = NEED_VERBS | NEED_RDMA_CM | NEED_KERNEL_FAULTS,
	.symptom = { .call = "fi_getinfo", .signal = SIGSEGV, .library = "libfabric" },
	.trigger = second_cq_refused,
	.controls = { CONTROL(no_fault), CONTROL(first_cq_refused) },
	.known = { { "libfabric>=1.17 libfabric<1.18", REPRODUCED, NULL } },
};
