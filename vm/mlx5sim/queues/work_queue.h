/* SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause */
/* Consumes a QP's work requests and completes them. */
#ifndef MLX5SIM_QUEUES_WORK_QUEUE_H
#define MLX5SIM_QUEUES_WORK_QUEUE_H

#include "vm/mlx5sim/firmware/qp.h"

#define WQE_SEGMENT_SIZE 16
#define WQE_MAX_SIZE 1024

enum wqe_opcode {
	WQE_NOP = 0x00,
	WQE_UMR = 0x25,
};

/* A send request, copied out of its queue. */
struct wqe {
	uint8_t bytes[WQE_MAX_SIZE];
	size_t size;
};

typedef enum cqe_syndrome wqe_handler(struct device *dev, struct qp *qp, const struct wqe *wqe);

/* Executes the requests up to the doorbell record, or flushes them if the QP has failed. */
void send_queue_ring(struct device *dev, struct qp *qp);

/* Completes everything that is posted to either queue as flushed. */
void work_queues_flush(struct device *dev, struct qp *qp);

#endif
