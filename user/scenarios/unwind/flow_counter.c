// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * The first flow rule that counts into an ibv_counters object makes a counter in
 * firmware. If firmware refuses, mlx5_ib_flow_counters_set_data() fails the rule,
 * but leaves the error code where the counter's address belongs. Destroying the
 * object, as the exit of the process does too, follows it as a pointer.
 */
#include "firmware.h"
#include "helpers/flow_rule.h"
#include "trial.h"

static void destroy_counters_after(struct trial *t, const char *fault)
{
	struct ibv_counter_attach_attr packets = { .counter_desc = IBV_COUNTER_PACKETS };
	struct ibv_qp *qp = open_raw_qp(t);
	struct ibv_counters *counters =
		ibv_create_counters(qp->context, &(struct ibv_counters_init_attr){});
	struct ibv_flow_spec_counter_action count = { IBV_FLOW_SPEC_ACTION_COUNT, sizeof(count),
						      counters };
	struct flow_rule rule = ether_type_rule(&count, sizeof(count));

	must(t, counters, "ibv_create_counters");
	must_succeed(t, ibv_attach_counters_point_flow(counters, &packets, NULL), "attaching");
	inject_fault(t, fault);
	if (ibv_create_flow(qp, &rule.head))
		broken(t, "ibv_create_flow hid the refusal");

	begin_step(t, "ibv_destroy_counters after a refused rule");
	end_step(t, ibv_destroy_counters(counters));
}

static void counter_refused(struct trial *t)
{
	destroy_counters_after(t, "ALLOC_FLOW_COUNTER:status=0x8");
}

static void entry_refused(struct trial *t)
{
	destroy_counters_after(t, "SET_FLOW_TABLE_ENTRY:status=0x8");
}

const struct scenario scenario = {
	.summary = "Destroying flow counters oopses after firmware refused to make one",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "ibv_destroy_counters", .kernel_fault = "mlx5_fc_destroy+0x" },
	.trigger = counter_refused,
	.controls = { CONTROL(entry_refused) },
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
	.sim = "link=roce",
	.append = "oops=panic",
	.clean_up = restore_adapter,
};
