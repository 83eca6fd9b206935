// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <fcntl.h>
#include <stdio.h>

#include "descriptor.h"
#include "trial.h"
#include "unload.h"

#define MAX_REGIONS 12

static uint64_t region_size = 8 * KIB;
static struct ibv_pd *pd;
static struct ibv_mr *regions[MAX_REGIONS];
static uint8_t *buffer;

static void set_pool(const char *setting, const char *value)
{
	char path[128];
	int fd;

	snprintf(path, sizeof(path), "/sys/kernel/debug/mlx5/%s/mr_cache/2/%s", sim_pci_address(),
		 setting);
	fd = open(path, O_WRONLY | O_CLOEXEC);
	dprintf(fd, "%s", value);
	close(fd);
}

static int open_context(struct trial *t)
{
	pd = open_pd(t);
	buffer = map_filled_as(t, 2 * MIB, 0, MAP_SHARED);
	return 0;
}

/* Up to Linux 7.0, this has the driver fill a pool in the background, and then refill it. */
static int set_low_mark(struct trial *t)
{
	set_pool("limit", "4");
	return 0;
}

static int drain_pool(struct trial *t)
{
	for (size_t i = 0; i < MAX_REGIONS; i++) {
		regions[i] = regions[i] ?: try_reg_mr(pd, buffer, i % 4 ? region_size : 2 * MIB);
		if (!regions[i])
			return -1;
	}
	return 0;
}

static int return_keys(struct trial *t)
{
	for (size_t i = 0; i < MAX_REGIONS; i++) {
		if (regions[i] && ibv_dereg_mr(regions[i]))
			return -1;
		regions[i] = NULL;
	}
	return 0;
}

static int reuse_key(struct trial *t)
{
	return !try_reg_mr(pd, buffer, region_size);
}

static void clean_up(struct trial *t)
{
	set_pool("limit", "0");
	set_pool("size", "0");
}

WORKLOAD(.summary = "Many regions, which take keys from the driver's cache and give them back",
	 .steps = { STEP(open_context), STEP(set_low_mark), STEP(drain_pool), STEP(return_keys),
		    STEP(reuse_key) },
	 .values = { SIZE(region_size) }, .clean_up = clean_up);
