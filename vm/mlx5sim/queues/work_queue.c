// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
#include "vm/mlx5sim/queues/work_queue.h"

#include <sys/param.h>

#include "vm/mlx5sim/clock.h"
#include "vm/mlx5sim/device.h"
#include "vm/mlx5sim/log.h"
#include "vm/mlx5sim/queues/umr.h"

/* Offsets in a QP's doorbell record. */
enum {
	RECORD_RECEIVE = 0,
	RECORD_SEND = 4
};

static enum cqe_syndrome execute_nop(struct device *dev, struct qp *qp, const struct wqe *wqe)
{
	return CQE_OK;
}

static wqe_handler *const handlers[UINT8_MAX + 1] = {
	[WQE_NOP] = execute_nop,
	[WQE_UMR] = umr_execute,
};

/* How much is posted and not consumed. -EFAULT or -ERANGE if the record makes no sense. */
static int outstanding(struct device *dev, const struct qp *qp, const struct work_queue *queue)
{
	uint64_t record = qp->record + (queue == &qp->send ? RECORD_SEND : RECORD_RECEIVE);
	uint8_t word[4];
	uint16_t count;

	if (!queue->size)
		return 0;
	if (dma_read(&dev->dma, record, word, sizeof(word)))
		return -EFAULT;
	count = load_be32(word) - queue->next;
	return count <= queue->size ? count : -ERANGE;
}

static void complete(struct device *dev, struct qp *qp, const struct work_queue *queue,
		     uint8_t wqe_opcode, enum cqe_syndrome syndrome)
{
	uint8_t cqe[CQE_SIZE] = {};

	if (syndrome) {
		ifc_set(sim_cqe, cqe, opcode,
			queue == &qp->send ? CQE_SEND_ERROR : CQE_RECEIVE_ERROR);
		ifc_set(sim_cqe, cqe, error.syndrome, syndrome);
	} else {
		ifc_set(sim_cqe, cqe, opcode, CQE_SEND);
		ifc_set64(sim_cqe, cqe, timestamp, clock_ns());
	}
	ifc_set(sim_cqe, cqe, user_index, ifc_get(qpc, qp->context, user_index));
	ifc_set(sim_cqe, cqe, wqe_opcode, wqe_opcode);
	ifc_set(sim_cqe, cqe, qpn, qp->object.id);
	ifc_set(sim_cqe, cqe, wqe_counter, queue->next);
	cq_push(dev, queue->cq, cqe, syndrome != CQE_OK);
}

static int read_block(struct device *dev, const struct qp *qp, uint32_t block, struct wqe *wqe)
{
	uint64_t index = (qp->send.next + block) % qp->send.size;

	return buffer_read(&dev->dma, &qp->object.buffer, qp->send_offset + index * WQE_BLOCK_SIZE,
			   wqe->bytes + block * WQE_BLOCK_SIZE, WQE_BLOCK_SIZE);
}

/* Returns the request's length in blocks. A malformed one counts as one block, of size 0. */
static uint32_t fetch(struct device *dev, const struct qp *qp, uint32_t available, struct wqe *wqe)
{
	uint32_t blocks;
	size_t size;

	wqe->size = 0;
	memset(wqe->bytes, 0, WQE_BLOCK_SIZE);
	if (read_block(dev, qp, 0, wqe))
		return 1;
	size = ifc_get(sim_wqe_control, wqe->bytes, segments) * WQE_SEGMENT_SIZE;
	blocks = howmany(size, WQE_BLOCK_SIZE);
	if (!blocks || blocks > available)
		return 1;
	for (uint32_t block = 1; block < blocks; block++)
		if (read_block(dev, qp, block, wqe))
			return 1;
	wqe->size = size;
	return blocks;
}

static enum cqe_syndrome execute(struct device *dev, struct qp *qp, const struct wqe *wqe)
{
	uint8_t opcode = ifc_get(sim_wqe_control, wqe->bytes, opcode);

	if (!wqe->size) {
		sim_log("QP 0x%x: malformed send request", qp->object.id);
		return CQE_LOCAL_QP_OPERATION;
	}
	if (!handlers[opcode]) {
		sim_log("QP 0x%x: send opcode 0x%x is not modelled", qp->object.id, opcode);
		return CQE_LOCAL_QP_OPERATION;
	}
	return handlers[opcode](dev, qp, wqe);
}

/* Consumes @count blocks. Unless it is to @flush them, it stops and returns false at a failure. */
static bool consume_sends(struct device *dev, struct qp *qp, int count, bool flush)
{
	while (count > 0) {
		struct wqe wqe;
		uint32_t blocks = fetch(dev, qp, count, &wqe);
		enum cqe_syndrome syndrome = flush ? CQE_FLUSHED : execute(dev, qp, &wqe);

		if (syndrome || ifc_get(sim_wqe_control, wqe.bytes, signalled))
			complete(dev, qp, &qp->send, ifc_get(sim_wqe_control, wqe.bytes, opcode),
				 syndrome);
		qp->send.next += blocks;
		count -= blocks;
		if (syndrome && !flush)
			return false;
	}
	return true;
}

static void flush_sends(struct device *dev, struct qp *qp)
{
	consume_sends(dev, qp, outstanding(dev, qp, &qp->send), true);
}

void work_queues_flush(struct device *dev, struct qp *qp)
{
	flush_sends(dev, qp);
	for (int count = outstanding(dev, qp, &qp->receive); count > 0; count--) {
		complete(dev, qp, &qp->receive, 0, CQE_FLUSHED);
		qp->receive.next++;
	}
}

/* An unreliable QP goes on receiving after a send has failed. */
static void fail_send_queue(struct device *dev, struct qp *qp)
{
	uint8_t service = ifc_get(qpc, qp->context, st);

	if (service == MLX5_QPC_ST_RC || service == MLX5_QPC_ST_XRC ||
	    service == MLX5_QPC_ST_REG_UMR) {
		qp_enter_error(dev, qp);
		return;
	}
	ifc_set(qpc, qp->context, state, MLX5_QPC_STATE_SQER);
	flush_sends(dev, qp);
}

void send_queue_ring(struct device *dev, struct qp *qp)
{
	int count;

	switch (qp_state(qp)) {
	case MLX5_QPC_STATE_RTS:
		count = outstanding(dev, qp, &qp->send);
		if (count < 0) {
			sim_log("QP 0x%x: bad doorbell record", qp->object.id);
			qp_report(dev, qp, MLX5_EVENT_TYPE_CODING_LOCAL_WQ_CATASTROPHIC_ERROR);
			qp_enter_error(dev, qp);
		} else if (!consume_sends(dev, qp, count, false)) {
			fail_send_queue(dev, qp);
		}
		break;
	case MLX5_QPC_STATE_SQER:
		flush_sends(dev, qp);
		break;
	case MLX5_QPC_STATE_ERR:
		work_queues_flush(dev, qp);
		break;
	default:
		sim_log("QP 0x%x: doorbell before it is ready to send", qp->object.id);
	}
}
