// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * rdma_cm hands a listener a request with the new connection's mutex held. If
 * ucma_connect_event_handler() then has no memory for the event, it destroys the
 * connection itself, which takes that mutex. The worker waits for itself for ever,
 * and so do the close of the listener and an unbind. With no memory for the
 * context, a moment earlier, the handler leaves the connection to its caller.
 */
#include <rdma/rdma_cma.h>

#include "trial.h"
#include "workload.h"

#define RESOLVE_MS 5000

static void connect_without_memory_in(struct trial *t, const char *function)
{
	struct rdma_conn_param wish = { .qp_num = 1 };
	struct rdma_cm_id *listener, *client;
	struct sockaddr_in address;

	bring_up_interface(t, &address);
	must(t,
	     !rdma_create_id(rdma_create_event_channel(), &listener, NULL, RDMA_PS_TCP) &&
		     !rdma_bind_addr(listener, (struct sockaddr *)&address) &&
		     !rdma_listen(listener, 1),
	     "listening");
	address.sin_port = rdma_get_src_port(listener);
	/* With no channel, each call waits for its event. */
	must(t,
	     !rdma_create_id(NULL, &client, NULL, RDMA_PS_TCP) &&
		     !rdma_resolve_addr(client, NULL, (struct sockaddr *)&address, RESOLVE_MS) &&
		     !rdma_resolve_route(client, RESOLVE_MS) &&
		     !rdma_migrate_id(client, rdma_create_event_channel()),
	     "finding the listener");

	fail_allocations_in(t, function, 0);
	begin_step(t, "rdma_connect, with no memory for the listener's %s()", function);
	must(t, !rdma_connect(client, &wish), "rdma_connect");
	sleep(2);
	if (end_allocation_fault(t))
		broken(t, "no allocation failed");
	end_step(t, 0);
}

static void for_event(struct trial *t)
{
	connect_without_memory_in(t, "ucma_create_uevent");
}

static void for_context(struct trial *t)
{
	connect_without_memory_in(t, "ucma_alloc_ctx");
}

const struct scenario scenario = {
	.summary =
		"A connection request deadlocks rdma_cm's worker if memory runs out for its event",
	.needs = NEED_VERBS | NEED_SIM | NEED_RDMA_CM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL |
		 NEED_DESTRUCTIVE,
	.symptom = { .call = "rdma_connect",
		     .kernel_fault = "possible recursive locking",
		     .unkillable = true },
	.trigger = for_event,
	.controls = { CONTROL(for_context) },
	.known = { { "linux>=6.12", REPRODUCED, "not fixed in Linux 7.3.8" } },
	.seconds = 40,
};
