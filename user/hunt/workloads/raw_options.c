// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <infiniband/mlx5dv.h>
#include <stdio.h>

#include "descriptor.h"
#include "trial.h"

#define PORTS (IBV_RX_HASH_SRC_PORT_TCP | IBV_RX_HASH_DST_PORT_TCP)

static uint64_t create_flags = IBV_QP_CREATE_CVLAN_STRIPPING;
static uint64_t kilobits = 1000000;
static uint64_t burst;
static uint64_t queue_flags = IBV_WQ_FLAGS_CVLAN_STRIPPING;
static uint64_t hash_fields = IBV_RX_HASH_SRC_IPV6 | IBV_RX_HASH_DST_IPV6 | PORTS;
static struct ibv_pd *pd;
static struct ibv_cq *cq;
static struct ibv_qp *qp;
static struct ibv_wq *queue;
static struct ibv_rwq_ind_table *table;

static int open_context(struct trial *t)
{
	pd = open_pd(t);
	cq = create_cq(t, pd->context);
	return 0;
}

static int make_offloading_qp(struct trial *t)
{
	struct ibv_qp_init_attr_ex attr = {
		.qp_type = IBV_QPT_RAW_PACKET,
		.comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_CREATE_FLAGS |
			     IBV_QP_INIT_ATTR_MAX_TSO_HEADER,
		.pd = pd,
		.send_cq = cq,
		.recv_cq = cq,
		.cap = { 16, 16, 1, 1, 0 },
		.create_flags = create_flags,
		.max_tso_header = 64,
	};
	struct mlx5dv_qp_init_attr loopback = {
		.comp_mask = MLX5DV_QP_INIT_ATTR_MASK_QP_CREATE_FLAGS,
		.create_flags = MLX5DV_QP_CREATE_TIR_ALLOW_SELF_LOOPBACK_UC |
				MLX5DV_QP_CREATE_TIR_ALLOW_SELF_LOOPBACK_MC,
	};

	qp = mlx5dv_create_qp(pd->context, &attr, &loopback);
	return !qp;
}

static int start_with_priority(struct trial *t)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT, .port_num = 1 };

	if (ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_PORT))
		return -1;
	describe_own_port(t, pd->context, &attr);
	attr.ah_attr.sl = 3;
	attr.qp_state = IBV_QPS_RTR;
	if (ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_AV) &&
	    ibv_modify_qp(qp, &attr, IBV_QP_STATE))
		return -1;
	return ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_RTS }, IBV_QP_STATE);
}

static int limit_rate(struct trial *t)
{
	return ibv_modify_qp_rate_limit(qp,
					&(struct ibv_qp_rate_limit_attr){ kilobits, burst, 0, 0 });
}

static int change_rate(struct trial *t)
{
	kilobits *= 2;
	return limit_rate(t);
}

static int allocate_rate(struct trial *t)
{
	uint32_t context[12] = { htobe32(kilobits) };

	return !mlx5dv_pp_alloc(pd->context, sizeof(context), context, 0);
}

static int bind_to_counter(struct trial *t)
{
	char link[80], number[16];

	snprintf(link, sizeof(link), "%s/1", trial_device(t));
	snprintf(number, sizeof(number), "%u", qp->qp_num);
	run_tool(t, "rdma", "statistic", "qp", "bind", "link", link, "lqpn", number);
	return 0;
}

static int make_stripping_queue(struct trial *t)
{
	struct ibv_wq_init_attr attr = { .max_wr = 16,
					 .max_sge = 1,
					 .pd = pd,
					 .cq = cq,
					 .comp_mask = IBV_WQ_INIT_ATTR_FLAGS,
					 .create_flags = queue_flags };

	queue = ibv_create_wq(pd->context, &attr);
	return !queue;
}

static int stop_stripping(struct trial *t)
{
	struct ibv_wq_attr attr = { IBV_WQ_ATTR_STATE | IBV_WQ_ATTR_FLAGS, IBV_WQS_RDY, 0, 0,
				    IBV_WQ_FLAGS_CVLAN_STRIPPING };

	return ibv_modify_wq(queue, &attr);
}

static int spread_by_ports(struct trial *t)
{
	uint8_t key[40] = {};
	struct ibv_rwq_ind_table_init_attr queues = { .ind_tbl = &queue };
	struct ibv_qp_init_attr_ex attr = {
		.qp_type = IBV_QPT_RAW_PACKET,
		.comp_mask =
			IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_IND_TABLE | IBV_QP_INIT_ATTR_RX_HASH,
		.pd = pd,
		.rx_hash_conf = { IBV_RX_HASH_FUNC_TOEPLITZ, sizeof(key), key, hash_fields },
	};

	attr.rwq_ind_tbl = table = table ?: ibv_create_rwq_ind_table(pd->context, &queues);
	return !table || !ibv_create_qp_ex(pd->context, &attr);
}

static int fail_and_reset(struct trial *t)
{
	return ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_ERR }, IBV_QP_STATE) ||
	       ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_RESET }, IBV_QP_STATE);
}

WORKLOAD(.summary = "Raw packet queues with offloads, a priority and a rate limit",
	 .steps = { STEP(open_context), STEP(make_offloading_qp), STEP(start_with_priority),
		    STEP(limit_rate), STEP(change_rate), STEP(allocate_rate), STEP(bind_to_counter),
		    STEP(make_stripping_queue), STEP(stop_stripping), STEP(spread_by_ports),
		    STEP(fail_and_reset) },
	 .values = { COUNT(create_flags), COUNT(kilobits), COUNT(burst), COUNT(queue_flags),
		     COUNT(hash_fields) },
	 .sim = "link=roce");
