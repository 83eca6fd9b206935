// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <infiniband/mlx5dv.h>

#include "descriptor.h"
#include "trial.h"

static uint64_t key_entries = 4;
static uint64_t log_streams = 1;
static struct ibv_pd *pd;
static struct ibv_cq *cq;
static struct mlx5dv_mkey *key;
static struct mlx5dv_sched_node *root;
static struct mlx5dv_sched_leaf *leaf;
static uint32_t reserved_number;

static int open_context(struct trial *t)
{
	pd = open_pd(t);
	cq = create_cq(t, pd->context);
	return 0;
}

static int make_signature_key(struct trial *t)
{
	struct mlx5dv_mkey_init_attr attr = {
		.pd = pd,
		.create_flags = MLX5DV_MKEY_INIT_ATTR_FLAGS_INDIRECT |
				MLX5DV_MKEY_INIT_ATTR_FLAGS_BLOCK_SIGNATURE,
		.max_entries = key_entries,
	};

	key = mlx5dv_create_mkey(&attr);
	return !key;
}

static int make_copying_qp(struct trial *t)
{
	struct ibv_qp_init_attr_ex attr = {
		.qp_type = IBV_QPT_RC,
		.comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_SEND_OPS_FLAGS,
		.pd = pd,
		.send_cq = cq,
		.recv_cq = cq,
		.cap = { 16, 16, 1, 1, 64 },
		.send_ops_flags = IBV_QP_EX_WITH_RDMA_WRITE,
	};
	struct mlx5dv_qp_init_attr offloads = {
		.comp_mask = MLX5DV_QP_INIT_ATTR_MASK_SEND_OPS_FLAGS |
			     MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS,
		.create_flags = MLX5DV_QP_CREATE_ALLOW_SCATTER_TO_CQE,
		.send_ops_flags = MLX5DV_QP_EX_WITH_MEMCPY,
	};
	struct ibv_qp *qp = mlx5dv_create_qp(pd->context, &attr, &offloads);

	if (qp)
		connect_sender(t, &(struct loopback){}, qp);
	return !qp;
}

/* Before Linux 5.15, the driver has no streams. */
static int make_streams(struct trial *t)
{
	struct ibv_qp_init_attr_ex attr = { .qp_type = IBV_QPT_DRIVER,
					    .comp_mask = IBV_QP_INIT_ATTR_PD,
					    .pd = pd,
					    .send_cq = cq,
					    .recv_cq = cq,
					    .cap = { .max_send_wr = 16, .max_send_sge = 1 } };
	struct mlx5dv_qp_init_attr dc = {
		.comp_mask = MLX5DV_QP_INIT_ATTR_MASK_DC | MLX5DV_QP_INIT_ATTR_MASK_DCI_STREAMS,
		.dc_init_attr = { MLX5DV_DCTYPE_DCI, .dci_streams = { log_streams, 1 } },
	};

	mlx5dv_create_qp(pd->context, &attr, &dc);
	return 0;
}

static int reserve_qp_number(struct trial *t)
{
	return mlx5dv_reserved_qpn_alloc(pd->context, &reserved_number);
}

static int make_scheduling_tree(struct trial *t)
{
	root = root ?: mlx5dv_sched_node_create(pd->context, &(struct mlx5dv_sched_attr){});
	if (root)
		leaf = mlx5dv_sched_leaf_create(pd->context,
						&(struct mlx5dv_sched_attr){ .parent = root });
	return !leaf;
}

static int limit_rate(struct trial *t)
{
	struct mlx5dv_sched_attr attr = { .parent = root,
					  .flags = MLX5DV_SCHED_ELEM_ATTR_FLAGS_MAX_AVG_BW,
					  .max_avg_bw = 100 };

	return mlx5dv_sched_leaf_modify(leaf, &attr);
}

static int release_qp_number(struct trial *t)
{
	return mlx5dv_reserved_qpn_dealloc(pd->context, reserved_number);
}

static int destroy_key(struct trial *t)
{
	return mlx5dv_destroy_mkey(key);
}

WORKLOAD(.summary = "The objects of signatures, copies, DCI streams and rate limits",
	 .steps = { STEP(open_context), STEP(make_signature_key), STEP(make_copying_qp),
		    STEP(make_streams), STEP(reserve_qp_number), STEP(make_scheduling_tree),
		    STEP(limit_rate), STEP(release_qp_number), STEP(destroy_key) },
	 .values = { COUNT(key_entries), COUNT(log_streams) });
