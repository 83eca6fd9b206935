// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * mlx5_core_create_dct() enters a DC target in an XArray with xa_store_irq() and
 * GFP_KERNEL, but that array was made without XA_FLAGS_LOCK_IRQ. If the first try
 * at a node finds no memory, the XArray drops its lock and tries again with an
 * allocation that may sleep, while interrupts are still off.
 */
#include <infiniband/mlx5dv.h>

#include "trial.h"
#include "workload.h"

static struct ibv_qp *create_target(struct trial *t, struct ibv_pd *pd)
{
	struct ibv_cq *cq = create_cq(t, pd->context);
	struct ibv_qp_init_attr_ex attr = { .qp_type = IBV_QPT_DRIVER,
					    .send_cq = cq,
					    .recv_cq = cq,
					    .srq = try_create_srq(pd, SMALL_QUEUE),
					    .comp_mask = IBV_QP_INIT_ATTR_PD,
					    .pd = pd };
	struct mlx5dv_qp_init_attr dc = { .comp_mask = MLX5DV_QP_INIT_ATTR_MASK_DC,
					  .dc_init_attr.dc_type = MLX5DV_DCTYPE_DCT };
	struct ibv_qp_attr init = { .qp_state = IBV_QPS_INIT, .port_num = 1 };
	int mask = IBV_QP_STATE | IBV_QP_PORT | IBV_QP_PKEY_INDEX | IBV_QP_ACCESS_FLAGS;
	struct ibv_qp *target = mlx5dv_create_qp(pd->context, &attr, &dc);

	must(t, target, "mlx5dv_create_qp");
	must_succeed(t, ibv_modify_qp(target, &init, mask), "moving the target to INIT");
	return target;
}

/* Each target is the only one, so that the array needs a new node for it. */
static void fail_each_allocation_in(struct trial *t, const char *function)
{
	int mask = IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_MIN_RNR_TIMER, err = 0;
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_RTR };
	struct ibv_pd *pd = open_pd(t);
	bool has_failed = true;

	describe_own_port(t, pd->context, &attr);
	begin_step(t, "starting a DC target while each allocation of %s() fails in turn", function);
	for (unsigned int nth = 1; has_failed; nth++) {
		struct ibv_qp *target = create_target(t, pd);

		fail_allocations_in(t, function, nth);
		err = ibv_modify_qp(target, &attr, mask);
		has_failed = !end_allocation_fault(t);
		must_succeed(t, ibv_destroy_qp(target), "ibv_destroy_qp");
	}
	end_step(t, err);
}

static void with_its_entry(struct trial *t)
{
	fail_each_allocation_in(t, "mlx5_core_create_dct");
}

static void only_for_its_command(struct trial *t)
{
	fail_each_allocation_in(t, "mlx5_cmd_do");
}

const struct scenario scenario = {
	.summary = "Starting a DC target may sleep with interrupts off if memory is short",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DEBUG_KERNEL | NEED_DESTRUCTIVE,
	.symptom = { .call = "starting a DC target", .kernel_fault = "BUG: sleeping function" },
	.trigger = with_its_entry,
	.controls = { CONTROL(only_for_its_command) },
	.known = { { "linux>=6.12", REPRODUCED, "not fixed in Linux 7.3.8" } },
	.append = "mlx5_core.prof_sel=0",
	.seconds = 90,
};
