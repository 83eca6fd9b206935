// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * build_match_list() takes a reference to each flow group that a new rule fits,
 * and then allocates the entry that is to hold it. If that fails, the reference
 * is never dropped, so the group and its table outlive their last rule. At the
 * next unbind clean_tree() frees the table and goes on using it.
 */
#include "firmware.h"
#include "trial.h"
#include "unload.h"
#include "user/scenarios/unwind/helpers/flow_rule.h"
#include "workload.h"

static void unbind_after_failure(struct trial *t, unsigned int nth)
{
	struct flow_rule rule = ether_type_rule("", 0);
	struct ibv_qp *qp = open_raw_qp(t);
	struct ibv_flow *first = ibv_create_flow(qp, &rule.head), *second;

	must(t, first, "ibv_create_flow");
	rule.match.val.ether_type++;
	fail_allocations_in(t, "_mlx5_add_flow_rules", nth);
	second = ibv_create_flow(qp, &rule.head);
	end_allocation_fault(t);
	if (second)
		broken(t, "ibv_create_flow hid the failure");
	must_succeed(t, ibv_destroy_flow(first), "ibv_destroy_flow");

	begin_step(t, "unbinding mlx5_core after allocation %u of a rule failed", nth);
	end_step(t, unbind_mlx5_core());
}

static void for_match_list(struct trial *t)
{
	unbind_after_failure(t, 1);
}

static void for_table_entry(struct trial *t)
{
	unbind_after_failure(t, 2);
}

const struct scenario scenario = {
	.summary = "An unbind uses a freed flow table if memory once ran out for a rule",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL | NEED_DESTRUCTIVE,
	.symptom = { .call = "unbinding", .kernel_fault = "KASAN: *use-after-free in tree_" },
	.trigger = for_match_list,
	.controls = { CONTROL(for_table_entry) },
	.known = { { "linux>=6.12", REPRODUCED, "not fixed in Linux 7.3.8" } },
	.sim = "link=roce",
	.append = "mlx5_core.prof_sel=0",
	.seconds = 120,
	.clean_up = power_cycle_adapter,
};
