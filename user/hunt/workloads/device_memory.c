// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <infiniband/mlx5dv.h>

#include "descriptor.h"
#include "trial.h"

#define INCREMENT 0

static uint64_t length = 8 * KIB;
static uint64_t log_alignment = 6;
static uint64_t offset = 64;
static uint64_t region_length = 128;
static struct ibv_pd *pd;
static struct ibv_dm *memory;
static struct ibv_mr *mr;

static int open_context(struct trial *t)
{
	pd = open_pd(t);
	return 0;
}

static int allocate_memory(struct trial *t)
{
	struct ibv_alloc_dm_attr attr = { .length = length, .log_align_req = log_alignment };

	memory = ibv_alloc_dm(pd->context, &attr);
	return !memory;
}

static int copy_to_memory(struct trial *t)
{
	return ibv_memcpy_to_dm(memory, 0, &offset, sizeof(offset));
}

/* Before Linux 5.13, there are no such operations. */
static int map_operation(struct trial *t)
{
	return !mlx5dv_dm_map_op_addr(memory, INCREMENT) && errno != EPROTONOSUPPORT &&
	       errno != EOPNOTSUPP;
}

static int map_operation_again(struct trial *t)
{
	return map_operation(t);
}

static int import_memory(struct trial *t)
{
	return !ibv_import_dm(pd->context, memory->handle) && errno != EPROTONOSUPPORT &&
	       errno != EOPNOTSUPP;
}

static int register_memory(struct trial *t)
{
	mr = ibv_reg_dm_mr(pd, memory, offset, region_length,
			   MR_READ_WRITE | IBV_ACCESS_ZERO_BASED);
	return !mr;
}

static int deregister_region(struct trial *t)
{
	return ibv_dereg_mr(mr);
}

static int free_memory(struct trial *t)
{
	return ibv_free_dm(memory);
}

WORKLOAD(.summary = "Device memory, its atomic operations, and a region in it",
	 .steps = { STEP(open_context), STEP(allocate_memory), STEP(copy_to_memory),
		    STEP(map_operation), STEP(map_operation_again), STEP(import_memory),
		    STEP(register_memory), STEP(deregister_region), STEP(free_memory) },
	 .values = { SIZE(length), COUNT(log_alignment), SIZE(offset), SIZE(region_length) });
