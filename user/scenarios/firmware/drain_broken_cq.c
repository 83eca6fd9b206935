// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * ib_drain_qp() posts a work request to a QP in error, and waits for its
 * completion with no time limit. A CQ that has had an error takes no more
 * completions, and mlx5_ib makes them up only when the whole adapter is dead.
 * So the kernel's users, here the NVMe host, can never take such a queue down.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>

#include "firmware.h"
#include "trial.h"
#include "unload.h"
#include "workload.h"

/* A subsystem with no disk is enough to connect to. */
static const char export_subsystem[] =
	"set -e; modprobe nvme-core admin_timeout=4; modprobe -a nvmet-rdma nvme-rdma;"
	"[ -d /sys/kernel/config/nvmet ] || mount -t configfs none /sys/kernel/config;"
	"cd /sys/kernel/config/nvmet; [ -d ports/1 ] && exit; mkdir ports/1 subsystems/drain;"
	"echo 1 >subsystems/drain/attr_allow_any_host; cd ports/1; echo rdma >addr_trtype;"
	"echo ipv4 >addr_adrfam; echo 4420 >addr_trsvcid; echo 0.0.0.0 >addr_traddr;"
	"ln -s /sys/kernel/config/nvmet/subsystems/drain subsystems";

static void connect_with(struct trial *t, const char *fault)
{
	struct sockaddr_in address;
	int fabrics;

	bring_up_interface(t, &address);
	if (run_tool(t, "sh", "-c", export_subsystem))
		skip(t, "needs the modules nvmet-rdma and nvme-rdma");
	fabrics = open("/dev/nvme-fabrics", O_WRONLY | O_CLOEXEC);
	must(t, fabrics >= 0, "opening /dev/nvme-fabrics");

	inject_fault(t, fault);
	begin_step(t, "connecting an NVMe host whose first queue breaks");
	if (dprintf(fabrics, "transport=rdma,traddr=%s,nqn=drain", inet_ntoa(address.sin_addr)) > 0)
		broken(t, "the host connected all the same");
	end_step(t, 0);
}

static void cq_breaks(struct trial *t)
{
	connect_with(t, "CREATE_CQ:event=cq_err");
}

static void qp_breaks(struct trial *t)
{
	connect_with(t, "RTR2RTS_QP:event=qp_fatal");
}

const struct scenario scenario = {
	.summary = "Draining a kernel QP never ends once its CQ has had an error",
	.needs = NEED_VERBS | NEED_SIM | NEED_DESTRUCTIVE,
	.symptom = { .call = "connecting", .hang = true, .hang_seconds = 30, .unkillable = true },
	.trigger = cq_breaks,
	.controls = { CONTROL(qp_breaks) },
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
	.sim = "link=roce",
	.seconds = 60,
	.strands_objects = true,
	.clean_up = power_cycle_adapter,
};
