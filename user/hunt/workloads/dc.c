// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <infiniband/mlx5dv.h>

#include "descriptor.h"
#include "trial.h"

static uint64_t depth = 16;
static uint64_t port = 1;
static struct ibv_qp_init_attr_ex common = { .qp_type = IBV_QPT_DRIVER,
					     .comp_mask = IBV_QP_INIT_ATTR_PD };
static struct ibv_qp *target;
static struct ibv_qp *initiator;

static int open_context(struct trial *t)
{
	common.pd = open_pd(t);
	common.send_cq = common.recv_cq = create_cq(t, common.pd->context);
	return 0;
}

static struct ibv_qp *create_dc(struct ibv_qp_init_attr_ex *attr, enum mlx5dv_dc_type type)
{
	struct mlx5dv_qp_init_attr dc = { .comp_mask = MLX5DV_QP_INIT_ATTR_MASK_DC,
					  .dc_init_attr.dc_type = type };

	return mlx5dv_create_qp(attr->pd->context, attr, &dc);
}

static int make_target(struct trial *t)
{
	struct ibv_qp_init_attr_ex attr = common;

	attr.srq = try_create_srq(common.pd, SMALL_QUEUE);
	target = attr.srq ? create_dc(&attr, MLX5DV_DCTYPE_DCT) : NULL;
	return !target;
}

static int move_target_to_init(struct trial *t)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT,
				    .port_num = port,
				    .qp_access_flags = MR_READ_WRITE | IBV_ACCESS_REMOTE_ATOMIC };

	return ibv_modify_qp(target, &attr,
			     IBV_QP_STATE | IBV_QP_PORT | IBV_QP_PKEY_INDEX | IBV_QP_ACCESS_FLAGS);
}

static int start_target(struct trial *t)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_RTR };

	describe_own_port(t, target->context, &attr);
	return ibv_modify_qp(target, &attr,
			     IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_MIN_RNR_TIMER);
}

static int query_target(struct trial *t)
{
	int all = IBV_QP_STATE | IBV_QP_PORT | IBV_QP_AV | IBV_QP_ACCESS_FLAGS | IBV_QP_PATH_MTU |
		  IBV_QP_MIN_RNR_TIMER | IBV_QP_PKEY_INDEX;

	return ibv_query_qp(target, &(struct ibv_qp_attr){}, all, &(struct ibv_qp_init_attr){});
}

static int make_initiator(struct trial *t)
{
	struct ibv_qp_init_attr_ex attr = common;

	attr.cap = (struct ibv_qp_cap){ .max_send_wr = depth, .max_send_sge = 1 };
	initiator = create_dc(&attr, MLX5DV_DCTYPE_DCI);
	return !initiator;
}

static int start_initiator(struct trial *t)
{
	struct ibv_qp_attr init = { .qp_state = IBV_QPS_INIT, .port_num = port };
	struct ibv_qp_attr rtr = { .qp_state = IBV_QPS_RTR };

	describe_own_port(t, initiator->context, &rtr);
	return ibv_modify_qp(initiator, &init, IBV_QP_STATE | IBV_QP_PORT | IBV_QP_PKEY_INDEX) ||
	       ibv_modify_qp(initiator, &rtr, IBV_QP_STATE | IBV_QP_PATH_MTU | IBV_QP_AV);
}

static int finish_initiator(struct trial *t)
{
	int mask = IBV_QP_STATE | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
		   IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC;

	return ibv_modify_qp(initiator, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_RTS }, mask) ||
	       ibv_modify_qp(initiator, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_ERR },
			     IBV_QP_STATE);
}

static int destroy_target(struct trial *t)
{
	return ibv_destroy_qp(target);
}

WORKLOAD(.summary = "A DC target and an initiator",
	 .steps = { STEP(open_context), STEP(make_target), STEP(move_target_to_init),
		    STEP(start_target), STEP(query_target), STEP(make_initiator),
		    STEP(start_initiator), STEP(finish_initiator), STEP(destroy_target) },
	 .values = { COUNT_UP_TO(depth, max_qp_wr), COUNT(port) });
