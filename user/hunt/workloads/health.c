// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <stdio.h>

#include "descriptor.h"
#include "firmware.h"
#include "kernel_log.h"
#include "trial.h"
#include "unload.h"

#define POLL_SECONDS 8
/* Beside 1, which is the default, the driver has names for these. */
#define FIRST_SYNDROME 0x7
#define LAST_SYNDROME 0x12

static char device[64];

static int show_syndromes(struct trial *t)
{
	snprintf(device, sizeof(device), "pci/%s", sim_pci_address());
	for (int syndrome = LAST_SYNDROME; syndrome >= FIRST_SYNDROME; syndrome--) {
		char request[32];

		snprintf(request, sizeof(request), "health error %d", syndrome);
		tell_adapter(t, request);
		if (run_tool(t, "devlink", "health", "diagnose", device, "reporter", "fw"))
			return -1;
	}
	inject_request(t, "health error");
	return 0;
}

static int miss_heartbeats(struct trial *t)
{
	int log = watch_kernel_log(t);

	inject_request(t, "health stall");
	await_kernel_line(t, log, "health compromised", POLL_SECONDS);
	tell_adapter(t, "health resume");
	return 0;
}

/* The driver refuses what firmware cannot give. */
static int ask_for_dumps(struct trial *t)
{
	run_tool(t, "devlink", "health", "dump", "show", device, "reporter", "fw");
	run_tool(t, "devlink", "health", "dump", "show", device, "reporter", "fw_fatal");
	return 0;
}

WORKLOAD(.summary = "Firmware that is unwell but works, and devlink's health reporters",
	 .steps = { STEP(show_syndromes), STEP(miss_heartbeats), STEP(ask_for_dumps) },
	 .sim = "tracer=on", .is_slow = true, .injects = true);
