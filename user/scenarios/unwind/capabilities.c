// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * mlx5_core reads the adapter's capabilities once more after INIT_HCA. If that
 * fails, it asks for its pages back without TEARDOWN_HCA. Firmware is still
 * running and keeps them, so the driver gives up after a while and warns. The
 * pages are lost to the host until the next boot.
 */
#include "firmware.h"
#include "trial.h"
#include "unload.h"

/* The current capabilities of the flow tables, which are first read after INIT_HCA. */
#define LATE_QUERY "QUERY_HCA_CAP:op_mod=0xf"

static void bind_with(struct trial *t, const char *fault)
{
	unbind_adapter(t);
	inject_fault(t, fault);
	begin_step(t, "binding mlx5_core");
	if (!bind_mlx5_core())
		broken(t, "the probe hid the refusal");
	end_step(t, 0);
}

static void query_refused(struct trial *t)
{
	bind_with(t, LATE_QUERY);
}

static void start_refused(struct trial *t)
{
	bind_with(t, "INIT_HCA");
}

const struct scenario scenario = {
	.summary = "A probe that fails just after INIT_HCA leaves firmware running, with its pages",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "binding", .kernel_fault = "mlx5_reclaim_startup_pages+0x" },
	.trigger = query_refused,
	.controls = { CONTROL(start_refused) },
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
	.sim = "link=roce",
	.seconds = 90,
	.clean_up = power_cycle_adapter,
};
