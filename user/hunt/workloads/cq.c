// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <infiniband/mlx5dv.h>

#include "descriptor.h"
#include "trial.h"

static uint64_t entries = 16;
static uint64_t new_entries = 256;
static uint64_t vector;
static struct ibv_context *context;
static struct ibv_comp_channel *channel;
static struct ibv_cq *cq;
static struct ibv_cq_ex *wide_cq;
static struct loopback loop;

static int open_context(struct trial *t)
{
	context = open_device(t);
	return 0;
}

static int create_channel(struct trial *t)
{
	channel = ibv_create_comp_channel(context);
	return !channel;
}

static int make_cq(struct trial *t)
{
	cq = ibv_create_cq(context, entries, NULL, channel, vector);
	return !cq;
}

static int make_wide_cq(struct trial *t)
{
	struct ibv_cq_init_attr_ex attr = { .cqe = entries,
					    .comp_mask = IBV_CQ_INIT_ATTR_MASK_FLAGS,
					    .flags = IBV_CREATE_CQ_ATTR_IGNORE_OVERRUN };
	struct mlx5dv_cq_init_attr wide = { .comp_mask = MLX5DV_CQ_INIT_ATTR_MASK_CQE_SIZE |
							 MLX5DV_CQ_INIT_ATTR_MASK_FLAGS,
					    .flags = MLX5DV_CQ_INIT_ATTR_FLAGS_CQE_PAD,
					    .cqe_size = 128 };

	wide_cq = mlx5dv_create_cq(context, &attr, &wide);
	return !wide_cq;
}

static int complete_with_event(struct trial *t)
{
	connect_loopback(t, &loop, alloc_pd(t, context), cq);
	ibv_req_notify_cq(cq, 0);
	post_write(t, &loop, loop.source, 8, 1);
	return 0;
}

static int resize_cq(struct trial *t)
{
	return ibv_resize_cq(cq, new_entries);
}

static int moderate_cq(struct trial *t)
{
	struct ibv_modify_cq_attr attr = { IBV_CQ_ATTR_MODERATE, { 8, 8 } };
	int err = ibv_modify_cq(cq, &attr);

	return err == EOPNOTSUPP || err == ENOSYS ? 0 : err;
}

static int destroy_qps(struct trial *t)
{
	return ibv_destroy_qp(loop.sender) || ibv_destroy_qp(loop.receiver);
}

static int destroy_cq(struct trial *t)
{
	return ibv_destroy_cq(cq);
}

static int destroy_wide_cq(struct trial *t)
{
	return ibv_destroy_cq(ibv_cq_ex_to_cq(wide_cq));
}

WORKLOAD(.summary = "Completion queues, their events, and resizing",
	 .steps = { STEP(open_context), STEP(create_channel), STEP(make_cq), STEP(make_wide_cq),
		    STEP(complete_with_event), STEP(resize_cq), STEP(moderate_cq),
		    STEP(destroy_qps), STEP(destroy_cq), STEP(destroy_wide_cq) },
	 .values = { COUNT_UP_TO(entries, max_cqe), COUNT_UP_TO(new_entries, max_cqe),
		     COUNT(vector) });
