// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * ibv_destroy_cq() waits until every event that was read has been acknowledged.
 * One missing ibv_ack_cq_events() costs nothing while the job runs, and hangs
 * it for ever as it ends.
 */
#include "trial.h"

static void destroy_after_event(struct trial *t, bool acknowledge)
{
	struct ibv_pd *pd = open_pd(t);
	struct ibv_comp_channel *channel = ibv_create_comp_channel(pd->context);
	struct ibv_cq *cq =
		channel ? ibv_create_cq(pd->context, SMALL_QUEUE, NULL, channel, 0) : NULL;
	struct loopback loop;
	void *context;

	must(t, cq, "ibv_create_cq with a channel");
	connect_loopback(t, &loop, pd, cq);
	must_succeed(t, ibv_req_notify_cq(cq, 0), "ibv_req_notify_cq");
	post_write(t, &loop, loop.source, 1, 0);
	must(t, !ibv_get_cq_event(channel, &cq, &context), "ibv_get_cq_event");
	if (acknowledge)
		ibv_ack_cq_events(cq, 1);
	must_succeed(t, ibv_destroy_qp(loop.sender) ?: ibv_destroy_qp(loop.receiver),
		     "ibv_destroy_qp");

	begin_step(t, "ibv_destroy_cq");
	end_step(t, ibv_destroy_cq(cq));
}

static void unacknowledged(struct trial *t)
{
	destroy_after_event(t, false);
}

static void acknowledged(struct trial *t)
{
	destroy_after_event(t, true);
}

const struct scenario scenario = {
	.summary = "ibv_destroy_cq hangs on an event that was never acknowledged",
	.needs = NEED_VERBS | NEED_TRAFFIC,
	.symptom = { .call = "ibv_destroy_cq", .hang = true },
	.trigger = unacknowledged,
	.controls = { CONTROL(acknowledged) },
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
};
