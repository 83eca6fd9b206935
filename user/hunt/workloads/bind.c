// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "devx.h"
#include "trial.h"
#include "unload.h"

static int unbind_driver(struct trial *t)
{
	return unbind_mlx5_core();
}

/* A second bind would reset the firmware, and hide what the first has left there. */
static int bind_driver(struct trial *t)
{
	must_succeed(t, bind_mlx5_core(), "binding mlx5_core");
	must(t, find_device(t), "finding the device");
	return 0;
}

/* The driver makes some of its own objects only now. */
static int use_device(struct trial *t)
{
	struct ibv_pd *pd = open_pd(t);

	return !try_reg_mr(pd, map_filled(t, page_size(), 0), page_size()) ||
	       !try_create_qp(pd, create_cq(t, pd->context), SMALL_QUEUE);
}

static int use_devx(struct trial *t)
{
	struct devx_object cq;
	struct devx devx;

	open_devx(t, &devx);
	return devx_create_cq(&devx, &cq, 4);
}

WORKLOAD(.summary = "Unbinding and binding mlx5_core, and the first use after that",
	 .steps = { STEP(unbind_driver), STEP(bind_driver), STEP(use_device), STEP(use_devx) },
	 .reloads = true);
