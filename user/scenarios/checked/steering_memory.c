// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * If mlx5_fs_core_alloc() runs out of memory before it has its main structure,
 * it calls mlx5_fs_core_free() all the same, which reads that structure through a
 * NULL pointer. The probe oopses in place of failing with ENOMEM.
 */
#include "firmware.h"
#include "trial.h"
#include "unload.h"
#include "workload.h"

static void bind_without_memory_in(struct trial *t, const char *function)
{
	int err;

	unbind_adapter(t);
	fail_allocations_in(t, function, 1);
	begin_step(t, "binding mlx5_core with no memory for %s()", function);
	err = bind_mlx5_core();
	end_allocation_fault(t);
	end_step(t, 0);
	if (err != -ENOMEM)
		broken(t, "the probe did not fail with ENOMEM");
}

static void for_table_pool(struct trial *t)
{
	bind_without_memory_in(t, "mlx5_ft_pool_init");
}

static void for_counters(struct trial *t)
{
	bind_without_memory_in(t, "mlx5_init_fc_stats");
}

const struct scenario scenario = {
	.summary = "The probe oopses if memory runs out as flow steering is set up",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL | NEED_DESTRUCTIVE,
	.symptom = { .call = "binding", .kernel_fault = "RIP: 0010:mlx5_fs_core_free" },
	.trigger = for_table_pool,
	.controls = { CONTROL(for_counters) },
	.known = { { "linux>=6.12", REPRODUCED, "not fixed in Linux 7.3.8" } },
	.append = "mlx5_core.prof_sel=0 oops=panic",
	.seconds = 120,
	.clean_up = power_cycle_adapter,
};
