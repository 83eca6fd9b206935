// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "requests.h"

static void add_page(struct rig *rig, uint64_t address)
{
	store_be64(rig->request.in + rig->request.in_size, address);
	rig->request.in_size += sizeof(address);
}

uint8_t *request_eq(struct rig *rig)
{
	uint8_t *in = RIG_BEGIN(rig, CREATE_EQ, create_eq);

	ifc_set(create_eq_in, in, eq_context_entry.log_eq_size, RIG_LOG_QUEUE_SIZE);
	ifc_set(create_eq_in, in, eq_context_entry.uar_page, rig->uar);
	ifc_set(create_eq_in, in, eq_context_entry.intr, RIG_VECTOR);
	ifc_set64(create_eq_in, in, event_bitmask[0],
		  ~BIT_ULL(MLX5_EVENT_TYPE_CODING_COMMAND_INTERFACE_COMPLETION));
	add_page(rig, RIG_EQ);
	return in;
}

uint8_t *request_cq(struct rig *rig)
{
	uint8_t *in = RIG_BEGIN(rig, CREATE_CQ, create_cq);

	ifc_set(create_cq_in, in, cq_context.log_cq_size, RIG_LOG_QUEUE_SIZE);
	ifc_set(create_cq_in, in, cq_context.uar_page, rig->uar);
	ifc_set(create_cq_in, in, cq_context.c_eqn_or_apu_element, rig->eq);
	ifc_set64(create_cq_in, in, cq_context.dbr_addr, RIG_CQ_RECORD);
	add_page(rig, RIG_CQ);
	return in;
}

uint8_t *request_rmp(struct rig *rig)
{
	uint8_t *in = RIG_BEGIN(rig, CREATE_RMP, create_rmp);

	ifc_set(create_rmp_in, in, ctx.state, MLX5_RMPC_STATE_RDY);
	ifc_set(create_rmp_in, in, ctx.wq.pd, rig->pd);
	ifc_set(create_rmp_in, in, ctx.wq.log_wq_sz, RIG_LOG_QUEUE_SIZE);
	ifc_set(create_rmp_in, in, ctx.wq.log_wq_stride, 5);
	add_page(rig, RIG_DATA);
	return in;
}

uint8_t *request_xrc_srq(struct rig *rig, uint32_t xrcd)
{
	uint8_t *in = RIG_BEGIN(rig, CREATE_XRC_SRQ, create_xrc_srq);

	ifc_set(create_xrc_srq_in, in, xrc_srq_context_entry.pd, rig->pd);
	ifc_set(create_xrc_srq_in, in, xrc_srq_context_entry.cqn, rig->cq);
	ifc_set(create_xrc_srq_in, in, xrc_srq_context_entry.xrcd, xrcd);
	add_page(rig, RIG_DATA);
	return in;
}

uint8_t *request_qp(struct rig *rig, uint8_t service)
{
	uint8_t *in = RIG_BEGIN(rig, CREATE_QP, create_qp);

	ifc_set(create_qp_in, in, qpc.st, service);
	ifc_set(create_qp_in, in, qpc.pd, rig->pd);
	ifc_set(create_qp_in, in, qpc.uar_page, rig->uar);
	ifc_set(create_qp_in, in, qpc.cqn_snd, rig->cq);
	ifc_set(create_qp_in, in, qpc.cqn_rcv, rig->cq);
	ifc_set(create_qp_in, in, qpc.log_sq_size, RIG_LOG_QUEUE_SIZE);
	ifc_set(create_qp_in, in, qpc.log_rq_size, RIG_LOG_QUEUE_SIZE);
	ifc_set64(create_qp_in, in, qpc.dbr_addr, RIG_QP_RECORD);
	add_page(rig, RIG_QP);
	return in;
}

uint8_t *request_modify_qp(struct rig *rig, uint16_t opcode, uint32_t qpn)
{
	uint8_t *in = rig_begin(rig, opcode, IFC_SIZE(rst2init_qp_in), IFC_SIZE(rst2init_qp_out));

	ifc_set(rst2init_qp_in, in, qpn, qpn);
	ifc_set(rst2init_qp_in, in, qpc.primary_address_path.vhca_port_num, PORT_NUMBER);
	return in;
}

uint8_t *request_mkey(struct rig *rig)
{
	uint8_t *in = RIG_BEGIN(rig, CREATE_MKEY, create_mkey);
	uint8_t *mkc = ifc_at(create_mkey_in, in, memory_key_mkey_entry);

	ifc_set(mkc, mkc, access_mode_1_0, MLX5_MKC_ACCESS_MODE_MTT);
	ifc_set(mkc, mkc, pd, rig->pd);
	ifc_set(mkc, mkc, lr, 1);
	ifc_set(mkc, mkc, umr_en, 1);
	ifc_set(mkc, mkc, mkey_7_0, RIG_KEY);
	ifc_set(mkc, mkc, log_page_size, ADAPTER_PAGE_SHIFT);
	ifc_set(mkc, mkc, translations_octword_size, 1);
	ifc_set64(mkc, mkc, start_addr, RIG_IOVA);
	ifc_set64(mkc, mkc, len, ADAPTER_PAGE_SIZE);
	ifc_set(create_mkey_in, in, translations_octword_actual_size, 1);
	add_page(rig, RIG_DATA + ADAPTER_PAGE_SIZE);
	add_page(rig, RIG_DATA);
	return in;
}

uint8_t *request_umem(struct rig *rig)
{
	uint8_t *in = RIG_BEGIN(rig, CREATE_UMEM, create_umem);

	ifc_set64(create_umem_in, in, umem.num_of_mtt, RIG_MEMORY_SIZE / ADAPTER_PAGE_SIZE);
	for (uint64_t page = 0; page < RIG_MEMORY_SIZE; page += ADAPTER_PAGE_SIZE)
		add_page(rig, page | 3); /* readable and writable */
	return in;
}

uint32_t make_ready_qp(struct rig *rig, uint8_t service)
{
	uint32_t qpn;

	request_qp(rig, service);
	qpn = rig_create(rig);
	for (int step = MLX5_CMD_OP_RST2INIT_QP; step <= MLX5_CMD_OP_RTR2RTS_QP; step++) {
		request_modify_qp(rig, step, qpn);
		rig_require(!rig_run(rig));
	}
	return qpn;
}

struct wqe make_wqe(uint8_t opcode, size_t size)
{
	struct wqe wqe = { .size = size };

	ifc_set(sim_wqe_control, wqe.bytes, opcode, opcode);
	ifc_set(sim_wqe_control, wqe.bytes, segments, size / WQE_SEGMENT_SIZE);
	ifc_set(sim_wqe_control, wqe.bytes, signalled, 1);
	return wqe;
}

struct wqe make_umr(uint32_t mkey, uint64_t page)
{
	struct wqe wqe = make_wqe(WQE_UMR, UMR_DATA_AT + WQE_SEGMENT_SIZE);
	uint8_t *control = wqe.bytes + UMR_CONTROL_AT;

	ifc_set(sim_wqe_control, wqe.bytes, mkey, mkey << 8);
	ifc_set(sim_umr_control, control, is_inline, 1);
	ifc_set(sim_umr_control, control, octwords, 1);
	ifc_set64(sim_umr_control, control, mkey_mask, BIT_ULL(0) | BIT_ULL(6));
	ifc_set64(mkc, wqe.bytes + UMR_CONTEXT_AT, len, ADAPTER_PAGE_SIZE);
	store_be64(wqe.bytes + UMR_DATA_AT, page);
	return wqe;
}
