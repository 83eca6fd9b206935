// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* A hostile program: work requests, doorbell records and doorbells. */
#include "input.h"
#include "tests/unit/mlx5sim/requests.h"
#include "vm/mlx5sim/queues/doorbell.h"

static const uint8_t services[] = { MLX5_QPC_ST_REG_UMR, MLX5_QPC_ST_RC, MLX5_QPC_ST_UD };

static struct rig the_rig, *const rig = &the_rig;

static void post(struct input *input, uint32_t qpn, uint32_t mkey, uint32_t kind)
{
	struct wqe wqe = kind ? make_umr(mkey, RIG_DATA) : make_wqe(WQE_NOP, WQE_SEGMENT_SIZE);

	if (kind == 2) {
		ifc_set(sim_umr_control, wqe.bytes + UMR_CONTROL_AT, is_inline, 0);
		ifc_set(sim_wqe_data, wqe.bytes + UMR_DATA_AT, lkey, mkey << 8 | RIG_KEY);
		ifc_set64(sim_wqe_data, wqe.bytes + UMR_DATA_AT, address, RIG_IOVA);
	}
	corrupt(input, wqe.bytes, wqe.size);
	rig_post(rig, qpn, wqe.bytes, wqe.size);
}

static void step(struct input *input, uint32_t qpn, uint32_t mkey)
{
	uint32_t choice = take(input, 1);
	const uint8_t *cqe;

	switch (choice % 8) {
	case 0:
		corrupt(input, rig->memory + RIG_QP_RECORD, 8);
		rig_doorbell(rig, DOORBELL_SEND + 4, qpn << 8);
		break;
	case 1:
		rig_doorbell(rig, DOORBELL_CQ_REQUEST, take(input, 4));
		rig_doorbell(rig, DOORBELL_CQ_NUMBER, rig->cq);
		break;
	case 2:
		request_modify_qp(rig, MLX5_CMD_OP_RST2INIT_QP + choice / 8 % 9, qpn);
		rig_run(rig);
		break;
	case 3:
		while ((cqe = rig_next_completion(rig)))
			rig_require(ifc_get(sim_cqe, cqe, qpn) == qpn);
		break;
	default:
		post(input, qpn, mkey, choice / 8 % 3);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size };
	uint32_t qpn, mkey;

	rig_boot(rig, NULL);
	rig_run_on(rig, MLX5_CMD_OP_ALLOC_PD, 0);
	request_mkey(rig);
	mkey = rig_create(rig);
	qpn = make_ready_qp(rig, services[take(&input, 1) % sizeof(services)]);
	while (input.size)
		step(&input, qpn, mkey);
	rig_close(rig);
	return 0;
}
