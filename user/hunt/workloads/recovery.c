// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <infiniband/mlx5dv.h>
#include <poll.h>

#include "descriptor.h"
#include "firmware.h"
#include "kernel_log.h"
#include "trial.h"

#define DETECTION_MS 10000
#define UNLOAD_SECONDS 20
#define GIVE_UP_SECONDS 4
#define POLL_SECONDS 0.2

static struct loopback loop;

static int connect_qps(struct trial *t)
{
	connect_loopback(t, &loop, open_pd(t), NULL);
	return 0;
}

static int register_umem(struct trial *t)
{
	return !mlx5dv_devx_umem_reg(loop.pd->context, map_filled(t, page_size(), 0), page_size(),
				     0);
}

static int recover(struct trial *t)
{
	struct pollfd events = { loop.pd->context->async_fd, POLLIN, 0 };
	int log = watch_kernel_log(t);

	inject_health_failure(t);
	if (poll(&events, 1, DETECTION_MS) <= 0)
		broken(t, "no event told of the fatal error");
	await_kernel_line(t, log, "starting health recovery", UNLOAD_SECONDS);
	while (!find_device(t))
		if (await_kernel_line(t, log, RECOVERY_ENDED, POLL_SECONDS) && !find_device(t))
			broken(t, "the recovery left no device");
	await_adapter(t);
	return 0;
}

/* So soon after a recovery, devlink starts no other. Linux 5.10 does not unload then. */
static int die_again(struct trial *t)
{
	int log = watch_kernel_log(t);

	inject_health_failure(t);
	await_kernel_line(t, log, "Driver is in error state", GIVE_UP_SECONDS);
	return 0;
}

WORKLOAD(.summary =
		 "Firmware dies under a process that has objects, and again within the grace period",
	 .steps = { STEP(connect_qps), STEP(register_umem), STEP(recover), STEP(die_again) },
	 .reloads = true, .injects = true);
