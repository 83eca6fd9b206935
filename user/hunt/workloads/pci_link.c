// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "firmware.h"
#include "kernel_log.h"
#include "trial.h"

#define DETECTION_SECONDS 15

static struct loopback loop;

static int connect_qps(struct trial *t)
{
	connect_loopback(t, &loop, open_pd(t), NULL);
	return 0;
}

static int lose_link(struct trial *t)
{
	int log = watch_kernel_log(t);

	inject_request(t, "pci down");
	return !await_kernel_line(t, log, "handling bad device here", DETECTION_SECONDS);
}

static int regain_link(struct trial *t)
{
	int log = watch_kernel_log(t);

	tell_adapter(t, "pci up");
	return !await_kernel_line(t, log, "health recovery flow", DETECTION_SECONDS);
}

WORKLOAD(.summary = "The PCI link goes and comes back, under a process that has objects",
	 .steps = { STEP(connect_qps), STEP(lose_link), STEP(regain_link) }, .reloads = true,
	 .injects = true);
