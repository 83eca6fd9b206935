// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * A flow table entry counts its destinations, and a rule that drops has none.
 * If firmware refuses the entry, destroy_flow_handle() still takes one off the
 * count, which so becomes -1. Freeing the entry then warns that it has some left.
 */
#include "firmware.h"
#include "helpers/flow_rule.h"
#include "trial.h"

static void create_refused(struct trial *t, struct flow_rule rule)
{
	struct ibv_qp *qp = open_raw_qp(t);

	inject_fault(t, "SET_FLOW_TABLE_ENTRY:status=0x8");
	begin_step(t, "ibv_create_flow, which firmware refuses");
	if (ibv_create_flow(qp, &rule.head))
		broken(t, "ibv_create_flow hid the refusal");
	end_step(t, 0);
}

static void rule_drops(struct trial *t)
{
	struct ibv_flow_spec_action_drop drop = { IBV_FLOW_SPEC_ACTION_DROP, sizeof(drop) };

	create_refused(t, ether_type_rule(&drop, sizeof(drop)));
}

static void rule_forwards(struct trial *t)
{
	create_refused(t, ether_type_rule("", 0));
}

const struct scenario scenario = {
	.summary = "A rule that drops frames makes mlx5_core warn if firmware refuses it",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "ibv_create_flow", .kernel_fault = "WARNING: *core/fs_core.c" },
	.trigger = rule_drops,
	.controls = { CONTROL(rule_forwards) },
	.known = {
		{ "linux<5.11", ABSENT, "Linux 5.10 does not warn" },
		{ "linux>=6.1", REPRODUCED, "not fixed in Linux 7.3.8" },
	},
	.sim = "link=roce",
	.clean_up = restore_adapter,
};
