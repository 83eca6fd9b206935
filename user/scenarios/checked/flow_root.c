// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * When the first of the NIC's flow tables is destroyed, update_root_ft_destroy()
 * has firmware start at the next. If firmware refuses, the driver only logs that,
 * frees the table, and goes on taking it for the first. The next table that is
 * made is compared with the freed one, which KASAN reports.
 */
#include "firmware.h"
#include "trial.h"
#include "user/scenarios/unwind/helpers/flow_rule.h"

static void create_flow_again(struct trial *t, const char *fault)
{
	struct flow_rule rule = ether_type_rule("", 0);
	struct ibv_qp *qp = open_raw_qp(t);
	struct ibv_flow *flow = ibv_create_flow(qp, &rule.head);

	must(t, flow, "ibv_create_flow");
	if (fault)
		inject_fault(t, fault);
	must_succeed(t, ibv_destroy_flow(flow), "ibv_destroy_flow");

	begin_step(t, "ibv_create_flow after the first table was destroyed");
	end_step_with(t, ibv_create_flow(qp, &rule.head));
}

static void new_root_refused(struct trial *t)
{
	create_flow_again(t, "SET_FLOW_TABLE_ROOT:status=0x1");
}

static void new_root_accepted(struct trial *t)
{
	create_flow_again(t, NULL);
}

const struct scenario scenario = {
	.summary = "A freed flow table stays the driver's root if firmware refuses the next one",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL | NEED_DESTRUCTIVE,
	.symptom = { .call = "ibv_create_flow", .kernel_fault = "KASAN: *use-after-free" },
	.trigger = new_root_refused,
	.controls = { CONTROL(new_root_accepted) },
	.known = { { "linux>=6.12", REPRODUCED, "not fixed in Linux 7.3.8" } },
	.sim = "link=roce",
	.strands_objects = true,
	.clean_up = restore_adapter,
};
