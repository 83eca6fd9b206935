// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include <poll.h>

#include "descriptor.h"
#include "trial.h"

#define EVENT_MS 1000

static struct loopback loop;

static int connect_qps(struct trial *t)
{
	struct ibv_pd *pd = open_pd(t);
	struct ibv_cq *cq = try_create_cq(pd->context, 1);

	if (cq)
		connect_loopback(t, &loop, pd, cq);
	return !cq;
}

static int overrun_cq(struct trial *t)
{
	for (int i = 0; i < loop.cq->cqe + 2; i++)
		post_write(t, &loop, loop.source, 8, 1);
	return 0;
}

/* The QP's own event stays unread, for its destruction to withdraw. */
static int take_event(struct trial *t)
{
	struct pollfd events = { loop.pd->context->async_fd, POLLIN, 0 };
	struct ibv_async_event event;

	if (poll(&events, 1, EVENT_MS) <= 0 || ibv_get_async_event(loop.pd->context, &event))
		return -1;
	ibv_ack_async_event(&event);
	return 0;
}

static int destroy_qps(struct trial *t)
{
	return ibv_destroy_qp(loop.sender) || ibv_destroy_qp(loop.receiver);
}

static int destroy_cq(struct trial *t)
{
	return ibv_destroy_cq(loop.cq);
}

WORKLOAD(.summary = "A completion queue that gets more than it holds",
	 .steps = { STEP(connect_qps), STEP(overrun_cq), STEP(take_event), STEP(destroy_qps),
		    STEP(destroy_cq) });
