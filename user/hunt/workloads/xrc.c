// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <fcntl.h>

#include "descriptor.h"
#include "trial.h"

static uint64_t depth = 16;
static struct ibv_pd *pd;
static struct ibv_cq *cq;
static struct ibv_xrcd *domain;
static struct ibv_srq *srq;
static struct ibv_qp *target;
static struct ibv_xrcd *shared_domain;
static int domain_file;

static int open_context(struct trial *t)
{
	pd = open_pd(t);
	cq = create_cq(t, pd->context);
	return 0;
}

static struct ibv_xrcd *open_domain_in(struct ibv_context *context)
{
	struct ibv_xrcd_init_attr attr = {
		.comp_mask = IBV_XRCD_INIT_ATTR_FD | IBV_XRCD_INIT_ATTR_OFLAGS,
		.fd = domain_file,
		.oflags = O_CREAT,
	};

	return ibv_open_xrcd(context, &attr);
}

static int open_domain(struct trial *t)
{
	domain_file = memfd_create("domain", 0);
	domain = open_domain_in(pd->context);
	return !domain;
}

static int make_srq(struct trial *t)
{
	struct ibv_srq_init_attr_ex attr = {
		.attr = { depth, 1, 0 },
		.comp_mask = IBV_SRQ_INIT_ATTR_TYPE | IBV_SRQ_INIT_ATTR_XRCD |
			     IBV_SRQ_INIT_ATTR_CQ | IBV_SRQ_INIT_ATTR_PD,
		.srq_type = IBV_SRQT_XRC,
		.pd = pd,
		.xrcd = domain,
		.cq = cq,
	};

	srq = ibv_create_srq_ex(pd->context, &attr);
	return !srq;
}

static int arm_and_query_srq(struct trial *t)
{
	struct ibv_srq_attr attr = { .srq_limit = 1 };

	return ibv_modify_srq(srq, &attr, IBV_SRQ_LIMIT) || ibv_query_srq(srq, &attr);
}

static int make_initiator(struct trial *t)
{
	struct ibv_qp_init_attr_ex attr = { .qp_type = IBV_QPT_XRC_SEND,
					    .comp_mask = IBV_QP_INIT_ATTR_PD,
					    .pd = pd,
					    .send_cq = cq,
					    .cap = { .max_send_wr = depth, .max_send_sge = 1 } };

	return !ibv_create_qp_ex(pd->context, &attr);
}

static int make_target(struct trial *t)
{
	struct ibv_qp_init_attr_ex attr = { .qp_type = IBV_QPT_XRC_RECV,
					    .comp_mask = IBV_QP_INIT_ATTR_XRCD,
					    .xrcd = domain };

	target = ibv_create_qp_ex(pd->context, &attr);
	return !target;
}

static int share_domain(struct trial *t)
{
	shared_domain = open_domain_in(open_device(t));
	return !shared_domain;
}

static int open_target(struct trial *t)
{
	struct ibv_qp_open_attr attr = {
		.comp_mask = IBV_QP_OPEN_ATTR_NUM | IBV_QP_OPEN_ATTR_XRCD | IBV_QP_OPEN_ATTR_TYPE,
		.qp_num = target->qp_num,
		.xrcd = shared_domain,
		.qp_type = IBV_QPT_XRC_RECV,
	};

	return !ibv_open_qp(shared_domain->context, &attr);
}

static int destroy_target(struct trial *t)
{
	return ibv_destroy_qp(target);
}

/* libmlx5 crashes in ibv_destroy_qp() of a QP that was only opened. */
static int close_other_context(struct trial *t)
{
	ibv_close_device(shared_domain->context);
	return 0;
}

static int destroy_srq(struct trial *t)
{
	return ibv_destroy_srq(srq);
}

static int close_domain(struct trial *t)
{
	return ibv_close_xrcd(domain);
}

static int open_private_domain(struct trial *t)
{
	domain_file = -1;
	domain = open_domain_in(pd->context);
	return !domain;
}

static int close_private_domain(struct trial *t)
{
	return ibv_close_xrcd(domain);
}

WORKLOAD(.summary = "An XRC domain, with an SRQ and QPs of both ends",
	 .steps = { STEP(open_context), STEP(open_domain), STEP(make_srq), STEP(arm_and_query_srq),
		    STEP(make_initiator), STEP(make_target), STEP(share_domain), STEP(open_target),
		    STEP(destroy_target), STEP(close_other_context), STEP(destroy_srq),
		    STEP(close_domain), STEP(open_private_domain), STEP(close_private_domain) },
	 .values = { COUNT_UP_TO(depth, max_srq_wr) });
