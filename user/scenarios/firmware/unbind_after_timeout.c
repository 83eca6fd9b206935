// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A command that has timed out keeps its slot until firmware completes it. As
 * mlx5_core unloads, mlx5_cmd_allowed_opcode() takes every slot, and waits for
 * each with no time limit. If firmware never completes that command but goes on
 * looking healthy, the driver can be neither unbound nor reloaded.
 */
#include "firmware.h"
#include "trial.h"
#include "unload.h"

static void unbind_after_timeout(struct trial *t, bool completes_late)
{
	struct ibv_context *context = open_device(t);

	inject_fault(t, "ALLOC_PD:hang=1");
	if (ibv_alloc_pd(context) || errno != ETIMEDOUT)
		broken(t, "ibv_alloc_pd did not time out");
	if (completes_late)
		tell_adapter(t, "complete");

	begin_step(t, "unbinding mlx5_core after a command has timed out");
	unbind_adapter(t);
	end_step(t, 0);
}

static void never_completed(struct trial *t)
{
	unbind_after_timeout(t, false);
}

static void completed_late(struct trial *t)
{
	unbind_after_timeout(t, true);
}

const struct scenario scenario = {
	.summary = "Unbinding the driver hangs if firmware never completed a command",
	.needs = NEED_VERBS | NEED_SIM | NEED_DESTRUCTIVE,
	.symptom = { .call = "unbinding", .hang = true, .hang_seconds = 20, .unkillable = true },
	.trigger = never_completed,
	.controls = { CONTROL(completed_late) },
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
	/* With thousands of cached keys to destroy, any unbind is slow. */
	.sim = "cmd_timeout_ms=3000,mkey_cache=off",
	/* Linux 5.10 ignores the shorter time-out. */
	.seconds = 120,
	.clean_up = power_cycle_adapter,
};
