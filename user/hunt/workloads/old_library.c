// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The commands of write(), and doorbell pages that the kernel hands out, as before rdma-core 29. */
#include <fcntl.h>
#include <rdma/mlx5-abi.h>
#include <stdio.h>

#include "descriptor.h"
#include "trial.h"

#define MAP_CLOCK_INFO (7 << 8)
#define MAP_NEW_DOORBELLS (6 << 8)

static uint64_t doorbells = 8;
static uint64_t fast_doorbells = 2;
static uint64_t send_blocks = 16;
static uint64_t entry_size = 64;
static uint64_t compresses;
static uint64_t cq_flags;
static int uverbs;
static uint32_t pd;
static uint32_t cq;
static uint32_t reply[64];

/* Each of these commands starts with the address of its reply, and ends with the driver's part. */
static int command(uint32_t code, const void *common, size_t size, const void *own, size_t own_size)
{
	struct {
		struct ib_uverbs_cmd_hdr head;
		char body[256];
	} in = { { code, (sizeof(in.head) + size + own_size) / 4, ARRAY_SIZE(reply) }, {} };

	memcpy(mempcpy(in.body, common, size), own, own_size);
	memcpy(in.body, &(uint64_t){ (uintptr_t)reply }, sizeof(uint64_t));
	return write(uverbs, &in, 4UL * in.head.in_words) < 0;
}

static int get_old_context(struct trial *t)
{
	struct mlx5_ib_alloc_ucontext_req_v2 own = { .total_num_bfregs = doorbells,
						     .num_low_latency_bfregs = fast_doorbells };
	char path[128];

	must(t, find_device(t), "finding the device");
	snprintf(path, sizeof(path), "/dev/infiniband/%s", find_device(t)->dev_name);
	uverbs = open(path, O_RDWR | O_CLOEXEC);
	return command(IB_USER_VERBS_CMD_GET_CONTEXT, reply, sizeof(struct ib_uverbs_get_context),
		       &own, sizeof(own));
}

static bool map_page(int rights, off_t page)
{
	return mmap(NULL, page_size(), rights, MAP_SHARED, uverbs, page * page_size()) !=
	       MAP_FAILED;
}

static int map_doorbells(struct trial *t)
{
	map_page(PROT_READ, MAP_CLOCK_INFO);
	return !map_page(PROT_WRITE, 0) || !map_page(PROT_WRITE, MAP_NEW_DOORBELLS);
}

static int allocate_old_pd(struct trial *t)
{
	int failed = command(IB_USER_VERBS_CMD_ALLOC_PD, reply, sizeof(struct ib_uverbs_alloc_pd),
			     "", 0);

	pd = *reply;
	return failed;
}

static int make_old_cq(struct trial *t)
{
	uintptr_t buffer = (uintptr_t)map_filled(t, 64 * KIB, 0);
	struct ib_uverbs_create_cq common = { .cqe = 15, .comp_channel = -1 };
	struct mlx5_ib_create_cq own = { .buf_addr = buffer,
					 .db_addr = buffer,
					 .cqe_size = entry_size,
					 .cqe_comp_en = compresses,
					 .flags = cq_flags };
	int failed =
		command(IB_USER_VERBS_CMD_CREATE_CQ, &common, sizeof(common), &own, sizeof(own));

	cq = *reply;
	return failed;
}

static int create_old_qp(struct trial *t, uint32_t flags)
{
	uintptr_t buffer = (uintptr_t)map_filled(t, 64 * KIB, 0);
	struct ib_uverbs_create_qp common = { .pd_handle = pd,
					      .send_cq_handle = cq,
					      .recv_cq_handle = cq,
					      .max_send_wr = 16,
					      .qp_type = IBV_QPT_RC };
	struct mlx5_ib_create_qp own = { .buf_addr = buffer,
					 .db_addr = buffer,
					 .sq_wqe_count = send_blocks,
					 .flags = flags,
					 .uidx = 0xffffff };

	return command(IB_USER_VERBS_CMD_CREATE_QP, &common, sizeof(common), &own, sizeof(own));
}

static int make_old_qps(struct trial *t)
{
	for (int i = 0; i < 3; i++)
		if (create_old_qp(t, 0))
			return -1;
	return 0;
}

static int make_qp_on_new_page(struct trial *t)
{
	return create_old_qp(t, MLX5_QP_FLAG_BFREG_INDEX | MLX5_QP_FLAG_SIGNATURE);
}

WORKLOAD(.summary = "A context, a CQ and QPs, made as an old libmlx5 makes them",
	 .steps = { STEP(get_old_context), STEP(map_doorbells), STEP(allocate_old_pd),
		    STEP(make_old_cq), STEP(make_old_qps), STEP(make_qp_on_new_page) },
	 .values = { COUNT(doorbells), COUNT(fast_doorbells), COUNT(send_blocks), COUNT(entry_size),
		     COUNT(compresses), COUNT(cq_flags) });
