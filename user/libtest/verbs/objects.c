// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "objects.h"

#include <string.h>

#include "pages.h"
#include "privilege.h"
#include "user/lib/util/size.h"

/* The list is never freed, since that would end the device too. A trial is short. */
struct ibv_device *find_device(struct trial *t)
{
	struct ibv_device **device = ibv_get_device_list(NULL);

	must(t, device, "ibv_get_device_list");
	while (*device && strcmp(ibv_get_device_name(*device), trial_device(t)) != 0)
		device++;
	return *device;
}

struct ibv_context *try_open_device(struct trial *t)
{
	struct ibv_device *device = find_device(t);

	if (!device)
		skip(t, "needs libibverbs' provider for %s (ibverbs-providers)", trial_device(t));
	return ibv_open_device(device);
}

struct ibv_context *open_device(struct trial *t)
{
	struct ibv_context *context = try_open_device(t);

	must(t, context, "ibv_open_device");
	return context;
}

struct ibv_pd *alloc_pd(struct trial *t, struct ibv_context *context)
{
	struct ibv_pd *pd = ibv_alloc_pd(context);

	must(t, pd, "ibv_alloc_pd");
	return pd;
}

struct ibv_pd *open_pd(struct trial *t)
{
	return alloc_pd(t, open_device(t));
}

struct ibv_mr *try_reg_mr(struct ibv_pd *pd, void *address, size_t length)
{
	return ibv_reg_mr(pd, address, length, MR_READ_WRITE);
}

struct ibv_mr *reg_mr(struct trial *t, struct ibv_pd *pd, void *address, size_t length)
{
	struct ibv_mr *mr = try_reg_mr(pd, address, length);

	must(t, mr, "ibv_reg_mr");
	return mr;
}

void require_odp(struct trial *t, struct ibv_context *context, enum ibv_odp_general_caps kind)
{
	struct ibv_device_attr_ex device;

	must_succeed(t, ibv_query_device_ex(context, NULL, &device), "ibv_query_device_ex");
	if (!(device.odp_caps.general_caps & kind) ||
	    !(device.odp_caps.per_transport_caps.rc_odp_caps & IBV_ODP_SUPPORT_WRITE))
		skip(t, "the device has no %son-demand paging",
		     kind == IBV_ODP_SUPPORT_IMPLICIT ? "implicit " : "");
}

struct ibv_mr *reg_mr_step(struct trial *t, struct ibv_pd *pd, void *address, size_t length)
{
	begin_step(t, "ibv_reg_mr(%s), %s", format_size(length).text, memlock_text());
	return end_step_with(t, try_reg_mr(pd, address, length));
}

void close_device_step(struct trial *t, struct ibv_context *context)
{
	begin_step(t, "ibv_close_device");
	end_step(t, ibv_close_device(context) ? errno : 0);
	if (pinned_bytes(t))
		observed(t, "returned 0, and %s stay pinned", format_size(pinned_bytes(t)).text);
}

struct ibv_cq *try_create_cq(struct ibv_context *context, int entries)
{
	return ibv_create_cq(context, entries, NULL, NULL, 0);
}

struct ibv_cq *create_cq(struct trial *t, struct ibv_context *context)
{
	struct ibv_cq *cq = try_create_cq(context, SMALL_QUEUE);

	must(t, cq, "ibv_create_cq");
	return cq;
}

struct ibv_qp *try_create_qp(struct ibv_pd *pd, struct ibv_cq *cq, uint32_t depth)
{
	return ibv_create_qp(pd, RC_QP_ATTR(cq, depth));
}

struct ibv_qp *create_qp(struct trial *t, struct ibv_pd *pd, struct ibv_cq *cq)
{
	struct ibv_qp *qp = try_create_qp(pd, cq, SMALL_QUEUE);

	must(t, qp, "ibv_create_qp");
	return qp;
}

struct ibv_qp *try_create_typed_qp(struct ibv_pd *pd, struct ibv_cq *cq, enum ibv_qp_type type)
{
	struct ibv_qp_init_attr attr = *RC_QP_ATTR(cq, SMALL_QUEUE);

	attr.qp_type = type;
	return ibv_create_qp(pd, &attr);
}

struct ibv_srq *try_create_srq(struct ibv_pd *pd, uint32_t depth)
{
	return ibv_create_srq(pd, SRQ_ATTR(depth));
}

void track_forks(struct trial *t)
{
	must_succeed(t, ibv_fork_init(), "ibv_fork_init");
}
