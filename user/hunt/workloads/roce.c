// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "trial.h"

#define VLAN "hunt0"

static const char *interface;
static struct loopback loop;

static int open_context(struct trial *t)
{
	interface = bring_up_interface(t, NULL);
	loop.pd = open_pd(t);
	return 0;
}

/* From the second one on, the driver lets packets loop back. */
static int open_another_context(struct trial *t)
{
	return !try_open_device(t);
}

static int add_address(struct trial *t)
{
	return run_tool(t, "ip", "address", "replace", "198.51.100.1/24", "dev", interface);
}

static int add_vlan(struct trial *t)
{
	return run_tool(t, "ip", "link", "add", "link", interface, "name", VLAN, "up", "type",
			"vlan", "id", "7");
}

static int connect_qps(struct trial *t)
{
	connect_loopback(t, &loop, loop.pd, NULL);
	post_write(t, &loop, loop.source, 8, 1);
	return 0;
}

static int query_qp(struct trial *t)
{
	return ibv_query_qp(loop.sender, &(struct ibv_qp_attr){}, IBV_QP_AV,
			    &(struct ibv_qp_init_attr){});
}

/* The kernel's QP 1 receives it, and finds that it is no management datagram. */
static int send_to_kernel(struct trial *t)
{
	struct ibv_qp *qp = try_create_typed_qp(loop.pd, loop.cq, IBV_QPT_UD);
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT, .port_num = 1 };
	struct ibv_send_wr wr = { .opcode = IBV_WR_SEND_WITH_IMM,
				  .wr.ud = { .remote_qpn = 1, .remote_qkey = 0x80010000 } };
	struct ibv_send_wr *bad;

	if (!qp ||
	    ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_PORT | IBV_QP_PKEY_INDEX | IBV_QP_QKEY))
		return -1;
	describe_own_port(t, qp->context, &attr);
	wr.wr.ud.ah = ibv_create_ah(loop.pd, &attr.ah_attr);
	return !wr.wr.ud.ah ||
	       ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_RTR }, IBV_QP_STATE) ||
	       ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_RTS },
			     IBV_QP_STATE | IBV_QP_SQ_PSN) ||
	       ibv_post_send(qp, &wr, &bad);
}

static int delete_address(struct trial *t)
{
	return run_tool(t, "ip", "address", "flush", "dev", interface, "to", "198.51.100.1");
}

static int delete_vlan(struct trial *t)
{
	return run_tool(t, "ip", "link", "delete", VLAN);
}

static void clean_up(struct trial *t)
{
	if (!access("/sys/class/net/" VLAN, F_OK))
		delete_vlan(t);
}

WORKLOAD(.summary = "RoCE: the GIDs of addresses and of a VLAN, and a connection",
	 .steps = { STEP(open_context), STEP(open_another_context), STEP(add_address),
		    STEP(add_vlan), STEP(connect_qps), STEP(query_qp), STEP(send_to_kernel),
		    STEP(delete_address), STEP(delete_vlan) },
	 .clean_up = clean_up, .sim = "link=roce");
