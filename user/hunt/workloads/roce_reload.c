// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <linux/devlink.h>

#include "descriptor.h"
#include "trial.h"
#include "unload.h"

static int reload_ethernet_driver(struct trial *t)
{
	return call_devlink(DEVLINK_CMD_RELOAD);
}

static int open_interface(struct trial *t)
{
	must(t, find_device(t), "finding the device");
	bring_up_interface(t, NULL);
	return 0;
}

WORKLOAD(.summary = "devlink dev reload on Ethernet, where mlx5e comes and goes too",
	 .steps = { STEP(reload_ethernet_driver), STEP(open_interface) }, .sim = "link=roce",
	 .reloads = true);
