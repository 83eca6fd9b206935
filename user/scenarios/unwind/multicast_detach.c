// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/*
 * ib_uverbs_detach_mcast() forgets that a QP is in a group before it asks the
 * driver to take it out. If firmware refuses, the QP stays attached, but a second
 * try finds no such group. Nothing can detach the QP after that, so nothing can
 * destroy it. The core warns as the context closes, and the QP, its CQ and its PD
 * stay in firmware with their memory pinned.
 */
#include "firmware.h"
#include "trial.h"

#define GROUP_LID 0xc001

static void leave_and_destroy(struct trial *t, const char *fault)
{
	const union ibv_gid group = { .raw = { 0xff, 0x12, [15] = 1 } };
	struct ibv_pd *pd = open_pd(t);
	struct ibv_qp *qp = try_create_typed_qp(pd, create_cq(t, pd->context), IBV_QPT_UD);

	must(t, qp, "ibv_create_qp");
	must_succeed(t, ibv_attach_mcast(qp, &group, GROUP_LID), "ibv_attach_mcast");
	if (fault)
		inject_fault(t, fault);
	if (ibv_detach_mcast(qp, &group, GROUP_LID))
		note(t, "a second ibv_detach_mcast gives %s",
		     error_name(ibv_detach_mcast(qp, &group, GROUP_LID)));

	begin_step(t, "ibv_destroy_qp after ibv_detach_mcast");
	end_step(t, ibv_destroy_qp(qp));
}

static void refused_once(struct trial *t)
{
	leave_and_destroy(t, "DETACH_FROM_MCG:status=0x1");
}

static void not_refused(struct trial *t)
{
	leave_and_destroy(t, NULL);
}

const struct scenario scenario = {
	.summary = "One refusal by firmware leaves a QP in its multicast group for good",
	.needs = NEED_VERBS | NEED_SIM | NEED_KERNEL_LOG | NEED_DESTRUCTIVE,
	.symptom = { .call = "ibv_destroy_qp", .error = EBUSY },
	.trigger = refused_once,
	.controls = { CONTROL(not_refused) },
	.known = { KNOWN_EVERYWHERE(REPRODUCED) },
	.intended_warnings = { "uverbs_destroy_ufile_hw", "__uverbs_cleanup_ufile",
			       "ib_dealloc_pd_user" },
	.strands_objects = true,
	.clean_up = restore_adapter,
};
