// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <infiniband/mlx5dv.h>

#include "descriptor.h"
#include "firmware.h"
#include "trial.h"

#define UMEMS 4
#define RECLAIM_SECONDS 0.5

static struct ibv_context *context;
static struct mlx5dv_devx_umem *umems[UMEMS];
static long most_pages;

static int open_context(struct trial *t)
{
	context = open_device(t);
	return 0;
}

/* Firmware keeps a UMEM's list of pages in memory that it asks the driver for. */
static int use_up_pages(struct trial *t)
{
	void *zeros = mmap(NULL, 32 * MIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(zeros, 32 * MIB, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < UMEMS; i++) {
		umems[i] = umems[i] ?: mlx5dv_devx_umem_reg(context, zeros, 32 * MIB, 0);
		if (!umems[i])
			return -1;
	}
	most_pages = count_adapter_objects(t, "pages");
	return 0;
}

static int give_pages_back(struct trial *t)
{
	double deadline;

	for (size_t i = 0; i < UMEMS; i++) {
		if (umems[i] && mlx5dv_devx_umem_dereg(umems[i]))
			return -1;
		umems[i] = NULL;
	}
	deadline = trial_deadline(t, RECLAIM_SECONDS);
	while (count_adapter_objects(t, "pages") >= most_pages && retry_until(deadline))
		continue;
	return 0;
}

WORKLOAD(.summary = "Firmware asks for pages, and gives them back",
	 .steps = { STEP(open_context), STEP(use_up_pages), STEP(give_pages_back) });
