// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "descriptor.h"
#include "trial.h"

#define ACCESS \
	(MR_READ_WRITE | IBV_ACCESS_REMOTE_ATOMIC | IBV_ACCESS_MW_BIND | IBV_ACCESS_ON_DEMAND)

static uint64_t length = 8 * KIB;
static struct loopback loop;
static struct ibv_mr *mr;
static struct ibv_srq *srq;
static struct ibv_mw *window;
static uintptr_t next_page;

/* Each request gets pages that no other has had. */
static uint64_t absent_pages(void)
{
	return next_page += 64 * KIB;
}

static int post(struct trial *t, struct ibv_qp *qp, struct ibv_send_wr wr, uint32_t bytes)
{
	struct ibv_send_wr *bad;

	wr.sg_list = &(struct ibv_sge){ absent_pages(), bytes, mr->lkey };
	wr.num_sge = 1;
	wr.send_flags = IBV_SEND_SIGNALED;
	return ibv_post_send(qp, &wr, &bad) || completion_status(t, &loop, 2);
}

/* The QP talks to itself. */
static int connect_with_srq(struct trial *t)
{
	struct ibv_qp_init_attr attr = { .qp_type = IBV_QPT_RC, .cap = { 16, 0, 1, 0, 0 } };
	struct ibv_qp_attr path = { .qp_access_flags = MR_READ_WRITE | IBV_ACCESS_REMOTE_ATOMIC };

	loop.pd = open_pd(t);
	require_odp(t, loop.pd->context, IBV_ODP_SUPPORT);
	attr.send_cq = loop.cq = create_cq(t, loop.pd->context);
	attr.recv_cq = create_cq(t, loop.pd->context);
	attr.srq = srq = try_create_srq(loop.pd, SMALL_QUEUE);
	loop.sender = srq ? ibv_create_qp(loop.pd, &attr) : NULL;
	if (!loop.sender)
		return -1;
	describe_own_port(t, loop.pd->context, &path);
	path.dest_qp_num = loop.sender->qp_num;
	connect_qp_along(t, loop.sender, &path);
	return ibv_modify_qp(loop.sender, &path, IBV_QP_ACCESS_FLAGS);
}

static int register_on_demand(struct trial *t)
{
	void *buffer = map_untouched(t, 2 * MIB);

	next_page = (uintptr_t)buffer;
	mr = ibv_reg_mr(loop.pd, buffer, 2 * MIB, ACCESS);
	return !mr;
}

static int fault_in_read(struct trial *t)
{
	struct ibv_send_wr wr = { .opcode = IBV_WR_RDMA_READ,
				  .wr.rdma = { absent_pages(), mr->rkey } };

	return post(t, loop.sender, wr, length);
}

static int fault_in_atomic(struct trial *t)
{
	struct ibv_send_wr wr = { .opcode = IBV_WR_ATOMIC_FETCH_AND_ADD,
				  .wr.atomic = { absent_pages(), 1, 0, mr->rkey } };

	return post(t, loop.sender, wr, 8);
}

static int fault_in_srq(struct trial *t)
{
	struct ibv_sge to = { absent_pages(), length, mr->lkey };
	struct ibv_recv_wr receive = { .sg_list = &to, .num_sge = 1 }, *bad;

	return ibv_post_srq_recv(srq, &receive, &bad) ||
	       post(t, loop.sender, (struct ibv_send_wr){ .opcode = IBV_WR_SEND }, length);
}

static int bind_window(struct trial *t)
{
	struct ibv_mw_bind bind = {
		.send_flags = IBV_SEND_SIGNALED,
		.bind_info = { mr, (uintptr_t)mr->addr, mr->length, IBV_ACCESS_REMOTE_WRITE },
	};

	window = window ?: ibv_alloc_mw(loop.pd, IBV_MW_TYPE_1);
	return !window || ibv_bind_mw(loop.sender, window, &bind) || completion_status(t, &loop, 2);
}

static int fault_through_window(struct trial *t)
{
	struct ibv_send_wr wr = { .opcode = IBV_WR_RDMA_WRITE,
				  .wr.rdma = { absent_pages(), window->rkey } };

	return post(t, loop.sender, wr, length);
}

static int prefetch_present_pages(struct trial *t)
{
	struct ibv_sge ranges[] = { { (uintptr_t)mr->addr, MIB, mr->lkey },
				    { absent_pages(), length, mr->lkey } };

	return ibv_advise_mr(loop.pd, IBV_ADVISE_MR_ADVICE_PREFETCH_NO_FAULT, 0, ranges, 2);
}

static int fault_where_nothing_is(struct trial *t)
{
	struct ibv_send_wr wr = { .opcode = IBV_WR_RDMA_WRITE,
				  .wr.rdma = { absent_pages(), mr->rkey } };

	munmap((void *)next_page, 64 * KIB);
	return !post(t, loop.sender, wr, length);
}

static int free_window(struct trial *t)
{
	return ibv_dealloc_mw(window);
}

WORKLOAD(.summary =
		 "Page faults in reads, atomics, an SRQ and a window, and one that cannot be served",
	 .steps = { STEP(connect_with_srq), STEP(register_on_demand), STEP(fault_in_read),
		    STEP(fault_in_atomic), STEP(fault_in_srq), STEP(bind_window),
		    STEP(fault_through_window), STEP(prefetch_present_pages),
		    STEP(fault_where_nothing_is), STEP(free_window) },
	 .values = { SIZE(length) });
