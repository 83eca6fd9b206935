// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "firmware.h"
#include "inspect.h"
#include "trial.h"
#include "unload.h"

static int lose_capabilities(struct trial *t)
{
	unbind_adapter(t);
	inject_request(t, "set cap.ib_virt=off,cap.vport_counters=off,cap.cqe_version=off,"
			  "cap.atomic=off,cap.pg=off,cap.dct=off,devx=off");
	return 0;
}

static int bind_old_adapter(struct trial *t)
{
	must(t, bind_adapter(t), "making the RDMA device");
	return 0;
}

static int use_old_adapter(struct trial *t)
{
	struct loopback loop;

	await_adapter(t);
	connect_loopback(t, &loop, open_pd(t), NULL);
	return !ibv_reg_mr(loop.pd, map_filled(t, 64 * KIB, 0), 64 * KIB, MR_READ_WRITE);
}

static int read_files(struct trial *t)
{
	read_adapter_files(t);
	return 0;
}

WORKLOAD(.summary = "An adapter without the newer capabilities, which the driver asks by MADs",
	 .steps = { STEP(lose_capabilities), STEP(bind_old_adapter), STEP(use_old_adapter),
		    STEP(read_files) },
	 .reloads = true, .injects = true);
