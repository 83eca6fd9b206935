// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "trial.h"
#include "unload.h"

/* No bind follows, since that would reset the firmware, and hide what is left there. */
static int remove_driver(struct trial *t)
{
	return unbind_mlx5_core();
}

WORKLOAD(.summary = "Unbinding mlx5_core, and what that leaves in firmware",
	 .steps = { STEP(remove_driver) }, .reloads = true);
