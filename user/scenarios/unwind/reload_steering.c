// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * mlx5_fs_core_cleanup() frees the namespaces of flow steering as the driver
 * unloads, and keeps their addresses. If the next load fails before it has made
 * them anew, it calls that function again, which walks the freed namespace of
 * the transmit side and frees it a second time. A bind starts with no addresses,
 * so only a reload or a recovery is hit. SLUB's poison makes the use an oops.
 */
#include <linux/devlink.h>

#include "firmware.h"
#include "trial.h"
#include "unload.h"

static void load_without_tables(struct trial *t, bool reloads)
{
	if (!reloads)
		unbind_adapter(t);
	inject_fault(t, "CREATE_FLOW_TABLE:status=0x8");
	begin_step(t, "loading the driver by a %s", reloads ? "reload" : "bind");
	if (!(reloads ? call_devlink(DEVLINK_CMD_RELOAD) : bind_mlx5_core()))
		broken(t, "the driver did without its first flow table");
	end_step(t, 0);
}

static void by_reload(struct trial *t)
{
	load_without_tables(t, true);
}

static void by_bind(struct trial *t)
{
	load_without_tables(t, false);
}

const struct scenario scenario = {
	.summary = "A reload uses freed memory if firmware refuses the first flow table",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "loading the driver", .kernel_fault = "clean_tree+0x" },
	.trigger = by_reload,
	.controls = { CONTROL(by_bind) },
	.known = {
		{ "linux<5.11", ABSENT, "Linux 5.10 survives it" },
		{ "linux>=6.1", REPRODUCED, "not fixed in Linux 7.3.8" },
	},
	.sim = "link=roce",
	.append = "slub_debug=P,kmalloc-* oops=panic",
	.seconds = 90,
	.clean_up = power_cycle_adapter,
};
