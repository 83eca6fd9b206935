// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "devx.h"
#include "trial.h"

static uint64_t create_flags = IBV_QP_CREATE_BLOCK_SELF_MCAST_LB;
static uint64_t rate = IBV_RATE_100_GBPS;
static uint64_t mtu = IBV_MTU_1024;
static uint64_t other_port = 1;
static uint64_t migration = IBV_MIG_MIGRATED;
static struct ibv_pd *pd;
static struct ibv_cq *sends;
static struct ibv_cq *receives;
static struct ibv_qp *qp;
static struct ibv_qp_attr path;

static int open_context(struct trial *t)
{
	pd = open_pd(t);
	receives = create_cq(t, pd->context);
	sends = create_cq(t, pd->context);
	return 0;
}

static struct ibv_qp *qp_with(enum ibv_qp_type type, uint32_t flags, uint32_t send_depth)
{
	struct ibv_qp_init_attr_ex attr = {
		.qp_type = type,
		.comp_mask = IBV_QP_INIT_ATTR_PD | IBV_QP_INIT_ATTR_CREATE_FLAGS,
		.pd = pd,
		.send_cq = sends,
		.recv_cq = receives,
		.cap = { send_depth, 16, 1, 1, 0 },
		.sq_sig_all = 1,
		.create_flags = flags,
	};

	return ibv_create_qp_ex(pd->context, &attr);
}

static int make_qp_with_flags(struct trial *t)
{
	return !qp_with(IBV_QPT_UD, create_flags, 16);
}

static int make_receive_only_qp(struct trial *t)
{
	return !qp_with(IBV_QPT_UC, 0, 0);
}

static int make_qp(struct trial *t)
{
	qp = qp_with(IBV_QPT_RC, 0, 16);
	return !qp;
}

static int connect_by_gid(struct trial *t)
{
	describe_own_port(t, pd->context, &path);
	path.ah_attr.is_global = 1;
	path.ah_attr.static_rate = rate;
	path.path_mtu = mtu;
	path.dest_qp_num = qp->qp_num;
	if (ibv_query_gid(pd->context, 1, path.ah_attr.grh.sgid_index, &path.ah_attr.grh.dgid))
		return -1;
	connect_qp_along(t, qp, &path);
	return 0;
}

/* Firmware may refuse this, and those that follow. */
static int add_other_path(struct trial *t)
{
	path.alt_ah_attr = path.ah_attr;
	path.alt_ah_attr.port_num = path.alt_port_num = other_port;
	path.path_mig_state = migration;
	ibv_modify_qp(qp, &path, IBV_QP_ALT_PATH | IBV_QP_PATH_MIG_STATE);
	return 0;
}

static int drain_send_queue(struct trial *t)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_SQD, .en_sqd_async_notify = 1 };

	ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_EN_SQD_ASYNC_NOTIFY);
	return 0;
}

static int skip_a_state(struct trial *t)
{
	return !ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_INIT }, IBV_QP_STATE);
}

static int query_qp(struct trial *t)
{
	return ibv_query_qp(qp, &path, IBV_QP_AV | IBV_QP_ALT_PATH, &(struct ibv_qp_init_attr){});
}

static int query_through_devx(struct trial *t)
{
	uint32_t in[4] = { htobe32(QUERY_QP << 16), 0, htobe32(qp->qp_num) }, out[128];

	return mlx5dv_devx_qp_query(qp, in, sizeof(in), out, sizeof(out));
}

static int destroy_qp(struct trial *t)
{
	return ibv_destroy_qp(qp);
}

WORKLOAD(.summary = "QPs with the less usual flags, paths and transitions",
	 .steps = { STEP(open_context), STEP(make_qp_with_flags), STEP(make_receive_only_qp),
		    STEP(make_qp), STEP(connect_by_gid), STEP(add_other_path),
		    STEP(drain_send_queue), STEP(skip_a_state), STEP(query_qp),
		    STEP(query_through_devx), STEP(destroy_qp) },
	 .values = { COUNT(create_flags), COUNT(rate), COUNT(mtu), COUNT(other_port),
		     COUNT(migration) });
