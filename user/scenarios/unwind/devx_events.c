// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * As it binds, mlx5_ib makes a DEVX context of its own. If firmware refuses,
 * mlx5_ib_devx_init() reports success, but neither sets up its table of events
 * nor listens for any. Programs get DEVX contexts all the same, and can subscribe
 * to events that then never come. They also take a mutex that was never
 * initialised, of which a debug kernel warns.
 */
#include <infiniband/mlx5dv.h>
#include <poll.h>

#include "firmware.h"
#include "trial.h"
#include "unload.h"

#define PORT_CHANGE 0x9
#define EVENT_MS 2000

static void await_event_after(struct trial *t, const char *fault)
{
	struct mlx5dv_devx_event_channel *channel;
	uint16_t wanted = PORT_CHANGE;

	unbind_adapter(t);
	if (fault)
		inject_fault(t, fault);
	must(t, bind_adapter(t), "making the RDMA device");
	await_adapter(t);
	channel = mlx5dv_devx_create_event_channel(open_device(t), 0);
	must(t, channel, "mlx5dv_devx_create_event_channel");
	must_succeed(t, mlx5dv_devx_subscribe_devx_event(channel, NULL, sizeof(wanted), &wanted, 0),
		     "mlx5dv_devx_subscribe_devx_event");

	begin_step(t, "waiting for the port's event through DEVX");
	inject_request(t, "event port_down");
	if (!poll(&(struct pollfd){ channel->fd, POLLIN, 0 }, 1, EVENT_MS))
		observed(t, "none came in %d ms", EVENT_MS);
	end_step(t, 0);
}

static void own_context_refused(struct trial *t)
{
	await_event_after(t, "CREATE_UCTX:status=0x8");
}

static void own_context_made(struct trial *t)
{
	await_event_after(t, NULL);
}

const struct scenario scenario = {
	.summary =
		"DEVX events never come if firmware refused the driver's own context at the bind",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "waiting", .observation = "a subscribed event does not come" },
	.trigger = own_context_refused,
	.controls = { CONTROL(own_context_made) },
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
	.intended_warnings = { "__mutex_lock" },
	.seconds = 90,
	.clean_up = power_cycle_adapter,
};
