/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Queue pairs. The buffer holds the receive queue, then the send queue. */
#ifndef MLX5SIM_FIRMWARE_QP_H
#define MLX5SIM_FIRMWARE_QP_H

#include "vm/mlx5sim/firmware/cq.h"

#define WQE_BLOCK_SIZE 64

struct work_queue {
	struct cq *cq; /* NULL if there is no such queue */
	uint32_t size; /* in blocks for sending, in entries for receiving */
	uint16_t next; /* the first that the device has not consumed */
};

struct qp {
	struct object object;
	uint8_t context[IFC_SIZE(qpc)];
	struct object *pd, *srq;
	uint32_t uar; /* 0 without a send queue */
	struct work_queue send, receive;
	uint64_t send_offset; /* in the buffer */
	uint64_t record; /* the guest address of the doorbell record */
};

static inline uint8_t qp_state(const struct qp *qp)
{
	return ifc_get(qpc, qp->context, state);
}

/* Moves to the error state, and flushes what was posted. */
void qp_enter_error(struct device *dev, struct qp *qp);

/* Posts an asynchronous event of @type about @qp. */
void qp_report(struct device *dev, const struct qp *qp, uint8_t type);

command_handler cmd_create_qp, cmd_destroy_qp, cmd_query_qp;
command_handler cmd_modify_qp, cmd_qp_2err, cmd_qp_2rst;

#endif
