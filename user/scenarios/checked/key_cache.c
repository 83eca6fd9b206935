// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * If mlx5_mkey_cache_init() cannot allocate an entry, it destroys the cache's
 * work queue but keeps its address. As the probe of mlx5_ib unwinds,
 * mlx5_mkey_cache_cleanup() flushes the freed queue and destroys it again.
 * Linux 7.3 has FRMR pools in place of that cache.
 */
#include "firmware.h"
#include "trial.h"
#include "unload.h"
#include "workload.h"

static void bind_without_memory_in(struct trial *t, const char *function)
{
	bool has_device;

	unbind_adapter(t);
	fail_allocations_in(t, function, 1);
	begin_step(t, "binding mlx5_core with no memory for %s()", function);
	has_device = bind_adapter(t);
	end_allocation_fault(t);
	end_step(t, 0);
	if (has_device)
		broken(t, "mlx5_ib did without its key cache");
}

static void for_entry(struct trial *t)
{
	bind_without_memory_in(t, "mlx5r_cache_create_ent_locked");
}

static void for_work_queue(struct trial *t)
{
	bind_without_memory_in(t, "mlx5_mkey_cache_init");
}

const struct scenario scenario = {
	.summary = "The probe uses a freed work queue if memory runs out for the key cache",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL | NEED_DESTRUCTIVE,
	.symptom = { .call = "binding", .kernel_fault = "mlx5_mkey_cache_cleanup+0x" },
	.trigger = for_entry,
	.controls = { CONTROL(for_work_queue) },
	.known = { { "linux>=6.12 linux<6.13", REPRODUCED, "not fixed in Linux 6.12.122" } },
	.append = "mlx5_core.prof_sel=0 oops=panic",
	.seconds = 120,
	.clean_up = power_cycle_adapter,
};
