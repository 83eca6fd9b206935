// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * Opening UCX's rc_verbs interface makes two CQs, an SRQ and a trial QP. When
 * rdma_fault.ko refuses one, uct_iface_open() must fail and destroy the others.
 * UCX returns a status of its own; the errno is only in its log.
 */
#include <stdio.h>

#include "common/machine.h"
#include "inject.h"
#include "state.h"
#include "trial.h"
#include "ucx.h"

static ucs_status_t try_interface(struct trial *t, uct_md_h md, uct_worker_h worker)
{
	char port[TEXT_SIZE];
	uct_iface_params_t params = {
		.field_mask = UCT_IFACE_PARAM_FIELD_OPEN_MODE | UCT_IFACE_PARAM_FIELD_DEVICE,
		.open_mode = UCT_IFACE_OPEN_MODE_DEVICE,
		.mode.device = { .tl_name = "rc_verbs", .dev_name = port },
	};
	uct_iface_config_t *config;
	ucs_status_t status;
	uct_iface_h iface;

	snprintf(port, sizeof(port), "%s:%u", t->device, active_rdma_port(t->device));
	if (uct_md_iface_config_read(md, "rc_verbs", NULL, NULL, &config) != UCS_OK)
		skip(t, "needs UCX's rc_verbs transport");
	status = uct_iface_open(md, worker, &params, config, &iface);
	uct_config_release(config);
	if (status == UCS_OK)
		uct_iface_close(iface);
	return status;
}

static void open_interface(struct trial *t, bool refuse)
{
	uct_md_h md = open_md_step(t, "n");
	ucs_async_context_t *async;
	uct_worker_h worker;
	ucs_status_t status;

	if (!md || ucs_async_context_create(UCS_ASYNC_MODE_THREAD_SPINLOCK, &async) != UCS_OK ||
	    uct_worker_create(async, UCS_THREAD_MODE_SINGLE, &worker) != UCS_OK)
		broken(t, "UCX gives no memory domain, or no worker");
	if (refuse)
		refuse_queues(t);
	begin_step(t, "uct_iface_open(rc_verbs)");
	status = try_interface(t, md, worker);
	uct_worker_destroy(worker);
	ucs_async_context_destroy(async);
	uct_md_close(md);
	if (status != UCS_OK)
		observed(t, "returned \"%s\"", ucs_status_string(status));
	end_refusable_step(t, 0);
}

static void no_fault(struct trial *t)
{
	open_interface(t, false);
}

static void refused(struct trial *t)
{
	open_interface(t, true);
}

const struct scenario scenario = {
	.summary = "UCX reports a queue that the kernel refuses, and leaks nothing",
	.needs = NEED_VERBS | NEED_KERNEL_FAULTS,
	.symptom = { .call = "uct_iface_open", .observation = "it returns an error", .output = "Cannot allocate memory", },
	.trigger = refused,
	.controls = { CONTROL(no_fault) },
	.variants = QUEUE_POINTS,
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
};
